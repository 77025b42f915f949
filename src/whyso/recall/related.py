"""Related Memory: which edges get its slots, and what became of the rest."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from whyso.model.settings import Settings
from whyso.recall.candidates import Candidate
from whyso.recall.context import ContextBlock
from whyso.recall.hop import Edge
from whyso.rules.ledger import EdgeOutcome, Use, rotated

_WEIGHT_OF_A_STRUCTURAL_EDGE = 0.7
_FROM_THE_ANCHOR = 0.2
_STATED = ("explicit_reference", "provenance")


class RelatedMemory:
    def __init__(self, block: ContextBlock, found: Mapping[str, Candidate], use: Use) -> None:
        self._block = block
        self._found = found
        self._use = use
        self._pairs: dict[tuple[str, str], list[Edge]] = defaultdict(list)

    def fill(self, edges: Sequence[Edge], settings: Settings, day: int) -> None:
        from_shown = [edge for edge in edges if edge.anchor in self._block.anchors and self._is_active(edge)]
        for edge in from_shown:
            self._pairs[edge.anchor, edge.target].append(edge)
        waiting = sorted(from_shown, key=self._precedence)
        slots, explorations = settings.related_slots, settings.related_exploration_slots
        # The winners are known before any is shown, so that one explorer can go in before the budget runs out.
        winners = list(dict.fromkeys(e.target for e in waiting if self._block.would_add(self._found[e.target], e)))
        others = sorted(
            (e for e in waiting if e.tier and e.target in winners[slots:]), key=lambda e: (e.target, e.tier)
        )
        explorers = rotated(others, day, explorations)
        weighted = [edge for edge in waiting if edge.target in winners[:slots]]
        shown = self._show(weighted, (slots + 1) // 2, exploring=False)
        explored = self._show(explorers, min(explorations, 1), exploring=True)
        self._show(weighted, slots - shown, exploring=False)
        self._show(explorers, explorations - explored, exploring=True)

    def _is_active(self, edge: Edge) -> bool:
        target = self._found.get(edge.target)
        # An archived answer or update is what the question was after.
        wanted = ("active", "contested", "archived") if edge.is_reply or edge.is_update else ("active", "contested")
        is_active = target is not None and target.status in wanted and not target.later(self._found)
        if not is_active and edge.key:
            self._use.outcomes[edge.key] = "target_inactive"
        return is_active

    def _precedence(self, edge: Edge) -> tuple[bool, bool, float, float]:
        """Updates and contradictions; then answers, evidence and references; then mere co-occurrence."""
        target, anchor = self._found[edge.target], self._found[edge.anchor]
        corrects = edge.is_update or target.status == "contested"
        is_stated = edge.is_reply or edge.tier in _STATED or edge.type == "EVIDENCED_BY"
        weight = edge.weight if edge.tier else _WEIGHT_OF_A_STRUCTURAL_EDGE
        return not corrects, not is_stated, -weight * (target.score + _FROM_THE_ANCHOR * anchor.score), -edge.passes

    def _show(self, edges: Sequence[Edge], slots: int, exploring: bool) -> int:
        shown = 0
        for edge in edges:
            target = self._found[edge.target]
            if shown < slots and self._block.would_add(target, edge):
                added = self._block.add_related(target, edge.via(exploring))
                self._note(edge, "shown" if added else "over_budget", [target.id, *([added.id] if added else [])])
                shown += added is not None
        return shown

    def _note(self, edge: Edge, outcome: EdgeOutcome, items: list[str]) -> None:
        """Every association between the two stands behind that line."""
        for key in filter(None, (each.key for each in self._pairs[edge.anchor, edge.target])):
            self._use.note(key, outcome)
            if outcome == "shown":
                self._use.brought[key] = sorted(set(items))
