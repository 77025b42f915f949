"""The owner's say. An agent may give feedback, and forget what is neither contested nor the owner's word."""

from whyso.beliefs.erasure import erase
from whyso.beliefs.receipts import acts_in, changes_in
from whyso.beliefs.review import open_reviews
from whyso.beliefs.undoing import find_receipt, looks_like_a_receipt
from whyso.engine.access import MethodGroup, for_any_token, for_the_owner
from whyso.engine.upkeep import erased_bytes_notice
from whyso.handoffs.offloads import erase_offloads
from whyso.ingest.held import HELD_TOKEN, decide_held, drawn_from, held_in
from whyso.ingest.indexing import Awaited
from whyso.model.decisions import (
    ApproveRequest,
    CorrectRequest,
    Decision,
    Erased,
    EraseRequest,
    FeedbackRequest,
    ForgetRequest,
    PinRequest,
    RejectRequest,
    Review,
    UndoRequest,
)
from whyso.model.journal import Changes
from whyso.model.learning import TUNING_TOKEN
from whyso.model.offloads import HANDLE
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
        return self._indexed(request.space, self._remembering().correct(request, self._decisions(request.space)))

    @for_the_owner
    def reword(self, request: CorrectRequest) -> Decision:
        """Give a fact better words. It keeps its id, its evidence and its history."""
        return self._indexed(request.space, self._remembering().reword(request, self._decisions(request.space)))

    @for_the_owner
    def pin(self, request: PinRequest) -> Decision:
        """Make a fact permanent: it leads its part of the profile, and nothing but the owner replaces it."""
        return self._decisions(request.space).pin(request.id, request.pinned)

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
        """What `undo` can take back: what agents have forgotten or replaced, and the owner's latest acts."""
        graph = self.parts.graph
        return Changes(changes=changes_in(graph, request.space), acts=acts_in(graph, request.space))

    @for_the_owner
    def undo(self, request: UndoRequest) -> Decision:
        """Take back the act that left a receipt. Given an id, bring back what was forgotten or replaced."""
        space, decisions = request.space, self._decisions(request.space)
        if not looks_like_a_receipt(request.id):
            return decisions.undo(request.id)
        receipt = find_receipt(self.parts.graph, space, request.id)
        if receipt["reason"].startswith("tuning_"):
            return self.parts.overrides.take_back(space, receipt)
        return self._indexed(space, decisions.take_back(receipt))

    @for_the_owner
    def erase(self, request: EraseRequest) -> Erased:
        """Remove memories and all that was derived from them; a preview unless `confirm`."""
        handles = [each for each in request.ids if each.startswith(HANDLE)]
        rest = request.model_copy(update={"ids": [each for each in request.ids if each not in handles]})
        erase_offloads(self.parts.graph, request.model_copy(update={"confirm": False}), handles)  # all or nothing
        result = Erased(erased=request.confirm, memories=0, facts=0) if handles and not rest.ids else self._erase(rest)
        result.offloads = erase_offloads(self.parts.graph, request, handles)
        if request.confirm and (result.memories or result.offloads):
            result.warnings += (
                self.parts.hindsight.retract_now(request.space) + self._register(request.space).withdraw()
            )
            result.warnings.append(erased_bytes_notice(self.parts.settings))
        return result

    def _erase(self, request: EraseRequest) -> Erased:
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
        else:
            result = erase(parts.graph, parts.capture.seal, request)
            if request.everything:
                result.warnings.append("The space goes from the backups too, so no restore will bring it back.")
        result.spooled = len(refused)
        return result

    def _indexed(self, space: str, decision: Decision) -> Decision:
        """A fact has its kind, and so its place in the profile, only once it has been read."""
        self.parts.indexing.catch_up(space)  # with the words of a correction
        self.parts.indexing.wait(Awaited([fact.id for fact in decision.changed]))
        self.parts.profiles.refresh(space)
        return decision

    def _decide_aside(self, request: RejectRequest, is_approved: bool) -> Decision | None:
        """On what is no fact yet: a claim in the journal, a held memory, or a change to a knob."""
        space, token, decisions = request.space, request.token, self._decisions(request.space)
        if token.startswith(TUNING_TOKEN):
            return self.parts.overrides.decide(space, token, "approved" if is_approved else "rejected")
        if token.startswith(JOURNAL_TOKEN):
            return self.parts.journals.decide(decisions, space, token, is_approved)
        if not token.startswith(HELD_TOKEN):
            return None
        decision, released = decide_held(decisions, space, token, is_approved)
        self.parts.indexing.wait(Awaited(space=space))
        if released:
            decision.changed = drawn_from(self._facts(space), released)
        self.parts.profiles.refresh(space)
        return decision
