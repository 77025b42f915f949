"""Names of people, projects, places and things, found by how they are written."""

import unicodedata
from dataclasses import dataclass

import regex

from whyso.language.small_talk import is_small_talk
from whyso.language.terms import STOP_WORDS

MOST_NAMES = 16
_LONGEST_NAME = 100

_CAPITALISED = r"(?:\p{Ll}{1,2})?\p{Lu}[\p{Lu}\p{Ll}\p{M}\p{N}]*"
_CAPITALISED += r"(?:(?:[.&-]|['’](?=\p{Lu}))[\p{Lu}\p{Ll}\p{N}]+)*(?:\+\+|#)?"
_CAPITALISED = rf"(?:\p{{Lu}}{{1,4}}/\p{{Lu}}{{1,4}}(?![\w/])|{_CAPITALISED})"  # AC/DC
_RUN = regex.compile(
    rf"(?<![\p{{Lu}}\p{{Ll}}\p{{N}}_/@.-]){_CAPITALISED}(?: (?:& )?{_CAPITALISED}){{0,4}}"
    r"(?: \d+(?:[.-]\d+)*\b(?![:%]))?"
)
# What notes open with, as in "Called Tomas Vey".
_DONE_TO_SOMEONE = regex.compile(
    r"(?:Call|Email|Ask|Visit|Text|Thank|Contact|Remind)(?:ed)?|(?:Phone|Message|Invite)d?|Ring|Rang|Pay|Paid|Meet|Met"
    r"|Tell|Told|See|Saw|Send|Sent"
)
_NUMBERED = regex.compile(
    r"\b(?:locker|room|invoice|ticket|issue|order|flight|gate|batch|unit|flat|apartment|valve|rack|bay)"
    r" #?\d+(?:[.-]\d+)*\b"
)
_SENTENCE_START = regex.compile(r"(?:^|[.!?:;\n\"“(|*#>-]|\[[xX]\])[^\p{L}\p{N},]*$")
_CODE = regex.compile(r"```.*?(?:```|$)", regex.DOTALL)
_CALENDAR = frozenset(
    """january february march april may june july august september october november december jan feb mar apr jun
    jul aug sep sept oct nov dec tue tues thu thurs fri monday tuesday wednesday thursday friday saturday sunday
    mondays tuesdays wednesdays thursdays fridays saturdays sundays today
    tomorrow yesterday tonight last next every pm""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Name:
    text: str
    # False where the capital may only be the start of a sentence. Such a name joins a known entity but makes none.
    certain: bool

    @property
    def key(self) -> str:
        return name_key(self.text)


def name_key(name: str) -> str:
    """Case and width do not tell names apart. Everything else does: C++ is not C#, nor 41 42."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def names_in(text: str) -> list[Name]:
    text = _CODE.sub("\n", text)
    names = [Name(match[0], certain=True) for match in _NUMBERED.finditer(text)]
    for match in _RUN.finditer(text):
        opens_sentence = _SENTENCE_START.search(text[max(match.start() - 8, 0) : match.start()]) is not None
        if name := _name(match[0].split(" "), opens_sentence, following=text[match.end() : match.end() + 3]):
            names.append(name)
            # "Mara & Jonas" may be two people who are known already.
            names += [Name(part, certain=False) for part in name.text.split(" & ") if part != name.text]
    distinct: dict[str, Name] = {}
    for name in sorted(names, key=lambda name: not name.certain):
        distinct.setdefault(name.key, name)
    return list(distinct.values())[:MOST_NAMES]


def _name(words: list[str], opens_sentence: bool, following: str) -> Name | None:
    while words and (_is_ordinary(words[0]) or words[0] == "&" or (opens_sentence and _is_an_opening(words[0]))):
        words, opens_sentence = words[1:], False
    words = words[: next((place for place, word in enumerate(words) if _is_ordinary(word)), None)]
    words = words[:-1] if words[-1:] == ["&"] else words
    if not words or words[0][0].isdigit() or len(text := " ".join(words)) < 2 or following[:2] in ("'t", "’t"):
        return None
    if len(text) > _LONGEST_NAME:
        return None
    is_marked = len(words) > 1 or not regex.fullmatch(r"\p{Lu}[\p{Ll}-]+", text) or following in ("'s ", "’s ")
    return Name(text, certain=is_marked or not opens_sentence)


def _is_an_opening(word: str) -> bool:
    return is_small_talk(word) or _DONE_TO_SOMEONE.fullmatch(word) is not None


def _is_ordinary(word: str) -> bool:
    return word.lower() in STOP_WORDS or word.lower() in _CALENDAR or word.lower() in ("let", "todo")
