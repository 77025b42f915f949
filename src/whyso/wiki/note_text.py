"""A note's own Markdown on a page. It keeps its form, and loses what could load, run or break out of its quote."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from whyso.wiki.markdown import printable

# Plugins run the blocks of other languages.
_LANGUAGES = re.compile(
    r"|text|sh|bash|console|python|py|js|javascript|ts|typescript|json|ya?ml|toml|ini|sql|c|cpp|java|go|rust|diff|css"
)
_FENCE = re.compile(r"^(.*?(?:`{3,}|~{3,})).*")
_A_PLUGINS_QUERY = re.compile(r"\s*\$?=")
_WEB_ADDRESS = re.compile(r"(?i)https?://|mailto:")
_OBSIDIANS = re.compile(r"\\.|`[^`\n]+`|(?P<live>\[(?=[\[!^])|%(?=%)|:(?=:)|(?<= )\^(?=[\w-]+$))")
_ANY_MARKUP = re.compile(r"[\\<\[`~]")
_QUOTE = "> "


def as_a_quote(markdown: str) -> list[str]:
    text = markdown.expandtabs(4).replace("<%", "<\u200b%")  # Templater reads code blocks too
    lines = [f"{_QUOTE}{printable(line)}".rstrip() for line in text.splitlines()]
    inert: set[int] = set()
    while live := set(_live_lines(lines)) - inert:  # making one line inert can change how the next are read
        lines = [_ANY_MARKUP.sub(r"\\\g<0>", line) if number in live else line for number, line in enumerate(lines)]
        inert |= live
    code: set[int] = set()
    for token in (each for each in _parser().parse("\n".join(lines)) if each.type in ("fence", "code_block")):
        code.update(span := _lines_of(token))
        if token.type == "fence" and not _LANGUAGES.fullmatch(token.info.strip()):
            lines[span[0]] = _FENCE.sub(r"\1", lines[span[0]])
    return [line if number in code else _OBSIDIANS.sub(_escaped, line) for number, line in enumerate(lines)]


def _live_lines(lines: list[str]) -> Iterator[int]:
    for has_tables in (True, False):  # a table drops its surplus cells, which other readers may show
        found: dict[str, Any] = {}
        span = range(0)
        for token in _parser(has_tables).parse("\n".join(lines), found):
            span = _lines_of(token) or span  # a table's cell has none of its own
            if token.type == "html_block" or any(map(_is_live, token.children or ())):
                yield from span
        # The definition of a link would hold for the whole page.
        for definition in (*found.get("references", {}).values(), *found.get("duplicate_refs", ())):
            yield from range(*definition["map"])


def _is_live(token: Token) -> bool:
    if token.type == "link_open":
        return not _WEB_ADDRESS.match(str(token.attrs["href"]))
    is_a_query = token.type == "code_inline" and _A_PLUGINS_QUERY.match(token.content)
    return token.type in ("html_inline", "image") or bool(is_a_query)


def _lines_of(token: Token) -> range:
    return range(*token.map) if token.map else range(0)


def _escaped(match: re.Match[str]) -> str:
    return f"\\{match[0]}" if match["live"] else match[0]


@cache
def _parser(has_tables: bool = True) -> MarkdownIt:
    parser = MarkdownIt().enable(["table"] * has_tables)
    vars(parser)["validateLink"] = lambda _: True  # or it would take a `javascript:` link for text
    return parser
