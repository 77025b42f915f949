"""When, and in which projects, nothing that is said to an agent is kept.

It is a file, so that it holds while the service is down. Past pauses stay in it, for imports of an agent's history.
The plugin gets a copy of this file, so it may import only the standard library and other such files.
"""

import fcntl
import json
import re
import time
from pathlib import Path, PureWindowsPath
from typing import Any

from whyso.hosts.files import write_whole
from whyso.hosts.projects import repository_of

_TYPED = re.compile(r"(?i)\s*[/$]?whyso\s+(pause|resume)(?:\s+(?:--|this )?(project)(?:[ =]+([^\n]{1,200}?))?)?[\s.!]*")


class DamagedPausesError(OSError):
    """Nobody can tell what is off the record, so nothing may be stored."""


class OffTheRecord:
    def __init__(self, home: Path) -> None:
        self._path = home / "off-the-record.json"
        self._pauses = self._load()

    @property
    def paused_since(self) -> float | None:
        return next((each["from"] for each in self._open if each["project"] is None), None)

    @property
    def projects(self) -> list[str]:
        return sorted(each["project"] for each in self._open if each["project"])

    def covers(self, at: float | None = None, project: str | None = None, folder: str = "") -> bool:
        """At that time, or now. Of a folder that is gone or in no repository, any part of the path counts."""
        at = time.time() if at is None else at
        parts = () if repository_of(folder) else PureWindowsPath(folder.casefold()).parts
        names = {None, project and project.casefold(), *parts}
        return any(
            (each["project"] and each["project"].casefold()) in names
            and each["from"] <= at
            and (each["until"] is None or at < each["until"])
            for each in self._pauses
        )

    def switch(self, is_off: bool, project: str | None = None) -> str:
        """Returns what to tell the user. A project is left out with all of its past."""
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._path.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self._pauses = self._load()
            own = [each for each in self._open if (each["project"] or "").casefold() == (project or "").casefold()]
            if is_off and not own:
                self._pauses.append({"project": project, "from": 0 if project else time.time(), "until": None})
            for each in () if is_off else own:
                each["until"] = time.time()
            write_whole(self._path, json.dumps({"format": 1, "pauses": self._pauses}, indent=1).encode(), durably=True)
        if not project:
            if is_off:
                return "whyso is paused. Nothing said to any agent is stored until `whyso resume`."
            but = f" It still leaves out {', '.join(self.projects)}." * bool(self.projects)
            return ("whyso is remembering again." if own else "whyso was not paused.") + but
        if is_off:
            return f"Nothing said in {project} will be stored or imported. What is stored already stays."
        return f"whyso is remembering in {project} again." if own else f"{project} was not left out."

    @property
    def _open(self) -> list[dict[str, Any]]:
        return [each for each in self._pauses if each["until"] is None]

    def _load(self) -> list[dict[str, Any]]:
        try:
            pauses = json.loads(self._path.read_bytes())["pauses"] if self._path.exists() else []
            return [{key: each[key] for key in ("project", "from", "until")} for each in pauses]
        except (ValueError, KeyError, TypeError) as error:
            raise DamagedPausesError(f"{self._path} is damaged, so no turn is stored; mend or delete it") from error


def typed_switch(prompt: str) -> tuple[bool, str | None] | None:
    """If the whole prompt is `whyso pause` or the like: whether it pauses, and the project, which may be "."."""
    typed = _TYPED.fullmatch(prompt) if len(prompt) <= 300 else None
    return (typed[1].lower() == "pause", typed[2] and (typed[3] or ".").strip("\"'")) if typed else None
