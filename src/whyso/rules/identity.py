"""Ids are hashes of keys, so a retry or a second import arrives at the same node."""

import hashlib
import json


def digest(*key: object) -> str:
    return hashlib.blake2b(json.dumps(key).encode(), digest_size=10).hexdigest()


def memory_id(space: str, source: str, session: str, source_id: str) -> str:
    return f"m_{digest(space, source, session, source_id)}"


def session_id(space: str, source: str, session: str) -> str:
    return f"s_{digest(space, source, session)}"


def entity_id(space: str, key: str) -> str:
    return f"e_{digest(space, key)}"


def fact_id(first_claim: str) -> str:
    return f"f_{digest(first_claim)}"


def space_key(space: str) -> str:
    """The space as one plain token, for the full-text index."""
    return digest(space)


def past_shelf(space: str) -> str:
    """Where the indexes keep what was replaced, so that it crowds out nothing current. No space can have this name."""
    return f"{space}\x1fpast"
