"""The table in docs/beliefs.md, row by row."""

import random
from dataclasses import replace

import pytest
from support.statements import beliefs_from, source, statuses

from whyso.ingest.extract import claims_by_rule
from whyso.rules import trust
from whyso.rules.beliefs import settle


def claim(text, number, role="user", **changes):
    return replace(next(claims_by_rule(source(text, number, role))), **changes)


def outcome(*claims):
    return [belief.status for belief in settle(claims)]


def test_a_restatement_adds_evidence_and_an_independent_one_crystallizes():
    first, second = claim("I live in Porto", 0), claim("My home is in Porto", 1)
    [once], [twice], [repeated] = (
        settle([first]),
        settle([first, second]),
        settle([first, replace(second, witness=first.witness)]),
    )

    assert [trust.standing_of(b.claims, False) for b in (once, repeated, twice)] == [
        "provisional",
        "provisional",
        "crystallized",
    ]
    assert trust.trust_of(once.claims) == trust.trust_of(repeated.claims) < trust.trust_of(twice.claims)


@pytest.mark.parametrize(
    ("earlier", "later", "expected"),
    [
        ("I live in Lisbon", "I live in Porto", ["superseded", "active"]),
        ("I live in New York", "I live in Brooklyn", ["active", "active"]),
        ("I live in Kreuzberg", "I live in Berlin", ["active", "active"]),
        ("I live in the USA", "I live in California", ["active", "active"]),
        ("I live in the UK", "I moved to Scotland", ["active", "active"]),
        ("The office is in London", "The office is in Shoreditch", ["active", "active"]),
        ("I'm from Tokyo", "I'm from Shibuya", ["active", "active"]),
        ("I drive a Toyota", "I drive a Corolla", ["active", "active"]),
        ("My phone is an Android", "My phone is a Pixel", ["active", "active"]),
        ("I work as a doctor", "I work as a cardiologist", ["active", "active"]),
        ("The venue is Lisbon", "The venue is Alfama", ["active", "active"]),
        ("I drive a Toyota", "I drive a Volvo", ["superseded", "active"]),
        ("I drive a Toyota", "I drive a Clio now", ["superseded", "active"]),
        ("I work as a nurse", "I work as a teacher", ["superseded", "active"]),
        ("I live in Texas", "I live in Ohio", ["superseded", "active"]),
        ("I live in New York", "I moved to Brooklyn", ["superseded", "active"]),
        ("I live in Peniche", "I live in Sintra now", ["superseded", "active"]),
        ("The API runs on port 8080", "The API runs on port 8081", ["superseded", "active"]),
        ("I like rowing", "I don't like rowing any more", ["superseded", "active"]),
        ("I like rowing", "I don't like rowing", ["contested", "contested"]),
        ("My birthday is 5 April", "My birthday is 4 May", ["contested", "contested"]),
        ("My birthday is 5 April", "Actually, my birthday is 4 May", ["superseded", "active"]),
        ("My sister lives in Faro", "My sister lives in Braga", ["contested", "contested"]),
        ("I moved to Porto in 2020", "I moved to Lisbon in 2010", ["active", "superseded"]),
    ],
)
def test_change_supersedes_and_other_conflict_contests(earlier, later, expected):
    assert list(statuses(earlier, later).values()) == expected


def test_a_later_value_needs_a_known_order():
    undated = [claim(text, n, said_at=None) for n, text in enumerate(["I live in Lisbon", "I live in Porto"])]
    assert outcome(*undated) == ["contested", "contested"]
    assert outcome(*(replace(each, session="one", position=each.memory) for each in undated)) == [
        "superseded",
        "active",
    ]


def test_a_weaker_source_contests_and_a_stronger_one_supersedes():
    user, document = claim("The retry limit is 3", 0), claim("The retry limit is now 5", 1, "document")
    assert outcome(user, document) == ["contested", "contested"]
    assert outcome(user, document, claim("The retry limit is 3", 2)) == ["active", "superseded"]


def test_a_persons_later_words_supersede_their_own_unless_permanent():
    owner, chat = claim("I live in Lisbon", 0, authority="owner"), claim("I moved to Porto", 1)
    assert outcome(owner, chat) == ["superseded", "active"]
    assert outcome(replace(owner, permanent=True), chat) == ["contested", "contested"]


def test_one_speaker_never_supersedes_what_another_said_of_themselves():
    own = source("I live in Lisbon", 0, speaker="Mara")
    assert set(statuses(own, source("Mara moved to Porto", 1, speaker="Tom")).values()) == {"contested"}
    assert set(statuses(own, source("I moved to Porto", 1, speaker="Tom")).values()) == {"active"}


def test_the_assistant_repeating_an_old_value_contests_nothing():
    said = [
        source("The retry limit is 3", 0),
        source("The retry limit is 5", 1),
        source("The retry limit is 3", 2, "assistant"),
    ]
    assert [(belief.status, len(belief.claims)) for belief in beliefs_from(*said)] == [("superseded", 1), ("active", 1)]


@pytest.mark.parametrize("seed", range(200))
def test_random_histories_match_a_reference_model_in_any_order(seed):
    """The reference: one person's home is whatever they last said; each change of it starts a period."""
    rng = random.Random(seed)
    cities = rng.choices(["Lisbon", "Porto", "Faro"], k=rng.randint(1, 9))
    claims = [claim(rng.choice(["I live in {}", "I moved to {}"]).format(city), n) for n, city in enumerate(cities)]
    starts = [n for n, city in enumerate(cities) if n == 0 or city != cities[n - 1]]
    ends = [claims[n].said_at for n in starts[1:]] + [None]
    expected = [(cities[n], claims[n].said_at, end) for n, end in zip(starts, ends, strict=True)]

    beliefs = settle(rng.sample(claims, len(claims)))

    assert [(belief.wording.value, belief.valid_from, belief.valid_to) for belief in beliefs] == expected
    assert sum(len(belief.claims) for belief in beliefs) == len(claims)
