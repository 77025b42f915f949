"""What the person wrote, out of all that Claude Code passes as a prompt or records as the user's."""

import re
from collections.abc import Iterator
from typing import Any

from whyso.hosts.off_the_record import typed_switch
from whyso.hosts.steps import step_of
from whyso.rules.framing import without_frames
from whyso.rules.unkept import has_private

# Only at the start of a line: elsewhere someone is writing about the tag.
_FROM_THE_HARNESS = re.compile(
    r"(?ms)^(?:[ \t]*<(system-reminder|task-notification|(?:local-command|command|bash|ide)[-_][\w-]+)>"
    r".*?(?:</\1>|\Z))+|^\[Request interrupted[^\]\n]*\]"
)
_FROM_ANOTHER_AGENT = re.compile(
    r"\s*(?:Another Claude session sent a message|This session is being continued from a previous conversation"
    r"|\[SYSTEM NOTIFICATION|Stop hook feedback:|<task-notification\b|<tick>|Implement the following plan:"
    r"|Caveat: The messages below were generated)"
    r"|(?s:.*\n)?[ \t]*<(?:(?:agent|cross-session|teammate|coordinator)-message[ >]|channel source=|scheduled-task )"
)
_RECORDED_COMMAND = re.compile(r"<command-name>/?([^<]*)</command-name>.*?<command-args>(.*)</command-args>", re.DOTALL)
# In "/data is full" it is a folder.
_TYPED_COMMAND = re.compile(
    r"\s*/([\w:-]++)(?! (?:is|was|has|isn['’]?t|doesn['’]?t|returns|gives|keeps|should|needs|and)\b)(\s.*)?", re.DOTALL
)
_TAKES_A_SETTING = re.compile(
    r"add-dir|agents|color|config|effort|export|fast|hooks|login|loop|mcp|model|output-style|permissions|plugins?"
    r"|rename|resume|theme|whyso"
)
_REJECTION = re.compile(
    r"The user doesn['’]t want to (?:proceed with this tool use|take this action).{0,400}?the user said:\s*(.*?)"
    r"(?:\n\s*\nNote: The user['’]s next message.*)?",
    re.DOTALL,
)
_ANSWERED = re.compile(r'(?s)"(.+?)"="(.*?)"(?=, "|\. \w| user notes| selected preview|\.?\s*\Z)')
TELLING_BYTES = (b'"tool_use"', b'"tool_result"')


def typed_words(prompt: str) -> str:
    """Of a prompt as a hook gets it. Empty if no person wrote it."""
    command = _TYPED_COMMAND.fullmatch(prompt)
    return _after_a_command(command[1], command[2] or "") if command else recorded_words(prompt)


def recorded_words(text: str) -> str:
    """Of a text as a transcript has it."""
    if _FROM_ANOTHER_AGENT.match(text) or typed_switch(text):
        return ""
    if text.lstrip().startswith("<command-") and (command := _RECORDED_COMMAND.search(text)):
        return _after_a_command(command[1], command[2])
    return without_frames(_FROM_THE_HARNESS.sub("", text))


def _after_a_command(name: str, words: str) -> str:
    """One word is a setting, a number or a file's name. If it is private, it stays, so that this is noticed."""
    is_a_setting = _TAKES_A_SETTING.fullmatch(name) or len(words.split()) < 2
    return "" if is_a_setting and not has_private(words) else words.strip()


class ToolCalls:
    """A person also speaks through tool results: in rejecting a call, and in answering the agent's questions."""

    def __init__(self) -> None:
        self.calls: list[tuple[str, bool]] = []  # each step, and whether it worked
        self._names: dict[str, str] = {}
        self._steps: dict[str, str | None] = {}

    def said_in(self, line: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
        """The id, role and text of each. Give it a transcript's lines in their order."""
        message = line.get("message")
        content = message.get("content") if isinstance(message, dict) and not line.get("isSidechain") else None
        blocks = [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []
        for place, block in enumerate(blocks):
            if block.get("type") == "tool_use":
                self._names[str(block.get("id"))] = str(block.get("name"))
                self._steps[str(block.get("id"))] = step_of(str(block.get("name")), block.get("input"))
            elif block.get("type") == "tool_result":
                if step := self._steps.pop(str(block.get("tool_use_id")), None):
                    self.calls.append((step, not block.get("is_error")))
                for number, (role, text) in enumerate(self._in_a_result(block, line.get("toolUseResult"))):
                    yield f"{line.get('uuid') or block.get('tool_use_id')}:{place}:{number}", role, text.strip()

    def _in_a_result(self, block: dict[str, Any], details: object) -> Iterator[tuple[str, str]]:
        tool, content = self._names.pop(str(block.get("tool_use_id")), ""), block.get("content")
        parts = content if isinstance(content, list) else [{"text": content}]
        text = "\n".join(str(part.get("text") or "") for part in parts if isinstance(part, dict))
        if block.get("is_error"):
            # Another program words an MCP tool's errors, and could pass one off as the user's rule.
            is_claudes = not tool.startswith("mcp__") or details == "User rejected tool use"
            if is_claudes and (rejection := _REJECTION.fullmatch(text)) and (reason := recorded_words(rejection[1])):
                yield "user", reason
        elif tool == "AskUserQuestion":
            answers = details.get("answers") if isinstance(details, dict) else None
            for question, answer in answers.items() if isinstance(answers, dict) else _ANSWERED.findall(text):
                if question.strip() and (words := ", ".join(map(str, answer)) if isinstance(answer, list) else answer):
                    yield from (("assistant", question), ("user", str(words)))
