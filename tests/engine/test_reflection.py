"""The jobs that work on facts, and what all jobs share: leases, receipts, dry runs, failures and crashes."""

import itertools
import threading
from contextlib import suppress

import pytest
from support.chat import edge
from support.graph import apart, edges, shape
from support.service import believed, eventually, fact_with, tell

from whyso import PermissionDeniedError
from whyso.graph.connection import Graph
from whyso.graph.leases import LeaseLostError, Leases
from whyso.model.reflection import JOB_NAMES
from whyso.reflection import task
from whyso.vectors.store import Point

DOSE, OTHER_DOSE = "Rex gets 10 mg of meloxicam with breakfast", "Rex gets 20 mg of meloxicam with breakfast"
KEY, SAME_KEY = "The spare key sits under the mat", "The spare key sits beneath the mat"
QUARRELS = [(f"{pet} gets 10 mg of {drug} daily", f"{pet} gets 20 mg of {drug} daily") for pet, drug in
            (("Rex", "meloxicam"), ("Tibbles", "thyroxine"), ("Dobbin", "bute"))]  # fmt: skip
UPDATE = ("It seems that the report deadline is 3 April", "It seems that the report deadline moved to 17 April")


def counts(client, job, **options):
    return client.reflect(job, **options).jobs[0].counts


def conflict_states(cypher, space):
    return sorted(
        r["s"] for r in cypher("MATCH ({space: $space})-[c:CONTRADICTS]->() RETURN c.state AS s", space=space)
    )


def test_a_conflict_that_ingest_missed_is_contested_and_the_owner_settles_it(client, cypher, space):
    for text in (DOSE, OTHER_DOSE, "Locker 41 smells of wax", "Locker 42 smells of wax"):
        client.remember(text)
    before = shape(cypher, space)
    assert set(believed(client).values()) == {"active"}

    dry = client.reflect("contest", dry_run=True).jobs[0]
    assert (dry.outcome, dry.counts, dry.receipt) == ("would_change", {"candidates": 1}, None)
    assert shape(cypher, space) == before
    assert counts(client, "contest") == {"candidates": 1, "activated": 1}

    assert {text for text, status in believed(client).items() if status == "contested"} == {DOSE, OTHER_DOSE}
    assert "CONTESTED" in client.recall("How much meloxicam does Rex get?").context
    client.approve(client.review().items[0].token)
    assert (believed(client)[DOSE], believed(client)[OTHER_DOSE]) == ("superseded", "active")
    assert {job.outcome for job in client.reflect("contest", "merge", "promote").jobs} == {"nothing_to_do"}


def test_duplicates_merge_with_all_their_evidence_and_near_twins_do_not(client):
    first, second = client.remember(KEY).fact, client.remember(SAME_KEY).fact
    twins = [
        client.remember(text).fact
        for text in (DOSE, OTHER_DOSE, "Ana tutors Bo on Fridays", "Bo tutors Ana on Fridays")
    ]

    assert counts(client, "merge") == {"merged": 1}

    assert {fact.id for fact in client.facts(status="all")} == {first.id, *(twin.id for twin in twins)}
    assert [evidence.quote for evidence in client.why(first.id).beliefs[0].evidence] == [KEY, SAME_KEY]
    assert second.id in {fact.id for fact in client.facts(known_at=twins[0].recorded_at)}
    assert client.remember(SAME_KEY).fact.id == first.id
    client.forget(second.id)
    assert "mat" not in client.recall("Where is the spare key?").context


def test_look_alikes_about_two_subjects_or_with_an_agents_hidden_structure_stay_apart(service, client, space):
    for name, dose in (("Ana", "Takes 10 mg daily"), ("Bo", "Now takes 20 mg daily")):
        client.remember("Allergic to penicillin", subject=name, predicate="allergy", value="penicillin")
        client.remember(dose, subject=name, predicate="dose", value=dose[-11:])
    agent = service.client(space, owner=False)
    agent.remember(KEY, predicate="lives_in", value="Mars", single=True, valid_from="2031-01-01")
    key = client.remember(SAME_KEY).fact
    for text in (
        "Alert when usage > 90%",
        "Alert when usage < 90%",
        "Dogs not allowed, cats allowed",
        "Dogs allowed, cats not allowed",
    ):
        client.remember(text)
    before = list(client.facts(status="all"))

    client.reflect()

    assert list(client.facts(status="all")) == before
    assert [fact.status for fact in before] == ["active"] * 10
    assert key in before


def test_an_agents_date_does_not_postpone_what_the_user_then_says(service, client, space):
    service.client(space, owner=False).remember("I live in Porto", valid_from="2031-01-01")
    tell(client, "I live in Porto")
    assert fact_with(client, "Porto").valid_from.year < 2031


