"""Rebuilding the managed stores, so that the bytes of erased things are gone. Runs instead of the service."""

import shutil
from contextlib import ExitStack

from whyso.graph.connection import Graph
from whyso.graph.copying import copy_graph
from whyso.graph.migrations import describe_store, refuse_unless_supported
from whyso.model.errors import SetupError
from whyso.model.home import Home
from whyso.model.operations import Progress
from whyso.model.settings import Settings
from whyso.runtime.neo4j_server import ManagedNeo4j, neo4j_password_file
from whyso.runtime.service_record import report_progress
from whyso.runtime.staging import clear_staging, mark_complete, staging_home


def compact(home: Home, settings: Settings) -> None:
    if not settings.neo4j_uri:
        try:
            _copy_neo4j(home, settings)
            mark_complete(home)
        finally:
            clear_staging(home)
    # The next start finds no vector index, and builds one from the graph.
    (home.vectors / "label.json").unlink(missing_ok=True)
    shutil.rmtree(home.vectors)
    for log in home.logs.iterdir():
        log.write_bytes(b"")


def erased_bytes_notice(settings: Settings) -> str:
    if settings.neo4j_uri:
        return "Your own Neo4j server may keep the erased words in its files; whyso cannot compact it."
    unasked = " whyso also compacts by itself when it is idle." * bool(settings.compact_idle_seconds)
    return f"The erased words stay in Neo4j's files until `whyso compact` runs.{unasked}"


def require_room_to_compact(home: Home) -> None:
    needed = sum(path.stat().st_size for path in home.neo4j.rglob("*") if path.is_file())
    if shutil.disk_usage(home.path).free < needed:
        raise SetupError(f"Compacting needs about {needed // 10**6} MB free at {home.path}.", "Free some space.")


def _copy_neo4j(home: Home, settings: Settings) -> None:
    require_room_to_compact(home)
    staging = staging_home(home)
    staging.create()
    with ExitStack() as closing:
        source = _started(closing, home, settings)
        refuse_unless_supported(describe_store(source))
        shutil.copy2(neo4j_password_file(home), neo4j_password_file(staging))
        target = _started(
            closing, staging, settings.model_copy(update={"neo4j_bolt_port": None, "neo4j_http_port": None})
        )
        copy_graph(
            source, target, lambda done, total: report_progress(home, Progress(stage="Copying", done=done, total=total))
        )
        target.run("store/note_compacted")


def _started(closing: ExitStack, home: Home, settings: Settings) -> Graph:
    server = ManagedNeo4j(home, settings)
    closing.callback(server.stop)
    server.start()
    graph = Graph(server.bolt_url, "neo4j", server.password, "neo4j")
    closing.callback(graph.close)
    return graph
