"""The background stages under a bulk import."""

import neo4j as driver
from support.service import eventually

WAITING = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN status"


def test_a_mark_that_is_seen_before_its_memory_is_not_dropped(client, neo4j, cypher, space):
    """Neo4j applies a commit to one index after another. Here the gap is held open."""
    client.add([{"text": "The kiln is cold"}], wait=True)
    late = {"id": "m_late", "text": "My greyhound hates fireworks", "terms": ""}
    mark = {"space": space, "target": "m_late", "stage": "embed", "arrival": 2, "due": 0, "attempts": 0}
    connection = driver.GraphDatabase.driver(neo4j.bolt_url, auth=("neo4j", neo4j.password))
    with connection, connection.session() as session, session.begin_transaction() as writing:
        writing.run("MATCH (s:Space {space: $space}) SET s.written_at = datetime()", space=space).consume()
        copy = "MATCH (m:Memory {space: $space}) CREATE (late:Memory) SET late = m {.*, id: 'm_late'}, late += $late"
        writing.run(copy, space=space, late=late).consume()
        cypher("CREATE (:Pending $mark)", mark=mark)
        eventually(lambda: cypher(WAITING) or not cypher("MATCH (p:Pending {target: 'm_late'}) RETURN p"))
    try:
        eventually(lambda: client.status().pending == 0)
        assert client.recall("Is the dog afraid of loud bangs?").hits[0].id == "m_late"
    finally:
        client.erase(containing="greyhound", confirm=True)
