"""What follows from a set of claims. docs/beliefs.md has these rules as a table.

They are replayed in the order in which they were said, so the order in which they arrived cannot matter.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from whyso.model.facts import Status
from whyso.rules.claims import UNBELIEVED, Claim, conflicts, is_disputed, restates
from whyso.rules.trust import authority_of, rank

_LONG_AGO = timedelta(days=730)


@dataclass(eq=False)
class Belief:
    claims: list[Claim]
    valid_from: datetime | None
    valid_to: datetime | None
    echoes: list[Claim] = field(default_factory=list)
    successor: "Belief | None" = None
    predecessors: list["Belief"] = field(default_factory=list)
    rivals: list["Belief"] = field(default_factory=list)  # also those that have since been superseded

    @property
    def status(self) -> Status:
        if self.claims[0].retracted_as:
            return "retracted"
        if self.successor:
            return "superseded"
        if any(not rival.successor for rival in self.rivals):
            return "contested"
        return "archived" if all(claim.archived for claim in self.claims) else "active"

    @property
    def wording(self) -> Claim:
        """The owner's latest rewording, which rewords those before it too; or else what was said."""
        return max((self.as_said, *self.claims), key=lambda claim: len(claim.rewords))

    @property
    def as_said(self) -> Claim:
        """The earliest claim of the highest authority."""
        return max(self.claims, key=lambda claim: (not claim.rewords, not claim.tentative, rank(claim.authority)))

    @property
    def bears_on_another(self) -> bool:
        return bool(self.successor or self.predecessors or self.rivals)


class _Heard:
    """The beliefs so far, kept so that a claim is weighed only against those that it can bear on."""

    def __init__(self) -> None:
        self.beliefs: dict[Belief, int] = {}
        self._by_value: dict[frozenset[str], set[Belief]] = defaultdict(set)
        self._open: set[Belief] = set()
        self._far_reaching: set[Belief] = set()

    def note(self, belief: Belief, claim: Claim) -> None:
        self.beliefs.setdefault(belief, len(self.beliefs))
        self._by_value[claim.terms].add(belief)
        self._open.add(belief)
        self._far_reaching.update([] if claim.only_adds else [belief])

    def near(self, claim: Claim) -> list[Belief]:
        if claim.is_overheard:  # it may echo what has been replaced
            return list(self.beliefs)
        others = self._far_reaching if claim.only_adds else self._open
        others -= {belief for belief in others if belief.successor}
        return sorted(others | self._by_value[claim.terms], key=self.beliefs.__getitem__)


def settle(claims: Iterable[Claim]) -> list[Belief]:
    heard = _Heard()
    retracted, rewordings = defaultdict(list), []
    for claim in sorted(claims, key=as_said):
        if claim.retracted_as:
            retracted[claim.retracted_as].append(claim)
        elif claim.rewords:
            rewordings.append(claim)
        else:
            _hear(claim, heard)
    kept = [belief for belief in heard.beliefs if belief.bears_on_another or not belief.wording.tentative]
    kept += [
        Belief(group, group[0].begins, group[0].valid_to) for fact, group in retracted.items() if fact != UNBELIEVED
    ]
    for rewording in rewordings:  # it asserts nothing, and so stands or falls with what it rewords
        said = {*rewording.rewords}
        if own := next((b for b in kept if any(said & {c.id, *c.inherits} for c in b.claims if not c.rewords)), None):
            own.claims.append(rewording)
    return kept


def _hear(claim: Claim, heard: _Heard) -> None:
    beliefs = heard.near(claim)
    standing = [belief for belief in beliefs if _still_stands(belief, claim)]
    if echoed := _echoed(claim, beliefs if claim.is_overheard else standing):
        echoed.echoes.append(claim)
        return
    own = next((belief for belief in standing if _repeats(claim, belief)), None)
    opposed = [belief for belief in standing if belief is not own and _opposes(claim, belief, own)]
    if own:
        _add_evidence(own, claim)
    elif opposed or not _matters_only_in_conflict(claim):
        own = Belief([claim], claim.begins, claim.valid_to)
    else:
        return
    heard.note(own, claim)
    for other in opposed:
        # Reflection only suspects a conflict, so it retires nothing unless the speaker stated a change.
        is_stated = claim.change and claim.method != "noticed"  # its words may tell of another change
        is_certain = is_stated or claim.overrides or any(conflicts(claim, held) for held in other.claims)
        if is_certain and _is_history(claim, other) and len(own.claims) == 1:
            _supersede(own, by=other, at=other.valid_from)
        elif is_certain and supersedes(claim, other):
            _supersede(other, by=own, at=claim.begins)
        elif other not in own.rivals:
            own.rivals.append(other)
            other.rivals.append(own)


