"""Export and restore."""

import gzip
import hashlib
import json
import random
import re
import shutil
import threading
from pathlib import Path

import pytest
from support.imports import CASES
from support.service import believed, eventually, fact_with, said, tell

from whyso import InvalidInputError, PermissionDeniedError, UnavailableError
from whyso.rules.identity import memory_id

CONVERSATION = Path(__file__).parents[1] / "cases" / "two-friends.jsonl"
QUESTIONS = [
    line.split("\t")[0] for line in CONVERSATION.with_name("two-friends-questions.tsv").read_text().splitlines()
]


def fill(client, tmp_path):
    client.import_path(CONVERSATION)
    client.import_path(CASES / "obsidian/vault")
    for text in ("The kiln fires at 1220 degrees.", "The kiln fires at 1260 degrees."):
        (tmp_path / "Kiln.md").write_text(text)
        client.import_path(tmp_path / "Kiln.md")
    tell(client, ("2026-01-01", "My birthday is 5 April"), ("2026-02-01", "My birthday is 4 May"), tz="Asia/Tokyo")
    tell(client, ("2026-01-01", "I live in Lisbon."), ("2026-03-01", "I moved to Porto."))
    (tmp_path / "secret.txt").write_text("My locker code is heron.")
    client.import_path(tmp_path / "secret.txt")
    client.erase(containing="heron", confirm=True)
    client.recall(QUESTIONS[1], session="earlier")
    client.reflect()


def answers(client):
    asked = [(question, {}) for question in [*QUESTIONS, "When is my birthday?", "How hot is the kiln?"]]
    asked += [("Where do I live?", {"as_of": "2026-02-01"})]
    recalled = [client.recall(question, record=False, **when) for question, when in asked]
    return [(each.context, [hit.id for hit in each.hits]) for each in recalled], client.review(), client.why("Porto")


def records(archive):
    return [json.loads(line) for line in gzip.decompress(archive.read_bytes()).splitlines()]


def sealed(path, lines):
    body = b"".join(json.dumps(line, separators=(",", ":")).encode() + b"\n" for line in lines)
    path.write_bytes(body + json.dumps({"sha256": hashlib.sha256(body).hexdigest()}).encode() + b"\n")
    return path


def moved(archive, old, new):
    """The same graph under another name and other ids, so that it fits beside the original."""
    lines = records(archive)[:-1]
    text = json.dumps(lines).replace(old, new)
    for line in lines:
        if key := line.get("properties", {}).get("id"):
            text = text.replace(key, key[::-1])
    return json.loads(text)


def test_a_restored_store_exports_the_same_bytes_and_gives_the_same_answers(own_service, new_service, cypher, tmp_path):
    client, first, second = own_service.client(), tmp_path / "first.gz", tmp_path / "second.gz"
    fill(client, tmp_path)
    tell(own_service.client("other"), "I keep bees.")
    assert "of 2 spaces" in own_service.cli("export", first).stdout
    before = answers(client)
    labels = cypher(
        "MATCH (n:!Situation&!Recall) WHERE n.space IN ['default', 'other'] RETURN labels(n)[0] AS kind, count(*) AS n"
    )
    edges = cypher("MATCH ()-[e:!BEARS_ON]->() RETURN count(e) AS n")[0]["n"]
    own_service.stop()
    cypher("MATCH (n) DETACH DELETE n")

    new = new_service(tmp_path / "new", **own_service.settings)
    shutil.copy(own_service.home.erasure_keys, new.home.erasure_keys)
    try:
        restored = new.json("restore", first)
        new.cli("export", second)

        assert first.read_bytes() == second.read_bytes()
        assert (restored["edges"], restored["warnings"], first.stat().st_mode & 0o077) == (edges, [], 0)
        kinds = [record.get("node") for record in records(first)]
        assert labels == [{"kind": row["kind"], "n": kinds.count(row["kind"])} for row in labels]
        assert answers(new.client()) == before
        assert before[1].items
        assert b"heron" not in gzip.decompress(first.read_bytes())
        assert new.client().import_path(tmp_path / "secret.txt").imported == 0
        assert new.client().import_path(CONVERSATION).imported == 0
        tell(new.client(), "I moved to Braga.")
        assert "User lives in Braga" in new.client().recall("Where do I live?").context
        assert "not empty" in new.cli("restore", first, fails=True).stderr
    finally:
        new.stop()


