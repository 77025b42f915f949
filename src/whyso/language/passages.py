"""The size of text: passages that an embedder reads whole, and a count of tokens."""

import math
import re
from itertools import zip_longest

import regex

MOST_TOKENS = 420  # by our estimate, for an embedder that takes 512 of its own
_PASSAGE_CHARS, _LONGEST = 700, 840
_TABLE = re.compile(r"(?m)^[^\n|]*+\|.*+\n[ \t|:]*+-[ \t|:-]*+\r?\n(?:[^\n|]*+\|.*+\n?)++")
_BREAKS = tuple(
    regex.compile(pattern, regex.REVERSE) for pattern in (r"\n\s*\n", r"[.!?][\"')\]]?\s|[。！？]", r"\n", r"\s")
)

_PIECE = re.compile(r"[A-Z]?[a-z]{1,7}|[A-Z]{1,3}|\d{1,2}|[!-~\n]")


def passages_of(text: str) -> list[str]:
    """Each row of a long table is a passage, with the names of its columns."""
    passages, start = [], 0
    for table in _TABLE.finditer(text) if len(text) > _LONGEST and "|" in text else ():
        if len(table[0]) > _LONGEST:
            names, _, *rows = map(_cells, table[0].strip().split("\n"))
            labelled = (
                "; ".join(f"{n}: {c}".lstrip(": ") for n, c in zip_longest(names, row, fillvalue="") if c)
                for row in rows
            )
            passages += [each for part in (text[start : table.start()], *labelled) for each in _cut(part)]
            start = table.end()
    return passages + _cut(text[start:])


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row.strip().removeprefix("|").removesuffix("|"))]


def _cut(text: str) -> list[str]:
    passages, start = list[str](), 0
    while True:
        # Logs, and some scripts, spend a token or more on each character.
        is_dense = (
            len(text) - start > _PASSAGE_CHARS // 3 and estimate_tokens(text[start : start + _LONGEST]) > MOST_TOKENS
        )
        size = _PASSAGE_CHARS // 3 if is_dense else _PASSAGE_CHARS
        if len(text) - start <= size * 1.2:
            return [passage.strip() for passage in (*passages, text[start:]) if passage.strip()]
        end = _last_break(text, start + size // 2, start + size)
        passages.append(text[start:end])
        start = end


def _last_break(text: str, earliest: int, latest: int) -> int:
    for pattern in _BREAKS:
        if found := pattern.search(text, earliest, latest):
            return found.end()
    return latest


def estimate_tokens(text: str) -> int:
    beyond_ascii = len(text.encode(errors="replace")) - len(text.encode("ascii", errors="ignore"))
    return max(len(_PIECE.findall(text)) + math.ceil(beyond_ascii / 2), math.ceil(len(text) / 4))
