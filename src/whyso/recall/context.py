"""The context block within a token budget: its main part, and which edges get the slots of Related Memory."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from whyso.language.passages import estimate_tokens
from whyso.model.recall import Omission, Via
from whyso.model.settings import Settings
from whyso.recall.candidates import Candidate
from whyso.recall.choice import Choice
from whyso.recall.hop import Edge
from whyso.recall.lines import Line, line_for
from whyso.recall.repeats import is_said_by
from whyso.rules.framing import RELATED_HEADING, framed
from whyso.rules.ledger import EdgeOutcome, Use, rotated
from whyso.rules.reasons import why_found

_PURPOSE = "rely on it rather than asking again"
_WITH_A_CONTEST = f"{_PURPOSE}; contested items need a question"
_FOR_RELATED = estimate_tokens(f"\n{RELATED_HEADING}\n")
_FOR_INSTRUCTIONS = estimate_tokens(framed("", [], [""]))
_SHARE_KEPT_FOR_RELATED = 0.25

_WEIGHT_OF_A_STRUCTURAL_EDGE = 0.7
_FROM_THE_ANCHOR = 0.2
_STATED = ("explicit_reference", "provenance")


class ContextBlock:
    """It is laid out as if nothing had been seen, so that asking twice does not bring ever weaker lines."""

    def __init__(
        self,
        budget: int,
        weights: Mapping[str, float],
        found: Mapping[str, Candidate],
        seen: Collection[str] = (),
    ) -> None:
        self.related: list[Candidate] = []
        self.anchors: set[str] = set()  # what the main part conveys
        self._weights = weights
        self._found = found
        self._seen = set(seen)
        self._has_instructions = False
        self._room = budget - estimate_tokens(framed(_WITH_A_CONTEST, [""]))
        self._main_lines: list[Line] = []
        self._related_lines: list[Line] = []
        self._covered: set[str] = set()  # ids and texts that the block already conveys
        self._facts: list[Candidate] = []  # that have a line

    @property
    def is_empty(self) -> bool:
        return not self._main_lines and not self._related_lines

    @property
    def shown(self) -> list[str]:
        return [line.fingerprint for line in self._unseen(self._main_lines + self._related_lines)]

    @property
    def lines(self) -> list[Line]:
        """In the order of the text."""
        return sorted(self._unseen(self._main_lines + self._related_lines), key=lambda line: not line.is_an_instruction)

    @property
    def cited(self) -> list[str]:
        return [item for line in self._unseen(self._main_lines + self._related_lines) for item in line.cites]

    @property
    def laid_out(self) -> list[str]:
        """With the lines that the conversation has been given already."""
        return [item for line in self._main_lines + self._related_lines for item in line.cites]

    @property
    def conveyed(self) -> set[str]:
        return self.anchors | (self._covered & self._found.keys())

    def fill_main(self, hits: Sequence[Candidate], keep_room: bool) -> None:
        kept = int(self._room * _SHARE_KEPT_FOR_RELATED) if keep_room else 0
        direct = {hit.id for hit in hits if hit.is_direct}
        for hit in hits:
            if hit.id in direct or (hit.via and hit.via.anchor not in direct):  # the others are for Related Memory
                self.add_main(hit, self._room - kept if self._main_lines else self._room)

    def top_up(self, hits: Sequence[Candidate]) -> None:
        """Those that are still missing, in the room that Related Memory left."""
        for hit in hits:
            self.add_main(hit, self._room)

    def add_needed(self, needed: Mapping[str, Via | None]) -> None:
        for item, via in needed.items():
            if not via:
                self.add_main(self._found[item], self._room)
            elif not self._is_covered(self._found[item]):
                self.add_related(self._found[item], via)

    def omission(self, hit: Candidate) -> Omission | None:
        """Of a hit that deserved a line."""
        if any(hit.id in line.cites for line in self._main_lines + self._related_lines):
            return None if hit.id in self.cited else "already_seen"
        return "said_already" if self._is_covered(self._as_shown(hit)) else "over_budget"

    def would_add(self, target: Candidate, edge: Edge) -> bool:
        """Whether it says anything new. A fact adds nothing beside the words that it was drawn from."""
        shown = self._as_shown(target)
        is_drawn_from_the_block = any(evidence.memory in self._covered for evidence in shown.evidence)
        return (edge.is_reply or not shown.small_talk) and not is_drawn_from_the_block and not self._is_covered(shown)

    def add_related(self, target: Candidate, via: Via) -> Candidate | None:
        """The item that stands for it, or None if there is no room."""
        shown = self._as_shown(target)
        heading = 0 if self._related_lines else _FOR_RELATED
        if not (line := self._line(shown, self._room - heading, why_found(target.signals, via), via.reason)):
            return None
        self._room -= heading
        shown.via = via
        place = sum(1 for other in self.related if via.exploring or not (other.via and other.via.exploring))
        self.related.insert(place, shown)
        self._related_lines.insert(place, line)
        return shown

    def text(self) -> str:
        lines = self._unseen(self._main_lines + self._related_lines)
        instructions = [line.text for line in lines if line.is_an_instruction]
        main, related = (
            [line.text for line in self._unseen(part) if not line.is_an_instruction]
            for part in (self._main_lines, self._related_lines)
        )
        history = [*main, *[""] * bool(main and related), *[RELATED_HEADING] * bool(related), *related]
        is_in_doubt = any(self._found[item].is_contested for item in self.cited)
        return framed(_WITH_A_CONTEST if is_in_doubt else _PURPOSE, history, instructions) if lines else ""

    def add_main(self, hit: Candidate, room: int) -> None:
        shown = self._as_shown(hit)
        if not self._is_covered(shown) and (line := self._line(shown, room, why_found(hit.signals, hit.via))):
            self._main_lines.append(line)
        if shown.id in self._covered:
            self.anchors |= {hit.id, shown.id, *(evidence.memory for evidence in shown.evidence)}

    def _as_shown(self, candidate: Candidate) -> Candidate:
        return self._found.get(candidate.restated_by or candidate.id, candidate)

    def _is_covered(self, candidate: Candidate) -> bool:
        """A clause and its message are not both shown."""
        counterparts = [each.memory for each in candidate.evidence] if candidate.is_clause else [candidate.matched_by]
        is_in_doubt = candidate.belief is not None and candidate.status == "contested"
        if not self._covered.isdisjoint([candidate.id, _saying(candidate), *counterparts * (not is_in_doubt)]):
            return True
        return any(is_said_by(candidate, shown) for shown in self._facts)

    def _unseen(self, lines: list[Line]) -> list[Line]:
        return [line for line in lines if line.fingerprint not in self._seen]

    def _line(self, candidate: Candidate, room: int, why: str, reason: str = "") -> Line | None:
        heading = _FOR_INSTRUCTIONS if candidate.instruction and not self._has_instructions else 0
        line = line_for(candidate, self._found, self._weights, min(room, self._room) - heading, reason)
        if line:
            self._room -= estimate_tokens(line.text + "\n") + heading
            self._covered |= {_saying(candidate), *line.cites}
            self._facts += [candidate] * bool(candidate.belief)
            self._has_instructions |= line.is_an_instruction
        return line and line._replace(why=why)


def _saying(candidate: Candidate) -> str:
    return f"{candidate.speaker}: {candidate.text}"


class RelatedMemory:
    def __init__(self, block: ContextBlock, found: Mapping[str, Candidate], use: Use, choice: Choice) -> None:
        self._choice = choice
        self._block = block
        self._found = found
        self._use = use
        self._pairs: dict[tuple[str, str], list[Edge]] = defaultdict(list)

    def fill(self, edges: Sequence[Edge], settings: Settings, day: int) -> None:
        from_shown = [edge for edge in edges if edge.anchor in self._block.anchors and self._is_active(edge)]
        from_shown = [edge for edge in from_shown if self._choice.admits(self._found[edge.target], edge)]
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
