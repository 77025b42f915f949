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
from whyso.noticer.encoder import Encoder
from whyso.noticer.situations import Situations
from whyso.rules import tiers
from whyso.rules.beliefs import as_said
from whyso.rules.claims import Claim, conflicts, restates, share_a_scope
from whyso.rules.identity import digest
from whyso.vectors.embedder import Embedder
from whyso.vectors.index import VectorIndex
from whyso.vectors.store import Scope

# The log-odds of a change, fitted on bench/people/tuning. docs/benchmarks.md says how well they do.
_BY_ENCODER, _BY_COSINE, _BY_KIND, _PRIOR = 0.71, 13.2, 0.68, -4.4
_SURE, _POSSIBLE = 0, -0.5
_FEELINGS, _UNLESS_TAKEN_BACK = ("preference", "other"), 3  # people like many things at once
_LEAST_CHANCE = 0.05  # by the encoder alone, which can tell "my sister" from "my brother" where a cosine cannot
_LEAST_FOR_A_RULE = 0.25  # rules on one subject sound alike, and each says "from now on"
_REPEATS, _CONFLICTS, _SAME_THING = 0.9, 0.85, 0.65
_ADDS = re.compile(r"(?i)\b(?:also|too|as well|another|second|used to|in (?:19|20)\d\d)\b")
_BANS = re.compile(r"(?i)\b(?:never|don['’]?t|do not)\b(?!.*\b(?:any ?more|any longer))")
_WORD, _NAME = re.compile(r"[a-z]+"), re.compile(r"\b[A-Z][a-z]+")
_AROUND = 150  # characters on each side of a quote
_VECTORS_KEPT = 4096
_SEARCHED = 64  # memories are among them
_COMPARED = 3  # of the earlier facts, and of the later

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
            encoder, situations = self._noticer.encoder(), self._situations
            ids, situated, verdicts = [item.id for item in items], list[Row](), list[tuple[Verdict, Claim, Claim]]()
            if encoder and situations:
                near = self._nearest(space, [item.id for item in items if not item.again])
                said = _Wordings(self._graph, self._vector_of, {*ids, *(o for others in near.values() for o in others)})
                for fact in (said.claims[each] for each in ids if each in said.claims):
                    weights = situations.of_a_fact(*said.vectors(fact)) if self._base().understands(fact.text) else {}
                    situated.append({"id": fact.fact, "weights": weights})
                pairs = {(later.id, earlier.id): (later, earlier) for later, earlier in _pairs(near, said.claims)}
                verdicts = [(verdict, *pair) for pair in pairs.values() if (verdict := _judged(encoder, said, *pair))]
            self._graph.write(space, partial(self._commit, space, ids, situated, verdicts))

    def _vector_of(self, text: str) -> np.ndarray:
        """An import meets the same earlier facts in batch after batch."""
        if (key := digest(text)) not in self._embedded:
            self._embedded[key] = self._base().embed_documents([text])[0]
        self._embedded.move_to_end(key)
        if len(self._embedded) > _VECTORS_KEPT:
            self._embedded.popitem(last=False)
        return self._embedded[key]

    def _nearest(self, space: str, ids: list[str]) -> dict[str, list[str]]:
        store = self._index.store
        vectors = store.vectors_of(ids)
        searched = store.search(list(vectors.values()), Scope(space), _SEARCHED) if vectors else []
        found = dict(zip(vectors, searched, strict=True))
        return {fact: [each.item for each in matches if each.item.startswith("f_")] for fact, matches in found.items()}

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
    """The claim that words each of some facts."""

    def __init__(self, graph: Graph, vector_of: Callable[[str], np.ndarray], ids: set[str]) -> None:
        rows = graph.run("notice/wordings", ids=list(ids), around=_AROUND)
        self.claims = {row["id"]: replace(claim_from_row(row["claim"]), fact=row["id"]) for row in rows}
        self.among = {row["claim"]["id"]: row["among"] for row in rows}
        self._vector = vector_of

    def vectors(self, claim: Claim) -> tuple[np.ndarray, np.ndarray]:
        """Of its own words, and of those that it was said among."""
        return self._vector(_as_spoken(claim)), self._vector(self.among[claim.id])


def _pairs(near: dict[str, list[str]], claims: dict[str, Claim]) -> Iterator[tuple[Claim, Claim]]:
    """The later claim first. It looks both ways, since an old conversation may arrive after a newer one."""
    for fact in near.keys() & claims.keys():
        own, others = claims[fact], [claims[other] for other in dict.fromkeys(near[fact]) if other in claims]
        yield from [(own, other) for other in others if _may_follow(own, other)][:_COMPARED]
        yield from [(other, own) for other in others if _may_follow(other, own)][:_COMPARED]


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


def _judged(encoder: Encoder, said: _Wordings, later: Claim, earlier: Claim) -> Verdict | None:
    """In doubt, both stand."""
    odds = encoder.relate(_as_spoken(earlier), _as_spoken(later))
    chance = min(odds["replaces"] + odds["conflicts"], 0.999)
    if chance < _LEAST_CHANCE and odds["repeats"] < _REPEATS:
        return None
    cosine, in_context = (float(said.vectors(earlier)[0] @ each) for each in said.vectors(later))
    if odds["repeats"] >= _REPEATS and chance < _LEAST_CHANCE:
        return "repeats" if cosine >= _SAME_THING and _adds_nothing(later, earlier) else None
    if earlier.kind == "rule" and chance < _LEAST_FOR_A_RULE:
        return None
    score = _PRIOR + _BY_ENCODER * math.log(chance / (1 - chance)) + _BY_COSINE * in_context
    score += _BY_KIND * (later.kind == earlier.kind)
    is_in_order = later.session == earlier.session or (earlier.said_at and later.said_at != earlier.said_at)
    ends = ends_something(later.quote, said.among[later.id])
    if earlier.kind in _FEELINGS and not ends_something(later.quote, later.quote):
        score -= _UNLESS_TAKEN_BACK
    is_told = (ends or gives_another_value(later.text, earlier.text)) and _hints_at_a_change(later, earlier)
    can_change = earlier.cardinality != "fixed"  # a birthday does not, whatever other date has moved
    if score >= _SURE and is_told and can_change and is_in_order and odds["conflicts"] < _CONFLICTS:
        return "outdates"
    if odds["conflicts"] >= _CONFLICTS and cosine >= _SAME_THING:
        return "disputes"
    return "unsure" if score >= _POSSIBLE else None


def _hints_at_a_change(later: Claim, earlier: Claim) -> bool:
    """A second weekday may only add to the first, another number may name another thing, and no ban lifts a ban."""
    has_new_words = not set(_WORD.findall(later.text.lower())) <= set(_WORD.findall(earlier.text.lower()))
    both_forbid = all(each.kind == "rule" and _BANS.search(each.text) for each in (later, earlier))
    return later.change and has_new_words and not both_forbid and not _ADDS.search(later.quote)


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
