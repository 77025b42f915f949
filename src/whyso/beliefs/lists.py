"""Reading a space's memories and facts page by page."""

import json

from whyso.beliefs.facts import CURRENT, Facts
from whyso.graph.connection import Graph, Row
from whyso.language.terms import terms_of
from whyso.model.errors import InvalidInputError
from whyso.model.facts import Fact, FactPage, FactsRequest
from whyso.model.memories import MemoriesRequest, Memory, MemoryPage

_LAST = 10**18
_READ_AT_ONCE = 200


def list_memories(graph: Graph, request: MemoriesRequest) -> MemoryPage:
    limit, cursor = request.limit, _parsed(request.cursor)
    wanted = request.model_dump(include={"space", "session", "role"}) | {"words": _words(request.containing)}
    if request.latest_first:
        rows = graph.run("list/latest_memories", before=cursor or _LAST, limit=limit + 1, **wanted)
    else:
        rows = graph.run("list/memories", after=cursor, limit=limit + 1, **wanted)
    records = [row["record"] for row in rows[:limit]]
    memories = [Memory(**record | {"metadata": json.loads(record["metadata"] or "null")}) for record in records]
    return MemoryPage(memories=memories, next=str(rows[limit - 1]["arrival"]) if len(rows) > limit else None)


def list_facts(facts: Facts, request: FactsRequest) -> FactPage:
    """The graph sifts them by how they stand now. For a past time, only their steps can say."""
    statuses = None if request.status == "all" else [request.status] if request.status else list(CURRENT)
    is_now = not (request.as_of or request.known_at)
    wanted = request.model_dump(include={"space", "kind", "project", "standing", "order"})
    wanted |= {"words": _words(request.containing), "statuses": statuses if is_now else None, "is_now": is_now}
    wanted |= {"now": facts.moment.isoformat(), "limit": request.limit + 1 if is_now else _READ_AT_ONCE}
    page, after = FactPage(facts=[], next=None), _parsed(request.cursor)
    while True:
        [found] = facts.graph.run(f"list/{'facts' if request.order == 'arrival' else 'sorted'}", after=after, **wanted)
        records: dict[str, Fact] = {fact.id: fact for fact in facts.records(item for item, _ in found["places"])}
        page.total = found["total"] if is_now else None
        for item, place in found["places"]:
            if (fact := records.get(item)) and (not statuses or fact.status in statuses):
                if len(page.facts) == request.limit:
                    page.next = str(after)
                    return page
                page.facts.append(fact)
            after = place
        if len(found["places"]) < wanted["limit"]:
            return page


def _words(typed: str | None) -> list[Row]:
    """Each is sought as it is typed, and by its stems, which ignore accents and endings."""
    words = dict.fromkeys((typed or "").lower().split())
    return [{"typed": word, "terms": [f" {term} " for term in terms_of(word)]} for word in words]


def _parsed(cursor: str | None) -> int:
    if cursor and not (cursor.isascii() and cursor.isdigit() and len(cursor) < 18):
        raise InvalidInputError("The cursor is not one of ours.", "Pass the `next` of the page before.")
    return int(cursor or 0)
