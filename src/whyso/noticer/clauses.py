"""From the encoder's marks to clauses: the speaker's own words, cut so that each makes sense alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np
import regex

from whyso.language.assertions import Span, borrowed_in, is_taken_back
from whyso.language.languages import is_in_one_of, is_surely_english
from whyso.language.prompts import is_a_request
from whyso.noticer.encoder import Encoder, Marks, Scores
from whyso.noticer.multilingual import Multilingual

SURE = 0.5  # docs/benchmarks.md has the curve that it was chosen on
_WORTH_A_LOOK, _SURE_ALONE, _HARMFUL_TO_MISS = 0.1, 0.9, ("health", "rule")
_A_HINT = 0.04  # of a change, which only lets the compare stage consider one
_NEWS, _FOR_NEWS = 0.4, 0.6  # to miss a change leaves a stale fact, so a likely one needs this share of the score
_PASSAGE_CHARS = 400
_MOST_CLAUSES = 40
_SUREST_TOKENS = 5
# A few words too many do less harm than half a rule, so a clause is cut wide.
_CORE, _FRINGE = 0.5, 0.12  # shares of the highest mark
_LONGEST_GAP, _NEAR, _LONGEST_PHRASE = 4, 6, 30  # words
_BREAKS = [regex.compile(pattern) for pattern in (r"\n\s*\n", r"[.!?]\s|\n", r"[,;]\s", r"\s")]
_ENDS_A_SENTENCE = regex.compile(r"(?<!\b(?:mr|mrs|ms|dr|st|vs|e\.g|i\.e))[.!?…]['\"”)]*$", regex.IGNORECASE)
_ENDS_A_PHRASE = regex.compile(r"[,;:.!?…)—–-]['\"”]*$")
_DAY_AND_YEAR = regex.compile(r"\d\d?(?:st|nd|rd|th)?, (?:19|20)\d\d\b")
_TURNS_THE_SENSE = regex.compile(
    r"(?i)(?:no|not|never|nobody|nothing|none|neither|nor|without|stop|quit|avoid|unless|except|only|if|when|whenever"
    r"|cannot|(?:do|does|did|ca|wo|is|are|was|have|has|should|would|could|must)n['’]?t"
    r"|nunca|jam[aá]s|nada|ni|sin|si|cuando|solo|nicht|nie|niemals|nichts|kein\w*|ohne|wenn|nur)\W*"
)
_BINDS = regex.compile(r"(?i)\b(?:always|never|ever|must|ha(?:s|ve) to|no exceptions|from now on|going forward)\b")
_FOR_GOOD = regex.compile(r"(?i)^(?:always|never)\b(?! mind)|\b(?:from (?:now|here) on|going forward|in future)\b")
_ORDERS_FOR_GOOD = regex.compile(
    r"(?i)\b(?:(?:always|never) (?!mind|(?!open\b|bring\b)\w+(?:ed|ing|en)\b)"
    r"|(?:from (?:now|here) on|going forward|in future),? (?!i\b))"
    r"(?:(?!(?:, (?:since|so)|,? because|,? (?:since|so|as|and|but) (?:i|we|my|our|can|could))\b)"
    r"(?:[^.!?;\n]|\.(?=\w)|(?<=\b(?:mrs?|ms|dr|prof|st|vs|e\.g|i\.e))\.)){8,200}+(?![\w?])"
)
_LIMITS_IT = regex.compile(
    r"(?i)unless|except|until|if|when|without|salvo|excepto|si|sin|cuando|au(?:ß|ss)er|wenn|ohne|nicht|nie"
)
_LEADS_ON = regex.compile(r"(?i)an?|the|to|of|in|on|at|for|with|from|is|are|my|our|never|always|not|dont|be|by")
_LEANS_BACK = regex.compile(r"(?i)(?:it|that|they|their|he|she|his|her)(?:['’]?(?:s|re))?")
_NEEDS_WHAT_CAME_BEFORE = regex.compile(
    r"(?i)(?:(?:and|but|so|because) )?"
    r"(?:(?:he|she|they)(?:['’]?(?:s|re|ve|ll|d))?|that['’]?s|those|his|their|to a|against|of)\b"
    r"|(?:(?!my|our)\w+ ){0,3}(?:him|her)\b"
    r"|(?:(?:das|die|der|sie|er) (?:ist?|hat)|ella|él|es (?:mi|el|la|nuestr[oa]))\b"
)
_ONLY_SAYS_WHEN = regex.compile(
    r"(?i)(?:from (?:now|here) on|going forward|in(?: the)? future|(?:every|next) time)\W*$"
)
_MOST_BORROWED = 16  # words
_SPEAKS = regex.compile(r"(?i)(?:i|we)(?:['’]\w+)?")
_WANTS = regex.compile(r"(?i)need|want|like|would")
_JOINS = regex.compile(
    r"(?i)(?:and|but|so|or|because|since|though|btw|also|please|pls|can|could|would|should|what|how|which|where|today|[—–-])"
)
_FILLER_OF_A_REASON = (
    r"(?:especially (?:since|because|as)|(?:especially )?(?:considering|given)(?= that| (?:i|we|my|our)\b)(?: that)?)"
)
_IS_A_STORY = regex.compile(
    r"(?i)i(?:['’]ve| have) (?:never \w+(?:ed|en)|been \w+ing)\b(?!.*\b(?:you|u|want\w*|always|keep|stick)\b)"
    r"|i(?:['’]ll| will) (?!not\b|.*\b(?:your?|u|want\w*|always|never|ask|tell|say|myself)\b"
    r"|need\b|.*\b(?:from (?:now|here) on|going forward|in future)\b)"
)
_FILLER = (
    r"and|but|so(?! (?:far|long|many|much)\b)|also|oh|ok|okay|btw|fyi|because|bc|cos|cuz|anyway|yeah|well|lol|ugh|um"
    r"|y|pero|porque|xq|und|aber|übrigens"
)
_TRIMMED = regex.compile(
    rf"(?is)(?:(?:{_FILLER})\b[,:]?\s+|(?P<reason>{_FILLER_OF_A_REASON})\s+|[\s(*•,;:.—–-]+(?=\s)|[\s(*•])*+(?P<words>.+?)"
    r"(?:[.!?]+\s+\w+ (?:it|that|this|pls|please))?"  # "Fix it."
    r"(?:[\s,;:.!—–-]+(?:and|but|so|or|because|btw|fyi|lol|pero|porque|und|aber))*[\s,;:.!(—–-]*"
)
# To take "forget that I smoke" for a fact would be the very opposite of what is asked, so plain forms go by rule.
_ASKS_TO_FORGET = regex.compile(
    r"(?i)(?<=(?:^|[.!?,\n]|\b(?:please|pls|can (?:you|u)|could you|and|also|actually|just))\s*)"
    r"(?:forget (?:about )?(?:that (?:i|i['’]?m|my|we|our)|my|our|(?:what|everything|anything) i"
    r"|i (?:ever|said|told))\b"
    r"|stop remembering\b|(?:delete|erase|remove|wipe) (?=[^.!?\n]{1,100} from (?:your )?memory))[^.!?,;\n]*"
)
_A_WORD_OF_FORGETTING = regex.compile(
    r"(?i)\b(?:forget|delete|erase|remove|wipe|scrub|memory|remember|store|keep|save)"
)
_IS_NOT_MEANT = regex.compile(
    r"(?i)\b(?:for (?:now|today|a (?:sec|min|moment))|this (?:time|once))|\b(?:don['’]?t|never) forget"
    r"|\b(?:i|im|we|he|she|they)(?:['’]\w+)?(?: (?!you\b|u\b|so\b|please\b|pls\b)\w+){0,3} forget"  # who forgets
)
_PUTS_ANOTHER_IN_ITS_PLACE = regex.compile(
    r"(?i)[^\n]{0,40}?\b(?:use|instead|it['’]?s|go with|make it|switch\w*|new one)\b"
)


@dataclass(frozen=True)
class Clause:
    span: Span
    score: float
    kind: str  # or "forget"
    flags: frozenset[str]
    is_news: bool = False


class Reading:
    """The noticer's reading of one message. It says nothing of a language that it has no model for."""

    def __init__(self, english: Encoder, text: str, other: Multilingual | None = None) -> None:
        self._english, self._other = english, other
        self._text = text
        self._borrowed = np.zeros(len(text), bool)
        for start, end in borrowed_in(text):
            self._borrowed[start:end] = True
        own = [span for span in _passages(text) if not self._borrowed[span.start : span.end].all()]
        marked = [(span, marks) for span in own if (marks := self._mark(span.text))]
        self.is_understood = len(marked) == len(own)
        self._passages = [(span, marks) for span, marks in marked if len(marks.places)]

    def _mark(self, passage: str) -> Marks | None:
        if self._other and is_in_one_of(self._other.languages, passage):
            return self._other.mark(passage)
        return self._english.mark(passage) if is_surely_english(passage, self._english.knows) else None

    @property
    def score(self) -> float:
        return max((marks.holds_one for _, marks in self._passages), default=0)

    def clauses(self, least: float = SURE) -> list[Clause]:
        if is_taken_back(self._text):
            return []
        found = (c for each in self._passages if each[1].holds_one >= _WORTH_A_LOOK / 2 for c in self._clauses(*each))
        marked = [each for each in found if each.score >= least * _share_needed(each) or self._is_sure_alone(each)]
        marked = self._with_drowned_orders(marked)
        plain = [Span(each.start(), each[0].rstrip()) for each in _ASKS_TO_FORGET.finditer(self._text)]
        plain = [span for span in plain if self.is_understood and not self._borrowed[span.start]]
        apart = [c for c in marked if all(c.span.end <= span.start or span.end <= c.span.start for span in plain)]
        clauses = apart + [Clause(span, 1, "forget", frozenset()) for span in plain]
        return [each for each in clauses if each.kind != "forget" or self._is_a_request(each.span)][:_MOST_CLAUSES]

    def _is_sure_alone(self, clause: Clause) -> bool:
        """A long request drowns a remark in its middle, so what would do harm to miss is read again by its sentence."""
        span = clause.span
        if clause.score < _WORTH_A_LOOK or clause.kind not in _HARMFUL_TO_MISS:
            return False
        ends = [0, *(each.end() for each in _BREAKS[1].finditer(self._text)), len(self._text)]
        sentence = self._text[max(end for end in ends if end <= span.start) : min(e for e in ends if e >= span.end)]
        marks = self._mark(sentence) if len(sentence) < len(self._text) / 2 else None
        return marks is not None and marks.holds_one >= _SURE_ALONE

    def _with_drowned_orders(self, marked: list[Clause]) -> list[Clause]:
        """The model attends to a long reason more than to the "from now on" beside it, so that is read again alone."""
        for found in _ORDERS_FOR_GOOD.finditer(self._text) if marked else ():
            start, end = found.span()
            beside = [each for each in marked if each.span.start < end and start < each.span.end]
            # Further on it may be pasted, which only the words before it can show.
            is_own = (start == 0 or any(each.span.start == start for each in beside)) and not self._borrowed[start]
            if not is_own or any(each.kind in _HARMFUL_TO_MISS for each in beside):
                continue
            order = Reading(self._english, found[0], self._other).described(Span(0, found[0]))
            if order and order.kind == "rule" and order.score >= SURE:
                order = replace(order, span=Span(start, found[0]))
                rests = (rest for each in beside for rest in self._around(each.span, order.span))
                marked = [*(each for each in marked if each not in beside), order, *rests]
        return sorted(marked, key=lambda each: each.span.start)

    def _around(self, whole: Span, part: Span) -> Iterator[Clause]:
        for start, end in ((whole.start, part.start), (part.end, whole.end)):
            trimmed = _TRIMMED.fullmatch(self._text, start, end) if start < end else None
            if trimmed and len(trimmed["words"].split()) >= _LONGEST_GAP:
                yield from filter(None, [self.described(Span(trimmed.start("words"), trimmed["words"]))])

    def _is_a_request(self, span: Span) -> bool:
        """Not "forget X, use Y", which is a change, nor "forget my diet for today"."""
        is_a_change = _PUTS_ANOTHER_IN_ITS_PLACE.match(self._text, span.end)
        return bool(_A_WORD_OF_FORGETTING.search(span.text)) and not (is_a_change or _IS_NOT_MEANT.search(span.text))

    def described(self, span: Span) -> Clause | None:
        """What it makes of some words that were picked out in another way."""
        for passage, marks in self._passages:
            starts = marks.places[:, 0] + passage.start
            if (within := (starts >= span.start) & (starts < span.end)).any():
                weights = marks.inside[within] + 0.01
                kind = self._english.kinds[np.average(marks.kinds[within], 0, weights).argmax()]
                flags = dict(zip(self._english.flags, np.average(marks.flags[within], 0, weights), strict=True))
                named = frozenset(name for name in flags if flags[name] > (_A_HINT if name == "change" else 0.5))
                score = (marks.holds_one + float(np.sort(marks.inside[within])[-_SUREST_TOKENS:].mean())) / 2
                kind = "person" if kind == "rule" and _IS_A_STORY.match(span.text) else kind
                is_a_convention = kind == "project" and not _IS_A_STORY.match(span.text) and _BINDS.search(span.text)
                return Clause(span, score, "rule" if is_a_convention else kind, named, flags["change"] > _NEWS)
        return None

    def _clauses(self, passage: Span, marks: Marks) -> Iterator[Clause]:
        words = _Words(passage.text, marks)
        for first, last in words.stretches():
            start, end = passage.start + words.places[first][0], passage.start + words.places[last][1]
            trimmed = _TRIMMED.fullmatch(self._text, start, end)
            if not trimmed or len(trimmed["words"].split()) < 2 or _ONLY_SAYS_WHEN.match(trimmed["words"]):
                continue
            # After a reason, the question mark belongs to the request.
            said = trimmed["words"].rstrip("?") if trimmed["reason"] else trimmed["words"]
            span, borrowed = _balanced(Span(trimmed.start("words"), said)), self._borrowed
            # It may quote a phrase, as in: stop saying "happy to help".
            if (
                not borrowed[span.start]
                and borrowed[span.start : span.end].mean() < 0.75
                and (clause := self.described(span))
            ):
                yield clause


