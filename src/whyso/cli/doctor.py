"""doctor: each link of the chain in turn, up to the first that is broken."""

import shutil
from collections.abc import Callable, Iterator
from typing import get_args

import typer
from pydantic import BaseModel

from whyso.cli.lifecycle import stale_settings
from whyso.cli.options import JsonOption, SpaceOption, owner_client, remote_url
from whyso.cli.terminal import print_json, print_table, showing_progress
from whyso.hosts.hermes_home import PluginFolder
from whyso.integrations.hermes.checks import hermes_checks
from whyso.model.errors import SetupError, UnavailableError, WhysoError
from whyso.model.home import Caller, Home
from whyso.model.settings import load_settings
from whyso.model.text import DEFAULT_SPACE
from whyso.runtime.downloads import fetch_neo4j
from whyso.runtime.neo4j_server import find_java

_LEAST_FREE_BYTES = 500 * 10**6


class Finding(BaseModel):
    name: str
    ok: bool
    detail: str


def doctor(space: SpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """Check the settings, the downloads, the service, recall and Hermes, and say how to mend what is wrong.

    \b
    Example:
      whyso doctor
    """
    findings = list(_Examination(Home.locate(), space).findings())
    healthy = all(finding.ok for finding in findings)
    if as_json:
        print_json({"ok": healthy, "checks": [finding.model_dump() for finding in findings]})
    else:
        print_table([("ok" if f.ok else "FAILED", f.name, f.detail) for f in findings], "", "", "")
    if not healthy:
        raise typer.Exit(1)


class _Examination:
    def __init__(self, home: Home, space: str) -> None:
        self._home = home
        self._space = space

    def findings(self) -> Iterator[Finding]:
        # Each check, and whether the later ones depend on it.
        checks: list[tuple[str, Callable[[], str], bool]] = [
            ("Settings", self._settings, True),
            ("Data folder", self._data_folder, True),
            ("Neo4j files", self._neo4j_files, True),
            ("Service", self._service, True),
            ("Settings in use", self._settings_in_use, False),
            ("Tokens", self._tokens, False),
            ("Stores", self._stores, False),
            ("Recall", self._recall, False),
            *((name, check, False) for name, check in hermes_checks(PluginFolder.locate(), self._home)),
        ]
        of_a_local_service = (self._data_folder, self._neo4j_files, self._settings_in_use, self._tokens)
        for name, check, is_needed in checks:
            if check in of_a_local_service and remote_url():
                continue
            try:
                yield Finding(name=name, ok=True, detail=check())
            except WhysoError as error:
                yield Finding(name=name, ok=False, detail=str(error))
                if is_needed:
                    return

    def _settings(self) -> str:
        changed = sorted(load_settings(self._home).model_fields_set)
        return f"set: {', '.join(changed)}" if changed else "all defaults"

    def _data_folder(self) -> str:
        self._home.create()
        free = shutil.disk_usage(self._home.path).free
        if free < _LEAST_FREE_BYTES:
            raise SetupError(f"Only {free // 10**6} MB are free at {self._home.path}.", "Free some space.")
        return f"{self._home.path}, {free / 1e9:.1f} GB free"

    def _neo4j_files(self) -> str:
        settings = load_settings(self._home)
        if settings.neo4j_uri:
            return f"not needed: using {settings.neo4j_uri}"
        find_java(settings)
        with showing_progress() as on_progress:
            return f"Java runs, and {len(fetch_neo4j(settings, on_progress))} jars match their checksums"

    def _service(self) -> str:
        with owner_client(self._space) as client:
            state = client.status()
        return f"answers at {remote_url() or state.url}"

    def _settings_in_use(self) -> str:
        if stale := stale_settings(self._home):
            raise SetupError(stale[0])
        return "the same as above"

    def _tokens(self) -> str:
        for path in map(self._home.token_file, get_args(Caller)):
            if not path.exists() or path.stat().st_mode & 0o077:
                raise SetupError(f"{path} is missing, or others can read it.", "Run `whyso down`, then `whyso up`.")
        return "only you can read them"

    def _stores(self) -> str:
        with owner_client(self._space) as client:
            state = client.status()
        if state.problems:
            raise UnavailableError(" ".join(problem.message for problem in state.problems))
        return f"Neo4j {state.neo4j.version} and Qdrant ({state.vectors.store}); {state.pending} pending"

    def _recall(self) -> str:
        with owner_client(self._space) as client:
            result = client.recall("Does recall work?", record=False)
        if result.degraded:
            raise UnavailableError(f"Degraded ({', '.join(result.degraded)}). {' '.join(result.warnings)}")
        return "both lanes answer"
