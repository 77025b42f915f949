"""The parts of the engine, wired together for one data folder."""

import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from whyso.graph.connection import Graph
from whyso.graph.migrations import Store, migrate
from whyso.graph.qdrant_embedded import EmbeddedQdrant
from whyso.graph.vector_index import VectorIndex
from whyso.graph.vector_store import VectorStore
from whyso.ingest.capture import Capture
from whyso.ingest.embed import EmbedStage
from whyso.ingest.enrich.allowance import Allowance
from whyso.ingest.enrich.reader import ModelReader
from whyso.ingest.extract import ExtractStage
from whyso.ingest.indexing import Indexing
from whyso.ingest.link import LinkStage
from whyso.ingest.unembed import UnembedStage
from whyso.language.embedder import Embedder, EndpointEmbedder, LocalEmbedder
from whyso.model.errors import WhysoError
from whyso.model.home import Home
from whyso.model.recall import Recalled, RecallRequest
from whyso.model.settings import Settings
from whyso.model.times import Clock, utc_now
from whyso.recall.search import Search
from whyso.reflection.jobs import JOBS
from whyso.reflection.ledger import Ledger
from whyso.reflection.runner import Reflection
from whyso.reflection.task import Tools
from whyso.rules.identity import digest
from whyso.runtime.embedder_files import fetch_embedder
from whyso.runtime.neo4j_server import ManagedNeo4j
from whyso.runtime.scheduler import scheduling

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Engine:
    home: Home
    settings: Settings
    neo4j: ManagedNeo4j | None
    graph: Graph
    store: Store
    index: VectorIndex
    capture: Capture
    indexing: Indexing
    reader: ModelReader
    ledger: Ledger
    reflection: Reflection

    def recall(self, request: RecallRequest) -> Recalled:
        search = Search(self.graph, self.index, self.settings, request)
        recalled = search.run()
        if request.record:
            self.ledger.record(request.space, request.session, search.use)
        return recalled


@contextmanager
def open_engine(home: Home, settings: Settings, clock: Clock = utc_now) -> Iterator[Engine]:
    with ExitStack() as closing:
        neo4j = None
        if settings.neo4j_uri and settings.neo4j_password:
            password = settings.neo4j_password.get_secret_value()
            graph = Graph(settings.neo4j_uri, settings.neo4j_user, password, settings.neo4j_database, clock)
        else:
            neo4j = ManagedNeo4j(home, settings)
            closing.callback(neo4j.stop)
            neo4j.start()
            graph = Graph(neo4j.bolt_url, "neo4j", neo4j.password, "neo4j", clock)
        closing.callback(graph.close)
        store = migrate(graph)

        index = VectorIndex(graph, _vector_store(home, settings, store), lambda: _embedder(settings))
        closing.callback(index.store.close)
        index.open()

        embed = EmbedStage(graph, index, settings.embedder_similar_cosine)
        indexing = Indexing(graph, [LinkStage(graph), ExtractStage(graph), embed, UnembedStage(graph, index)])
        reader = ModelReader(graph, index, settings)
        ledger = Ledger(graph, settings)
        for background in (indexing, reader, ledger):
            closing.callback(background.stop)
            background.start()
        capture = Capture(graph, settings.zone, settings.secrets(), reader.mark_live)
        tools = Tools(graph, index, settings, Allowance(graph, settings) if reader.is_set else None)
        reflection = Reflection(tools, JOBS, ledger, holder=digest(socket.gethostname(), str(home.path)))
        if settings.reflection_in_service:
            closing.enter_context(scheduling(reflection.run_if_due, settings.reflection_poll_seconds))
        closing.callback(reflection.stop)
        engine = Engine(home, settings, neo4j, graph, store, index, capture, indexing, reader, ledger, reflection)
        threading.Thread(target=_warm_up, args=[engine], name="warm-up", daemon=True).start()
        yield engine


def _warm_up(engine: Engine) -> None:
    """Neo4j takes seconds to plan its first queries. Spare the first real question that wait."""
    try:
        engine.recall(RecallRequest(query="home work", record=False))
    except WhysoError as error:
        log.warning("The first recall failed: %s", error)


def _vector_store(home: Home, settings: Settings, store: Store) -> VectorStore:
    if not settings.qdrant_url:
        return EmbeddedQdrant(home.vectors)
    # Imported only here: it costs a second and 50 MB.
    from qdrant_client import QdrantClient

    from whyso.graph.qdrant_server import QdrantServer

    key = settings.qdrant_api_key.get_secret_value() if settings.qdrant_api_key else None
    client = QdrantClient(url=settings.qdrant_url, port=None, api_key=key, timeout=10, check_compatibility=False)
    return QdrantServer(client, collection=f"whyso-{store.id}")


def _embedder(settings: Settings) -> Embedder:
    if settings.embedder_base_url:
        return EndpointEmbedder(settings)
    return LocalEmbedder(settings, fetch_embedder(settings))
