"""Other programs, each in an environment of its own. `make test` installs them."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from bench.answers import Answers, answers_from
from bench.datasets import Conversation, as_one_text
from whyso.language.terms import STOP_WORDS
from whyso.vectors.embedder import Vectors

_SCRIPTS = Path(__file__).parent / "in_peers"


def peer_program(peer: str, program: str = "python") -> str:
    path = Path(sys.prefix) / "peers" / peer / "bin" / program
    if not path.exists():
        raise RuntimeError(f"{path} is missing. `make test` installs it.")
    return str(path)


def holographic(conversations: Sequence[Conversation]) -> Answers:
    with tempfile.TemporaryDirectory() as scratch:
        return _run("hermes", "ask_holographic.py", conversations, Path(scratch))


def mem0(conversations: Sequence[Conversation], vectors: Sequence[Vectors], onnx_file: Path, top_k: int) -> Answers:
    """It is handed the messages' vectors, and embeds only the prompts."""
    with tempfile.TemporaryDirectory() as scratch:
        np.savez(Path(scratch) / "vectors.npz", *vectors)
        (Path(scratch) / "english.txt").write_text("\n".join(STOP_WORDS))
        return _run("mem0", "ask_mem0.py", conversations, Path(scratch), onnx_file=str(onnx_file), top_k=top_k)


def _run(peer: str, script: str, conversations: Sequence[Conversation], scratch: Path, **options: Any) -> Answers:
    jobs = [
        {"texts": {message["id"]: as_one_text(message) for message in each.messages}, "prompts": each.prompts}
        for each in conversations
    ]
    (scratch / "job.json").write_text(json.dumps({"conversations": jobs, **options}))
    quiet = {"MEM0_TELEMETRY": "False", "ORT_DISABLE_TELEMETRY": "1", "HF_HUB_OFFLINE": "1"}
    environment = os.environ | quiet | dict.fromkeys(("MEM0_DIR", "HERMES_HOME"), str(scratch))
    subprocess.run([peer_program(peer), "-P", _SCRIPTS / script], cwd=scratch, env=environment, check=True)
    results = zip(conversations, json.loads((scratch / "rankings.json").read_text()), strict=True)
    return {key: answer for each, rankings in results for key, answer in answers_from(each, rankings).items()}
