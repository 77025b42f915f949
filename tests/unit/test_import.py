"""Reading transcripts and plain notes."""

import json
import sqlite3
from contextlib import closing

import pytest
from support.imports import findings

from whyso.imports.findings import Notice, Record

TRANSCRIPT = (
    '{"id": 1, "role": "user", "at": "2026-03-14T09:30:00Z", "text": "The café opens at nine"}\n'
    '{"role": "assistant", "text": "Noted, a naïve guess was ten"}\n'
)
NOTE = """---
date: 2026-04-02
---
# Canoe

## Hull
Cedar strips, six millimetres.

```sh
# not a heading
```

Varnish
-------
Three coats.
"""


def read(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    found = [each for each in findings(path) if not isinstance(each, Notice)]
    return [each.incoming.message if isinstance(each, Record) else each for each in found]


@pytest.mark.parametrize(
    "saved",
    [
        TRANSCRIPT.encode("utf-8-sig"),
        TRANSCRIPT.encode("utf-16"),
        TRANSCRIPT.encode("utf-16-le"),
        TRANSCRIPT.encode("cp1252"),
        TRANSCRIPT.replace("\n", "\r\n\r\n"),
        TRANSCRIPT.replace("\n", "\r").strip(),
        TRANSCRIPT.replace('"role": "user"', '"Role": "USER"').replace('"text"', '"content"'),
        json.dumps([json.loads(line) for line in TRANSCRIPT.splitlines()], indent=2),
    ],
    ids=["bom", "utf-16", "utf-16 unmarked", "cp1252", "crlf", "cr", "other keys", "array"],
)
def test_a_transcript_reads_the_same_however_it_was_saved(tmp_path, saved):
    clean = read(tmp_path / "chat.jsonl", TRANSCRIPT)
    assert [message.text for message in clean] == ["The café opens at nine", "Noted, a naïve guess was ten"]
    again = read(tmp_path / "chat.jsonl", saved)
    assert [(m.text, m.role, m.at) for m in again] == [(m.text, m.role, m.at) for m in clean]


def test_a_torn_or_foreign_line_garbles_no_other(tmp_path):
    content = (
        '{"text": "José in São Paulo"}\n'.encode() + '{"text": "Müller"}\n'.encode("cp1252") + b'{"text": "cut \xc3'
    )
    first, second, torn = read(tmp_path / "chat.jsonl", content)
    assert (first.text, second.text, torn.line) == ("José in São Paulo", "Müller", 3)


def test_markdown_is_read_by_section_and_plain_text_by_paragraph(tmp_path):
    hull, varnish = read(tmp_path / "canoe.md", NOTE)
    first, second = read(tmp_path / "2026-05-01 diary.txt", "One line,\nand more.\n\n\nAnother.\n")

    assert hull.text.startswith("# Canoe\n\n## Hull\nCedar")
    assert hull.text.endswith("# not a heading\n```")
    assert (varnish.text, str(varnish.at.date())) == ("Varnish\n-------\nThree coats.", "2026-04-02")
    assert (first.text, second.text, str(second.at.date())) == ("One line,\nand more.", "Another.", "2026-05-01")


def test_an_oversized_paragraph_is_split_and_not_lost(tmp_path):
    parts = read(tmp_path / "long.txt", "word " * 150_000)
    assert (len(parts), sum(len(part.text.split()) for part in parts)) == (2, 150_000)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (bytes(range(256)) * 4, "not a text file"),
        (json.dumps([{"price": 3}], indent=2), "not a list of messages"),
        ('{"text": "a", "metadata": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=["binary", "array", "nesting"],
)
def test_an_unreadable_file_is_refused_by_its_cause(tmp_path, content, cause):
    [failure] = read(tmp_path / "file.dat", content)
    assert cause in failure.reason


def test_the_database_of_a_hermes_that_has_had_no_conversation_holds_nothing(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "state.db")) as database:
        database.execute("CREATE TABLE async_delegations (id)")
    assert not [each for each in findings(path) if not isinstance(each, Notice)]
