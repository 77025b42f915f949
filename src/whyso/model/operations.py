"""The service's state, and its long-running work."""

from typing import Literal

from pydantic import BaseModel, Field

from whyso.model.text import DEFAULT_SPACE, Label, Request, Space
from whyso.model.times import Zone


class Neo4jStatus(BaseModel):
    managed: bool
    version: str
    bolt_url: str
    browser_url: str | None = Field(description="Null for a server that whyso does not manage.")
    pid: int | None


class VectorStatus(BaseModel):
    store: Literal["embedded", "server"]
    embedder: str


class Problem(BaseModel):
    part: Literal["neo4j", "vectors", "indexing"]
    message: str


class ServiceStatus(BaseModel):
    running: bool = True
    version: str
    home: str
    url: str
    pid: int
    neo4j: Neo4jStatus
    vectors: VectorStatus
    space: str
    memories: int | None = Field(description="In `space`. Counts are null while Neo4j is down.")
    facts: int | None
    pending: int | None = Field(description="Memories of any space that are not yet fully indexed.")
    problems: list[Problem]


class Progress(BaseModel):
    stage: str
    done: int
    total: int


class ImportRequest(Request):
    space: Space = DEFAULT_SPACE
    path: str = Field(description="An absolute path on the service's machine.")
    session: Label | None = Field(None, description="For records that name none. Default: the file's name.")
    tz: Zone | None = Field(None, description="For times that name no zone.")


class ImportFailure(BaseModel):
    file: str
    line: int | None
    reason: str


class Imported(BaseModel):
    imported: int = 0
    skipped: int = Field(0, description="Records that were there already.")
    failed: int = 0
    failures: list[ImportFailure] = Field([], description="The first 100.")
    pending: int = Field(0, description="Records that are stored but not yet fully indexed.")
    warnings: list[str] = []


class Reindexed(BaseModel):
    reindexed: int = Field(description="Memories and facts that were embedded again.")
    embedder: str
