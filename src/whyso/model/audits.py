"""Cypher for the owner: named audits, and free queries."""

from typing import Any

from pydantic import BaseModel, Field

from whyso.model.text import Label, Request, Space, Text

MOST_ROWS = 10_000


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