def test_what_was_erased_stays_out_of_a_restore_unless_the_owner_asks(service, client, space, cypher, tmp_path):
    talk = ["Good morning to the workshop.", "My locker is 4821.", "The kiln is hot."]
    client.add(said(*talk), wait=True)
    tell(client, ("2026-01-01", "I live in Lisbon."), ("2026-03-01", "I moved to Porto. I met Odile there."))
    client.export(archive := tmp_path / "a.gz")
    for words in ("4821", "Porto"):
        client.erase(containing=words, confirm=True)
    tell(client, "I keep bees.")
    assert "--replace" in service.cli("restore", archive, fails=True).stderr

    restored = service.json("restore", archive, "--replace")

    assert (restored["erased"], restored["memories"], client.status().memories) == (2, 3, 3)
    assert any("User lives in Lisbon" in warning for warning in restored["warnings"])
    held = str(cypher("MATCH (n {space: $space}) RETURN properties(n)", space=space))
    assert [word for word in ("is 4821", "Porto", "Odile", "bees") if word in held] == []
    assert believed(client)["User lives in Lisbon"] == "active"
    chain = cypher("MATCH (a {space: $space})-[:NEXT]->(b) RETURN [a.text, b.text] AS texts", space=space)
    assert (chain, client.audit().broken) == ([{"texts": talk[::2]}], [])
    assert client.add(said(*talk)).erased == 1

    client.restore(restored["backup"], replace=True)
    assert "bees" in client.recall("What do I keep?").context
    assert client.restore(archive, replace=True, include_erased=True).erased == 0
    assert "4821" in client.recall("Which locker is mine?").context
    assert client.restore(archive, replace=True).erased == 0


def test_an_archive_holds_no_hash_of_what_was_erased(client, space, cypher, tmp_path):
    client.add(said("My locker is 1111.", "Actually, my locker is 4821."), wait=True)
    client.correct(fact_with(client, "4821").id, "My locker is 4821, I am sure")
    (tmp_path / "note.txt").write_text("The bike lock opens with 4821.")
    client.import_path(tmp_path / "note.txt")

    def hashes(where):
        nodes = cypher(f"MATCH (n {{space: $space}}) WHERE {where} RETURN properties(n)", space=space)
        return set(re.findall(r"(?<![0-9a-f])[0-9a-f]{20}(?![0-9a-f])", str(nodes)))

    of_the_erased = hashes("n.text CONTAINS '4821' OR n.reason = 'correct'")
    client.erase(containing="4821", confirm=True)
    client.export(archive := tmp_path / "a.gz")

    kept = hashes("n:Memory OR n:Session OR n:Entity")
    kept |= {fact_with(client, "1111").id[2:], memory_id(space, "chat", "default", "1")[2:]}
    kept |= {
        each
        for row in cypher(
            "MATCH (c:Claim {space: $space}) RETURN [substring(c.id, 2), c.slot, c.witness] AS h", space=space
        )
        for each in row["h"]
    }
    text = gzip.decompress(archive.read_bytes()).decode()
    assert len(of_the_erased - kept) > 8
    assert [each for each in of_the_erased - kept if each in text] == []


def test_another_home_cannot_test_a_guess_but_knows_an_erased_message_by_its_id(
    own_service, new_service, cypher, tmp_path
):
    message = {"id": "17", "text": "My locker is 4821.", "at": "2026-01-01"}
    (client := own_service.client()).add([message], wait=True)
    client.erase(containing="4821", confirm=True)
    client.export(archive := tmp_path / "a.gz")
    assert client.add([message | {"id": "guess"}]).erased == 1
    own_service.stop()
    cypher("MATCH (n) DETACH DELETE n")

    new = new_service(tmp_path / "new", **own_service.settings)
    try:
        assert "erasure.key" in new.client().restore(archive).warnings[0]
        assert [new.client().add([each]).erased for each in (message | {"id": "guess"}, message)] == [0, 1]
    finally:
        new.stop()


