"""Starting on a Neo4j chosen by URI."""

import socket

from support.service import Service, said


def test_with_external_parts_nothing_is_downloaded(own_service, endpoint, tmp_path):
    own_service.configure(**endpoint.settings, noticer=False)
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


def test_a_client_without_the_shells_settings_opens_no_second_store(empty_graph, tmp_path):
    service = Service(tmp_path / "home")
    service.cli("up", **{f"WHYSO_{name.upper()}": value for name, value in empty_graph.items()})
    service.stop()

    assert empty_graph["neo4j_uri"] in service.cli("up", fails=True).stderr
    assert list(service.home.neo4j.iterdir()) == []
