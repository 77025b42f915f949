"""Two services on one Neo4j, of which one is killed."""

from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from support.service import Service, eventually, fact_with, said, tell

from bench.faults.checks import check_space
from whyso import Client


@pytest.fixture
def replicas(own_service, tmp_path):
    """With routing, as for a cluster."""
    own_service.configure(
        neo4j_uri=own_service.settings["neo4j_uri"].replace("bolt:", "neo4j:"), neo4j_database="neo4j"
    )
    second = Service(tmp_path / "second", **own_service.settings)
    yield own_service, second
    second.stop()


def by_meaning(client, question):
    return [hit.text for hit in client.recall(question, record=False).hits if hit.signals.get("dense")]


def test_two_replicas_share_writes_erasures_and_tokens_and_one_finishes_the_others_work(replicas, cypher):
    first, second = (replica.client() for replica in replicas)
    with ThreadPoolExecutor(2) as pool:  # both migrate the empty store at once
        pids = [status.pid for status in pool.map(Client.status, (first, second))]
    tell(first, ("2026-01-01", "I live in Lisbon."), "The shed word is marzipan")
    tell(second, ("2026-02-01", "I moved to Porto."))
    eventually(lambda: second.status().pending == first.status().pending == 0)
    assert "I moved to Porto." in by_meaning(first, "Which city is home?")
    assert "The shed word is marzipan" in by_meaning(second, "What is the password of the shed?")
    assert fact_with(first, "Lisbon").status == "superseded"
    token = first.create_token("bot", ["default"]).secret
    assert Client(url=second.status().url, token=token).status().memories == 3

    first.erase(containing="marzipan", confirm=True)
    texts = [f"Mara mended kettle {number}." for number in range(600)]
    first.add(said(*texts))
    eventually(lambda: cypher("MATCH (lease:WhysoLease) WHERE lease.holder IS NOT NULL RETURN lease"))
    psutil.Process(pids[0]).kill()
    cypher("MATCH (lease:WhysoLease) SET lease.until = timestamp() + 1000")  # as if most of its time had passed

    eventually(lambda: second.status().pending == 0)
    for survivor in (second, first):  # the first starts again, and catches up from the log
        eventually(lambda survivor=survivor: survivor.status().pending == 0)
        check_space(survivor, set(texts))
        [run] = survivor.reflect("reconcile").jobs
        assert (run.outcome, run.counts) == ("nothing_to_do", {})
    assert second.audit().broken == []
