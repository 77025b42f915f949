"""The steps of a task, from an agent's tool calls: what was run, and nothing of what came back.

The plugin gets a copy of this file, so it may import only the standard library and other such files.
"""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from whyso.rules.redaction import redact

# An argument that says what a call did. Any other may hold a file's content, or another tool's output.
_TELLING = ("command", "cmd", "file_path", "path", "notebook_path", "url", "pattern", "query", "name", "skill")
_BOOKKEEPING = re.compile(r"(?i)whyso|^(?:memory|todo\w*|task\w+|clarify|askuserquestion|toolsearch|\w+planmode)$")
_ONLY_LOOKS = re.compile(
    r"(?i)(?:read|search|grep|glob|ls\b|list|view|web_?(?:search|fetch|extract)|session_search|skills?_)"
    r"|\w+: (?:ls|cat|head|tail|grep|rg|find|pwd|git (?:status|log|diff|show))\b(?!.* -(?:delete|exec))"
    r"(?:[^;&>|]|\| *(?:head|tail|grep|wc|sort)\b)*$"
)
_WRITTEN_OUT = re.compile(r"\b(echo|printf) .+?(?= *>|\| *(?:sudo )?tee\b)")
_DID_NOT_RUN = re.compile(r"(?i)\W*(?:error\b|tool execution (?:cancelled|skipped))")
_LONGEST_STEP, _MOST_STEPS = 200, 30


def step_of(tool: str, arguments: object) -> str | None:
    if _BOOKKEEPING.search(tool):
        return None
    given = _loaded(arguments)
    told = next((given[key] for key in _TELLING if isinstance(given.get(key), str)), "")
    first, *more = redact(told.strip()).split("\n")  # later lines are often a file, written out
    first = _WRITTEN_OUT.sub(r"\1 …", first)
    return f"{tool}: {first[:_LONGEST_STEP]}{' …' * bool(more or first[_LONGEST_STEP:])}" if told.strip() else tool


def only_looks(step: str) -> bool:
    return _ONLY_LOOKS.match(step) is not None


def as_metadata(calls: Iterable[tuple[str, bool]]) -> dict[str, Any]:
    """Of each step and whether it worked. A task has ended well if its last step did, apart from looking around."""
    if not (calls := [(step, worked) for step, worked in calls if not only_looks(step)]):
        return {}
    ended_well = calls[-1][1]
    steps = [step for step, worked in calls if worked or not ended_well]  # without the wrong turns on the way
    return {"metadata": {"steps": steps[-_MOST_STEPS:], "ended_well": ended_well}}


def calls_in(messages: Iterable[Mapping[str, Any]]) -> list[tuple[str, bool]]:
    """Of the last turn of an OpenAI-shaped chat."""
    steps: dict[object, str | None] = {}
    calls: list[tuple[str, bool]] = []
    for message in messages:
        if message.get("role") == "user" and not message.get("display_kind"):
            steps, calls = {}, []
        for call in message.get("tool_calls") or ():
            function = call.get("function") or {}
            steps[call.get("id")] = step_of(str(function.get("name")), function.get("arguments"))
        if message.get("role") == "tool" and (step := steps.get(message.get("tool_call_id"))):
            result = _loaded(message.get("content"))
            has_failed = result.get("error") or result.get("exit_code") or result.get("success") is False
            calls.append((step, not (has_failed or (not result and _DID_NOT_RUN.match(str(message.get("content")))))))
    return calls


def _loaded(value: object) -> Mapping[str, Any]:
    with suppress(ValueError):  # then it is plain text, which has no fields
        value = json.JSONDecoder().raw_decode(value)[0] if isinstance(value, str) else value
    return value if isinstance(value, dict) else {}
