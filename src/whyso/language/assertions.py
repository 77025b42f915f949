"""The sentences in which a speaker asserts something in their own voice.

Not questions, hypotheticals, quotations, reported speech, text handed over for a task, or our own recall pasted back.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from whyso.language.small_talk import is_small_talk
from whyso.language.terms import terms_of
from whyso.rules.framing import CITING_LINE, FRAME_EVEN_IF_CUT_OFF

_FLAGS = regex.IGNORECASE | regex.MULTILINE
_NOT_THE_SPEAKERS = regex.compile(
    rf"(?s:```.*?(?:```|\Z))|{FRAME_EVEN_IF_CUT_OFF}|{CITING_LINE}"
    r"|^[ \t]*>.*$"
    r"|(?s:^-* ?(?:begin )?(?:forwarded|original) message.*)"
    # A quotation of three words or more; a shorter one is a name.
    r'|"(?=[^"\s]++\s[^"\s]++\s)[^"]{1,2000}+"|“(?=[^”\s]++\s[^”\s]++\s)[^”]{1,2000}+”'
    r"|«[^»]{1,2000}+»|「[^」]{1,2000}+」"
    r"|(?<!\w)['‘](?=\S++ \S++ )(?:[^'’\n]|['’](?=\w)){1,600}+['’]",
    _FLAGS,
)
# After one of these, the rest of the message is material for a task, or make-believe.
_HANDS_OVER = regex.compile(
    r"\b(?:translate|proofread|rewrite|rephrase|paraphrase|summari[sz]e|pretend|imagine|suppose|assume|role-?play"
    r"|hypothetical(?:ly)?|let['’]?s say|act as|repeat after|what if|in (?:my|the|this) (?:story|novel|dream|game)"
    r"|here(?:['’]s| is) (?:the|an?|his|her|their) (?:e-?mail|message|letter|text|note|post)|my character|for example"
    r"|(?:write|draft|compose) (?:me )?an? |(?:fix|check|correct) (?:the|my) (?:grammar|spelling)|how do (?:you|i) say)"
    r"|(?:\b(?:wrote|writes|said|says|reads|replied|texted|asked|(?<!remember )this|following|below|example"
    r"|e-?mail|message|letter|text|sentence|quote|draft|bio)\b[^.:\n]{0,40}):(?=\s)",
    _FLAGS,
)
# A letter, to the name under it; or what follows a request to work on a text, unless that is in quotes of its own.
_PASTED = regex.compile(
    r"(?:^(?:from|subject|to):[ \t]|(?<=\n|: )(?:dear|hi|hello|hey) [^\n,]{1,40},)(?s:.*?)"
    r"(?:^(?:(?:kind |best |warm )?regards|best|thanks|thank you|cheers|(?:yours )?sincerely),?[ \t]*\n[^\n]*|\Z)"
    r"|(?<=\b(?:translate|proofread|rewrite|rephrase|paraphrase|summari[sz]e|correct|wrote|writes|says|reads|sent)\b"
    r"[^.:\n]{0,60}:)(?=\s++[^\"“'‘>`])(?s:.*)",
    _FLAGS,
)
_SENTENCE_END = regex.compile(r"(?<!\b(?:Mr|Mrs|Ms|Dr|St|vs|e\.g|i\.e))[.!?…]++(?=\s|\Z)|[。！？]|\n")
# A line break in the middle of a sentence.
_WRAPPED = regex.compile(
    r"(?<=[\w,]{2})\n(?=\p{Ll}{2})|(?<=\b(?:New|San|Los|in|at|to|the|of|and)|[^\n]{64}[\w,])\n(?=\p{L})"
)
_OPENER = regex.compile(
    r"[\s*•-]*+(?:(?:update|correction|fyi|note|btw|reminder|remember(?: this)?|ps|good news|news)\s?:\s*)?", _FLAGS
)
_UNSURE = regex.compile(
    r"[?？]|吗|^(?:who|what|where|why|how|which|do|does|did|is|are|am|can|have i|has)\b"
    r"|\b(?:if|unless|whether|would|wouldn['’]t|could|might|should|maybe|perhaps|probably|possibly|wish|hope|hopefully"
    r"|guess|wonder|doubt|not sure|(?:i|we) (?:think|thought|believe|dreamt|dreamed)|seems?|apparently|supposedly"
    r"|said|says|saying|told|tells|wrote|claims?|claimed|thinks|heard|according to|rumou?r|kidding|joking|jk|as if"
    r"|not true|yeah right)\b|(?-i:\bmay\b(?! \d))|['’]d\b|\S: ",
    regex.IGNORECASE,
)
_JOINT = regex.compile(
    r"(?i)(?:, (?:and|but|so)\b| because\b|;| [-—–] | (?:and|but) (?=i\b)|, (?=(?:can|could|would|what|how|do|any)\b))"
)
_COVERS_THE_SENTENCE = regex.compile(
    r"(?i)\b(?:if|unless|dream\w*|not true|yeah right|joking|kidding|say (?:that|this)|translate)\b"
)
_TAKEN_BACK = regex.compile(r"\b(?:just kidding|only joking|jk)\b|\s/s\b", regex.IGNORECASE)
_PERSONAL = regex.compile(r"(?i)\b(?:i|my|we|our|always|never)\b")
_ORDER = regex.compile(
    r"(?i)(?:please |now )*(?:check|run|show|list|find|open|read|send|fetch|get|give|tell|explain|search|look|try|make"
    r"|create|add|fix|delete|remove|print|report|poll|ping|verify|restart|refresh|continue|help|go)\b"
)
_READ_AT_ONCE = 6000
_LONGEST_SENTENCE = 600


@dataclass(frozen=True)
class Span:
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def is_taken_back(text: str) -> bool:
    return _TAKEN_BACK.search(text) is not None


def is_handed_over(before: str) -> bool:
    """Whether what follows this is material for a task, or make-believe."""
    return _HANDS_OVER.search(before) is not None


def borrowed_in(text: str) -> list[tuple[int, int]]:
    """The stretches whose form shows that they are not the speaker's own: quoted, fenced, pasted or handed over."""
    return [found.span() for pattern in (_NOT_THE_SPEAKERS, _PASTED) for found in pattern.finditer(text)]


