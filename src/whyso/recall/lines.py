"""How one memory or fact reads in the context block."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

from whyso.language.passages import estimate_tokens, passages_of
from whyso.language.small_talk import is_small_talk
from whyso.language.terms import terms_of
from whyso.model import recall
from whyso.model.times import utc_now
from whyso.recall.candidates import Candidate
from whyso.recall.quotes import neutralise
from whyso.rules.identity import digest

_SHORTEST_EXCERPT = 20  # tokens
_DATE_AND_ID = 14  # tokens, at least
_LONGEST_NAME = 60
_LONGEST_NOTE = 120
_MOST_CAVEATS = 2
_FEW_PASSAGES = 5
_MOST_RIVALS = 3
_SHORT_ENOUGH = 120  # characters
_SLIGHT = 0.15  # of the weight of a prompt's terms
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?])\s+")
_JOINT = "; "


class Line(NamedTuple):
    text: str
    cites: tuple[str, ...]
    fingerprint: str  # changes with what it says, but not with how it was reached
    is_an_instruction: bool
    why: str = ""

    def record(self) -> recall.Line:
        return recall.Line(text=self.text.removeprefix("- "), ids=list(self.cites), why=self.why)


def line_for(
    candidate: Candidate,
    found: Mapping[str, Candidate],
    weights: Mapping[str, float],
    room: int,
    reason: str = "",
    is_terse: bool = False,
) -> Line | None:
    """Its text is shortened if it would take more than `room` tokens. None if even that fails."""
    contested_by = candidate.belief.contested_by if candidate.belief else []
    rivals, doubt = [found[each] for each in contested_by if each in found][:_MOST_RIVALS], _doubt(candidate, found)
    if rivals:
        text = _contest_line([candidate, *rivals], weights, room)
    elif candidate.instruction:
        text = _instruction_line(candidate, room, doubt)
    elif is_terse:
        text = _terse_line(candidate, room)
    else:
        text = _usual_line(candidate, weights, room, reason or doubt)
    if not text:
        return None
    sides, predecessors = sorted((e.id, e.text) for e in (candidate, *rivals)), [e["id"] for e in candidate.replaced]
    fingerprint = digest(sides, candidate.caveats, predecessors, doubt, best_passage(candidate, weights))[:12]
    return Line(text, tuple(side for side, _ in sides), fingerprint, bool(candidate.instruction))


def _doubt(candidate: Candidate, found: Mapping[str, Candidate]) -> str:
    """An update link is a suspicion, so it says less than a superseded fact does."""
    quoted = [found[each.memory] for each in candidate.evidence[-1:] if each.memory in found]
    memory = quoted[0] if quoted and quoted[0].restated_by == candidate.id else candidate
    later = memory.later(found) if not memory.caveats else []
    return f"may be outdated by {found.get(later[0].restated_by or '', later[0]).short_id}" if later else ""


def _instruction_line(rule: Candidate, room: int, doubt: str) -> str | None:
    """Whole or not at all, since half a rule may say the opposite."""
    notes = _JOINT.join(filter(None, [_date(rule.evidence[-1].at), doubt]))
    line = f'- {_place(rule)}"{neutralise(rule.instruction or "")}" ({notes}) [{rule.short_id}]'
    return line if estimate_tokens(line + "\n") <= room else None


def _terse_line(fact: Candidate, room: int) -> str | None:
    assert fact.belief is not None
    belief, words = fact.belief, fact.own_words or fact.text
    notes = [_date(fact.evidence[-1].at), *[_said_by(fact)] * (belief.authority not in ("owner", "user"))]
    if fact.replaced and fact.is_clause:  # "it's bun now" makes no sense alone
        notes.append(f"before that {_brief(fact.replaced[-1]['text'], _LONGEST_NOTE // 2)}")
    lead = f"Coming up {_due(belief.due, belief.valid_to)}: " if belief.due else _place(fact)
    quote = '"' * bool(fact.is_verbatim or fact.own_words)
    line = f"- {lead}{quote}{neutralise(words)}{quote} ({_JOINT.join(notes)}) [{fact.short_id}]"
    return line if estimate_tokens(line) <= room else None


def _due(start: datetime, end: datetime | None) -> str:
    """No more exact than it was said."""
    days = (end - start).days if end else 1
    return f"on {_date(start)}" if days <= 1 else f"in {start:%Y-%m}" if 28 <= days <= 31 else f"from {_date(start)}"


def _place(fact: Candidate) -> str:
    return f"in {_brief(fact.belief.project)}: " if fact.belief and fact.belief.project else ""


def _usual_line(candidate: Candidate, weights: Mapping[str, float], room: int, note: str) -> str | None:
    is_too_long = len(candidate.text) > 4 * (room - _DATE_AND_ID)
    if not candidate.belief and room < _SHORTEST_EXCERPT + _DATE_AND_ID and is_too_long:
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
        yield f"planned for {_due(belief.due, belief.valid_to).split()[-1]}, said {_date(fact.evidence[0].at)}"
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


def _brief(text: str, longest: int = _LONGEST_NOTE) -> str:
    text = neutralise(text[: 2 * longest]).replace("(", "").replace(")", "").rstrip(".")
    return text if len(text) <= longest else text[:longest] + "…"


def _fitted(candidate: Candidate, weights: Mapping[str, float], room: int) -> str | None:
    text = _excerpt(candidate, weights)
    if len(text) <= 4 * room and estimate_tokens(text) <= room:
        return text
    return _shorten(text, weights, room) if room >= _SHORTEST_EXCERPT else None


def best_passage(candidate: Candidate, weights: Mapping[str, float]) -> int:
    if candidate.excerpt is None:
        passages = passages_of(candidate.text)
        if len(passages) == 1:
            candidate.excerpt = 0
            return 0
        held = [weights.keys() & set(terms_of(text)) for text in passages]
        # What most of them have, such as the names of a table's columns, tells none apart.
        common = {term for term in weights if sum(term in each for each in held) > max(len(held) / 2, _FEW_PASSAGES)}
        telling = sum(weights[term] for term in (set().union(*held) - common if common else weights))
        bonus = telling / 4 + 0.01 if candidate.cosine is not None else 0
        merits = (sum(weights[term] for term in each) + bonus * (n == candidate.passage) for n, each in enumerate(held))
        candidate.excerpt = max(enumerate(merits), key=lambda pair: pair[1])[0]
    return candidate.excerpt


def _excerpt(candidate: Candidate, weights: Mapping[str, float]) -> str:
    passages, best = passages_of(candidate.text), best_passage(candidate, weights)
    sentences = _BETWEEN_SENTENCES.split(passages[best])
    first, last = (0, len(sentences)) if candidate.belief else _worth_showing(sentences, weights)
    is_whole = (first, last) == (0, len(sentences))
    text = neutralise(passages[best] if is_whole else " ".join(sentences[first:last]))
    return "… " * (best > 0 or first > 0) + text + " …" * (best < len(passages) - 1 or last < len(sentences))


def _worth_showing(sentences: list[str], weights: Mapping[str, float]) -> tuple[int, int]:
    """Without the greetings, exclamations and questions at its ends that have no word of the prompt."""
    if sum(map(len, sentences)) <= _SHORT_ENOUGH:
        return 0, len(sentences)

    def tells(number: int) -> bool:
        each = sentences[number]
        terms = len(terms_of(each))
        is_idle = each.endswith("?") or (each.endswith("!") and terms <= 3) or (terms <= 4 and is_small_talk(each))
        return not is_idle or _overlap(each, weights) > sum(weights.values()) * _SLIGHT

    if (first := next(filter(tells, range(len(sentences))), None)) is None:
        return 0, len(sentences)
    return first, next(filter(tells, range(len(sentences) - 1, first, -1)), first) + 1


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
