"""One real Neo4j for the run. Most tests share one service, with a space each."""

import os
import uuid
from contextlib import ExitStack

import neo4j as driver
import pytest
from support.chat import ChatEndpoint
from support.loopback import EmbeddingEndpoint
from support.service import Service

from bench.simulation import simulation
from whyso.model.home import Home
from whyso.model.settings import load_settings
from whyso.runtime.downloads import fetch_embedder
from whyso.runtime.neo4j_server import ManagedNeo4j
from whyso.vectors.embedder import LocalEmbedder

# The developer's own settings must not point a test at their real stores.
for name in [name for name in os.environ if name.startswith(("WHYSO_", "HERMES_"))]:
    if name not in ("WHYSO_CACHE", "WHYSO_NEO4J_MIRROR", "WHYSO_NEO4J_JAVA"):
        del os.environ[name]
os.environ["HERMES_HOME"] = os.devnull  # nor at their real Hermes
# No JVM here lives long enough to repay its optimising compiler.
os.environ["JAVA_TOOL_OPTIONS"] = "-XX:TieredStopAtLevel=1"


@pytest.fixture(scope="session")
def neo4j_home(tmp_path_factory):
    home = Home.locate(tmp_path_factory.mktemp("neo4j"))
    home.create()
    return home


@pytest.fixture(scope="session")
def neo4j(neo4j_home):
    server = ManagedNeo4j(neo4j_home, load_settings(neo4j_home))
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


@pytest.fixture(scope="session")
def service(neo4j, tmp_path_factory):
    shared = Service(tmp_path_factory.mktemp("service"), neo4j_uri=neo4j.bolt_url, neo4j_password=neo4j.password)
    shared.configure(watch_seconds=0.2)
    yield shared
    shared.stop()


@pytest.fixture
def empty_graph(neo4j, service, cypher):
    """The settings for a graph that a test has to itself. The shared service starts again when it is next used."""

    def wipe():
        cypher("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS")

    service.stop()
    wipe()
    yield {"neo4j_uri": neo4j.bolt_url, "neo4j_password": neo4j.password}
    wipe()


@pytest.fixture
def own_service(empty_graph, tmp_path):
    own = Service(tmp_path / "home", **empty_graph)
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


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # Together, so that the shared service is not restarted between them.
    items.sort(key=lambda item: "empty_graph" in item.fixturenames)
    # One process has the run's Neo4j. The other runs what needs none, or starts and kills its own.
    for item in items:
        item.add_marker(pytest.mark.xdist_group("shared" if "neo4j" in item.fixturenames else "apart"))
