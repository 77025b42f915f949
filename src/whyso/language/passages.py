"""The size of text: passages that an embedder reads whole, and a count of tokens."""

import math
import re

import regex

_PASSAGE_CHARS = 700
_BREAKS = tuple(
    regex.compile(pattern, regex.REVERSE) for pattern in (r"\n\s*\n", r"[.!?][\"')\]]?\s|[。！？]", r"\n", r"\s")
)

_PIECE = re.compile(r"[A-Z]?[a-z]{1,7}|[A-Z]{1,3}|\d{1,2}|[!-~\n]")


def passages_of(text: str) -> list[str]:
    # Some scripts spend a token or more on each character.
    size = _PASSAGE_CHARS if estimate_tokens(text[:2000]) * 3 < len(text[:2000]) * 2 else _PASSAGE_CHARS // 3
    passages, start = [], 0
    while len(text) - start > size * 1.2:
        end = _last_break(text, start + size // 2, start + size)
        passages.append(text[start:end])
        start = end
    return [passage.strip() for passage in (*passages, text[start:]) if passage.strip()]


def _last_break(text: str, earliest: int, latest: int) -> int:
    for pattern in _BREAKS:
        if found := pattern.search(text, earliest, latest):
            return found.end()
    return latest


def estimate_tokens(text: str) -> int:
    beyond_ascii = len(text.encode(errors="replace")) - len(text.encode("ascii", errors="ignore"))
    return max(len(_PIECE.findall(text)) + math.ceil(beyond_ascii / 2), math.ceil(len(text) / 4))
