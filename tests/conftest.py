"""Tests are in folders by what they need.

unit/    nothing
engine/  a real Neo4j, one for each worker, and the service in a thread; most tests have a space of their own in it
system/  whole processes: the service, its own Neo4j, Hermes, a browser
"""

import gc
import os
import uuid
from contextlib import ExitStack

import neo4j as driver
import pytest
from support import jvm
from support.chat import ChatEndpoint
from support.loopback import EmbeddingEndpoint
from support.service import Service
from support.threaded import ThreadedService, standing_in_for_processes

from bench.simulation import simulation
from whyso.graph.leases import Leases
from whyso.model.home import Home
from whyso.model.settings import load_settings
from whyso.runtime.downloads import fetch_embedder
from whyso.runtime.neo4j_server import ManagedNeo4j
from whyso.vectors.embedder import LocalEmbedder

# The developer's own settings must not point a test at their real stores.
for name in [name for name in os.environ if name.startswith(("WHYSO_", "HERMES_"))]:
    if name not in ("WHYSO_CACHE", "WHYSO_NEO4J_MIRROR", "WHYSO_NEO4J_JAVA"):
        del os.environ[name]
os.environ["HERMES_HOME"] = os.devnull  # nor at their real agents
os.environ |= dict.fromkeys(("CLAUDE_CONFIG_DIR", "CODEX_HOME"), os.devnull)
os.environ["JAVA_TOOL_OPTIONS"] = jvm.OPTIONS
gc.set_threshold(20_000)  # as in the service

# The longest go first, so that the workers finish together.
FIRST = ["system/test_faults.py", "system/test_lifecycle.py", "system/test_hermes.py"]
FOLDERS = ["system", "engine", "unit"]
LAST_OF_ITS_FOLDER = "engine/test_schema.py"


class SharedNeo4j(ManagedNeo4j):
    def _configure(self):
        super()._configure()
        with (self._home.neo4j / "conf" / "neo4j.conf").open("a") as conf:
            conf.write("dbms.cypher.min_replan_interval=1h\n")  # or each emptying has every query planned again


@pytest.fixture(scope="session")
def neo4j_home(tmp_path_factory):
    home = Home.locate(tmp_path_factory.mktemp("neo4j"))
    home.create()
    return home


@pytest.fixture(scope="session")
def neo4j(neo4j_home):
    server = SharedNeo4j(neo4j_home, load_settings(neo4j_home))
    try:
        server.start()
        yield server
    finally:
        server.stop()


@pytest.fixture(scope="session")
def cypher(neo4j):
    with driver.GraphDatabase.driver(neo4j.bolt_url, auth=("neo4j", neo4j.password)) as connection:

        def run(statement, **parameters):
            with connection.session() as session:
                return session.run(statement, parameters).data()

        yield run


def wipe(cypher):
    cypher("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS")


@pytest.fixture(scope="module")
def new_service(request):
    """Makes a data folder, whose service starts when it is first used."""
    with standing_in_for_processes():
        yield Service if request.path.parent.name == "system" else ThreadedService


@pytest.fixture(autouse=True)
def _without_replicas(request, monkeypatch):
    """A service in this process takes the shared Neo4j for its own, as one with the default settings does."""
    if request.path.parent.name == "engine" and not request.node.get_closest_marker("replicas"):
        monkeypatch.setattr("whyso.engine.parts.Leases", lambda graph, _: Leases(graph, None))
        monkeypatch.setattr("whyso.engine.parts.IndexLog", lambda *_: None)


@pytest.fixture(scope="module")
def service(new_service, neo4j, cypher, tmp_path_factory):
    graph = {"neo4j_uri": neo4j.bolt_url, "neo4j_password": neo4j.password}
    shared = new_service(tmp_path_factory.mktemp("service"), watch_seconds=0.2, **graph)
    yield shared
    shared.stop()
    wipe(cypher)


@pytest.fixture
def empty_graph(neo4j, service, cypher):
    """The settings for a graph that a test has to itself. Such tests run after the others of their file."""
    service.stop()
    wipe(cypher)
    yield {"neo4j_uri": neo4j.bolt_url, "neo4j_password": neo4j.password}
    wipe(cypher)


@pytest.fixture
def own_service(new_service, empty_graph, tmp_path):
    own = new_service(tmp_path / "home", **empty_graph)
    yield own
    own.stop()


@pytest.fixture
def simulate(empty_graph, tmp_path):
    """Starts the engine in this process, on a clock that the test moves."""
    with ExitStack() as closing:
        yield lambda **settings: closing.enter_context(simulation(tmp_path / "simulated", **empty_graph, **settings))


@pytest.fixture
def chat():
    with ChatEndpoint() as server:
        yield server


@pytest.fixture
def space():
    return f"test-{uuid.uuid4().hex[:8]}"


@pytest.fixture
def client(service, space):
    with service.client(space) as owner:
        yield owner


@pytest.fixture(scope="session")
def embedder(neo4j_home):
    settings = load_settings(neo4j_home)
    return LocalEmbedder(settings, fetch_embedder(settings))


@pytest.fixture
def endpoint(embedder):
    with EmbeddingEndpoint(embedder) as server:
        yield server


def pytest_collection_modifyitems(items):
    def place(item):
        folder, file = item.path.parent.name, f"{item.path.parent.name}/{item.path.name}"
        if folder == "unit" and "neo4j_home" in item.fixturenames:
            raise pytest.UsageError(f"{item.nodeid} needs a store or the embedder, so it belongs in tests/engine.")
        among_files = [*FIRST, file].index(file), FOLDERS.index(folder), file == LAST_OF_ITS_FOLDER, file
        return among_files, "empty_graph" in item.fixturenames

    items.sort(key=place)
