"""The audits, and the owner's read-only Cypher."""

import csv
import io
from pathlib import Path

import pytest
from support.service import fact_with

from whyso import InvalidInputError, PermissionDeniedError
from whyso import cypher as statements

PORTO = "MATCH (fact:Fact {space: $space, text: 'User lives in Porto'})"
LISBON = "MATCH (fact:Fact {space: $space, text: 'User lives in Lisbon'})"
BREAKAGES = [
    ("fact-without-evidence", f"{PORTO}-[edge:EVIDENCED_BY]->() DELETE edge"),
    ("misquoted-evidence", f"{PORTO}-[edge:EVIDENCED_BY]->() SET edge.quote = 'I moved to Faro'"),
    ("edge-across-spaces", f"{PORTO} CREATE (fact)-[:ABOUT]->(:Entity {{space: $space + '-other', id: $space}})"),
    ("node-without-space", "CREATE (:Entity {id: $space})"),
    ("overlapping-validity", f"{LISBON} SET fact.valid_to = datetime('2026-08-01')"),
    ("overlapping-validity", f"{LISBON} SET fact.valid_to = datetime('2020-01-01')"),
    ("overlapping-validity", f"{LISBON}<-[e:SUPERSEDES]-() DELETE e SET fact.status = 'active', fact.valid_to = null"),
    ("one-sided-contest", "MATCH ({space: $space})-[edge:CONTRADICTS]->() DELETE edge"),
    ("change-without-receipt", f"{PORTO} SET fact.standing = 'permanent'"),
    ("weight-out-of-range", "MATCH ({space: $space})-[edge:RELATED]->() SET edge.weight = 1.5"),
]


@pytest.fixture
def history(client):
    dated = {"01-10": "I live in Lisbon", "06-10": "I moved to Porto", "02-01": "My birthday is 5 April"}
    dated |= {"03-01": "My birthday is 4 May", "04-01": "I met Mara Quist", "05-01": "I phoned Mara"}
    client.add([{"text": text, "at": f"2026-{day}", "session": "s"} for day, text in dated.items()], wait=True)


def test_no_invariant_is_broken_by_anything_that_the_tests_so_far_have_done(service):
    assert service.json("audit")["broken"] == []


@pytest.mark.parametrize(("name", "breakage"), BREAKAGES)
def test_an_invariant_audit_catches_its_breakage(history, client, cypher, space, name, breakage):
    assert client.audit(name).broken == []
    cypher(breakage, space=space)
    try:
        assert client.audit(name).broken == [name]
    finally:
        cypher("MATCH (n) WHERE n.space = $space OR n.id = $space DETACH DELETE n", space=space)


def test_every_invariant_has_a_breakage_and_every_audit_runs_as_pasted(history, client, cypher, space):
    audits = {audit.name: audit for audit in client.audit().audits}
    assert {name for name, audit in audits.items() if audit.invariant} == {name for name, _ in BREAKAGES}
    for name, text in statements.audits().items():
        pasted = cypher(text.replace("null AS only_space", f"'{space}' AS only_space"))
        assert len(pasted) == len(audits[name].rows), name
        assert len(cypher(text)) >= len(pasted) or name == "evidence-chain"


def test_what_the_audits_show(history, service, client, space):
    service.client(space, owner=False).remember("The user seems to enjoy sudoku")
    client.recall("Who is Mara Quist?")
    client.reflect()

    def shown(name, *columns, **options):
        return [tuple(row[column] for column in columns) for row in client.audit(name, **options).audits[0].rows]

    assert {*shown("contested-beliefs", "says", "rival_says")[0]} == {
        f"User's birthday is {d}" for d in ("5 April", "4 May")
    }
    assert ("User lives in Porto", "created") in shown("changed-this-week", "says", "change")
    assert shown("assistant-only", "says") == [("The user seems to enjoy sudoku",)]
    assert shown("evidence-chain", "quote", "status", fact=fact_with(client, "Porto").id[:8]) == [
        ("I moved to Porto", "active"),
        ("I live in Lisbon", "superseded"),
    ]
    assert shown("duplicate-entities", "name", "other_name") == [("Mara", "Mara Quist")]
    assert shown("update-links", "said", "later_said") == [("I live in Lisbon", "I moved to Porto")]
    assert shown("strongest-edges", "weight") == sorted(shown("strongest-edges", "weight"), reverse=True) != []
    assert ("update_links", "done") in shown("reflection-runs", "job", "outcome")


