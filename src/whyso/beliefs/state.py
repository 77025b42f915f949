"""Everything about a fact that can change. Each step of its history holds one of these."""

from datetime import datetime

from pydantic import BaseModel

from whyso.model.facts import Authority, Standing, Status


class State(BaseModel, frozen=True):
    slot: str
    status: Status
    standing: Standing
    trust: float
    authority: Authority
    witnesses: int
    valid_from: datetime | None
    valid_to: datetime | None
    claims: list[str]  # the one that gives its wording comes first
    superseded_by: str | None
    replaces: list[str]
    rivals: list[str]
    withdrawn: bool = False  # its claims now support another fact, or none


def reason_for(old: State | None, new: State) -> str:
    """The code on the step between them."""
    if old is None:
        return "created"
    if new.withdrawn:
        return "withdrawn"
    if new.status != old.status:
        way_back = {"contested": "resolved", "archived": "restored"}.get(old.status, "reinstated")
        return way_back if new.status == "active" else new.status
    if set(new.claims) != set(old.claims):
        return "evidence_added" if set(new.claims) > set(old.claims) else "evidence_removed"
    if new.standing != old.standing:
        return new.standing
    return "trust_changed" if new.trust != old.trust else "revised"
