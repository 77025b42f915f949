"""Markdown, a memory for each section; and plain text, a memory for each paragraph."""

import json
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from whyso.imports.findings import Finding, Link, Notice, Record
from whyso.imports.folders import Links, files_under, glimpse, is_markdown, notes_in
from whyso.imports.formats.json_records import as_object, as_text
from whyso.imports.formats.markdown import (
    FrontMatter,
    paragraphs,
    read_markup,
    sections,
    split_front_matter,
    without_comments,
)
from whyso.imports.source import SourceFile, origin_of
from whyso.ingest.capture import Incoming
from whyso.model.errors import InvalidInputError

_SETTINGS = ".obsidian"
_TEMPLATE_SETTINGS = {"templates.json": "folder", "plugins/templater-obsidian/data.json": "templates_folder"}

_SOURCE = "file"
_DATE_KEYS = ("date", "created", "date created", "date_created", "created_at")
_OF_THE_NOTE = ("title", "alias", "aliases", "tag", "tags", "cssclass", "cssclasses", "publish", "updated", "modified")
_DATE_IN_NAME = re.compile(r"(?<!\d)([12]\d{3})([-_.]?)([01]\d)\2([0-3]\d)(?!\d)")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_OTHER_DATE_IN_NAME = re.compile(
    rf"(?i)(?<![^\W_])(?:\d\d?[-_.]\d\d?[-_.]|(?:{_DAY} {_MONTH}|{_MONTH} {_DAY}),? )[12]\d{{3}}(?!\d)"
)
_FROM_OUR_WIKI = re.compile(r"(?m)^.*[ #]\^m-[0-9a-f]{10}\b.*$")  # a line that cites a memory only repeats it
_SCAFFOLDING = re.compile(r"(?ms)^#[^\n]*|^```(?:dataview\w*|query|base|tasks)\n.*?^```")
_UNNAMED = re.compile(r"(?i)untitled(?: \d+)?|readme|index")
_SHORTEST_FOLDER = 4
_MOST_LABELS = 50
_LONGEST_LABEL = 100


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

    def name_in(self, link: str) -> str:
        """Of a link to no note. In "AC/DC" the slash is part of the name, and in "People/Mara" it is not."""
        folder, slash, _ = link.lstrip("/").partition("/")
        is_a_path = slash and (link.count("/") > 1 or len(folder) >= _SHORTEST_FOLDER or (self.root / folder).is_dir())
        return link.rpartition("/")[2] if is_a_path else link

    def has_a_note_called(self, name: str) -> bool:
        return _key(name) in self._by_name

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        notes = defaultdict(list)
        for path in (
            filter(is_markdown, files_under(self.root, [], Links(self.root))) if self._is_deep else notes_in(self.root)
        ):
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


