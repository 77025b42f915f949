"""The shapes of replies, bad requests, and metrics."""

import pytest
from prometheus_client.parser import text_string_to_metric_families


def test_replies_have_the_fixed_shapes(service, space):
    http = service.http()
    http.post("/v1/memories", json={"space": space, "wait": True, "messages": [{"text": "The kiln is gas fired"}]})
    http.post("/v1/facts", json={"space": space, "text": "The glaze is blue"})

    memories = http.get("/v1/memories", params={"space": space}).json()
    facts = http.get("/v1/facts", params={"space": space, "status": "all"}).json()
    options = {"limit": 3, "budget": 500, "as_of": None, "known_at": None, "session": "s", "record": False}
    recalled = http.post("/v1/recall", json={"space": space, "query": "kiln", **options}).json()

    assert memories["next"] is facts["next"] is None
    assert memories["memories"][0].keys() >= {"id", "source_id", "text", "role", "speaker", "at"}
    assert facts["facts"][-1].keys() >= {"id", "text", "status", "standing", "trust", "authority", "sources"}
    assert facts["facts"][-1]["authority"] == "assistant"
    assert recalled.keys() >= {"context", "hits", "related", "degraded"}
    assert recalled["hits"][0].keys() >= {"id", "kind", "text", "status", "at", "score", "sources"}


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("POST", "/v1/memories", '{"messages": [', 422, "JSON"),
        ("POST", "/v1/memories", '{"messages": [' + ",".join(['{"text": "a"}'] * 1001) + "]}", 422, "at most 1000"),
        ("POST", "/v1/recall", '{"query": "a", "spase": "b"}', 422, "spase"),
        ("POST", "/v1/recall", '{"query": "a", "space": ""}', 422, "space: needs"),
        ("POST", "/v1/recall", '{"query": "a", "as_of": "soon"}', 422, "not a date"),
        ("GET", "/v1/memories?cursor=abc", None, 422, "cursor"),
        ("GET", "/v1/memories?space=%20", None, 422, "space: needs"),
        ("GET", "/v1/facts?status=odd", None, 422, "status"),
        ("POST", "/v1/recall?space=b", '{"query": "a"}', 422, "no query parameter 'space'"),
        ("GET", "/v1/memories?spase=b", None, 422, "no query parameter 'spase'"),
        ("POST", "/v1/recall", '{"query": "a", "space": "a\\ud83d"}', 422, "space"),
        (
            "POST",
            "/v1/memories",
            '{"messages": [{"text": "a", "metadata": {"k": ' + "[" * 99 + "]" * 99 + "}}]}",
            422,
            "nested",
        ),
        ("POST", "/v1/recall", "{" + '"a": 0,' * 200_000 + '"query": "a"}', 422, "more than 200,000 fields"),
        ("GET", "/v1/nothing", None, 404, "Not Found"),
        ("POST", "/v1/reindex", None, 403, "Only the owner"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_answered_with_its_cause(service, method, path, body, status, cause):
    reply = service.http().request(method, path, content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code == status
    assert cause in reply.json()["error"]["message"]


def test_metrics_count_requests_and_name_no_space_and_no_key(service, client, space):
    def recalls():
        families = text_string_to_metric_families(text := service.http().get("/metrics").text)
        samples = [sample for family in families for sample in family.samples]
        wanted = ("whyso_requests_total", {"route": "/v1/recall", "status": "200"})
        return sum(sample.value for sample in samples if sample[:2] == wanted), text

    before, _ = recalls()
    client.recall("kiln")
    service.http().get(address := client.dashboard())
    service.http().get(f"/{space}")
    after, text = recalls()

    assert (after - before, space in text, address.rpartition("_")[2] in text) == (1, False, False)
    assert all(name in text for name in ("whyso_pending ", 'whyso_problems{part="neo4j"} 0', "process_resident_memory"))
