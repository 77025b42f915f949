"""The parts of a text that are never kept: what is marked as private, and the bytes of a picture or a file.

The plugin gets a copy of this file, so it may import only the standard library.
"""

import re

# Alone in backticks, the tag is being talked about.
# "<private key>" is a placeholder, and "List<Private>" is code.
_TAG = re.compile(
    r"(?i)`</?private>`|(?<=\w)(?-i:<Private>)(?!.*</private)|<(?P<slash>/?)\s{0,3}private(?:\s+\w+=[^<>\n]{0,80})?\s*>"
)
_DATA = (
    r"data:[\w.+-]{0,40}/?[\w.+-]{0,80}(?:;[\w.=-]{1,40}){0,4};base64,(?:[\w+/]{40,}+\r?\n(?=[\w+/=]{16}))*+[\w+/=%-]*+"
)
_INLINE = re.compile(rf"!\[(?P<alt>[^\]\n]{{0,300}})\]\(<?{_DATA}[^)\n]{{0,200}}\)|(?=data:\S{{64}}){_DATA}", re.ASCII)


def has_private(text: str) -> bool:
    return any(tag["slash"] == "" for tag in _TAG.finditer(text))


def without_private(text: str, keeps_lines: bool = False) -> str:
    """A tag that is never closed hides the rest. `keeps_lines` leaves the line numbers of a file as they are."""
    if not has_private(text):
        return text
    kept, start, depth = "", 0, 0
    for tag in _TAG.finditer(text):
        if tag["slash"] == "" and (depth := depth + 1) == 1:
            kept, start = kept + text[start : tag.start()], tag.start()
        elif tag["slash"] and depth and (depth := depth - 1) == 0:
            kept += "\n" * text.count("\n", start, tag.end()) * keeps_lines
            start = tag.end() + (kept.endswith(" ") and text.startswith(" ", tag.end()))
    kept += "" if depth else text[start:]
    return kept if keeps_lines else kept.strip()


def is_left_open(text: str) -> bool:
    return not without_private(f"{text}\0").endswith("\0")


def without_inline_data(text: str) -> str:
    if ";base64," not in text:
        return text
    return _INLINE.sub(lambda found: f"[picture: {found['alt']}]" if found["alt"] else "[inline data]", text)
