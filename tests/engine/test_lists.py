"""Listing, searching and sorting facts and memories, and asking whose a fact is."""

import pytest
from support.service import fact_with, tell

from whyso import InvalidInputError


def texts(items):
    return [each.text for each in items]


def test_facts_are_searched_filtered_and_sorted(client):
    tell(client, ("2026-03-01", "I work at Café Zürich"), ("2026-01-01", "I am allergic to peanuts"))
    tell(client, ("2026-02-01", "always run the migrations through make in this repo"), project="ferry")
    tell(client, ("2026-04-01", "I am allergic to peanuts"))
    cafe, peanuts, rule = texts(client.facts())

    found = {words: texts(client.facts(words)) for words in ("cafe zurich", "MIGRATI", "peanut work", '.* OR "')}
    assert list(found.values()) == [[cafe], [rule], [], []]
    assert (texts(client.facts(kind="health")), texts(client.facts(project="ferry"))) == ([peanuts], [rule])
    assert texts(client.facts(project="")) == [cafe, peanuts]
    assert texts(client.facts(order="newest")) == texts(client.facts(order="oldest"))[::-1] == [cafe, rule, peanuts]
    assert texts(client.facts(order="repeated"))[0] == texts(client.facts(order="trust"))[0] == peanuts
    assert texts(client.facts(order="newest", as_of="2026-02-15")) == [rule, peanuts]
    with pytest.raises(InvalidInputError, match="kind"):
        list(client.facts(kind="rules"))


@pytest.mark.parametrize("order", ["arrival", "newest"])
def test_pages_hold_each_fact_once_and_count_only_what_holds(service, client, space, order):
    tell(client, "I like tea. I like jazz. I like maps. I like owls. I like rain.")
    client.remember("I live in Oslo", valid_from="2020-01-01", valid_to="2021-01-01")
    client.forget(fact_with(client, "maps").id)
    http, seen, cursor = service.http(), [], "0"
    while cursor:
        page = http.get("/v1/facts", params={"space": space, "order": order, "limit": 3, "cursor": cursor}).json()
        seen, cursor = seen + [fact["text"].split()[-1] for fact in page["facts"]], page["next"]
    assert (sorted(seen), page["total"]) == (["jazz", "owls", "rain", "tea"], 4 if order == "newest" else None)
    assert texts(client.facts(order=order, status="superseded")) == ["I live in Oslo"]


def test_the_lists_read_well_at_80_columns_with_the_statement_first(service, client, space):
    rule = "never put emojis in my commit messages, and keep the first line of each under fifty characters, always"
    tell(client, rule, "filler " * 200 + "the marzipan is in the shed")
    tell(client, "Noted, no emojis", role="assistant")

    def printed(*words):
        lines = service.cli(*words, "--space", space, COLUMNS="80").stdout.splitlines()
        assert max(map(len, lines)) <= 80
        return " ".join(" ".join(lines).split())

    assert printed("facts", "emojis").startswith("never put emojis in my commit messages")
    assert printed("why", "emojis in commit messages").startswith("never put emojis")
    assert printed("memories", "emojis").startswith("Noted, no emojis (assistant,")
    assert "Noted" not in printed("memories", "emojis", "--role", "user")
    assert "the marzipan is in the shed" in printed("memories", "marzipan")
    assert "There are more" in service.cli("memories", "--limit", "1", "--space", space).stderr
    assert f"{space} 3" in printed("spaces")


def test_why_and_ask_lead_with_the_person_who_is_asked_about(client):
    tell(client, "I'm based in Utrecht these days", "My sister lives in Leeds", "My parents live in Cork")
    tell(client, "my dad is allergic to penicillin, put that on the form")

    for question, place in (("Where do I live?", "Utrecht"), ("where does my sister live", "Leeds")):
        assert [place in belief.fact.text for belief in client.why(question).beliefs] == [True]
        assert place in client.ask(question).text.splitlines()[0]
    assert client.why("What am I allergic to?").beliefs == []
