"""Running whyso: its state, its jobs, looking into the graph, and tokens."""

from collections.abc import Iterator

from whyso.engine.access import MethodGroup, for_any_token, for_the_owner
from whyso.engine.status import for_a_limited_token, status_of
from whyso.graph.audits import run_audits
from whyso.graph.read_only import run_read_only
from whyso.ingest.indexing import EVERYTHING
from whyso.model.errors import UnavailableError
from whyso.model.operations import Enriched, EnrichRequest, Progress, Reindexed, ServiceStatus
from whyso.model.reflection import Audited, AuditRequest, CypherRequest, Modes, Reflected, ReflectRequest, Rows
from whyso.model.text import InSpace
from whyso.model.tokens import RevokeRequest, Token, TokenRequest, Tokens
from whyso.reflection.shadows import modes_of
from whyso.vectors.embedder import embedder_name


class Operations(MethodGroup):
    @for_any_token
    def status(self, request: InSpace) -> ServiceStatus:
        """What is running, how much it holds, and what is wrong."""
        status = status_of(self.parts, request.space)
        return for_a_limited_token(status) if self.bearer.is_limited else status

    @for_the_owner
    def reindex(self) -> Iterator[Progress | Reindexed]:
        """Rebuild the vectors of every space from the graph."""
        total = self.parts.index.rebuild()
        left = yield from self.parts.indexing.follow(EVERYTHING, "Embedding", total)
        if left.items:
            raise UnavailableError(
                f"{left.items} are not embedded yet, and will be retried. {' '.join(left.obstacles)}"
            )
        yield Reindexed(reindexed=total, embedder=embedder_name(self.parts.settings))

    @for_the_owner
    def enrich(self, request: EnrichRequest) -> Iterator[Progress | Enriched]:
        """Have the chat model read what it has not; an estimate unless `confirm`."""
        return self.parts.reader.enrich(request)

    @for_the_owner
    def reflect(self, request: ReflectRequest) -> Reflected:
        """Flush the ledger, then run each job once."""
        return self.parts.reflection.run(request)

    @for_the_owner
    def modes(self, request: InSpace) -> Modes:
        """The mode of each job and lane. For those in shadow, what they would have done, beside what happened."""
        self.parts.ledger.flush()
        return modes_of(self.parts.graph, request.space, self.parts.settings)

    @for_the_owner
    def audit(self, request: AuditRequest) -> Audited:
        """Run the named audit, or all."""
        self.parts.ledger.flush()
        return run_audits(self.parts.graph, request, self.parts.settings)

    @for_the_owner
    def cypher(self, request: CypherRequest) -> Rows:
        """Run a read-only query, which sees every space."""
        self.parts.ledger.flush()
        return run_read_only(self.parts.graph, request.query, request.parameters)

    @for_the_owner
    def create_token(self, request: TokenRequest) -> Token:
        """Make a token with an agent's rights in some spaces."""
        return self.parts.keyring.create(request)

    @for_the_owner
    def tokens(self) -> Tokens:
        """The named tokens, without their secrets."""
        return self.parts.keyring.named()

    @for_the_owner
    def revoke_token(self, request: RevokeRequest) -> Tokens:
        """Revoke a named token, or replace `agent` or `owner` with a new one."""
        self.parts.keyring.revoke(request.name)
        return self.tokens()
