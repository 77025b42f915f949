"""The parts of the engine, wired together for one data folder."""

import os
import secrets
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from whyso.backup.folder import BackupFolder
from whyso.backup.upgrade import mend
from whyso.beliefs import explanations
from whyso.beliefs.decisions import Decisions
from whyso.beliefs.facts import Facts, looks_like_id
from whyso.engine.profiles import Profiles
from whyso.engine.upkeep import Upkeep
from whyso.engine.warming import warm_up
from whyso.graph.connection import Graph
from whyso.graph.migrations import Store, migrate
from whyso.graph.work_leases import WorkLeases
from whyso.handoffs import entries
from whyso.imports.run import Import
from whyso.imports.watch import Watcher
from whyso.ingest.capture import Capture
from whyso.ingest.embed import EmbedStage, UnembedStage
from whyso.ingest.enrich.reader import ModelReader
from whyso.ingest.extract import ExtractStage
from whyso.ingest.follower import Follower
from whyso.ingest.indexing import Indexing
from whyso.ingest.link import LinkStage
from whyso.ingest.marks import Stage
from whyso.ingest.remember import Remembering
from whyso.language.updates import are_alike
from whyso.llm.allowance import Allowance
from whyso.model.decisions import Decision
from whyso.model.errors import SetupError
from whyso.model.facts import Explanation, Fact, Remembered, RememberRequest
from whyso.model.handoffs import Entry, HandOffRequest
from whyso.model.home import Caller, Home, write_private
from whyso.model.operations import ImportRequest
from whyso.model.proxies import route_to
from whyso.model.recall import Recalled, RecallRequest, Why
from whyso.model.reflection import JobName
from whyso.model.settings import Settings
from whyso.model.times import Clock, utc_now
from whyso.recall.search import Search
from whyso.reflection.jobs import JOBS
from whyso.reflection.journal import Journals
from whyso.reflection.ledger import Ledger
from whyso.reflection.runner import Reflection
from whyso.reflection.task import Job, Tools
from whyso.rules.identity import digest
from whyso.rules.sealing import Seal
from whyso.runtime.embedder_files import fetch_embedder
from whyso.runtime.neo4j_server import ManagedNeo4j
from whyso.runtime.scheduler import scheduling
from whyso.service.spool import Spool
from whyso.vectors.embedder import Embedder, EndpointEmbedder, LocalEmbedder
from whyso.vectors.index import VectorIndex
from whyso.vectors.index_log import IndexLog
from whyso.vectors.qdrant_embedded import EmbeddedQdrant
from whyso.vectors.store import VectorStore
from whyso.wiki.compilation import Wikis, wiki_job
from whyso.wiki.outputs import Outputs

_MOST_EXPLAINED = 3
_LOOKED_AT, _MOST_ALIKE = 20, 5


@dataclass
class Engine:
    """The parts, and the operations that both the routes and the agent's tools use."""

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
    backups: BackupFolder

    def __post_init__(self) -> None:
        graph, settings = self.graph, self.settings
        model = Allowance(graph, settings) if self.reader.is_set else None
        self.wikis = Wikis(graph, self.capture, self.indexing, model, Outputs(self.home.outputs_file))
        self.journals = Journals(graph, self.capture, settings)
        tools = Tools(graph, self.index, settings, model, self.capture)
        jobs: dict[JobName, Job] = {**JOBS, "wiki": wiki_job(self.wikis)}
        self.reflection = Reflection(tools, jobs, self.ledger, holder=_replica_of(self.home))
        self.profiles = Profiles(self.graph, self.home)
        self.spool = Spool(self)
        self.upkeep = Upkeep(self)
        watched = self.home.watched_file
        self.watcher = Watcher(self.graph, self.store.id, watched, self.settings.watch_seconds, self.importing)

    def importing(self, request: ImportRequest) -> Import:
        return Import(self.graph, self.capture, self.indexing, self.reader, request)

    def recall(self, request: RecallRequest) -> Recalled:
        search = Search(self.graph, self.index, self.settings, request)
        recalled = search.run()
        if request.record:
            self.ledger.record(request.space, request.session, search.use)
        return recalled

    def remember(self, request: RememberRequest, caller: Caller) -> Remembered:
        outcome = Remembering(self.graph, self.capture, self.settings.zone, caller).remember(request)
        self.ledger.note_use(request.space)
        self.indexing.wake()
        obstacles = (
            self.indexing.obstacles(self.indexing.wait_for([outcome.memory, outcome.fact])) if request.wait else []
        )
        fact, *changed = Facts(self.graph, request.space).records([outcome.fact, *outcome.changed])
        alike = self._alike(request.space, fact)
        return Remembered(fact=fact, changed=changed, alike=alike, warnings=outcome.warnings + obstacles)

    def _alike(self, space: str, fact: Fact) -> list[Fact]:
        hits = self.recall(RecallRequest(space=space, query=fact.text, limit=_LOOKED_AT, budget=0, record=False)).hits
        others = (hit for hit in hits if hit.kind == "fact" and hit.id != fact.id and hit.status == "active")
        return Facts(self.graph, space).records([h.id for h in others if are_alike(h.text, fact.text)][:_MOST_ALIKE])

    def hand_off(self, request: HandOffRequest, caller: Caller) -> Entry:
        entry = entries.hand_off(self.graph, self.capture, request, caller)
        self.ledger.note_use(request.space)
        self.indexing.wake()
        return entry

    def why(self, space: str, about: str) -> Why:
        facts = Facts(self.graph, space)
        if looks_like_id(about):
            return Why(beliefs=[explanations.explain(facts, view) for view in explanations.facts_named(facts, about)])
        recalled = self.recall(RecallRequest(space=space, query=about, record=False))
        shown = [hit for hit in recalled.hits if hit.short_id in recalled.context.partition("\nRelated Memory\n")[0]]
        beliefs: list[Explanation] = []
        for view in facts.load(hit.id for hit in shown if hit.kind == "fact" and hit.score >= shown[0].score * 0.7):
            if not any(view.id in belief.fact.contested_by for belief in beliefs):
                beliefs.append(explanations.explain(facts, view))
        memories = [] if beliefs else [hit for hit in shown if hit.kind == "memory"]
        return Why(beliefs=beliefs[:_MOST_EXPLAINED], memories=memories[:_MOST_EXPLAINED])

    def await_indexing(self, space: str) -> list[str]:
        """Wait for the work that a decision has left, but not for imports. Returns what stands in its way."""
        *_, backlog = self.indexing.watch(lambda: self.indexing.backlog(space, arrival=0))
        return self.indexing.obstacles(backlog)

    def decisions(self, space: str, caller: Caller) -> Decisions:
        return Decisions(self.graph, space, caller, self.profiles.refresh)

    def feedback(self, space: str, caller: Caller, item: str, helpful: bool, key: str | None) -> Decision:
        self.ledger.flush()  # it must know what brought the item
        return self.decisions(space, caller).feedback(item, helpful, key, self.settings.edge_penalty)


