"""Whether anything in memory bears on a prompt. When nothing does, the context block stays empty."""

import math
import re

# "How do I…" is how people ask general questions.
_PERSONAL = re.compile(r"\b(?:my|our|mine|about me|(?<!how do )(?<!how can )(?:i|we))\b", re.IGNORECASE)
_REFERENCE_SIZE = 500
_ENOUGH_OF_THE_KEYWORDS = 0.6


def cosine_bar(relevant_cosine: float, space_size: int, prompt: str) -> float:
    """The best of n unrelated texts scores higher by chance as n grows, roughly with √(ln n).

    In a small space, a prompt about the user gets more benefit of the doubt than a general one.
    """
    growth = math.sqrt(math.log(max(space_size, 2)) / math.log(_REFERENCE_SIZE))
    return relevant_cosine * min(max(growth, 0.65 if _PERSONAL.search(prompt) else 0.9), 1.15)


def is_relevant(cosine: float | None, keyword_share: float, bar: float) -> bool:
    """Either lane may vouch for an item. With no cosine to go by, fewer of the keywords will do."""
    if cosine is None:
        return keyword_share >= _ENOUGH_OF_THE_KEYWORDS / 2
    return cosine >= bar or keyword_share >= _ENOUGH_OF_THE_KEYWORDS