def test_erasing_one_of_two_merged_wordings_leaves_the_other_alone(client, cypher, space):
    client.remember(KEY), client.remember(SAME_KEY), client.reflect("merge")
    client.erase(containing="under the mat", confirm=True)
    assert believed(client) == {SAME_KEY: "active"}
    assert cypher("MATCH (n {space: $space}) WHERE n.text CONTAINS 'under' RETURN n.text", space=space) == []


def test_standing_follows_evidence_that_was_removed_behind_whysos_back(client, cypher, space):
    tell(client, ("2026-01-01", "I live in Porto"), ("2026-02-01", "I live in Porto."), "I have two cats")
    assert fact_with(client, "Porto").standing == "crystallized"
    cypher("MATCH (m:Memory {space: $space}) WHERE m.text <> 'I live in Porto' DETACH DELETE m", space=space)
    assert client.audit().broken == ["fact-without-evidence"]

    assert counts(client, "promote") == {"revised": 1, "claims_dropped": 2}

    assert [(fact.standing, fact.trust) for fact in client.facts(status="all")] == [("provisional", 0.7)]
    assert client.audit().broken == []


def test_the_command_runs_every_job_leaves_receipts_and_is_the_owners(service, client, cypher, space):
    tell(client, "I live in Porto")

    jobs = service.json("reflect", "--space", space)["jobs"]

    outcomes = {job["name"]: job["outcome"] for job in jobs}
    assert outcomes.pop("wander") == outcomes.pop("hindsight") == "disabled"
    idle = dict.fromkeys(set(JOB_NAMES) - {"wander", "hindsight"}, "nothing_to_do")
    assert outcomes == idle | dict.fromkeys(("associate", "insights"), "no_model")
    receipts = cypher("MATCH (r:Receipt) WHERE r.id IN $ids RETURN r.by, r.reason", ids=[j["receipt"] for j in jobs])
    assert {r["r.by"]: r["r.reason"] for r in receipts} == {f"reflection:{k}": v for k, v in outcomes.items()}
    assert "Next run" in service.cli("status").stdout
    assert "There are: reconcile" in service.cli("reflect", "nap", fails=True).stderr
    with pytest.raises(PermissionDeniedError):
        service.client(space, owner=False).reflect()


def test_a_few_candidates_become_active_in_each_run_and_none_waits_for_ever(simulate):
    world = simulate(conflict_activations=1)
    for text in itertools.chain(*QUARRELS):
        world.remember(text)

    assert world.reflect("contest")["contest"].counts == {"candidates": 3, "activated": 1}
    rows = world.cypher("MATCH ()-[c:CONTRADICTS]->() RETURN c.state AS state ORDER BY c.weight DESC, state")
    assert [row["state"] for row in rows] == ["active", "candidate", "candidate"]
    world.wait(days=31)
    assert world.reflect("contest")["contest"].counts == {"activated": 2}
    assert conflict_states(world.cypher, "default") == ["active"] * 3


def test_reconcile_restores_missing_vectors_and_deletes_strays(simulate):
    world = simulate()
    lost, kept = world.add(apart("Swam across the reservoir", "Baked cardamom buns"))
    store = world.parts.index.store
    store.upsert([Point("m_stray", 0, "default", None, 0, store.vectors_of([lost])[lost])])
    store.delete([lost])
    expected = {"queued_for_embedding": 1, "strays_deleted": 1}

    assert world.reflect("reconcile", dry_run=True)["reconcile"].counts == expected
    assert world.reflect("reconcile")["reconcile"].counts == expected

    eventually(lambda: set(store.items("default", None, 10)[0]) == {lost, kept})


def test_the_model_finds_conflicts_and_links_within_bounds_and_its_failure_loses_nothing(simulate, chat):
    world = simulate(**chat.settings)
    texts = ["Odile cycles everywhere in town", "Odile walks everywhere in town", DOSE, OTHER_DOSE]
    for text in texts:
        world.remember(text)
    chat.judge = lambda prompt: {"duplicate_facts": [], "contradicted_facts": [0]}
    chat.links = lambda facts: [
        *({"first": 3, "second": other, "confidence": 0.5 - other / 10} for other in range(3)),
        {"first": 0, "second": 99, "confidence": 1},
    ]
    world.reflect(dry_run=True)
    assert chat.requests == []

    chat.fault = lambda request: request.reply(500, {}) or True
    failed = world.reflect()
    assert {name for name, run in failed.items() if run.outcome == "failed"} == {"contest", "associate"}
    assert failed["contest"].counts == {"candidates": 1, "activated": 1}
    assert "HTTP 500" in world.parts.reflection.status()[1][0]

    chat.fault = lambda request: False
    runs = world.reflect()
    assert runs["contest"].counts == {"candidates": 1, "activated": 1}
    assert runs["associate"].counts == {"model_links": 2, "rejected": 1}
    found = {key[1]: edge["weight"] for key, edge in edges(world.cypher, "default", "model").items()}
    assert found == pytest.approx({texts[0]: 0.6, texts[1]: 0.57})
    calls = len(chat.requests)
    world.reflect()
    assert (len(chat.requests), world.parts.reflection.status()[1]) == (calls, [])


