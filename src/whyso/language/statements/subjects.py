"""Whom or what a clause is about."""

from dataclasses import dataclass

import regex

from whyso.language.statements.lexicon import ATTRIBUTES
from whyso.language.terms import STOP_WORDS

_NOT_IN_A_NAME = (STOP_WORDS - {"a", "us"}) | frozenset(
    """everyone everybody everything someone somebody something anyone anything nobody nothing none every many
    several another one people let make check see tell show help ensure verify confirm keep try sure whatever
    today tomorrow yesterday it's that's there's here's he's she's what's life""".split()  # noqa: SIM905
)
_LONGEST_NAME = 4


@dataclass(frozen=True)
class Subject:
    """ "Mara's dog" is the aspect "dog" of the entity "Mara". No entity means the speaker."""

    entity: str | None
    aspect: str = ""
    spoken: str = ""  # the entity as it was written
    is_definite: bool = True  # false for a bare noun, which may be a generality: "Coffee is…"

    @property
    def head(self) -> str:
        return (self.aspect or self.entity or "").rpartition(" ")[2].lower()

    @property
    def is_personal(self) -> bool:
        return self.entity is None or self == TEAM


SPEAKER = Subject(None)
TEAM = Subject("we")


def parse_subject(words: list[str]) -> Subject | None:
    phrase = " ".join(words)
    if phrase.lower() in ("i", "we"):
        return SPEAKER if phrase.lower() == "i" else TEAM
    if match := regex.fullmatch(r"(?i)(?:the )?(.+?) (?:for|of|on) ((?:the|my|our) .+|(?-i:\p{Lu}.*))", phrase):
        owner = parse_subject(match[2].split())
        if owner and owner.entity and not owner.aspect:  # "the deadline for the launch" is "the launch deadline"
            return parse_subject(["the", owner.entity, *match[1].split()])
        return _aspect_of(owner, match[1]) if owner else None
    if match := regex.fullmatch(r"(?i)my (.+)", phrase):
        return _aspect_of(SPEAKER, match[1])
    if match := regex.fullmatch(r"(.+?)'s (.+)", phrase):
        owner = parse_subject(match[1].split())
        return _aspect_of(owner, match[2]) if owner else None
    name, determiners = regex.subn(r"(?i)^(?:the|our) (?:new |current )?", "", phrase)
    if not _is_name(name) or name.lower().startswith("a "):
        return None
    is_marked = bool(determiners or regex.search(r".\p{Lu}|\d", name))
    return Subject(_without_project(name), spoken=phrase[0].upper() + phrase[1:], is_definite=is_marked)


def _aspect_of(owner: Subject, aspect: str) -> Subject | None:
    if aspect.lower().rpartition(" ")[2] in ATTRIBUTES:  # a new manager replaces the old; a new cat does not
        aspect = regex.sub(r"(?i)^(?:new|current) ", "", aspect)
    if not _is_name(aspect.replace("'s", "")):
        return None
    return Subject(owner.entity, f"{owner.aspect}'s {aspect}" if owner.aspect else aspect, owner.spoken)


def _is_name(phrase: str) -> bool:
    words = phrase.lower().split()
    is_plain = regex.fullmatch(r"[\w .+#/&-]+", phrase)
    return bool(is_plain) and len(words) <= _LONGEST_NAME and not _NOT_IN_A_NAME.intersection(words)


def _without_project(name: str) -> str:
    """ "Project Wren", "the Wren project" and "Wren" are one."""
    match = regex.fullmatch(r"[Pp]roject (\p{Lu}\w+)|(\p{Lu}\w+) project", name)
    return match[1] or match[2] if match else name
