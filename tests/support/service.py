import io
import json
import os
import sys
import uuid
from pathlib import Path
from time import monotonic, sleep
from types import SimpleNamespace
from unittest.mock import patch

import httpx
import pytest

from whyso import Client
from whyso.cli import terminal
from whyso.cli.main import main
from whyso.model.home import Home
from whyso.runtime.launcher import ensure_service, stop_service

WHYSO = str(Path(sys.executable).with_name("whyso"))


class Service:
    """A data folder, used as a person would use it."""

    def __init__(self, folder, **settings):
        self.home = Home.locate(folder)
        self.home.create()
        self.settings = {}
        unasked = {"reflection_in_service": False, "backups_kept": 0, "compact_idle_seconds": 0}  # tests say when
        self.configure(**{"timezone": "UTC"} | unasked | settings)

    def configure(self, **settings):
        """Takes effect at the next start. None unsets."""
        self.stop()
        self.settings = {name: value for name, value in (self.settings | settings).items() if value is not None}
        self.home.settings_file.write_text("".join(f"{k} = {json.dumps(v)}\n" for k, v in self.settings.items()))

    def stop(self):
        stop_service(self.home)

    def client(self, space="default", owner=True):
        return Client(space, home=self.home.path, owner=owner)

    def http(self, caller="agent"):
        url = ensure_service(self.home).url
        headers = {"Authorization": f"Bearer {self.home.token_file(caller).read_text()}"} if caller else {}
        return httpx.Client(base_url=url, headers=headers, timeout=120, trust_env=False)

    @property
    def environment(self):
        return os.environ | {"WHYSO_HOME": str(self.home.path), "COLUMNS": "160"}

    def cli(self, *arguments, fails=False, stdin="", **environment):
        """The `whyso` command, in this process."""
        out, err = io.StringIO(), io.StringIO()
        terminal.out.width = terminal.err.width = int((self.environment | environment)["COLUMNS"])  # read at import
        typed = {"argv": ["whyso", *map(str, arguments)], "stdin": io.TextIOWrapper(io.BytesIO(stdin.encode()))}
        with (
            patch.dict(os.environ, self.environment | environment),
            patch.multiple(sys, stdout=out, stderr=err, **typed),
            pytest.raises(SystemExit) as ended,
        ):
            main()
        assert bool(ended.value.code) == fails, out.getvalue() + err.getvalue()
        return SimpleNamespace(stdout=out.getvalue(), stderr=err.getvalue())

    def json(self, *arguments, **options):
        return json.loads(self.cli(*arguments, "--json", **options).stdout)


def files_holding(text, *folders):
    needles = (text.encode(), text.encode("utf-16-le"))
    paths = (path for folder in folders for path in Path(folder).rglob("*") if path.is_file())
    return [path for path in paths if any(needle in path.read_bytes() for needle in needles)]


def eventually(condition, seconds=120):
    deadline = monotonic() + seconds
    while not (result := condition()):
        assert monotonic() < deadline, "the condition never held"
        sleep(0.05)
    return result


def said(*texts, **fields):
    """Messages numbered from 0."""
    return [{"id": str(number), "text": text, **fields} for number, text in enumerate(texts)]


def sources(items):
    return [source for item in items for source in item.sources]


def tell(client, *texts, **fields):
    """Each text in a conversation of its own, unless a session is given. A pair is (date, text)."""
    for text in texts:
        at, text = text if isinstance(text, tuple) else (None, text)
        client.add([{"text": text, "at": at, "session": uuid.uuid4().hex} | fields], wait=True)


def believed(client, **filters):
    return {fact.text: fact.status for fact in client.facts(**{"status": "all"} | filters)}


def fact_with(client, words):
    [fact] = [fact for fact in client.facts(status="all") if words in fact.text]
    return fact
