"""What whyso does for its store unasked: backups, and compaction after an erasure."""

import gzip
import json
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest
from support.graph import apart
from support.service import Service, believed, eventually, files_holding, tell

from whyso import InvalidInputError
from whyso.model.backups import backups_in
from whyso.model.decisions import EraseRequest


def unpacked(backup):
    return gzip.decompress(Path(backup.path).read_bytes()).decode()


def test_backups_are_rotated_and_one_that_fails_spoils_no_other(simulate):
    world = simulate(backups_kept=3)
    backups, home = world.parts.backups, world.parts.home
    assert backups.take("daily") is None
    world.add(apart("The kiln is hot"))
    for _ in range(40):
        world.wait(days=1)
        backups.take("daily")
    kept = backups_in(home)
    assert [(world.clock() - backup.at).days for backup in kept] == [0, 1, 2, 5, 12, 19, 26]
    assert {path.stat().st_mode & 0o077 for path in (home.backups, *home.backups.iterdir())} == {0}

    with (
        patch("os.fsync", side_effect=OSError(28, "No space left")),
        pytest.raises(InvalidInputError, match="No space"),
    ):
        backups.take("daily")
    assert sorted(map(str, home.backups.iterdir())) == sorted(backup.path for backup in kept)


def test_erasure_reaches_every_backup_and_leaves_the_rest_of_each(simulate):
    world = simulate(backups_kept=7)
    for text in ("My boat is called Marzipan.", "The kiln is hot."):
        world.add(apart(text))
        world.add(apart(f"Marzipan again. {len(text)}"), space="other")
        world.parts.backups.take("daily")
        world.wait(days=1)

    world.engine.erase(EraseRequest(containing="marzipan", confirm=True))

    newer, older = map(unpacked, backups_in(world.parts.home))
    assert [("boat" in each, "kiln" in each, "Marzipan again" in each) for each in (newer, older)] == [
        (False, True, True),
        (False, False, True),
    ]
    assert "backups" in world.engine.erase(EraseRequest(space="other", everything=True)).warnings[0]
    world.engine.erase(EraseRequest(space="other", everything=True, confirm=True))
    assert ["marzipan" in unpacked(each).lower() for each in backups_in(world.parts.home)] == [False, False]


@pytest.fixture
def managed(tmp_path):
    service = Service(tmp_path / "home", backups_kept=7, reflection_poll_seconds=1)
    yield service
    service.stop()


def test_one_command_restores_the_daily_backup_after_the_store_is_destroyed(managed, tmp_path):
    client = managed.client()
    tell(client, ("2026-01-01", "I live in Lisbon."), ("2026-03-01", "I moved to Porto."))
    (note := tmp_path / "note.txt").write_text("My locker code is heron.")
    client.import_path(note)
    assert eventually(lambda: client.status().backup).reason == "daily"
    client.back_up()
    client.export(export := tmp_path / "before.gz")
    client.erase(containing="heron", confirm=True)
    managed.stop()
    for path in (path for path in (managed.home.neo4j / "data").rglob("*") if path.is_file()):
        path.write_bytes(b"\xff" * min(path.stat().st_size, 100_000))
    shutil.rmtree(managed.home.vectors)
    assert "Newest backup" in managed.cli("status").stdout

    assert "no longer opened" in managed.cli("restore", "--latest").stderr

    assert believed(client) == {"User lives in Lisbon": "superseded", "User lives in Porto": "active"}
    assert "Porto" in client.recall("Where do I live?").context
    assert (client.import_path(note).imported, client.restore(export, replace=True).erased) == (0, 1)
    assert "damaged store" in managed.cli("status").stderr


def test_an_idle_service_compacts_once_a_day_and_takes_in_what_was_spooled_meanwhile(managed):
    managed.configure(compact_idle_seconds=5)
    client = managed.client()
    tell(client, "My boat is called Zyxxaquill.", "The kiln is hot.")
    pid = client.status().pid
    assert "by itself" in client.erase(containing="Zyxxaquill", confirm=True).warnings[0]
    assert "bytes may remain" in managed.cli("status").stdout

    eventually((managed.home.path / "compacting").exists)
    turn = {"format": 1, "space": "default", "action": "add", "messages": [{"text": "I keep bees."}]}
    (managed.home.spool / "1.json").write_text(json.dumps(turn))

    assert (client.status().erased_bytes_remain, client.status().pid) == (False, pid)
    assert "bees" in client.recall("Do I keep bees?").context
    assert files_holding("Zyxxaquill", managed.home.path) == []
    assert (managed.home.run / "compaction-tried").exists()
