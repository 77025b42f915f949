"""The extract stage: facts by rule."""

from collections.abc import Iterator

from whyso.beliefs.claims import Source, load_sources, make_claim
from whyso.beliefs.settling import Settlement
from whyso.graph.connection import Graph, Transaction
from whyso.ingest.marks import Marked
from whyso.language.statements import statements_in
from whyso.model.times import utc_now
from whyso.rules.claims import Claim

_LONGEST_ASSISTANT_REMARK = 600  # anything longer is an explanation, full of examples


class ExtractStage:
    name = "extract"

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def prepare(self) -> None:
        """It needs only the graph."""

    def process(self, space: str, items: list[Marked]) -> None:
        sources = load_sources(self._graph, space, (item.id for item in items if not item.small_talk))
        claims = [claim for source in sources for claim in claims_by_rule(source)]

        def commit(transaction: Transaction) -> None:
            settlement = Settlement(transaction, space, "rule")
            settlement.add(claims)
            settlement.commit()
            transaction.run("pending/clear", stage=self.name, ids=[item.id for item in items])

        self._graph.write(space, commit)


def claims_by_rule(source: Source) -> Iterator[Claim]:
    if source.role == "assistant" and len(source.text) > _LONGEST_ASSISTANT_REMARK:
        return
    for statement in statements_in(source.text, source.first_person, source.at, zone_of=utc_now()):
        # The "I" of a document or of the assistant is not the user.
        if source.role == "user" or not statement.is_personal:
            yield make_claim(source, statement.span, statement.entity, statement.meaning, "rule")
