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
from whyso.model.hindsight import Advice, Copies
from whyso.model.initiative import Loops, Rehearsals
from whyso.model.journal import Digest, Journal
from whyso.model.learning import Procedures, Stats, Tuning, Tunings
from whyso.model.memories import Added, Memory, Message, SpaceSummary
from whyso.model.offloads import Fetched, Offload, Offloads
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
from whyso.model.reflection import Audited, Modes, Reflected, Rows
from whyso.model.tokens import Token, Tokens
from whyso.model.told import Told
from whyso.model.training import Corpus, Training, TunedModel, TunedModels
from whyso.model.wiki import Answer, Compiled, Linted

__all__ = [
    "Added",
    "Advice",
    "Answer",
    "Archive",
    "AsyncClient",
    "Audited",
    "AuthenticationError",
    "Brief",
    "Client",
    "Compiled",
    "Copies",
    "Corpus",
    "Decision",
    "Digest",
    "Enriched",
    "Entity",
    "Entry",
    "Erased",
    "Fact",
    "Fetched",
    "History",
    "ImportUndone",
    "Imported",
    "InvalidInputError",
    "Item",
    "Journal",
    "Linted",
    "Loops",
    "Memory",
    "Message",
    "Modes",
    "NotFoundError",
    "Offload",
    "Offloads",
    "Pending",
    "PermissionDeniedError",
    "Procedures",
    "Progress",
    "Recalled",
    "Reflected",
    "Rehearsals",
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
    "Training",
    "TunedModel",
    "TunedModels",
    "Tuning",
    "Tunings",
    "UnavailableError",
    "Via",
    "Watched",
    "Why",
    "WhysoError",
]
