"""mem0's API, beside mem0 itself."""

import json
import os
import subprocess
import sys
import uuid
from datetime import datetime
from pathlib import Path

import pytest

from bench.peers import peer_program
from whyso.integrations.mem0 import Memory
from whyso.integrations.mem0.filters import checked_filters, matches

SCRIPT = str(Path(__file__).parent / "support" / "mem0_script.py")
# These differ from run to run, so only their form is compared.
FORMS = {
    "id": lambda value: bool(uuid.UUID(value)),
    "memory_id": lambda value: bool(uuid.UUID(value)),
    "created_at": lambda value: str(datetime.fromisoformat(value).tzinfo),
    "updated_at": lambda value: str(datetime.fromisoformat(value).tzinfo),
    "score": lambda value: value and 0 < value <= 1,
}


def comparable(value):
    if isinstance(value, dict):
        return {key: FORMS.get(key, comparable)(inner) for key, inner in value.items()}
    return [comparable(inner) for inner in value] if isinstance(value, list) else value


def test_one_script_gets_the_same_from_mem0_and_from_whyso(service, endpoint, tmp_path):
    environment = os.environ | {"MEM0_TELEMETRY": "False", "MEM0_DIR": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    commands = [
        [peer_program("mem0"), "-P", SCRIPT, "mem0", tmp_path, f"{endpoint.url}/v1"],
        [sys.executable, "-P", SCRIPT, "whyso", service.home.path],
    ]
    theirs, ours = (json.loads(subprocess.check_output(c, env=environment).splitlines()[-1]) for c in commands)

    assert comparable(ours) == comparable(theirs)
    assert ours["updated"]["results"][0]["memory"] == "I live in Porto"
    assert all(ours["errors"])


def test_a_correction_leads_and_reset_leaves_other_spaces(service, client, space):
    client.remember("I live in Faro")
    with Memory(home=service.home.path) as memory:
        [lisbon] = memory.add("I live in Lisbon", user_id=space)["results"]
        memory.add("I moved to Porto", user_id=space)
        memory.update(lisbon["id"], metadata={"checked": True})
        assert (
            memory.search("Where do I live?", filters={"user_id": space})["results"][0]["memory"] == "I moved to Porto"
        )
        assert (memory.get("nonsense"), memory.history(uuid.uuid4())) == (None, [])
        memory.reset()
        assert memory.get_all(filters={"user_id": space}) == {"results": []}
    assert len(list(client.facts())) == 1


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"tags": "a", "n": {"gt": 1, "lte": 2}}, True),
        ({"n": {"nin": [2]}}, False),
        ({"OR": [{"n": 1}, {"title": {"icontains": "TEA"}}]}, True),
        ({"NOT": [{"title": "*"}]}, False),
        ({"absent": {"gt": 1}}, False),
    ],
)
def test_filters(filters, expected):
    assert matches({"tags": ["a", "b"], "n": 2, "title": "Green tea"}, filters) == expected


def test_an_unknown_operator_is_named():
    with pytest.raises(ValueError, match="operator: near"):
        checked_filters({"user_id": "ana", "n": {"near": 2}}, {})
