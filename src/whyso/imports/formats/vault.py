"""A folder of notes: which note a link means, and which notes are only templates."""

import json
import os
import unicodedata
from collections import defaultdict
from functools import cached_property
from pathlib import Path

from whyso.imports.formats.json_reading import as_object, as_text
from whyso.imports.formats.walking import files_under, glimpse, is_markdown, notes_in

_SETTINGS = ".obsidian"
_TEMPLATE_SETTINGS = {"templates.json": "folder", "plugins/templater-obsidian/data.json": "templates_folder"}


class Vault:
    def __init__(self, root: Path, is_deep: bool = True) -> None:
        self.root = root
        self._is_deep = is_deep

    @classmethod
    def around(cls, path: Path) -> "Vault":
        """Obsidian's, if the path is in one. Otherwise the folder, or the notes beside the file."""
        obsidians = next((folder for folder in (path, *path.parents) if is_a_vault(folder)), None)
        return cls(obsidians or path) if obsidians or path.is_dir() else cls(path.parent, is_deep=False)

    def is_template(self, path: Path) -> bool:
        return any(folder in path.parents for folder in self._templates)

    def find(self, note: str, linked_from: Path) -> Path | None:
        """By a path from the linking note or from the root, else by the end of a path, the shortest first."""
        namesakes = self._by_name.get(_key(note.rpartition("/")[2]), [])
        exact = [_key(os.path.normpath(folder / note.lstrip("/"))) for folder in (linked_from.parent, self.root)]
        keyed = {_key(str(path.with_suffix(""))): path for path in namesakes}
        endings = sorted((key for key in keyed if key.endswith(f"/{_key(note)}")), key=len)
        return next((keyed[key] for key in exact + endings if key in keyed), None)

    def has_a_note_called(self, name: str) -> bool:
        return _key(name) in self._by_name

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        notes = defaultdict(list)
        for path in filter(is_markdown, files_under(self.root, [])) if self._is_deep else notes_in(self.root):
            notes[_key(path.stem)].append(path)
        return dict(notes)

    @cached_property
    def _templates(self) -> list[Path]:
        folders = (_setting(self.root / _SETTINGS / file, key).strip("/") for file, key in _TEMPLATE_SETTINGS.items())
        return [self.root / folder for folder in folders if folder]


def is_a_vault(folder: Path) -> bool:
    return os.path.isdir(folder / _SETTINGS)  # noqa: PTH112 - a folder that we may not enter is no vault


def _setting(file: Path, key: str) -> str:
    try:
        return as_text(as_object(json.loads(glimpse(file))).get(key))
    except (ValueError, RecursionError):  # Obsidian ignores such a file too
        return ""


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
