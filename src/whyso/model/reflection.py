"""Tending the graph and looking into it: jobs, audits and the owner's Cypher."""

from datetime import datetime
from typing import Any, Literal, get_args

from pydantic import BaseModel, Field

from whyso.model.facts import Citation
from whyso.model.text import Label, Request, Space, Text

# In the order in which one reflection runs them.
JobName = Literal[
    "reconcile",
    "learn",
    "reinforce",
    "contest",
    "merge",
    "update_links",
    "procedures",
    "loops",
    "rehearse",
    "tune",
    "associate",
    "insights",
    "wander",
    "promote",
    "invalidate",
    "archive",
    "prune",
    "wiki",
    "hindsight",
]
JOB_NAMES: tuple[JobName, ...] = get_args(JobName)

LaneName = Literal["hop", "situations", "learned"]
LANE_NAMES: tuple[LaneName, ...] = get_args(LaneName)
Mode = Literal["off", "shadow", "on"]

JobOutcome = Literal[
    "done", "nothing_to_do", "would_change", "partial", "guarded", "no_model", "disabled", "not_due", "leased", "failed"
]

MOST_ROWS = 10_000


class ReflectRequest(Request):
    space: Space | None = Field(None, description="Default: every space.")
    jobs: list[JobName] = Field([], description="Default: all that are switched on.")
    dry_run: bool = Field(False, description="Count what would change. It calls no model.")
    only_due: bool = Field(False, description="Leave out jobs that are not due, as a scheduler does.")


class JobRun(BaseModel):
    name: JobName
    outcome: JobOutcome
    counts: dict[str, int] = Field({}, description="What it changed, by kind.")
    error: str | None = None
    receipt: str | None = None


class Reflected(BaseModel):
    jobs: list[JobRun]


class JobStatus(BaseModel):
    name: JobName
    enabled: bool
    last_run: datetime | None
    last_outcome: JobOutcome | None
    next_run: datetime | None = Field(description="When it is due. Null if it is switched off.")


class Difference(BaseModel):
    """An item that would have fared otherwise, if what ran in shadow had been on."""

    item: Citation
    would: Literal["change", "add", "drop"] = Field(description="A job would change it; a lane add or drop its line.")
    times: int
    since: str = Field(description="What happened instead, in words.")


class Shadowed(BaseModel):
    name: JobName | LaneName
    mode: Mode
    runs: int = Field(0, description="In shadow. A lane runs with each recall; of a job, only the latest is kept.")
    counts: dict[str, int] = Field({}, description="What it would have done, and for a lane what came of that.")
    differences: list[Difference] = Field([], description="The commonest.")


class Modes(BaseModel):
    modes: list[Shadowed]


class CypherRequest(Request):
    query: Text
    parameters: dict[str, Any] = Field({}, description="The values of the query's $names.")


class Rows(BaseModel):
    columns: list[str]
    rows: list[dict[str, Any]]
    truncated: bool = Field(description=f"There were more than {MOST_ROWS:,} rows, or 16 MB of them.")


class AuditRequest(Request):
    name: Label | None = Field(None, description="Default: every audit.")
    space: Space | None = Field(None, description="Default: every space.")
    id: Label | None = Field(None, description="For evidence-chain: a fact's id, or the start of it.")


class Audit(Rows):
    name: str
    description: str
    invariant: bool = Field(description="Any row of such an audit is a fault.")


class Audited(BaseModel):
    audits: list[Audit]
    broken: list[str] = Field(description="The invariants that do not hold.")