def supersedes(claim: Claim, belief: Belief) -> bool:
    """A stated change, or a later value of a single-valued predicate, from a source with the right to say so."""
    if claim.overrides:
        return True
    if not _has_the_right(claim, belief):
        return False
    if any(held.id in claim.outdates for held in belief.claims):
        return True
    if claim.valid_to and not claim.due:  # what holds for a while suspends nothing, but a plan can be moved
        return False
    return claim.change or (claim.cardinality == "one" and _is_known_to_follow(claim, belief.claims[-1]))


def _has_the_right(claim: Claim, belief: Belief) -> bool:
    if claim.is_overheard or any(held.permanent for held in belief.claims):
        return False
    if any(held.is_about_self for held in belief.claims):
        return claim.is_about_self
    stronger = [held for held in belief.claims if rank(held.authority) > rank(claim.authority)]
    return all(claim.speaker and held.speaker == claim.speaker for held in stronger)


def _add_evidence(belief: Belief, claim: Claim) -> None:
    """An agent's date must not postpone what a person says is so already."""
    is_stronger = rank(claim.authority) > rank("assistant") >= rank(authority_of(belief.claims))
    if is_stronger and claim.begins and belief.valid_from:
        belief.valid_from = min(belief.valid_from, claim.begins)
    belief.claims.append(claim)


def _repeats(claim: Claim, belief: Belief) -> bool:
    return any(restates(claim, held) for held in belief.claims)


def _echoed(claim: Claim, beliefs: list[Belief]) -> Belief | None:
    """The assistant repeating a belief is no evidence for it. It says more if it names what the belief replaces."""
    if rank(claim.authority) > rank("assistant") or (claim.contradicts and not claim.is_overheard):
        return None
    repeated = (belief for belief in reversed(beliefs) if _repeats(claim, belief))
    return next((b for b in repeated if claim.is_overheard or not b.wording.tentative), None)


def _opposes(claim: Claim, belief: Belief, own: Belief | None) -> bool:
    if claim.is_overheard and (belief.wording.tentative or rank(authority_of(belief.claims)) <= rank("assistant")):
        return False
    held_ids = {held.id for held in belief.claims} if own or claim.compatible else set()
    if any(held_ids.intersection(ours.compatible) for ours in (claim, *(own.claims if own else ()))):
        return False
    is_known_rival = own is not None and belief in own.rivals
    return is_known_rival or any(conflicts(claim, held) or is_disputed(claim, held) for held in belief.claims)


def _matters_only_in_conflict(claim: Claim) -> bool:
    return claim.is_overheard or (claim.tentative and claim.negated and claim.change)


def _still_stands(belief: Belief, claim: Claim) -> bool:
    ended_before = belief.valid_to and claim.begins and belief.valid_to <= claim.begins
    starts_after = claim.valid_to and belief.valid_from and claim.valid_to <= belief.valid_from
    return not (belief.successor or ended_before or starts_after)


def _is_history(claim: Claim, belief: Belief) -> bool:
    """ "I moved to Lisbon in 2010", said today, tells of a time before the present belief."""
    if claim.overrides or not claim.valid_from or claim.valid_to or not belief.valid_from:
        return False
    margin = timedelta() if belief.claims[0].valid_from else _LONG_AGO
    return claim.valid_from < belief.valid_from - margin and claim.cardinality != "fixed"


def _is_known_to_follow(claim: Claim, earlier: Claim) -> bool:
    if claim.said_at and earlier.said_at and claim.said_at != earlier.said_at:
        return True
    if claim.said_at and earlier.said_before and claim.said_at > earlier.said_before:
        return True
    return claim.session == earlier.session and claim.memory != earlier.memory


def _supersede(old: Belief, by: Belief, at: datetime | None) -> None:
    if old.successor:
        return
    end = max(filter(None, (at, old.valid_from)), default=None)
    old.successor, old.valid_to = by, end
    if old.predecessors and end and by.valid_from and len(by.claims) == 1:
        by.valid_from = max(by.valid_from, end)  # or it would overlap the period before
    by.predecessors.append(old)


def as_said(claim: Claim) -> tuple[object, ...]:
    moment = claim.said_at.timestamp() if claim.said_at else float("-inf")
    return (moment, claim.session, claim.position, claim.start, claim.id)
