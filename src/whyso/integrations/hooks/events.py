"""What each agent sends to a hook, and what it takes back, in one form."""

import json
from typing import Any, Literal, NamedTuple

from whyso.hosts import claude_code, codex

Kind = Literal["start", "prompt", "reply", "compact", "end"]

_OF_CLAUDE_CODE: dict[str, Kind] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "Stop": "reply",
    "SessionEnd": "end",
}
EVENTS: dict[str, dict[str, Kind]] = {
    "claude-code": _OF_CLAUDE_CODE,
    "codex": _OF_CLAUDE_CODE,
    "cursor": {
        "sessionStart": "start",
        "beforeSubmitPrompt": "prompt",
        "afterAgentResponse": "reply",
        "preCompact": "compact",
        "sessionEnd": "end",
    },
}
_LONGEST_ID = 200


class Event(NamedTuple):
    agent: str
    name: str
    kind: Kind
    session: str
    turn: str  # empty if the agent gives its turns no id
    folders: list[str]  # the first gives the project
    text: str  # the prompt or the reply
    transcript: str
    is_a_fork: bool
    has_forgotten: bool  # what it was given earlier in this session

    @property
    def typed(self) -> str:
        """The person's own part of a prompt."""
        return codex.typed_words(self.text) if self.agent == "codex" else claude_code.typed_words(self.text)


class Answer(NamedTuple):
    context: str = ""  # for the model
    notice: str = ""  # for the user


def read_event(agent: str, given: dict[str, Any]) -> Event | None:
    """None if it is not ours: it comes from a subagent, or from Cursor, which runs Claude Code's hooks as well."""

    def text(*keys: str) -> str:
        return next((value for key in keys if isinstance(value := given.get(key), str) and value), "")

    name = text("hook_event_name")
    if name not in EVENTS[agent] or text("agent_id") or (agent != "cursor" and text("cursor_version")):
        return None
    kind, roots = EVENTS[agent][name], given.get("workspace_roots")
    return Event(
        agent,
        name,
        kind,
        session=text("conversation_id", "session_id")[:_LONGEST_ID] or "default",
        turn=text("prompt_id", "turn_id", "generation_id")[:_LONGEST_ID],
        folders=list(map(str, roots)) if isinstance(roots, list) and roots else [text("cwd") * (agent != "cursor")],
        text=text("prompt") if kind == "prompt" else text("last_assistant_message", "text"),
        transcript=text("transcript_path") * (agent == "claude-code"),
        is_a_fork=text("source") == "fork",
        has_forgotten=kind == "compact" or (kind == "start" and text("source") != "resume"),
    )


def written_for(agent: str, event: Event | None, answer: Answer) -> str:
    """After a reply nothing is printed, since that would set the agent going again."""
    speaks = event is not None and event.kind in ("start", "prompt")
    written: dict[str, Any] = {}
    if agent == "cursor":  # it has no way to show the user a notice
        context = "\n\n".join(filter(None, answer)) * speaks
        written = {"continue": True} if not event or event.kind == "prompt" else {}
        return json.dumps(written | ({"additional_context": context} if context else {}))
    if event and speaks and answer.context:
        written["hookSpecificOutput"] = {"hookEventName": event.name, "additionalContext": answer.context}
    if speaks and answer.notice:
        written["systemMessage"] = answer.notice
    return json.dumps(written) if written else ""
