"""Of two matching messages, the one that updates the other leads, though the older usually matches better."""

import re
from collections.abc import Mapping

from whyso.language.quantities import QUANTITY_TERMS
from whyso.language.updates import may_correct, restates
from whyso.recall.candidates import Candidate, best_first
from whyso.recall.question import Question

_DIGIT = re.compile(r"\d")
_OUTDATED_AMONG = 3
_UPDATES_AMONG = 10
# The least share of the older message's score that an update must have earned for itself.
_WHEN_LINKED = 0.5
_WHEN_ONLY_RESTATED = 0.4


def put_updates_first(question: Question, found: Mapping[str, Candidate], lead: float) -> None:
    if not lead or question.period or not question.wants_the_latest:
        return
    _put_later_statements_first(question, found, lead)
    best = best_first(c for c in found.values() if c.kind == "memory" and c.score > 0)[:_UPDATES_AMONG]
    # The oldest first, so that the last of a chain ends on top.
    for earlier in sorted(best[:_OUTDATED_AMONG], key=_when):
        facts = [found[claim.fact] for claim in earlier.claims if claim.fact in found]
        if earlier.caveats or any(fact.belief and fact.belief.standing == "permanent" for fact in facts):
            continue  # the rules for facts have spoken
        to_beat = max(each.score for each in (earlier, *facts))
        for later in best:
            if later.score <= to_beat and _updates(later, earlier, question, found):
                later.add("newer", to_beat * (1 + lead) - later.score)


def _put_later_statements_first(question: Question, found: Mapping[str, Candidate], lead: float) -> None:
    """What is stated outright in free words has no topic by which the rules for facts could replace it."""
    stated = (c for c in found.values() if c.is_verbatim and c.status == "active" and c.score > 0)
    best = best_first(stated)[:_UPDATES_AMONG]
    earned = {fact.id: fact.score for fact in best}
    for earlier in sorted(best[:_OUTDATED_AMONG], key=_last_said):
        if earlier.belief and earlier.belief.standing == "permanent":
            continue
        to_beat = max(each.score for each in (earlier, *(found.get(e.memory, earlier) for e in earlier.evidence)))
        for later in best:
            is_close = earned[later.id] >= _WHEN_ONLY_RESTATED * earned[earlier.id] and later.score <= to_beat
            is_later = _last_said(later) > _last_said(earlier)
            if is_close and is_later and may_correct(later.text, earlier.text, set(question.terms)):
                later.add("newer", to_beat * (1 + lead) - later.score)


def _last_said(fact: Candidate) -> float:
    return max((each.at.timestamp() for each in fact.evidence if each.at), default=float("-inf"))


def _updates(later: Candidate, earlier: Candidate, question: Question, found: Mapping[str, Candidate]) -> bool:
    share = later.score / (earlier.score - earlier.signals.get("newer", 0))
    if later.id in earlier.updates:
        return share >= _WHEN_LINKED and any(later is update for update in earlier.later(found))
    return (
        share >= _WHEN_ONLY_RESTATED
        and later.role == "user"
        and later.status != "superseded"
        and later.voice == earlier.voice
        and _follows(later, earlier)
        and all(not QUANTITY_TERMS.isdisjoint(each.terms) or _DIGIT.search(each.text) for each in (later, earlier))
        and restates(later.text, earlier.text, set(question.terms))
    )


def _when(memory: Candidate) -> tuple[float, int]:
    return memory.at.timestamp() if memory.at else float("-inf"), memory.seq or 0


def _follows(later: Candidate, earlier: Candidate) -> bool:
    is_in_order = later.session_id == earlier.session_id or (later.at and earlier.at and later.at != earlier.at)
    return bool(is_in_order) and _when(later) > _when(earlier)
