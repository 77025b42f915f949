"""How far a fact is believed."""

from whyso.model.facts import Authority

STARTING_TRUST: dict[Authority, float] = {
    "owner": 0.9,
    "user": 0.7,
    "document": 0.55,
    "assistant": 0.4,
    "inferred": 0.3,
}
