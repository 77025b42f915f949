"""The agents that whyso connects to: finding each, and what connecting and disconnecting it change."""

import json
import os
import shlex
import shutil
import sys
from abc import ABC, abstractmethod
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from whyso.hosts.hermes_home import PluginFolder
from whyso.integrations.changes import Change, write_text
from whyso.integrations.hermes.installation import plan_install, plan_uninstall, read_options
from whyso.integrations.hooks.events import EVENTS
from whyso.integrations.service_link import mark_of
from whyso.integrations.settings_files import CodexConfig, Earlier, JsonSettings
from whyso.model.errors import InvalidInputError, SetupError
from whyso.model.home import Home
from whyso.model.settings import load_settings
from whyso.rules.identity import digest

_HOOKS = "whyso.integrations.hooks"
_SERVER = ["-P", "-m", "whyso", "mcp"]
_HOOK_SECONDS, _LAST_HOOK_SECONDS = 10, 3  # Codex allows no more at the end


class AgentStatus(BaseModel):
    name: str
    found: bool
    connected: bool
    last_stored: datetime | None
    last_recalled: datetime | None
    problem: str | None = None


class Agent(ABC):
    name: str
    title: str
    program: str
    next_step: str

    def __init__(self, home: Home) -> None:
        self._home = home

    @property
    @abstractmethod
    def folder(self) -> Path: ...

    @abstractmethod
    def history(self) -> Path | None:
        """Its past conversations, if there are any that whyso can import."""

    @abstractmethod
    def connecting(self) -> list[Change]: ...

    @abstractmethod
    def disconnecting(self) -> list[Change]: ...

    @abstractmethod
    def is_connected(self) -> bool:
        """To this memory."""

    def is_found(self) -> bool:
        return self.folder.is_dir() or shutil.which(self.program) is not None

    def status(self) -> AgentStatus:
        marks = (mark_of(self._home.path, self.name, "stored"), mark_of(self._home.path, self.name, "recalled"))
        stored, recalled = (datetime.fromtimestamp(m.stat().st_mtime, UTC) if m.exists() else None for m in marks)
        status = AgentStatus(name=self.name, found=False, connected=False, last_stored=stored, last_recalled=recalled)
        try:
            status.found, status.connected = self.is_found(), self.is_connected()
            if status.connected and self.connecting():
                status.problem = f"{self.title}'s link to whyso is out of date. Run `whyso connect {self.name}`."
        except (SetupError, InvalidInputError, OSError) as error:
            status.problem = str(error)
        return status


class Hermes(Agent):
    name, title, program = "hermes", "Hermes", "hermes"
    next_step = "Restart Hermes, and its gateway if you run one."

    @property
    def folder(self) -> Path:
        return PluginFolder.locate().hermes_home

    def history(self) -> Path | None:
        return self.folder if (self.folder / "state.db").exists() else None

    def connecting(self) -> list[Change]:
        return plan_install(PluginFolder.locate(), self._home, owners=None, lend_model=None, digest=False)

    def disconnecting(self) -> list[Change]:
        return plan_uninstall(PluginFolder.locate(), self._home)

    def is_connected(self) -> bool:
        options = read_options(PluginFolder.locate()) if self.folder.is_dir() else None
        return options is not None and Path(options.home) == self._home.path


