"""The owner's say: reviews, corrections, feedback, forgetting and erasing."""

from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator

from whyso.model.facts import Fact
from whyso.model.journal import Thought
from whyso.model.learning import Tuning
from whyso.model.text import InSpace, Label, Text

ReviewKind = Literal["contest", "weak_source", "promotion", "insight"]


class ReviewItem(BaseModel):
    token: str = Field(description="Stable for as long as the question stands.")
    kind: ReviewKind
    proposal: Fact = Field(description="What approving accepts, or makes permanent.")
    against: Fact | None = Field(description="What approving supersedes.")


class Held(BaseModel):
    """A memory that awaits the owner's word."""

    token: str
    id: str
    text: str
    where: str = Field(description="Its page, or its conversation.")
    is_in_force: bool = Field(description="False for a proposal, which nothing recalls.")


class Review(BaseModel):
    items: list[ReviewItem]
    claims: list[Thought] = Field([], description="Claims from the journal. Only the owner is shown them, or the rest.")
    edits: list[Held] = Field([], description="Sentences found in wiki pages. Approving makes one the owner's word.")
    secrets: list[Held] = Field([], description="Stored with a secret, which is left out here. Approving keeps one.")
    tunings: list[Tuning] = Field([], description="Changes to recall that won a replay. Approving applies none.")

    @property
    def is_empty(self) -> bool:
        return not (self.items or self.claims or self.edits or self.secrets or self.tunings)


class RejectRequest(InSpace):
    token: Label


class ApproveRequest(RejectRequest):
    both: bool = Field(False, description="Both sides of the contest are true.")


class ItemRequest(InSpace):
    id: Label = Field(description="A fact's or a memory's id, or the start of it.")


class UndoRequest(InSpace):
    id: Label = Field(description="A receipt; or a fact or a memory that was forgotten or replaced.")


class PinRequest(ItemRequest):
    pinned: bool = Field(True, description="False takes the pin out.")


class ForgetRequest(ItemRequest):
    dry_run: bool = Field(False, description="Say what would change, and change nothing.")
    retire_earlier: bool = Field(False, description="For the owner: what it replaced does not become current again.")


class CorrectRequest(ItemRequest):
    text: Text


class FeedbackRequest(ItemRequest):
    helpful: bool
    key: Label | None = Field(None, description="Your id for this feedback, so that a retry counts once.")


class Decision(BaseModel):
    outcome: Literal["applied", "already_applied", "previewed"]
    receipt: str = Field(description="`undo` takes it.")
    changed: list[Fact]
    current_again: list[Fact] = Field([], description="Those of them that had been replaced, and now hold again.")


class EraseRequest(InSpace):
    ids: list[Label] = Field([], max_length=1000, description="Memories, handles, or facts with what they quote.")
    containing: Text | None = Field(None, description="Whole words, in any case.")
    inside_words: bool = Field(False, description="`containing` also matches within a longer word.")
    session: Label | None = None
    everything: bool = False
    retire_earlier: bool = Field(False, description="What the erased facts replaced does not become current again.")
    list_all: bool = Field(False, description="A preview lists every memory.")
    confirm: bool = Field(False, description="Without it, this is a preview.")

    @model_validator(mode="after")
    def _check_one_selection(self) -> Self:
        if sum(map(bool, (self.ids, self.containing, self.session, self.everything))) != 1:
            raise ValueError("choose what to erase in one way: by ids, containing, session or everything")
        return self


class Erased(BaseModel):
    erased: bool = Field(description="False for a preview.")
    memories: int
    facts: int = Field(description="Facts that quote those memories. One with other evidence stays.")
    derived: int = Field(0, description="Articles, answers, insights and thoughts that were written from them.")
    examples: list[str] = Field([], description="In a preview, the start of up to 10 of the memories, or of all.")
    beliefs: list[str] = Field([], description="In a preview, as many of the facts that have no other evidence.")
    spooled: int = Field(0, description="Spool files of this space that could not be stored, and go too.")
    offloads: list[str] = Field([], description="The handle and the outline of each text put aside that goes too.")
    left_inside_words: int = Field(0, description="Memories that stay, since they have the text only within a word.")
    current_again: list[Fact] = Field([], description="Facts that the erased ones replaced, and that hold again.")
    warnings: list[str] = []
