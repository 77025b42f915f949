"""mem0's API, beside mem0 itself."""

import json
import os
import subprocess
import sys
import uuid
from datetime import datetime
from pathlib import Path

from bench.peers import peer_program

SCRIPT = str(Path(__file__).parents[1] / "support" / "mem0_script.py")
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

    assert ours["filters"] == theirs["filters"]
    assert ours["filters"]["{'due': {'lt': '2026-03-10T00:00:00Z'}}"] == ["Tea a"]
    assert comparable(ours) == comparable(theirs)
    assert ours["updated"]["results"][0]["memory"] == "I live in Porto"
    assert all(ours["errors"])
