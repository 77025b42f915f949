"""A scratch whyso for a benchmark, and the embedder that it uses."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from whyso import Client
from whyso.model.home import Home
from whyso.model.settings import Settings
from whyso.runtime.downloads import fetch_embedder, fetch_multilingual_base
from whyso.runtime.launcher import stop_service
from whyso.vectors.embedder import LocalEmbedder


@contextmanager
def scratch_home() -> Iterator[Home]:
    with tempfile.TemporaryDirectory() as scratch:
        home = Home.locate(scratch)
        try:
            yield home
        finally:
            stop_service(home)


def import_messages(client: Client, messages: Sequence[dict[str, Any]]) -> None:
    """Returns once all are searchable."""
    with tempfile.TemporaryDirectory() as scratch:
        transcript = Path(scratch) / "transcript.jsonl"
        transcript.write_text("".join(json.dumps({"source": "chat"} | message) + "\n" for message in messages))
        imported = client.import_path(transcript, tz="UTC")
    if imported.failed or imported.pending:
        raise SystemExit(f"{client.space} was not imported whole: {imported}")


def onnx_file() -> Path:
    return fetch_embedder(Settings())


def multilingual_file() -> Path:
    return fetch_multilingual_base(Settings())


@cache
def embedder() -> LocalEmbedder:
    return LocalEmbedder(Settings(), onnx_file())
