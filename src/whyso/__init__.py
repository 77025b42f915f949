"""whyso: long-term memory for agents. Only the names in `__all__` are public."""

from whyso.client import Client
from whyso.model.errors import (
    AuthenticationError,
    InvalidInputError,
    NotFoundError,
    PermissionDeniedError,
    SetupError,
    UnavailableError,
    WhysoError,
)
from whyso.model.facts import Fact, Remembered
from whyso.model.memories import Added, Memory, Message
from whyso.model.operations import Imported, Progress, Reindexed, ServiceStatus
from whyso.model.recall import Item, Recalled, Via

__all__ = [
    "Added",
    "AuthenticationError",
    "Client",
    "Fact",
    "Imported",
    "InvalidInputError",
    "Item",
    "Memory",
    "Message",
    "NotFoundError",
    "PermissionDeniedError",
    "Progress",
    "Recalled",
    "Reindexed",
    "Remembered",
    "ServiceStatus",
    "SetupError",
    "UnavailableError",
    "Via",
    "WhysoError",
]
