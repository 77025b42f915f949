"""Where things live in a data folder."""

import hashlib
import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal, Self

import platformdirs

from whyso.model.errors import SetupError, UnavailableError

Caller = Literal["agent", "owner"]

_LEAST_FREE_BYTES = 50_000_000


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def locate(cls, path: str | os.PathLike[str] | None = None) -> Self:
        chosen = path or os.environ.get("WHYSO_HOME") or platformdirs.user_data_dir("whyso")
        return cls(Path(chosen).expanduser().resolve())

    def create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Each is private in itself, since the user may have made the folder above them.
            stores = (self.neo4j, self.vectors, self.spool, self.profiles, self.backups)
            for folder in (self.run, self.logs, self.tokens, *stores):
                folder.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise SetupError(
                f"Cannot use {self.path} as the data folder: {error.strerror}.",
                "Set WHYSO_HOME to a folder that you can write to.",
            ) from error

    @property
    def settings_file(self) -> Path:
        return self.path / "whyso.toml"

    @property
    def watched_file(self) -> Path:
        return self.path / "watched.json"

    @property
    def outputs_file(self) -> Path:
        return self.path / "outputs.json"

    @property
    def run(self) -> Path:
        return self.path / "run"

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    @property
    def service_log(self) -> Path:
        return self.logs / "service.log"

    @property
    def console_log(self) -> Path:
        """What the latest service printed past its log, as in a crash."""
        return self.logs / "console.log"

    @property
    def tokens(self) -> Path:
        return self.path / "tokens"

    @property
    def neo4j(self) -> Path:
        return self.path / "neo4j"

    @property
    def vectors(self) -> Path:
        return self.path / "vectors"

    @property
    def spool(self) -> Path:
        return self.path / "spool"

    @property
    def profiles(self) -> Path:
        return self.path / "profiles"

    @property
    def backups(self) -> Path:
        return self.path / "backups"

    @property
    def models(self) -> Path:
        return self.path / "models"

    @property
    def damaged_neo4j(self) -> Path:
        """Where a restore puts a store that no longer opens."""
        return self.path / "neo4j-damaged"

    @property
    def erasure_keys(self) -> Path:
        """A copy of the store's, so that they outlast it."""
        return self.path / "erasure.key"

    def profile_file(self, space: str) -> Path:
        """The Hermes plugin works out the same name."""
        return self.profiles / f"{hashlib.sha256(space.encode()).hexdigest()[:32]}.json"

    def token_file(self, caller: Caller) -> Path:
        return self.tokens / caller


def require_room(folder: Path, for_bytes: int = 0) -> None:
    """On a full disk Neo4j shuts its database down, and a write to Qdrant's mapped files ends the process."""
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    if shutil.disk_usage(existing).free < (needed := _LEAST_FREE_BYTES + for_bytes):
        cause = f"The disk that holds {folder} has less than {needed // 10**6} MB free."
        raise UnavailableError(f"{cause} Nothing is written meanwhile.", "Free some space.")


def open_log_anew(path: Path) -> BinaryIO:
    """The last one is kept, since it may say why a process had to be started again."""
    if path.exists() and path.stat().st_size:
        path.replace(f"{path}.1")
    return path.open("wb")


def write_private(path: Path, text: str) -> None:
    """Write a file that only the user can read, whole or not at all."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8", newline="") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