def test_the_command_prints_tables_and_csv_and_fails_on_a_broken_invariant(service, client, cypher, space):
    service.client(space, owner=False).remember("=HYPERLINK(1) opens the cellar")

    [row] = csv.DictReader(io.StringIO(service.cli("audit", "assistant-only", "--space", space, "--csv").stdout))
    assert row["says"] == "'=HYPERLINK(1) opens the cellar"
    assert "Did you mean contested-beliefs?" in service.cli("audit", "contested", fails=True).stderr
    cypher("MATCH (m:Memory {space: $space}) DETACH DELETE m", space=space)
    assert "BROKEN: 1 row" in service.cli("audit", "--space", space, fails=True).stdout
    client.reflect("promote")
    assert "BROKEN" not in service.cli("audit", "--space", space).stdout


def test_cypher_returns_plain_values(history, service, client, space):
    query = (
        "MATCH p = (f:Fact {space: $space})-[:SUPERSEDES]->() RETURN f, p, f.valid_from AS at, 0.0 / 0 AS odd, $n AS n"
    )
    [row] = service.json("cypher", query, "--space", space, "--param", "n=[1]")["rows"]
    assert (row["f"]["text"], row["f"]["_labels"], row["p"][1]) == (
        "User lives in Porto",
        ["Fact"],
        {"_type": "SUPERSEDES"},
    )
    assert (row["at"], row["odd"], row["n"]) == ("2026-06-10T00:00:00+00:00", "nan", [1])
    assert client.cypher("CALL db.labels()").rows
    assert client.cypher("RETURN 'CREATE (n) // LOAD CSV' AS text;").rows
    endless = client.cypher("UNWIND range(1, 100000) AS n RETURN n")
    assert (len(endless.rows), endless.truncated) == (10_000, True)
    with pytest.raises(PermissionDeniedError):
        service.client(space, owner=False).cypher("RETURN 1")


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("CREATE (:Intruder)", "Only queries that read"),
        ("MATCH (n) CALL (n) { SET n:Intruder } RETURN 1", "Only queries that read"),
        ("CREATE INDEX intruder FOR (n:Intruder) ON (n.x)", "Only queries that read"),
        ("CALL db.createLabel('Intruder')", "not allowed"),
        ("PROFILE CREATE (:Intruder)", ""),
        ("RETURN 1; CREATE (:Intruder)", "exactly one statement"),
        ("LOAD CSV FROM 'file:///absent.csv' AS row RETURN row", "Reading files"),
        ("RETURN COUNT { LOAD CSV FROM 'file:///absent.csv' AS row RETURN row }", "Reading files"),
        ("RETURN [x IN [1] | COUNT { LOAD /**/ CSV FROM 'file:///absent.csv' AS row RETURN row }]", "Reading files"),
        ("CALL dbms.listConfig()", "dbms.listConfig is not allowed"),
        ("RETURN [x IN [1] | COUNT { CALL dbms.listConfig() YIELD name RETURN name }]", "not allowed"),
        ("SHOW USERS", ""),
        ("SHOW SETTINGS", "administering"),
        ("TERMINATE TRANSACTIONS 'neo4j-transaction-0'", "administering"),
        ("CREATE USER intruder SET PASSWORD 'not-a-real-one'", ""),
        ("MATCH (n RETURN n", "not valid Cypher"),
        ("RETURN 1 / 0", "by zero"),
        ("RETURN $absent", "absent"),
    ],
)
def test_cypher_refuses_all_but_reading(client, cypher, query, cause):
    with pytest.raises(InvalidInputError, match=cause or None):
        client.cypher(query)
    assert cypher("MATCH (n:Intruder) RETURN n") == []


def test_browser_says_what_to_do_with_an_external_server_or_an_unknown_query(service):
    assert "whyso.grass" in service.cli("browser", fails=True).stderr
    assert "contests" in service.cli("browser", "nonsense", fails=True).stderr


def test_the_starter_queries_draw_something(history, cypher):
    starters = list(Path(statements.__file__).parent.glob("starters/*.cypher"))
    assert starters
    assert [path.name for path in starters if not cypher(path.read_text())] == []
