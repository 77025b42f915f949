"""Archiving: out of Related Memory, but still believed, and still found by a direct question."""

from collections.abc import Sequence

from whyso.beliefs.settlement import Settlement
from whyso.graph.connection import Row, Transaction
from whyso.language.lasting import is_about_health, is_in_the_first_person


def never_fades(item: Row) -> bool:
    """Of a row of reflect/item_words."""
    is_of_themselves = item["is_of_the_user"] or any(map(is_in_the_first_person, item["users_words"]))
    return is_of_themselves or is_about_health(item["text"])


def set_archived(transaction: Transaction, space: str, ids: Sequence[str], archived: bool, by: str) -> int:
    """Returns how many changed."""
    rows = transaction.run("beliefs/archive", ids=list(ids), archived=archived) if ids else []
    settlement = Settlement(transaction, space, by)
    settlement.touch(row["slot"] for row in rows if row["slot"])
    settlement.commit()
    return len(rows)
