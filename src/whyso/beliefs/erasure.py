"""Erasing: the one operation that changes the past."""

import uuid
from collections.abc import Sequence
from functools import partial

from whyso.beliefs.entities import regroup
from whyso.beliefs.facts import BELIEVED, Facts, resolve_id
from whyso.beliefs.receipts import write_receipt
from whyso.beliefs.settlement import Settlement
from whyso.graph.connection import Graph, Queries, Row, Transaction
from whyso.model.decisions import Erased, EraseRequest
from whyso.model.facts import Fact
from whyso.rules.erasure import Seal, may_come_from_words, words_of
from whyso.rules.traces import AN_ID, without_traces

_BATCH = 500
_EXAMPLES = 10
_STAGES = ["link", "extract", "notice", "embed", "model"]


def erase(graph: Graph, seal: Seal, request: EraseRequest) -> Erased:
    """Batch by batch, so if it is interrupted, run it again. Vectors follow, from their marks."""
    space, rows = request.space, _select(graph, request)
    ids, facts = [row["id"] for row in rows], {fact for row in rows for fact in row["facts"]}
    result = Erased(erased=request.confirm, memories=len(rows), facts=len(facts))
    result.derived = len({row["id"] for row in graph.run("derived/resting_on", ids=ids)}.difference(ids))
    if request.containing and not request.inside_words:
        result.left_inside_words = len(_select(graph, request.model_copy(update={"inside_words": True}))) - len(rows)
    if left := result.left_inside_words:
        result.warnings.append(f"The text is inside a longer word in {left:,} more. --inside-words erases those too.")
    if request.ids and (repeats := graph.run("erase/repeats", ids=ids)[0]["repeats"]):
        result.warnings.append(f"The same text is in {repeats:,} more. --containing erases those too.")
    if not request.confirm:
        result.examples = [row["opening"] for row in rows[: None if request.list_all else _EXAMPLES]]
        if facts and not request.everything:
            going, revived = graph.write(space, partial(_on_trial, space, rows), roll_back=True)
            result.beliefs = going[: None if request.list_all else _EXAMPLES]
            result.current_again = [] if request.retire_earlier else revived
        return result
    result.current_again = _take_out(graph, request, seal, ids)
    return result


def remove(graph: Graph, space: str, ids: list[str]) -> list[Fact]:
    """As if they had never come, and so with no tombstones. Returns the facts that hold again."""
    return _take_out(graph, EraseRequest(space=space, ids=ids[:1]), None, ids) if ids else []


def _take_out(graph: Graph, request: EraseRequest, seal: Seal | None, ids: list[str]) -> list[Fact]:
    revived = []
    for start in range(0, len(ids), _BATCH):
        revived += graph.write(request.space, partial(_erase_memories, request, seal, ids[start : start + _BATCH]))
    graph.write(request.space, partial(_erase_leftovers, request))
    if seal and ids:
        graph.write(request.space, partial(_clear_receipts, request.space, seal))
    return [fact for fact in Facts(graph, request.space).records(revived) if fact.status in BELIEVED]


def _select(graph: Graph, request: EraseRequest) -> list[Row]:
    ids = [resolve_id(graph, request.space, prefix) for prefix in request.ids]
    chosen = request.model_dump(include={"space", "session", "everything"})
    return graph.run("erase/select", ids=ids, containing=_pattern(request), **chosen)


def _on_trial(space: str, memories: list[Row], trial: Transaction) -> tuple[list[str], list[Fact]]:
    """The wording of the facts that would go, and the facts that would hold again."""
    before = Facts(trial, space).load(fact for row in memories for fact in row["facts"])
    settlement = _without_claims(trial, space, [row["id"] for row in memories if row["facts"]])
    settlement.commit()
    after = Facts(trial, space)
    left = {view.id for view in after.load(view.id for view in before)}
    return [view.text for view in before if view.id not in left], after.records(settlement.revived)


def discard(transaction: Transaction, space: str, derived: list[str]) -> None:
    """Delete writings of whyso's own that no fact rests on. They leave no tombstone, and may be written again."""
    transaction.run("erase/memories", space=space, ids=derived, stages=_STAGES)


