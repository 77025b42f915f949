"""What is believed, applied to what was found: the current fact leads, and outdated words are marked."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from whyso.beliefs.facts import Facts, View
from whyso.graph.connection import Row
from whyso.language.quantities import QUANTITY_TERMS
from whyso.language.terms import terms_of
from whyso.language.updates import may_correct, restates
from whyso.model.recall import Via
from whyso.recall.candidates import CONTESTED_BY, FORGOTTEN, Candidate, QuotedClaim, best_first
from whyso.recall.question import Question

_STANDING = {"provisional": 0.05, "crystallized": 0.2, "permanent": 0.25}
_TRUST = 0.8  # for each point above or below a user's word
_USUAL_TRUST = 0.7
_OUTDATED = -0.4
_FROM_A_PASSING_MENTION = 0.5
_MOST_OF_THE_TEXT = 0.6

_DIGIT = re.compile(r"\d")
_OUTDATED_AMONG = 3
_UPDATES_AMONG = 10
# The least share of the older message's score that an update must have earned for itself.
_WHEN_LINKED = 0.5
_WHEN_ONLY_RESTATED = 0.4


class BeliefLayer:
    def __init__(self, facts: Facts, wants_the_latest: bool = True) -> None:
        self._facts = facts
        self._wants_the_latest = wants_the_latest

    def admit(self, candidates: list[Candidate]) -> list[Candidate]:
        """Those that hold at the time asked about, each with its standing. What was forgotten is left out."""
        ids = [c.id for c in candidates if c.kind == "fact"] + [q.fact for c in candidates for q in c.claims]
        self._facts.load(ids)
        return [c for c in candidates if (self._dress_fact(c) if c.kind == "fact" else self._dress_memory(c))]

    def pass_to_current(self, found: dict[str, Candidate], load: Callable[[Iterable[str]], object]) -> None:
        """A match on evidence, on an outdated fact or on a rival is a match on what is believed now."""
        offers = [offer for candidate in found.values() if candidate.score > 0 for offer in self._offers(candidate)]
        load(view.id for view, _, _ in offers)
        for view, score, via in offers:
            if (fact := found.get(view.id)) and score > fact.score:
                fact.via = via if fact.score < score / 2 else None
                fact.add("belief", score - fact.score)
        for candidate in found.values():
            self._weigh(candidate)

    def _offers(self, candidate: Candidate) -> Iterable[tuple[View, float, Via]]:
        quoted = [(claim.fact, self._share(candidate, claim)) for claim in candidate.claims]
        for fact, share in quoted if candidate.kind == "memory" else [(candidate.id, 1.0)]:
            view = self._facts.get(fact)
            if not view or view.state.status == "retracted":
                continue
            current = self._facts.current(view)
            if current.id != candidate.id:
                edge, reason = (
                    ("EVIDENCED_BY", "drawn from it") if current is view else ("SUPERSEDES", "what is true now")
                )
                share *= 1 if current is view or self._wants_the_latest else _FROM_A_PASSING_MENTION
                yield current, candidate.score * share, Via(anchor=candidate.id, edge=edge, weight=1, reason=reason)
            for rival in self._facts.rivals(current):
                via = Via(anchor=candidate.id, edge="CONTRADICTS", weight=1, reason="the other side")
                yield rival, candidate.score * share, via

    def _weigh(self, candidate: Candidate) -> None:
        if candidate.belief and candidate.status != "superseded":
            candidate.scale("standing", _STANDING[candidate.belief.standing])
            candidate.scale("trust", _TRUST * min(candidate.belief.trust - _USUAL_TRUST, 0.15))
        elif candidate.status == "superseded" and self._wants_the_latest:
            share = max((self._share(candidate, claim) for claim in candidate.claims), default=1)
            candidate.scale("outdated", _OUTDATED * (share == 1))
            views = (self._facts.get(claim.fact) for claim in candidate.claims if self._share(candidate, claim) == 1)
            replaced = [self._facts.current(view) is not view for view in views if view]
            candidate.is_only_outdated = bool(replaced) and all(replaced)

    def _dress_fact(self, candidate: Candidate) -> bool:
        view = self._facts.get(candidate.id)
        if not view or view.state.status == "retracted":
            return False
        fact = candidate.belief = self._facts.record(view)
        candidate.text, candidate.status, candidate.at, candidate.sources = (
            fact.text,
            fact.status,
            fact.valid_from,
            fact.sources,
        )
        candidate.evidence, candidate.said_in = view.evidence, {claim["said_in"] for claim in view.claims}
        candidate.replaced = [old.claims[0] for other in view.state.replaces if (old := self._facts.get(other))]
        candidate.is_verbatim = view.claims[0]["method"] in ("explicit", "noticed")
        candidate.is_clause = all(claim["method"] == "noticed" for claim in view.claims)
        wording = view.claims[0]
        if (
            wording["method"] == "rule"
            and wording["authority"] == "user"
            and _says_no_more(wording["quote"], fact.text)
        ):
            candidate.own_words = wording["quote"]
        if fact.kind == "rule" and fact.status in ("active", "archived"):
            candidate.instruction = next(filter(None, map(_owners_words, view.claims)), None)
        return True

    def _dress_memory(self, memory: Candidate) -> bool:
        views = {claim: view for claim in memory.claims if (view := self._facts.get(claim.fact))}
        forgotten = {(c.start, c.end) for c, view in views.items() if view.state.status == "retracted"}
        memory.holds_what_binds = any(view.state.kind in ("rule", "health") for view in views.values())
        for claim, view in views.items():
            current = self._facts.current(view)
            if current.text != view.text and current.state.status != "retracted":
                memory.status = "superseded"
                memory.caveats.append(("outdated; now", current.text))
            elif rivals := self._facts.rivals(view):
                memory.status = memory.status if memory.status == "superseded" else "contested"
                memory.caveats += [(CONTESTED_BY, rival.text) for rival in rivals]
                memory.restated_by = view.id if self._is_only_this(memory, claim, view) else None
            elif view.state.status != "retracted" and self._is_only_this(memory, claim, view):
                memory.restated_by = view.id
            elif (until := view.state.valid_to) and memory.at and memory.at < until <= self._facts.moment:
                memory.caveats.append((f"ended on {until.date()}", view.text))
        for start, end in sorted(forgotten, reverse=True):
            memory.text = memory.text[:start] + FORGOTTEN + memory.text[end:]
        if forgotten:
            memory.terms = terms_of(memory.text.replace(FORGOTTEN, " "))
            memory.claims = [replace(c, start=0, end=0) for c, v in views.items() if v.state.status != "retracted"]
        return not forgotten or bool(memory.terms)

    def _is_only_this(self, memory: Candidate, claim: QuotedClaim, view: View) -> bool:
        """Whether the fact says all that the memory does, give or take a word."""
        said = memory.text[claim.start : claim.end] if view.claims[0]["rewords"] else view.text
        return self._share(memory, claim) == 1 and len(set(terms_of(memory.text)) - set(terms_of(said))) <= (
            0 if view.claims[0]["method"] != "rule" else 1
        )

    @staticmethod
    def _share(memory: Candidate, claim: QuotedClaim) -> float:
        is_most_of_it = claim.end - claim.start >= _MOST_OF_THE_TEXT * len(memory.text)
        return 1 if is_most_of_it or claim.fact == memory.matched_by else _FROM_A_PASSING_MENTION


def _says_no_more(quote: str, text: str) -> bool:
    return len(set(terms_of(quote)) - set(terms_of(text))) <= 1


def _owners_words(claim: Row) -> str | None:
    """Nobody else's words are ever given as an instruction, nor a model's or an agent's rewording of theirs."""
    is_the_owner = claim["authority"] == "owner" or (claim["authority"], claim["role"]) == ("user", "user")
    is_another = claim["authority"] != "owner" and (claim["speaker"] or "user").lower() != "user"
    if not is_the_owner or is_another or claim["is_unapproved"] or claim["method"] == "model":
        return None
    return str(claim["text" if claim["method"] == "noticed" or claim["authority"] == "owner" else "quote"])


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
    stated = (c for c in found.values() if c.is_verbatim and not c.is_clause and c.status == "active" and c.score > 0)
    best = best_first(stated)[:_UPDATES_AMONG]
    earned = {fact.id: fact.earned for fact in best}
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
    share = later.score / (earlier.earned - earlier.signals.get("newer", 0) or 1)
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
