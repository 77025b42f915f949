"""Listing a folder. Hidden files, links to folders and installed packages are never looked into."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from whyso.imports.encoding import opening_of
from whyso.model.errors import InvalidInputError

MARKDOWN = (".md", ".markdown")
_NOT_NOTES = ("node_modules", "site-packages", "__pycache__")


def entries_of(folder: Path) -> tuple[list[Path], list[Path]]:
    """Its files, and its folders."""
    entries = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    folders = [path for path in entries if path.is_dir() and not path.is_symlink() and path.name not in _NOT_NOTES]
    return [path for path in entries if path.is_file()], folders


def files_under(folder: Path, unreadable: list[Path]) -> Iterator[Path]:
    waiting = [folder]
    while waiting:
        try:
            files, folders = entries_of(current := waiting.pop())
        except OSError:
            unreadable.append(current)
        else:
            yield from files
            waiting += reversed(folders)


def notes_in(folder: Path) -> list[Path]:
    return [path for path in entries_of(folder)[0] if is_markdown(path)] if folder.is_dir() else []


def is_markdown(path: Path) -> bool:
    return path.suffix.lower() in MARKDOWN


def glimpse(path: Path) -> str:
    """How a file opens, to tell its format by. What is wrong with it is reported when it is read."""
    with suppress(InvalidInputError, OSError):
        return opening_of(path)[2]
    return ""
