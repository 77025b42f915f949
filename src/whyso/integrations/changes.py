"""Changes to another program's files. All are planned before any is made, so that they can be shown first."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from whyso.model.errors import SetupError
from whyso.model.home import write_private


@dataclass(frozen=True)
class Change:
    description: str
    apply: Callable[[], object]
    needs_a_restart: bool = False  # of whyso's service


def read_text(path: Path) -> str | None:
    """With its line endings and any byte-order mark."""
    try:
        return path.read_bytes().decode() if path.is_file() else None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SetupError(f"{path} is not UTF-8, at line {line}.", "Save it as UTF-8; nothing was changed.") from error


def write_text(path: Path, text: str) -> None:
    """Whole or not at all, through a link, and with the permissions that it had."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    mode = path.stat().st_mode if path.exists() else None
    write_private(path, text)
    if mode:
        path.chmod(mode)
