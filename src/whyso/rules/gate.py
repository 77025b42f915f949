"""Whether anything in memory bears on a prompt. When nothing does, the context block stays empty."""

import math

_REFERENCE_SIZE = 500
_ENOUGH_OF_THE_KEYWORDS = 0.6


def cosine_bar(relevant_cosine: float, space_size: int) -> float:
    """The best of n unrelated texts scores higher by chance as n grows, roughly with √(ln n)."""
    growth = math.sqrt(math.log(max(space_size, 2)) / math.log(_REFERENCE_SIZE))
    return relevant_cosine * min(max(growth, 0.65), 1.15)


def is_relevant(cosine: float | None, keyword_share: float, bar: float) -> bool:
    """Either lane may vouch for an item. With no cosine to go by, fewer of the keywords will do."""
    if cosine is None:
        return keyword_share >= _ENOUGH_OF_THE_KEYWORDS / 2
    return cosine >= bar or keyword_share >= _ENOUGH_OF_THE_KEYWORDS
