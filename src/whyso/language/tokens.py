"""A token count for a chat model that we cannot know. It errs high, so a budget holds."""

import math
import re

_PIECE = re.compile(r"[A-Z]?[a-z]{1,7}|[A-Z]{1,3}|\d{1,2}|[!-~\n]")


def estimate_tokens(text: str) -> int:
    beyond_ascii = len(text.encode(errors="replace")) - len(text.encode("ascii", errors="ignore"))
    return max(len(_PIECE.findall(text)) + math.ceil(beyond_ascii / 2), math.ceil(len(text) / 4))
