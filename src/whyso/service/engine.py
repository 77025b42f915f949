"""The parts of the engine, wired together for one data folder."""

import logging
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
from whyso.ingest.enrich.reader import ModelReader
from whyso.ingest.extract import ExtractStage
from whyso.ingest.indexing import Indexing
from whyso.ingest.link import LinkStage
from whyso.ingest.unembed import UnembedStage
from whyso.language.embedder import Embedder, EndpointEmbedder, LocalEmbedder
from whyso.model.errors import WhysoError
from whyso.model.home import Home
from whyso.model.recall import RecallRequest
from whyso.model.settings import Settings
from whyso.recall.search import Search
from whyso.runtime.embedder_files import fetch_embedder
from whyso.runtime.neo4j_server import ManagedNeo4j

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


@contextmanager
def open_engine(home: Home, settings: Settings) -> Iterator[Engine]:
    with ExitStack() as closing:
        neo4j = None
        if settings.neo4j_uri and settings.neo4j_password:
            password = settings.neo4j_password.get_secret_value()
            graph = Graph(settings.neo4j_uri, settings.neo4j_user, password, settings.neo4j_database)
        else:
            neo4j = ManagedNeo4j(home, settings)
            closing.callback(neo4j.stop)
            neo4j.start()
            graph = Graph(neo4j.bolt_url, "neo4j", neo4j.password, "neo4j")
        closing.callback(graph.close)
        store = migrate(graph)

        index = VectorIndex(graph, _vector_store(home, settings, store), lambda: _embedder(settings))
        closing.callback(index.store.close)
        index.open()

        embed = EmbedStage(graph, index, settings.embedder_similar_cosine)
        indexing = Indexing(graph, [LinkStage(graph), ExtractStage(graph), embed, UnembedStage(graph, index)])
        reader = ModelReader(graph, index, settings)
        for background in (indexing, reader):
            closing.callback(background.stop)
            background.start()
        capture = Capture(graph, settings.zone, settings.secrets(), reader.mark_live)
        engine = Engine(home, settings, neo4j, graph, store, index, capture, indexing, reader)
        threading.Thread(target=_warm_up, args=[engine], name="warm-up", daemon=True).start()
        yield engine


def _warm_up(engine: Engine) -> None:
    """Neo4j takes seconds to plan its first queries. Spare the first real question that wait."""
    try:
        Search(engine.graph, engine.index, engine.settings, RecallRequest(query="home work", record=False)).run()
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
