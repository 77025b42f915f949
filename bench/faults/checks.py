"""What must hold after any fault, with no help from anyone."""

from collections import Counter
from functools import partial

import psutil

from bench.faults.traffic import SPACES, Traffic
from bench.faults.waiting import await_, require
from whyso import Client
from whyso.model.home import Home

_COUNTED = """
MATCH (space:Space {space: $space})
RETURN space.memories = COUNT { (:Memory {space: $space}) }
  AND space.facts = COUNT { (:Fact {space: $space}) } AS is_right,
  COUNT { MATCH (m:Memory {space: $space}) WHERE NOT EXISTS { (m)<-[:QUOTES]-() }
    AND m.text STARTS WITH 'I moved' } AS unread
"""


def processes_of(home: Home) -> tuple[list[psutil.Process], list[psutil.Process]]:
    """Its services and its Neo4j servers, by their command lines rather than by whyso's own records."""
    everything = [(each, each.info["cmdline"] or []) for each in psutil.process_iter(["cmdline"])]
    return (
        [each for each, words in everything if f"--home={home.path}" in words],
        [each for each, words in everything if any(word.startswith(f"-Dwhyso.home={home.path}") for word in words)],
    )


def verify(home: Home, traffic: Traffic) -> None:
    clients = [Client(space, home=home.path, owner=True) for space in SPACES]

    def has_settled() -> bool:
        status = clients[0].status()
        retried_later = ("reflection", "backup")
        return status.pending == 0 and all(problem.part in retried_later for problem in status.problems)

    def index_agrees(client: Client) -> bool:
        return client.reflect("reconcile").jobs[0].outcome == "nothing_to_do" and has_settled()

    await_(has_settled, "the backlog was worked off")
    for client in clients:
        await_(partial(index_agrees, client), "the index agreed with the graph")
        check_space(client, traffic.acknowledged[client.space])
    require(not (broken := clients[0].audit(every_space=True).broken), f"Invariants are broken: {broken}")
    expected = [1, int(clients[0].status().neo4j.managed)]
    await_(lambda: [len(each) for each in processes_of(home)] == expected, "one service and one Neo4j were left")
    for client in clients:
        client.close()


def check_space(client: Client, acknowledged: set[str]) -> None:
    stored = Counter(memory.text for memory in client.memories())
    require(not (lost := acknowledged - stored.keys()), f"Lost: {sorted(lost)[:5]}")
    require(not (doubled := [text for text, times in stored.items() if times > 1]), f"Doubled: {doubled[:5]}")
    facts = Counter(fact.text for fact in client.facts(status="all"))
    require(all(facts[text] == 1 for text in acknowledged if "Odile" in text), "A statement is not one fact.")
    for row in client.cypher(_COUNTED, {"space": client.space}).rows:
        require(row["is_right"] and not row["unread"], f"Counters or extraction are off: {row}")
    if mended := next((text for text in sorted(acknowledged) if "mended" in text), None):
        recalled = client.recall(mended, record=False, limit=50)
        is_found = any(hit.text == mended and hit.signals.get("dense") for hit in recalled.hits)
        require(is_found and not recalled.degraded, f"Recall does not find {mended!r} by meaning: {recalled.warnings}")
