"""The parts of whyso, wired together for one data folder."""

import secrets
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial

from whyso.backup.folder import BackupFolder
from whyso.backup.upgrade import mend
from whyso.engine.upkeep import Upkeep
from whyso.graph.connection import Graph
from whyso.graph.leases import Leases
from whyso.graph.migrations import Store, migrate
from whyso.graph.plans import warm_up
from whyso.graph.tokens import Keyring
from whyso.hindsight.projection import Projection
from whyso.hosts.off_the_record import OffTheRecord
from whyso.imports.run import Import
from whyso.imports.watch import Watcher
from whyso.ingest.capture import Capture
from whyso.ingest.compare import CompareStage
from whyso.ingest.embed import EmbedStage, Follower, UnembedStage
from whyso.ingest.enrich.reader import ModelReader
from whyso.ingest.extract import ExtractStage
from whyso.ingest.forget import Forgetting
from whyso.ingest.indexing import Indexing
from whyso.ingest.link import LinkStage
from whyso.ingest.marks import Stage
from whyso.ingest.notice import NoticeStage
from whyso.ingest.spool import Spool
from whyso.llm.allowance import Allowance
from whyso.model.errors import WhysoError
from whyso.model.home import Home, write_private
from whyso.model.operations import ImportRequest
from whyso.model.proxies import route_to
from whyso.model.recall import RecallRequest
from whyso.model.reflection import JobName
from whyso.model.settings import Settings
from whyso.model.times import Clock, utc_now
from whyso.noticer.models import Noticer
from whyso.noticer.situations import Situations
from whyso.recall.profile import Profiles
from whyso.recall.search import Search
from whyso.reflection.jobs import JOBS
from whyso.reflection.jobs.tune import tune_job
from whyso.reflection.journal import Journals
from whyso.reflection.ledger import Ledger
from whyso.reflection.overrides import Overrides
from whyso.reflection.rehearsal import rehearsal_job
from whyso.reflection.runner import Reflection
from whyso.reflection.shadows import ShadowLanes
from whyso.reflection.task import Job, Tools
from whyso.rules.erasure import Seal
from whyso.rules.identity import digest
from whyso.runtime.downloads import fetch_embedder, fetch_multilingual_base, fetch_noticers_base
from whyso.runtime.neo4j_server import ManagedNeo4j
from whyso.runtime.scheduler import scheduling
from whyso.vectors.embedder import Embedder, EndpointEmbedder, LocalEmbedder, embedder_name
from whyso.vectors.index import IndexLog, VectorIndex
from whyso.vectors.qdrant_embedded import EmbeddedQdrant
from whyso.vectors.store import VectorStore
from whyso.wiki.compilation import Wikis, wiki_job
from whyso.wiki.outputs import Outputs


@dataclass
class Parts:
    home: Home
    settings: Settings
    neo4j: ManagedNeo4j | None
    graph: Graph
    store: Store
    leases: Leases
    index: VectorIndex
    url: str = ""  # where they are served

    def __post_init__(self) -> None:
        home, settings, graph, index, leases = self.home, self.settings, self.graph, self.index, self.leases
        self.keyring = Keyring(graph, home, settings)
        self.reader = ModelReader(graph, index, settings, leases)
        self.capture = Capture(graph, settings.zone, settings.secrets(), _seal(graph, home), self.reader.mark_live)
        self.profiles = Profiles(graph, home, settings)
        fetch_base = partial(fetch_noticers_base, settings)
        noticer = Noticer(settings, fetch_base, partial(fetch_multilingual_base, settings))
        default = Settings(cache=settings.cache)
        is_default = embedder_name(settings) == embedder_name(default) and not settings.embedder_base_url
        base = index.embedder if is_default else cache(lambda: _embedder(default))
        self.situations = Situations(base, is_default, fetch_base) if settings.noticer else None
        embed = EmbedStage(graph, index, settings.embedder_similar_cosine, settings.noticer)
        notice = NoticeStage(graph, noticer, Forgetting(graph, index, self.profiles.refresh))
        stages: list[Stage] = [LinkStage(graph), ExtractStage(graph), notice, embed]
        stages += [CompareStage(graph, index, noticer, base, self.situations), UnembedStage(graph, index)]
        self.indexing = Indexing(graph, stages, leases, Follower(graph, index), self.reader)
        self.spool = Spool(home.spool)
        self.watcher = Watcher(graph, self.store.id, home.watched_file, settings.watch_seconds, self.importing)
        model = Allowance(graph, settings) if self.reader.is_set else None
        self.wikis = Wikis(graph, self.capture, self.indexing, model, Outputs(home.outputs_file))
        self.journals = Journals(graph, self.capture, settings)
        self.ledger = Ledger(graph, settings)
        self.overrides = Overrides(graph, settings)
        governor = tune_job(self.overrides, lambda request, tried: self.search(request, tried).run())
        jobs: dict[JobName, Job] = {**JOBS, "tune": governor, "wiki": wiki_job(self.wikis)}
        self.hindsight = Projection(graph, self.capture, settings, self.projects_left_out)
        jobs |= {"rehearse": rehearsal_job(lambda request: self.search(request).run()), "hindsight": self.hindsight.job}
        self.shadow_lanes = ShadowLanes(graph, settings, lambda request, tried: self.search(request, tried).run())
        self.reflection = Reflection(Tools(graph, index, settings, model, self.capture), jobs, self.ledger, leases)
        self.backups = BackupFolder(graph, self.capture.seal, home, settings.backups_kept)
        self.upkeep = Upkeep(home, settings, graph, self.backups, self.indexing, self.spool)

    def importing(self, request: ImportRequest) -> Import:
        self.spool.drain()  # a turn that is still there would be imported, and then stored again
        return Import(self.graph, self.capture, self.indexing, self.reader, OffTheRecord(self.home.path), request)

    def search(self, request: RecallRequest, settings: Settings | None = None) -> Search:
        settings = settings or self.overrides.settings_for(request.space)[0]
        return Search(self.graph, self.index, settings, request, self.situations)

    def projects_left_out(self) -> list[str]:
        """In lower case. What is stored of them does not leave the machine either."""
        return [name.lower() for name in OffTheRecord(self.home.path).projects]

    def flush(self) -> None:
        """Bring all that has been acknowledged into the graph."""
        self.spool.drain()
        self.ledger.flush()

    def run_if_due(self, job: JobName) -> None:
        if not self.indexing.is_in_bulk:  # the jobs can wait for an import, and would only slow it
            self.reflection.run_if_due(job)


