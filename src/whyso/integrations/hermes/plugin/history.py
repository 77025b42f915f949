"""What a conversation's history still holds. /retry shortens it and tells no provider, but a general hook sees it.

The hook and the provider are separate imports of this folder, so a small file of hashes passes between them.
"""

import hashlib
import json
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from whyso.hosts.files import write_whole

from .link import FOLDER

_INJECTED = re.compile(r"<memory-context>\s*(?:\[System note:[^\]]*\])?(.*?)</memory-context>", re.DOTALL)
_QUOTE_OPENS, _QUOTE_ENDS = re.compile(r'(?m)^\[Replying to[^"\n]*"'), re.compile(r'"\]\n\n')
_QUOTED_BY_OLDER_HERMES = 500  # characters


@dataclass(frozen=True)
class History:
    prompts: int
    blocks: list[str]  # the fingerprint of each block that was injected


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.strip().encode(errors="replace")).hexdigest()[:16]


def note_history(session_id: str = "", conversation_history: Any = (), **_: Any) -> None:
    prompts = [message for message in conversation_history if message.get("role") == "user"]
    sent = (str(prompt.get("api_content") or prompt.get("content")) for prompt in prompts)
    blocks = [fingerprint(block) for text in sent for block in _INJECTED.findall(text)]
    write_whole(_path(session_id), json.dumps({"prompts": len(prompts), "blocks": blocks}).encode())


def note_quote(event: Any = None, **_: Any) -> None:
    """Hermes does not escape the message that one replies to, so only this tells where the quote ends."""
    if quote := getattr(event, "reply_to_text", None):
        for form in (quote, quote[:_QUOTED_BY_OLDER_HERMES]):
            write_whole(_path(f"quote {form}"), b"")


def without_the_quote(prompt: str) -> str:
    """If it is not known, it stays for `user_words`, which then takes the longest that it could be."""
    opening = _QUOTE_OPENS.search(prompt)
    for end in reversed(list(_QUOTE_ENDS.finditer(prompt, opening.end()))) if opening else ():
        if opening and _path(f"quote {prompt[opening.end() : end.start()]}").exists():
            return prompt[: opening.start()] + prompt[end.end() :]
    return prompt


def take_history(session_id: str) -> History | None:
    """None if the hook has not run for this turn."""
    path = _path(session_id)
    if not path.exists():
        return None
    history = History(**json.loads(path.read_bytes()))
    path.unlink(missing_ok=True)
    return history


def drop_untaken() -> None:
    """Subagents and cron runs have the hook, but no provider."""
    for path in (FOLDER / "turns").glob("*.json"):
        with suppress(FileNotFoundError):  # another conversation has just taken it
            if time.time() - path.stat().st_mtime > 3600:
                path.unlink()


def _path(session_id: str) -> Path:
    return FOLDER / "turns" / f"{fingerprint(session_id)}.json"
