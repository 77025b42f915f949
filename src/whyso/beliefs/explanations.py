"""Why a thing is believed, and how belief in it has moved."""

from typing import get_args

from whyso.beliefs.claims import entity_id_of, entity_key
from whyso.beliefs.entities import find_entity
from whyso.beliefs.facts import Facts, View, looks_like_id, resolve_id
from whyso.model.facts import Citation, Explanation, Fact, History, Status, Step

_LONGEST_HISTORY = 5000


def explain(facts: Facts, view: View, with_rivals: bool = True) -> Explanation:
    successor = facts.get(view.state.superseded_by)
    derived = [evidence.memory for evidence in view.evidence if evidence.inferred_from]
    return Explanation(
        fact=facts.record(view),
        evidence=view.evidence,
        inferred_from=[Citation(**row) for row in facts.graph.run("derived/cited", ids=derived)] if derived else [],
        replaced=facts.records(view.state.replaces),
        replaced_by=facts.record(successor) if successor else None,
        contradicted_by=[explain(facts, rival, with_rivals=False) for rival in facts.rivals(view) if with_rivals],
        steps=[Step(**row["step"]) for row in facts.graph.run("facts/steps", id=view.id)],
    )


def facts_named(facts: Facts, prefix: str) -> list[View]:
    """The fact with this id, or the facts drawn from the memory with it."""
    item = resolve_id(facts.graph, facts.space, prefix)
    return facts.load(
        [item] if item.startswith("f_") else (r["id"] for r in facts.graph.run("facts/of_memory", id=item))
    )


def history(facts: Facts, about: str) -> History:
    if looks_like_id(about):
        records = [facts.record(view) for view in _lineage(facts, facts_named(facts, about))]
    else:
        is_new_user = entity_key(about) == "user" and not facts.graph.run(
            "entities/find", space=facts.space, id=entity_id_of(facts.space, about)
        )
        entity = None if is_new_user else find_entity(facts.graph, facts.space, about)["id"]
        rows = facts.graph.run("facts/about", entity=entity, statuses=list(get_args(Status)), limit=_LONGEST_HISTORY)
        records = facts.records(row["id"] for row in rows)
    return History(facts=sorted(records, key=_when_true))


def _lineage(facts: Facts, views: list[View]) -> list[View]:
    """Everything joined to them by replacement or contest."""
    found = {view.id: view for view in views}
    while views:
        linked = (other for v in views for other in (v.state.superseded_by, *v.state.replaces, *v.state.rivals))
        views = facts.load(other for other in linked if other and other not in found)
        found |= {view.id: view for view in views}
    return list(found.values())


def _when_true(fact: Fact) -> tuple[float, bool]:
    return fact.valid_from.timestamp() if fact.valid_from else float("-inf"), fact.valid_to is None
