"""A Hermes home: its conversations, its notebooks, its holographic store, and the same of each profile."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from whyso.hosts.hermes_home import PluginFolder
from whyso.hosts.hermes_spaces import profile_in
from whyso.imports.findings import Finding, LiveCopy, Record, Skip, by_a_model
from whyso.imports.folders import entries_of, glimpse, notes_in
from whyso.imports.formats import icarus
from whyso.imports.formats.hermes_sessions import SOURCE, Profile
from whyso.imports.formats.hermes_stores import read_database
from whyso.imports.formats.json_records import as_list, as_object
from whyso.imports.formats.markdown import sections, within_limit
from whyso.imports.source import SourceFile, SourceFolder
from whyso.ingest.capture import Incoming
from whyso.model.errors import InvalidInputError

BETWEEN_ENTRIES = re.compile(r"^[ \t]*§[ \t]*$", re.MULTILINE)
DATABASES = ("state.db", "memory_store.db")
_NOTEBOOKS = ("memories/MEMORY.md", "memories/USER.md")
_BESIDE_A_DATABASE = ("config.yaml", "memories", "SOUL.md", "sessions")


def is_a_hermes_home(folder: Path) -> bool:
    has_a_database = any((folder / name).is_file() for name in DATABASES)
    has_a_notebook = any((folder / name).is_file() for name in _NOTEBOOKS)
    return has_a_notebook or (has_a_database and any((folder / name).exists() for name in _BESIDE_A_DATABASE))


def read_hermes_home(folder: SourceFolder) -> Iterator[Finding]:
    others = entries_of(folder.path / "profiles")[1] if (folder.path / "profiles").is_dir() else []
    for home in (folder.path, *others):
        profile = replace(profile_of(home), is_asked_for=home == folder.path)
        for name in DATABASES:
            yield from folder.read(home / name, partial(read_database, profile=profile), is_text=False)
        for name in _NOTEBOOKS:
            yield from folder.read(home / name, partial(read_notebook, profile=profile))
        for name in ("CREATIVE.md", "memories/CREATIVE.md"):
            yield from folder.read(home / name, partial(_read_creative, profile=profile))
    unread = (path for path in notes_in(folder.path) if path.name not in ("SOUL.md", "CREATIVE.md"))
    yield from (Skip("other notes in a Hermes home (`--as notes` reads them)") for path in unread if folder.wants(path))
    if icarus.is_a_fabric(folder.path / "fabric"):
        yield from icarus.read_fabric(replace(folder, path=folder.path / "fabric"))


def profile_of(home: Path) -> Profile:
    """With the owners that the plugin was installed with."""
    options_file = PluginFolder(home).options_file
    try:
        owners = as_list(as_object(json.loads(glimpse(options_file) or "{}")).get("owners"))
    except ValueError as error:
        raise InvalidInputError(f"{options_file} is damaged.", "Run `whyso hermes install` again.") from error
    return Profile(profile_in(home), tuple(map(str, owners)))


def read_notebook(source: SourceFile, profile: Profile) -> Iterator[Finding]:
    # Named as the plugin names those that it mirrors, so that the agent's later edits reach them.
    own_ids = f"note:{SOURCE}-{'user' if source.path.stem.lower() == 'user' else 'memory'}:file-"
    records = []
    for line, text in _entries(source.text()):
        message = source.message(text, id=own_ids + source.id_for(text), role="assistant")
        records.append(Record(by_a_model(message), source.name, line, live_copy=LiveCopy("statement", own_ids)))
    yield source.document(SOURCE, records, space=profile.owners_space(source))


def _read_creative(source: SourceFile, profile: Profile) -> Iterator[Finding]:
    parts = _entries(text) if BETWEEN_ENTRIES.search(text := source.text()) else sections(text)
    messages = ((line, source.message(part, id=source.id_for(part))) for line, part in parts)
    records = (Record(Incoming(each, role="document", is_derived=True), source.name, line) for line, each in messages)
    yield source.document(SOURCE, records, space=profile.owners_space(source))


def _entries(text: str) -> Iterator[tuple[int, str]]:
    line = 1
    for entry in BETWEEN_ENTRIES.split(text):
        yield from within_limit([(line + entry.startswith("\n"), entry.strip())])
        line += entry.count("\n")
