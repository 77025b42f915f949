"""Hand-offs and procedures as graded chat examples, split so that no conversation is on both sides."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import Any, Literal

from whyso.graph.connection import Graph, Queries, Row
from whyso.handoffs.entries import entries, entry_named
from whyso.language.terms import fold
from whyso.model.handoffs import Entry
from whyso.model.training import Breadth, Corpus, CorpusRequest, Example, Grade, GradeRequest
from whyso.recall.citations import standing
from whyso.rules.framing import without_frames
from whyso.rules.identity import digest
from whyso.rules.redaction import MARK

Kind = Literal["resolution", "procedure", "review", "revision"]

_TAKEN: dict[Breadth, set[Grade]] = {
    "strict": {"high"},
    "normal": {"high", "normal"},
    "broad": {"high", "normal", "low"},
}
_WORST_FIRST = ("none", "low", "normal", "high")
_HELD_OUT_ONE_IN = 5
_PROVEN = 0.7  # the trust of a procedure


def set_grade(graph: Graph, request: GradeRequest) -> Entry:
    entry = entry_named(graph, request.space, request.id)
    graph.write(request.space, lambda transaction: transaction.run("training/grade", id=entry.id, grade=request.grade))
    return entry


def corpus_of(
    graph: Queries, request: CorpusRequest, redact: Callable[[str], str], projects_left_out: Collection[str]
) -> Corpus:
    rows = {row["id"]: row for row in graph.run("training/entries", space=request.space)}
    stands = {each.id for each in standing(graph, request.space, rows) if not each.is_partly_forgotten}
    private = {item for item, row in rows.items() if _is_private(row, projects_left_out)}
    known = {each.id: each for each in entries(graph, request.space, ids=list(rows))}
    reviews = defaultdict(list)
    for review in (each for each in known.values() if each.reviews):
        reviews[review.reviews].append(review)
    groups, left_out, examples = _conversations(rows, known), Counter[str](), list[Example]()
    for item, row in rows.items():
        if item not in stands or item not in known:
            left_out["forgotten or outdated"] += 1
        elif not (pair := _pair(known[item], known, reviews)):
            left_out["not an answer to anything"] += 1
        elif private.intersection(used := [item, *(each.id for each in pair[1])]):
            left_out["private"] += 1
        elif not stands.issuperset(used):
            left_out["forgotten or outdated"] += 1
        else:
            grade, reason = (row["grade"], "graded by hand") if row["grade"] else _graded(known[item], reviews[item])
            prompt, answer = (redact(without_frames(text)) for text in pair[2:])
            chat = [{"role": "user", "content": prompt}, {"role": "assistant", "content": answer}]
            fields: dict[str, Any] = {"id": item, "short_id": known[item].short_id, "kind": pair[0], "rests_on": used}
            fields |= {"conversation": groups[item], "is_held_out": int(groups[item], 16) % _HELD_OUT_ONE_IN == 0}
            if prompt and answer.replace(MARK, "").strip():
                examples.append(Example(grade=grade, reason=reason, messages=chat, **fields))
    distinct = _without_repeats(examples)
    left_out["a repeat"] = len(examples) - len(distinct)
    taken = [each for each in distinct if each.grade in _TAKEN[request.mode]]
    return Corpus(examples=taken, grades=Counter(each.grade for each in distinct), left_out=dict(+left_out))


def _is_private(row: Row, projects_left_out: Collection[str]) -> bool:
    return row["holds_secret"] or any(
        (row[key] or "").lower() in projects_left_out for key in ("project", "written_in")
    )


def _pair(
    entry: Entry, known: Mapping[str, Entry], reviews: Mapping[str | None, list[Entry]]
) -> tuple[Kind, list[Entry], str, str] | None:
    """Its kind, the other entries whose words it holds, what was asked, and what was answered."""
    title, _, steps = entry.text.partition("\n")
    if entry.type == "procedure":
        return ("procedure", [], title, steps) if steps.strip() else None
    if (task := known.get(entry.resolves or "")) and task.type != "procedure":
        return "resolution", [task], task.text, entry.text
    if (earlier := known.get(entry.revises or "")) and (its := reviews.get(earlier.id)):
        asked = "\n\n".join([f"Revise this:\n{earlier.text}", *(f"Review:\n{each.text}" for each in its)])
        return "revision", [earlier, *its], asked, entry.text
    if reviewed := known.get(entry.reviews or ""):
        return "review", [reviewed], f"Review this:\n{reviewed.text}", entry.text
    return None


def _graded(entry: Entry, reviews: list[Entry]) -> tuple[Grade, str]:
    """A review's outcome is its verdict on the other entry, and says nothing of the review itself."""
    outcome = None if entry.reviews else entry.outcome
    verdicts = {review.outcome for review in reviews}
    if entry.status == "revised" or outcome == "failure" or "failure" in verdicts:
        return "none", "it failed, failed its review, or was revised"
    is_confirmed = any(each.outcome == "success" and (each.by != entry.by or each.by == "owner") for each in reviews)
    if outcome == "success" and (is_confirmed or (entry.trust or 0) >= _PROVEN):
        return "high", "it worked, and a review or its repeated use confirms that"
    if outcome == "success" or is_confirmed or (entry.by == "owner" and outcome is None):
        return "normal", "it worked" if outcome else "it passed a review" if is_confirmed else "the owner wrote it"
    return "low", "it worked in part" if outcome else "nobody has said how it went"


def _conversations(rows: Mapping[str, Row], known: Mapping[str, Entry]) -> dict[str, str]:
    """For each entry, a hash of the first entry that it is joined to by links and conversations."""
    joined: dict[str, set[str]] = defaultdict(set)
    for item, row in rows.items():
        links = [known[item].reviews, known[item].revises, known[item].resolves] if item in known else []
        for other in (*filter(None, links), *(f"in {name}" for name in row["conversations"])):
            joined[item].add(other)
            joined[other].add(item)
    groups: dict[str, str] = {}
    for first in rows:
        waiting = [first]
        while waiting:
            if (item := waiting.pop()) not in groups:
                groups[item] = digest(first)
                waiting += joined[item]
    return groups


def _without_repeats(examples: list[Example]) -> list[Example]:
    """One for each prompt, so that none is on both sides of the split either."""
    alike: dict[str, list[Example]] = defaultdict(list)
    for each in examples:
        alike[" ".join(fold(each.messages[0]["content"]).split())].append(each)
    # Of equals, the latest stays.
    ranked = (sorted(group, key=lambda each: _WORST_FIRST.index(each.grade)) for group in alike.values())
    return [best.model_copy(update={"repeats": [each.id for each in others]}) for *others, best in ranked]