def without_borrowed(text: str) -> str:
    return _NOT_THE_SPEAKERS.sub(" ", text)


def own_sentences(text: str) -> list[Span]:
    """The speaker's own sentences, sure or not."""
    borrowed = borrowed_in(text)
    own = (span for span in _sentences(text) if not any(start <= span.start < end for start, end in borrowed))
    cut = (
        Span(s.start, text[s.start : min([s.end, *(a for a, b in borrowed if s.start < a < s.end <= b)])].rstrip())
        for s in own
    )
    return [] if is_taken_back(text) else list(cut)


def assertions_in(text: str) -> list[Span]:
    if is_taken_back(text):
        return []
    own = _NOT_THE_SPEAKERS.sub(lambda match: "\0" * (len(match[0]) - 1) + _after(match[0]), text)
    handed_over = _HANDS_OVER.search(own := _WRAPPED.sub(" ", own))
    end = handed_over.start() if handed_over else len(own)
    sure = (_sure_part(sentence) for sentence in _sentences(own) if len(sentence.text) <= _LONGEST_SENTENCE)
    whole = (span for span in sure if span and span.end <= end and len(span.text) > 1 and "\0" not in span.text)
    return [Span(span.start, text[span.start : span.end]) for span in whole]


def _sure_part(sentence: Span) -> Span | None:
    """In "I live in Porto, so what would you suggest?" the first clause is asserted all the same."""
    if not (doubt := _UNSURE.search(sentence.text)):
        return sentence
    joints = list(_JOINT.finditer(sentence.text, 0, doubt.end()))
    if not joints or _COVERS_THE_SENTENCE.search(sentence.text):
        return None
    return Span(sentence.start, sentence.text[: joints[-1].start()])


def is_worth_reading(text: str) -> bool:
    """Whether a chat model might find a fact in it. Small talk, questions and bare orders hold none."""
    if is_small_talk(text):
        return False
    return any(
        (len(sentence.text.split()) >= 3 or len(terms_of(sentence.text)) > 5 or _PERSONAL.search(sentence.text))
        and (_PERSONAL.search(sentence.text) or not _ORDER.match(sentence.text))
        and not is_small_talk(sentence.text)
        for start in range(0, len(text), _READ_AT_ONCE)
        for sentence in assertions_in(text[start : start + _READ_AT_ONCE])
    )


def _after(masked: str) -> str:
    """A quotation that ends a sentence must not join the next to its own."""
    return "\n" if regex.search(r"[.!?`)>\]]['\"”’]?$", masked) else "\0"


def _sentences(text: str) -> Iterator[Span]:
    start = 0
    for end in [*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]:
        opener = _OPENER.match(text, start, end)
        begin = opener.end() if opener else start
        if sentence := text[begin:end].rstrip():
            yield Span(begin, sentence)
        start = end
