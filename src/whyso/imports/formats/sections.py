"""Cutting text into parts, each with the number of its first line."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt

from whyso.model.text import MAX_TEXT_CHARS


@dataclass(frozen=True)
class Item:
    line: int
    text: str
    headings: tuple[str, ...]  # all that it stands under, the outermost first

    @property
    def heading(self) -> str:
        return self.headings[-1] if self.headings else ""


def sections(text: str) -> Iterator[tuple[int, str]]:
    """A heading with nothing under it stays with the next."""
    tokens = _parser().parse(text)
    blocks = [(token.map[0], token.type == "heading_open") for token in tokens if token.level == 0 and token.map]
    headings = [line for (_, after_heading), (line, is_heading) in pairwise(blocks) if is_heading and not after_heading]
    return _slices(text.split("\n"), [line for line, _ in blocks[:1]] + headings)


def paragraphs(text: str) -> Iterator[tuple[int, str]]:
    lines = text.split("\n")
    return _slices(lines, [n for n, line in enumerate(lines) if line.strip() and (n == 0 or not lines[n - 1].strip())])


def items(text: str) -> Iterator[Item]:
    """Each paragraph, list item and table row, but no code. An item that others hang under is their heading."""
    above: dict[str, str] = {}  # by tag: h1, h2…
    parents: dict[int, str] = {}
    lines, tokens = text.split("\n"), _parser().parse(text)
    for before, token in pairwise(tokens):
        if token.type == "tr_open" and token.map and before.type != "thead_open":
            cells = lines[token.map[0]].strip(" |").split("|", 1)
            yield Item(token.map[0] + 1, ": ".join(map(str.strip, cells)), (*above.values(),))
        elif before.type == "heading_open":
            above = {tag: heading for tag, heading in above.items() if tag < before.tag} | {before.tag: token.content}
            parents = {}
        elif before.type == "paragraph_open" and token.map:
            parents = {level: parent for level, parent in parents.items() if level < token.level}
            yield Item(token.map[0] + 1, token.content, (*above.values(), *parents.values()))
            if token.level > 1 or token.content.rstrip("*").endswith(":"):
                parents[token.level] = token.content


def within_limit(parts: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    for line, text in parts:
        while len(text) > MAX_TEXT_CHARS:
            breaks = (text.rfind(gap, MAX_TEXT_CHARS // 2, MAX_TEXT_CHARS) for gap in ("\n\n", "\n", " "))
            end = next((place for place in breaks if place > 0), MAX_TEXT_CHARS)
            yield line, text[:end]
            text = text[end:].lstrip()
        if text.strip():
            yield line, text


def _slices(lines: list[str], starts: list[int]) -> Iterator[tuple[int, str]]:
    spans = pairwise([*starts, len(lines)])
    return within_limit((start + 1, "\n".join(map(str.rstrip, lines[start:end])).strip()) for start, end in spans)


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt().disable("inline").enable("table")
