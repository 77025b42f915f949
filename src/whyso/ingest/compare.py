"""The compare stage: whether a new fact replaces, repeats or contests those nearest to it. In doubt, both stand."""

import math
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal

import numpy as np

from whyso.beliefs.claims import claim_from_row
from whyso.beliefs.settlement import Link, Settlement
from whyso.graph.connection import Graph, Transaction
from whyso.graph.edges import add_associations
from whyso.ingest.marks import Batch
from whyso.ingest.notice import Noticer
from whyso.language.statements.explicit import is_negated
from whyso.language.support import shortfall
from whyso.noticer.encoder import Encoder
from whyso.rules import tiers
from whyso.rules.beliefs import as_said
from whyso.rules.claims import Claim, conflicts, restates, share_a_scope
from whyso.vectors.embedder import Embedder
from whyso.vectors.index import VectorIndex
from whyso.vectors.store import Scope

# The log-odds of a change, fitted on bench/people/tuning. docs/benchmarks.md says how well they do.
_BY_ENCODER, _BY_COSINE, _BY_WORDS, _BY_KIND, _PRIOR = 0.31, 8.8, 1.65, 1.35, -5.9
_SURE, _POSSIBLE = 0, -1
_LEAST_CHANCE = 0.05  # by the encoder alone, which can tell "my sister" from "my brother" where a cosine cannot
_REPEATS, _CONFLICTS, _SAME_THING = 0.9, 0.85, 0.65
_ADDS = re.compile(r"(?i)\b(?:also|too|as well|another|second|used to)\b")
_SEARCHED = 64  # memories are among them
_COMPARED = 2  # of the earlier facts, and of the later

Verdict = Link | Literal["unsure"]


class CompareStage:
    name = "compare"

    def __init__(self, graph: Graph, index: VectorIndex, noticer: Noticer, base: Callable[[], Embedder]) -> None:
        self._graph = graph
        self._index = index
        self._noticer = noticer
        self._base = base  # a threshold belongs to one embedder, so this is always the default

    def prepare(self) -> None:
        """The facts that reach it have their vectors."""

    def process(self, batch: Batch) -> None:
        for space, items in batch.items():
            ids, encoder = [item.id for item in items], self._noticer.encoder()
            pairs = (
                {(later.id, earlier.id): (later, earlier) for later, earlier in self._pairs(space, ids)}
                if encoder
                else {}
            )
            verdicts = [
                (verdict, *pair)
                for pair in pairs.values()
                if encoder and (verdict := _judged(encoder, self._base(), *pair))
            ]
            self._graph.write(space, partial(self._commit, space, ids, verdicts))

    def _pairs(self, space: str, ids: list[str]) -> Iterator[tuple[Claim, Claim]]:
        """The later claim first. It looks both ways, since an old conversation may arrive after a newer one."""
        store = self._index.store
        # One search at a time, since the embedded store holds up every other thread while it searches.
        found = {
            fact: store.search([vector], Scope(space), _SEARCHED)[0] for fact, vector in store.vectors_of(ids).items()
        }
        near = {fact: [m.item for m in matches if m.item.startswith("f_")] for fact, matches in found.items()}
        wanted = list({*near, *(other for others in near.values() for other in others)})
        claims = {row["id"]: claim_from_row(row["claim"]) for row in self._graph.run("notice/wordings", ids=wanted)}
        for fact in near.keys() & claims.keys():
            own, others = claims[fact], [claims[other] for other in dict.fromkeys(near[fact]) if other in claims]
            yield from [(own, other) for other in others if _may_follow(own, other)][:_COMPARED]
            yield from [(other, own) for other in others if _may_follow(other, own)][:_COMPARED]

    def _commit(
        self, space: str, ids: list[str], verdicts: list[tuple[Verdict, Claim, Claim]], transaction: Transaction
    ) -> None:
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


def _judged(encoder: Encoder, embedder: Embedder, later: Claim, earlier: Claim) -> Verdict | None:
    """A fact is retired only if the later words themselves tell of a change."""
    texts = [_as_spoken(earlier), _as_spoken(later)]
    odds = encoder.relate(*texts)
    chance = min(odds["replaces"] + odds["conflicts"], 0.999)
    if chance < _LEAST_CHANCE and odds["repeats"] < _REPEATS:
        return None
    cosine = float(np.dot(*embedder.embed_documents(texts)))
    if odds["repeats"] >= _REPEATS and chance < _LEAST_CHANCE:
        return "repeats" if cosine >= _SAME_THING and _adds_nothing(later, earlier) else None
    is_stated = later.change and not _ADDS.search(later.quote)
    score = _PRIOR + _BY_ENCODER * math.log(chance / (1 - chance)) + _BY_COSINE * cosine
    score += _BY_WORDS * is_stated + _BY_KIND * (later.kind == earlier.kind)
    is_in_order = later.session == earlier.session or (earlier.said_at and later.said_at != earlier.said_at)
    if score >= _SURE and is_stated and is_in_order:
        return "outdates"
    if odds["conflicts"] >= _CONFLICTS and cosine >= _SAME_THING:
        return "disputes"
    return "unsure" if score >= _POSSIBLE else None


def _adds_nothing(later: Claim, earlier: Claim) -> bool:
    """Only the earlier wording will be shown, so the later may bring no name, number, date or denial of its own."""
    is_alike = (later.due, later.kind, is_negated(later.text)) == (earlier.due, earlier.kind, is_negated(earlier.text))
    return is_alike and not shortfall(later.text, earlier.text, share=0.4)


def _as_spoken(claim: Claim) -> str:
    """The encoder has learnt from people's own words, in which they are not "User"."""
    if claim.method == "noticed":
        return claim.text
    return re.sub(r"^User(?:('s)|( and others))?", lambda who: "my" if who[1] else "we" if who[2] else "i", claim.text)
