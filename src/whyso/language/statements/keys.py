"""Keys under which two wordings of one thing meet, and two different things do not."""

import regex

from whyso.language.dates import MONTHS, NUMBER_WORDS
from whyso.language.statements.lexicon import SYNONYMS
from whyso.language.terms import fold, terms_of

_TOKEN = regex.compile(r"\S+@\S+|\S*\d\S*|[\p{L}\p{M}+#']+")
_WEIGHTLESS = frozenset(("a", "an", "the", "my", "our", "some", "any", "of", "in", "at", "on", "do", "does"))
_SHORT_MONTHS = {name[:3]: name for name in MONTHS}
NUMBER = regex.compile(rf"(?i)[$€£]?\b(?:v?\d+(?:[.,:]\d+)*(?:k\b|%| ?[ap]m\b)?|(?:{'|'.join(NUMBER_WORDS)})\b(?!-))")


def key_of(phrase: str) -> str:
    """Stems, in order. Unlike search terms it keeps small words, which can be the whole difference."""
    phrase = regex.sub(r"(?<=\d) (?=[ap]m\b)|(?<=\d)(?:st|nd|rd|th)\b|(?<=\d),(?=\d{3})", "", fold(phrase))
    keys = []
    for token in _TOKEN.findall(phrase):
        token = str(NUMBER_WORDS.get(token, SYNONYMS.get(token, _SHORT_MONTHS.get(token, token))))
        if regex.search(r"[\d@]", token):
            keys.append(token.strip(".,;!()'\""))
        elif token not in _WEIGHTLESS:
            keys += terms_of(token) or [token]
    return " ".join(keys) or phrase.strip()
