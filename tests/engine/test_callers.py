"""The engine itself checks its caller, so that no front can forget to."""

import inspect
from types import SimpleNamespace

import pytest

from whyso import PermissionDeniedError
from whyso.engine import Engine
from whyso.engine.access import MethodGroup
from whyso.model.decisions import EraseRequest
from whyso.model.memories import AddRequest, MemoriesRequest
from whyso.model.tokens import AGENT, OWNER, Bearer

OPERATIONS = {name for name in dir(Engine) if not name.startswith("_") and name not in vars(MethodGroup)}
# Written out, so that opening another to agents is a decision.
FOR_AGENTS = {
    *("add", "memories", "end_session", "recall", "profile", "ask", "status", "hand_off", "pending", "brief"),
    *("remember", "facts", "why", "history", "entity", "review", "feedback", "forget", "mirror_note", "take_back"),
    *("spaces", "stats", "procedures", "offload", "offloads", "fetch", "advice"),
}


@pytest.fixture
def parts(service, client):
    client.add([{"text": "The kiln is hot"}], wait=True)
    return service.parts


def call(engine, name, space):
    """With no field but the space, so a method that began its work would fail in another way."""
    method = getattr(engine, name)
    return method(*(SimpleNamespace(space=space) for _ in inspect.signature(method).parameters))


def test_an_agent_is_refused_each_of_the_owners_operations(parts, space):
    for agent in (Engine(parts, AGENT), Engine(parts, OWNER).as_an_agent()):
        for name in sorted(OPERATIONS - FOR_AGENTS):
            with pytest.raises(PermissionDeniedError, match="Only the owner"):
                call(agent, name, space)

    erasure = EraseRequest(space=space, everything=True, confirm=True)
    with pytest.raises(PermissionDeniedError):
        Engine(parts, AGENT).erase(erasure)
    assert Engine(parts, OWNER).erase(erasure).memories == 1


def test_a_limited_token_is_refused_every_operation_in_another_space(parts, space):
    limited = Engine(parts, Bearer("bot", "agent", (f"{space}/*", "bot")))

    for name in sorted(OPERATIONS - {"spaces"}):
        for other in (space, "bots", None):
            with pytest.raises(PermissionDeniedError, match="other spaces"):
                call(limited, name, other)

    limited.add(AddRequest(space=f"{space}/a", messages=[{"text": "The wheel is new"}]))
    assert [each.text for each in limited.memories(MemoriesRequest(space=f"{space}/a")).memories] == [
        "The wheel is new"
    ]