class Note:
    """One Markdown file. The importers of other products' notes adjust it before they take its records."""

    def __init__(self, source: SourceFile, vault: Vault) -> None:
        self.front: FrontMatter = split_front_matter(source.text())
        self.date_keys: tuple[str, ...] = _DATE_KEYS
        self.broken_links: list[str] = []
        self._source = source
        self._vault = vault
        self._path = Path(str(source.path))
        self._name = self._path.stem[:_LONGEST_LABEL]
        aliases = self.front.listed("aliases", "alias")
        is_a_list = isinstance(self.front.fields.get("aliases"), list)
        self._aliases = _labels(aliases if is_a_list else ",".join(aliases).split(","))

    def read(self, kind: str = _SOURCE, is_derived: bool = False, links: Iterable[Link] = ()) -> Iterator[Finding]:
        source, front = self._source, self.front
        if front.problem:
            yield Notice(f"{source.name}: its front matter is {front.problem}; the note itself was read.")
        at = yield from date_of(source, front.first(*self.date_keys))
        records = [
            record
            for line, raw in sections(_FROM_OUR_WIKI.sub("", without_comments(front.body)))
            for record in self._part(line, raw, at)
        ]
        is_named = kind == _SOURCE and names_a_thing(self._name)
        has_a_body = any(re.search(r"\w", _SCAFFOLDING.sub("", each.incoming.message.text)) for each in records)
        if not has_a_body and (properties := self._properties()):
            records = list(self._part(1, "\n".join([self._name, *properties]), at))
        if not records and self._aliases:
            records = list(self._part(1, f"{self._name} is also called {', '.join(self._aliases)}.", at))
        if records:
            above, names = self._resolved(read_markup("\n".join(front.blocks)).links)
            first, names = records[0], (*names, *[self._name] * bool(self._aliases or is_named))
            records[0] = replace(first, links=(*links, *above, *first.links), names=(*names, *first.names))
        records = [replace(each, incoming=replace(each.incoming, is_derived=is_derived)) for each in records]
        titles = [title for title in _labels([front.first("title")]) if is_named and records]
        others = (alias for alias in (*self._aliases, *titles) if not self._vault.has_a_note_called(alias))
        aliases = tuple((alias, self._name) for alias in others)
        yield from _whole(source, kind, records, aliases)

    def _properties(self) -> list[str]:
        """Those that are filled, and that tell of its subject and not of the note."""
        fields = ((key, value) for key, value in self.front.fields.items() if key not in (*_OF_THE_NOTE, *_DATE_KEYS))
        return [f"{key.replace('_', ' ')}: {text}" for key, value in fields if (text := _as_words(value))]

    def _part(self, line: int, raw: str, at: datetime | None) -> Iterator[Record]:
        marked = read_markup(raw)
        if not re.search(r"[^\s*_=-]", marked.text):
            return
        title = self.front.first("title")[:_LONGEST_LABEL]
        tags = _labels([*re.split(r"[,\s#]", " ".join(self.front.listed("tags", "tag"))), *marked.tags])
        metadata = {
            key: value for key, value in {"title": title, "aliases": self._aliases, "tags": tags}.items() if value
        }
        key = self._source.id_for(raw, at, title, self._aliases)
        message = self._source.message(marked.text, id=key, at=at, metadata=metadata or None)
        names_of_note = dict.fromkeys([self._name, title, *self._aliases])
        incoming = Incoming(message, role="document", title=" ".join(filter(_has_a_word, names_of_note)))
        links, names = self._resolved(marked.links)
        yield Record(incoming, self._source.name, line, links=links, names=names)

    def _resolved(self, links: list[tuple[str, str]]) -> tuple[tuple[Link, ...], tuple[str, ...]]:
        """A link to no note still names something."""
        found, names = [], []
        for note, heading in dict.fromkeys(links):
            if target := self._vault.find(note, self._path) if note else self._path:
                found.append(Link(origin_of(target), heading and f"# {heading}"))
            else:
                self.broken_links.append(note)
            names.append((target.stem if target and note else self._vault.name_in(note))[:_LONGEST_LABEL])
        return tuple(found), tuple(filter(_has_a_word, dict.fromkeys(names)))


def names_a_thing(name: str) -> bool:
    """Whether a note of this name is about something of that name, which a day's note or "Untitled" is not."""
    is_dated = _DATE_IN_NAME.search(name) or _OTHER_DATE_IN_NAME.search(name)
    return _has_a_word(name) and not is_dated and not _UNNAMED.fullmatch(name)


def read_markdown(source: SourceFile, vault: Vault) -> Iterator[Finding]:
    return Note(source, vault).read()


def read_plain_text(source: SourceFile) -> Iterator[Finding]:
    at = yield from date_of(source, "")
    messages = (
        (line, source.message(text, id=source.id_for(text, at), at=at)) for line, text in paragraphs(source.text())
    )
    records = [Record(Incoming(message, role="document"), source.name, line) for line, message in messages]
    yield from _whole(source, _SOURCE, records)


def date_of(source: SourceFile, stated: str) -> Generator[Notice, None, datetime | None]:
    """The stated one, else the one in the file's name, else none."""
    stem = source.path.stem
    in_order, spelt = _DATE_IN_NAME.search(stem), _OTHER_DATE_IN_NAME.search(stem)
    named = "-".join(in_order.group(1, 3, 4)) if in_order else spelt[0].replace("_", "-") if spelt else ""
    for written in filter(None, (stated.strip("[]"), named)):
        try:
            return source.time(written)
        except InvalidInputError as error:
            yield Notice(f"{source.name}: its date was not used: {error.message}.")
    return None


def _whole(
    source: SourceFile, kind: str, records: list[Record], aliases: tuple[tuple[str, str], ...] = ()
) -> Iterator[Finding]:
    if not (session := source.request.session):
        yield source.document(kind, records, aliases=aliases)
        return
    for record in records:  # other files may share that session, so nothing in it is replaced
        message = record.incoming.message.model_copy(update={"source": kind, "session": session})
        yield replace(record, incoming=replace(record.incoming, message=message))


def _as_words(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key} {text}" for key, inner in value.items() if (text := _as_words(inner)))
    if isinstance(value, list):
        return ", ".join(filter(None, map(_as_words, value)))
    return "" if (text := " ".join(str(value).split())) in ("null", "~") else text


def _labels(values: list[str]) -> list[str]:
    return list(dict.fromkeys(value.strip()[:_LONGEST_LABEL] for value in values if value.strip()))[:_MOST_LABELS]


def _has_a_word(name: str) -> bool:
    return any(map(str.isalpha, name))
