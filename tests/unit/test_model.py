"""Reading a chat model's replies, and checking them against what was said."""

from dataclasses import replace
from datetime import datetime

import pytest
from support.chat import edge
from support.statements import source

from whyso.ingest.enrich.proposals import Proposal, check
from whyso.llm.chat_model import ChatModel, Completion, ModelError, json_in
from whyso.model.facts import Citation
from whyso.model.settings import Settings
from whyso.recall.citations import Evidence

CHOIR = "Odile conducts the harbour choir"
CHOIR_ROW = edge(CHOIR, "Odile", "CONDUCTS", "harbour choir")


@pytest.fixture
def chat(chat):
    chat.facts = {"harbour choir": [CHOIR_ROW]}
    return chat


@pytest.mark.parametrize(
    "form", ['<think>{"edges": [0]}</think>%s', 'so {"edges": [0]}</think>\n%s', "Here {you} go:\n```json\n%s\n```"]
)
def test_m1_json_is_found_after_thinking_and_in_fences(form):
    assert json_in(Completion(form % '{"edges": [1]}', None, False), "edges") == {"edges": [1]}


@pytest.mark.parametrize(
    "text", ['{"edges": [1,],}', "{'edges': [1]}", "{edges: [1]} // one", '{"a": "{", "edges": [1]}']
)
def test_a_small_models_slips_are_repaired(text):
    assert json_in(Completion(text, None, False), "edges")["edges"] == [1]


@pytest.mark.parametrize(
    ("text", "is_cut_off"),
    [
        ('<think>{"edges": []}</think>', False),
        ('<think>maybe {"edges": []}', False),
        ('{"properties": {"edges": {"type": "array"}}, "required": ["edges"]}', False),
        ('{"edges": [{"fact": "a"}, {"fa', False),
        ('{"edges": []}', True),
    ],
)
def test_m2_a_reply_without_the_answer_is_a_failure(text, is_cut_off):
    with pytest.raises(ModelError):
        json_in(Completion(text, None, is_cut_off), "edges")


@pytest.mark.parametrize(
    ("said", "fact", "subject", "value", "rejection"),
    [
        ("hmm, well then", "Odile leads the choir", "Odile", "choir", "no_source"),  # B5
        ("Does Odile lead the choir?", "Odile leads the choir", "Odile", "choir", "no_source"),
        ("Translate this: I am a lawyer.", "User is a lawyer", "User", "lawyer", "no_source"),
        (
            "Odile conducts the harbour choir",
            "Odile dirige la chorale du port",
            "Odile",
            "chorale",
            "unsupported",
        ),  # M4
        ("Odile conducts the harbour choir", "Tom conducts the harbour choir", "Tom", "harbour choir", "wrong_subject"),
        ("My sister keeps bees", "User keeps bees", "User", "bees", "wrong_subject"),
        ("I keep 3 hives of bees", "User keeps 4 hives of bees", "User", "bees", "wrong_number"),
        ("I don't keep bees", "User keeps bees", "User", "bees", "wrong_polarity"),
        ("I keep bees", "User keeps bees and sells honey at the Saturday market", "User", "bees", "unsupported"),
    ],
)
def test_a_proposal_that_the_words_do_not_bear_out_is_rejected(said, fact, subject, value, rejection):
    turn = source(said)
    assert (
        check(Proposal(text=fact, subject=subject, predicate="X", value=value, memories=[turn.id]), [turn], [turn])
        == rejection
    )


@pytest.mark.parametrize(
    ("asked", "said", "right", "wrong"),
    [
        (
            "Shall I sort by date or price?",
            "the latter, always",
            "User always wants it sorted by price",
            "User always wants it sorted by date",
        ),
        (
            "Shall I tag each release?",
            "hell no. i tag by hand",
            "User does not want each release tagged",
            "User wants each release tagged",
        ),
        ("", "rent can be 800 max", "The rent is at most 800", "The rent is at least 800"),
        ("", "the lock holds for 20 min", "The lock holds for 20 minutes", "The lock holds for 20 days"),
        ("", "swapped mocha for vitest", "The project uses Vitest", "The project uses Mocha"),
        ("", "gate opens at 6am.. no wait 7am", "The gate opens at 7 am", "The gate opens at 6 am"),
        ("", "mum waters the ferns 2x a week", "User's mother waters the ferns twice weekly", "User waters the ferns"),
        ("", "ilse does payroll, i do stock", "User does the stock", "User does the payroll"),
        ("", "desk is on the 4th floor", "The desk is on the fourth floor", "The desk is on the fifth floor"),
    ],
)
def test_a_tidier_wording_is_kept_and_its_near_miss_is_not(asked, said, right, wrong):
    turns = [source(asked, 0, "assistant")] * bool(asked) + [source(said, 1)]
    proposals = (
        Proposal(text=t, subject="User", predicate="X", value="", memories=[turns[-1].id]) for t in (right, wrong)
    )
    assert [isinstance(check(each, turns[-1:], turns), str) for each in proposals] == [False, True]


