"""One hop from the anchors. It passes score along edges, and supplies Related Memory."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from whyso.graph.connection import Graph
from whyso.graph.vector_store import Scope
from whyso.model.recall import Via
from whyso.model.settings import Settings
from whyso.recall.candidates import Candidate
from whyso.rules.decay import DaysInUse, day_of, decayed
from whyso.rules.ledger import EdgeKey, Use, rotated

_STRUCTURAL_PER_ANCHOR = 8
_ASSOCIATIVE_PER_ANCHOR = 16
_CANDIDATES_PER_EXPLORATION_SLOT = 2
_ANCHORS_EXPLORED = 3

# How much of an anchor's score an edge passes on. An answer follows its question, so forwards passes more.
_TO_NEXT = 0.45
_TO_PREVIOUS = 0.25
# These are times the edge's weight.
_BY_TIER = {"update": 0.6, "explicit_reference": 0.4, "shared_source": 0.3, "model": 0.2}
_BY_ANY_OTHER_TIER = 0.1

# What the target is to the anchor, along the edge and against it.
_REASONS = {
    "NEXT": ("came next", "came just before"),
    "EVIDENCED_BY": ("its evidence", "drawn from it"),
    "update": ("what it updates", "a later update"),
    "explicit_reference": ("referred to by it", "refers to it"),
    "provenance": ("what it came from", "came from it"),
    "model": ("connected in meaning",) * 2,
    "shared_source": ("from the same conversation or document",) * 2,
    "lexical": ("similar wording",) * 2,
    "temporal": ("from around the same time",) * 2,
    "vector": ("similar in meaning",) * 2,
}


@dataclass(frozen=True)
class Edge:
    anchor: str
    target: str
    type: str
    outgoing: bool
    tier: str | None
    weight: float  # after decay
    is_reply: bool  # it leads from a question to the message after it

    @property
    def key(self) -> EdgeKey | None:
        """Only associations are in the ledger."""
        return EdgeKey.of(self.anchor, self.target, self.tier) if self.tier else None

    @property
    def is_update(self) -> bool:
        return self.tier == "update" and not self.outgoing

    @property
    def passes(self) -> float:
        if self.type == "NEXT":
            return _TO_NEXT if self.outgoing else _TO_PREVIOUS
        return _BY_TIER.get(self.tier, _BY_ANY_OTHER_TIER) * self.weight if self.tier else 0

    def via(self, exploring: bool = False) -> Via:
        along, against = _REASONS.get(self.tier or self.type, ("linked", "linked"))
        reason = "the reply" if self.is_reply else along if self.outgoing else against
        weight = round(self.weight, 4)
        return Via(
            anchor=self.anchor, edge=self.type, tier=self.tier, weight=weight, reason=reason, exploring=exploring
        )


def follow_edges(graph: Graph, scope: Scope, anchors: Sequence[Candidate], settings: Settings, use: Use) -> list[Edge]:
    """Every structural edge, the associations that weigh most given their anchor's score, and a few others in turn."""
    scores = {anchor.id: anchor.score for anchor in anchors}
    met = _edges_from(graph, scope, anchors, settings.edge_half_life_days)
    met.sort(key=lambda e: (not e.is_update, -e.weight * scores[e.anchor], e.target, e.anchor, e.tier or ""))
    eligible = []
    for edge in met:
        if key := edge.key:
            use.note(key, "below_floor" if edge.weight < settings.related_floor else "not_selected")
            if edge.weight >= settings.related_floor and (edge.tier != "update" or edge.is_update):
                eligible.append(edge)
    most = settings.related_candidates
    turns = min(settings.related_exploration_slots * _CANDIDATES_PER_EXPLORATION_SLOT, most // 2)
    heaviest, explored = eligible[: most - turns], list(scores)[:_ANCHORS_EXPLORED]
    waiting = sorted((e for e in eligible[most - turns :] if e.anchor in explored), key=lambda e: (e.target, e.tier))
    in_turn = rotated(waiting, day_of(graph.now().timestamp()), turns)[:turns]
    return [edge for edge in met if not edge.tier] + heaviest + in_turn


def _edges_from(graph: Graph, scope: Scope, anchors: Sequence[Candidate], half_life: float) -> list[Edge]:
    questions = {anchor.id for anchor in anchors if anchor.text.rstrip().endswith(("?", "？"))}
    ids = [anchor.id for anchor in anchors]
    limits = {"most_structural": _STRUCTURAL_PER_ANCHOR, "most_associative": _ASSOCIATIVE_PER_ANCHOR}
    found = graph.run("recall/hop", space=scope.space, known_at=scope.known_at, anchors=ids, **limits)[0]
    in_use = DaysInUse(found["days_in_use"])
    return [
        Edge(
            anchor,
            target,
            kind,
            outgoing,
            tier,
            weight=decayed(weight, in_use.idle(idle_since), half_life),
            is_reply=kind == "NEXT" and outgoing and anchor in questions,
        )
        for anchor, target, kind, outgoing, tier, weight, idle_since in found["edges"]
    ]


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
