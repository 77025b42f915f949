"""The public names. Importing them takes 0.4 s, which a hook cannot spare, so the package does it on first use."""

from whyso.client import Client
from whyso.client.asynchronous import AsyncClient
from whyso.model.decisions import Decision, Erased, Review
from whyso.model.errors import (
    AuthenticationError,
    InvalidInputError,
    NotFoundError,
    PermissionDeniedError,
    SetupError,
    UnavailableError,
    WhysoError,
)
from whyso.model.facts import Entity, Fact, History, Remembered
from whyso.model.handoffs import Brief, Entry, Pending, Skill
from whyso.model.journal import Digest, Journal
from whyso.model.learning import Procedures, Stats, Tuning, Tunings
from whyso.model.memories import Added, Memory, Message, SpaceSummary
from whyso.model.operations import (
    Archive,
    Enriched,
    Imported,
    ImportUndone,
    Progress,
    Reindexed,
    ServiceStatus,
    Watched,
)
from whyso.model.recall import Item, Recalled, Via, Why
from whyso.model.reflection import Audited, Reflected, Rows
from whyso.model.tokens import Token, Tokens
from whyso.model.told import Told
from whyso.model.wiki import Answer, Compiled, Linted

__all__ = [
    "Added",
    "Answer",
    "Archive",
    "AsyncClient",
    "Audited",
    "AuthenticationError",
    "Brief",
    "Client",
    "Compiled",
    "Decision",
    "Digest",
    "Enriched",
    "Entity",
    "Entry",
    "Erased",
    "Fact",
    "History",
    "ImportUndone",
    "Imported",
    "InvalidInputError",
    "Item",
    "Journal",
    "Linted",
    "Memory",
    "Message",
    "NotFoundError",
    "Pending",
    "PermissionDeniedError",
    "Procedures",
    "Progress",
    "Recalled",
    "Reflected",
    "Reindexed",
    "Remembered",
    "Review",
    "Rows",
    "ServiceStatus",
    "SetupError",
    "Skill",
    "SpaceSummary",
    "Stats",
    "Token",
    "Tokens",
    "Told",
    "Tuning",
    "Tunings",
    "UnavailableError",
    "Via",
    "Watched",
    "Why",
    "WhysoError",
]
