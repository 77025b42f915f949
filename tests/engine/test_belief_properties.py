"""The properties of the belief rules again, on a few histories that go through the engine and its stores."""

import uuid
from datetime import timedelta

from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from support.histories import histories

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=4, phases=[Phase.generate])


def without_ties_between_sessions(messages):
    """Such a tie goes by the sessions' ids, which differ from space to space."""
    return [each | {"at": each["at"] + timedelta(hours=each["session"] == "b")} for each in messages]


any_history = histories(fewest=5).map(without_ties_between_sessions)


def told(service, *batches):
    client = service.client(uuid.uuid4().hex)
    return client, [memory for batch in batches for memory in client.add(batch, wait=True).ids]


def beliefs(client):
    facts = {fact.id: fact for fact in client.facts(status="all") if fact.status != "retracted"}
    return sorted(
        str((f.text, f.status, f.standing, f.trust, f.authority, f.valid_from, f.valid_to, sorted(f.sources)))
        + str(sorted(facts[rival].text for rival in f.contested_by))
        for f in facts.values()
    )


@seeded
@given(messages=any_history, data=st.data())
def test_any_order_of_arrival_gives_the_same_beliefs(service, messages, data):
    at_once, _ = told(service, messages)
    one_by_one, _ = told(service, *([message] for message in data.draw(st.permutations(messages))))

    assert beliefs(one_by_one) == beliefs(at_once)


@seeded
@given(messages=any_history, data=st.data())
def test_forgetting_equals_never_having_said_it(service, messages, data):
    places = data.draw(st.lists(st.integers(0, len(messages) - 1), min_size=1, max_size=3, unique=True))
    never_said, _ = told(service, [message for place, message in enumerate(messages) if place not in places])
    forgetful, memories = told(service, messages)

    for place in places:
        forgetful.forget(memories[place])

    assert beliefs(forgetful) == beliefs(never_said)
