"""What holds of the belief rules for any history."""

from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st
from support.histories import TIMES, histories

from whyso.beliefs.claims import Source
from whyso.ingest.extract import claims_by_rule
from whyso.rules import trust
from whyso.rules.beliefs import settle
from whyso.rules.claims import UNBELIEVED

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)
any_history = histories(roles=("assistant", "document"), times=[*TIMES, None])


def claims_in(messages):
    sources = (
        Source(f"m_{m['id']}", "space", m["text"], m["role"], m["speaker"], "chat", m["session"], m["id"], m["at"])
        for m in messages
    )
    return [claim for source in sources for claim in claims_by_rule(source)]


def beliefs(claims):
    """All that is believed of each, by the claim that words it."""
    return {
        belief.wording.id: (
            (belief.status, belief.valid_from, belief.valid_to, trust.trust_of(belief.claims)),
            [claim.id for claim in belief.claims],
            belief.successor and belief.successor.wording.id,
            {rival.wording.id for rival in belief.rivals},
        )
        for belief in settle(claims)
        if belief.status != "retracted"
    }


@seeded
@given(any_history, st.data())
def test_any_order_of_arrival_gives_the_same_beliefs(messages, data):
    arrived = data.draw(st.permutations(messages))

    assert beliefs(claims_in(arrived)) == beliefs(claims_in(messages))


@seeded
@given(any_history, st.data())
def test_forgetting_equals_never_having_said_it(messages, data):
    forgotten = data.draw(st.lists(st.sampled_from(messages), min_size=1, unique_by=lambda message: message["id"]))
    kept = claims_in(message for message in messages if message not in forgotten)
    belonged_to = st.sampled_from(["f_1", "f_2", UNBELIEVED])
    retracted = [replace(claim, retracted_as=data.draw(belonged_to)) for claim in claims_in(forgotten)]

    assert beliefs(kept + retracted) == beliefs(kept)
