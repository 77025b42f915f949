"""Secrets that are known by their shape alone: keys, recovery phrases and card numbers.

The plugin gets a copy of this file, so it may import only the standard library and its siblings.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from .secret_lists import key_rules, recovery_words
from .secret_words import is_talk

Span = tuple[int, int]

# Not \b: to Python a CJK character is part of a word, so it would hide a token that follows one.
# A token may also follow a colour code, a written-out \n, or a percent escape.
_START = re.compile(r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2})|(?<=[\d\[]m))")
_OWN_TOKEN = r"whyso_(?:agent|owner|token|neo4j|page_\d+_\w{16})_[A-Za-z0-9]{16,}"
# What detect-secrets lacks, or knows at one length only.
_VENDOR_TOKENS = (
    r"sk-(?=[\w-]{0,200}\d)[A-Za-z0-9_-]{20,}",
    r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}",
    r"(?:gh[pousr]|hf|gsk|npm|whsec|r8|shp(?:at|ca|ss)|do[opr]_v1|lin_api|ntn|sbp)_[A-Za-z0-9]{20,}",
    r"(?:github_pat_|glpat-|pypi-AgE|xai-|pplx-|tvly-|GOCSPX-|ya29\.|AGE-SECRET-KEY-|hvs\.|tskey-)[A-Za-z0-9_-]{20,}",
    r"(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}",
    r"(?:AKIA|ASIA)[A-Z0-9]{16}",
    r"AIza[A-Za-z0-9_-]{35}",
    r"SG\.[A-Za-z0-9_-]{16,200}\.[A-Za-z0-9_-]{16,}",
    r"eyJ[A-Za-z0-9_-]{8,2000}+\.[A-Za-z0-9_-]{8,20000}+\.[A-Za-z0-9_-]*",
)
_TOKEN = re.compile(rf"{_OWN_TOKEN}|{_START.pattern}(?:{'|'.join(_VENDOR_TOKENS)})", re.ASCII)
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
    r"(?:(?:(?!-----BEGIN).){0,20000}?-----END [A-Z ]{0,50}-----|(?:\s+[A-Za-z0-9+/=]{20,})*)",
    re.DOTALL,
)
_RUN = re.compile(r"[\w+/.:-]{20,}", re.ASCII)
_REST = re.compile(r"[\w-]*={0,2}", re.ASCII)
_BEFORE, _STEP, _WINDOW = 48, 120, 250
_SHORTEST_KEY = 20

_BREAK = re.compile(r"[ \t]{0,2}\\?\r?\n[ \t>]{0,12}(?P<rest>[\w+/.-]*[\w+/]={0,2})(?![\w(=]|: )", re.ASCII)
_LINE_END = re.compile(r"(?<![\w.-])[\w.-]{3,200}+(?=[ \t]{0,2}\\?\r?\n)", re.ASCII)
_READABLE = re.compile(
    r"(?:(?:[A-Za-z][a-z]{0,13}+(?:[A-Z][a-z]{2,}+)*|[A-Z]{2,12}+|[a-z]{4,9}+\d|\d{1,4}+)(?:[-_./]++|$))+"
)

_GAP = r"(?:[ ,\t\r\n-]{1,8}+(?:\d{1,2}[.):]?[ \t]{1,3})?)"
_SHORT_WORDS = re.compile(rf"\b[A-Za-z]{{3,8}}+(?:{_GAP}[A-Za-z]{{3,8}}+\b){{11,}}")
_WORD = re.compile(r"[A-Za-z]+")
_INTRODUCES_A_PHRASE = ("wallet", "seed", "secret", "phrase", "word")
_SHORTEST_PHRASE = 12

_CARD = re.compile(r"(?i)(?:card|visa|amex)\b[^\d\n]{0,30}([3-6]\d{3}(?:[ -]?\d){11,12})(?![\d-])")


def keys(text: str) -> Iterator[Span]:
    yield from (found.span() for found in _PRIVATE_KEY.finditer(text))
    yield from _tokens(text)
    for first in _LINE_END.finditer(text):  # a key that was wrapped before it had its shape
        rest = _BREAK.match(text, first.end())
        if rest and not (_READABLE.fullmatch(first[0]) and _READABLE.fullmatch(rest["rest"])):
            seam, spans = len(first[0]), list(_tokens(first[0] + rest["rest"]))
            is_a_word = re.fullmatch(r"[A-Z]?[a-z]+", rest["rest"]) and len(rest["rest"]) < 12
            if not is_a_word and not any(_tokens(first[0])):
                yield from ((first.start() + start, rest.end()) for start, end in spans if start < seam < end)


def wrapped_end(text: str, end: int) -> int:
    """Where a key ends that reaches the end of its line: the next lines may hold the rest of it."""
    while (rest := _BREAK.match(text, end)) and not _READABLE.fullmatch(rest["rest"]):
        end = rest.end()
    return end


def recovery_phrases(text: str) -> Iterator[Span]:
    listed = recovery_words()
    for run in _SHORT_WORDS.finditer(text):
        words = list(_WORD.finditer(text, *run.span()))
        known = [False, *(word[0].lower() in listed for word in words), False]
        # One mistyped word must not leave the others in the clear.
        fits = [known[n + 1] or (known[n] and known[n + 2] and not is_talk(word[0])) for n, word in enumerate(words)]
        for is_a_run, group in groupby(range(len(words)), fits.__getitem__):
            places = list(group)
            if is_a_run and len(places) >= _SHORTEST_PHRASE and sum(known[n + 1] for n in places) > 0.9 * len(places):
                yield _phrase_among(text, [words[n] for n in places])


def card_numbers(text: str) -> Iterator[Span]:
    for card in _CARD.finditer(text):
        digits = [int(digit) for digit in reversed(card[1]) if digit.isdigit()]
        if (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0:  # Luhn's check
            yield card.span(1)


def _phrase_among(text: str, words: list[re.Match[str]]) -> Span:
    """The words on either side may be on the list too: "seed phrase ..., keep safe". A phrase comes in threes."""
    first = 0
    while len(words) - first > _SHORTEST_PHRASE and words[first][0].lower() in _INTRODUCES_A_PHRASE:
        first += 1
    whole = words[len(words) - 1 - (len(words) - first) % 3]
    is_set_off = text.startswith(",", whole.end()) and not text.startswith(",", words[first].end())
    return words[first].start(), (whole if is_set_off else words[-1]).end()


def _tokens(text: str) -> Iterator[Span]:
    yield from (found.span() for found in _TOKEN.finditer(text))
    # The rules are written for one line of code, and some take quadratic time. So each sees a short window.
    searched = covered = 0
    for run in _RUN.finditer(text):
        for place in range(max(run.start(), searched), run.end(), _STEP) if re.search(r"\d", run[0]) else ():
            searched = place + _STEP
            for start, end in sorted(_by_rule(text, max(place - _BEFORE, 0), place + _WINDOW)):
                if end > covered and (rest := _REST.match(text, end)):
                    covered = rest.end()
                    yield start, covered


def _by_rule(text: str, start: int, end: int) -> Iterator[Span]:
    for rule in _compiled_rules():
        for found in rule.finditer(text, start, end):
            part = 1 if rule.groups and len(found[1] or "") >= _SHORTEST_KEY else 0  # else the group is a prefix
            key = found[part].strip(' \t\r\n=:"')
            at = found.start(part) + found[part].index(key)
            if len(key) >= _SHORTEST_KEY and re.search(r"\d", key) and _START.match(text, at):
                yield at, at + len(key)


@cache
def _compiled_rules() -> list[re.Pattern[str]]:
    return [re.compile(pattern, flags) for pattern, flags in key_rules()]
