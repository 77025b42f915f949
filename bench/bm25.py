"""The baseline: BM25 on stems and CJK bigrams, with stop words dropped and the speaker's name in front."""

import math
from collections import Counter
from typing import Any

from whyso.language.terms import is_unspaced, terms_of

_K1, _B = 1.2, 0.75


class Bm25:
    def __init__(self, messages: list[dict[str, Any]]) -> None:
        self._documents = {m["id"]: Counter(_terms(f"{m.get('speaker', '')} {m['text']}")) for m in messages}
        self._mean_length = sum(document.total() for document in self._documents.values()) / len(messages)
        self._frequencies = Counter(term for document in self._documents.values() for term in document)

    def rank(self, query: str) -> list[str]:
        terms = set(_terms(query))
        return sorted(self._documents, key=lambda name: -self._score(terms, self._documents[name]))

    def _score(self, terms: set[str], document: Counter[str]) -> float:
        damping = _K1 * (1 - _B + _B * document.total() / self._mean_length)
        return sum(self._idf(term) * document[term] / (document[term] + damping) for term in terms & document.keys())

    def _idf(self, term: str) -> float:
        return math.log(1 + (len(self._documents) - self._frequencies[term] + 0.5) / (self._frequencies[term] + 0.5))


def _terms(text: str) -> list[str]:
    return [term for term in terms_of(text) if len(term) > 1 or not is_unspaced(term)]
