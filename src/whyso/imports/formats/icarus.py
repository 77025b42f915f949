"""Icarus's fabric: an entry in each Markdown file, under a header that is not always valid YAML."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from whyso.imports.findings import Document, Finding, Link, Record, Skip
from whyso.imports.folders import glimpse, notes_in
from whyso.imports.formats.markdown import within_limit
from whyso.imports.source import SourceFile, SourceFolder
from whyso.ingest.capture import Incoming
from whyso.model.errors import InvalidInputError
from whyso.model.text import repair

_SOURCE = "icarus"
_HEADER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_ALWAYS = {"id", "agent", "timestamp", "type"}
_GENERATED_LINKS = re.compile(r"<!-- ICARUS_OBSIDIAN_LINKS_START -->.*?(?:<!-- ICARUS_OBSIDIAN_LINKS_END -->|\Z)", re.S)
_CAPTURED = re.compile(r"Task: (.*?)\n\s*Result: (.*)", re.DOTALL)
_KEPT = (
    "type",
    "summary",
    "project_id",
    "tags",
    "status",
    "outcome",
    "assigned_to",
    "review_of",
    "revises",
    "verified",
)
_LONGEST_FIELD = 1000


def is_an_entry(opening: str) -> bool:
    header = _split(opening)[0]
    return header.keys() >= _ALWAYS and bool(header.keys() & {"tier", "platform"})


def is_a_fabric(folder: Path) -> bool:
    first = (notes_in(folder) + notes_in(folder / "cold"))[:9]
    return sum(is_an_entry(glimpse(path)) for path in first) > len(first) / 2


def read_fabric(folder: SourceFolder) -> Iterator[Finding]:
    paths = notes_in(folder.path) + notes_in(folder.path / "cold")
    headers = sorted((_split(glimpse(path))[0] for path in paths), key=lambda each: each.get("timestamp", ""))
    revised = {each["revises"]: each.get("timestamp", "") for each in reversed(headers) if each.get("revises")}
    for path in paths:
        yield from folder.read(path, partial(read_entry, revised=revised))
    yield from (Skip("generated indexes") for path in notes_in(folder.path / "daily") if folder.wants(path))


def read_entry(source: SourceFile, revised: Mapping[str, str] | None = None) -> Iterator[Finding]:
    header, body = _split(source.text())
    if missing := sorted(_ALWAYS - header.keys()):
        raise InvalidInputError(f"not an Icarus entry: its header has no {missing[0]}")
    key, at = f"{header['agent']}:{header['id']}", source.time(header["timestamp"])
    valid_to = source.time((revised or {}).get(key))
    body = _GENERATED_LINKS.sub("", body).strip() or header.get("summary", "")
    said = (
        zip(("user", "assistant"), both.groups(), strict=True)
        if (both := _CAPTURED.match(body))
        else [("assistant", body)]
    )
    metadata: dict[str, object] = {name: header[name][:_LONGEST_FIELD] for name in _KEPT if header.get(name)}
    metadata |= {"verified": header["verified"].lower() == "true"} if header.get("verified") else {}
    links = tuple(Link(f"{_SOURCE} {header[name]}") for name in ("review_of", "revises") if header.get(name))
    records = []
    for role, whole in said:
        for _, text in within_limit([(0, whole.strip())]):
            voice = {"role": role, "speaker": header["agent"] if role == "assistant" else None}
            message = source.message(text, id=source.id_for(text, role, valid_to), at=at, metadata=metadata, **voice)
            incoming = Incoming(message, title=header.get("summary", ""), valid_to=valid_to)
            records.append(Record(incoming, source.name, None, links=links))
    customer = header.get("customer_id")
    is_anothers = customer and customer not in source.request.owners
    space = source.space_of(f"icarus/customer/{customer}") if is_anothers else None
    yield Document(_SOURCE, f"{_SOURCE} {key}", (key[: _LONGEST_FIELD // 2],), tuple(records), space)


def _split(text: str) -> tuple[dict[str, str], str]:
    if not (block := _HEADER.match(text)):
        return {}, text
    pairs = (line.partition(":") for line in block[1].split("\n"))
    return {key.strip().lower(): _unquoted(value.strip()) for key, _, value in pairs if value.strip()}, text[
        block.end() :
    ]


def _unquoted(value: str) -> str:
    if value.startswith('"'):
        with suppress(ValueError):  # the older writer quotes nothing, so this is how the text begins
            return repair(json.loads(value))
    return "" if value in ("null", "None") else value