def test_an_export_is_whole_while_others_write(service, client, space, tmp_path):
    stop = threading.Event()

    def write():
        while not stop.is_set():
            service.client(space).add([{"text": f"Mara owns {n} goats."} for n in range(5)])

    writer = threading.Thread(target=write)
    writer.start()
    try:
        eventually(lambda: client.status().memories)
        for _ in range(3):
            archive = client.export(tmp_path / "a.gz", overwrite=True)
            [counters] = [r["properties"] for r in records(tmp_path / "a.gz") if r.get("node") == "Space"]
            assert (archive.memories, archive.facts) == (counters["memories"], counters["facts"])
    finally:
        stop.set()
        writer.join()
    eventually(lambda: client.status().pending == 0)


def test_a_damaged_archive_is_refused_and_changes_nothing(service, client, space, cypher, tmp_path):
    tell(client, "I live in Lisbon.", "I moved to Porto.")
    client.export(archive := tmp_path / "a.gz")
    lines, path, chance = moved(archive, space, "elsewhere"), tmp_path / "damaged", random.Random(7)
    whole = gzip.compress(plain := sealed(path, lines).read_bytes(), mtime=0)

    def refusal(content=None):
        path.write_bytes(path.read_bytes() if content is None else content)
        with pytest.raises(InvalidInputError) as refused:
            client.restore(path)
        return refused.value.message

    assert "cut off" in refusal(whole[:-5])
    assert "cut off" in refusal(plain[: plain.rindex(b'{"sha256"')])
    assert "checksum" in refusal(plain.replace(b"Porto", b"Braga"))
    assert "not an archive" in refusal(b"")
    for _ in range(40):
        at = chance.randrange(10, len(whole))
        assert refusal(whole[:at] + chance.choice([b"", bytes([whole[at] ^ 0x5A]) + whole[at + 1 :]]))
    for wrong, cause in (
        ([lines[0] | {"version": 99}, *lines[1:]], "version 99"),
        ([*lines, lines[-1] | {"to": "nothing"}], "leads to nothing"),
        ([*lines, lines[2]], "repeated"),
        ([*lines, {"node": "Other", "properties": {}}], "neither a node nor an edge"),
    ):
        assert cause in refusal(sealed(path, wrong).read_bytes())
    assert cypher("MATCH (n {space: 'elsewhere'}) RETURN n") == []


def test_an_interrupted_restore_closes_its_space_until_it_is_run_again(service, client, space, cypher, tmp_path):
    tell(client, "I live in Lisbon.")
    client.export(archive := tmp_path / "a.gz")
    cypher("MATCH (s:Space {space: $space}) SET s.restoring = true, s.memories = 0, s.facts = 0", space=space)
    cypher("MATCH (n:Fact {space: $space}) DETACH DELETE n", space=space)

    with pytest.raises(UnavailableError, match="restore"):
        tell(client, "I keep bees.")
    client.restore(archive)

    assert [memory.text for memory in client.memories()] == ["I live in Lisbon."]
    assert "User lives in Lisbon" in client.recall("Where do I live?").context


def test_an_export_overwrites_nothing_unasked_and_is_the_owners(service, client, space, tmp_path):
    (path := tmp_path / "kept.txt").write_text("Mine")
    assert "--overwrite" in service.cli("export", path, "--space", space, fails=True).stderr
    assert "No such file" in service.cli("export", tmp_path / "no" / "a.gz", "--space", space, fails=True).stderr
    assert "is empty" in service.cli("export", path, "--overwrite", "--space", space, fails=True).stderr
    assert (path.read_text(), list(tmp_path.iterdir())) == ("Mine", [path])
    agent = service.client(space, owner=False)
    for call in (agent.export, agent.restore, agent.watch):
        with pytest.raises(PermissionDeniedError):
            call(tmp_path)