def delete_thoughts(graph: Queries, space: str, ids: Sequence[str] = (), request: EraseRequest | None = None) -> int:
    """Those that are named, and any that has expired."""
    named = {
        "containing": _pattern(request) if request else None,
        "everything": bool(request and request.everything),
    }
    return int(graph.run("journal/delete", space=space, ids=ids, now=graph.now().isoformat(), **named)[0]["deleted"])


def _pattern(request: EraseRequest) -> str | None:
    words = words_of(request.containing, request.inside_words)
    return words.for_neo4j if words else None


def _erase_memories(request: EraseRequest, seal: Seal | None, ids: list[str], transaction: Transaction) -> list[str]:
    """Returns the facts that hold again."""
    space = request.space
    derived = [row["id"] for row in transaction.run("derived/resting_on", ids=ids)]
    delete_thoughts(transaction, space, derived)
    ids = list(dict.fromkeys(ids + [each for each in derived if each.startswith("m_")]))
    transaction.run("learn/erase", space=space, ids=ids, sessions=[], containing=None, everything=False)
    settlement = _without_claims(transaction, space, ids)
    tombstones = [_tombstone(request, seal, row) for row in transaction.run("erase/hashes", ids=ids)] if seal else []
    transaction.run("erase/write_tombstones", tombstones=tombstones)
    neighbours = transaction.run("erase/memories", space=space, ids=ids, stages=_STAGES)
    transaction.run("link/chain", ids=[row["neighbour"] for row in neighbours])
    settlement.commit()
    if request.retire_earlier:
        settlement.retire_revived()
    reason = "erase" if seal else "import_undone"
    write_receipt(transaction, space, uuid.uuid4().hex, "owner", reason, [each["id"] for each in tombstones])
    transaction.run("store/note_erasure")
    return list(settlement.revived)


def _without_claims(transaction: Transaction, space: str, memories: list[str]) -> Settlement:
    settlement = Settlement(transaction, space, "owner:erase")
    for row in transaction.run("erase/claims", space=space, ids=memories):
        settlement.touch(row["gone"]["slots"], erased_claims=[row["gone"]["id"]])
    return settlement


def _tombstone(request: EraseRequest, seal: Seal, row: Row) -> Row:
    """An id is a hash of the memory's key, which may itself be what is erased, or have been made from it."""
    key, words = " ".join(row["key"]), words_of(request.containing, inside_words=True)
    is_telling = request.session or may_come_from_words(row["key"][-1]) or (words and words.are_in(key))
    return seal.tombstone(row["hashes"], keeps_id=not is_telling)


def _erase_leftovers(request: EraseRequest, transaction: Transaction) -> None:
    space = request.space
    delete_thoughts(transaction, space, request=request)
    named = {"space": space, "containing": _pattern(request), "everything": request.everything}
    if transaction.run("learn/erase", ids=[], sessions=[*filter(None, [request.session])], **named)[0]["deleted"]:
        transaction.run("store/note_erasure")
    transaction.run("learn/drop_ids", space=space)
    transaction.run("shadows/erase", space=space)
    transaction.run("told/erase", space=space, now=transaction.now().isoformat())
    gone = transaction.run("erase/leftovers", **named)
    if relatives := {other for row in gone for other in row["relatives"]} - {row["id"] for row in gone}:
        regroup(Settlement(transaction, space, "owner:erase"), relatives)


def _clear_receipts(space: str, seal: Seal, transaction: Transaction) -> None:
    receipts = [row["receipt"] for row in transaction.run("erase/trails", space=space)]
    named = {found[0] for each in receipts for found in AN_ID.finditer(" ".join(each["about"] + each["trail"]))}
    living = set(transaction.run("erase/living", ids=list(named))[0]["ids"])
    cleared = ([each["id"], without_traces("Receipt", each, living, seal)] for each in receipts)
    transaction.run("erase/rewrite_receipts", receipts=[[old, new] for old, new in cleared if old != new["id"]])
