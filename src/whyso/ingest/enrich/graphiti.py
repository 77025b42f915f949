"""The only module that knows graphiti-core. We use its prompts and parsing; it never touches the graph.

Importing it takes two seconds and 100 MB, so import this only when there is something to read.
"""

import os

os.environ["GRAPHITI_TELEMETRY_ENABLED"] = "false"
os.environ["PYTHON_DOTENV_DISABLED"] = "1"

import asyncio
import json
import logging
import re
from collections.abc import Callable, Coroutine, Sequence
from datetime import date, datetime
from typing import Any, TypeVar

from graphiti_core.driver.driver import GraphProvider
from graphiti_core.driver.search_interface.search_interface import SearchInterface
from graphiti_core.graphiti_types import GraphitiClients
from graphiti_core.llm_client import LLMClient, LLMConfig
from graphiti_core.nodes import EntityNode, EpisodeType, EpisodicNode
from graphiti_core.prompts.dedupe_nodes import NodeDuplicate
from graphiti_core.prompts.extract_edges import EdgeTimestamps
from graphiti_core.prompts.extract_nodes_and_edges import CombinedEntity, CombinedFact
from graphiti_core.prompts.models import Message
from graphiti_core.tracer import NoOpTracer
from graphiti_core.utils.maintenance.combined_extraction import extract_nodes_and_edges
from graphiti_core.utils.maintenance.node_operations import resolve_extracted_nodes
from pydantic import BaseModel, ValidationError

from whyso.beliefs.claims import Source
from whyso.ingest.enrich.proposals import MOST_CHARS_READ, Proposal
from whyso.language.dates import mentions_a_time
from whyso.model.errors import WhysoError
from whyso.model.text import repair
from whyso.model.times import utc_now
from whyso.rules.identity import space_key

# Its warnings quote the user's words. The failures behind them reach our own log through `_Model.failure`.
logging.getLogger("graphiti_core").setLevel(logging.CRITICAL)

T = TypeVar("T")
Ask = Callable[[list[dict[str, str]], dict[str, Any], str], dict[str, Any]]

_MOST_CONTEXT_CHARS = 600
_LOCAL_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ][\d:.]+(?:[+-](?!00(?::?00)?$)[\d:]+)?")
_INSTRUCTIONS = (
    "Extract only lasting facts that a speaker asserts in a numbered episode. Skip questions, wishes, hypotheticals, "
    "quoted text and anything that only the assistant says. Write each fact in the language of its episode, in the "
    "speaker's own words where you can, and call the speaker by the name in front of the message."
)
# For each reply: the list that it must have, and the shape of the rows in each of its lists.
_REPLIES: dict[str, tuple[str, dict[str, type[BaseModel] | None]]] = {
    "CombinedExtraction": ("edges", {"extracted_entities": CombinedEntity, "edges": CombinedFact}),
    "BatchEdgeTimestamps": ("timestamps", {"timestamps": EdgeTimestamps}),
    "NodeResolutions": ("entity_resolutions", {"entity_resolutions": NodeDuplicate}),
    "EdgeDuplicate": ("contradicted_facts", {"duplicate_facts": None, "contradicted_facts": None}),
}


