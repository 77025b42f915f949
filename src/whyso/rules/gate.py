"""Whether anything in memory bears on a prompt. When nothing does, the context block stays empty."""

import math
import re

# "How do I…" is how people ask general questions.
_PERSONAL = re.compile(r"\b(?:my|our|mine|about me|(?<!how do )(?<!how can )(?:i|we))\b", re.IGNORECASE)
_RECOLLECTING = re.compile(
    r"(?i)\b(?:(?:did|have|had|was|were) (?:i|we)(?! got\b)|did you|do you (?:remember|recall)"
    r"|remind me (?:wh\w+|how|of|about)|(?:i|we|you)(?:['’]ve)? (?:said|told|mentioned|discussed|talked))\b"
)
_REFERENCE_SIZE = 500
_ENOUGH_OF_THE_KEYWORDS = 0.6
_BENEFIT_OF_THE_DOUBT = 0.65
_LONG = 60  # terms
_FOR_A_LONG_TEXT = _FOR_A_STRANGER = 1.2
_FOR_AN_EXPLANATION = 1.4


def is_recollecting(prompt: str) -> bool:
    return _RECOLLECTING.search(prompt) is not None


class Gate:
    def __init__(
        self,
        relevant_cosine: float,
        space_size: int,
        prompt: str,
        names_a_speaker: bool,
        says_my: bool = False,
        is_about_strangers: bool = False,
    ) -> None:
        """The best of n unrelated texts scores higher by chance as n grows, roughly with √(ln n).

        A prompt that looks back, or names someone who spoke, gets the benefit of the doubt.
        In a small space, so does any prompt about the user. `says_my` is for one that is not in English.
        """
        self.looks_back = looks_back = names_a_speaker or is_recollecting(prompt)
        self.is_general = not looks_back and not _PERSONAL.search(prompt)
        self._keywords_alone = _ENOUGH_OF_THE_KEYWORDS / (3 if says_my else 2)
        growth = min(math.sqrt(math.log(max(space_size, 2)) / math.log(_REFERENCE_SIZE)), 1.15)
        least = 0.9 if self.is_general else 0.5 if looks_back else _BENEFIT_OF_THE_DOUBT
        self._bar = relevant_cosine * max(growth * _BENEFIT_OF_THE_DOUBT if looks_back else growth, least)
        if self.is_general and is_about_strangers:
            self._bar *= _FOR_A_STRANGER

    def is_opened_by(self, cosine: float | None, keyword_share: float, terms: int, is_assistants: bool) -> bool:
        """Either lane may vouch for an item. With no cosine to go by, fewer of the keywords will do."""
        if cosine is None:
            return keyword_share >= self._keywords_alone
        has_the_keywords = keyword_share >= _ENOUGH_OF_THE_KEYWORDS
        if self.is_general and terms > _LONG:
            if is_assistants:  # what it once explained, it can explain again
                return has_the_keywords and cosine >= self._bar * _FOR_AN_EXPLANATION
            # A long text has many chances to match.
            return cosine >= self._bar * _FOR_A_LONG_TEXT or keyword_share > 0.99
        return cosine >= self._bar or has_the_keywords
