"""Whose memory a Hermes conversation uses. In doubt it gets a space of its own, never the owner's.

The plugin gets a copy of this file, so it may import only the standard library.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

_AT_THE_OWNERS_MACHINE = ("cli", "oneshot", "tui", "desktop", "acp", "local")
_PRIVATE_CHATS = ("dm", "private", "direct")
_LONGEST_PART = 50


@dataclass(frozen=True)
class Audience:
    space: str
    owners_space: str
    is_owner: bool  # the person speaking
    is_group: bool
    is_anonymous: bool = False  # nothing tells one such caller from another, so nothing is kept
    person: str | None = None  # as `whyso hermes install --owner` takes it

    @property
    def is_owner_alone(self) -> bool:
        return self.is_owner and not self.is_group


def profile_in(hermes_home: Path) -> str:
    return hermes_home.name if hermes_home.parent.name == "profiles" else "default"


def audience_of(chat: Mapping[str, Any], profile: str, owners: Sequence[str]) -> Audience:
    """`chat` has Hermes's names: platform, user_id, chat_id, chat_type and so on."""
    platform, user, chat_id = (str(chat.get(key) or "") for key in ("platform", "user_id", "chat_id"))
    platform = platform.lower() or "cli"
    owners_space = "default" if profile == "default" else _space(profile)
    if platform in _AT_THE_OWNERS_MACHINE and not user and chat_id in ("", "cli", "local"):
        return Audience(owners_space, owners_space, is_owner=True, is_group=False)
    names = (user, chat.get("user_id_alt")) if user or chat_id else ("*",)
    is_owner = any(name and f"{platform}:{name}" in owners for name in names)
    if _is_group(platform, user, chat_id, str(chat.get("chat_type") or "").lower()):
        group = chat_id or chat.get("thread_id") or chat.get("gateway_session_key") or chat.get("session_id")
        return Audience(_space(profile, platform, "chat", str(group)), owners_space, is_owner, is_group=True)
    if is_owner:
        return Audience(owners_space, owners_space, is_owner=True, is_group=False)
    if not (key := user or chat_id or chat.get("gateway_session_key")):
        return Audience(_space(profile, platform), owners_space, is_owner=False, is_group=False, is_anonymous=True)
    space = _space(profile, platform, "user", str(key))
    return Audience(space, owners_space, is_owner=False, is_group=False, person=f"{platform}:{user}" if user else None)


def audience_of_a_job(job: Mapping[str, Any], profile: str, owners: Sequence[str]) -> Audience:
    """A scheduled job has a memory only if the chat that made it and all that it delivers to have the same one."""
    origin = job.get("origin") or {}
    if str(origin.get("platform")) in _AT_THE_OWNERS_MACHINE:
        origin = {}
    chats, deliver = [origin], job.get("deliver") or "local"
    for target in map(str.strip, deliver.split(",") if isinstance(deliver, str) else deliver):
        platform, _, place = target.partition(":")
        chat = {"platform": platform.lower(), "chat_id": place.partition(":")[0]}
        if target != "local" and not (origin and (target == "origin" or chat.items() <= origin.items())):
            is_the_owners = f"{chat['platform']}:{chat['chat_id']}" in owners
            chats.append(chat | {"user_id": chat["chat_id"] * is_the_owners})
    audiences = [audience_of(each, profile, owners) for each in chats]
    if job and len({each.space for each in audiences}) == 1:
        return audiences[0]
    return audience_of({"platform": "cron"}, profile, ())


def _is_group(platform: str, user: str, chat_id: str, chat_type: str) -> bool:
    if platform == "slack" and re.fullmatch(r"[CG][A-Z0-9]+", chat_id):
        return True  # Hermes calls a direct message among several people a dm too
    return chat_type not in _PRIVATE_CHATS if chat_type else chat_id not in ("", user)


def _space(*parts: str) -> str:
    quoted = (quote(part, safe="@+:", errors="replace") for part in parts)
    short = (part if len(part) <= _LONGEST_PART else hashlib.sha256(part.encode()).hexdigest()[:32] for part in quoted)
    return "/".join(("hermes", *short))


def is_shared(chat: Mapping[str, Any]) -> bool:
    """Whether a group's members share this conversation, so that each message names its sender."""
    key = chat.get("gateway_session_key")
    own_ids = tuple(f":{chat[name]}" for name in ("user_id", "user_id_alt") if chat.get(name))
    return not key.endswith(own_ids) if key else bool(chat.get("thread_id"))
