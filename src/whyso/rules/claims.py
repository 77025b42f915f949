"""Claims: what one source asserted once. Facts are worked out from them, and from nothing else."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal

from whyso.model.facts import Authority, FactKind, Method

# many: values add up (likes). one: a later value replaces (lives in). fixed: another value means an error (birthday).
Cardinality = Literal["many", "one", "fixed"]
REGION, PROVINCE, MAKE = "region", "province", "make"
OPEN = "open"  # the family of a name that whyso does not know: it may be a district, a model or a speciality
_SIZES = {OPEN: 0, None: 0, MAKE: 0, PROVINCE: 1, REGION: 2}
_VERSION = re.compile(r"(\S+) v?(\d[\d.]*)")
UNBELIEVED = "none"  # `retracted_as` of a claim that never became a fact


@dataclass(frozen=True, kw_only=True)
class Meaning:
    text: str
    predicate: str | None = None
    value: str | None = None
    topic: str  # claims on one subject and topic can bear on each other
    value_key: str = ""  # the value's terms; empty means any value
    family: str | None = None  # only values of one family displace each other: two databases, two cities
    cardinality: Cardinality = "many"
    negated: bool = False
    change: bool = False  # the words state a change: "moved to", "no longer"
    replaces: str | None = None  # the value key after "switched from"
    tentative: bool = False  # too slight to be a fact, unless it bears on another
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    is_about_the_work: bool = False  # it holds only in the project in which it is said

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(self.value_key.split())


@dataclass(frozen=True, kw_only=True)
class Claim(Meaning):
    id: str
    slot: str  # its subject and topic
    subject: str
    subject_name: str

    memory: str
    start: int
    end: int
    quote: str
    method: Method
    authority: Authority
    speaker: str | None  # the entity of the person who spoke
    witness: str  # claims that share one are not independent
    session: str
    position: str
    said_at: datetime | None
    said_before: datetime | None = None  # of an undated statement: when it arrived
    trust: float | None = None  # what its source had come to, instead of its authority's

    kind: FactKind | None = None  # until the noticer has read it
    due: datetime | None = None  # when a plan is for
    said_in: str | None = None  # a project
    is_late: bool = False  # it was noticed only when the store was read again

    outdates: tuple[str, ...] = ()  # claims that the noticer is sure that it replaces
    contradicts: tuple[str, ...] = ()  # claims that a model or the owner set against it
    disputes: tuple[str, ...] = ()  # claims that reflection found it to conflict with
    repeats: tuple[str, ...] = ()  # claims that reflection found to say the same
    compatible: tuple[str, ...] = ()  # claims that the owner said can stand beside it
    linked_slots: tuple[str, ...] = ()  # where those are
    context: tuple[str, ...] = ()  # other memories that a model needed to read it
    overrides: bool = False  # the owner's ruling
    rewords: tuple[str, ...] = ()  # claims that it only gives the owner's better words to
    inherits: tuple[str, ...] = ()  # claims whose place it took when their note was edited
    permanent: bool = False
    archived: bool = False
    retracted_as: str | None = None  # the fact that it belonged to then
    helpful: int = 0
    unhelpful: int = 0
    fact: str | None = None  # the fact that it supports or echoes now

    @property
    def begins(self) -> datetime | None:
        """Unknown, if it had ended before it was said."""
        start = self.valid_from or self.said_at
        return None if start and self.valid_to and self.valid_to < start else start

    @property
    def linked_claims(self) -> tuple[str, ...]:
        return (*self.contradicts, *self.outdates, *self.disputes, *self.repeats)

    @property
    def project(self) -> str | None:
        return self.said_in if self.is_about_the_work else None

    @property
    def only_adds(self) -> bool:
        """Two such claims meet only if they have the same value."""
        return self.cardinality == "many" and not (self.negated or self.replaces or self.linked_slots)

    @property
    def is_about_self(self) -> bool:
        return self.speaker == self.subject

    @property
    def is_overheard(self) -> bool:
        """The assistant said it in passing."""
        return self.authority == "assistant" and self.method != "explicit"


def restates(claim: Claim, other: Claim) -> bool:
    return (
        other.id in claim.repeats
        or claim.id in other.repeats
        or (
            claim.slot == other.slot
            and claim.terms == other.terms
            and claim.negated == other.negated
            and claim.valid_to == other.valid_to
        )
    )


def share_a_scope(later: Claim, earlier: Claim) -> bool:
    """What holds in one project cannot outdate what was said elsewhere, nor be outdated from another project."""
    return later.project in (None, earlier.said_in) and (
        earlier.project is None or later.said_in in (None, earlier.project)
    )


def is_disputed(claim: Claim, other: Claim) -> bool:
    return other.id in claim.disputes or claim.id in other.disputes


def conflicts(later: Claim, earlier: Claim) -> bool:
    """Whether they cannot both hold at once."""
    if earlier.id in (*later.contradicts, *later.outdates) or later.id in earlier.contradicts:
        return True
    if later.slot != earlier.slot or (later.negated and earlier.negated):
        return False
    if later.negated or earlier.negated:
        # "No coffee" denies "coffee every day", but "no coffee after three" does not deny "coffee".
        denial, assertion = (later, earlier) if later.negated else (earlier, later)
        return denial.terms <= assertion.terms
    if later.terms <= earlier.terms or earlier.terms <= later.terms:  # one only says more than the other
        return False
    if later.replaces and set(later.replaces.split()) <= earlier.terms:
        return True
    return later.cardinality != "many" and _are_rivals(later, earlier) and not _are_one_version(later, earlier)


def _are_one_version(later: Claim, earlier: Claim) -> bool:
    """As in "Bootstrap 5.3 for the layout" and "Bootstrap v5.3 for the forms"."""
    new, old = (dict(_VERSION.findall(each.value_key)) for each in (later, earlier))
    return later.family in new.keys() & old and all(new[name] == old[name] for name in new.keys() & old)


def _are_rivals(later: Claim, earlier: Claim) -> bool:
    """Brooklyn may only say where in New York. A change leaves every value that is no broader than the new one."""
    if later.change and {later.family, earlier.family} <= _SIZES.keys():
        return _SIZES[later.family] >= _SIZES[earlier.family]
    return later.family == earlier.family != OPEN
