"""Several services on one Neo4j, and other people's data beside theirs."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from support.chat import edge
from support.service import eventually, tell

from whyso.engine.upkeep import compact
from whyso.model.settings import load_settings

pytestmark = pytest.mark.replicas

FOREIGN = ("Memory", "Fact", "Entity", "Session", "Space", "Job", "Pending", "Claim", "Receipt", "Thought", "Invoice")


@pytest.fixture
def replicas(own_service, new_service, tmp_path):
    """With routing, as for a cluster."""
    own_service.configure(
        neo4j_uri=own_service.settings["neo4j_uri"].replace("bolt:", "neo4j:"), neo4j_database="neo4j"
    )
    second = new_service(tmp_path / "second", **own_service.settings)
    yield own_service, second
    second.stop()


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
    own_service.stop()
    compact(own_service.home, load_settings(own_service.home))
    own_service.home.create()

    eventually(lambda: not client.status().pending)
    assert (cypher(foreign), client.status().problems) == (before, [])
