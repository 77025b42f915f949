"""The brief: what is open, what was decided lately, and what is on the user's mind."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta

from whyso.graph.connection import Queries
from whyso.handoffs.entries import entries
from whyso.handoffs.offloads import LISTED_AS, listed, offloads_in
from whyso.language.names import names_in
from whyso.language.topics import topics_in
from whyso.model.handoffs import Brief, Concern, Entry
from whyso.model.initiative import UNFINISHED, OpenLoop
from whyso.recall.candidates import Candidate
from whyso.recall.citations import standing
from whyso.recall.quotes import excerpt
from whyso.rules.framing import framed

_DECIDED_WITHIN = timedelta(days=14)
_MOST_OPEN = 8
_MOST_DECIDED = 5
_LONGEST_TEXT = 200
_LONGEST_NAME = 60

# The working set. One mention weighs 1 at most, so it takes two, and those of today have faded in two days.
_ON_MIND_WITHIN = timedelta(days=7)
_HALF_LIFE = timedelta(days=2)
_LEAST_WEIGHT = 1.05
_MOST_CONCERNS = 5
_MESSAGES_READ = 100
_CHARS_READ = 1000


def brief_of(graph: Queries, space: str, loop: OpenLoop | None) -> Brief:
    lately = entries(graph, space, since=graph.now() - _DECIDED_WITHIN)
    still_open = [each for each in lately if each.status in ("open", "blocked")]
    settled = [each for each in lately if each.type in ("decision", "resolution") and each.status in (None, "done")]
    decided, on_mind = settled[::-1][:_MOST_DECIDED], _working_set(graph, space)
    more = [f"- And {len(still_open) - _MOST_OPEN} earlier ones."] * (len(still_open) > _MOST_OPEN)
    parts = {
        "Open": [*map(entry_line, still_open[-_MOST_OPEN:]), *more],
        "Decided lately": [*map(entry_line, decided)],
        "On the user's mind": [*map(_concern_line, on_mind)],
        LISTED_AS: listed(graph, offloads_in(graph, space, None).offloads),
        "Unfinished (if a fitting moment comes, ask about it once, in your own words)": [_loop_line(loop)]
        if loop
        else [],
    }
    lines = [line for heading, part in parts.items() if part for line in (heading, *part)]
    context = framed("a brief on where things stand", lines) if lines else ""
    return Brief(context=context, open=still_open, decided=decided, on_mind=on_mind, loop=loop)


def entry_line(entry: Entry, longest: int = _LONGEST_TEXT) -> str:
    notes = [entry.status, entry.assignee and f"for {excerpt(entry.assignee, _LONGEST_NAME)}", entry.outcome]
    notes += sorted(entry.links)
    tail = f" ({'; '.join(filter(None, notes))})" if any(notes) else ""
    origin = f"{entry.at:%F}, {entry.type} by {excerpt(entry.by, _LONGEST_NAME)}"
    return f'- {origin}: "{excerpt(entry.text, longest)}"{tail} [{entry.short_id}]'


def _loop_line(loop: OpenLoop) -> str:
    said = f"{loop.source.at:%F}: " if loop.source.at else ""
    return f'- {said}"{excerpt(loop.text, 2 * _LONGEST_TEXT)}" ({UNFINISHED[loop.kind]}) [{loop.source.short_id}]'


def _concern_line(concern: Concern) -> str:
    topic, quote = excerpt(concern.topic, _LONGEST_NAME), excerpt(concern.quote, _LONGEST_TEXT)
    return f'- {topic}, {concern.mentions} times, last on {concern.at:%F}: "{quote}" [{concern.short_id}]'


def _working_set(graph: Queries, space: str) -> list[Concern]:
    now = graph.now()
    period = {"since": (now - _ON_MIND_WITHIN).isoformat(), "now": now.isoformat()}
    rows = graph.run("handoffs/said_lately", space=space, limit=_MESSAGES_READ, **period)
    said = {each.text: each for each in standing(graph, space, [row["id"] for row in rows])[::-1]}
    mentions: dict[str, list[tuple[str, Candidate]]] = defaultdict(list)
    for memory in (each for each in said.values() if each.status == "active"):
        for key, topic in _topics(memory.text[:_CHARS_READ]):
            mentions[key].append((topic, memory))
    concerns = []
    for each in mentions.values():
        weight = sum(0.5 ** ((now - (memory.at or now)) / _HALF_LIFE) for _, memory in each)
        topic, latest = max(each, key=lambda mention: mention[1].at or now)
        if weight >= _LEAST_WEIGHT:
            words = {"at": latest.at or now, "quote": latest.text[:_CHARS_READ], "memory": latest.id}
            concerns.append(
                Concern(topic=topic, mentions=len(each), weight=round(weight, 2), short_id=latest.short_id, **words)
            )
    concerns.sort(key=lambda concern: (-concern.weight, concern.topic))
    distinct = {concern.memory: concern for concern in concerns[::-1]}
    return [concern for concern in concerns if distinct[concern.memory] is concern][:_MOST_CONCERNS]


def _topics(text: str) -> Iterator[tuple[str, str]]:
    yield from (topics_in(text) | {name.key: name.text for name in names_in(text) if name.certain}).items()