class _WithHooks(Agent):
    _hooks_file = "hooks.json"
    _server_key = "mcpServers"

    @abstractmethod
    def _servers(self) -> JsonSettings | CodexConfig: ...

    def connecting(self) -> list[Change]:
        if url := load_settings(self._home).url:
            raise SetupError(f"Hooks need a service on this machine, and yours is at {url}.", "Use `whyso mcp`.")
        hooks, servers, place = self._hooks(), self._servers(), (self._server_key, "whyso")
        self._prepare(hooks)
        for event, kind in EVENTS[self.name].items():
            entry = self._entry(_LAST_HOOK_SECONDS if kind == "end" else _HOOK_SECONDS)
            hooks.put_among(["hooks", event], entry, _is_our_hook)
        if not (server := servers.get(*place)) or _is_our_server(server):  # one that the user set up stays
            arguments = [*_SERVER, "--home", str(self._home.path)]
            ours = {"command": sys.executable, "args": arguments, "env": {"WHYSO_CACHE": self._cache}}
            servers.put(place, (server or {}) | ours)
        return self._changes({"Add whyso's hooks to": hooks, "Add whyso's MCP server to": servers}, is_undoing=False)

    def disconnecting(self) -> list[Change]:
        hooks, servers, place = self._hooks(), self._servers(), (self._server_key, "whyso")
        if _is_our_hook(hooks.get("hooks")) and not self.is_connected():
            raise SetupError(f"{self.title} is connected to another data folder.", "Set WHYSO_HOME to that one.")
        for event in list(events) if isinstance(events := hooks.get("hooks"), dict) else ():
            hooks.take_among(["hooks", event], _is_our_hook)
        self._unprepare(hooks)
        if _is_our_server(servers.get(*place)):
            servers.take(place)
        return self._changes({"Take whyso's hooks out of": hooks, "Take whyso's MCP server out of": servers}, True)

    def is_connected(self) -> bool:
        own = shlex.join([_HOOKS, self.name, str(self._home.path)])
        return json.dumps(f"{own} ")[1:-1] in json.dumps(self._hooks().get("hooks"))

    def _prepare(self, hooks: JsonSettings) -> None:
        """What else its file of hooks must have."""

    def _unprepare(self, hooks: JsonSettings) -> None:
        """Undoes that."""

    def _entry(self, seconds: int) -> dict[str, Any]:
        return {"hooks": [{"type": "command", "command": self._command, "timeout": seconds}]}

    @property
    def _command(self) -> str:
        """It stays the same across upgrades, since Codex trusts a hook by its hash. It succeeds without whyso, too."""
        words = [sys.executable, "-E", "-P", "-m", _HOOKS, self.name, str(self._home.path), self._cache]
        return f"{shlex.join(words)} || true"

    @property
    def _cache(self) -> str:
        return str(load_settings(self._home).cache)

    def _hooks(self) -> JsonSettings:
        return JsonSettings(path := self.folder / self._hooks_file, self._earlier(path))

    @property
    def _record(self) -> Path:
        return self._home.path / "agents" / f"{self.name}.json"

    def _earlier(self, path: Path) -> Earlier:
        return dict(json.loads(self._record.read_bytes()).get(str(path), {})) if self._record.exists() else {}

    def _changes(self, files: dict[str, JsonSettings | CodexConfig], is_undoing: bool) -> list[Change]:
        changed = {words: each for words, each in files.items() if each.text != each.before}
        return [
            Change(f"{words} {each.path}", partial(self._save, each, is_undoing)) for words, each in changed.items()
        ]

    def _save(self, file: JsonSettings | CodexConfig, is_undoing: bool) -> None:
        self._home.create()
        record = json.loads(self._record.read_bytes()) if self._record.exists() else {}
        write_text(self._record, json.dumps(record | {str(file.path): {} if is_undoing else file.earlier}))
        if file.text is None:
            file.path.unlink()
        else:
            write_text(file.path, file.text)


class ClaudeCode(_WithHooks):
    name, title, program = "claude-code", "Claude Code", "claude"
    next_step = "Claude Code remembers from its next conversation on."
    _hooks_file = "settings.json"

    @property
    def folder(self) -> Path:
        return _named_by("CLAUDE_CONFIG_DIR") or Path.home() / ".claude"

    def history(self) -> Path | None:
        return self.folder / "projects" if any(self.folder.glob("projects/*/*.jsonl")) else None

    def _servers(self) -> JsonSettings:
        path = (_named_by("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"
        return JsonSettings(path, self._earlier(path))


class Codex(_WithHooks):
    name, title, program = "codex", "Codex", "codex"
    next_step = "Codex skips a new hook until you trust it: start Codex, type /hooks, and trust whyso's four."
    _server_key = "mcp_servers"

    @property
    def folder(self) -> Path:
        return _named_by("CODEX_HOME") or Path.home() / ".codex"

    def history(self) -> Path | None:
        return self.folder / "sessions" if any(self.folder.glob("sessions/**/rollout-*")) else None

    def _servers(self) -> CodexConfig:
        return CodexConfig(path := self.folder / "config.toml", self._earlier(path))


class Cursor(_WithHooks):
    name, title, program = "cursor", "Cursor", "cursor"
    next_step = "Cursor remembers from its next conversation on."

    @property
    def folder(self) -> Path:
        return Path.home() / ".cursor"

    def history(self) -> None:
        return None

    def _servers(self) -> JsonSettings:
        return JsonSettings(path := self.folder / "mcp.json", self._earlier(path))

    def _entry(self, seconds: int) -> dict[str, Any]:
        return {"command": self._command, "timeout": seconds}

    def _prepare(self, hooks: JsonSettings) -> None:
        if hooks.get("version") is None:
            hooks.put(["version"], 1)
            hooks.earlier["version"] = _own_hooks(hooks)

    def _unprepare(self, hooks: JsonSettings) -> None:
        """Hooks that the user has added since then need it."""
        if hooks.get("version") and hooks.earlier.get("version") == _own_hooks(hooks):
            hooks.take(["version"])


def _own_hooks(hooks: JsonSettings) -> str:
    return digest(hooks.get("hooks") or None)


def agents_of(home: Home, name: str | None = None) -> list[Agent]:
    """All, or the one of that name."""
    agents = [Hermes(home), ClaudeCode(home), Codex(home), Cursor(home)]
    if named := [
        each for each in agents if name is None or "-".join(name.lower().split()) in (each.name, each.program)
    ]:
        return named
    raise InvalidInputError(f"There is no agent called {name!r}.", f"Name one of {', '.join(a.name for a in agents)}.")


def _named_by(variable: str) -> Path | None:
    return Path(value).expanduser().absolute() if (value := os.environ.get(variable, "").strip()) else None


def _is_our_hook(entry: object) -> bool:
    return isinstance(entry, dict) and f"-m {_HOOKS} " in json.dumps(entry)


def _is_our_server(server: object) -> bool:
    return isinstance(server, dict) and isinstance(given := server.get("args"), list) and given[:4] == _SERVER
