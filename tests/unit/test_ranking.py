"""The gate before the block, reading a question, and which edges and hits are worth their place."""

from datetime import UTC, datetime

import pytest

from whyso.model.recall import RecallRequest, Via
from whyso.recall.candidates import Candidate
from whyso.recall.choice import Choice
from whyso.recall.hop import Edge, worth_following
from whyso.recall.question import Question
from whyso.rules.gate import Gate


@pytest.mark.parametrize(
    ("prompt", "names_a_speaker", "item", "opens"),
    [
        ("Who painted the ceiling?", False, (0.28, 0.2, 10, False), False),
        ("What did I say about the ceiling?", False, (0.28, 0.2, 10, False), True),
        ("What worries Ana?", True, (0.28, 0.2, 10, False), True),
        ("Which port does staging use?", False, (0.4, 0.3, 10, True), True),
        ("Which port does staging use?", False, (0.4, 0.7, 400, True), False),
        ("Which port does staging use?", False, (0.6, 0.7, 400, True), True),
        ("Which port does my staging use?", False, (0.4, 0.3, 400, True), True),
        ("Tidewell", False, (0.1, 1.0, 400, False), True),
    ],
)
def test_the_gate_trusts_a_look_back_more_than_a_chance_match_in_a_long_text(prompt, names_a_speaker, item, opens):
    assert Gate(0.35, 500, prompt, names_a_speaker).is_opened_by(*item) == opens


def asked(query, before=""):
    return Question.of(RecallRequest(query=query), f"{before}{query}", UTC, datetime(2026, 3, 11, tzinfo=UTC))


@pytest.mark.parametrize(
    ("query", "speaker", "is_named"),
    [
        ("Where is the electricity bill?", "Bill", False),
        ("What did Will buy?", "Will", True),
        ("Is Jose's van red?", "José Silva", True),
        ("张伟住在哪里？", "张伟", True),
        ("张三住在哪里？", "张伟", False),
        ("Ana住在哪里？", "Ana", True),
    ],
)
def test_who_a_question_names(query, speaker, is_named):
    assert asked(query).names(speaker) == is_named


def test_what_time_a_question_is_about():
    assert str(asked("And last week?", before="What did I do yesterday?\n").period.start.date()) == "2026-03-02"
    assert asked("What did I do on 8 May 2023?").is_about(datetime.fromisoformat("2023-05-08T08:00+09:00"))
    assert asked("Which port do I use to reach staging?").wants_the_latest
    assert not asked("Where did I use to live?").wants_the_latest


@pytest.mark.parametrize(
    ("prompt", "unseen", "opens"),
    [
        ("Who wrote Middlemarch?", {"middlemarch"}, False),
        ("Who wrote Middlemarch?", {"write"}, True),
        ("Is this as long as Middlemarch?", {"middlemarch"}, True),
        ("Did I mention Middlemarch?", {"middlemarch"}, True),
    ],
)
def test_a_general_question_about_a_name_that_was_never_heard_needs_a_closer_match(prompt, unseen, opens):
    question = Question.of(RecallRequest(query=prompt), prompt, UTC, datetime.now(UTC))
    gate = Gate(0.35, 500, prompt, False, is_about_strangers=question.is_about_strangers(unseen))
    assert gate.is_opened_by(0.38, 0.2, 10, False) == opens


def candidate(item, **fields):
    return Candidate(item, "", [], "active", None, **fields)


@pytest.mark.parametrize("prompt", ["What is a segmentation fault?", "install the packages"])
@pytest.mark.parametrize(("cosine", "left_out"), [(0.1, {"f_new": "not_close"}), (0.7, {})])
def test_a_successor_is_as_close_to_the_prompt_as_what_it_replaced(prompt, cosine, left_out):
    via = Via(anchor="f_old", edge="SUPERSEDES", weight=1, reason="what is true now")
    found = {"f_old": candidate("f_old", cosine=cosine), "f_new": candidate("f_new", score=0.5, via=via)}
    assert Choice([found["f_new"]], found, asked(prompt), 0.35, False, True, set(), {}).left_out == left_out


def test_what_is_merely_nearby_is_loaded_only_for_more_than_a_slight_gain():
    def edge(anchor, target, tier=None, weight=0.45, is_reply=False):
        return Edge(anchor, target, "RELATED" if tier else "NEXT", True, tier, weight, is_reply, 0.15)

    anchors = [candidate("best", score=1), candidate("weak", score=0.4), candidate("also weak", score=0.4)]
    edges = [
        edge("best", "beside the best"),
        *(edge(anchor, "between two") for anchor in ("weak", "also weak")),
        edge("weak", "found"),
        edge("weak", "a reply", is_reply=True),
        edge("weak", "an update", "update"),
        edge("weak", "well worn", "lexical", weight=0.8),
    ]
    slight = [edge("weak", "beside a weak one"), edge("weak", "alike", "lexical"), edge("weak", "near", "vector", 0.9)]
    assert worth_following(edges + slight, anchors, {"found"}) == edges
