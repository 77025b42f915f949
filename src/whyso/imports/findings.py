"""What an importer yields."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from whyso.ingest.capture import Incoming
from whyso.model.facts import Authority
from whyso.model.memories import Message
from whyso.model.operations import ImportFailure
from whyso.rules.tiers import Tier

_LONGEST = 2000  # anything longer is a text, not a statement


@dataclass(frozen=True)
class Link:
    origin: str  # of the document that it leads to
    heading: str = ""
    tier: Tier = "explicit_reference"


@dataclass(frozen=True)
class LiveCopy:
    """A plugin or a hook may have stored the same words, under an id of its own."""

    kind: Literal["turn", "statement"]
    own_ids: str | None = None  # how the importer's ids begin
    live_ids: str = ""  # or else how the others do


@dataclass(frozen=True)
class Record:
    incoming: Incoming
    file: str
    line: int | None
    space: str | None = None  # if it is not the owner's
    has_unique_id: bool = False  # so a copy in another session is the same message
    live_copy: LiveCopy | None = None
    links: tuple[Link, ...] = ()
    names: tuple[str, ...] = ()  # of entities that it mentions


@dataclass(frozen=True)
class Document:
    """All that something holds now. What it held before, and no longer does, becomes history."""

    source: str
    origin: str  # a file's path, or a key that the source gives
    sessions: tuple[str, ...]  # the first name that no other document has becomes its session's
    records: tuple[Record, ...]  # their ids have no slash, which marks a later version
    space: str | None = None
    aliases: tuple[tuple[str, str], ...] = ()  # each with the name that it stands for

    @property
    def is_a_file(self) -> bool:
        return self.origin.startswith("/")


@dataclass(frozen=True)
class Skip:
    """Something that was left out on purpose."""

    reason: str  # it reads well before a count


@dataclass(frozen=True)
class Notice:
    message: str


Finding = Record | Document | Skip | ImportFailure | Notice


def by_the_owner(message: Message) -> Incoming:
    return Incoming(message, role="user", stated_by="owner" if len(message.text) <= _LONGEST else None)


def by_a_model(message: Message, valid_to: datetime | None = None, **more: Any) -> Incoming:
    """On the assistant's authority, so that it witnesses nothing and the user's own words overrule it."""
    authority: Authority | None = "assistant" if len(message.text) <= _LONGEST else None
    return Incoming(message, message.role, is_derived=True, stated_by=authority, valid_to=valid_to, **more)
