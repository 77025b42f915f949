"""The compare stage: the situations that a new fact bears on, and what it does to the facts nearest to it."""

import math
import re
from collections import OrderedDict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from whyso.beliefs.claims import claim_from_row
from whyso.beliefs.settlement import Link, Settlement
from whyso.graph.connection import Graph, Row, Transaction
from whyso.graph.edges import add_associations
from whyso.ingest.marks import Batch
from whyso.ingest.notice import Noticer
from whyso.language.endings import ends_something, gives_another_value
from whyso.language.statements.explicit import is_negated
from whyso.language.support import shortfall
from whyso.noticer.relations import Relations, Said
from whyso.noticer.situations import Situations
from whyso.rules import tiers
from whyso.rules.beliefs import as_said
from whyso.rules.claims import Claim, conflicts, restates, share_a_scope
from whyso.rules.identity import digest
from whyso.vectors.embedder import Embedder
from whyso.vectors.index import VectorIndex
from whyso.vectors.store import Scope

# The log-odds of a change, fitted on bench/people/tuning. docs/benchmarks.md says how well they do.
_BY_MODEL, _BY_COSINE, _BY_CHANGE, _BY_VALUE, _BY_NEAREST, _PRIOR = 0.67, 6.7, 2.0, 0.85, 2.0, -6.1
_SURE, _POSSIBLE = 0.5, -1.5
_FEELINGS = ("preference", "other")  # people like many things at once, so one ends only when it is taken back
_LEAST_CHANCE = 0.1  # by the model alone, which can tell "my sister" from "my brother" where a cosine cannot
_REPEATS, _CONFLICTS, _SAME_THING, _ALIKE = 0.9, 0.85, 0.65, 0.45
_ADDS = re.compile(r"(?i)\b(?:also|too|as well|another|second|used to|in (?:19|20)\d\d)\b")
_BANS = re.compile(r"(?i)\b(?:never|don['’]?t|do not)\b(?!.*\b(?:any ?more|any longer))")
_WEEKDAY = re.compile(r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?")
_WORD, _NAME = re.compile(r"[a-z]+"), re.compile(r"\b[A-Z][a-z]+")
_AROUND = 150  # characters on each side of a quote
_VECTORS_KEPT = 4096
_SEARCHED = 64  # memories are among them
_SHORTLISTED, _COMPARED = 10, 3

Verdict = Link | Literal["unsure"]


class CompareStage:
    name = "compare"

    def __init__(
        self,
        graph: Graph,
        index: VectorIndex,
        noticer: Noticer,
        base: Callable[[], Embedder],
        situations: Situations | None,
    ) -> None:
        self._situations = situations
        self._graph = graph
        self._index = index
        self._noticer = noticer
        self._base = base  # a threshold belongs to one embedder, so this is always the default
        self._embedded: OrderedDict[str, np.ndarray] = OrderedDict()

    def prepare(self) -> None:
        """The facts that reach it have their vectors."""

    def process(self, batch: Batch) -> None:
        for space, items in batch.items():
            ids, situated, verdicts = [item.id for item in items], list[Row](), list[tuple[Verdict, Claim, Claim]]()
            if situations := self._situations:
                said = _Wordings(self._graph, self._vector_of)
                for fact in said.of(ids):
                    weights = situations.of_a_fact(*said.vectors(fact)) if self._base().understands(fact.text) else {}
                    situated.append({"id": fact.fact, "weights": weights})
                verdicts = list(self._verdicts(space, said, {item.id for item in items if not item.again}))
            self._graph.write(space, partial(self._commit, space, ids, situated, verdicts))

    def _vector_of(self, text: str) -> np.ndarray:
        """An import meets the same earlier facts in batch after batch."""
        if (key := digest(text)) not in self._embedded:
            self._embedded[key] = self._base().embed_documents([text])[0]
        self._embedded.move_to_end(key)
        if len(self._embedded) > _VECTORS_KEPT:
            self._embedded.popitem(last=False)
        return self._embedded[key]

    def _verdicts(self, space: str, said: "_Wordings", new: set[str]) -> Iterator[tuple[Verdict, Claim, Claim]]:
        """The later fact looks back. An old conversation may arrive late, so the facts after it look again."""
        near = self._nearest(space, said, new)
        after = [[other for other in others if _may_follow(other, own)][:_COMPARED] for own, others in near]
        near += self._nearest(space, said, {other.fact for others in after for other in others if other.fact} - new)
        for later, others in near:
            earlier = [other for other in others if _may_follow(later, other)][:_SHORTLISTED]
            earlier = sorted(earlier, key=partial(said.likeness, later), reverse=True)[:_COMPARED]
            if (
                new.intersection(each.fact for each in (later, *earlier))
                and earlier
                and (model := self._noticer.relations())
            ):
                yield from _judged_in_turn(model, said, later, earlier)

    def _nearest(self, space: str, said: "_Wordings", ids: set[str]) -> list[tuple[Claim, list[Claim]]]:
        store = self._index.store
        vectors = store.vectors_of(sorted(ids)) if ids else {}
        searched = store.search(list(vectors.values()), Scope(space), _SEARCHED) if vectors else []
        near = [[each.item for each in matches if each.item.startswith("f_")] for matches in searched]
        said.of([*vectors, *(other for others in near for other in others)])  # in one read
        return [(own, said.of(others)) for fact, others in zip(vectors, near, strict=True) for own in said.of([fact])]

    def _commit(
        self,
        space: str,
        ids: list[str],
        situated: list[Row],
        verdicts: list[tuple[Verdict, Claim, Claim]],
        transaction: Transaction,
    ) -> None:
        if self._situations and situated:
            transaction.run("link/situate", space=space, names=self._situations.names, facts=situated)
        settlement = Settlement(transaction, space, "noticer")
        for verdict, *pair in verdicts:
            fresh = {claim.id: claim for claim in settlement.claims_in({each.slot for each in pair})}
            later, earlier = (fresh.get(each.id) for each in pair)
            if not later or not earlier:  # erased meanwhile
                continue
            if verdict != "unsure":
                settlement.link(verdict, [(later, earlier)])
            else:
                ends = [(later.memory, earlier.memory), (later.fact or "", earlier.fact or "")]
                add_associations(
                    transaction, space, [e for new, old in ends for e in tiers.associate(new, [old], "update")]
                )
        settlement.commit()
        transaction.run("pending/clear", stage=self.name, ids=ids)


class _Wordings:
    """The claim that words each fact, and the words around it. Each is read once."""

    def __init__(self, graph: Graph, vector_of: Callable[[str], np.ndarray]) -> None:
        self._graph, self._vector = graph, vector_of
        self._claims: dict[str, Claim | None] = {}
        self._among: dict[str, str] = {}

    def of(self, facts: list[str]) -> list[Claim]:
        if unread := set(facts) - self._claims.keys():
            self._claims |= dict.fromkeys(unread)
            for row in self._graph.run("notice/wordings", ids=list(unread), around=_AROUND):
                self._claims[row["id"]] = replace(claim_from_row(row["claim"]), fact=row["id"])
                self._among[row["claim"]["id"]] = row["among"]
        return [claim for fact in dict.fromkeys(facts) if (claim := self._claims[fact])]

    def in_place(self, claim: Claim) -> Said:
        among, start = self._among[claim.id], min(claim.start, _AROUND)
        return Said(among[:start], _as_spoken(claim), among[start + claim.end - claim.start :])

    def vectors(self, claim: Claim) -> tuple[np.ndarray, np.ndarray]:
        """Of its own words, and of those that it was said among."""
        return self._vector(_as_spoken(claim)), self._vector(self._among[claim.id])

    def likeness(self, one: Claim, other: Claim) -> float:
        """The mean of the four cosines between their vectors."""
        return float(np.mean(self.vectors(one), 0) @ np.mean(self.vectors(other), 0))


def _may_follow(later: Claim, earlier: Claim) -> bool:
    """People change their own words. What the patterns or the owner have settled is left as it is."""
    return (
        "noticed" in (later.method, earlier.method)
        and later.memory != earlier.memory
        and as_said(later) > as_said(earlier)
        and later.authority in ("owner", "user")
        and earlier.speaker in (later.speaker, None)
        and earlier.predicate != "did"
        and share_a_scope(later, earlier)
        and not (earlier.valid_to and later.said_at and earlier.valid_to <= later.said_at)
        and not any(one.is_late and other.authority == "owner" for one, other in ((later, earlier), (earlier, later)))
        and not (restates(later, earlier) or earlier.id in later.linked_claims)
        and not (conflicts(later, earlier) and later.change)
    )


def _judged_in_turn(
    model: Relations, said: _Wordings, later: Claim, nearest: list[Claim]
) -> Iterator[tuple[Verdict, Claim, Claim]]:
    """A change is most often to the nearest fact. If so, the next may be another wording or value of that one."""
    replaced = list[Claim]()
    for earlier in nearest:
        is_nearest = earlier is nearest[0] or any(said.likeness(earlier, each) >= _ALIKE for each in replaced)
        if verdict := _judged(model, said, later, earlier, is_nearest):
            yield verdict, later, earlier
        replaced += [earlier] * (verdict == "outdates")


def _judged(model: Relations, said: _Wordings, later: Claim, earlier: Claim, is_nearest: bool) -> Verdict | None:
    """In doubt, both stand."""
    odds = model.between(said.in_place(earlier), said.in_place(later))
    chance = min(odds["replaces"] + odds["conflicts"], 0.999)
    is_the_same_thing = said.vectors(earlier)[0] @ said.vectors(later)[0] >= _SAME_THING
    if chance < _LEAST_CHANCE:
        is_a_repeat = odds["repeats"] >= _REPEATS and is_the_same_thing and _adds_nothing(later, earlier)
        return "repeats" if is_a_repeat else None
    if odds["conflicts"] >= _CONFLICTS and is_the_same_thing:
        return "disputes"
    score = _PRIOR + _BY_MODEL * math.log(chance / (1 - chance)) + _BY_COSINE * said.likeness(later, earlier)
    score += _BY_CHANGE * later.change + _BY_VALUE * gives_another_value(later.text, earlier.text)
    score += _BY_NEAREST * is_nearest
    if earlier.kind in _FEELINGS and not ends_something(later.quote):
        return None
    if score >= _SURE and odds["conflicts"] < _CONFLICTS and _can_replace(later, earlier):
        return "outdates"
    return "unsure" if score >= _POSSIBLE else None


def _can_replace(later: Claim, earlier: Claim) -> bool:
    """What holds whatever the odds are."""
    is_in_order = later.session == earlier.session or (earlier.said_at is not None and later.said_at != earlier.said_at)
    new_words = set(_WORD.findall(later.text.lower())) - set(_WORD.findall(earlier.text.lower()))
    return (
        is_in_order
        and earlier.cardinality != "fixed"  # a birthday does not change, whatever other date has moved
        and any(later.change or not _WEEKDAY.fullmatch(word) for word in new_words)  # a second weekday may only add
        and not _ADDS.search(later.quote)
        and not all(each.kind == "rule" and _BANS.search(each.text) for each in (later, earlier))
        and (earlier.kind != "health" or later.kind == "health" or ends_something(later.quote))  # the costliest to lose
    )


def _adds_nothing(later: Claim, earlier: Claim) -> bool:
    """Only the earlier wording will be shown, so the later may bring no name, number, date or denial of its own."""
    is_alike = (later.due, later.kind, is_negated(later.text)) == (earlier.due, earlier.kind, is_negated(earlier.text))
    names = [_NAME.findall(each.text) for each in (later, earlier)]
    has_other_roles = sorted(names[0]) == sorted(names[1]) and names[0] != names[1]  # who reports to whom
    return is_alike and not has_other_roles and not shortfall(later.text, earlier.text, share=0.4)


def _as_spoken(claim: Claim) -> str:
    """The encoder has learnt from people's own words, in which they are not "User"."""
    if claim.method == "noticed":
        return claim.text
    return re.sub(r"^User(?:('s)|( and others))?", lambda who: "my" if who[1] else "we" if who[2] else "i", claim.text)
