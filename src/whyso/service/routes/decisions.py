"""The owner's say. An agent may give feedback, and forget what is neither contested nor the owner's word."""

from fastapi import APIRouter, Depends

from whyso.beliefs import erasure
from whyso.beliefs.changes import changes_in
from whyso.beliefs.facts import Facts
from whyso.beliefs.review import open_reviews
from whyso.engine.compaction import erased_bytes_notice
from whyso.ingest.held import HELD_TOKEN, decide_held, held_in
from whyso.ingest.remember import Remembering
from whyso.model.decisions import (
    ApproveRequest,
    CorrectRequest,
    Decision,
    Erased,
    EraseRequest,
    FeedbackRequest,
    ForgetRequest,
    ItemRequest,
    RejectRequest,
    Review,
)
from whyso.model.journal import Changes
from whyso.model.text import DEFAULT_SPACE, Space
from whyso.reflection.journal import JOURNAL_TOKEN
from whyso.service.auth import CallerOf, require_owner
from whyso.service.routes import EngineOf
from whyso.wiki.erasure import reaching_files

router = APIRouter()
_OWNER = [Depends(require_owner)]


@router.get("/review")
def review(engine: EngineOf, caller: CallerOf, space: Space = DEFAULT_SPACE) -> Review:
    """What needs a person."""
    items = open_reviews(Facts(engine.graph, space))
    if caller != "owner":
        return Review(items=items)
    held = held_in(engine.graph, engine.capture, space)
    return Review(items=items, claims=engine.journals.claims(space), edits=held["edit"], secrets=held["secret"])


@router.post("/approve", dependencies=_OWNER)
def approve(request: ApproveRequest, engine: EngineOf) -> Decision:
    """Accept a review item's proposal. For the owner."""
    decisions = engine.decisions(request.space, "owner")
    if request.token.startswith(JOURNAL_TOKEN):
        return engine.journals.decide(decisions, request.space, request.token, is_approved=True)
    if request.token.startswith(HELD_TOKEN):
        decision = decide_held(decisions, request.space, request.token, is_approved=True)
        engine.await_indexing(request.space)
        engine.profiles.refresh(request.space)
        return decision
    return decisions.approve(request.token, request.both)


@router.post("/reject", dependencies=_OWNER)
def reject(request: RejectRequest, engine: EngineOf) -> Decision:
    """Turn a review item's proposal down. For the owner."""
    decisions = engine.decisions(request.space, "owner")
    if request.token.startswith(JOURNAL_TOKEN):
        return engine.journals.decide(decisions, request.space, request.token, is_approved=False)
    if request.token.startswith(HELD_TOKEN):
        return decide_held(decisions, request.space, request.token, is_approved=False)
    return decisions.reject(request.token)


@router.post("/correct", dependencies=_OWNER)
def correct(request: CorrectRequest, engine: EngineOf) -> Decision:
    """Supersede a fact with a statement. For the owner."""
    remembering = Remembering(engine.graph, engine.capture, engine.settings.zone, "owner")
    decision = remembering.correct(request, engine.decisions(request.space, "owner"))
    engine.indexing.wait_for([fact.id for fact in decision.changed])
    return decision


@router.post("/feedback")
def feedback(request: FeedbackRequest, engine: EngineOf, caller: CallerOf) -> Decision:
    """Move a fact's trust. Unhelpful also weakens the edges that last brought the fact or memory."""
    return engine.feedback(request.space, caller, request.id, request.helpful, request.key)


@router.post("/forget")
def forget(request: ForgetRequest, engine: EngineOf, caller: CallerOf) -> Decision:
    """Retract a fact or a memory. Its history is kept."""
    return engine.decisions(request.space, caller).forget(request)


@router.get("/changes", dependencies=_OWNER)
def changes(engine: EngineOf, space: Space = DEFAULT_SPACE) -> Changes:
    """What agents have forgotten or replaced, and `undo` brings back. For the owner."""
    return Changes(changes=changes_in(engine.graph, space))


@router.post("/undo", dependencies=_OWNER)
def undo(request: ItemRequest, engine: EngineOf) -> Decision:
    """Bring back what was forgotten, or forget what replaced it. For the owner."""
    return engine.decisions(request.space, "owner").undo(request.id)


@router.post("/erase", dependencies=_OWNER)
def erase(request: EraseRequest, engine: EngineOf) -> Erased:
    """Remove memories and all that was derived from them; a preview unless `confirm`. For the owner."""
    engine.spool.drain()
    engine.ledger.flush()
    refused = engine.spool.refused(request)
    if not request.confirm:
        result = erasure.erase(engine.graph, engine.capture.seal, request)
        result.warnings += [
            "The space goes from the backups too, so no restore will bring it back."
        ] * request.everything
    else:
        with reaching_files(engine.wikis, request) as warnings:
            result = erasure.erase(engine.graph, engine.capture.seal, request)
        engine.profiles.refresh(request.space)
        for path in refused:
            path.unlink()
        warnings += engine.backups.erase(request)
        result.warnings += warnings + engine.await_indexing(request.space)
        result.warnings += [erased_bytes_notice(engine.settings)] * bool(result.memories)
    result.spooled = len(refused)
    return result
