"""Newer Hermes asks no provider on a prompt such as "hi", so a general hook asks ours for the profile instead."""

import importlib
from typing import Any
from weakref import WeakValueDictionary

_CONTRACT = "agent.memory_provider"


def providers() -> "WeakValueDictionary[str, Any]":
    """By session. They hang on a module of Hermes's, since the hook and the provider are separate imports of ours."""
    known: WeakValueDictionary[str, Any] = vars(importlib.import_module(_CONTRACT)).setdefault(
        "_whyso_providers", WeakValueDictionary()
    )
    return known


def greet(session_id: str = "", user_message: object = None, **_: Any) -> dict[str, str] | None:
    is_trivial = getattr(importlib.import_module(_CONTRACT), "is_trivial_prompt", None)
    if not (is_trivial and isinstance(user_message, str) and is_trivial(user_message)):
        return None
    text = provider.prefetch(user_message) if (provider := providers().get(session_id)) else ""
    return {"context": f"<memory-context>\n{text}\n</memory-context>"} if text else None
