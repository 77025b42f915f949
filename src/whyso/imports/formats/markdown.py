"""The parts of a note: its front matter, its sections, and Obsidian's links, embeds, tags and comments."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import Any
from urllib.parse import unquote

import yaml
from markdown_it import MarkdownIt

from whyso.model.errors import InvalidInputError
from whyso.model.text import MAX_TEXT_CHARS

_LONGEST_YAML = 1_000_000
_DEEPEST = 32
_BLOCK = re.compile(
    r"""\s*---[ \t]*\n\s*?(?=(?:#[^\n]*+\n)*[^\W\d][\w -]{0,60}:(?:\s|\Z)|["'{]|---)(.*?)^(?:---|\.\.\.)[ \t]*$""",
    re.S | re.M,
)
_SIMPLE_LINE = re.compile(r"^([\w-]+) ?:[ \t]+(.+)$", re.MULTILINE)

_QUOTED_CODE = r"^>[ \t]*(?P<quoted>```|~~~).*(?:\n>(?![ \t]*(?P=quoted)).*)*(?:\n>.*)?"
_CODE = rf"{_QUOTED_CODE}|"
_CODE += r"^[ \t]*(?P<fence>```|~~~)(?s:.*?)(?:^[ \t]*(?P=fence)|\Z)|``[^\n]{1,1000}?``|`[^`\n]{1,1000}`"
_COMMENT = re.compile(rf"{_CODE}|(?P<comment>(?<!\w)%%(?s:.*?)(?:%%|\Z)|<!--(?s:.*?)(?:-->|\Z))", re.MULTILINE)
_MARKUP = re.compile(
    rf"{_CODE}|(?P<embed>!?)\[\[(?P<wikilink>[^\[\]\n]{{1,500}})\]\]"
    r"|\[(?P<shown>[^\[\]\n]{0,500})\]\(<?(?P<address>(?!\w+:)[^()<>\n#]{1,500}\.md(?:#[^()<>\n]{0,200})?)>?\)"
    r"|(?<!\S)#(?P<tag>(?!\d+\b)[\w/-]{1,100})|(?P<block>(?:^| )\^[A-Za-z0-9-]{2,})(?=[ \t]*$| #)",
    re.MULTILINE,
)
_ATTACHMENT = re.compile(r"(?i)\.(?:png|jpe?g|gif|svg|webp|avif|bmp|pdf|mp[34]|m4a|wav|ogg|flac|webm|mov|canvas|base)$")


@dataclass
class FrontMatter:
    body: str  # with blank lines in its place, so that line numbers hold
    blocks: list[str] = field(default_factory=list)
    fields: dict[str, Any] = field(default_factory=dict)
    problem: str | None = None

    def first(self, *keys: str) -> str:
        return next(iter(self.listed(*keys)), "")

    def listed(self, *keys: str) -> list[str]:
        values = (self.fields.get(key) for key in keys)
        items = (item for value in values for item in (value if isinstance(value, list) else [value]))
        return [item.strip() for item in items if isinstance(item, str) and item.strip() not in ("", "null", "~")]


def split_front_matter(text: str) -> FrontMatter:
    """Some tools stack a second block on a note's own."""
    found, end = FrontMatter(text), 0
    while len(found.blocks) < 2 and (block := _BLOCK.match(text, end)):
        try:
            fields = load_yaml(block[1])
        except InvalidInputError as error:
            if found.blocks:  # a paragraph between two rules
                break
            found.problem = error.message
            fields = {key: value.strip().strip("\"'") for key, value in _SIMPLE_LINE.findall(block[1])}
        if not isinstance(fields, dict | None):
            break
        found.blocks.append(block[1])
        found.fields |= {str(key).strip().lower(): value for key, value in (fields or {}).items()}
        end = block.end()
    found.body = "\n" * text.count("\n", 0, end) + text[end:]
    return found


def load_yaml(text: str) -> Any:
    if len(text) > _LONGEST_YAML:
        raise InvalidInputError(f"YAML may have up to {_LONGEST_YAML:,} characters")
    try:
        depth = 0
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > _DEEPEST or isinstance(event, yaml.AliasEvent):  # a few aliases can stand for gigabytes
                raise InvalidInputError(f"YAML may nest {_DEEPEST} levels deep, and may not use *aliases")
        return next((each for each in yaml.load_all(text, yaml.BaseLoader) if each), None)
    except yaml.MarkedYAMLError as error:
        line = f" in its line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InvalidInputError(f"not valid YAML{line} ({error.problem})") from error
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise InvalidInputError("not valid YAML: it has a character that YAML forbids") from error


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


@dataclass
class Markup:
    text: str = ""  # as a reader sees it
    links: list[tuple[str, str]] = field(default_factory=list)  # a note, which is empty for this one, and a heading
    tags: list[str] = field(default_factory=list)


def without_comments(text: str) -> str:
    """Line numbers hold. One that is never closed may be no comment, so it stays."""

    def blank(match: re.Match[str]) -> str:
        is_closed = match["comment"] and len(match[0]) > 3 and match[0].endswith("%%" if match[0][0] == "%" else "-->")
        return "\n" * match[0].count("\n") if is_closed else match[0]

    return _COMMENT.sub(blank, text)


def read_markup(text: str) -> Markup:
    found = Markup()

    def show(match: re.Match[str]) -> str:
        if match["tag"]:
            found.tags.append(match["tag"])
        if not (match["wikilink"] or match["address"]):
            return "" if match["block"] else match[0]
        target, _, shown = (match["wikilink"] or "").replace("\\|", "|").partition("|")
        note, _, heading = (part.strip() for part in (target or unquote(match["address"] or "")).partition("#"))
        heading = "" if heading.startswith("^") else heading.rpartition("#")[2]
        if _ATTACHMENT.search(note):
            return "" if match["embed"] else shown or note
        found.links.append((note.removesuffix(".md"), heading))
        return shown.strip() or match["shown"] or note or heading

    found.text = "\n".join(map(str.rstrip, _MARKUP.sub(show, text).split("\n"))).strip()
    return found
