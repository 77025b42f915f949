"""The page of a person, a project or a topic: what holds now, then decisions and their reasons, then history."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from whyso.language.notes import decisions_in
from whyso.model.facts import Fact, FactKind
from whyso.recall.candidates import FORGOTTEN
from whyso.wiki.lines import APART, Lines, clipped
from whyso.wiki.markdown import Page, counted, escape, link
from whyso.wiki.quotes import Quote
from whyso.wiki.snapshot import UNDATED, Belief, Snapshot, day_of, when_true
from whyso.wiki.subjects import Subject, by_predicate
from whyso.wiki.writings import Writing

BY_A_MODEL = "*Written by a model from the sources that it links to.*"

_NOW = "What holds now"
# Where a part of the subject's own note belongs, by its heading.
_HEADINGS = {
    "Decisions": re.compile(r"(?i)#+ .*\b(?:decisions?|decided)\b"),
    "History": re.compile(r"(?i)#+ +(?:(?:log|history|timeline|journal|updates|changelog)\b|\d{4}-\d\d)"),
}
_KINDS: dict[FactKind, str] = {
    "rule": "How to work",
    "health": "Health",
    "person": "People and life",
    "preference": "Likes and habits",
    "project": "Work",
    "plan": "Plans",
    "other": "Other things",
}
_FEW_FACTS, _MOST_FACTS = 8, 200
_MOST_DECISIONS, _MOST_IN_PASSING = 30, 12
_MOST_RELATED = 8
_FEWEST_TOGETHER = 2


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
        _add_the_body(page, subject, beliefs, lines, snapshot)
    page.add("Related", [APART.join(link(each.path, each.title) for each in related)] * bool(related))
    return page


def _add_the_body(page: Page, subject: Subject, beliefs: list[Belief], lines: Lines, snapshot: Snapshot) -> None:
    here, parts = subject.path, defaultdict[str, list[str]](list)
    for part in subject.note_parts:
        section = next((name for name, heading in _HEADINGS.items() if heading.match(part.citation.text)), _NOW)
        parts[section] += lines.note_part(part, " ".join([subject.title, *subject.aliases, section]))
    decisions = list(_decisions(subject))[-_MOST_DECISIONS:]
    entries = [
        e for e in snapshot.entries if e.type == "decision" and e.status != "revised" and subject.is_named_in(e.text)
    ]
    told = [words for belief in beliefs for _, words in belief.grounds if words] + [each.text for each in decisions]
    quotes = [quote for quote in subject.quotes if not any(w in quote.text or quote.text in w for w in told)]
    is_own = bool(subject.own_words and quotes and quotes[0].said in subject.own_words)
    sections = {
        _NOW: _holding_now(beliefs, here, lines),
        "Decisions": [f"- {lines.quote(each)}" for each in decisions] + [lines.entry(each, here) for each in entries],
        "History": _timeline(beliefs, here, lines) + [f"- {lines.quote(quote, not is_own)}" for quote in quotes],
    }
    quoted = {each.said.id for each in (*quotes, *decisions)} | {m for each in beliefs for m, _ in each.grounds}
    if passing := [said for said in subject.memories if said.is_markdown and said.id not in quoted]:
        links = " ".join(lines.sources([(said.id, "")]) for said in passing[-_MOST_IN_PASSING:])
        sections["History"].append(f"- Also named in {links}")
    for name, own in sections.items():
        page.add(name, own + parts[name][not own :])


def _holding_now(beliefs: list[Belief], here: str, lines: Lines) -> list[str]:
    lasting = [belief for belief in beliefs if belief.is_current and belief.fact.predicate != "did"]
    kept = sorted(
        lasting[-_MOST_FACTS:], key=lambda each: (each.fact.authority == "inferred", each.fact.predicate or "~")
    )
    if len(kept) <= _FEW_FACTS:
        return [f"- {lines.fact(belief, here)}" for belief in kept]
    shown = []
    for kind, heading in _KINDS.items():
        if own := [f"- {lines.fact(belief, here)}" for belief in kept if belief.fact.kind == kind]:
            shown += ["", f"### {heading}", "", *own]
    return shown[1:] + _the_rest(len(lasting) - len(kept))


def _decisions(subject: Subject) -> Iterator[Quote]:
    in_the_project = {said.id for said in subject.in_the_project}
    memories = {said.id: said for said in (*subject.memories, *subject.in_the_project, *subject.own_words)}
    for said in sorted(memories.values(), key=lambda said: said.day):
        is_its_own = said.id in in_the_project or (
            said.speaker is not None and not said.project and bool(subject.own_words)
        )
        for words in decisions_in(said.citation.text):
            if FORGOTTEN not in words and (is_its_own or subject.is_named_in(words)):
                yield Quote(said, words, merit=1)


def related_to(subjects: Sequence[Subject]) -> dict[Subject, list[Subject]]:
    """Its parts, and what most often comes up with it."""
    in_memory: dict[str, list[Subject]] = {}
    for subject in (each for each in subjects if not each.parts):
        for said in subject.own_words or subject.memories + subject.note_parts:
            in_memory.setdefault(said.id, []).append(subject)
    related = {}
    for subject in subjects:
        met = Counter(other for said in subject.own_words or subject.memories for other in in_memory.get(said.id, ()))
        met.update({other: _FEWEST_TOGETHER for part in subject.note_parts for other in in_memory.get(part.id, ())})
        often = [other for other, times in met.most_common() if other is not subject and times >= _FEWEST_TOGETHER]
        related[subject] = list(subject.parts) or often[:_MOST_RELATED]
    return related


def _summary(subject: Subject) -> str:
    if subject.kind == "comparison":
        return f"What is believed of both, from {counted(len(subject.beliefs), 'fact')}."
    said = subject.own_words or subject.in_the_project or subject.memories
    days = sorted({each.day for each in said} - {UNDATED})
    span = "" if not days else f" on {days[0]}" if len(days) == 1 else f", from {days[0]} to {days[-1]}"
    verb = "Speaks in" if subject.own_words else "They come up together in" if subject.parts else "Comes up in"
    verb = "A project, with" if subject.in_the_project and not subject.own_words else verb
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
    return shown + _the_rest(len(events) - len(shown))


def _when(fact: Fact) -> str:
    """No more exactly than it was said: "in 2020" is stored as its first day."""
    day = day_of(fact.valid_from)
    is_a_year = day.endswith("-01-01") and day[:4] in fact.text and day not in fact.text
    return day[:4] if is_a_year else day


def _the_rest(left_out: int) -> list[str]:
    return [f"- And {left_out:,} more; `whyso facts --status all` lists them."] * (left_out > 0)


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