class Graphiti:
    def __init__(self, ask: Ask, space: str) -> None:
        self._model = _Model(ask)
        self._group = space_key(space)  # it allows few characters, and an empty one would turn its filter off
        nothing: Any = _NoStore()
        self._clients = GraphitiClients.model_construct(
            driver=nothing, llm_client=self._model, embedder=nothing, cross_encoder=nothing, tracer=NoOpTracer()
        )

    @property
    def malformed_rows(self) -> int:
        return self._model.malformed_rows

    def extract(self, targets: Sequence[Source], timeline: Sequence[Source]) -> list[Proposal]:
        self._model.wants_dates = any(mentions_a_time(source.text[:MOST_CHARS_READ]) for source in targets)
        episodes = {source.id: self._episode(source, MOST_CHARS_READ) for source in targets}
        nodes, edges, _ = self._run(
            extract_nodes_and_edges(
                clients=self._clients,
                episode=list(episodes.values()),
                previous_episodes=[],
                custom_extraction_instructions=_INSTRUCTIONS,
                timeline=[episodes.get(turn.id) or self._episode(turn, _MOST_CONTEXT_CHARS) for turn in timeline],
            )
        )
        names = {node.uuid: node.name for node in nodes}
        return [
            Proposal(
                text=edge.fact,
                subject=names[edge.source_node_uuid],
                predicate=edge.name,
                value=names[edge.target_node_uuid],
                memories=edge.episodes,
                valid_from=_day_of(edge.valid_at, edge.reference_time),
                valid_to=_day_of(edge.invalid_at, edge.reference_time),
            )
            for edge in edges
        ]

    def match_names(self, new: Sequence[str], known: Sequence[str], said: Source) -> list[tuple[str, str]]:
        """Pairs of a new and a known name that it takes for one thing. It is often wrong about near spellings."""
        new_nodes, known_nodes = ([EntityNode(name=n, group_id=self._group) for n in names] for names in (new, known))
        _, same_as, _ = self._run(
            resolve_extracted_nodes(
                clients=self._clients,
                extracted_nodes=new_nodes,
                episode=self._episode(said, MOST_CHARS_READ),
                existing_nodes_override=known_nodes,
            )
        )
        names = {node.uuid: node.name for node in known_nodes}
        return [(node.name, names[same_as[node.uuid]]) for node in new_nodes if same_as.get(node.uuid) in names]

    def judge(self, new: str, existing: Sequence[str]) -> tuple[set[int], set[int]]:
        """The places in `existing` of its duplicates, and of what it contradicts."""
        context = {
            "new_edge": new,
            "existing_edges": [{"idx": number, "fact": fact} for number, fact in enumerate(existing)],
            "edge_invalidation_candidates": [],
        }
        reply = self._run(self._clients.complete_prompt(prompt_name="dedupe_edges.resolve_edge", context=context))
        valid = set(range(len(existing)))
        return valid.intersection(reply["duplicate_facts"]), valid.intersection(reply["contradicted_facts"])

    def _episode(self, source: Source, most_chars: int) -> EpisodicNode:
        speaker = source.first_person if source.role == "user" else source.role.capitalize()
        return EpisodicNode(
            uuid=source.id,
            name=source.id,
            group_id=self._group,
            source=EpisodeType.message,
            source_description="",
            content=f"{speaker}: {source.text[:most_chars]}",
            valid_at=source.at or utc_now(),
        )

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        result = asyncio.run(work)
        if self._model.failure:  # it swallows a failure to get dates
            raise self._model.failure
        return result


def _day_of(moment: datetime | None, said: datetime | None) -> date | None:
    """The day on the speaker's calendar. It gives UTC, in which a model writes a bare day as its start or its end."""
    if moment is None:
        return None
    is_a_bare_day = moment != said and (moment.hour, moment.minute) in ((0, 0), (23, 59))
    return (moment if is_a_bare_day or not said else moment.astimezone(said.tzinfo)).date()


def _with_bare_days(times: dict[str, str | None]) -> dict[str, str | None]:
    """A time that is not written in UTC is the speaker's already, and must not be moved to another day."""
    return {name: time[:10] if time and _LOCAL_TIME.fullmatch(time) else time for name, time in times.items()}


class _Model(LLMClient):
    """Its own client runs at temperature 1, retries unseen, and loses a whole reply to one bad row."""

    def __init__(self, ask: Ask) -> None:
        super().__init__(LLMConfig(api_key="unused"))
        self._ask = ask
        self.wants_dates = True
        self.malformed_rows = 0
        self.failure: WhysoError | None = None

    async def _generate_response_with_retry(  # type: ignore[override]  # drops its retry decorator
        self, messages: list[Message], response_model: type[BaseModel] | None = None, *_: Any, **__: Any
    ) -> dict[str, Any]:
        return await self._generate_response(messages, response_model)

    async def _generate_response(
        self, messages: list[Message], response_model: type[BaseModel] | None = None, *_: Any, **__: Any
    ) -> dict[str, Any]:
        assert response_model is not None
        key, shapes = _REPLIES[response_model.__name__]
        if self.failure or (key == "timestamps" and not self.wants_dates):
            return {name: [] for name in shapes}
        try:
            reply = self._ask([message.model_dump() for message in messages], response_model.model_json_schema(), key)
        except WhysoError as error:
            self.failure = error
            raise
        reply = json.loads(repair(json.dumps(reply, ensure_ascii=False)).replace("\\u0000", " "))
        return {name: self._good_rows(name, reply.get(name), shape) for name, shape in shapes.items()}

    def _good_rows(self, name: str, rows: object, shape: type[BaseModel] | None) -> list[Any]:
        good: list[Any] = []
        for row in rows if isinstance(rows, list) else []:
            try:
                good += [shape.model_validate(row).model_dump()] if shape else [row] * (type(row) is int)
            except ValidationError:
                self.malformed_rows += name == "edges"
                good += [{}] * (name == "timestamps")  # these are matched to facts by position
        return list(map(_with_bare_days, good)) if name == "timestamps" else good


class _NoSearch(SearchInterface):
    async def node_similarity_search(self, *_: Any, **__: Any) -> list[Any]:
        return []


class _NoStore:
    """Stands where it expects a driver and an embedder. We look up the candidates, and pass them in."""

    provider = GraphProvider.NEO4J
    search_interface = _NoSearch()
    graph_operations_interface = None

    async def execute_query(self, *_: Any, **__: Any) -> tuple[list[Any], None, None]:
        return [], None, None

    async def create_batch(self, texts: list[str]) -> list[list[float]]:
        return [[] for _ in texts]
