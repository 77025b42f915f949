"""How one memory or fact reads in the context block."""

from collections.abc import Mapping

from whyso.language.passages import passages_of
from whyso.language.terms import terms_of
from whyso.language.tokens import estimate_tokens
from whyso.recall.candidates import Candidate
from whyso.recall.quoting import neutralise
from whyso.rules.identity import short_id

_SHORTEST_EXCERPT = 20  # tokens
_LONGEST_NAME = 60


def line_for(candidate: Candidate, weights: Mapping[str, float], room: int, note: str = "") -> str | None:
    """The line, with its text shortened if it would take more than `room` tokens. None if even that fails."""
    tail = f"{f' ({note})' if note else ''} [{short_id(candidate.id)}]"
    date = candidate.at.date().isoformat() if candidate.at else "undated"
    if candidate.kind == "fact":
        before, after = "- ", f" (noted {date}){tail}"
    else:
        before, after = f'- {date}, {_origin(candidate)}: "', f'"{tail}'
    room -= estimate_tokens(f"{before}{after}\n")
    text = _excerpt(candidate, weights)
    if estimate_tokens(text) > room:
        if room < _SHORTEST_EXCERPT:
            return None
        text = _shorten(text, weights, room)
    return before + text + after


def _origin(memory: Candidate) -> str:
    if memory.role == "document":
        return f"from {neutralise(memory.session or '')[-_LONGEST_NAME:]}"
    if not memory.speaker or memory.speaker.lower() == memory.role:
        return str(memory.role)
    name = neutralise(memory.speaker)[:_LONGEST_NAME]
    return f"{name} ({memory.role})" if memory.role == "assistant" or name.lower() in ("system", "assistant") else name


def _excerpt(candidate: Candidate, weights: Mapping[str, float]) -> str:
    passages = passages_of(candidate.text)
    if len(passages) == 1:
        return neutralise(passages[0])
    bonus = sum(weights.values()) / 4 + 0.01 if candidate.cosine is not None else 0
    best = max(range(len(passages)), key=lambda n: _overlap(passages[n], weights) + bonus * (n == candidate.passage))
    return "… " * (best > 0) + neutralise(passages[best]) + " …" * (best < len(passages) - 1)


def _shorten(text: str, weights: Mapping[str, float], room: int) -> str:
    """The stretch of the text that fits and holds most of the question's terms."""
    width = len(text) * room // estimate_tokens(text)
    while True:
        starts = [*range(0, len(text) - width, max(width // 4, 1)), len(text) - width]
        start = max(starts, key=lambda start: _overlap(text[start : start + width], weights))
        stretch = text[start : start + width]
        if start > 0:
            stretch = "… " + stretch.split(" ", 1)[-1]
        if start + width < len(text):
            stretch = stretch.rsplit(" ", 1)[0] + " …"
        if estimate_tokens(stretch) <= room:
            return stretch
        width = width * 9 // 10


def _overlap(text: str, weights: Mapping[str, float]) -> float:
    return sum(weights[term] for term in weights.keys() & set(terms_of(text)))
