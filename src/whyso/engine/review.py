"""The owner's say. An agent may give feedback, and forget what is neither contested nor the owner's word."""

from whyso.beliefs.erasure import erase
from whyso.beliefs.receipts import changes_in
from whyso.beliefs.review import open_reviews
from whyso.engine.access import MethodGroup, for_any_token, for_the_owner
from whyso.engine.upkeep import erased_bytes_notice
from whyso.ingest.held import HELD_TOKEN, decide_held, held_in
from whyso.ingest.indexing import Awaited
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
from whyso.model.learning import TUNING_TOKEN
from whyso.model.text import InSpace
from whyso.reflection.journal import JOURNAL_TOKEN
from whyso.reflection.overrides import tunings_of
from whyso.wiki.erasure import reaching_files


class OwnersSay(MethodGroup):
    @for_any_token
    def review(self, request: InSpace) -> Review:
        """What needs a person."""
        items = open_reviews(self._facts(request.space))
        if self.bearer.caller != "owner":
            return Review(items=items)
        held, claims = (
            held_in(self.parts.graph, self.parts.capture, request.space),
            self.parts.journals.claims(request.space),
        )
        tunings = [each for each in tunings_of(self.parts.graph, request.space) if each.state == "proposed"]
        return Review(items=items, claims=claims, edits=held["edit"], secrets=held["secret"], tunings=tunings)

    @for_the_owner
    def approve(self, request: ApproveRequest) -> Decision:
        """Accept a review item's proposal."""
        return self._decide_aside(request, True) or self._decisions(request.space).approve(request.token, request.both)

    @for_the_owner
    def reject(self, request: RejectRequest) -> Decision:
        """Turn a review item's proposal down."""
        return self._decide_aside(request, False) or self._decisions(request.space).reject(request.token)

    @for_the_owner
    def correct(self, request: CorrectRequest) -> Decision:
        """Supersede a fact with a statement."""
        remembering = Remembering(self.parts.graph, self.parts.capture, self.parts.settings.zone, "owner")
        decision = remembering.correct(request, self._decisions(request.space))
        self.parts.indexing.wait(Awaited([fact.id for fact in decision.changed]))
        return decision

    @for_any_token
    def feedback(self, request: FeedbackRequest) -> Decision:
        """Move a fact's trust. Unhelpful also weakens the edges that last brought the fact or memory."""
        self.parts.ledger.flush()  # it must know what brought the item
        penalty = self.parts.settings.edge_penalty
        return self._decisions(request.space).feedback(request.id, request.helpful, request.key, penalty)

    @for_any_token
    def forget(self, request: ForgetRequest) -> Decision:
        """Retract a fact or a memory. Its history is kept."""
        self.parts.spool.catch_up()
        return self._decisions(request.space).forget(request)

    @for_the_owner
    def changes(self, request: InSpace) -> Changes:
        """What agents have forgotten or replaced, and `undo` brings back."""
        return Changes(changes=changes_in(self.parts.graph, request.space))

    @for_the_owner
    def undo(self, request: ItemRequest) -> Decision:
        """Bring back what was forgotten, or forget what replaced it."""
        return self._decisions(request.space).undo(request.id)

    @for_the_owner
    def erase(self, request: EraseRequest) -> Erased:
        """Remove memories and all that was derived from them; a preview unless `confirm`."""
        parts = self.parts
        parts.flush()
        refused = parts.spool.refused(request)
        if request.confirm:
            with reaching_files(parts.wikis, request) as warnings:
                result = erase(parts.graph, parts.capture.seal, request)
            parts.profiles.refresh(request.space)
            for path in refused:
                path.unlink()
            result.warnings += warnings + parts.backups.erase(request)
            result.warnings += parts.indexing.wait(Awaited(space=request.space)).obstacles
            result.warnings += [erased_bytes_notice(parts.settings)] * bool(result.memories)
        else:
            result = erase(parts.graph, parts.capture.seal, request)
            if request.everything:
                result.warnings.append("The space goes from the backups too, so no restore will bring it back.")
        result.spooled = len(refused)
        return result

    def _decide_aside(self, request: RejectRequest, is_approved: bool) -> Decision | None:
        """On what is no fact yet: a claim in the journal, a held memory, or a change to a knob."""
        space, token, decisions = request.space, request.token, self._decisions(request.space)
        if token.startswith(TUNING_TOKEN):
            return self.parts.overrides.decide(space, token, is_approved)
        if token.startswith(JOURNAL_TOKEN):
            return self.parts.journals.decide(decisions, space, token, is_approved)
        if not token.startswith(HELD_TOKEN):
            return None
        decision = decide_held(decisions, space, token, is_approved)
        self.parts.indexing.wait(Awaited(space=space))
        self.parts.profiles.refresh(space)
        return decision
