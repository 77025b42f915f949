"""Training and asking a model on this machine. torch runs in a process of its own, and never in the service."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Generator, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from whyso.model.errors import SetupError
from whyso.model.training import Chat, Example

_PROGRAM = Path(__file__).with_name("lora.py")


def require_the_extra() -> None:
    if missing := [name for name in ("torch", "transformers", "peft") if not find_spec(name)]:
        raise SetupError(f"A local model needs {', '.join(missing)}.", "Install whyso with its extra: whyso[lora].")


def train(base: str, examples: list[Example], folder: Path) -> Generator[tuple[int, int]]:
    """Yields the steps that are done, and how many there are."""
    return _run({"model": base, "chats": [each.messages for each in examples], "folder": str(folder)})


def answers(name: str, prompts: list[Chat]) -> Iterator[str]:
    return _run({"model": name, "chats": prompts})


def _run(task: dict[str, Any]) -> Generator[Any]:
    require_the_extra()
    with tempfile.TemporaryFile("w+", errors="replace") as complaints:
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": complaints}
        # On a busy machine, threads that spin while they wait make it several times as slow.
        environment = {"OMP_WAIT_POLICY": "PASSIVE"} | os.environ
        with subprocess.Popen([sys.executable, "-P", _PROGRAM], text=True, env=environment, **pipes) as process:
            assert process.stdin and process.stdout
            try:
                json.dump(task, process.stdin)
                process.stdin.close()
                yield from map(json.loads, process.stdout)
                process.wait()
            finally:
                process.kill()
        if process.returncode:
            complaints.seek(0)
            cause = complaints.read().strip().rpartition("\n")[2][:300] or f"It ended with code {process.returncode}."
            raise SetupError(f"{task['model']} could not be run. {cause}")
