"""How facts and quotes read on a page. Each links to its source, which its day's page then has to hold."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from whyso.language.terms import terms_of
from whyso.model.handoffs import Entry
from whyso.recall.citations import Statement
from whyso.wiki.markdown import block_id, escape, link
from whyso.wiki.note_text import as_a_quote
from whyso.wiki.quotes import Quote
from whyso.wiki.snapshot import UNDATED, Belief, Said, Snapshot, day_of
from whyso.wiki.subjects import Subject

APART = " · "  # between a statement and what whyso adds to it
_EMPHASIS = re.compile(r"(?<!\w)(\*{1,2}|`)(\S.*?)\1(?!\w)")
_MOST_SOURCES = 3
_LONGEST = 600


class Lines:
    def __init__(self, snapshot: Snapshot, subjects: Sequence[Subject], taken: Collection[str]) -> None:
        self._taken = taken
        self.cited: dict[str, set[str]] = defaultdict(set)  # the words quoted from each memory
        self._snapshot = snapshot
        self._doubted: dict[str, list[str]] = defaultdict(list)
        for belief in (each for each in snapshot.beliefs.values() if each.fact.status != "active"):
            for memory, words in belief.grounds:
                self._doubted[memory].append(words)
        named = (each for each in subjects if not each.parts)
        self._pages = {name.casefold(): each.path for each in named for name in (each.title, *each.aliases)}
        names = "|".join(map(re.escape, sorted(self._pages, key=lambda name: (-len(name), name))))
        self._names = re.compile(rf"(?i)(?<![\w+#])({names or '(?!)'})(?![\w+#])")

    def day_path(self, day: str) -> str:
        """Other pages cite a day's, so if a person has taken it over it goes on beside theirs."""
        path = f"daily/{day}"
        while path in self._taken:
            path += " again"
        return path

    def sources(self, grounds: Iterable[tuple[str, str]]) -> str:
        links = {}
        for memory, words in list(grounds)[-_MOST_SOURCES:]:
            self.cited[memory].add(words)
            said = self._snapshot.said[memory]
            shown = said.citation.by if said.is_markdown and said.day == UNDATED else said.day
            links[memory] = link(f"{self.day_path(said.day)}#{block_id(memory)}", shown)
        return " ".join(links.values())

    def linked(self, text: str, here: str) -> str:
        """With a link at the first mention of anything that has a page."""
        parts, met = [], {here}
        for number, part in enumerate(self._names.split(clipped(text))):
            path = self._pages.get(part.casefold()) if number % 2 else None
            is_new = path is not None and path not in met
            met.add(path or here)
            inert = " " * part.startswith(" ") + escape(part) + " " * (part.endswith(" ") and not part.isspace())
            parts.append(link(path, part) if path and is_new else inert)
        return re.sub(r"!(?=\[\[)", r"\\!", "".join(parts))

    def fact(self, belief: Belief, here: str) -> str:
        fact, beliefs = belief.fact, self._snapshot.beliefs
        text = self.linked(fact.text, here)
        notes = ["**contested**"] * bool(fact.contested_by)
        if fact.authority not in ("owner", "user"):
            notes.append("inferred, unconfirmed" if fact.authority == "inferred" else f"the {fact.authority}'s word")
        if fact.due:
            notes.append(f"for {day_of(fact.due)}")
        if fact.status == "superseded":
            text, notes = f"~~{text}~~", [f"until {day_of(fact.valid_to)}", *notes]
            if successor := beliefs.get(fact.superseded_by or ""):
                notes.append(f"then: {escape(clipped(successor.fact.text))}")
        return APART.join(filter(None, [text, *notes, self.sources(belief.grounds)]))

    def quote(self, quote: Quote, with_speaker: bool = True) -> str:
        said = quote.said.citation
        notes = [said.by] * (with_speaker and not quote.said.is_markdown)
        doubted = self._doubted[said.id]  # a caveat is on those words, and not on the rest of the message
        notes += [clipped(said.note or "")] * (not doubted or any(w in quote.text or quote.text in w for w in doubted))
        source = self.sources([(said.id, quote.text)])
        words = _EMPHASIS.sub(r"\2", quote.text) if quote.said.is_markdown else quote.text
        return APART.join([f"“{escape(clipped(words))}”", *map(escape, filter(None, notes)), source])

    def note_part(self, part: Said, title: str) -> list[str]:
        """Without a heading that only repeats the page's, or the section's."""
        heading, _, rest = part.citation.text.partition("\n")
        is_repeated = (
            heading.startswith("#") and set() < set(terms_of(heading)) <= set(terms_of(title)) and rest.strip()
        )
        caveat = [escape(clipped(part.citation.note))] if part.citation.note else []
        quoted = as_a_quote(rest.strip("\n") if is_repeated else part.citation.text)
        return ["", *quoted, "", APART.join([f"From {self.sources([(part.id, '')])}", *caveat])]

    def contest(self, sides: list[Belief], here: str) -> list[str]:
        lines = ["> [!warning] Contested", "> These conflict, and `whyso review` asks which is right.", ">"]
        for side in sides:
            said = [(self._snapshot.said[memory].citation.by, words) for memory, words in side.grounds[-1:] if words]
            quotes = [f"{escape(by)}: “{escape(clipped(words))}”" for by, words in said]
            lines.append("> - " + APART.join([self.linked(side.fact.text, here), *quotes, self.sources(side.grounds)]))
        return lines

    def entry(self, entry: Entry, here: str) -> str:
        notes = [entry.status, entry.assignee and f"for {entry.assignee}", entry.outcome, f"by {entry.by}"]
        parts = [
            f"**{entry.type.capitalize()}**",
            self.linked(entry.text, here),
            escape(", ".join(filter(None, notes))),
        ]
        return "- " + APART.join([*parts, self.sources([(entry.id, "")])])

    def statement(self, statement: Statement, here: str) -> str:
        return f"{self.linked(statement.text, here)} {self.sources(self.grounds_of(statement.cites))}".rstrip()

    def grounds_of(self, cited: Iterable[str]) -> list[tuple[str, str]]:
        said, beliefs = self._snapshot.said, self._snapshot.beliefs
        return [
            ground
            for item in cited
            for ground in (beliefs[item].grounds[-1:] if item in beliefs else [(item, "")] * (item in said))
        ]


def clipped(text: str, longest: int = _LONGEST) -> str:
    text = " ".join(text.split())
    return text if len(text) <= longest else text[:longest].rsplit(" ", 1)[0] + "…"
