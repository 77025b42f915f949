"""The service's state, and its long-running work."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from whyso.model.backups import Backup
from whyso.model.facts import Fact
from whyso.model.reflection import JobStatus
from whyso.model.text import AtPath, Encoding, InSpace, Label, Request, Space
from whyso.model.times import DateOrder, Zone


class Neo4jStatus(BaseModel):
    managed: bool
    version: str
    bolt_url: str
    browser_url: str | None = Field(description="Null for a server that whyso does not manage.")
    pid: int | None


class VectorStatus(BaseModel):
    store: Literal["embedded", "server"]
    embedder: str


class ModelStatus(BaseModel):
    name: str
    waiting: int = Field(description="Memories that it has yet to read.")
    parked: int = Field(description="Those of them that it has given up on, until `enrich`.")
    attempts: int = Field(description="The most failed attempts that any of them has had.")
    calls: int = Field(description="Today, as are the rest.")
    tokens: int
    accepted: int = Field(description="Its proposals that passed the checks.")
    rejected: int


Part = Literal["neo4j", "vectors", "indexing", "model", "reflection", "spool", "watch", "disk", "backup"]


class Problem(BaseModel):
    part: Part
    message: str


class ServiceStatus(BaseModel):
    running: bool = True
    version: str
    home: str
    url: str
    pid: int
    neo4j: Neo4jStatus
    vectors: VectorStatus
    model: ModelStatus | None = Field(description="Null when no chat model is set.")
    space: str
    memories: int | None = Field(description="In `space`. Counts are null while Neo4j is down.")
    facts: int | None
    pending: int | None = Field(description="Memories of any space that are not yet fully processed.")
    rereading: int = Field(0, description="Those of them that are being read again by the noticer.")
    backup: Backup | None = Field(None, description="The newest.")
    erased_bytes_remain: bool | None = Field(None, description="The store's files may still hold what was erased.")
    jobs: list[JobStatus]
    problems: list[Problem]


class Dashboard(BaseModel):
    url: str


class Progress(BaseModel):
    stage: str
    done: int
    total: int


ReadAs = Literal["notes", "profile"]


class Reading(AtPath, InSpace):
    """What to read, and how."""

    tz: Zone | None = Field(None, description="For times that name no zone.")
    date_order: DateOrder | None = Field(None, description="For dates such as 03/04/2026.")
    encoding: Encoding | None = Field(None, description="For files that are not UTF-8 and have no byte-order mark.")
    owners: list[Label] = Field([], description="The source's own ids for the owner, such as telegram:123.")
    read_as: ReadAs | None = Field(None, description="Default: told from the content.")


class ImportRequest(Reading):
    session: Label | None = Field(None, description="For records that name none. Default: the file's name.")
    include_erased: bool = Field(False, description="Import records again although they were erased.")
    dry_run: bool = Field(False, description="Read and count, but store nothing.")


class ImportFailure(BaseModel):
    file: str
    line: int | None
    reason: str


class Imported(BaseModel):
    import_id: str | None = Field(None, description="What undoes it. A dry run has none.")
    imported: int = 0
    skipped: int = Field(0, description="Records that were there already, or were left out on purpose.")
    left_out: dict[str, int] = Field({}, description="The latter, by reason.")
    replaced: int = Field(0, description="Memories that an edit has turned into history.")
    spaces: dict[str, int] = Field({}, description="How many of the imported went to each space.")
    failed: int = 0
    failures: list[ImportFailure] = Field([], description="The first 100.")
    pending: int = Field(0, description="Records that are stored but not yet fully indexed.")
    warnings: list[str] = []


class UndoImportRequest(Request):
    import_id: Label
    confirm: bool = Field(False, description="Without it, this is a preview.")


class ImportUndone(BaseModel):
    undone: bool
    spaces: list[str] = Field(description="Those that the import wrote to.")
    memories: int = Field(0, description="How many of its memories go.")
    reinstated: int = Field(0, description="Memories that it had turned into history, and that are current again.")
    examples: list[str] = Field([], description="In a preview, how the first few memories begin.")
    current_again: list[Fact] = Field([], description="Facts that it had replaced.")
    warnings: list[str] = []


class UnwatchRequest(AtPath, InSpace):
    pass


class WatchedFolder(BaseModel):
    path: str
    space: str
    files: int
    read_at: datetime | None = Field(description="When a change was last read.")
    problems: list[str]


class Watched(BaseModel):
    folders: list[WatchedFolder]


class ExportRequest(AtPath):
    space: Space | None = Field(None, description="Default: every space.")
    overwrite: bool = False


class RestoreRequest(AtPath):
    replace: bool = Field(False, description="Replace spaces that are not empty, after backing them up.")
    include_erased: bool = Field(False, description="Bring back what has been erased here since.")


class Archive(BaseModel):
    """What an archive holds."""

    path: str
    spaces: list[str]
    memories: int
    facts: int
    edges: int
    erased: int = Field(0, description="Memories that a restore left out, since they have been erased here.")
    backup: str | None = Field(None, description="Where a restore put what it replaced.")
    warnings: list[str] = []


class Reindexed(BaseModel):
    reindexed: int = Field(description="Memories and facts that were embedded again.")
    embedder: str


class EndSessionRequest(InSpace):
    source: Label | None = None
    session: Label | None = None


class Acknowledged(BaseModel):
    ok: bool = True


class EnrichRequest(InSpace):
    confirm: bool = Field(False, description="Without it, this is an estimate.")


class Enriched(BaseModel):
    memories: int = Field(description="How many the model has yet to read, or had to when this began.")
    fewest_calls: int
    most_calls: int
    started: bool = False
    waiting: int = Field(0, description="How many are left for later.")
    warnings: list[str] = []
