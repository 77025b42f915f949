"""A recall request, made ready for the lanes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import Self

from whyso.graph.vector_store import Scope
from whyso.language.terms import terms_of
from whyso.model.recall import RecallRequest
from whyso.model.times import in_zone

_MOST_TERMS = 64  # Lucene allows 1,024 clauses, and each costs time


@dataclass(frozen=True)
class Question:
    text: str
    terms: list[str]
    scope: Scope

    @classmethod
    def of(cls, request: RecallRequest, redacted_text: str, zone: tzinfo) -> Self:
        terms = list(dict.fromkeys(terms_of(redacted_text)))
        if len(terms) > _MOST_TERMS:  # a long prompt asks its question at the start or the end
            terms = terms[: _MOST_TERMS // 2] + terms[-_MOST_TERMS // 2 :]
        times = (request.as_of, request.known_at)
        as_of, known_at = (in_zone(time, zone).timestamp() if time else None for time in times)
        return cls(redacted_text, terms, Scope(request.space, as_of, known_at))

    def in_the_voice_of(self, speakers: Iterable[str]) -> Self:
        """Ana wrote "I moved", so "Where did I move?" is nearer to her words than "Where did Ana move?" is."""
        text = self.text
        for name in sorted(speakers, key=lambda name: (-len(name), name)):
            text = re.sub(rf"(?<!\w){re.escape(name)}(['’]s)?(?!\w)", lambda match: "my" if match[1] else "I", text)
        return replace(self, text=text)
