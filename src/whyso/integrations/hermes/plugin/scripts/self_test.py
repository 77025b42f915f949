"""For `whyso doctor`: load the provider as Hermes does, and recall through it."""

import importlib
import os
import sys
from pathlib import Path

if __name__ == "__main__":
    os.environ["HERMES_HOME"] = str(Path(__file__).parents[3])
    provider = importlib.import_module("plugins.memory").load_memory_provider("whyso")
    if provider is None:
        sys.exit("Hermes could not load it.")
    link = sys.modules[type(provider).__module__].Link()
    link.post("/v1/recall", {"query": "Does recall work?", "record": False}, 60)
