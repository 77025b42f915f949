"""The link stage: a memory's place in its session, its entities, and the associations that need no vector."""

import json
import re
from collections import Counter, defaultdict
from typing import Any

from whyso.graph.connection import Graph, Row, Transaction
from whyso.graph.edges import add_associations
from whyso.graph.lucene import any_term
from whyso.ingest.marks import Batch, Marked
from whyso.language.names import names_in
from whyso.language.terms import terms_of
from whyso.rules import tiers
from whyso.rules.framing import has_a_frame
from whyso.rules.identity import entity_id
from whyso.rules.tiers import Association, Tier

_SEARCH_TERMS = 6
_CITATION = re.compile(r"(?<!\w)[mf]_[0-9a-f]{6,20}\b")
_KEYS: dict[Tier, re.Pattern[str]] = {
    "explicit_reference": re.compile(r"(?i)(?:in_?)?reply_?to(?:_?(?:message_?)?id)?|references"),
    "provenance": re.compile(r"(?i)derived_?from"),
}
_MOST = 16


class LinkStage:
    name = "link"

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def prepare(self) -> None:
        """It needs only the graph."""

    def process(self, batch: Batch) -> None:
        for space, items in batch.items():
            self._link(space, items)

    def _link(self, space: str, items: list[Marked]) -> None:
        memories = [item for item in items if not item.is_fact]
        facts = [item for item in items if item.is_fact]
        mentions = [mention for item in memories for mention in _mentions(item)]
        edges = self._references(memories) + self._fact_associations([f.id for f in facts if not f.again])
        edges += self._associations([item for item in memories if item.terms and not item.small_talk])

        def commit(transaction: Transaction) -> None:
            if memories:
                transaction.run("link/chain", ids=[item.id for item in memories])
            if mentions:
                transaction.run("link/mentions", space=space, mentions=mentions)
            add_associations(transaction, space, edges, restated=[fact.id for fact in facts if fact.again])
            transaction.run("pending/clear", stage=self.name, ids=[item.id for item in items])

        self._graph.write(space, commit)

    def _references(self, memories: list[Marked]) -> list[Association]:
        named = [{"memory": m.id, **each} for m in memories for each in references_in(m.text, m.metadata)]
        targets = defaultdict(list)
        for row in self._graph.run("link/references", references=named) if named else ():
            targets[row["source"], row["tier"]].append(row["target"])
        return [edge for (source, tier), ids in targets.items() for edge in tiers.associate(source, ids, tier)]

    def _fact_associations(self, ids: list[str]) -> list[Association]:
        edges = []
        for row in self._graph.run("link/fact_neighbours", ids=ids) if ids else ():
            edges += tiers.associate(row["id"], row["derived_from"], "provenance")
            edges += tiers.associate(row["id"], row["same_source"], "shared_source")
        return edges

    def _associations(self, items: list[Marked]) -> list[Association]:
        wanted = [{"id": item.id, "search": any_term(item.space, _telling_terms(item))} for item in items]
        window = int(tiers.TEMPORAL_WINDOW.total_seconds())
        wording = {item.id: set(item.terms.split()) - set(terms_of(item.speaker or "")) for item in items}
        edges = []
        for row in self._graph.run("link/neighbours", memories=wanted, window=window) if items else ():
            own = wording[row["id"]]
            alike = [other for other, terms in row["same_words"] if tiers.share_wording(own, set(terms.split()))]
            edges += tiers.associate(row["id"], row["same_session"], "shared_source")
            edges += tiers.associate(row["id"], row["same_time"], "temporal")
            edges += tiers.associate(row["id"], alike, "lexical")
        return edges


def _mentions(item: Marked) -> list[Row]:
    return [
        {
            "memory": item.id,
            "entity": entity_id(item.space, name.key),
            "name": name.text,
            "key": name.key,
            "certain": name.certain,
        }
        for name in names_in(item.text)
    ]


def _telling_terms(item: Marked) -> list[str]:
    """Repeated and long terms, since long ones tend to be rare."""
    counts = Counter(item.terms.split())
    return sorted(counts, key=lambda term: -counts[term] * len(term))[:_SEARCH_TERMS]


def references_in(text: str, metadata: str | None) -> list[Row]:
    """Each names its target by one of our ids, the start of one, or the id that a message came with."""
    fields = json.loads(metadata or "{}")
    fields = (fields["transport"] if isinstance(fields.get("transport"), dict) else {}) | fields
    found: list[tuple[Tier, str]] = [
        (tier, name)
        for tier, pattern in _KEYS.items()
        for key, value in fields.items()
        if pattern.fullmatch(key)
        for name in _names(value)
    ]
    if not has_a_frame(text):  # our own block cites everything in it
        found += [("explicit_reference", cited) for cited in _CITATION.findall(text)]
    return [
        {"tier": tier, "name": name, "is_ours": bool(_CITATION.fullmatch(name))}
        for tier, name in list(dict.fromkeys(found))[:_MOST]
    ]


def _names(value: Any) -> list[str]:
    return [str(each) for each in (value if isinstance(value, list) else [value]) if type(each) in (str, int)]
