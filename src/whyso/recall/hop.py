"""One hop from the anchors. It passes score along edges, and supplies Related Memory."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from whyso.graph.connection import Graph, Row
from whyso.model.recall import Via
from whyso.model.settings import Settings
from whyso.recall.candidates import Candidate

_EDGES_PER_ANCHOR = 8

# How much of an anchor's score an edge passes on. An answer follows its question, so forwards passes more.
_TO_NEXT = 0.45
_TO_PREVIOUS = 0.25
_TO_EVIDENCE = 0.0
_BY_TIER = {"shared_source": 0.3, "lexical": 0.1, "temporal": 0.1, "vector": 0.1}

_REASONS = {
    "shared_source": "from the same conversation or document",
    "lexical": "similar wording",
    "temporal": "from around the same time",
    "vector": "similar in meaning",
}


@dataclass(frozen=True)
class Edge:
    anchor: str
    target: str
    type: str
    outgoing: bool
    tier: str | None
    weight: float
    is_reply: bool = False  # it leads from a question to the message after it

    @property
    def passes(self) -> float:
        if self.type == "NEXT":
            return _TO_NEXT if self.outgoing else _TO_PREVIOUS
        return _BY_TIER.get(self.tier or "", _TO_EVIDENCE) * self.weight

    def via(self) -> Via:
        if self.type == "NEXT":
            reason = "the reply" if self.is_reply else "came next" if self.outgoing else "came just before"
        elif self.type == "EVIDENCED_BY":
            reason = "its evidence" if self.outgoing else "drawn from it"
        else:
            reason = _REASONS.get(self.tier or "", "linked")
        return Via(anchor=self.anchor, edge=self.type, tier=self.tier, weight=self.weight, reason=reason)


def follow_edges(graph: Graph, anchors: Sequence[Candidate], settings: Settings) -> list[Edge]:
    """Every structural edge, and the associations that weigh most given their anchor's score."""
    scores = {anchor.id: anchor.score for anchor in anchors}
    questions = {anchor.id for anchor in anchors if anchor.text.rstrip().endswith(("?", "？"))}
    rows = graph.run("recall/hop", anchors=list(scores), floor=settings.related_floor, limit=_EDGES_PER_ANCHOR)
    edges = sorted(
        (Edge(**row, is_reply=_is_next(row) and row["anchor"] in questions) for row in rows[0]["edges"]),
        key=lambda edge: (-edge.weight * scores[edge.anchor], edge.target, edge.anchor, edge.tier or ""),
    )
    associations = [edge for edge in edges if edge.type == "RELATED"][: settings.related_candidates]
    return [edge for edge in edges if edge.type != "RELATED"] + associations


def _is_next(edge: Row) -> bool:
    return bool(edge["type"] == "NEXT" and edge["outgoing"])


def pass_scores(edges: Sequence[Edge], candidates: Mapping[str, Candidate]) -> None:
    """Each target gains from its best edge, and is marked `via` if that outweighs its own match."""
    offers = defaultdict(list)
    for edge in edges:
        offers[edge.target].append((edge.passes * candidates[edge.anchor].score, edge))
    for target_id, offered in offers.items():
        target = candidates[target_id]
        gain, edge = max(offered, key=lambda offer: offer[0])
        if gain >= target.score:
            target.via = edge.via()
        target.signals["hop"] = gain
