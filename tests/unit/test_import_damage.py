"""Every importer on files as people save them, and on damaged ones."""

import json
import random
import shutil
import sqlite3
from contextlib import closing

import pytest
from support.imports import CASES, findings, messages

from whyso.imports.findings import Record
from whyso.model.operations import ImportFailure

TURNS = [{"role": "user", "content": "Où est le café ?", "timestamp": 1.7e9}, {"role": "assistant", "content": "Là."}]
OWN_SAMPLES = {
    "chat.jsonl": "\n".join(json.dumps(turn, ensure_ascii=False) for turn in TURNS) + "\n",
    "sessions.jsonl": json.dumps({"id": "s", "source": "cli", "started_at": 1, "messages": TURNS}) + "\n",
    "profile.md": "---\ndate: 2026-01-02\n---\n# About me\n- Name: José\n\n## Café\n- I like it black.\n",
    "profile.yaml": "name: José\nlikes:\n  - café\n  - {what: tea, when: late}\n",
    "home/memories/MEMORY.md": "The café opens at nine\n§\nJosé has the key\n",
}
TEXTS = [
    *("chatgpt/export/conversations-000.json", "claude-ai/conversations.json", "claude-code/projects"),
    *("obsidian/vault", "openclaw/workspace", "icarus/fabric", "memory-compiler/kb", "mem0"),
    *("chat.jsonl", "sessions.jsonl", "profile.md", "profile.yaml", "home"),
]
MARKUP = ["---\n", "[[", "]]", "%%", "<!--", "```", "\n# ", ": ", "\x00", "{", '"', "\\u", "9" * 30, "\n§\n", "\r", "*"]


@pytest.fixture
def copy_of(tmp_path):
    folder = shutil.copytree(CASES, tmp_path / "mes fichiers é")
    for name, text in OWN_SAMPLES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    with closing(sqlite3.connect(folder / "state.db")) as database, database:
        database.executescript("CREATE TABLE sessions (id, source); CREATE TABLE messages (session_id, role, content)")
        database.executescript(
            "INSERT INTO sessions VALUES ('s', 'cli'); INSERT INTO messages VALUES ('s', 'user', 'Hi')"
        )
    with closing(sqlite3.connect(folder / "memory_store.db")) as database, database:
        database.executescript("CREATE TABLE facts (content, trust_score); INSERT INTO facts VALUES ('It rains', 0.5)")
    return folder.joinpath


def files_of(sample):
    return [sample] if sample.is_file() else sorted(path for path in sample.rglob("*") if path.is_file())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("name", TEXTS)
def test_a_sample_reads_the_same_however_it_was_saved(copy_of, name, encoding):
    clean = messages(sample := copy_of(name))
    for path in files_of(sample):
        text = "\n" + path.read_text(encoding="utf-8-sig") + "\n\n"
        fits = text.encode(encoding, "ignore").decode(encoding) == text
        path.write_text(text, encoding=encoding if fits else "utf-8", newline="\r\n")
    assert messages(sample) == clean != []


def mutated(value, chance):
    if chance.random() < 0.04:
        return chance.choice([None, True, 0, -1, 1e300, 10**40, "", "\ud800", "u1", [], [[]], {}, {"text": 1}])
    if isinstance(value, dict):
        return {key: mutated(inner, chance) for key, inner in value.items() if chance.random() > 0.02}
    return [mutated(inner, chance) for inner in value] if isinstance(value, list) else value


def damaged(content, suffix, chance):
    if suffix == ".json" and chance.random() < 0.7:
        return json.dumps(mutated(json.loads(content), chance)).encode()
    if suffix == ".jsonl" and chance.random() < 0.7:
        return "\n".join(json.dumps(mutated(json.loads(line), chance)) for line in content.split(b"\n")[:-1]).encode()
    at = chance.randrange(len(content))
    noise = chance.choice([chance.randbytes(3), chance.choice(MARKUP).encode() * chance.choice([1, 1, 2000])])
    return content[:at] + noise + content[at + chance.choice([0, 3, 3, 500, len(content)]) :]


@pytest.mark.parametrize("name", [*TEXTS, "chatgpt/export.zip", "state.db", "memory_store.db"])
def test_damage_gives_a_cause_or_another_import_and_never_a_crash(copy_of, name):
    sample, chance, noticed = copy_of(name), random.Random(5), 0
    how = {"read_as": "profile"} if name.startswith("profile") else {}
    clean = findings(sample, **how)
    for _ in range(80):
        path = chance.choice(files_of(sample))
        content = path.read_bytes()
        path.write_bytes(damaged(content, path.suffix, chance))
        found = findings(sample, **how)
        path.write_bytes(content)
        noticed += found != clean
        assert all(each.reason for each in found if isinstance(each, ImportFailure))
        assert all(each.incoming.message.model_dump_json() for each in found if isinstance(each, Record))
    assert noticed > 8