class _Words:
    def __init__(self, passage: str, marks: Marks) -> None:
        found = [word for word in regex.finditer(r"\S+", passage) if word.start() < marks.places[-1, 1]]
        self.places = [word.span() for word in found]
        self._near_the_end = _MOST_BORROWED if marks.is_rough else _NEAR
        self._words = [word[0] for word in found]
        stops = sum(_ENDS_A_PHRASE.search(word) is not None for word in self._words[:-1])
        # Otherwise nothing shows where the statement ends and the request begins.
        self._is_tidy = passage.lstrip()[:1].isupper() and stops * _LONGEST_PHRASE >= len(found)
        self._opens_a_line = ["\n" in passage[a.end() : b.start()] for a, b in pairwise(found)]
        word_of = np.searchsorted([start for start, _ in self.places], marks.places[:, 0], "right") - 1
        is_a_word = np.array([passage[start:end].isalnum() for start, end in marks.places]) + 0.01
        totals = np.bincount(word_of, is_a_word, len(found)) + 1e-9
        self._inside = np.bincount(word_of, marks.inside * is_a_word, len(found)) / totals
        self._begins = marks.begins[np.minimum(np.searchsorted(word_of, range(len(found))), len(word_of) - 1)]

    def stretches(self) -> Iterator[tuple[int, int]]:
        """The first and the last word of each clause."""
        share = self._inside / self._inside.max()
        runs = (list(run) for is_in, run in groupby(range(len(share)), lambda word: share[word] >= _FRINGE) if is_in)
        joined: list[tuple[int, int]] = []
        for run in (run for run in runs if share[run].max() >= _CORE):
            first, last = self._opening(run, share), self._ending(run, share)
            first, last = (self._whole_start(first), self._whole_end(last)) if self._is_tidy else (first, last)
            if joined and (first <= joined[-1][1] or self._is_a_small_gap(joined[-1][1], first)):
                first = joined.pop()[0]
            joined.append((first, last))
        free = 0
        for first, last in joined:
            start, free = self._with_its_subject(first, last, free), last + 1
            for word in range(first + 1, last + 1):
                if min(word - start, last + 1 - word) >= _LONGEST_GAP and self._begins_another(word, last + 1 - word):
                    yield start, word - 1
                    start = word
            yield start, last

    def _with_its_subject(self, first: int, last: int, free: int) -> int:
        """From earlier on, if "hes colourblind" or "to a migraine" would say nothing alone."""
        opening = " ".join(self._words[first : min(first + _LONGEST_GAP, last + 1)])
        if first == 0 or not (_NEEDS_WHAT_CAME_BEFORE.match(opening) or _ONLY_SAYS_WHEN.match(opening)):
            return first
        starts = (word for word in range(first - 1, free - 1, -1) if word == 0 or self._ends_a_sentence(word - 1))
        start = next(starts, first)
        return start if first - start <= _MOST_BORROWED else first

    def _opening(self, run: list[int], share: Scores) -> int:
        """The start of its phrase, if that is near. A cut must not leave a "dont" or an "if" behind."""
        core = next(word for word in run if share[word] >= _CORE)
        start = core
        while start and not self._ends_a_phrase(start - 1):
            start -= 1
        if start >= run[0] or run[0] - start <= _NEAR // 2:
            return start
        before = range(run[0] - _NEAR // 2, run[0])
        return next((word for word in before if _TURNS_THE_SENSE.fullmatch(self._words[word])), run[0])

    def _ending(self, run: list[int], share: Scores) -> int:
        """The end of its phrase, if that is near or has an exception; and never in the middle of "to the"."""
        end = next(word for word in reversed(run) if share[word] >= _CORE)
        while end < len(self._words) - 1 and not self._ends_a_phrase(end):
            end += 1
        rest = self._words[run[-1] + 1 : end + 1]
        if len(rest) <= self._near_the_end or (_LIMITS_IT.fullmatch(rest[0]) and len(rest) <= 2 * _NEAR):
            return end
        return next((word for word in range(run[-1], end) if not _LEADS_ON.fullmatch(self._words[word])), end)

    def _whole_start(self, first: int) -> int:
        """From its "I", if it would begin in the middle, as "loading for my gallery" and "with Ana on Friday" do."""
        words = self._words
        is_glued = first and any(_LEADS_ON.fullmatch(each) for each in words[first - 1 : first + 1])
        if _SPEAKS.fullmatch(words[first]) or (words[first].lower() in ("my", "our") and not is_glued):
            return first
        for word in range(first - 1, max(first - 2 * _NEAR, -1), -1):
            if self._ends_a_phrase(word) or _JOINS.fullmatch(words[word]):
                break
            if _SPEAKS.fullmatch(words[word]):
                return first if _WANTS.fullmatch(words[word + 1]) else word
        return first

    def _whole_end(self, last: int) -> int:
        """Up to the next stop or joint, if it would end in the middle of something."""
        if _JOINS.fullmatch(self._words[last]) or self._may_open_a_request(last):
            return last
        for word in range(last, min(last + 2 * _NEAR, len(self._words))):
            following = self._words[word + 1] if word + 1 < len(self._words) else "and"
            if _JOINS.fullmatch(following) or _SPEAKS.fullmatch(following) or self._ends_a_phrase(word):
                return word
            if self._may_open_a_request(word + 1):
                break
        return last

    def _may_open_a_request(self, word: int) -> bool:
        return is_a_request(" ".join(self._words[word : word + 2]))

    def _is_a_small_gap(self, last: int, first: int) -> bool:
        is_one_sentence = not any(map(self._ends_a_sentence, range(last, first)))
        return first - last <= (_LONGEST_GAP + 1 if is_one_sentence else 1)

    def _begins_another(self, word: int, words_left: int) -> bool:
        is_an_afterthought = words_left <= _NEAR  # "Wrap the errors. All Go that you write."
        is_at_a_joint = self._words[word - 1].lower() in ("and", "also") or (
            self._ends_a_sentence(word - 1) and not is_an_afterthought
        )
        return is_at_a_joint and self._begins[word] > _CORE and not _LEANS_BACK.fullmatch(self._words[word])

    def _ends_a_sentence(self, word: int) -> bool:
        return bool(_ENDS_A_SENTENCE.search(self._words[word])) or self._opens_a_line[word]

    def _ends_a_phrase(self, word: int) -> bool:
        is_before_a_year = _DAY_AND_YEAR.match(" ".join(self._words[word : word + 2]))
        return bool(_ENDS_A_PHRASE.search(self._words[word]) and not is_before_a_year) or self._opens_a_line[word]


def _share_needed(clause: Clause) -> float:
    says_that_it_lasts = clause.kind == "rule" and _FOR_GOOD.search(clause.span.text)
    return 0.5 if says_that_it_lasts else _FOR_NEWS if clause.is_news and clause.kind != "forget" else 1


def _balanced(span: Span) -> Span:
    is_closing_only = span.text.endswith(")") and "(" not in span.text
    return Span(span.start, span.text[:-1]) if is_closing_only else span


def _passages(text: str) -> Iterator[Span]:
    """Each as long as the encoder reads, and cut at the widest break in its second half."""
    start = 0
    while len(text) - start > _PASSAGE_CHARS:
        window = (start + _PASSAGE_CHARS // 2, start + _PASSAGE_CHARS)
        breaks = ([found.end() for found in pattern.finditer(text, *window)] for pattern in _BREAKS)
        end = next((ends[-1] for ends in breaks if ends), window[1])
        yield Span(start, text[start:end])
        start = end
    yield Span(start, text[start:])
