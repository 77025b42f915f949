"""A whole wiki from a snapshot. The same snapshot always gives the same pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from whyso.model.facts import Fact
from whyso.model.handoffs import Entry
from whyso.wiki.lines import APART, Lines, clipped
from whyso.wiki.markdown import Page, Paths, as_cited, block_id, counted, escape, link
from whyso.wiki.quotes import Quoter
from whyso.wiki.snapshot import UNDATED, Belief, Said, Snapshot, day_of, when_true
from whyso.wiki.subjects import Subject, by_predicate, subjects_in
from whyso.wiki.writings import Writing

_MOST_FACTS = 200
_MOST_RELATED = 8
_FEWEST_TOGETHER = 2
BY_A_MODEL = "*Written by a model from the sources that it links to.*"

_HIGHLIGHTS = 6
_MOST_TOPICS = 12
_TOPICS_IN_THE_INDEX = 5
_SHOWN_WHOLE = 600  # characters

INDEX, LOG = "index", "log"
_LINK = re.compile(r"\[\[([^\[\]|#\\]+)")
_SECTIONS = {
    "entities": "People, places and things",
    "concepts": "Concepts",
    "connections": "Connections",
    "qa": "Questions",
}


def subject_page(
    subject: Subject, related: Sequence[Subject], article: Writing | None, lines: Lines, snapshot: Snapshot
) -> Page:
    here, beliefs = subject.path, sorted(subject.beliefs, key=when_true)
    page = Page(here, subject.title, subject.kind, summary=_summary(subject))
    page.front = {"aliases": subject.aliases} if subject.aliases else {}
    page.add("", [page.summary])
    own = {belief.fact.id for belief in beliefs}
    for sides in snapshot.contests() if any(belief.fact.contested_by for belief in beliefs) else ():
        page.add("", lines.contest(sides, here) if any(side.fact.id in own for side in sides) else [])
    if article:
        page.add("", [" ".join(lines.statement(each, here) for each in article.statements), "", BY_A_MODEL])
    if subject.kind == "comparison":
        page.add("Side by side", _side_by_side(subject, lines))
    else:
        lasting = [belief for belief in beliefs if belief.is_current and belief.fact.predicate != "did"]
        lasting.sort(key=lambda belief: (belief.fact.authority == "inferred", belief.fact.predicate or "~"))
        page.add("Facts", _latest([f"- {lines.fact(belief, here)}" for belief in lasting[:_MOST_FACTS]], len(lasting)))
        page.add("Timeline", _timeline(beliefs, here, lines))
    is_own = bool(subject.own_words and subject.quotes and subject.quotes[0].said in subject.own_words)
    shown = {words for belief in beliefs for _, words in belief.grounds if belief.fact.predicate == "did"}
    quotes = [f"- {lines.quote(quote, not is_own)}" for quote in subject.quotes if quote.text not in shown]
    page.add("In their own words" if is_own else "What was said", quotes)
    page.add("Related", [APART.join(link(each.path, each.title) for each in related)] * bool(related))
    return page


def related_to(subjects: Sequence[Subject]) -> dict[Subject, list[Subject]]:
    """Its parts, and what most often comes up with it."""
    in_memory: dict[str, list[Subject]] = {}
    for subject in (each for each in subjects if not each.parts):
        for said in subject.own_words or subject.memories:
            in_memory.setdefault(said.id, []).append(subject)
    related = {}
    for subject in subjects:
        met = Counter(other for said in subject.own_words or subject.memories for other in in_memory.get(said.id, ()))
        often = [other for other, times in met.most_common() if other is not subject and times >= _FEWEST_TOGETHER]
        related[subject] = list(subject.parts) or often[:_MOST_RELATED]
    return related


def answer_page(path: str, answer: Writing, lines: Lines) -> Page:
    page = Page(path, answer.title, "answer", summary=f"Asked on {day_of(answer.at)}.")
    page.add("", [page.summary])
    if answer.is_stale:
        sources = lines.sources(lines.grounds_of(item for each in answer.statements for item in each.cites))
        page.add(
            "", ["> [!warning] Out of date", f"> What this rested on has changed. Ask it again. {sources}".rstrip()]
        )
    elif answer.is_evidence_only:
        page.add("", ["No model wrote an answer. This is the evidence that memory holds."])
        page.add("", [f"- {lines.statement(each, path)}" for each in answer.statements])
    else:
        page.add("", [" ".join(lines.statement(each, path) for each in answer.statements), "", BY_A_MODEL])
    return page


def _summary(subject: Subject) -> str:
    if subject.kind == "comparison":
        return f"What is believed of both, from {counted(len(subject.beliefs), 'fact')}."
    said = subject.own_words or subject.memories
    days = sorted({each.day for each in said} - {UNDATED})
    span = "" if not days else f" on {days[0]}" if len(days) == 1 else f", from {days[0]} to {days[-1]}"
    verb = "Speaks in" if subject.own_words else "They come up together in" if subject.parts else "Comes up in"
    parts = [f"{verb} {counted(len(said), 'memory', 'memories')}{span}."] * bool(said)
    current = sum(belief.is_current for belief in subject.beliefs)
    parts += [f"{counted(current, 'fact')}."] * bool(current)
    parts += [f"Also called {escape(clipped(', '.join(subject.aliases)))}."] * bool(subject.aliases)
    return " ".join(parts) or "Nothing is believed of it now."


def _timeline(beliefs: list[Belief], here: str, lines: Lines) -> list[str]:
    """Events, and whatever has changed."""
    successors = {belief.fact.superseded_by for belief in beliefs}
    events = [b for b in beliefs if b.fact.predicate == "did" or not b.is_current or b.fact.id in successors]
    shown = [f"- **{_when(b.fact)}**{APART}{lines.fact(b, here)}" for b in events[-_MOST_FACTS:]]
    return _latest(shown, len(events))


def _when(fact: Fact) -> str:
    """No more exactly than it was said: "in 2020" is stored as its first day."""
    day = day_of(fact.valid_from)
    is_a_year = day.endswith("-01-01") and day[:4] in fact.text and day not in fact.text
    return day[:4] if is_a_year else day


def _latest(shown: list[str], total: int) -> list[str]:
    return shown + [f"- And {total - len(shown):,} more; `whyso history` lists them."] * (total > len(shown))


def _side_by_side(comparison: Subject, lines: Lines) -> list[str]:
    sides = [by_predicate(part) for part in comparison.parts]
    rows = [["", *(link(part.path, part.title) for part in comparison.parts)], ["---"] * 3]
    for predicate in sorted(sides[0].keys() & sides[1].keys()):
        cells = (
            "<br>".join(lines.fact(b, part.path) for b in side[predicate][-10:])
            for side, part in zip(sides, comparison.parts, strict=True)
        )
        rows.append([escape(predicate.replace("_", " ")), *cells])
    return ["| " + " | ".join(cell.replace("\\|", "|").replace("|", "\\|") for cell in row) + " |" for row in rows]


@dataclass
class _Day:
    said: list[Said] = field(default_factory=list)
    learned: list[Belief] = field(default_factory=list)
    topics: Counter[Subject] = field(default_factory=Counter)


def day_pages(snapshot: Snapshot, subjects: Sequence[Subject], lines: Lines, quoter: Quoter) -> Iterator[Page]:
    days: dict[str, _Day] = defaultdict(_Day)
    for said in snapshot.said.values():
        days[said.day].said.append(said)
    for belief in (belief for belief in snapshot.beliefs.values() if belief.grounds):
        days[snapshot.said[belief.grounds[-1 if belief.fact.authority == "inferred" else 0][0]].day].learned.append(
            belief
        )
    for subject in (each for each in subjects if not each.parts and not each.own_words):
        for said in subject.memories:
            days[said.day].topics[subject] += 1
    entries = {entry.id: entry for entry in snapshot.entries}
    pages = {name: _opening(name, day, lines, quoter, entries) for name, day in sorted(days.items())}
    for name, page in pages.items():
        held = [said for said in days[name].said if said.id in lines.cited]
        page.add("Said", [_source_line(said, lines.cited[said.id]) for said in held])
        yield page


def entry_line(entry: Entry, here: str, lines: Lines) -> str:
    notes = [entry.status, entry.assignee and f"for {entry.assignee}", entry.outcome, f"by {entry.by}"]
    parts = [f"**{entry.type.capitalize()}**", lines.linked(entry.text, here), escape(", ".join(filter(None, notes)))]
    return "- " + APART.join([*parts, lines.sources([(entry.id, "")])])


def _opening(name: str, day: _Day, lines: Lines, quoter: Quoter, entries: dict[str, Entry]) -> Page:
    page = Page(lines.day_path(name), "Undated" if name == UNDATED else name, "daily")
    topics = [subject for subject, _ in day.topics.most_common(_MOST_TOPICS)]
    size = counted(len(day.said), "memory", "memories")
    page.summary = escape(", ".join(each.title for each in topics[:_TOPICS_IN_THE_INDEX])) or size
    page.add("", [size + (f", on {', '.join(link(each.path, each.title) for each in topics)}." if topics else ".")])
    page.add("Learned", [f"- {lines.fact(belief, page.path)}" for belief in day.learned])
    page.add("Hand-offs", [entry_line(entries[said.id], page.path, lines) for said in day.said if said.id in entries])
    highlights = quoter.over_time([said for said in day.said if said.is_quotable], _HIGHLIGHTS)
    for memory, words in [(quote.said.id, quote.text) for quote in highlights] or [
        (s.id, "") for s in day.said[:_HIGHLIGHTS]
    ]:
        lines.cited[memory].add(words)
    return page


def _source_line(said: Said, quoted: set[str]) -> str:
    citation, quotes = (
        said.citation,
        sorted(filter(None, quoted), key=lambda words: (said.citation.text.find(words), words)),
    )
    text = citation.text if len(citation.text) <= _SHOWN_WHOLE or not quotes else " … ".join(quotes)
    notes = [escape(clipped(citation.note))] if citation.note else []
    parts = [
        f"**{escape(citation.by)}**",
        f"“{escape(clipped(text, 3 * _SHOWN_WHOLE if quotes else _SHOWN_WHOLE))}”",
        *notes,
    ]
    return f"- {APART.join(parts)} {block_id(said.id)}"


class Outline:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._quoter = Quoter(snapshot)
        self.subjects = subjects_in(snapshot, self._quoter)

    def pages(self, writings: Sequence[Writing], theirs: Mapping[str, Collection[str]]) -> list[Page]:
        """All but the log. `theirs` are the pages that we may not write, each with the memories that it cites."""
        snapshot, lines = self.snapshot, Lines(self.snapshot, self.subjects, theirs.keys())
        still_cited = {memory for cited in theirs.values() for memory in cited}
        for memory in (memory for memory in snapshot.said if as_cited(memory) in still_cited):
            lines.cited[memory].add("")
        articles = {each.page: each for each in writings if each.kind == "article" and each.stands}
        related = related_to(self.subjects)
        pages = [subject_page(each, related[each], articles.get(each.path), lines, snapshot) for each in self.subjects]
        pages += [answer_page(path, answer, lines) for path, answer in answer_paths(writings).items()]
        _add_sources_and_backlinks({page.path: page for page in pages})
        index = _index(snapshot, pages, lines)
        days = list(day_pages(snapshot, self.subjects, lines, self._quoter))
        index.add("Days", _calendar(days))
        return [*pages, *days, index]


def answer_paths(writings: Sequence[Writing]) -> dict[str, Writing]:
    paths = Paths()
    return {paths.new("qa", each.title): each for each in writings if each.kind == "answer" and not each.is_forgotten}


def _add_sources_and_backlinks(pages: Mapping[str, Page]) -> None:
    links = {path: set(_LINK.findall("\n".join(page.lines))) for path, page in pages.items()}
    linked_from: dict[str, list[Page]] = {path: [] for path in pages}
    for path, page in pages.items():
        for target in (target for target in links[path] & pages.keys() if path not in links[target]):
            linked_from[target].append(page)
    for path, page in pages.items():
        page.add("Linked from", [APART.join(other.link() for other in linked_from[path])] * bool(linked_from[path]))
        days = sorted(target for target in links[path] if target.startswith("daily/"))
        if dated := [day.removeprefix("daily/")[:10] for day in days if UNDATED not in day]:
            page.front["updated"] = dated[-1]
        page.front["sources"] = [f"[[{day}]]" for day in days]


def _index(snapshot: Snapshot, pages: Sequence[Page], lines: Lines) -> Page:
    index = Page(INDEX, "What whyso remembers", "index")
    facts = sum(belief.is_current for belief in snapshot.beliefs.values())
    size = f"{counted(len(snapshot.said), 'memory', 'memories')} and {counted(facts, 'fact')}"
    index.add("", [f"Compiled from {size}. Every date links to what was said, and the [[{LOG}]] has what changed."])
    for sides in snapshot.contests():
        index.add("", lines.contest(sides, INDEX))
    still_open = [entry for entry in snapshot.entries if entry.status in ("open", "blocked")]
    index.add("Open", [entry_line(entry, INDEX, lines) for entry in still_open])
    for folder, heading in _SECTIONS.items():
        index.add(
            heading, [f"- {page.link()}{APART}{page.summary}" for page in pages if page.path.startswith(f"{folder}/")]
        )
    return index


def _calendar(days: Sequence[Page]) -> list[str]:
    lines = []
    for year, pages in groupby(days[::-1], lambda page: page.title.partition("-")[0]):
        lines += ["", f"### {year}", "", *(f"- {page.link()}{APART}{page.summary}" for page in pages)]
    return lines[1:]
