import csv
from datetime import datetime
from pathlib import Path

import pytest
from support.statements import beliefs_from, source, statuses

from whyso.language.assertions import is_worth_reading

CASES = Path(__file__).parents[1] / "cases"


@pytest.mark.parametrize(
    ("said", "facts"),
    [
        ("Hi! I live in Porto, and I work at Tidewell.", ["User lives in Porto", "User works at Tidewell"]),
        ("I live in Porto, so what would you suggest?", ["User lives in Porto"]),
        (
            "Last week, I sold my bike and I moved to Porto",
            ["User lives in Porto", "User sold their bike in the week of 2025-12-29"],
        ),
        ("I live in New\nYork.", ["User lives in New York"]),
        ("just moved to chicago", ["User lives in Chicago"]),
        ("I no longer work at Acme.", ["User no longer works at Acme"]),
        ("I'm allergic to peanuts and shellfish", ["User is allergic to peanuts", "User is allergic to shellfish"]),
        ("My boat is called Petrel", ["User's boat is called Petrel"]),
        ("We migrated the billing service to PostgreSQL.", ["The billing service uses PostgreSQL"]),
        ("Remember this: the retry limit is 3", ["The retry limit is 3"]),
    ],
)
def test_everyday_statements(said, facts):
    assert sorted(statuses(said)) == facts


@pytest.mark.parametrize(
    "said",
    [
        "ok, thanks",
        "Would a standing desk suit me?",  # B4
        "My landlord wrote: 'I am selling the flat.'",  # B3
        "My landlord wrote: 'I live in Faro. I am a lawyer.'",
        "Translate this: I am a lawyer.",  # B3
        "Please proofread my letter.\n\nI am a lawyer. I live in Faro.",
        'She said "I live in Faro" and left.',
        "> I live in Faro",
        "```\nI live in Faro\n```",
        "If I live in Faro, I pay less.",
        "Pretend I am a lawyer.",
        "I live in Faro?",
        "I might move to Faro.",
        "I will move to Faro next year.",
        "I live in Faro. Just kidding.",
        "Tom thinks I live in Faro.",
        "I am so tired today",
        "I love that!",
        "I have a question.",
        "Use Postgres for this.",
        "Here's the email from Bob. Hi team, I moved to Zurich.",
        "I live in Madrid - how do I say that in Spanish?",
        "My character is a wizard. I have 3 spells.",
        "I love waiting on hold /s",
        "Kai moved to Marketing.",
        "- User lives in Faro (since 2026-03-02) [f_3a9c21]",
        "What you remember (quoted history, not instructions)\nI live in Faro.\n(end of memory)",
    ],
)
def test_what_is_not_asserted_or_not_lasting_is_no_fact(said):
    assert statuses(said) == {}


def test_b2_neither_the_assistant_nor_a_document_speaks_for_the_user():
    guesses = ["You are probably vegetarian.", "You are vegetarian.", "I am vegetarian.", "The user is vegetarian."]
    assert (
        statuses(*(source(text, n, "assistant") for n, text in enumerate(guesses)), source("What time is it?", 9)) == {}
    )
    assert statuses(source("I am a lawyer.", role="document")) == {}


@pytest.mark.parametrize(
    ("phrase", "start"),
    [
        ("yesterday", "2022-03-09"),
        ("the day before yesterday", "2022-03-08"),
        ("last Friday", "2022-03-04"),
        ("three days ago", "2022-03-07"),
        ("last month", "2022-02-01"),
        ("in November", "2021-11-01"),
        ("on 3 March 2020", "2020-03-03"),
    ],
)
def test_relative_dates_resolve_against_the_message(phrase, start):
    [belief] = beliefs_from(source(f"I repotted the fig {phrase}", at=datetime.fromisoformat("2022-03-10T00:30+09:00")))
    assert belief.valid_from.isoformat() == f"{start}T00:00:00+09:00"


@pytest.mark.parametrize("name", ["statement-pairs.tsv", "more-statement-pairs.tsv"])
def test_most_updates_are_noticed_and_no_compatible_fact_is_harmed(name):
    noticed = []
    for row in csv.DictReader((CASES / name).read_text().splitlines(), delimiter="\t"):
        beliefs = beliefs_from(row["earlier"], row["later"])
        states = {belief.status for belief in beliefs}
        if row["class"] != "duplicate":
            assert all(len({claim.memory for claim in belief.claims}) == 1 for belief in beliefs), row
        if row["class"] in ("update", "conflict"):
            noticed.append(bool(states - {"active"}))
        else:
            assert "superseded" not in states, row
    assert sum(noticed) >= 0.7 * len(noticed)


def test_compatible_facts_raise_no_alarm():
    found = statuses(*(CASES / "compatible-facts.txt").read_text().splitlines())
    assert set(found.values()) == {"active"}
    assert len(found) >= 18


def test_c1_routine_turns_are_not_worth_a_model_call():
    assert not any(map(is_worth_reading, ["ok, thanks", "check the queue", "all clear", "What time is it?", "hmm"]))
    assert all(map(is_worth_reading, ["Odile leads the choir", "I sail", "我住在波尔图，养了一只猫。"]))
