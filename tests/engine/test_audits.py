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
CONTESTED = ["User's birthday is 4 May", "User's birthday is 5 April"]
# Each with a column of the audit, and what the rows must then hold in it.
BREAKAGES = [
    ("fact-without-evidence", f"{PORTO}-[edge:EVIDENCED_BY]->() DELETE edge", "says", ["User lives in Porto"]),
    ("misquoted-evidence", f"{PORTO}-[edge:EVIDENCED_BY]->() SET edge.quote = 'To Faro'", "quote", ["To Faro"]),
    (
        "edge-across-spaces",
        f"{PORTO} CREATE (fact)-[:ABOUT]->(:Entity {{space: 'x', id: $space}})",
        "other_space",
        ["x"],
    ),
    ("node-without-space", "CREATE (:Entity {id: $space})", "labels", [["Entity"]]),
    (
        "overlapping-validity",
        f"{LISBON} SET fact.valid_to = datetime('2026-08-01')",
        "fault",
        ["it outlasts the start of its successor"],
    ),
    (
        "overlapping-validity",
        f"{LISBON} SET fact.valid_to = datetime('2020-01-01')",
        "fault",
        ["it ends before it begins"],
    ),
    (
        "overlapping-validity",
        f"{LISBON}<-[e:SUPERSEDES]-() DELETE e SET fact.status = 'active', fact.valid_to = null",
        "fault",
        ["two current values of one thing"],
    ),
    ("one-sided-contest", "MATCH ({space: $space})-[edge:CONTRADICTS]->() DELETE edge", "says", CONTESTED),
    ("change-without-receipt", f"{PORTO} SET fact.standing = 'permanent'", "says", ["User lives in Porto"]),
    (
        "weight-out-of-range",
        "MATCH ({space: $space})-[edge:RELATED]->() WITH edge LIMIT 1 SET edge.weight = 1.5",
        "weight",
        [1.5],
    ),
]


@pytest.fixture
def history(client):
    dated = {"01-10": "I live in Lisbon", "06-10": "I moved to Porto", "02-01": "My birthday is 5 April"}
    dated |= {"03-01": "My birthday is 4 May", "04-01": "I met Mara Quist", "05-01": "I phoned Mara"}
    client.add([{"text": text, "at": f"2026-{day}", "session": "s"} for day, text in dated.items()], wait=True)


def test_the_audit_of_every_space_passes_a_lived_in_store_and_finds_the_one_broken_fact(
    history, service, client, cypher, space
):
    def found():
        audits = client.audit(every_space=True).audits
        return {each.name: each.rows for each in audits if each.invariant and each.rows}

    client.approve(client.review().items[0].token)
    client.correct(fact_with(client, "Porto").id, "I live in Braga")
    client.erase(containing="phoned", confirm=True)
    client.reflect()
    other = service.client(f"{space}-other")
    fact = other.remember("The kiln is gas fired").fact
    assert found() == {}

    cypher("MATCH (:Fact {id: $id})-[edge:EVIDENCED_BY]->() DELETE edge", id=fact.id)

    assert found() == {"fact-without-evidence": [{"space": other.space, "fact": fact.id, "says": fact.text}]}
    assert (service.json("audit", fails=True)["broken"], client.audit().broken) == (["fact-without-evidence"], [])


@pytest.mark.parametrize(("name", "breakage", "column", "named"), BREAKAGES, ids=[each[0] for each in BREAKAGES])
def test_an_invariant_audit_names_its_breakage(history, client, cypher, space, name, breakage, column, named):
    assert client.audit(name).broken == []
    cypher(breakage, space=space)
    try:
        audited = client.audit(name)
        assert (audited.broken, sorted(row[column] for row in audited.audits[0].rows)) == ([name], named)
    finally:
        cypher("MATCH (n) WHERE n.space = $space OR n.id = $space DETACH DELETE n", space=space)


def test_every_invariant_has_a_breakage_and_every_audit_runs_as_pasted(history, client, cypher, space):
    audits = {audit.name: audit for audit in client.audit().audits}
    assert {name for name, audit in audits.items() if audit.invariant} == {name for name, *_ in BREAKAGES}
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
