"""Bringing a store up to this release's format."""

from collections.abc import Callable
from dataclasses import dataclass

from whyso import cypher
from whyso.graph.connection import Graph
from whyso.model.errors import SetupError, UnavailableError

_OLDEST_SERVER = (5, 26)


@dataclass(frozen=True)
class Store:
    server_version: str
    format: int
    id: str
    vector_index: str | None
    erasures: int
    has_erased_bytes: bool


def describe_store(graph: Graph) -> Store:
    return Store(**graph.run("store/describe")[0])


def migrate(graph: Graph, back_up: Callable[[], object]) -> Store:
    """`back_up` is called first, if there is an earlier format to leave."""
    migrations = cypher.migrations()
    refuse_unless_supported(store := describe_store(graph))
    if 0 < store.format < max(migrations):
        back_up()
    for number, statements in migrations.items():
        if number > store.format:
            for statement in statements:
                _apply(graph, statement)
            graph.run("store/await_indexes")
            graph.run("store/set_format", format=number)
    return describe_store(graph)


def _apply(graph: Graph, statement: str) -> None:
    """Replicas that start together race to make the same index. The loser's second try finds it there."""
    try:
        graph.run_statement(statement)
    except UnavailableError:
        graph.run("store/await_indexes")
        graph.run_statement(statement)


def refuse_unless_supported(store: Store) -> None:
    if store.format > (newest := max(cypher.migrations())):
        raise SetupError(
            f"This store was written by a newer whyso: it has format {store.format}, "
            f"and this release knows formats up to {newest}. Nothing was changed.",
            "Upgrade whyso.",
        )
    version = tuple(int(part) for part in store.server_version.replace("-", ".").split(".")[:2])
    if version < _OLDEST_SERVER:
        raise SetupError(f"The Neo4j server is version {store.server_version}.", "whyso needs 5.26 or later.")
