"""What an English text is about: the nouns that end its noun phrases, found by the small words around them."""

import regex

from whyso.language.dates import TIME_TERMS
from whyso.language.terms import STOP_WORDS, terms_of

_PHRASE = regex.compile(
    r"\b(?i:my|our|your|his|her|their|the|an?|this|these|those|some"
    r"|about|of|for|into|in|with|go|went|loves?|enjoys?|started)"
    r" (?=((?:\p{Ll}[\p{Ll}-]++ ){0,3}\p{Ll}[\p{Ll}-]++)(?![\w'’/(]|\.\w))"
)
_NO_NOUN = regex.compile(r".*(?:[^e]ed|(?<!fami|supp|assemb|anoma)ly|ful|ous|est|able|less)$")
# Also before another noun, as in "a pottery class".
_A_NOUN = regex.compile(r".*(?:ery|[ts]ion|ment|ing|ity|ship|ance|ence)$")
_ENDS_A_PHRASE = STOP_WORDS | set(
    """like ever yet still now since around without together though even always never soon ago back away next
    last keeps keep makes make made gives give gave gets get got went goes go looks look seems seem feels
    feel felt helps help means mean needs need shows show takes take took comes come came said says might
    must may late early often twice alone outside inside instead almost enough""".split()  # noqa: SIM905
)
# They fit any subject.
GENERAL_TERMS = TIME_TERMS | set(
    terms_of(
        """thing stuff way time lot bit kind sort type part point place people person man woman day night one other
        something anything everything idea question answer example case fact reason problem issue end start
        beginning rest number couple bunch moment minute hour life world side step chance experience difference
        sense help look try use need plan detail option result information photo picture pic image thanks word
        mind feeling thought journey good great new big little long first last next right same whole sure real
        own nice cool fun hard amazing awesome course sharing being having getting making doing going using
        taking looking future past piece approach process level amount set list change view front top middle
        table background while blast"""
    )
)


def topics_in(text: str) -> dict[str, str]:
    """Each noun as it is written, by its search term."""
    topics = {}
    for match in _PHRASE.finditer(text):
        words = match[1].split()
        words = words[: next((n for n, word in enumerate(words) if _ends_it(word, n)), None)]
        for word in words[-1:] + [each for each in words[-2:-1] if _A_NOUN.match(each)]:
            terms = terms_of(word) if len(word) > 2 and not _NO_NOUN.match(word) else []
            if len(terms) == 1 and terms[0] not in GENERAL_TERMS:
                topics[terms[0]] = word
    return topics


def _ends_it(word: str, place: int) -> bool:
    is_a_time = not TIME_TERMS.isdisjoint(terms_of(word))
    return word in _ENDS_A_PHRASE or is_a_time or (place > 0 and word.endswith(("ed", "ing")))
