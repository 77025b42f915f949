"""The compare stage: the situations that a new fact bears on, and what it does to the facts nearest to it."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from whyso.beliefs.settlement import Settlement
from whyso.graph.connection import Graph, Row, Transaction
from whyso.graph.edges import add_associations
from whyso.ingest.marks import Batch
from whyso.ingest.verdicts import COMPARED, Verdict, Wordings, judged_in_turn, may_follow
from whyso.noticer.models import Noticer
from whyso.noticer.situations import Situations
from whyso.rules import tiers
from whyso.rules.claims import Claim
from whyso.vectors.embedder import Embedder
from whyso.vectors.index import VectorIndex
from whyso.vectors.store import Scope

_SEARCHED = 64  # memories are among them
_SHORTLISTED = 10


class CompareStage:
    name = "compare"

    def __init__(
        self,
        graph: Graph,
        index: VectorIndex,
        noticer: Noticer,
        base: Callable[[], Embedder],
        situations: Situations | None,
    ) -> None:
        self._situations = situations
        self._graph = graph
        self._index = index
        self._noticer = noticer
        self._base = base  # a threshold belongs to one embedder, so this is always the default

    def prepare(self) -> None:
        """The facts that reach it have their vectors."""

    def process(self, batch: Batch) -> None:
        for space, items in batch.items():
            ids, situated, verdicts = [item.id for item in items], list[Row](), list[tuple[Verdict, Claim, Claim]]()
            if situations := self._situations:
                said = Wordings(self._graph, cache(lambda text: self._base().embed_documents([text])[0]))
                for fact in said.of(ids):
                    weights = situations.of_a_fact(*said.vectors(fact)) if self._base().understands(fact.text) else {}
                    situated.append({"id": fact.fact, "weights": weights})
                verdicts = list(self._verdicts(space, said, {item.id for item in items if not item.again}))
            self._graph.write(space, partial(self._commit, space, ids, situated, verdicts))

    def _verdicts(self, space: str, said: Wordings, new: set[str]) -> Iterator[tuple[Verdict, Claim, Claim]]:
        """The later fact looks back. An old conversation may arrive late, so the facts after it look again."""
        near = self._nearest(space, said, new)
        after = [[other for other in others if may_follow(other, own)][:COMPARED] for own, others in near]
        near += self._nearest(space, said, {other.fact for others in after for other in others if other.fact} - new)
        for later, others in near:
            earlier = [other for other in others if may_follow(later, other)][:_SHORTLISTED]
            earlier = [each for each in earlier if said.is_english(each) and said.is_english(later)]
            # The owner may have ruled on a pair of older facts.
            unjudged = {each.id for each in earlier if new & {later.fact, each.fact}}
            if unjudged and (model := self._noticer.relations()):
                yield from (each for each in judged_in_turn(model, said, later, earlier) if each[2].id in unjudged)

    def _nearest(self, space: str, said: Wordings, ids: set[str]) -> list[tuple[Claim, list[Claim]]]:
        store = self._index.store
        vectors = store.vectors_of(sorted(ids)) if ids else {}
        searched = store.search(list(vectors.values()), Scope(space), _SEARCHED) if vectors else []
        near = [[each.item for each in matches if each.item.startswith("f_")] for matches in searched]
        said.of([*vectors, *(other for others in near for other in others)])  # in one read
        return [(own, said.of(others)) for fact, others in zip(vectors, near, strict=True) for own in said.of([fact])]

    def _commit(
        self,
        space: str,
        ids: list[str],
        situated: list[Row],
        verdicts: list[tuple[Verdict, Claim, Claim]],
        transaction: Transaction,
    ) -> None:
        if self._situations and situated:
            transaction.run("link/situate", space=space, names=self._situations.names, facts=situated)
        settlement = Settlement(transaction, space, "noticer")
        for verdict, *pair in verdicts:
            fresh = {claim.id: claim for claim in settlement.claims_in({each.slot for each in pair})}
            later, earlier = (fresh.get(each.id) for each in pair)
            if not later or not earlier:  # erased meanwhile
                continue
            if verdict != "unsure":
                settlement.link(verdict, [(later, earlier)])
            else:
                ends = [(later.memory, earlier.memory), (later.fact or "", earlier.fact or "")]
                add_associations(
                    transaction, space, [e for new, old in ends for e in tiers.associate(new, [old], "update")]
                )
        settlement.commit()
        transaction.run("pending/clear", stage=self.name, ids=ids)
