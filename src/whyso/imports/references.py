"""What notes say of each other and of things: links, names and aliases. They are added once the notes are stored."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from whyso.beliefs.claims import entity_id_of, entity_key
from whyso.beliefs.entities import merge_entities, rename_entity
from whyso.beliefs.receipts import decided
from whyso.graph.connection import Graph, Row, Transaction
from whyso.graph.edges import add_associations
from whyso.imports.findings import Record
from whyso.imports.folders import is_markdown
from whyso.imports.formats.notes import names_a_thing
from whyso.model.errors import InvalidInputError, NotFoundError
from whyso.rules import tiers
from whyso.rules.redaction import redact

_BATCH = 500


class References:
    def __init__(self, graph: Graph, space: str) -> None:
        self.aliases: list[tuple[str, str]] = []
        self._graph = graph
        self._space = space
        self._renames: list[tuple[str, str]] = []
        self._links: list[Row] = []
        self._mentions: list[Row] = []

    def note(self, memory: str, record: Record) -> None:
        self._links += [{"memory": memory, **vars(link)} for link in record.links]
        for name in (name for name in map(redact, record.names) if _is_a_thing(name)):
            entity = {"entity": entity_id_of(self._space, name), "name": name, "key": entity_key(name)}
            self._mentions.append({"memory": memory, "certain": True, **entity})

    def note_move(self, old: str, new: str) -> None:
        """What was said under a note's former name is said of the same thing."""
        names = [redact(Path(origin).stem) for origin in (old, new)]
        is_named = all(names_a_thing(name) and _is_a_thing(name) for name in names)
        if is_named and is_markdown(Path(new)) and entity_key(names[0]) != entity_key(names[1]):
            self._renames.append((names[0], names[1]))

    def commit(self) -> Iterator[str]:
        """Yields warnings."""
        space, write = self._space, self._graph.write
        for start in range(0, len(self._links), _BATCH):
            write(space, partial(add_links, space, self._links[start : start + _BATCH]))
        for start in range(0, len(self._mentions), _BATCH):
            write(space, partial(self._add_mentions, self._mentions[start : start + _BATCH]))
        for old, new in self._renames:
            try:
                rename_entity(self._graph, space, old, new)
            except (InvalidInputError, NotFoundError) as error:
                yield f"A note was renamed, but its entity was not. {error.message}"
        # Each only once, so that one which the owner has split off stays so.
        pairs = ((redact(alias), redact(name)) for alias, name in self.aliases)
        wanted = {
            f"alias {entity_key(a)} of {entity_key(n)}": (a, n) for a, n in pairs if _is_a_thing(a) and _is_a_thing(n)
        }
        owners = Counter(entity_key(alias) for alias, _ in wanted.values())  # two notes may both be titled "Meeting"
        wanted = {key: pair for key, pair in wanted.items() if owners[entity_key(pair[0])] == 1}
        done = decided(self._graph, space, wanted) if wanted else {}
        for key, (alias, name) in wanted.items():
            try:
                if key not in done:
                    merge_entities(self._graph, space, alias, name, key)
            except (InvalidInputError, NotFoundError) as error:
                yield f"An alias was not added. {error.message}"

    def _add_mentions(self, mentions: list[Row], transaction: Transaction) -> None:
        transaction.run("link/mentions", space=self._space, mentions=mentions)


def add_links(space: str, links: Sequence[Row], transaction: Transaction) -> None:
    rows = transaction.run("documents/targets", space=space, links=links) if links else []
    edges = [edge for row in rows for edge in tiers.associate(row["source"], [row["target"]], row["tier"])]
    add_associations(transaction, space, edges)


def _is_a_thing(name: str) -> bool:
    """A note called "Me" must not take over what is known of the user."""
    return entity_key(name) not in ("", "user")
