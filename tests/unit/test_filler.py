"""What is searched for in a prompt that is typed as people type."""

from datetime import UTC, datetime

import pytest

from whyso.language.filler import without_filler
from whyso.language.prompts import only_asks
from whyso.model.recall import RecallRequest
from whyso.recall.question import Question


def question(prompt):
    return Question.of(RecallRequest(query=prompt), prompt, UTC, datetime(2026, 3, 9, tzinfo=UTC))


@pytest.mark.parametrize(
    ("prompt", "asked"),
    [
        ("ok so quick q: whos my dentist again? thanks!", "whos my dentist?"),
        ("Hi! Could you remind me when the lease ends?", "when the lease ends?"),
        ("i forget whats the gate code", "whats the gate code"),
        ("Sorry, do you happen to remember my shoe size?", "my shoe size?"),
        ("btw draft a note to the landlord pls", "draft a note to the landlord"),
        ("what strength are my tablets, do you know?", "what strength are my tablets?"),
    ],
)
def test_words_that_only_address_the_agent_are_left_out(prompt, asked):
    assert without_filler(prompt) == asked
    assert question(prompt).terms == question(asked).terms


@pytest.mark.parametrize(
    "prompt",
    [
        "morning routine for tomorrow",
        "I forgot my passport, what now?",
        "remind me to call mum",
        "Hi-fi shop address?",
        "OK Computer release year",
        "write a note saying thanks",
        "right knee exercises",
        "hey, what is it again?",
    ],
)
def test_the_same_words_stay_where_they_are_the_subject_or_nothing_else_is(prompt):
    assert without_filler(prompt) == prompt


def test_an_earlier_asking_is_known_for_one_through_its_filler():
    assert only_asks("hey, remind me where the spare key is")
    assert not only_asks("hey, the spare key is in the shed")


def test_a_question_that_follows_a_statement_tells_something():
    assert not only_asks("I'm aiming to run Leeds in under four hours, can you make me a plan?")
    assert only_asks("I keep forgetting and need to know, where is the spare key?")


def test_a_speaker_is_known_in_lower_case_only_where_nothing_has_a_capital():
    assert question("where did ana put ana's bike").in_the_voice_of(["Ana"]) == "where did I put my bike"
    assert question("Did Bill pay the bill?").in_the_voice_of(["Bill"]) == "Did I pay the bill?"
