"""What the service's files and logs must not give away."""

import json

from support.service import files_holding, tell


def test_logs_hold_no_words_and_no_secret(own_service, chat, endpoint):
    own_service.configure(**chat.settings, **endpoint.settings, llm_api_key="the-model-key-0123456789")
    chat.fault = lambda request: request.reply(400, {"error": request.body.decode()}) or True
    client = own_service.client()
    tell(client, "I keep marzipan in the shed.")
    spooled = {"format": 1, "space": "default", "action": "tool", "call": {"name": "marzipan"}}
    (own_service.home.spool / "1.json").write_text(json.dumps(spooled))
    client.recall("Where is the marzipan?")
    own_service.http("owner").post("/v1/cypher", json={"query": "RETURN date('marzipan')"})
    key = client.dashboard().rpartition("=")[2]

    entries = [json.loads(line) for line in own_service.home.service_log.read_text().splitlines()]
    assert {"info", "warning", "error"} <= {entry["level"] for entry in entries}
    for text in ("marzipan", "the-model-key", key, own_service.settings["neo4j_password"], "whyso_owner_"):
        assert files_holding(text, own_service.home.logs) == []


def test_only_the_user_can_read_the_tokens_and_stores(service):
    service.http()
    home = service.home
    tokens = [home.token_file("agent"), home.token_file("owner")]
    assert tokens[0].read_text() != tokens[1].read_text()
    assert [path for path in (*tokens, home.vectors, home.neo4j, home.logs) if path.stat().st_mode & 0o077] == []


def test_c3_secrets_reach_no_store_log_or_model(own_service, endpoint, neo4j, neo4j_home):
    own_service.configure(**endpoint.settings, embedder_api_key="our-own-key-77")
    client = own_service.client()
    client.status()
    token = own_service.home.token_file("agent").read_text()
    database = "DB is postgres://app:not-a-real-pw@db.invalid/shop, at commit 3f2a9c1"
    client.add(
        [
            {"text": database},
            {"text": f"我的令牌{token}", "metadata": {"note": database}},
            {"text": "try our-own-key-77"},
        ],
        wait=True,
    )
    client.remember(database)

    context = client.recall(database).context

    assert "db.invalid" in context
    assert "3f2a9c1" in context
    own_service.stop()
    places = (neo4j_home.path, own_service.home.logs, own_service.home.vectors, own_service.home.run)
    assert files_holding("db.invalid/shop", *places), "the search must be able to see stored text"
    assert any("db.invalid" in text for text in endpoint.texts)
    for secret in ("not-a-real-pw", token[12:], "our-own-key-77"):
        assert not files_holding(secret, *places)
        assert not any(secret in text for text in [*endpoint.texts, context])
