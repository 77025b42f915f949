"""Asking the model how a new claim bears on similar facts, where the rules cannot tell."""

import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from whyso.beliefs.claims import claim_from_row
from whyso.beliefs.facts import BELIEVED, Facts, View
from whyso.graph.connection import Graph
from whyso.language.names import names_in
from whyso.language.terms import terms_of
from whyso.model.errors import WhysoError
from whyso.rules.claims import Claim, conflicts, restates, share_a_scope
from whyso.vectors.index import VectorIndex
from whyso.vectors.store import Scope

log = logging.getLogger(__name__)

Judge = Callable[[str, Sequence[str]], tuple[set[int], set[int]]]

MOST_JUDGEMENTS = 2  # for each batch, the likeliest first
_FACTS_CONSIDERED = 300
_FACTS_SHOWN = 6
_SIMILAR_ENOUGH = 0.45


def judge_claims(graph: Graph, index: VectorIndex, space: str, claims: list[Claim], judge: Judge) -> list[Claim]:
    similar = {claim.id: _similar(graph, index, space, claim) for claim in claims}
    doubtful = sorted((claim for claim in claims if similar[claim.id]), key=lambda claim: -similar[claim.id][0][0])
    judged = {
        claim.id: _judged(claim, [held for _, held in similar[claim.id]], judge) for claim in doubtful[:MOST_JUDGEMENTS]
    }
    return [judged.get(claim.id, claim) for claim in claims]


def _judged(claim: Claim, held: list[Claim], judge: Judge) -> Claim:
    duplicates, contradicted = judge(claim.text, [other.text for other in held])
    same = next((held[n] for n in sorted(duplicates - contradicted) if may_be_the_same(claim, held[n])), None)
    if same:
        claim = replace(claim, topic=same.topic, value_key=same.value_key, family=same.family)
    against = [held[number] for number in sorted(contradicted)]
    return replace(
        claim, contradicts=tuple(other.id for other in against), linked_slots=tuple({other.slot for other in against})
    )


def may_be_the_same(claim: Claim, other: Claim) -> bool:
    """Whatever the model says, another number, name or polarity is another fact."""

    def particulars(text: str) -> set[str]:
        return {name.key for name in names_in(text) if name.certain} - {"user"} | set(re.findall(r"\d+", text))

    return claim.negated == other.negated and particulars(claim.text) == particulars(other.text)


def _similar(graph: Graph, index: VectorIndex, space: str, claim: Claim) -> list[tuple[float, Claim]]:
    entity = graph.run("entities/find", space=space, id=claim.subject)
    if not entity:
        return []
    rows = graph.run("facts/about", entity=entity[0]["id"], statuses=list(BELIEVED), limit=_FACTS_CONSIDERED)
    views = Facts(graph, space).load(row["id"] for row in rows)
    likeness = _likeness(index, space, claim, views)
    nearest = sorted((v for v in views if likeness[v.id] >= _SIMILAR_ENOUGH), key=lambda v: -likeness[v.id])[
        :_FACTS_SHOWN
    ]
    stored = graph.run("beliefs/claims", slots=[view.state.slot for view in nearest])[0]["claims"]
    by_id = {row["id"]: claim_from_row(row) for row, _, _ in stored}
    found = [(likeness[v.id], by_id[v.as_said["id"]]) for v in nearest if v.as_said["id"] in by_id]
    if any(restates(claim, held) or conflicts(claim, held) for _, held in found):
        return []  # the rules settle it
    return [(score, held) for score, held in found if held.memory != claim.memory and share_a_scope(claim, held)]


def _likeness(index: VectorIndex, space: str, claim: Claim, views: list[View]) -> dict[str, float]:
    subject = set(terms_of(claim.subject_name))
    own = set(terms_of(claim.text)) - subject
    likeness = {view.id: len(own & set(terms_of(view.text))) / max(len(own), 1) for view in views}
    if views:
        try:
            vector = index.embedder().embed_documents([claim.text])[0].tolist()
            for match in index.store.search([vector], Scope(space, items=list(likeness)), _FACTS_SHOWN)[0]:
                likeness[match.item] = max(likeness[match.item], match.cosine)
        except WhysoError as error:
            log.warning("Similar facts are found by wording alone: %s", error)
    return likeness
