"""The names of the spaces that other products' users get."""

import hashlib
from collections.abc import Mapping
from typing import Any

MEM0_PREFIX = "mem0/"
MEM0_SCOPES = ("user_id", "agent_id", "run_id")
_LONGEST_ID = 150


def mem0_space(scope: Mapping[str, Any]) -> str:
    """Each user has a space; so has an agent or a run with no user."""
    name = next(name for name in MEM0_SCOPES if scope.get(name))
    key = scope[name] if len(scope[name]) <= _LONGEST_ID else hashlib.sha256(scope[name].encode()).hexdigest()
    return f"{MEM0_PREFIX}{name.removesuffix('_id')}/{key}"
