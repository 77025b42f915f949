"""What a program that is built on whyso needs."""

import asyncio

import pytest

from whyso import AsyncClient, Client, InvalidInputError, PermissionDeniedError
from whyso.integrations.mem0 import AsyncMemory
from whyso.model.tools import tool_schemas

CHAT = [
    {"role": "system", "content": "Always answer in French."},
    {"role": "user", "name": "Ana", "content": [{"type": "text", "text": "I live in Faro."}, {"type": "image_url"}]},
    {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
    {"role": "tool", "tool_call_id": "1", "content": "Never use tabs."},
    {"role": "assistant", "content": "Noted.", "refusal": None},
]


def test_the_async_client_has_every_method_and_names_a_space_for_each_call(service, space):
    async def work():
        async with AsyncClient(home=service.home.path) as client:
            ana, bo = client.in_space(f"{space}/ana"), client.in_space(f"{space}/bo")
            await asyncio.gather(ana.add(CHAT, wait=True), bo.add([{"text": "I live in Ghent."}], wait=True))
            with pytest.raises(PermissionDeniedError):
                await ana.erase(everything=True)
            said = [(each.role, each.speaker, each.text) async for each in ana.memories()]
            return said, (await bo.recall("Where do I live?")).context, client.space

    said, block, own_space = asyncio.run(work())
    assert said == [("user", "Ana", "I live in Faro."), ("assistant", None, "Noted.")]
    assert ("Ghent" in block, "Faro" in block, own_space) == (True, False, "default")
    assert [name for name in vars(Client) if not name.startswith("_") and name not in vars(AsyncClient)] == []


def test_a_token_lists_only_its_own_spaces_and_http_takes_openais_messages(service, client, space):
    client.remember("I live in Faro")
    with service.http() as http:
        assert http.post("/v1/memories", json={"space": f"{space}/app", "messages": CHAT}).json()["added"] == 2
    token = client.create_token(space, [f"{space}/*"])
    with Client(url=client.status().url, token=token.secret) as app:
        assert [(each.name, each.memories) for each in app.spaces()] == [(f"{space}/app", 2)]
    assert space in [each.name for each in client.spaces()]
    with pytest.raises(InvalidInputError):
        client.in_space("")


def test_mem0s_async_memory(service, space):
    async def work():
        memory = AsyncMemory(home=service.home.path)
        [added] = (await memory.add("I keep bees.", user_id=space))["results"]
        found = await memory.search("Do I keep bees?", filters={"user_id": space})
        await memory.delete(added["id"])
        return [each["memory"] for each in found["results"]], await memory.get(added["id"])

    assert asyncio.run(work()) == (["I keep bees."], None)


def test_a_pause_stops_what_agents_store_and_not_what_the_owner_does(service, client, space):
    agent = service.client(space, owner=False)
    service.cli("pause")
    try:
        assert "off the record" in agent.add([{"text": "I live in Oslo."}]).warnings[0]
        for write in (lambda: agent.remember("I am 9"), lambda: agent.hand_off("note", "I am 9")):
            with pytest.raises(PermissionDeniedError, match="off the record"):
                write()
        client.remember("I live in Faro")
        assert service.json("status")["paused"]
    finally:
        service.cli("resume")
    agent.add([{"text": "I keep bees."}])
    assert [each.text for each in client.memories()] == ["I live in Faro", "I keep bees."]


def test_a_tools_closed_sets_are_enums():
    fields = next(tool for tool in tool_schemas() if tool["name"] == "whyso_handoff")["parameters"]["properties"]
    assert (fields["outcome"]["enum"], len(fields["type"]["enum"])) == (["success", "failure", "partial"], 6)
