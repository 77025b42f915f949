"""Listing a folder. Hidden files and installed packages are never looked into."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec

from whyso.imports.encoding import STRAY_BYTES, opening_of
from whyso.model.errors import InvalidInputError

MARKDOWN = (".md", ".markdown")
_NOT_NOTES = ("node_modules", "site-packages", "__pycache__")


def entries_of(folder: Path) -> tuple[list[Path], list[Path]]:
    """Its files, and its folders."""
    entries = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    return [path for path in entries if path.is_file()], [p for p in entries if p.is_dir() and p.name not in _NOT_NOTES]


class Links:
    """Which linked folders a walk enters: each that lies outside it, once."""

    def __init__(self, root: Path) -> None:
        self.left_out: list[Path] = []  # they lead above what is being read, or into a part that is not
        self._root = root.resolve()
        self._entered = {self._root}

    def may_enter(self, folder: Path) -> bool:
        target = folder.resolve()
        if folder.is_symlink() and target.is_relative_to(self._root):
            self.left_out += [folder] * any(part.startswith(".") for part in target.relative_to(self._root).parts)
            return False
        if target in self._root.parents:
            self.left_out.append(folder)
        is_new = target not in self._entered and target not in self._root.parents
        self._entered.add(target)
        return is_new


class Ignored:
    """What the .gitignore files leave out. Those above a folder count too, within its repository."""

    def __init__(self, rules: tuple[tuple[Path, GitIgnoreSpec], ...] = ()) -> None:
        self._rules = rules

    @classmethod
    def above(cls, root: Path) -> "Ignored":
        top = next((each for each in (root, *root.parents) if (each / ".git").exists() and each != Path.home()), root)
        ignored = cls()
        for folder in (each for each in reversed(root.parents) if each.is_relative_to(top)):
            ignored = ignored.within(folder)
        is_asked_for = any(ignored.covers(each) for each in (root, *root.parents))  # although git ignores it
        return cls() if is_asked_for else ignored

    def within(self, folder: Path) -> "Ignored":
        if not (file := folder / ".gitignore").is_file():
            return self
        rules = GitIgnoreSpec([])
        for line in file.read_text(opening_of(file)[0], STRAY_BYTES).splitlines():
            with suppress(ValueError):  # to git, a malformed pattern matches nothing
                rules += GitIgnoreSpec.from_lines([line])
        return Ignored((*self._rules, (folder, rules)))

    def covers(self, path: Path) -> bool:
        """The nearest file with a rule for it decides."""
        names = ((path.relative_to(up).as_posix(), rules) for up, rules in self._rules[::-1] if up in path.parents)
        verdicts = (rules.check_file(name + "/" * path.is_dir()).include for name, rules in names)
        return next((verdict for verdict in verdicts if verdict is not None), False)


def files_under(folder: Path, unreadable: list[Path], links: Links | None = None) -> Iterator[Path]:
    """Linked folders are entered only if `links` is given."""
    waiting = [folder]
    while waiting:
        try:
            files, folders = entries_of(current := waiting.pop())
        except OSError:
            unreadable.append(current)
        else:
            yield from files
            waiting += reversed(
                [each for each in folders if (links.may_enter(each) if links else not each.is_symlink())]
            )


def notes_in(folder: Path) -> list[Path]:
    return [path for path in entries_of(folder)[0] if is_markdown(path)] if folder.is_dir() else []


def is_markdown(path: Path) -> bool:
    return path.suffix.lower() in MARKDOWN


def glimpse(path: Path) -> str:
    """How a file opens, to tell its format by. What is wrong with it is reported when it is read."""
    with suppress(InvalidInputError, OSError):
        return opening_of(path)[2]
    return ""