@contextmanager
def open_engine(home: Home, settings: Settings, clock: Clock = utc_now) -> Iterator[Engine]:
    with ExitStack() as closing:
        neo4j = None
        _refuse_a_second_store(home, settings)
        if settings.neo4j_uri and settings.neo4j_password:
            password = settings.neo4j_password.get_secret_value()
            graph = Graph(settings.neo4j_uri, settings.neo4j_user, password, settings.neo4j_database, clock)
        else:
            neo4j = ManagedNeo4j(home, settings)
            closing.callback(neo4j.stop)
            neo4j.start()
            graph = Graph(neo4j.bolt_url, "neo4j", neo4j.password, "neo4j", clock, keeper=neo4j)
        closing.callback(graph.close)

        def backup_folder() -> BackupFolder:
            return BackupFolder(graph, _seal(graph, home), home, settings.backups_kept)

        store = migrate(graph, lambda: backup_folder().take("before-upgrade"))

        # A managed Neo4j has one service, but any number may share another.
        leases = WorkLeases(graph, None if neo4j else _replica_of(home))
        log = None if neo4j or settings.qdrant_url else IndexLog(graph, home.vectors, _replica_of(home))
        index = VectorIndex(graph, _vector_store(home, settings, store), lambda: _embedder(settings), log)
        closing.callback(index.store.close)
        index.open()

        embed = EmbedStage(graph, index, settings.embedder_similar_cosine)
        stages: list[Stage] = [LinkStage(graph), ExtractStage(graph), embed, UnembedStage(graph, index)]
        indexing = Indexing(graph, stages, leases, Follower(graph, index))
        reader = ModelReader(graph, index, settings, leases)
        ledger = Ledger(graph, settings)
        for background in (indexing, reader, ledger):
            closing.callback(background.stop)
            background.start()
        capture = Capture(graph, settings.zone, settings.secrets(), _seal(graph, home), reader.mark_live)
        mend(graph, capture)
        engine = Engine(home, settings, neo4j, graph, store, index, capture, indexing, reader, ledger, backup_folder())
        if settings.reflection_in_service:

            def run_if_due(job: JobName) -> None:
                if not indexing.is_in_bulk:  # the jobs can wait for an import, and would only slow it
                    engine.reflection.run_if_due(job)

            closing.enter_context(scheduling(run_if_due, settings.reflection_poll_seconds))
        closing.callback(engine.reflection.stop)
        closing.callback(engine.profiles.refresh_all)
        for loop in (engine.spool, engine.watcher, engine.upkeep):
            closing.callback(loop.stop)
            loop.start()
        warm_up(graph, engine.recall, is_cold=neo4j is not None)
        yield engine


def _refuse_a_second_store(home: Home, settings: Settings) -> None:
    """Any client may start the service, and one that lacks the shell's settings would open another, empty memory."""
    note = home.path / "neo4j-from-environment"
    if uri := os.environ.get("WHYSO_NEO4J_URI"):
        write_private(note, uri)
    elif settings.neo4j_uri:
        note.unlink(missing_ok=True)
    elif note.exists():
        raise SetupError(
            f"This memory is in the Neo4j at {note.read_text()}, but WHYSO_NEO4J_URI is not set here.",
            f"Put neo4j_uri and neo4j_password in {home.settings_file}. To use the managed Neo4j, delete {note}.",
        )


def _seal(graph: Graph, home: Home) -> Seal:
    saved = home.erasure_keys.read_text().split() if home.erasure_keys.exists() else []
    keys = graph.run("store/keep_keys", keys=saved, fresh=secrets.token_hex(32))[0]["keys"]
    if keys != saved:
        write_private(home.erasure_keys, "".join(f"{key}\n" for key in keys))
    return Seal(keys)


def _replica_of(home: Home) -> str:
    """The same after a restart, so that a service need not wait out its own leases."""
    return digest(socket.gethostname(), str(home.path))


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
