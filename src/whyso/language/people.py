"""Whom a question or a statement is about: the speaker, or one of the people around them."""

import regex

from whyso.language.statements.lexicon import SEVERAL
from whyso.language.terms import terms_of

_SAME = {"mom": "mother", "mum": "mother", "dad": "father", "boss": "manager", "neighbor": "neighbour"}
_OTHERS = """mother father parent wife husband spouse partner girlfriend boyfriend manager doctor dentist landlord
    children grandparent"""
_RELATIONS = "|".join(sorted({*(SEVERAL - {"hobby"}), *_SAME, *_OTHERS.split()}))
_A_RELATION = regex.compile(rf"(?i)\b({_RELATIONS})s?\b")
_OPENS_WITH_ONE = regex.compile(
    rf"(?i)\W*(?:my|our|user['’]s) (?:(?:older|younger|little|big|best|old) )?({_RELATIONS})s?\b"
    r"(?! (?:and|&) (?:i|me)\b)"
)
_OPENS_WITH_ANOTHER = regex.compile(
    r"(?i:s?he)\b|\p{Lu}\p{Ll}+,? (?:s?he|who|(?!(?:(?:in|on)?to|in|on|for|with|at|from) )\w+ (?:his|her))\b"
)
_OF_THE_SPEAKER = regex.compile(r"(?i)\b(?:i|im|me|we|us)\b")
_THEIR_OWN = regex.compile(r"(?i)\b(?:my|our|mine|ours|myself)\b")
_ASKS_A_FACT = regex.compile(
    r"(?i)\W*(?:(?:where|what|when|which|how)\b(?:[ '’]\w+){0,3}? )?"
    r"(?:(?:do|did|am|was|have) i\b(?! (?:need|have to|say|tell|mention))|(?:s|is|are|was|does|do|did) my\b)"
    r"|\W*(?:where|what|when)['’]?s my\b"
)
_ASKS_FOR_A_PERSON = regex.compile(r"(?i)\b(?:who|whom|family|relatives|people|anyone|any)\b")
_LONGEST_QUESTION = 80


def asked_of(question: str) -> frozenset[str] | None:
    """The relations that a plain question of fact asks about; none if the asker. None if it is no such question."""
    if len(question) > _LONGEST_QUESTION or not _ASKS_A_FACT.match(question) or _ASKS_FOR_A_PERSON.search(question):
        return None
    return frozenset(map(_key, _A_RELATION.findall(question)))


def is_of_someone_else(statement: str, asked: frozenset[str]) -> bool:
    """Only where that is plain: "my sister lives in Leeds" is not of the asker, nor of their mother."""
    opening = _OPENS_WITH_ONE.match(statement)
    if not opening or _OF_THE_SPEAKER.search(statement):
        return False
    return not asked or (_key(opening[1]) not in asked and asked.isdisjoint(_OF_SEVERAL_KINDS))


def is_anothers_news(statement: str) -> bool:
    """It opens with a relation or a third person, and the speaker has no part in it."""
    opening = _OPENS_WITH_ONE.match(statement) or _OPENS_WITH_ANOTHER.match(statement)
    return bool(opening and not (_OF_THE_SPEAKER.search(statement) or _THEIR_OWN.search(statement, opening.end())))


def can_answer(question: str, statement: str) -> bool:
    return (asked := asked_of(question)) is None or not is_of_someone_else(statement, asked)


def _key(relation: str) -> str:
    return terms_of(_SAME.get(relation.lower(), relation))[0]


_OF_SEVERAL_KINDS = frozenset(map(_key, ("parent", "grandparent", "sibling", "kid", "child", "partner", "spouse")))
