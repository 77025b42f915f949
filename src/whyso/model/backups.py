"""The backups in a data folder. Their names say all that is known of them, so no service is needed to list them."""

import re
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, Field

from whyso.model.home import Home

BackupReason = Literal["daily", "before-upgrade", "before-restore"]

_STAMP = "%Y-%m-%dT%H%M%S.%fZ"
_NAME = re.compile(r"([\d.T-]{24}Z)-(daily|before-upgrade|before-restore)-(\w+)\.jsonl\.gz")


class Backup(BaseModel):
    path: str
    at: datetime
    reason: BackupReason
    store: str = Field(description="The start of the id of the store that it was made from.")


class Backups(BaseModel):
    backups: list[Backup] = Field(description="The newest first.")


def backup_name(at: datetime, reason: BackupReason, store: str) -> str:
    return f"{at.astimezone(UTC):{_STAMP}}-{reason}-{store}.jsonl.gz"


def backups_in(home: Home) -> list[Backup]:
    """The newest first."""
    named = ((path, _NAME.fullmatch(path.name)) for path in sorted(home.backups.glob("*.gz"), reverse=True))
    return [
        Backup.model_validate({"path": str(path), "at": _time(name[1]), "reason": name[2], "store": name[3]})
        for path, name in named
        if name
    ]


def latest_of(backups: list[Backup]) -> Backup | None:
    """The one before a restore holds only what that replaced."""
    return next((backup for backup in backups if backup.reason != "before-restore"), None)


def _time(stamp: str) -> datetime:
    return datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC)
