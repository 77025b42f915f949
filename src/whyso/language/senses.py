"""A sentence as its content words, each with the clause that it is in and the sense that the clause gives it."""

from dataclasses import dataclass

import regex

from whyso.language.dates import NUMBER_WORDS
from whyso.language.rewording import tidied
from whyso.language.statements.keys import key_of
from whyso.language.terms import terms_of

_CLAUSE_ENDS = regex.compile(
    r"(?i)[.!?;:,]+(?=\s|$)|[()\n。，！？]| [-—–] |\b(?:but|so|because|bc|cos|cuz|since|pero|porque|aber|weil)\b"
    r"|\b(?:and|n|y|und)\b(?! \S+(?:[.,!?]|$))|(?=\b(?:if|unless|i['’]?m|i am|we['’]?re)\b)"
)
_DENIES = regex.compile(
    r"(?i)no|not|never|nothing|nobody|none|neither|nor|without|cannot|w/o|hates?|dislikes?|detests?|avoids?|stop\w*"
    r"|quit|scrap|ditch\w*|dropp?\w*|skip|former\w*|previous\w*|ex|zero|against|sold"
    r"|nunca|sin|ni|nada|nicht|nie|kein\w*|ohne"
    r"|(?:do|does|did|ca|wo|is|are|ai|was|were|have|has|had|should|would|could|must)n['’]?t"
)
# What follows one of these is the thing that was not chosen, or that no longer holds.
_SET_ASIDE = regex.compile(
    r"(?i)\b(?:instead of|rather than|gave up|used to|en vez de|statt|(?:was|were)(?=.* (?:un)?till?\b)"
    r"|(?<=\b(?:prefer|went|go|chose|pick)\w*(?: \S+){1,5} )over"
    r"|(?<=\b(?:mov|switch|chang|migrat|upgrad|bump|push|went|renam|rais|lower|cut)\w*(?: \S+){0,5} )(?:fro?m|off))\b"
)
_EXCHANGED = regex.compile(r"(?i)\b(?:swapp|replac|trad|ditch|dropp|exchang)ed((?: \S+){1,4}?) (?:for|with|w/?)(?= )")
_WAS_EXCHANGED = regex.compile(
    r"(?i)(\S+) (?:got|was|is|has been) (?:swapp|replac|trad|ditch|dropp)ed (?:for|with|by)(?= )"
)
SECOND_THOUGHT = regex.compile(
    r"(?i)\b(?:wait,? no|no,? wait|sorry,? no|no,? sorry|i mean|scratch that|(?:sorry|er+m? no)(?=,? \d))\b"
)
_TAKEN_BACK = regex.compile(rf"(?<!\S)(\S*\d\S*)(?=(?: \w+)?\W+{SECOND_THOUGHT.pattern})")
_WRITTEN_APART = regex.compile(r"(?i)(?<=\d)(?: (?=[ap]\.?m\b)|,(?=\d{3}\b))|(?<=\d ?[ap])\.(?=m\b)")
_TAKES_UP_AGAIN = frozenset(("to", "just", "only", "instead", "unless", "until"))
RELATION = regex.compile(
    r"(?i)\b(?:sis(?:ter)?|bro(?:ther)?|m[uo]m|mother|dad|father|wife|hubby|husband|partner|son|daughter|kid|friend"
    r"|boss|manager|colleague|coworker|neighbou?r|(?:flat|room|house|class|team)mate|co-?founder"
    r"|(?:girl|boy)friend|[gb]f|cousin|aunt|uncle|dog|cat"
    r"|client|parent|gran(?:d?[mp]a|ny|d\w+er)?|niece|nephew|landlord|herman[oa]|[mp]adre|hij[oa]|mujer|marido|amig[oa]"
    r"|schwester|bruder|mutter|vater|frau|mann|sohn|tochter|freund\w*)s?\b"
)
_SOMEONE_ELSE = regex.compile(
    rf"{RELATION.pattern}|\b(?:she|he|shes|hes)\b|^\s*(?!(?:it|that|this|what|who|which)\b)\w+ (?:does|handles|owns)\b"
)
_THE_SPEAKER = regex.compile(r"(?i)\b(?:i|im|ive|me|we|us|yo|ich|wir)\b")
_IN_DOUBT = regex.compile(
    r"(?i)^\W*(?:if(?! (?:you|u|i (?:ask|say|paste|send|give|tell))\b)"
    r"|(?:should|do|does|did|is|are|am|would|could) (?!not\b|you\b|u\b)(?=.*\?|i\b|we\b))"
    r"|\b(?:maybe|might|perhaps|wish|wonder\w*|thinking (?:of|about)|considering|some ?day|what if|pretend|imagine"
    r"|suppose|hypothetical\w*|let['’]?s say|quiz[aá]s?|tal vez|vielleicht)\b"
)


@dataclass(frozen=True)
class Word:
    term: str
    clause: int
    is_denied: bool
    is_joined: bool  # no small word stands between it and the word before
    is_in_doubt: bool
    is_anothers: bool  # the last person who was named before it is not the speaker


def words_in(text: str) -> list[Word]:
    words, is_anothers, start = [], False, 0
    text = SECOND_THOUGHT.sub(",", _TAKEN_BACK.sub(r"not \1", _WRITTEN_APART.sub("", text)))
    text = _EXCHANGED.sub(r"switched from\1 to", _WAS_EXCHANGED.sub(r"switched from \1 to", text))
    ends = [*((found.start(), found.end()) for found in _CLAUSE_ENDS.finditer(text)), (len(text), len(text))]
    for number, (end, resumes) in enumerate(ends):
        clause = text[start:end]
        is_in_doubt = bool(_IN_DOUBT.search(text[start:resumes].strip()))
        is_denied = is_set_aside = is_joined = False
        marked = _SET_ASIDE.sub(" \0 ", clause)
        for token in regex.finditer(r"\0|[\w$€£][\w'’/.:%-]*", marked):
            word, before = token[0].lower(), marked[: token.end()]
            named = [
                (each.end(), pattern) for pattern in (_SOMEONE_ELSE, _THE_SPEAKER) for each in pattern.finditer(before)
            ]
            is_anothers = max(named, key=lambda each: each[0])[1] is _SOMEONE_ELSE if named else is_anothers
            if word == "\0":
                is_set_aside = True
            elif _DENIES.fullmatch(word):
                is_denied = True
            elif word in _TAKES_UP_AGAIN:
                is_denied, is_set_aside = is_denied and word == "to", False
            else:
                is_a_number = regex.search(r"\d", word) or word in NUMBER_WORDS
                terms = regex.findall(r"\d+|\p{L}{2,}", key_of(word)) if is_a_number else terms_of(word)
                terms = [tidied(term) for term in terms]
                words += [
                    Word(term, number, is_denied or is_set_aside, is_joined, is_in_doubt, is_anothers) for term in terms
                ]
                is_joined = bool(terms)
        start = resumes
    return words
