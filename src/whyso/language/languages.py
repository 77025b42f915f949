"""Telling English from other languages by their function words. Statistical detectors misjudge short prompts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from functools import cache

import regex
from stop_words import AVAILABLE_LANGUAGES, get_stop_words

from whyso.language.terms import IRREGULAR_FORMS, STOP_WORDS, is_mostly_latin, is_unspaced, terms_of

_WORD = regex.compile(r"""(?<![^\s"“„«¿¡(*'’-])[\p{L}\p{M}]+(?=['’-]|[.,;:!?"”“»)*…]*(?:\s|$))""")
_READ_AT_EACH_END = 500  # characters
_CLEAR_LEAD = 3  # fewer may be English too: "son", "car", "die"
_SEVERAL = 3
_SHORTEST_STEM = 5
_FIRST_PERSON = frozenset(
    """me mi mis mí yo nuestro nuestra meu meus minha minhas eu nosso nossa mio mia miei mie io nostro nostra
    je j mon ma mes nous notre nos ich mein meine meinen meinem meiner meines wir unser unsere ik mijn wij ons onze
    jag jeg min mitt mit mina mine mój moja moje mojego mojej mam můj moji mea mele benim saya aku tôi
    я меня мой моя мое моё мою мои моей моего мій моє""".split()  # noqa: SIM905
)


def is_english(text: str, is_known: Callable[[str], bool] = str.isascii) -> bool:
    """In doubt it is. `is_known` says whether a word is in an English vocabulary."""
    if not is_mostly_latin(text):
        return False
    words = _words_of(text)
    english, (_, others) = _count_english(words), _likeliest_other(words)
    strange = sum(word.islower() and not is_known(word) for word in words)
    if not english and strange >= _SEVERAL and 3 * strange >= 2 * len(words):  # a language that we have no list of
        return False
    doubts = (strange > 0) + (2 * strange >= len(words) > 0)  # the stranger its words, the smaller the lead it takes
    return others - english < _CLEAR_LEAD - doubts


def is_surely_english(text: str, is_known: Callable[[str], bool]) -> bool:
    """In doubt it is not."""
    words = _words_of(text)
    english, (_, others) = _count_english(words), _likeliest_other(words)
    has_foreign_grammar = others > english and others >= _SEVERAL
    has_foreign_letters = english <= min(others, 1) and not all(map(str.isascii, words))
    return not has_foreign_grammar and not has_foreign_letters and is_english(text, is_known)


def is_in_one_of(languages: Collection[str], text: str) -> bool:
    """Its function words are of one of these more than of English, and no less than of any other."""
    words = _words_of(text) if languages else []
    counts = _count_others(words)
    most = max((counts[language] for language in languages), default=0)
    return most > _count_english(words) and most == max(counts.values())


def function_terms(text: str) -> frozenset[str]:
    """The search terms that are mere grammar in this text's language. English ones never become terms."""
    words = _words_of(text)
    language, count = _likeliest_other(words)
    return _terms_in(language) if count > _count_english(words) else frozenset()


def stem_of(term: str) -> str | None:
    """How the other forms of a word begin, in most languages with an alphabet. Our stemmer knows only English."""
    is_long = len(term) >= _SHORTEST_STEM and term.isalpha() and not is_unspaced(term)
    return term[: max(len(term) - 2, _SHORTEST_STEM)] if is_long else None


def speaks_of_oneself(text: str) -> bool:
    """In a language other than English."""
    words = (word.lower() for word in _words_of(text))
    return bool(function_terms(text)) and not _FIRST_PERSON.isdisjoint(words)


def _words_of(text: str) -> list[str]:
    """Without code, paths and numbers, and without names, which belong to no language."""
    if len(text) > 2 * _READ_AT_EACH_END:
        text = f"{text[:_READ_AT_EACH_END]} {text[-_READ_AT_EACH_END:]}"
    words = _WORD.findall(text.lower() if text.isupper() else text)
    return words[:1] + [word for word in words[1:] if word.islower() or word.lower() in STOP_WORDS]


def _count_english(words: list[str]) -> int:
    return sum(word.lower() in _common_english() for word in words)


def _count_others(words: list[str]) -> Counter[str]:
    return Counter(language for word in words for language in _languages_by_word().get(word.lower(), ()))


def _likeliest_other(words: list[str]) -> tuple[str, int]:
    counts = _count_others(words)
    return counts.most_common(1)[0] if counts else ("", 0)


@cache
def _common_english() -> frozenset[str]:
    longer = (word for word in get_stop_words("english") if len(word) > 3)  # its short ones include "de" and "la"
    contracted = ("s", "t", "m", "re", "ll", "im", "ive", "dont", "cant", "hes", "shes", "thats", "whats")
    return STOP_WORDS.union(longer, IRREGULAR_FORMS, IRREGULAR_FORMS.values(), contracted)


@cache
def _languages_by_word() -> dict[str, list[str]]:
    languages = defaultdict(list)
    for language in sorted(set(AVAILABLE_LANGUAGES) - {"english"}):
        for word in set(get_stop_words(language)):
            if not is_unspaced(word):
                languages[word].append(language)
    return dict(languages)


@cache
def _terms_in(language: str) -> frozenset[str]:
    return frozenset(term for word in get_stop_words(language) if " " not in word for term in terms_of(word))
