"""Several services on one Neo4j, and other people's data beside theirs."""

from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import psutil
import pytest
from qdrant_client import QdrantClient
from support.chat import edge
from support.loopback import LoopbackServer
from support.service import Service, eventually, fact_with, said, tell

from bench.faults.checks import check_space
from whyso import Client
from whyso.vectors.qdrant_server import QdrantServer
from whyso.vectors.store import IndexLabel

FOREIGN = ("Memory", "Fact", "Entity", "Session", "Space", "Job", "Pending", "Claim", "Receipt", "Thought", "Invoice")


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

    eventually(lambda: second.status().pending == 0)
    for survivor in (second, first):  # the first starts again, and catches up from the log
        eventually(lambda survivor=survivor: survivor.status().pending == 0)
        check_space(survivor, set(texts))
        assert survivor.reflect("reconcile").jobs[0].outcome == "nothing_to_do"
    assert second.audit().broken == []


def test_replicas_neither_pay_a_model_twice_nor_run_a_job_twice(replicas, chat):
    chat.facts = {"harbour choir": [edge("User leads the harbour choir", "User", "LEADS", "harbour choir")]}
    for replica in replicas:
        replica.configure(**chat.settings, llm_batch_seconds=0)
    clients = [replica.client() for replica in replicas]
    assert [client.status().memories for client in clients] == [0, 0]

    for number in range(6):
        clients[number % 2].add([{"text": f"I lead the harbour choir on day {number}.", "session": str(number)}])
    eventually(lambda: clients[0].status().pending == 0)
    with ThreadPoolExecutor(2) as pool:
        runs = pool.map(lambda client: client.reflect("promote", every_space=True, only_due=True).jobs[0], clients)
        assert sum(run.outcome not in ("leased", "not_due") for run in runs) == 1

    assert chat.kinds().count("CombinedExtraction") == 6


def test_other_data_on_a_shared_server_is_never_touched_or_shown(own_service, cypher, tmp_path):
    foreign = "MATCH (n {theirs: true}) RETURN labels(n), properties(n), COUNT { (n)--() } ORDER BY labels(n)"
    for label in FOREIGN:
        cypher(f"CREATE (:{label} {{theirs: true, name: 'Lisbon', text: 'Their Lisbon', status: 'active'}})")
    cypher("MATCH (a:Memory {theirs: true}), (b:Fact {theirs: true}) CREATE (a)-[:RELATED {state: 'active'}]->(b)")
    before, client = cypher(foreign), own_service.client()

    tell(client, "I live in Lisbon.", "I moved to Porto.")
    client.reindex()
    assert "failed" not in [run.outcome for run in client.reflect(every_space=True).jobs]
    assert "Their" not in str(client.recall("Their Lisbon"))
    archive = tmp_path / "a.gz"
    assert client.export(archive, every_space=True).memories == 2
    client.erase(containing="Lisbon", confirm=True)
    client.erase(everything=True, confirm=True)
    assert client.restore(archive, include_erased=True).memories == 2
    own_service.cli("compact")

    assert (cypher(foreign), client.status().problems, client.status().pending) == (before, [], 0)


@pytest.mark.filterwarnings("ignore:Payload indexes have no effect")
def test_a_qdrant_collection_is_sharded_by_setting_has_a_tenant_index_and_leaves_others_alone(tmp_path):
    qdrant = QdrantClient(path=str(tmp_path))
    qdrant.create_collection("theirs", {})
    with (
        patch.object(qdrant, "create_collection", wraps=qdrant.create_collection) as created,
        patch.object(qdrant, "create_payload_index", wraps=qdrant.create_payload_index) as indexed,
    ):
        for _ in range(2):
            QdrantServer(qdrant, "whyso-a", shards=6, replicas=2).recreate(IndexLabel(id="a", embedder="e", probe=[1]))

    assert created.call_args.kwargs.items() >= {"shard_number": 6, "replication_factor": 2}.items()
    assert [call.args[2].is_tenant for call in indexed.call_args_list if call.args[1] == "space"] == [True, True]
    assert {each.name for each in qdrant.get_collections().collections} == {"theirs", "whyso-a"}


def test_qdrant_gets_its_key_and_a_refusal_loses_nothing(own_service):
    class Refusing(LoopbackServer):
        def answer(self, request):
            keys.add(request.headers.get("api-key"))
            request.reply(401, {})

    keys = set()
    with Refusing() as qdrant:
        own_service.configure(qdrant_url=qdrant.url, qdrant_api_key="the-key")
        (client := own_service.client()).add(said("The kiln is gas fired"))
        recalled = client.recall("kiln")

    assert (keys, "gas fired" in recalled.context, "qdrant_api_key" in recalled.warnings[0]) == (
        {"the-key"},
        True,
        True,
    )
