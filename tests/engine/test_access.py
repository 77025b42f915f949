"""Tokens, hosts, limits, and requests that make no sense."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from whyso import AuthenticationError, Client, InvalidInputError, PermissionDeniedError
from whyso.model.settings import Settings
from whyso.model.text import MAX_REQUEST_BYTES
from whyso.service import limits
from whyso.service.page_keys import PageKeys


def routes(service):
    paths = service.http().get("/openapi.json").json()["paths"]
    return [(method, path) for path, methods in paths.items() for method in methods if path != "/health"]


def unfinished_request(authorization):
    headers = f"Host: localhost\r\nAuthorization: {authorization}\r\nContent-Length: 9"
    return f"POST /v1/recall HTTP/1.1\r\n{headers}\r\n\r\n{{".encode()


def test_a_strangers_body_is_not_waited_for(service, client):
    with socket.create_connection(("127.0.0.1", int(client.status().url.rpartition(":")[2]))) as stranger:
        stranger.sendall(unfinished_request("Bearer wrong"))
        assert stranger.recv(100).startswith(b"HTTP/1.1 401")
    reply = service.http().post("/v1/recall", content="{bad", headers={"Content-Type": "application/json"})
    assert "not JSON, at character 1" in reply.json()["error"]["message"]


@pytest.mark.parametrize(("name", "space", "cause"), [("a bot", "x", "up to 64"), ("bot", "a/*/b", "only come last")])
def test_a_token_that_would_not_work_as_meant_is_refused(client, name, space, cause):
    with pytest.raises(InvalidInputError, match=cause):
        client.create_token(name, [space])


def test_every_route_but_health_needs_a_token(service):
    anonymous, guarded = service.http(caller=None), [*routes(service), ("get", "/openapi.json")]

    assert {("post", "/v1/recall"), ("get", "/metrics")} < set(guarded)
    assert anonymous.get("/health").status_code == 200
    for token in ("", "wrong", "é", "whyso_token_" + "0" * 48):
        headers = {"Authorization": f"Bearer {token}".encode()} if token else {}
        assert {anonymous.request(method, path, headers=headers).status_code for method, path in guarded} == {401}


def test_a_limited_token_reaches_its_spaces_alone_on_every_route_until_it_is_revoked(service, client, space):
    secret = service.cli("token", "create", space, "--space", space, "--space", f"{space}/*").stdout.strip()
    url, limited = client.status().url, service.http(caller=None)
    limited.headers["Authorization"] = f"Bearer {secret}"

    for method, path in (
        route for route in routes(service) if route[1].startswith("/v1/") and route[1] != "/v1/spaces"
    ):
        for other in ({}, {"space": f"{space}x"}, {"space": ["default"]}):
            sent = {"params": other} if method == "get" else {"json": other}
            reply = limited.request(method, path, **sent)
            assert reply.status_code == 403 or "takes no query parameter 'space'" in reply.text, path
    assert limited.get(f"/v1/facts?space={space}&space=default").status_code == 403
    bot = Client(f"{space}/a", url=url, token=secret)
    assert bot.remember(f"The key is {secret}").fact.text == "The key is [redacted]"
    assert bot.status().home == ""
    with pytest.raises(PermissionDeniedError, match="Only the owner"):
        bot.erase(everything=True)
    assert space in service.cli("token", "list").stdout
    assert secret not in str(client.cypher("MATCH (n:WhysoToken) RETURN n").rows)

    service.cli("token", "revoke", space)

    with pytest.raises(AuthenticationError, match="revoked"):
        bot.status()


def test_revoking_the_agents_token_replaces_it_and_local_clients_carry_on(service, client, space):
    old, agent = service.http(), service.client(space, owner=False)
    client.revoke_token("agent")
    assert (old.get("/v1/status").status_code, agent.status().memories) == (401, 0)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "rebound.invalid"}, 403),
        ({"Host": "127.0.0.1.rebound.invalid:80"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "https://page.invalid"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
    ],
)
def test_host_and_origin_are_checked(service, headers, status):
    assert service.http().get("/v1/status", headers=headers).status_code == status


def test_the_service_is_on_loopback_unless_it_is_told_its_names(service, client):
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.2", int(client.status().url.rpartition(":")[2])))
    with pytest.raises(ValueError, match="allowed_hosts"):
        Settings(bind="0.0.0.0")
    assert Settings(bind="0.0.0.0", allowed_hosts="a.invalid, b.invalid").allowed_hosts == ("a.invalid", "b.invalid")


def test_a_body_that_is_too_large_or_too_deep_is_refused(service, client):
    http, json_body = service.http(), {"Content-Type": "application/json"}
    for body in (b" " * (MAX_REQUEST_BYTES + 1), iter([b" " * 1_000_000] * 33)):
        reply = http.post("/v1/recall", content=body, headers=json_body)
        assert (reply.status_code, "32 MB" in reply.text) == (413, True)
    for depth, statuses in ((40, {422}), (100_000, {400, 422})):
        call = '{"name": "whyso_why", "arguments": {"about": ' + "[" * depth + "]" * depth + "}}"
        reply = http.post("/v1/tools/call", content=call, headers=json_body)
        assert (reply.status_code in statuses, depth > 40 or "32 levels" in reply.text) == (True, True)


def test_too_many_requests_are_told_when_to_return_and_clients_do(own_service, monkeypatch):
    own_service.configure(requests_per_second=1)
    http = own_service.http()
    refusal = next(reply for _ in range(1000) if not (reply := http.get("/v1/pending")).is_success)
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "1")
    assert own_service.http("owner").get("/v1/pending").is_success, "each token has its own allowance"
    assert own_service.client(owner=False).pending().entries == []

    monkeypatch.setattr(limits, "_SILENT_SECONDS", 2)
    own_service.configure(requests_per_second=None, requests_at_once=1)
    url = own_service.client().status().url
    with socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2]))) as slow, ThreadPoolExecutor(1) as pool:
        http = own_service.http()
        slow.sendall(unfinished_request(http.headers["Authorization"]))
        refusal = next(reply for _ in range(1000) if not (reply := http.get("/v1/pending")).is_success)
        assert (refusal.status_code, refusal.headers["Retry-After"], http.get("/health").is_success) == (503, "1", True)
        waiting = pool.submit(own_service.client().pending)
        assert slow.recv(100).startswith(b"HTTP/1.1 408"), "a sender that has fallen silent loses its place"
        assert waiting.result().entries == []


def test_the_pages_key_comes_once_from_the_owners_ticket_and_opens_only_what_the_page_does(service, client):
    stranger = service.http(caller=None)

    def status(method, path, secret, **headers):
        return stranger.request(method, path, headers={"Authorization": f"Bearer {secret}"} | headers).status_code

    ticket, agents = client.dashboard().rpartition("=")[2], service.home.token_file("agent").read_text()
    assert status("POST", "/v1/dashboard", agents) == status("POST", "/dashboard/unlock", agents) == 403
    assert status("GET", "/dashboard/data/overview", agents) == 403
    assert (status("GET", "/v1/facts", ticket), stranger.get("/dashboard/data/overview").status_code) == (401, 401)

    key = stranger.post("/dashboard/unlock", headers={"Authorization": f"Bearer {ticket}"}).json()["key"]
    assert status("GET", "/v1/facts", key) == status("GET", "/dashboard/data/overview", key) == 200
    assert status("POST", "/dashboard/unlock", ticket) == status("POST", "/dashboard/unlock", key) == 401
    assert status("GET", "/v1/facts", key, **{"Sec-Fetch-Site": "same-site"}) == 403
    assert {status("POST", f"/v1/{path}", key) for path in ("dashboard", "tokens", "cypher", "exports")} == {403}

    owners = service.home.token_file("owner").read_text
    for wrong in (key + "0", PageKeys(owners, clock=lambda: 0).issue("key"), PageKeys(lambda: agents).issue("key")):
        assert status("GET", "/v1/facts", wrong) == 401
    assert [stranger.get(f"/dashboard/{name}").status_code for name in ("", "..%2F__init__.py")] == [200, 404]
