"""Plain retrievers, in this process, with an index for each conversation."""

import math
import re
import sqlite3
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from time import perf_counter

from bench.answers import DEPTH, Answers, answers_from
from bench.datasets import Conversation, as_one_text
from whyso.language.terms import is_unspaced, terms_of
from whyso.vectors.embedder import Embedder, Vectors

_K1, _B = 1.2, 0.75


def bm25(conversation: Conversation) -> Answers:
    """On stems and CJK bigrams, with stop words dropped."""
    documents = [Counter(_terms(as_one_text(message))) for message in conversation.messages]
    mean_length = sum(document.total() for document in documents) / len(documents)
    postings: dict[str, dict[int, float]] = {}
    for number, document in enumerate(documents):
        damping = _K1 * (1 - _B + _B * document.total() / mean_length)
        for term, count in document.items():
            postings.setdefault(term, {})[number] = count / (count + damping)

    def rank(prompt: str) -> list[int]:
        scores = Counter[int]()
        for matches in filter(None, map(postings.get, sorted(set(_terms(prompt))))):
            idf = math.log(1 + (len(documents) - len(matches) + 0.5) / (len(matches) + 0.5))
            scores.update({number: idf * weight for number, weight in matches.items()})
        return [number for number, _ in scores.most_common(DEPTH)]

    return _answers(conversation, rank)


def fts5(conversation: Conversation) -> Answers:
    """The prompt's words, ORed."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE messages USING fts5(text)")
        rows = enumerate(map(as_one_text, conversation.messages))
        database.executemany("INSERT INTO messages (rowid, text) VALUES (?, ?)", rows)

        def rank(prompt: str) -> list[int]:
            words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", prompt))
            found = database.execute("SELECT rowid FROM messages(?) ORDER BY rank LIMIT ?", (words, DEPTH))
            return [number for (number,) in found]

        return _answers(conversation, rank)


def dense(conversation: Conversation, embedder: Embedder, vectors: Vectors) -> Answers:
    """One vector for each message."""
    return _answers(conversation, lambda prompt: list((-vectors @ embedder.embed_query(prompt)).argsort()[:DEPTH]))


def _answers(conversation: Conversation, rank: Callable[[str], list[int]]) -> Answers:
    def timed(prompt: str) -> tuple[list[str], float]:
        started = perf_counter()
        return [conversation.messages[number]["id"] for number in rank(prompt)], perf_counter() - started

    return answers_from(conversation, map(timed, conversation.prompts))


def _terms(text: str) -> list[str]:
    return [term for term in terms_of(text) if len(term) > 1 or not is_unspaced(term)]
