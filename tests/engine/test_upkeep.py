"""What whyso does for its store unasked: backups, and compaction after an erasure."""

import gzip
from pathlib import Path
from unittest.mock import patch

import pytest
from support.graph import apart

from whyso import UnavailableError
from whyso.beliefs.receipts import write_receipt
from whyso.engine.upkeep import Upkeep
from whyso.model.backups import backups_in
from whyso.model.decisions import EraseRequest
from whyso.model.learning import TryRequest
from whyso.service import __main__ as process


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
        pytest.raises(UnavailableError, match="No space"),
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


def test_erasure_reaches_a_backup_whatever_its_receipts_hold(simulate):
    world = simulate(backups_kept=7)
    world.add(apart("My boat is called Marzipan.", "The kiln is hot."))
    world.engine.try_tuning(TryRequest(knob="recall_budget", value=500))
    write_receipt(world.parts.graph, "default", "a run", "reflection:hindsight", "done", [], {"retracted": 1})
    world.parts.backups.take("daily")

    world.engine.erase(EraseRequest(containing="marzipan", confirm=True))

    [backup] = map(unpacked, backups_in(world.parts.home))
    assert [each in backup.lower() for each in ("marzipan", "kiln", "tuning_testing")] == [False, True, True]


def test_a_backup_that_meets_a_brief_outage_is_tried_again_at_once_and_one_that_keeps_failing_is_not(simulate):
    world = simulate(backups_kept=1)
    world.add(apart("The kiln is hot"))
    upkeep = Upkeep(
        *(getattr(world.parts, name) for name in ("home", "settings", "graph", "backups", "indexing", "spool"))
    )

    def problems_after(*outcomes):
        with patch.object(world.parts.backups, "take", side_effect=outcomes) as take:
            for _ in range(3):
                upkeep._work()
        return take.call_count, len(upkeep.problems())

    upkeep._not_before, away = 0, UnavailableError("Neo4j does not answer.")
    assert problems_after(away, None, None) == (3, 0)
    assert problems_after(away, away, None) == (2, 1)


def test_a_compaction_that_fails_is_shown_with_its_cause_and_the_service_goes_on(simulate):
    parts = simulate().parts
    with (
        patch.object(process, "_serve_until_stopped", side_effect=[True, False]) as serving,
        patch.object(process, "_compact", side_effect=UnavailableError("The copy differs.")),
    ):
        process.serve(parts.home, parts.settings)

    assert serving.call_count == 2
    assert parts.upkeep.problems() == ["Compacting failed, and is tried again in a day. The copy differs."]
