"""Obsidian's additions to Markdown: links, embeds, tags, block ids and comments. None of them counts inside code."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

_CODE = r"^[ \t]*(?P<fence>```|~~~)(?s:.*?)(?:^[ \t]*(?P=fence)|\Z)|``[^\n]{1,1000}?``|`[^`\n]{1,1000}`"
_COMMENT = re.compile(rf"{_CODE}|(?P<comment>(?<!\w)%%(?s:.*?)(?:%%|\Z)|<!--(?s:.*?)(?:-->|\Z))", re.MULTILINE)
_MARKUP = re.compile(
    rf"{_CODE}|(?P<embed>!?)\[\[(?P<wikilink>[^\[\]\n]{{1,500}})\]\]"
    r"|\[(?P<shown>[^\[\]\n]{0,500})\]\(<?(?P<address>(?!\w+:)[^()<>\n#]{1,500}\.md(?:#[^()<>\n]{0,200})?)>?\)"
    r"|(?<!\S)#(?P<tag>(?!\d+\b)[\w/-]{1,100})|(?P<block>(?:^| )\^[A-Za-z0-9-]{2,})(?=[ \t]*$| #)",
    re.MULTILINE,
)
_ATTACHMENT = re.compile(r"(?i)\.(?:png|jpe?g|gif|svg|webp|avif|bmp|pdf|mp[34]|m4a|wav|ogg|flac|webm|mov|canvas|base)$")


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
