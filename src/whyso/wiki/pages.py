"""A whole wiki from a snapshot. The same snapshot always gives the same pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from whyso.language.notes import to_dos_in
from whyso.model.handoffs import Entry
from whyso.wiki.lines import APART, Lines, clipped
from whyso.wiki.markdown import Page, Paths, as_cited, block_id, counted, escape, link
from whyso.wiki.note_text import as_a_quote
from whyso.wiki.quotes import Quoter
from whyso.wiki.snapshot import UNDATED, Belief, Said, Snapshot, day_of
from whyso.wiki.subject_pages import BY_A_MODEL, related_to, subject_page
from whyso.wiki.subjects import Subject, subjects_in
from whyso.wiki.writings import Writing

_HIGHLIGHTS = 3
_MOST_TO_DOS = 100
_MOST_TOPICS = 12
_TOPICS_IN_THE_INDEX = 5
_SHOWN_WHOLE = 600  # characters

INDEX, LOG = "index", "log"
_LINK = re.compile(r"\[\[([^\[\]|#\\]+)")
_SECTIONS = {
    "entities": "People, projects and things",
    "concepts": "Concepts",
    "connections": "Connections",
    "qa": "Questions",
}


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
        page.add("Said", [_source_line(said, lines.cited[said.id]) for said in held if not said.is_markdown])
        page.add("From notes", [line for said in held if said.is_markdown for line in _source_lines(said)][1:])
        yield page


def _opening(name: str, day: _Day, lines: Lines, quoter: Quoter, entries: dict[str, Entry]) -> Page:
    page = Page(lines.day_path(name), "Undated" if name == UNDATED else name, "daily")
    topics = [subject for subject, _ in day.topics.most_common(_MOST_TOPICS)]
    size = counted(len(day.said), "memory", "memories")
    page.summary = escape(", ".join(each.title for each in topics[:_TOPICS_IN_THE_INDEX])) or size
    page.add("", [size + (f", on {', '.join(link(each.path, each.title) for each in topics)}." if topics else ".")])
    page.add("Learned", [f"- {lines.fact(belief, page.path)}" for belief in day.learned])
    page.add("Hand-offs", [lines.entry(entries[said.id], page.path) for said in day.said if said.id in entries])
    if any(said.id in lines.cited for said in day.said):
        return page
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


def _source_lines(part: Said) -> list[str]:
    caveat = [escape(clipped(part.citation.note))] if part.citation.note else []
    heading = APART.join([f"**{escape(part.citation.by)}**", *caveat])
    return ["", f"{heading} {block_id(part.id)}", "", *as_a_quote(part.citation.text)]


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
    to_dos = [
        (said, line) for said in snapshot.said.values() if said.is_markdown for line in to_dos_in(said.citation.text)
    ]
    index.add(
        "Open",
        [lines.entry(entry, INDEX) for entry in still_open]
        + [
            f"- {lines.linked(line, INDEX)}{APART}{lines.sources([(s.id, line)])}" for s, line in to_dos[-_MOST_TO_DOS:]
        ],
    )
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
