"""Writing associative edges."""

from collections import defaultdict
from collections.abc import Sequence

from whyso.graph.connection import Transaction
from whyso.rules import tiers
from whyso.rules.tiers import Association


def add_associations(
    transaction: Transaction, space: str, edges: Sequence[Association], restated: Sequence[str] = ()
) -> int:
    """Returns how many are new. `restated` are facts that have new evidence."""
    now = transaction.now().isoformat()
    rows = [{**edge, "most": tiers.most_edges(edge["tier"]), "lasts": edge["tier"] in tiers.LASTING} for edge in edges]
    added = transaction.run("link/associate", space=space, edges=rows, now=now)[0] if rows else {}
    if restated or added.get("may_revive"):
        linked = defaultdict(list)
        for edge in edges:
            linked[edge["source"]].append(edge["target"])
        wanted = {"restated": list(restated), "linked": list(linked.values()), "most": tiers.MOST_EDGES_PER_TIER}
        transaction.run("link/revive", space=space, now=now, **wanted)
    return int(added.get("added", 0))
