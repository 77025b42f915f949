"""Tests that drop indexes. Neo4j then forgets every plan, so they run last."""

from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import pytest
from support.released import write_as_released
from support.service import said

from whyso import UnavailableError
from whyso.cypher import migrations
from whyso.graph.connection import Graph
from whyso.graph.migrations import migrate

ARCHIVE = Path(__file__).parents[1] / "cases" / "released" / "archive-1.jsonl.gz"
BY_MEANING = "Is the dog afraid of loud bangs?"


def test_vectors_answer_while_keywords_are_off(own_service, endpoint, cypher):
    own_service.configure(**endpoint.settings)
    client = own_service.client()
    client.add(said("My greyhound hates fireworks", "The kiln needs a new thermocouple"), wait=True)
    cypher("DROP INDEX whyso_terms")
    try:
        result = client.recall(BY_MEANING)
        assert result.degraded == ["keyword_failed"]
        assert "greyhound" in result.context

        endpoint.fails_on = lambda text: True
        with pytest.raises(UnavailableError, match="Both lanes"):
            client.recall(BY_MEANING)
    finally:
        cypher(next(statement for statement in migrations()[1] if "FULLTEXT" in statement))
        cypher("CALL db.awaitIndexes()")


def test_a_populated_store_goes_through_every_migration_and_keeps_all_it_held(own_service, neo4j, cypher):
    def held():
        nodes = cypher("MATCH (n) WHERE n.space <> '' RETURN labels(n), properties(n) ORDER BY elementId(n)")
        return str(
            (nodes, cypher("MATCH (a)-[e]->(b) RETURN a.id, type(e), properties(e), b.id ORDER BY elementId(e)"))
        )

    for kind in ("CONSTRAINT", "INDEX"):
        for row in cypher(f"SHOW {kind} YIELD name WHERE name STARTS WITH 'whyso' RETURN name"):
            cypher(f"DROP {kind} {row['name']}")
    with closing(Graph(neo4j.bolt_url, "neo4j", neo4j.password, "neo4j")) as graph:
        every, before = migrations(), None
        for newest in every:
            with patch("whyso.cypher.migrations", return_value={n: steps for n, steps in every.items() if n <= newest}):
                assert migrate(graph, lambda: None).format == newest
            if before is None:
                write_as_released(graph, ARCHIVE)
                before = held()
            assert held() == before

    assert "User lives in Porto" in own_service.client().recall("Where do I live?").context
