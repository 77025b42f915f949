"""Entities and their aliases. A merge moves no evidence, so a split undoes it exactly."""

import uuid
from collections.abc import Iterable

from whyso.beliefs.claims import entity_id_of, entity_key, slot_of
from whyso.beliefs.facts import BELIEVED, Facts
from whyso.beliefs.receipts import write_receipt
from whyso.beliefs.settlement import Settlement
from whyso.graph.connection import Graph, Queries, Row, Transaction
from whyso.model.errors import InvalidInputError, NotFoundError
from whyso.model.facts import Entity

_MOST_FACTS_SHOWN = 500


def find_entity(graph: Queries, space: str, name: str) -> Row:
    if rows := graph.run("entities/find", space=space, id=entity_id_of(space, name)):
        return rows[0]
    similar = [row["name"] for row in graph.run("entities/similar", space=space, keys=[entity_key(name)])[:5]]
    remedy = f"Similar names: {', '.join(similar)}." if similar else "`user` is the person whose memory this is."
    raise NotFoundError(f"There is no entity called {name!r} in the space {space}.", remedy)


def show_entity(graph: Graph, space: str, name: str) -> Entity:
    entity = find_entity(graph, space, name)
    rows = graph.run("facts/about", entity=entity["id"], statuses=list(BELIEVED), limit=_MOST_FACTS_SHOWN)
    return Entity(**entity, facts=Facts(graph, space).records(row["id"] for row in reversed(rows)))


def merge_entities(graph: Graph, space: str, name: str, into: str, key: str | None = None) -> None:
    """`name` need not be known yet: it then becomes an alias for the future. `key` names the receipt."""
    if not entity_key(name):
        raise InvalidInputError("The name is empty.")

    def merge(transaction: Transaction) -> None:
        target = find_entity(transaction, space, into)
        alias = entity_id_of(space, name)
        known = transaction.run("entities/find", space=space, id=alias)
        if alias in target["members"]:
            return
        if known and known[0]["id"] != alias:
            raise InvalidInputError(f"{name} is already an alias of {known[0]['name']}.", "Split it off first.")
        transaction.run("entities/merge", space=space, id=alias, into=target["named"], name=name, key=entity_key(name))
        write_receipt(transaction, space, key or uuid.uuid4().hex, "owner", "merge", [alias, target["named"]])
        regroup(
            Settlement(transaction, space, "owner"),
            [alias, *target["members"], *(known[0]["members"] if known else ())],
        )

    graph.write(space, merge)


def rename_entity(graph: Graph, space: str, old: str, new: str) -> None:
    """The old name becomes an alias, also where the new one had been an alias of it."""
    known = graph.run("entities/find", space=space, id=entity_id_of(space, new))
    if known and known[0]["id"] == entity_id_of(space, old):
        split_entity(graph, space, new)
    if known:
        merge_entities(graph, space, old, new)


def split_entity(graph: Graph, space: str, name: str) -> None:
    def split(transaction: Transaction) -> None:
        entity = find_entity(transaction, space, name)
        if entity["named"] == entity["id"]:
            aliases = ", ".join(entity["aliases"]) or "none"
            raise InvalidInputError(f"{name} is not an alias of anything.", f"Its own aliases: {aliases}.")
        transaction.run("entities/split", id=entity["named"])
        write_receipt(transaction, space, uuid.uuid4().hex, "owner", "split", [entity["named"], entity["id"]])
        regroup(Settlement(transaction, space, "owner"), entity["members"])

    graph.write(space, split)


def regroup(settlement: Settlement, members: Iterable[str]) -> None:
    """Work out which entity each now counts as, and settle the claims about them accordingly."""
    run = settlement.transaction.run
    merged_into = {row["id"]: row["merged_into"] for row in run("entities/merged", ids=list(members))}

    def canonical(entity: str) -> str:
        return canonical(merged_into[entity]) if merged_into.get(entity) in merged_into else entity

    run("entities/point", entities=[{"id": entity, "canonical": canonical(entity)} for entity in merged_into])
    claims = run("entities/claims", ids=list(merged_into))
    moves = {claim["id"]: slot_of(canonical(claim["subject"]), claim["topic"]) for claim in claims}
    run("beliefs/update_claims", changes=[{"id": claim, "slot": slot} for claim, slot in moves.items()])
    settlement.touch([*moves.values(), *(claim["slot"] for claim in claims)])
    # Links between slots name the slots, which have just moved.
    for claim in settlement.claims_in({*moves.values()}):
        if followed := {moves[other] for other in claim.linked_claims if other in moves} - {*claim.linked_slots}:
            settlement.update(claim, linked_slots=[*claim.linked_slots, *followed])
            for other in settlement.claims_in(followed):
                if other.id in claim.linked_claims:
                    settlement.update(other, linked_slots=[*other.linked_slots, claim.slot])
    settlement.commit()
