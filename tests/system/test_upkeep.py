"""What whyso does for its store unasked: backups, and compaction after an erasure."""

import json
import shutil

import pytest
from support.service import Service, believed, eventually, files_holding, tell


@pytest.fixture(scope="module")
def managed(tmp_path_factory):
    unasked = {"backups_kept": 7, "compact_idle_seconds": 3, "reflection_poll_seconds": 1}
    service = Service(tmp_path_factory.mktemp("upkeep"), **unasked)
    yield service
    service.stop()


def test_an_idle_service_compacts_once_a_day_and_takes_in_what_was_spooled_meanwhile(managed):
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


def test_one_command_restores_the_daily_backup_after_the_store_is_destroyed(managed, tmp_path):
    (managed.home.run / "compaction-tried").touch()  # so that none comes between
    client = managed.client("moves")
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
