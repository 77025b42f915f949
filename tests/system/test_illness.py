"""A Neo4j that dies or freezes: whyso says so, loses nothing, and recovers by itself."""

import psutil
import pytest
from support.service import Service, eventually, tell

from whyso import UnavailableError
from whyso.integrations.service_link import ServiceLink, WhysoDownError, messages_of


def test_a_frozen_neo4j_is_reported_and_up_waits_out_a_dead_one(tmp_path, request):
    service = Service(tmp_path / "home")
    request.addfinalizer(service.stop)
    client, stranger = service.client(), service.http(caller=None)
    link = ServiceLink("hermes", {"home": str(service.home.path)})
    tell(client, "The kiln is in the shed")
    server = psutil.Process(client.status().neo4j.pid)

    server.suspend()
    try:
        link.spool("default", "add", messages=messages_of("1", "The tongs hang by the door"))
        assert [each.part for each in client.status().problems if "has not answered" in each.message] == ["neo4j"]
        assert (health := stranger.get("/health")).status_code == 503 and health.json() == {"ok": False}
        with pytest.raises(UnavailableError, match="has not answered"):
            client.remember("This is refused at once")
        with pytest.raises(WhysoDownError):
            link.recall("Where is the kiln?", 1, space="default")
    finally:
        server.resume()
    eventually(lambda: stranger.get("/health").is_success and list(client.memories("tongs")))

    server.kill()
    assert service.json("up")["neo4j"]["pid"] not in (None, server.pid)
    client.remember("The first write after it succeeds", wait=False)
    assert len(list(client.memories())) == 3
