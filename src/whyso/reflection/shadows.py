"""Jobs and lanes in shadow: the record of what they would have done, set beside what happened."""

import json
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Mapping
from datetime import datetime
from typing import Literal

from whyso.graph.connection import Graph, Queries, Row
from whyso.ingest.loop import Loop
from whyso.model.recall import Recalled, RecallRequest
from whyso.model.reflection import JOB_NAMES, LANE_NAMES, Difference, JobName, LaneName, Modes, Shadowed
from whyso.model.settings import Settings
from whyso.recall.citations import citation_of, standing
from whyso.rules.redaction import redact

_RECALLS_KEPT, _MOST_WAITING = 500, 20
_MOST_ITEMS, _MOST_SHOWN = 1000, 10
_Would = Literal["change", "add", "drop"]
# What may have come of each; and else, that nothing did.
_SINCE: dict[_Would, tuple[str, str]] = {
    "change": ("it has been given to an agent or said again since", "nothing has needed it since"),
    "add": ("the user then had to say it again", "nobody missed it"),
    "drop": ("the reply used it", "the reply did not use it"),
}


def record_job(graph: Queries, space: str, name: JobName, counts: Mapping[str, int], items: Collection[str]) -> None:
    """Its cursors have not moved, so each run covers all that the one before did."""
    fields = {"counts": json.dumps(counts), "would": sorted(items)[:_MOST_ITEMS], "dropped": [], "session": None}
    graph.run("shadows/record", space=space, name=name, now=graph.now().isoformat(), most=1, **fields)


class ShadowLanes(Loop):
    """Runs a recall again with each such lane on, once the real one has been answered."""

    def __init__(self, graph: Graph, settings: Settings, recall: Callable[[RecallRequest, Settings], Recalled]) -> None:
        super().__init__("shadow", idle_seconds=3600)
        self._graph, self._recall = graph, recall
        self._lanes = [lane for lane in LANE_NAMES if settings.mode_of(lane) == "shadow"]
        self._waiting: deque[tuple[RecallRequest, Settings, list[str], datetime]] = deque(maxlen=_MOST_WAITING)

    def follow(self, request: RecallRequest, settings: Settings, recalled: Recalled) -> None:
        if self._lanes and recalled.hits and recalled.silence != "small_talk":
            self._waiting.append((request, settings, recalled.cited, self._graph.now()))
            self.wake()

    def _work(self) -> bool:
        if not self._waiting:
            return False
        request, settings, given, at = self._waiting.popleft()
        for lane in self._lanes:
            cited = self._recall(request, settings.model_copy(update={"modes": settings.modes | {lane: "on"}})).cited
            # The prompt itself may have been stored by now.
            earlier = {e.id for e in standing(self._graph, request.space, cited) if not e.at or e.at < at}
            lines = {"would": sorted(earlier - {*given}), "dropped": sorted({*given} - {*cited})}
            place = {"space": request.space, "session": redact(request.session or ""), "now": at.isoformat()}
            self._graph.run("shadows/record", name=lane, counts="{}", most=_RECALLS_KEPT, **place, **lines)
        return True


def modes_of(graph: Queries, space: str, settings: Settings) -> Modes:
    runs: dict[str, list[Row]] = defaultdict(list)
    for row in graph.run("shadows/all", space=space):
        runs[row["name"]].append(row)
    names: list[JobName | LaneName] = [*LANE_NAMES, *JOB_NAMES]
    return Modes(modes=[_compared(graph, space, Shadowed(name=n, mode=settings.mode_of(n)), runs[n]) for n in names])


def _compared(graph: Queries, space: str, shadowed: Shadowed, runs: list[Row]) -> Shadowed:
    if shadowed.mode != "shadow":
        return shadowed
    counts, times, mattered = Counter[str](), Counter[tuple[_Would, str]](), set[tuple[_Would, str]]()
    for run in runs:
        counts.update(json.loads(run["counts"]))
        judged = run["judged"] or {}
        parts: list[tuple[_Would, list[str], list[str] | None]] = [("change", run["would"], run["needed_since"])]
        if shadowed.name in LANE_NAMES:
            parts = [("add", run["would"], judged.get("missed")), ("drop", run["dropped"], judged.get("used"))]
            counts.update(blocks_changed=int(bool(run["would"] or run["dropped"])))
            counts.update(lines_added=len(run["would"]), lines_dropped=len(run["dropped"]))
        for would, items, telling in parts:
            times.update((would, item) for item in items)
            mattered.update(found := [(would, item) for item in items if item in (telling or ())])
            counts[{"change": "needed_since", "add": "added_and_missed", "drop": "dropped_but_used"}[would]] += len(
                found
            )
    shown = sorted(times, key=lambda key: (key not in mattered, -times[key], key))[:_MOST_SHOWN]
    cited = {each.id: citation_of(each) for each in standing(graph, space, {item for _, item in shown})}
    differences = [
        Difference(
            item=cited[item], would=would, times=times[would, item], since=_SINCE[would][(would, item) not in mattered]
        )
        for would, item in shown
        if item in cited
    ]
    return shadowed.model_copy(update={"runs": len(runs), "counts": dict(+counts), "differences": differences})
