"""What the person wrote, out of all that Codex passes as a prompt or records as the user's."""

import re

from whyso.hosts.off_the_record import typed_switch
from whyso.rules.framing import without_frames
from whyso.rules.unkept import is_left_open

_INJECTED = re.compile(
    r"\s*(?:# AGENTS\.md instructions|Generate a file named AGENTS\.md"
    r"|<(?:environment_context|user_instructions|skill|user_shell_command|turn_aborted"
    r"|subagent_notification|hook_prompt|goal_context|heartbeat)[ >])"
)
_AFTER_AN_EDITORS_CONTEXT = "## My request for Codex:"


def typed_words(prompt: str) -> str:
    """Empty if no person wrote it."""
    context, _, words = prompt.rpartition(_AFTER_AN_EDITORS_CONTEXT)
    words = f"<private>{words}" if is_left_open(context) else words
    return "" if _INJECTED.match(words) or typed_switch(words) else without_frames(words)
