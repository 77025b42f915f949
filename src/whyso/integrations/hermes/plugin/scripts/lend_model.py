"""One call to Hermes's model for whyso's service: a request on standard input, and a reply on standard output."""

import importlib
import json
import os
import sys
from typing import Any


def complete(request: dict[str, Any]) -> dict[str, Any]:
    importlib.import_module("hermes_cli.env_loader").load_hermes_dotenv(hermes_home=os.environ["HERMES_HOME"])
    reply = importlib.import_module("agent.auxiliary_client").call_llm(task="whyso", temperature=0, **request)
    choice = reply.choices[0]
    return {
        "text": choice.message.content or "",
        "tokens": getattr(getattr(reply, "usage", None), "total_tokens", None),
        "is_cut_off": getattr(choice, "finish_reason", None) == "length",
    }


def failure(error: Exception) -> dict[str, Any]:
    """Without its message, which may repeat the user's words."""
    status = getattr(error, "status_code", None)
    wait = getattr(getattr(error, "response", None), "headers", {}).get("retry-after", "")
    return {
        "error": f"HTTP {status}" if status else type(error).__name__,
        "retry_after": min(int(wait), 86_400) if wait.isdigit() else None,
    }


if __name__ == "__main__":
    output, sys.stdout = sys.stdout, sys.stderr  # whatever Hermes prints must not end up in the reply
    try:
        result = complete(json.load(sys.stdin))
    except Exception as error:  # noqa: BLE001 - each provider has its own; the service reports it
        result = failure(error)
    json.dump(result, output)
