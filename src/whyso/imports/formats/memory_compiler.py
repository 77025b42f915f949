"""A Memory Compiler folder: daily logs and articles, all of them written by a model."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC
from functools import partial
from pathlib import Path

from whyso.imports.findings import Finding, Link, Notice, Record, Skip
from whyso.imports.folders import Links, entries_of, files_under, glimpse, is_markdown, notes_in
from whyso.imports.formats.markdown import within_limit
from whyso.imports.formats.notes import Note, Vault, date_of
from whyso.imports.source import SourceFile, SourceFolder, origin_of
from whyso.ingest.capture import Incoming
from whyso.rules.tiers import Tier

_SOURCE = "memory-compiler"
_ARTICLES = ("concepts", "connections")
_ENTRY = re.compile(r"^### (Session|Memory Flush) (\()?([01]?\d|2[0-3]):([0-5]\d)[^\n]*", re.MULTILINE | re.IGNORECASE)
_SCAFFOLDING = re.compile(
    r"^(?:# Daily Log:.*|## Sessions|## Memory Maintenance|---|FLUSH_(?:OK|ERROR).*)[ \t]*$", re.M
)
_MERE_LINKS = re.compile(
    r"^## (?:Sources|Related Concepts)[ \t]*$(?:\n[ \t]*(?:[-*] \[\[[^\]\n]*\]\][ \t]*)?$)*\n?(?=#|\Z)", re.M
)


def is_a_compilers_folder(folder: Path) -> bool:
    return any(_ENTRY.search(glimpse(path)) for path in notes_in(folder / "daily")[:5])


def read_compilers_folder(folder: SourceFolder) -> Iterator[Finding]:
    vault = Vault(folder.path)
    wikis = [path for path in entries_of(folder.path)[1] if any((path / kind).is_dir() for kind in (*_ARTICLES, "qa"))]
    for path in notes_in(folder.path / "daily"):
        yield from folder.read(path, _read_log)
    for wiki in wikis:
        for path in filter(is_markdown, files_under(wiki, [], Links(wiki))):
            if path.relative_to(wiki).parts[0] in _ARTICLES:
                yield from folder.read(path, partial(_read_article, vault=vault))
            elif folder.wants(path):
                yield Skip("generated indexes and answers")


def _read_log(source: SourceFile) -> Iterator[Finding]:
    day = yield from date_of(source, "")
    text = source.text()
    headings = list(_ENTRY.finditer(text))
    records = []
    for heading, end in zip([None, *headings], [*(each.start() for each in headings), len(text)], strict=True):
        body = _SCAFFOLDING.sub("", text[heading.end() if heading else 0 : end]).strip()
        if heading and heading[1].lower() != "session":
            yield Skip("notices of a flush")
            continue
        at = day
        if day and heading:  # Claude's writer puts local time in brackets, and Hermes's writes UTC
            at = day.replace(hour=int(heading[3]), minute=int(heading[4]), tzinfo=None if heading[2] else UTC)
        for line, part in within_limit([(text.count("\n", 0, heading.start()) + 1 if heading else 1, body)]):
            message = source.message(part, id=source.id_for(part, at), at=at)
            records.append(Record(Incoming(message, role="document", is_derived=True), source.name, line))
    yield source.document(_SOURCE, records)


def _read_article(source: SourceFile, vault: Vault) -> Iterator[Finding]:
    note, path = Note(source, vault), Path(str(source.path))
    listed: list[tuple[Tier, str]] = [("provenance", name) for name in note.front.listed("sources")]
    named = note.front.listed("connects") + re.findall(r"\[\[([^\]|#]+)", "".join(_MERE_LINKS.findall(note.front.body)))
    listed += [("explicit_reference", name) for name in named]
    links = []
    for tier, name in listed:
        if target := vault.find(name.strip("[]").removesuffix(".md"), path):
            links.append(Link(origin_of(target), tier=tier))
        else:
            note.broken_links.append(name)
    note.front = replace(note.front, body=_MERE_LINKS.sub("", note.front.body))
    note.date_keys = ("updated", "created")
    yield from note.read(_SOURCE, is_derived=True, links=links)
    if note.broken_links:
        yield Notice(f"{source.name} has broken links: {', '.join(dict.fromkeys(note.broken_links))[:300]}.")
