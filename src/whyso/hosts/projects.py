"""Which project an agent is working in."""

import os
from pathlib import Path, PureWindowsPath

LIVE_IDS = "live:"  # how the ids of the turns that hooks store begin
_LONGEST_NAME = 200


def repository_of(folder: str) -> str | None:
    """The name of its repository's folder. A worktree has that of the repository that it belongs to."""
    path = Path(folder)
    for each in (path, *path.parents) if path.is_absolute() else ():
        if each == Path.home():  # some keep their dotfiles in git
            break
        if os.path.exists(each / ".git"):  # noqa: PTH110 - a folder that we may not enter is no repository
            link = (each / ".git").read_text(encoding="utf-8", errors="replace") if (each / ".git").is_file() else ""
            main, is_a_worktree, _ = link.removeprefix("gitdir:").strip().rpartition("/worktrees/")
            root = Path(os.path.normpath(each / main.removesuffix(".git"))) if is_a_worktree else each
            return root.name[:_LONGEST_NAME] or None
    return None


def project_of(folder: str) -> str | None:
    """Outside a repository, it is the folder itself. The user's home is no project."""
    if not folder or Path(folder) == Path.home():
        return None
    return repository_of(folder) or PureWindowsPath(folder).name[:_LONGEST_NAME] or None  # it reads either slash


def project_named(name: str, here: Path) -> str | None:
    """By its name, or by a path from here."""
    is_a_path = name in (".", "..") or "/" in name
    return project_of(str((here / Path(name).expanduser()).resolve())) if is_a_path else name