@contextmanager
def open_parts(home: Home, settings: Settings, neo4j: ManagedNeo4j | None, clock: Clock = utc_now) -> Iterator[Parts]:
    """With their background work running. They stop in the reverse order. `neo4j` comes from `launching_neo4j`."""
    with ExitStack() as closing:
        embedder = cache(lambda: _embedder(settings))
        with suppress(WhysoError):  # while Neo4j starts; the index tries again, and reports it
            embedder()
        if neo4j:
            neo4j.await_bolt()
            graph = Graph(neo4j.bolt_url, "neo4j", neo4j.password, "neo4j", clock, keeper=neo4j)
        else:
            assert settings.neo4j_uri and settings.neo4j_password
            password = settings.neo4j_password.get_secret_value()
            graph = Graph(settings.neo4j_uri, settings.neo4j_user, password, settings.neo4j_database, clock)
        closing.callback(graph.close)
        store = migrate(
            graph, lambda: BackupFolder(graph, _seal(graph, home), home, settings.backups_kept).take("before-upgrade")
        )
        # A managed Neo4j has one service, but any number may share another.
        replica = digest(socket.gethostname(), str(home.path))
        log = None if neo4j or settings.qdrant_url else IndexLog(graph, home.vectors, replica)
        index = VectorIndex(graph, _vector_store(home, settings, store), embedder, log)
        closing.callback(index.store.close)
        index.open()

        parts = Parts(home, settings, neo4j, graph, store, Leases(graph, None if neo4j else replica), index)
        mend(graph, parts.capture, settings)
        # Before the background work, whose own first queries would take the processor from it.
        warm_up(graph, lambda request: parts.search(request).run(), is_cold=neo4j is not None)
        for background in (parts.indexing, parts.ledger, parts.shadow_lanes):
            closing.callback(background.stop)
            background.start()
        if settings.reflection_in_service:
            closing.enter_context(scheduling(parts.run_if_due, settings.reflection_poll_seconds))
        closing.callback(parts.reflection.stop)
        closing.callback(parts.profiles.refresh_all)
        for loop in (parts.watcher, parts.upkeep):
            closing.callback(loop.stop)
            loop.start()
        if neo4j:
            neo4j.await_browser()
        yield parts


def _seal(graph: Graph, home: Home) -> Seal:
    saved = home.erasure_keys.read_text().split() if home.erasure_keys.exists() else []
    keys = graph.run("store/keep_keys", keys=saved, fresh=secrets.token_hex(32))[0]["keys"]
    if keys != saved:
        write_private(home.erasure_keys, "".join(f"{key}\n" for key in keys))
    return Seal(keys)


def _vector_store(home: Home, settings: Settings, store: Store) -> VectorStore:
    if not settings.qdrant_url:
        return EmbeddedQdrant(home.vectors)
    # Imported only here: it costs a second and 50 MB.
    from qdrant_client import QdrantClient

    from whyso.vectors.qdrant_server import QdrantServer

    key = settings.qdrant_api_key.get_secret_value() if settings.qdrant_api_key else None
    url = settings.qdrant_url
    client = QdrantClient(url=url, port=None, api_key=key, timeout=10, check_compatibility=False, **route_to(url))
    return QdrantServer(client, f"whyso-{store.id}", settings.qdrant_shards, settings.qdrant_replicas)


def _embedder(settings: Settings) -> Embedder:
    if settings.embedder_base_url:
        return EndpointEmbedder(settings)
    return LocalEmbedder(settings, fetch_embedder(settings))
