"""Keys under which two wordings of one thing meet, and two different things do not."""

import regex

from whyso.language.dates import MONTHS, NUMBER_WORDS
from whyso.language.statements.lexicon import SYNONYMS
from whyso.language.terms import fold, terms_of

_TOKEN = regex.compile(r"\S+@\S+|\S*\d\S*|[\p{L}\p{M}+#']+|[<>≤≥]=?")
_WEIGHTLESS = frozenset(("a", "an", "the", "my", "our", "some", "any", "of", "in", "at", "on", "do", "does"))
_SHORT_MONTHS = {name[:3]: name for name in MONTHS}
_CLOCK = regex.compile(r"\b(\d{1,2})(?::(\d\d))?([ap])m\b|\b0(\d):(\d\d)\b")
_SECONDS = {"sec": 1, "min": 60, "hou": 3600, "day": 86_400, "wee": 604_800}
_DURATION = regex.compile(r"\b(\d{1,9}) (second|minute|hour|day|week)s?$")
_MONEY = regex.compile(r"[$€£]?\b(\d{1,12})(k)?\b(?: (dollar|euro|pound)s?)?(?![.:,]?\d)")
_CURRENCIES = {"dollar": "$", "euro": "€", "pound": "£"}
NUMBER = regex.compile(rf"(?i)[$€£]?\b(?:v?\d+(?:[.,:]\d+)*(?:k\b|%| ?[ap]m\b)?|(?:{'|'.join(NUMBER_WORDS)})\b(?!-))")


def key_of(phrase: str) -> str:
    """Stems, in order. Unlike search terms it keeps small words, which can be the whole difference."""
    phrase = regex.sub(r"(?<=\d) (?=[ap]m\b)|(?<=\d)(?:st|nd|rd|th)\b|(?<=\d),(?=\d{3})", "", fold(phrase))
    phrase = _CLOCK.sub(_as_clock, _DURATION.sub(_as_seconds, _MONEY.sub(_as_money, phrase)))
    keys = []
    for token in _TOKEN.findall(phrase):
        token = str(NUMBER_WORDS.get(token, SYNONYMS.get(token, _SHORT_MONTHS.get(token, token))))
        if regex.search(r"[\d@]", token):
            keys.append(token.strip(".,;!()'\""))
        elif token not in _WEIGHTLESS:
            keys += terms_of(token) or [token]
    return " ".join(keys) or phrase.strip()


def _as_clock(match: regex.Match[str]) -> str:
    if match[4]:
        return f"{match[4]}:{match[5]}"
    return f"{int(match[1]) % 12 + 12 * (match[3] == 'p')}:{match[2] or '00'}"


def _as_seconds(match: regex.Match[str]) -> str:
    return f"{int(match[1]) * _SECONDS[match[2][:3]]} seconds"


def _as_money(match: regex.Match[str]) -> str:
    symbol = match[0][0] if not match[0][0].isdigit() else _CURRENCIES.get(match[3], "")
    return symbol + match[1] + "000" * bool(match[2])