def test_a_short_answer_is_read_with_its_question_but_a_guess_is_not_the_users():
    question, answer = source("Who feeds the cat?", 0, "assistant"), source("My neighbour Odile does.", 1)
    guess, reply = source("You are probably a vegetarian.", 2, "assistant"), source("I like the sound of dinner.", 3)
    feeds = Proposal(
        text="Odile, the user's neighbour, feeds the cat", subject="Odile", predicate="FEEDS", value="cat", memories=[]
    )
    diet = Proposal(text="User is a vegetarian", subject="User", predicate="IS", value="vegetarian", memories=[])

    claim = check(feeds, [answer], [question, answer])

    assert (claim.quote, claim.context) == ("My neighbour Odile does.", (question.id,))
    assert check(diet, [reply], [guess, reply]) == "no_source"
    diet.memories = [(reply := source("no.", 3)).id]
    assert check(diet, [reply], [guess, reply]) == "wrong_polarity"


@pytest.mark.parametrize(
    ("said", "written", "day"),
    [
        ("2026-03-10T08:00+09:00", "2026-03-09T23:00:00Z", "2026-03-10"),
        ("2026-03-10T08:00+09:00", "2026-03-19T15:00:00+00:00", "2026-03-20"),
        ("2026-03-10T08:00+09:00", "2026-03-20T00:00:00+09:00", "2026-03-20"),
        ("2026-03-10T08:00+09:00", "2026-03-20T18:00:00", "2026-03-20"),
        ("2026-03-10T08:00+09:00", "2026-03-20T23:59:59Z", "2026-03-20"),
        ("2026-03-10T20:00-07:00", "2026-03-20T00:00:00Z", "2026-03-20"),
        ("2026-03-10T20:00-07:00", "2026-03-20", "2026-03-20"),
        ("2026-03-10T20:00-07:00", "2026-03-20T17:00:00-07:00", "2026-03-20"),
        ("2026-03-10T20:00-07:00", "2026-03-11T03:00:00Z", "2026-03-10"),
        ("2026-03-10T17:00-07:00", "2026-03-11T00:00:00Z", "2026-03-10"),
    ],
)
def test_a_models_dates_are_days_on_the_speakers_calendar(chat, said, written, day):
    from whyso.ingest.enrich.graphiti import Graphiti

    model = ChatModel(Settings(**chat.settings))
    chat.dates = [{"valid_at": written, "invalid_at": written}]
    turn = replace(source(f"{CHOIR} from today until 20 March"), at=datetime.fromisoformat(said))

    graphiti = Graphiti(lambda messages, schema, key: json_in(model.complete(messages, schema), key), "default")
    [proposal] = graphiti.extract([turn], [turn])

    assert (str(proposal.valid_from), str(proposal.valid_to)) == (day, day)


@pytest.mark.parametrize(
    ("text", "cites", "holds"),
    [
        ("Ana fired 12 bowls in March 2026. [m_aaaaaa]", ["[m_aaaaaa]"], True),
        ("Ana fired twelve bowls.", ["m_aaaaaa"], True),
        ("Ana fired 12 bowls.", ["m_aaaaaa", "m_cccccc"], False),
        ("Ana fired 12 bowls [m_cccccc].", ["m_aaaaaa"], False),
        ("Ana fired 12 bowls.", ["m_bbbbbb"], False),
        ("Ana fired 12 bowls.", [], False),
        ("Odile fired 12 bowls.", ["m_aaaaaa"], False),
        ("Later Ana fired 12 bowls.", ["m_aaaaaa"], True),
        ("Ana fired 40 bowls.", ["m_aaaaaa"], False),
        ("Ana fired 12 bowls with Odile.", ["m_aaaaaa"], False),
    ],
)
def test_a_statement_must_cite_what_was_shown_and_bears_it_out(text, cites, holds):
    said = {"status": "active", "at": "2026-03-02T10:00Z"}
    bowls = Citation(id="m_aaaaaa01", text="I fired 12 bowls.", by="Ana", **said)
    evidence = Evidence([bowls, Citation(id="m_bbbbbb01", text="The ferry is late.", by="Odile", **said)])
    statement = evidence.checked({"text": text, "cites": cites}, 0.3)
    assert (statement and (statement.cites, "m_" in statement.text)) == (([bowls.id], False) if holds else None)
