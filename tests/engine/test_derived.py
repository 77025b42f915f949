"""What a scripted model writes from memory: articles, answers, insights and thoughts."""

import pytest
from support.chat import citing
from support.knowledge import INSIGHT, KILN, findings, pages, repeating_all_it_sees, tell_a_life
from support.service import eventually, fact_with, files_holding, tell

from whyso import NotFoundError, PermissionDeniedError
from whyso.model.decisions import ForgetRequest
from whyso.model.journal import JournalRequest

THOUGHT = "Firing the kiln may be a way to unwind"


@pytest.fixture
def owner(own_service, chat):
    own_service.configure(**chat.settings, wander=True, watch_seconds=0.2)
    tell_a_life(client := own_service.client())
    return client


def musing(kind, text=THOUGHT):
    return lambda task: [citing(task, text, "kiln") | {"kind": kind, "share": True}]


def wander(reflect):
    """A walk may begin where nothing leads to the kiln."""
    eventually(lambda: reflect("wander").counts.get("thoughts"), seconds=30)


def test_articles_and_answers_are_checked_written_once_and_recalled_until_their_sources_change(owner, chat, tmp_path):
    invented = {"text": "The kiln exploded.", "cites": ["m_000000"]}
    chat.writes = lambda task: [citing(task, "The user has a home in Porto.", "Porto"), invented]

    done = owner.compile_wiki(tmp_path / "wiki")
    answer = owner.ask("Where do I live?", file_back=True)
    calls, written = len(chat.requests), pages(tmp_path / "wiki")

    assert (done.articles, done.rejected > 1) == (1, True)
    assert "has a home in Porto. [[daily/2026-03-01#^m-" in written["entities/User.md"]
    assert "the glaze cracked" in written["concepts/Kiln.md"]
    assert (answer.outcome, answer.text[:33], "1 of the model's 2" in answer.warnings[0]) == (
        "answered",
        "The user has a home in Porto. [f_",
        True,
    )
    assert "exploded" not in str(written) + str(list(owner.memories())) + answer.text
    assert (owner.compile_wiki().written, len(chat.requests)) == ([], calls)
    assert findings(owner) == {("contradiction", "index.md")}
    assert "from wiki/entities/User (model-written)" in owner.recall("Where does the user have a home?").context

    tell(owner, "I moved to Braga.")
    assert [hit for hit in owner.recall("Where does the user have a home?").hits if "a home" in hit.text] == []
    chat.writes = lambda task: [invented]
    assert owner.ask("Where do I live?").outcome == "evidence_only"
    owner.compile_wiki()
    assert files_holding("a home in", tmp_path / "wiki") == []
    assert ("stale_page", answer.filed) in findings(owner)
    chat.writes = lambda task: [citing(task, "The user was arrested in Berlin.", "Braga")]
    assert owner.ask("Did I live in Berlin before Braga, and was I arrested?").outcome == "evidence_only"
    chat.writes = lambda task: []
    assert owner.ask("Where do I live?").outcome == "not_in_memory"
    chat.fault = lambda request: request.reply(500, {}) or True
    assert "HTTP 500" in owner.ask("Where do I live?").warnings[0]


@pytest.mark.parametrize("fate", ["approved", "rejected", "its source is forgotten", "said twice"])
def test_an_insight_names_its_sources_and_is_provisional_until_it_is_confirmed(owner, chat, fate):
    text = "User enjoys kiln pottery" if fate == "said twice" else INSIGHT
    chat.writes = lambda task: [citing(task, text, "fired"), citing(task, "User likes glaze", "glaze")]

    [run] = owner.reflect("insights").jobs

    eventually(lambda: owner.status().pending == 0)
    insight, [item] = fact_with(owner, text), [each for each in owner.review().items if each.kind == "insight"]
    sources = owner.why(insight.id).beliefs[0].inferred_from
    assert (run.counts["insights"], insight.authority, insight.standing) == (1, "inferred", "provisional")
    assert ([each.text for each in sources], len(insight.sources)) == ([said for _, said in KILN[:3]], 3)
    assert "inferred by a model, unconfirmed" in owner.recall("When do I work on kiln pottery?").context
    if fate == "said twice":
        tell(owner, "I enjoy kiln pottery.", "I enjoy kiln pottery.")
    elif fate == "its source is forgotten":
        owner.forget(sources[0].id)
    else:
        (owner.approve if fate == "approved" else owner.reject)(item.token)
    owner.reflect("insights")
    [after] = [fact for fact in owner.facts(status="all") if "pottery" in fact.text]
    expected = ("active", "crystallized") if fate in ("approved", "said twice") else ("retracted", "provisional")
    assert (after.id, after.status, after.standing) == (insight.id, *expected)
    assert [each for each in owner.review().items if each.kind == "insight"] == []


def test_a_memory_is_searched_for_patterns_at_most_three_times(owner, chat):
    seen = []
    chat.writes = lambda task: seen.extend(each["id"] for each in task["evidence"]) or []
    for number in range(6):
        tell(owner, f"I fired the kiln late at night, for batch {number}.")
        owner.reflect("insights")
    assert max(map(seen.count, seen)) == 3


