"""demo: the real pipeline on an example conversation, in a data folder that is then thrown away."""

import os
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from whyso.cli.options import UnusedSpaceOption, owner_client
from whyso.cli.recalling import print_context
from whyso.cli.terminal import say
from whyso.model.home import Home
from whyso.model.settings import load_settings
from whyso.model.text import DEFAULT_SPACE
from whyso.runtime.launcher import stop_service

EXAMPLE = Path(__file__).with_name("example.jsonl")
_QUESTIONS = (
    "Who looks after the cat when I travel?",
    "What went wrong with the ferry app's launch?",
    "How do I reverse a linked list in Python?",
)
_DOWNLOAD_SETTINGS = {"cache", "neo4j_java", "neo4j_mirror"}


def demo(space: UnusedSpaceOption = DEFAULT_SPACE) -> None:
    """Import an example conversation into a scratch folder, and recall from it. Your memory is not touched.

    \b
    Example:
      whyso demo
    """
    with _scratch_home() as home:
        with owner_client(space, home) as client:
            imported = client.import_path(EXAMPLE)
        say(f"$ whyso import {EXAMPLE.name}", style="bold")
        say(f"Imported {imported.imported} memories.")
        with owner_client(space, home) as client:
            for question in _QUESTIONS:
                say(f'\n$ whyso recall "{question}"', style="bold")
                print_context(client.recall(question))
    say("\nThe scratch folder and its processes are gone. Next: whyso import YOUR_FILE")


@contextmanager
def _scratch_home() -> Iterator[Home]:
    # The user's settings may name their real stores. Keep only how downloads are fetched.
    kept = load_settings(Home.locate()).model_dump(include=_DOWNLOAD_SETTINGS, exclude_none=True)
    for name in [name for name in os.environ if name.startswith("WHYSO_")]:
        del os.environ[name]
    os.environ.update({f"WHYSO_{name.upper()}": str(value) for name, value in kept.items()})
    for name in {"SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
        signal.signal(signal.Signals[name], lambda *_: sys.exit(1))
    with tempfile.TemporaryDirectory(prefix="whyso-demo-") as folder:
        home = Home.locate(folder)
        try:
            yield home
        finally:
            stop_service(home)
