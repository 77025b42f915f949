"""What always fails holds nothing else up, and neither does an export or a clock that was wrong."""

import gzip
import time
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest
from support.service import eventually, tell

from whyso import UnavailableError, WhysoError
from whyso.backup import export
from whyso.ingest import link
from whyso.reflection.jobs import learn, update_links


def failing_on(word, module, name, text_of):
    real = getattr(module, name)

    def failing(item):
        if word in text_of(item):
            raise ValueError("a bug")
        return real(item)

    return patch.object(module, name, failing)


def test_a_job_parks_the_item_that_it_always_fails_on_and_goes_on(client):
    tell(client, "The budget is 40 euros", "The marzipan is in the shed", "The budget is now 55 euros")
    poisoned = next(client.memories("marzipan")).id[:10]

    with failing_on("marzipan", update_links, "_topic", lambda message: message.text):
        [run] = client.reflect("update_links").jobs
        assert (run.outcome, run.counts) == ("done", {"parked": 1, "update_links": 1})
        client.reflect("update_links")
        assert [poisoned in each.message for each in client.status().problems] == [True]

    client.reflect("update_links")
    assert client.status().problems == []


def test_a_stage_parks_such_an_item_and_a_clock_that_was_ahead_does_not_keep_it_waiting(service, client, cypher):
    client.status()
    with (
        failing_on("marzipan", link, "_mentions", lambda item: item.text),
        patch("whyso.ingest.marks._TRIES_BEFORE_PARKING", 2),
    ):
        client.add([{"text": "The marzipan is in the shed"}, {"text": "The kiln is in the yard"}])
        eventually(lambda: client.status().pending == 0)
        [problem] = client.status().problems
        assert "link stage keeps failing on 1," in problem.message

    cypher("MATCH (mark:Pending {space: $space}) SET mark.due = $due", space=client.space, due=time.time() + 10**7)
    service.parts.indexing.allow_for_the_clock()
    eventually(lambda: not cypher("MATCH (mark:Pending {space: $space}) RETURN mark", space=client.space))


def test_an_error_that_can_never_succeed_is_not_one_to_try_again(service, client):
    client.status()
    with pytest.raises(WhysoError, match="Trying again will not help") as raised:
        service.parts.graph.run_statement("RETURN 1 / $zero", {"zero": 0})
    assert not isinstance(raised.value, UnavailableError)


def test_messages_are_stored_during_an_export_which_holds_the_space_as_it_began(client, tmp_path):
    tell(client, "I live in Lisbon", session="talk")
    client.export(before := tmp_path / "before.gz")
    [fact], real, forgetting = client.facts(), export._Moment.as_it_was, []

    def meanwhile(moment, label, node):
        if label == "Space":
            client.add([{"text": "I moved to Porto", "session": "talk"}, {"text": "Hello there", "session": "new"}])
            forgetting.append(pool.submit(client.forget, fact.id))
            with pytest.raises(TimeoutError):
                forgetting[0].result(timeout=1)
        return real(moment, label, node)

    with ThreadPoolExecutor(1) as pool, patch.object(export._Moment, "as_it_was", meanwhile):
        client.export(during := tmp_path / "during.gz")

    assert gzip.decompress(during.read_bytes()) == gzip.decompress(before.read_bytes())
    assert (forgetting[0].result().outcome, len(list(client.memories()))) == ("applied", 3)


def test_a_recall_that_cannot_be_judged_is_skipped_and_the_others_are_learned_from(client, monkeypatch):
    tell(client, "I live in Lisbon")
    for session in ("faulty", "sound"):
        client.recall("Where do I live?", session=session)
        tell(client, f"You live in Lisbon, says the {session} one.", role="assistant", session=session)
    monkeypatch.setattr(learn, "drawn_on", lambda reply, *_: [] if "sound" in reply else [][0])

    assert client.reflect("learn").jobs[0].counts == {"skipped": 1, "answered": 1}
    assert client.reflect("learn").jobs[0].outcome == "nothing_to_do"
