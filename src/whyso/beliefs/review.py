"""The questions that only a person can answer. They are read off the facts, so none can go stale."""

from whyso.beliefs.facts import Facts, View
from whyso.beliefs.receipts import decided
from whyso.model.decisions import ReviewItem, ReviewKind
from whyso.rules.identity import digest
from whyso.rules.trust import WITNESSES_TO_PROPOSE_PERMANENT, rank


def open_reviews(facts: Facts) -> list[ReviewItem]:
    rows = facts.graph.run("decide/candidates", space=facts.space, witnesses=WITNESSES_TO_PROPOSE_PERMANENT)
    items: dict[str, ReviewItem] = {}
    for view in facts.load(row["id"] for row in rows):
        found = [_contest(facts, view, rival) for rival in facts.rivals(view)]
        if view.state.status == "active":
            found.append(_item(facts, "insight" if view.state.authority == "inferred" else "promotion", view, None))
        items |= {item.token: item for item in found}
    answered = decided(facts.graph, facts.space, items)
    return sorted((item for token, item in items.items() if token not in answered), key=lambda item: not item.against)


def _contest(facts: Facts, first: View, second: View) -> ReviewItem:
    """The proposal is the weaker side, or of equals the later."""
    held, challenger = sorted((first, second), key=_seniority)
    is_weak = rank(challenger.state.authority) < rank("user") <= rank(held.state.authority)
    return _item(facts, "weak_source" if is_weak else "contest", challenger, held)


def _seniority(view: View) -> tuple[bool, float, str]:
    said = view.evidence[0].at
    return rank(view.state.authority) < rank("user"), said.timestamp() if said else 0, view.id


def _item(facts: Facts, kind: ReviewKind, proposal: View, against: View | None) -> ReviewItem:
    # The order counts: if the sides ever swap, a token read earlier must not approve the other one.
    token = f"oa_{digest(proposal.id, kind if kind == 'insight' else against and against.id)[:10]}"
    return ReviewItem(
        token=token, kind=kind, proposal=facts.record(proposal), against=facts.record(against) if against else None
    )
