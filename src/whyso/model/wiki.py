"""The wiki, and questions put to memory."""

from typing import Literal

from pydantic import BaseModel, Field

from whyso.model.facts import Citation
from whyso.model.text import AbsolutePath, InSpace, Text

# In the front matter of every page. It keeps them from being imported as notes.
GENERATOR = "whyso"

Check = Literal[
    "broken_link", "orphan", "missing_backlink", "thin_page", "stale_page", "uncompiled_day", "contradiction"
]


class _InFolder(InSpace):
    out: AbsolutePath | None = Field(None, description="The wiki's folder. Default: the one last compiled into.")


class CompileRequest(_InFolder):
    dry_run: bool = Field(False, description="Say what would change. It calls no model.")


class Compiled(BaseModel):
    """Pages are named by their paths in the folder."""

    folder: str
    written: list[str] = []
    removed: list[str] = []
    unchanged: int = 0
    edited: list[str] = Field([], description="Pages that a person changed, and that were left as they are.")
    edits_imported: int = Field(0, description="New sentences in those. Each awaits the owner in review.")
    articles: int = Field(0, description="How many the chat model wrote.")
    rejected: int = Field(0, description="Its statements whose citations did not hold.")
    warnings: list[str] = []


class LintRequest(_InFolder):
    structural_only: bool = Field(False, description="Look at the files alone, not at memory.")


class Finding(BaseModel):
    check: Check
    severity: Literal["error", "warning"]
    page: str
    message: str


class Linted(BaseModel):
    folder: str
    pages: int
    errors: int
    findings: list[Finding]


class AskRequest(InSpace):
    question: Text = Field(max_length=2000)
    file_back: bool = Field(False, description="Save it under qa/ in the wiki. For the owner.")


class Answer(BaseModel):
    outcome: Literal["answered", "evidence_only", "not_in_memory"]
    text: str = Field(description="The answer, with the ids that it cites; or what there is instead.")
    citations: list[Citation] = Field([], description="What it cites; or, with no answer, the evidence.")
    pages: list[str] = Field([], description="The wiki's pages on what the question names.")
    filed: str | None = Field(None, description="The page that it was saved as.")
    warnings: list[str] = []
