"""Bringing a space under today's rules, after an upgrade or a restore. Each step is safe to repeat."""

from functools import partial

from whyso.beliefs.archive import never_fades, set_archived
from whyso.beliefs.facts import Facts
from whyso.beliefs.lists import list_memories
from whyso.beliefs.settlement import Settlement
from whyso.graph.connection import Graph, Row, Transaction
from whyso.ingest.capture import Capture
from whyso.language.statements.places import PLACE_PREDICATES, size_of
from whyso.model.facts import Fact
from whyso.model.memories import MemoriesRequest
from whyso.model.settings import Settings
from whyso.model.times import FARTHEST_AHEAD
from whyso.rules.unkept import without_inline_data

_BY = "upgrade"
_AT_ONCE = 500
_AFTER_ANY_IMPORT = 10**8  # as a mark's `due`


def mend(graph: Graph, capture: Capture, settings: Settings) -> list[Fact]:
    """Returns the facts that hold again, since what had replaced them is erased."""
    revived, level = [], 2 if settings.noticer else 1
    languages = list(settings.noticer_languages) * settings.noticer
    for row in graph.run("mend/spaces", level=level, languages=languages):
        space = row["name"]
        revived += Facts(graph, space).records(graph.write(space, partial(_settle_remains, row)))
        if row["is_early"]:
            graph.write(space, partial(_mend_beliefs, space))
            graph.write(space, partial(_seal_tombstones, capture, space))
            _bring_back_faded(graph, space)
            _mark_secrets(graph, capture, space)
            graph.run("mend/marks", space=space)
            graph.run("mend/short_ids", space=space)
        if settings.noticer and row["is_unnoticed"]:
            graph.run("notice/mark_all", space=space, after=_AFTER_ANY_IMPORT)
        graph.run("mend/finish", space=space, level=level, languages=languages)
    return revived


def _settle_remains(space: Row, transaction: Transaction) -> list[str]:
    transaction.run("link/chain", ids=space["unchained"])
    settlement = Settlement(transaction, space["name"], "owner:erase")
    settlement.touch(space["unsettled"])
    settlement.commit()
    return list(settlement.revived)


def _mend_beliefs(space: str, transaction: Transaction) -> None:
    dates = {"space": space, "leeway": FARTHEST_AHEAD.total_seconds(), "now": transaction.now().isoformat()}
    rows = transaction.run("mend/future_dates", **dates) + transaction.run("mend/future_rulings", **dates)
    places = transaction.run("mend/places", space=space, predicates=PLACE_PREDICATES)
    transaction.run("beliefs/update_claims", changes=[{"id": r["id"], "family": size_of(r["value"])} for r in places])
    settlement = Settlement(transaction, space, _BY)
    settlement.touch(row["slot"] for row in rows + places)
    settlement.commit()


def _seal_tombstones(capture: Capture, space: str, transaction: Transaction) -> None:
    if bare := transaction.run("mend/take_bare_tombstones", space=space):
        transaction.run("erase/write_tombstones", tombstones=[capture.seal.tombstone(row["hashes"]) for row in bare])
        transaction.run("store/note_erasure")  # nothing says whether the store was compacted since


def _bring_back_faded(graph: Graph, space: str) -> None:
    lasting = [row["id"] for row in graph.run("mend/archived", space=space) if never_fades(row)]
    for start in range(0, len(lasting), _AT_ONCE):
        ids = lasting[start : start + _AT_ONCE]
        graph.write(space, partial(set_archived, space=space, ids=ids, archived=False, by=_BY))


def _mark_secrets(graph: Graph, capture: Capture, space: str) -> None:
    cursor: str | None = "0"
    while cursor:
        page = list_memories(graph, MemoriesRequest(space=space, cursor=cursor, limit=_AT_ONCE))
        if ids := [
            memory.id for memory in page.memories if capture.redact(memory.text) != without_inline_data(memory.text)
        ]:
            graph.run("mend/mark_secrets", ids=ids)
        cursor = page.next
