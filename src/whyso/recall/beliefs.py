"""What is believed, applied to what was found: the current fact leads, and outdated words are marked."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from whyso.beliefs.facts import Facts, View
from whyso.language.terms import terms_of
from whyso.model.recall import Via
from whyso.recall.candidates import FORGOTTEN, Candidate, QuotedClaim

_STANDING = {"provisional": 0.05, "crystallized": 0.2, "permanent": 0.25}
_TRUST = 0.8  # for each point above or below a user's word
_USUAL_TRUST = 0.7
_OUTDATED = -0.4
_FROM_A_PASSING_MENTION = 0.5
_MOST_OF_THE_TEXT = 0.6


class BeliefLayer:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts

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
                yield current, candidate.score * share, Via(anchor=candidate.id, edge=edge, weight=1, reason=reason)
            for rival in self._facts.rivals(current):
                via = Via(anchor=candidate.id, edge="CONTRADICTS", weight=1, reason="the other side")
                yield rival, candidate.score * share, via

    def _weigh(self, candidate: Candidate) -> None:
        if candidate.belief and candidate.status != "superseded":
            candidate.scale("standing", _STANDING[candidate.belief.standing])
            candidate.scale("trust", _TRUST * min(candidate.belief.trust - _USUAL_TRUST, 0.15))
        elif candidate.status == "superseded":
            share = max((self._share(candidate, claim) for claim in candidate.claims), default=1)
            candidate.scale("outdated", _OUTDATED * (share == 1))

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
        candidate.evidence = view.evidence
        candidate.replaced = [old.claims[0] for other in view.state.replaces if (old := self._facts.get(other))]
        candidate.is_verbatim = view.claims[0]["method"] == "explicit"
        return True

    def _dress_memory(self, memory: Candidate) -> bool:
        views = {claim: view for claim in memory.claims if (view := self._facts.get(claim.fact))}
        forgotten = {(c.start, c.end) for c, view in views.items() if view.state.status == "retracted"}
        for claim, view in views.items():
            current = self._facts.current(view)
            if current.text != view.text and current.state.status != "retracted":
                memory.status = "superseded"
                memory.caveats.append(("outdated; now", current.text))
            elif rivals := self._facts.rivals(view):
                memory.status = memory.status if memory.status == "superseded" else "contested"
                memory.caveats += [("contested by", rival.text) for rival in rivals]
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
        return self._share(memory, claim) == 1 and len(set(terms_of(memory.text)) - set(terms_of(view.text))) <= (
            0 if view.claims[0]["method"] != "rule" else 1
        )

    @staticmethod
    def _share(memory: Candidate, claim: QuotedClaim) -> float:
        return 1 if claim.end - claim.start >= _MOST_OF_THE_TEXT * len(memory.text) else _FROM_A_PASSING_MENTION
