"""One hop from the anchors. It passes score along edges, and supplies Related Memory."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from whyso.graph.connection import Graph
from whyso.language.prompts import is_a_request
from whyso.model.recall import Via
from whyso.model.settings import Settings
from whyso.recall.candidates import Candidate, by_label
from whyso.recall.fusion import Weights
from whyso.recall.question import Question
from whyso.rules.decay import DaysInUse, decayed
from whyso.rules.ledger import EdgeKey, Use, rotated
from whyso.rules.tiers import BIRTH_WEIGHTS, Tier

_EVIDENCE_PER_ANCHOR = 6
_CANDIDATES_PER_EXPLORATION_SLOT = 2
_ANCHORS_EXPLORED = 3
_OF_COINCIDENCE: tuple[Tier, ...] = ("shared_source", "lexical", "temporal")
_A_FEW_USES = 0.1
_SLIGHT_GAIN = 0.1  # of the best anchor's score
_WORTH_OF_SHOWING = 0.4  # beside the score that an edge passes on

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


class Edge(NamedTuple):
    anchor: str
    target: str
    type: str
    outgoing: bool
    tier: Tier | None
    weight: float  # after decay
    is_reply: bool  # it leads from a question to the message after it
    passes: float  # the share of the anchor's score

    @property
    def key(self) -> EdgeKey | None:
        """Only associations are in the ledger."""
        return EdgeKey.of(self.anchor, self.target, self.tier) if self.tier else None

    @property
    def is_update(self) -> bool:
        return self.tier == "update" and not self.outgoing

    @property
    def is_well_worn(self) -> bool:
        """Only use makes an edge heavier than its tier is born. The weight of a vector edge is born as its cosine."""
        return self.tier in _OF_COINCIDENCE and self.weight > BIRTH_WEIGHTS[self.tier] + _A_FEW_USES

    @property
    def is_only_nearby(self) -> bool:
        is_a_coincidence = self.tier in (*_OF_COINCIDENCE, "vector") and not self.is_well_worn
        return is_a_coincidence or (self.type == "NEXT" and not self.is_reply)

    def via(self, exploring: bool = False) -> Via:
        along, against = _REASONS.get(self.tier or self.type, ("linked", "linked"))
        reason = "the reply" if self.is_reply else along if self.outgoing else against
        weight = round(self.weight, 4)
        return Via(
            anchor=self.anchor, edge=self.type, tier=self.tier, weight=weight, reason=reason, exploring=exploring
        )


def edges_from(
    graph: Graph, question: Question, anchors: Sequence[Candidate], half_life: float, weights: Weights
) -> list[Edge]:
    questions = {anchor.id for anchor in anchors if anchor.text.rstrip().endswith(("?", "？"))}
    asking = {anchor.id for anchor in anchors if "?" in anchor.text or "？" in anchor.text}
    if question.is_about_the_assistant:  # what it did, it did on an order
        orders = {anchor.id for anchor in anchors if anchor.role == "user" and is_a_request(anchor.text)}
        questions, asking = questions | orders, asking | orders
    scope = question.scope
    ids = by_label(anchor.id for anchor in anchors)
    found = graph.run(
        "recall/hop", space=scope.space, known_at=scope.known_at, most_evidence=_EVIDENCE_PER_ANCHOR, **ids
    )[0]
    idle_days = cache(DaysInUse(found["days_in_use"]).idle)
    adjacent = {(anchor, target) for anchor, target, kind, *_ in found["edges"] if kind == "NEXT"}
    edges = []
    for anchor, target, kind, outgoing, tier, stored_weight, idle_since in found["edges"]:
        weight = decayed(stored_weight, idle_days(idle_since), half_life)
        if kind == "NEXT":
            passes = weights.to_previous if not outgoing else weights.to_reply if anchor in asking else weights.to_next
        elif not tier or (tier == "shared_source" and (anchor, target) in adjacent):
            passes = 0
        else:
            passes = weights.by_tier.get(tier, weights.by_any_other_tier) * weight
        is_reply = kind == "NEXT" and outgoing and anchor in questions
        edges.append(Edge(anchor, target, kind, outgoing, tier, weight, is_reply, passes))
    return edges


def choose(met: Sequence[Edge], anchors: Sequence[Candidate], settings: Settings, use: Use, day: int) -> list[Edge]:
    """Every structural edge, the associations that promise most, and a few others in turn."""
    scores = {anchor.id: anchor.score for anchor in anchors}

    def promise(edge: Edge) -> tuple[bool, float, str, str, str]:
        worth = (edge.passes + _WORTH_OF_SHOWING * edge.weight) * scores[edge.anchor]
        return not edge.is_update, -worth, edge.target, edge.anchor, edge.tier or ""

    for edge in met:
        if key := edge.key:  # from either end it weighs the same
            use.outcomes[key] = "below_floor" if edge.weight < settings.related_floor else "not_selected"
    heavy = (edge for edge in met if edge.tier and edge.weight >= settings.related_floor)
    eligible = sorted((edge for edge in heavy if edge.tier != "update" or edge.is_update), key=promise)
    most = settings.related_candidates
    turns = min(settings.related_exploration_slots * _CANDIDATES_PER_EXPLORATION_SLOT, most // 2)
    heaviest, explored = eligible[: most - turns], list(scores)[:_ANCHORS_EXPLORED]
    waiting = sorted((e for e in eligible[most - turns :] if e.anchor in explored), key=lambda e: (e.target, e.tier))
    structural = sorted((edge for edge in met if not edge.tier), key=promise)
    return structural + heaviest + rotated(waiting, day, turns)[:turns]


def worth_following(edges: Sequence[Edge], anchors: Sequence[Candidate], found: Container[str]) -> list[Edge]:
    """Loading is most of a hop's cost. What neither lane found needs a reason, or more than a slight gain."""
    scores, gains = {anchor.id: anchor.score for anchor in anchors}, defaultdict[str, float](float)
    for edge in edges:
        gains[edge.target] += edge.passes * scores[edge.anchor]
    least = _SLIGHT_GAIN * max(scores.values())
    wanted = {e.target for e in edges if e.target in found or gains[e.target] >= least or not e.is_only_nearby}
    return [edge for edge in edges if edge.target in wanted]


def pass_scores(
    anchors: Sequence[Candidate], edges: Sequence[Edge], found: Mapping[str, Candidate], to_second: float
) -> None:
    """A target gains from each anchor, by the best way between them. It is marked `via` if they outweigh its match."""
    gains: dict[str, dict[str, float]] = defaultdict(dict)
    # Their shared-source edge fades, but what was said two turns away stays the anchor's context.
    turns = {(each.session_id, each.seq): each.id for each in found.values()}
    for anchor in anchors:
        for seq in () if anchor.seq is None else (anchor.seq - 2, anchor.seq + 2):
            if target := turns.get((anchor.session_id, seq)):
                gains[target][anchor.id] = to_second * anchor.score
    best: dict[str, tuple[float, Edge]] = {}
    for edge in edges:
        gain = edge.passes * found[edge.anchor].score
        gains[edge.target][edge.anchor] = max(gain, gains[edge.target].get(edge.anchor, 0))
        if edge.target not in best or gain > best[edge.target][0]:
            best[edge.target] = gain, edge
    for target, (_, edge) in best.items():
        if sum(gains[target].values()) >= found[target].score:
            found[target].via = edge.via()
    for target, offered in gains.items():
        found[target].add("hop", sum(offered.values()))
