"""Sharing work between replicas: a stage's marks, the chat model's reading, a job. It goes by Neo4j's clock."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from whyso.graph.connection import Graph, Queries, Row
from whyso.model.errors import UnavailableError
from whyso.rules.identity import digest


class LeaseLostError(UnavailableError):
    def __init__(self) -> None:
        super().__init__("The job stalled, and another scheduler took it over.")


@dataclass(frozen=True)
class Lease:
    terms: Row

    def keep(self, graph: Queries) -> None:
        """Inside a transaction, this also stops a holder that has lost it from committing."""
        if self.terms["holder"] and not graph.run("replicas/take_lease", **self.terms, is_renewal=True):
            raise LeaseLostError


class Leases:
    """`holder` is the same after a restart, so a service need not wait out its own. With none there are no replicas."""

    def __init__(self, graph: Graph, holder: str | None) -> None:
        self._graph = graph
        self._holder = holder
        self.are_shared = holder is not None

    def held_elsewhere(self, work: str) -> list[str]:
        return self._graph.run("replicas/leased", stage=work, holder=self._holder)[0]["spaces"] if self._holder else []

    @contextmanager
    def taken(self, work: str, space: str = "", seconds: float = 20) -> Iterator[Lease | None]:
        """None if another replica has it."""
        key = {"name": digest(work, space), "holder": self._holder}
        lease = Lease(key | {"stage": work, "space": space, "milliseconds": int(seconds * 1000)})
        if not self._holder:
            yield lease
        elif not self._graph.run("replicas/take_lease", **lease.terms, is_renewal=False):
            yield None
        else:
            try:
                yield lease
            finally:
                self._graph.run("replicas/release_lease", **key)