def test_the_model_is_not_spent_on_what_it_was_never_asked_to_read(simulate, chat):
    world = simulate(**chat.settings)
    chat.facts = {"Porto": [edge("User lives in Porto", "User", "LIVES_IN", "Porto")]}
    world.add(apart("I live in Porto", "I work in Porto"))
    world.cypher("MATCH (m:Memory) SET m.read_by_model = null")  # as after a large import
    chat.requests.clear()
    world.reflect()
    assert chat.requests == []


@pytest.mark.replicas
def test_a_lease_keeps_a_second_scheduler_out_until_it_runs_out(simulate):
    world = simulate()
    world.add(apart(*UPDATE))
    with Leases(world.parts.graph, "another machine").taken("job update_links", seconds=600) as other:
        runs = world.reflect("update_links", "prune")
        assert (runs["update_links"].outcome, runs["prune"].outcome) == ("leased", "nothing_to_do")

        world.cypher("MATCH (lease:WhysoLease) SET lease.until = lease.until - 600001")
        assert world.reflect("update_links")["update_links"].outcome == "done"
        with pytest.raises(LeaseLostError):
            other.keep(world.parts.graph)


def test_the_scheduler_runs_what_is_due_once_after_a_sleep_and_skips_what_is_off(simulate):
    world = simulate(reflection_in_service=True, reflection_poll_seconds=0.2, reflection_skip="merge, associate")

    def runs():
        rows = world.cypher("MATCH (r:Receipt) WHERE r.by STARTS WITH 'reflection:' RETURN r.by AS job")
        return sorted(row["job"].removeprefix("reflection:") for row in rows)

    def all_planned():
        return all(
            job.next_run > world.clock.now and job.last_run for job in world.parts.reflection.status()[0] if job.enabled
        )

    switched_on = sorted(set(JOB_NAMES) - {"merge", "associate", "wander", "hindsight"})
    eventually(all_planned)
    assert runs() == switched_on
    assert {run.outcome for run in world.reflect(only_due=True).values()} == {"not_due", "disabled"}
    world.wait(days=3)
    eventually(all_planned)
    assert runs() == sorted(switched_on * 2)
    assert world.reflect("merge")["merge"].outcome == "nothing_to_do"


class Killed(BaseException):
    pass


def test_a_job_that_meets_a_restore_comes_back_later_and_has_not_failed(client, cypher, space, monkeypatch):
    client.remember(KEY)
    commit = task.Task.commit

    def commit_after_a_restore_began(*arguments, **options):
        cypher("MATCH (s:Space {space: $space}) SET s.restoring = true", space=space)
        return commit(*arguments, **options)

    monkeypatch.setattr(task.Task, "commit", commit_after_a_restore_began)
    [job] = client.reflect("merge").jobs
    cypher("MATCH (s:Space {space: $space}) REMOVE s.restoring", space=space)

    assert (job.outcome, job.error) == ("partial", None)


def test_a_crash_after_any_commit_ends_in_the_same_graph_as_a_clean_run(simulate, monkeypatch):
    world = simulate(conflict_activations=2)
    monkeypatch.setattr(task, "_BATCH", 3)
    for space in ("clean", "crashed"):
        for text in (*itertools.chain(*QUARRELS), KEY, SAME_KEY):
            world.remember(text, space)
        world.add([{"text": text, "session": "s"} for text in (*UPDATE, "Baked cardamom buns")], space)
        world.cypher(
            "MATCH ()-[edge:RELATED {space: $space, tier: 'shared_source'}]->() SET edge.weight = 0.7", space=space
        )
        assert world.recall("cardamom buns", space=space).related
    world.reflect(space="clean")
    write, thread, crashes = Graph.write, threading.current_thread(), 0

    def write_then_die(*arguments, **options):
        result = write(*arguments, **options)
        if threading.current_thread() is thread:
            raise Killed
        return result

    monkeypatch.setattr(Graph, "write", write_then_die)
    for job in ("reinforce", "merge", "contest", "update_links"):
        for _ in range(50):
            with suppress(Killed):
                world.reflect(job, space="crashed")
                break
            crashes += 1

    assert crashes > 10
    assert shape(world.cypher, "crashed") == shape(world.cypher, "clean")
    assert conflict_states(world.cypher, "crashed") == ["active", "active", "candidate"]