def test_repeated_rounds_add_no_evidence_and_no_trust_and_b13_erasure_reaches_all(own_service, owner, chat, tmp_path):
    def standing():
        return {f.id: (f.trust, f.standing, f.status, f.sources) for f in owner.facts(status="all")}

    before, wiki = standing(), tmp_path / "wiki"
    chat.writes = repeating_all_it_sees
    chat.muses = lambda task: [repeating_all_it_sees(task)[0] | {"kind": "claim"}] * ("marzipan" in str(task))
    wander(lambda job: owner.reflect(job).jobs[0])
    owner.compile_wiki(wiki)
    owner.watch(wiki)
    for _ in range(4):
        owner.compile_wiki()
        owner.ask("When do I fire the kiln?", file_back=True)
        assert owner.watch(wiki).imported == 0
        assert "failed" not in [run.outcome for run in owner.reflect().jobs]

    after = standing()
    [insight] = after.keys() - before.keys()
    assert (after.pop(insight)[:2], after) == ((0.3, "provisional"), before)
    words = "MATCH (n) WHERE n.text CONTAINS 'marzipan' RETURN coalesce(n.written_as, labels(n)[0]) AS kind"
    assert {row["kind"] for row in owner.cypher(words).rows} >= {"article", "answer", "insight", "Thought", "Fact"}
    assert owner.audit().broken == []
    own_service.cli("export", archive := tmp_path / "backup.gz")

    cake = next(memory.id for memory in owner.memories() if "cake" in memory.text)
    assert owner.erase([cake], confirm=True).derived >= 4

    assert (
        owner.cypher("MATCH (n) WHERE any(k IN keys(n) WHERE toStringOrNull(n[k]) CONTAINS 'arzipan') RETURN n").rows
        == []
    )
    assert files_holding("arzipan", wiki, own_service.home.path) == []
    assert owner.lint_wiki().errors == 0
    owner.erase(everything=True, confirm=True)
    owner.restore(archive, include_erased=True)
    assert owner.journal().thoughts[0].sources


def test_a_claim_reaches_memory_only_through_review_and_reading_leaves_a_trace(own_service, owner, chat):
    assert owner.reflect("wander").jobs[0].outcome == "nothing_to_do"
    chat.muses = musing("claim")
    wander(lambda job: owner.reflect(job).jobs[0])
    agent = own_service.client(owner=False)

    assert "unwind" not in str(owner.recall("Is firing the kiln a way to unwind?")) + str(agent.review())
    with pytest.raises(PermissionDeniedError):
        agent.journal()
    [claim] = owner.review().claims
    assert THOUGHT in own_service.cli("journal", "--kind", "claim").stdout
    assert [(each.scope, each.thoughts) for each in owner.journal().readings] == [
        ("all", 1),
        ("claim", 1),
        ("review", 1),
    ]
    assert THOUGHT in own_service.cli("digest").stdout

    for decide in (owner.reject, owner.approve):
        owner.undo(decide(claim.token).receipt)
        assert (owner.review().claims[0].token, list(owner.facts("unwind"))) == (claim.token, [])
    [fact] = owner.approve(claim.token).changed

    assert (fact.text, fact.authority, owner.review().claims) == (THOUGHT, "owner", [])
    assert owner.why(fact.id).beliefs[0].inferred_from[0].id in claim.walk
    with pytest.raises(NotFoundError):
        owner.approve("oa_t000000000")


def test_wandering_is_off_by_default(client):
    assert [run.outcome for run in client.reflect().jobs if run.name == "wander"] == ["disabled"]


def test_thoughts_expire_and_are_shared_seldom_never_twice_and_never_late(simulate, chat):
    world = simulate(**chat.settings, wander=True)
    journals, topics = world.parts.journals, iter(("kiln", "canoe", "oboe", "hive", "loom", "fig", "yacht"))

    def think():
        topic = next(topics)
        ids = world.add([{"text": f"I {verb} the {topic} today.", "session": topic} for verb in ("cleaned", "moved")])
        chat.muses = lambda task: [
            citing(task, f"The {topic} gets care", topic) | {"kind": "association", "share": True}
        ]
        wander(lambda job: world.reflect(job)[job])
        return ids

    def shared():
        return (thought := journals.share("default")) and thought.text.split()[1]

    think()
    assert (shared(), shared()) == ("kiln", None)
    think()
    assert shared() is None, "the cooldown"
    world.wait(days=3)
    assert shared() is None, "no catching up"
    for memory in think():
        world.engine.forget(ForgetRequest(id=memory))
    assert shared() is None, "it is no longer grounded"
    think()
    assert shared() == "hive"
    world.wait(days=3)
    think()
    assert shared() is None, "the ceiling"
    kept = journals.read(JournalRequest()).thoughts[0]
    journals.read(JournalRequest(keep=kept.id[:8]))
    world.wait(days=15)
    assert world.reflect("prune")["prune"].counts["thoughts_expired"] == 4
    assert [thought.id for thought in journals.read(JournalRequest()).thoughts] == [kept.id]
    chat.muses = lambda task: [citing(task, "A kiln may be sold", "kiln") | {"kind": "interpretation", "share": True}]
    wander(lambda job: world.reflect(job)[job])
    assert shared() is None, "those memories have been spoken of"
