"""How one memory or fact reads in the context block."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from whyso.language.passages import estimate_tokens, passages_of
from whyso.language.terms import terms_of
from whyso.model.times import utc_now
from whyso.recall.candidates import Candidate
from whyso.recall.quotes import neutralise

_SHORTEST_EXCERPT = 20  # tokens
_DATE_AND_ID = 14  # tokens, at least
_LONGEST_NAME = 60
_LONGEST_NOTE = 120
_MOST_CAVEATS = 2
_JOINT = "; "


def line_for(
    candidate: Candidate, rivals: Sequence[Candidate], weights: Mapping[str, float], room: int, note: str = ""
) -> str | None:
    """The line, with its text shortened if it would take more than `room` tokens. None if even that fails."""
    if rivals:
        return _contest_line([candidate, *rivals], weights, room)
    if (
        not candidate.belief
        and room < _SHORTEST_EXCERPT + _DATE_AND_ID
        and len(candidate.text) > 4 * (room - _DATE_AND_ID)
    ):
        return None  # known without laying it out
    notes = [*(_fact_notes(candidate) if candidate.belief else _caveats(candidate)), *filter(None, [note])]
    tail = f"{f' ({_JOINT.join(notes)})' if notes else ''} [{candidate.short_id}]"
    if candidate.belief:
        before, after = ('- "', f'"{tail}') if candidate.is_verbatim else ("- ", tail)
    else:
        origin = _origin(candidate.role, candidate.speaker, candidate.session)
        origin += " (model-written)" * (candidate.is_derived and candidate.role != "assistant")
        before, after = f'- {_date(candidate.at)}, {origin}: "', f'"{tail}'
    text = _fitted(candidate, weights, room - estimate_tokens(f"{before}{after}\n"))
    return text and before + text + after


def _contest_line(sides: list[Candidate], weights: Mapping[str, float], room: int) -> str | None:
    """All sides or none."""
    sides = sorted(sides, key=lambda side: (side.at.timestamp() if side.at else 0, side.id))
    notes = [f"({_said_by(side)}, {_date(side.evidence[-1].at)})" for side in sides]
    ids = f"[{', '.join(side.short_id for side in sides)}]"
    room -= estimate_tokens(f"- CONTESTED: {' / '.join(notes)} {ids}\n") + 2 * len(sides)
    texts = [_fitted(side, weights, room // len(sides)) for side in sides]
    shown = " / ".join(f'"{text}" {note}' for text, note in zip(texts, notes, strict=True))
    return f"- CONTESTED: {shown} {ids}" if all(texts) else None


def _fact_notes(fact: Candidate) -> Iterator[str]:
    assert fact.belief is not None
    belief = fact.belief
    if belief.project:
        yield f"in {_brief(belief.project)}"
    if belief.due:
        yield f"planned for {_date(belief.due)}, said {_date(fact.evidence[0].at)}"
    elif belief.valid_to:
        yield f"from {_date(belief.valid_from)} until {_date(belief.valid_to)}"
    elif belief.valid_from and belief.predicate != "did":
        is_only_said = belief.valid_from == fact.evidence[0].at and not fact.replaced
        word = "said" if is_only_said else "since" if belief.valid_from <= utc_now() else "from"
        yield f"{word} {_date(belief.valid_from)}"
    if fact.replaced:
        old = fact.replaced[-1]
        is_same_kind = old["predicate"] == belief.predicate and old["value"] and old["value"] != belief.value
        yield f"before that {_brief(old['value'] if is_same_kind and not old['negated'] else old['text'])}"
    if belief.authority not in ("owner", "user") or (fact.is_verbatim and fact.evidence[-1].speaker):
        yield _said_by(fact)


def _caveats(memory: Candidate) -> Iterator[str]:
    if memory.entry:
        yield memory.entry
    for relation, text in list(dict.fromkeys(memory.caveats))[:_MOST_CAVEATS]:
        yield f"{relation}: {_brief(text)}"


def _said_by(fact: Candidate) -> str:
    latest = fact.evidence[-1]
    if fact.belief and fact.belief.authority == "inferred":
        return "inferred by a model, unconfirmed"
    is_owners = fact.belief is not None and fact.belief.authority == "owner"
    origin = "owner" if is_owners else _origin(latest.role, latest.speaker, latest.session)
    if fact.belief and fact.belief.authority == "assistant" and latest.role != "assistant":
        return f"model-written, {origin if latest.role == 'document' else f'about {origin}'}"
    return origin if origin.startswith("from ") else f"said by {origin}"


def _origin(role: str | None, speaker: str | None, session: str | None) -> str:
    if role == "document":
        return f"from {neutralise(session or '')[-_LONGEST_NAME:]}"
    if not speaker or speaker.lower() == role:
        return str(role)
    name = neutralise(speaker)[:_LONGEST_NAME]
    return f"{name} ({role})" if role == "assistant" or name.lower() in ("system", "assistant", "owner") else name


def _date(moment: datetime | None) -> str:
    return moment.date().isoformat() if moment else "undated"


def _brief(text: str) -> str:
    text = neutralise(text[: 2 * _LONGEST_NOTE]).replace("(", "").replace(")", "").rstrip(".")
    return text if len(text) <= _LONGEST_NOTE else text[:_LONGEST_NOTE] + "…"


def _fitted(candidate: Candidate, weights: Mapping[str, float], room: int) -> str | None:
    text = _excerpt(candidate, weights)
    if len(text) <= 4 * room and estimate_tokens(text) <= room:
        return text
    return _shorten(text, weights, room) if room >= _SHORTEST_EXCERPT else None


def best_passage(candidate: Candidate, weights: Mapping[str, float]) -> int:
    if candidate.excerpt is None:
        passages = passages_of(candidate.text)
        bonus = sum(weights.values()) / 4 + 0.01 if candidate.cosine is not None else 0
        merits = (_overlap(text, weights) + bonus * (n == candidate.passage) for n, text in enumerate(passages))
        candidate.excerpt = 0 if len(passages) == 1 else max(enumerate(merits), key=lambda pair: pair[1])[0]
    return candidate.excerpt


def _excerpt(candidate: Candidate, weights: Mapping[str, float]) -> str:
    passages, best = passages_of(candidate.text), best_passage(candidate, weights)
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
