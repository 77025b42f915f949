"""A Neo4j chosen by URI, and its migrations."""

import socket

from support.service import Service, said

from whyso.cypher import migrations


def test_with_external_parts_nothing_is_downloaded(own_service, endpoint, tmp_path):
    own_service.configure(**endpoint.settings)
    state = own_service.json("up", WHYSO_CACHE=str(tmp_path / "cache"))
    assert (state["neo4j"]["managed"], state["neo4j"]["pid"]) == (False, None)
    assert not (tmp_path / "cache").exists()


def test_a_wrong_password_or_address_is_named_and_loses_nothing(own_service):
    own_service.client().add(said("The kiln is gas fired"))
    own_service.stop()

    refused = own_service.cli("up", fails=True, WHYSO_NEO4J_PASSWORD="not-the-password")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        silent = own_service.cli("up", fails=True, WHYSO_NEO4J_URI=f"bolt://127.0.0.1:{unused.getsockname()[1]}")

    assert "refused the user name or password" in refused.stderr
    assert "not-the-password" not in refused.stderr + own_service.home.service_log.read_text()
    assert "does not answer" in silent.stderr
    assert own_service.client().status().memories == 1


def test_a_store_from_a_newer_release_is_refused_untouched(own_service, cypher):
    def snapshot():
        files = {path: path.stat().st_mtime_ns for path in own_service.home.vectors.rglob("*")}
        return cypher("MATCH (n) RETURN properties(n) ORDER BY elementId(n)"), files

    own_service.client().add(said("The kiln is gas fired"), wait=True)
    own_service.stop()
    cypher("MATCH (store:WhysoStore) SET store.format = 999")
    before = snapshot()

    assert "written by a newer whyso" in own_service.cli("up", fails=True).stderr
    assert snapshot() == before


def test_migrations_are_numbered_in_order_and_safe_to_repeat(own_service, cypher):
    assert list(migrations()) == list(range(1, len(migrations()) + 1))
    own_service.client().add(said("The kiln is gas fired"), wait=True)
    own_service.stop()
    cypher("MATCH (store:WhysoStore) SET store.format = 0")

    assert "gas fired" in own_service.client().recall("kiln").context
    assert cypher("MATCH (store:WhysoStore) RETURN store.format AS format") == [{"format": len(migrations())}]


def test_a_client_without_the_shells_settings_opens_no_second_store(empty_graph, tmp_path):
    service = Service(tmp_path / "home")
    service.cli("up", **{f"WHYSO_{name.upper()}": value for name, value in empty_graph.items()})
    service.stop()

    assert empty_graph["neo4j_uri"] in service.cli("up", fails=True).stderr
    assert list(service.home.neo4j.iterdir()) == []
