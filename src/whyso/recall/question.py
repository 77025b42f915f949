"""A recall request, made ready for the lanes."""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from functools import cached_property
from typing import Self

from whyso.language.dates import MONTHS, TIME_TERMS, WEEKDAYS, Period, period_in
from whyso.language.filler import without_filler
from whyso.language.names import names_in
from whyso.language.people import asked_of, is_of_someone_else
from whyso.language.prompts import is_a_request, period_ahead, wants_an_overview
from whyso.language.terms import fold, is_unspaced, terms_of
from whyso.model.recall import RecallRequest
from whyso.model.times import in_zone
from whyso.rules.gate import is_recollecting
from whyso.vectors.store import Scope

_MOST_TERMS = 64  # Lucene allows 1,024 clauses, and each costs time
_WORD = re.compile(r"[a-zA-Z0-9À-ɏ]{2,}|[^\W_a-zA-Z0-9À-ɏ]{2,}")  # Latin letters end a run of Chinese
_OF_ANY_DAY = TIME_TERMS.union(
    terms_of(
        f"{' '.join(MONTHS + WEEKDAYS)} anything anyone something happen going coming upcoming got get"
        " plans planned free busy next last end now soon say said tell told talk discuss mention work"
        " morning afternoon evening deadlines appointments schedule agenda calendar diary"
    )
)
_ABOUT_THE_ASSISTANT = re.compile(
    r"(?i)\b(?:(?:did|had|have) you|you(?:['’]ve| had| have)? (?:\w{3,}ed|said|told|gave|wrote|made|sent)|your)\b"
)
_POINTS_TO_THEIR_OWN = re.compile(r"(?i)\b(?:this|that|these|those|it|here)\b")
_ABOUT_AN_EARLIER_STATE = re.compile(
    r"(?i)\b(?:original(?:ly)?|initial(?:ly)?|at first|previous(?:ly)?|did(?: \w+){1,4} use to"
    r"|(?<!\bis )(?<!\bare )(?<!\bbe )used to)\b"
)


@dataclass(frozen=True)
class Question:
    text: str
    terms: list[str]
    scope: Scope
    period: Period | None  # in the past
    today: datetime
    project: str | None
    _named: dict[str, bool] = field(default_factory=dict, compare=False)

    @classmethod
    def of(cls, request: RecallRequest, redacted_text: str, zone: tzinfo, now: datetime) -> Self:
        terms = list(dict.fromkeys(terms_of(without_filler(redacted_text))))
        if len(terms) > _MOST_TERMS:  # a long prompt asks its question at the start or the end
            terms = terms[: _MOST_TERMS // 2] + terms[-_MOST_TERMS // 2 :]
        as_of, known_at = (in_zone(time, zone) if time else None for time in (request.as_of, request.known_at))
        as_of_seconds, known_at_seconds = (time.timestamp() if time else None for time in (as_of, known_at))
        scope = Scope(request.space, as_of_seconds, known_at_seconds, request.among)
        today = as_of or known_at or now.astimezone(zone)
        # Its own date goes before one in the turns that it borrows from.
        periods = (period_in(text, today, redacted_text) for text in dict.fromkeys([request.query, redacted_text]))
        question = cls(redacted_text, terms, scope, next(filter(None, periods), None), today, request.project)
        if question.names_only_a_time and not question.period and not period_ahead(redacted_text, today):
            return replace(question, period=period_in(f"on {redacted_text}", today, context="what happened"))
        return question

    @cached_property
    def is_about_the_assistant(self) -> bool:
        return _ABOUT_THE_ASSISTANT.search(self.text) is not None

    @cached_property
    def looks_back(self) -> bool:
        return bool(self.period) or is_recollecting(self.text)

    @cached_property
    def is_a_task(self) -> bool:
        """It wants something done, and not something told."""
        return is_a_request(self.text) and not (self.looks_back or wants_an_overview(self.text))

    @cached_property
    def names_only_a_time(self) -> bool:
        """As "what's on this week?" and "what did I do on Monday?" do."""
        return all(term in _OF_ANY_DAY or term[0].isdigit() for term in self.terms)

    def is_of_someone_else(self, text: str) -> bool:
        """Than whom it asks about, as a sister's home is for "Where do I live?"."""
        return self._asked_of is not None and is_of_someone_else(text, self._asked_of)

    @cached_property
    def _asked_of(self) -> frozenset[str] | None:
        return asked_of(self.text)

    @property
    def wants_the_latest(self) -> bool:
        return not _ABOUT_AN_EARLIER_STATE.search(self.text)

    def is_about_strangers(self, unseen: Set[str]) -> bool:
        """All that it names is among the terms that the space lacks. "Who wrote Emma?" is near to any talk of books."""
        names = names_in(self.text) if unseen and not _POINTS_TO_THEIR_OWN.search(self.text) else []
        named = {term for name in names if name.certain for term in terms_of(name.text)}
        return bool(named) and named <= unseen

    def is_about(self, moment: datetime | None) -> bool:
        return bool(self.period and moment and moment in self.period)

    def is_outside(self, project: str | None) -> bool:
        """Whether that is another project than its own, and one that it does not name."""
        return bool(project and self.project not in (None, project) and project.lower() not in self.text.lower())

    def names(self, speaker: str | None) -> bool:
        """By any of their names, with its capital: green tea is not Ana Green."""
        if not speaker or speaker.lower() in ("user", "assistant"):
            return False
        if speaker not in self._named:
            words = _WORD.findall(fold(speaker))
            self._named[speaker] = any(w in self.text if is_unspaced(w) else w in self._possible_names for w in words)
        return self._named[speaker]

    @cached_property
    def _possible_names(self) -> set[str]:
        has_no_capitals = self.text.islower()
        return {fold(word) for word in _WORD.findall(self.text) if has_no_capitals or not word.islower()}

    @cached_property
    def _without_filler(self) -> str:
        return without_filler(self.text)

    def in_the_voice_of(self, speakers: Iterable[str]) -> str:
        """Ana wrote "I moved", so "Where did I move?" is nearer to her words than "Where did Ana move?" is."""
        text, flags = self._without_filler, re.IGNORECASE if self.text.islower() else re.NOFLAG
        lowered = text.lower()
        for name in sorted((each for each in speakers if each.lower() in lowered), key=lambda name: (-len(name), name)):
            named = re.compile(rf"(?<!\w){re.escape(name)}(['’]s)?(?!\w)", flags)
            text = named.sub(lambda match: "my" if match[1] else "I", text)
        return text
