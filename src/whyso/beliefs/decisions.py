"""The acts on a belief, from approving to undoing: one state machine, open to decided, once, with a receipt."""

import shlex
import uuid
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import timedelta

from whyso.beliefs.claims import THE_USER, entity_id_of
from whyso.beliefs.facts import BELIEVED, Facts, View, resolve_id
from whyso.beliefs.receipts import Alteration, Details, latest_tries, receipt_id, with_trail, write_receipt
from whyso.beliefs.review import open_reviews
from whyso.beliefs.settlement import Settlement
from whyso.beliefs.undoing import alter, claims_quoting, find_receipt, inferred_from, retract, take_back
from whyso.graph.connection import Graph, Row, Transaction
from whyso.language.statements.keys import key_of
from whyso.model.decisions import Decision, ForgetRequest, ReviewItem
from whyso.model.errors import InvalidInputError, NotFoundError, PermissionDeniedError
from whyso.model.home import Caller
from whyso.model.initiative import REACTIONS
from whyso.model.text import DEFAULT_SPACE
from whyso.rules.claims import Claim
from whyso.rules.identity import digest

_A_MOMENT = timedelta(microseconds=1)
_DONE = {"approve": "approved", "approve_both": "approved for both sides", "reject": "rejected"}
_DONE |= {reaction: f"called {reaction.replace('_', ' ')}" for reaction in REACTIONS}
_OF_THE_WORDS = ("id", "text", "memory", "start", "end", "quote", "method", "authority")
# A rewording changes nothing else, and brings no marks of its own.
_BARE: Row = dict.fromkeys(("change", "tentative", "overrides", "permanent", "archived", "is_late"), False)
_BARE |= dict.fromkeys(("outdates", "contradicts", "disputes", "repeats", "inherits"), ()) | {
    "helpful": 0,
    "unhelpful": 0,
}
_BARE |= {"replaces": None, "trust": None}


class Decisions:
    def __init__(self, graph: Graph, space: str, caller: Caller, on_change: Callable[[str], None]) -> None:
        self._on_change = on_change
        self._graph = graph
        self._space = space
        self._caller = caller

    def approve(self, token: str, both: bool) -> Decision:
        about: list[str] = []

        def apply(settlement: Settlement) -> None:
            item = self._review_item(settlement, token)
            about.append(item.proposal.id)
            proposal, own = self._claims(settlement, item.proposal.id), f"c_{digest(token, uuid.uuid4().hex)}"
            if item.against is None:
                if both:
                    raise InvalidInputError(f"{token} is not a contest, so it has no second side.")
                if item.kind == "insight":
                    settlement.add([replace(proposal[0], id=own, authority="owner")])
                else:
                    settlement.update(proposal[0], permanent=True)
            elif both:
                others = [claim.id for claim in self._claims(settlement, item.against.id)]
                for claim in proposal:
                    settlement.update(claim, compatible=[*claim.compatible, *others])
            else:
                endorsed = replace(proposal[0], id=own, valid_from=item.proposal.valid_from)
                self._overrule(settlement, endorsed, self._claims(settlement, item.against.id))

        return self.decide(token, "approve_both" if both else "approve", about, apply)

    def reject(self, token: str) -> Decision:
        about: list[str] = []

        def apply(settlement: Settlement) -> None:
            item = self._review_item(settlement, token)
            about.append(item.proposal.id)
            if item.kind != "promotion":  # declining a promotion changes nothing but the receipt
                retract(settlement, self._claims(settlement, item.proposal.id, with_echoes=True))

        return self.decide(token, "reject", about, apply)

    def correct(self, fact: str, key: str, correction: Claim) -> Decision:
        def apply(settlement: Settlement) -> None:
            self.require_current(fact, settlement.transaction)
            wrong = self._claims(settlement, fact)
            self._overrule(settlement, _on_the_topic_of(wrong[0], correction), wrong)
            settlement.note_stored(correction.memory)

        return self.decide(key, "correct", [fact], apply)

    def reword(self, fact: str, key: str, words: Claim) -> Decision:
        """The same belief, with its evidence, kind, project and dates, in the owner's words."""

        def apply(settlement: Settlement) -> None:
            self.require_current(fact, settlement.transaction)
            held = self._claims(settlement, fact)
            said = {name: getattr(words, name) for name in _OF_THE_WORDS}
            rewords = tuple(sorted({each for claim in held for each in (claim.id, *claim.rewords)}))
            # It repeats the words that it rewords, so it must be erased with them.
            context = tuple({*held[0].context, held[0].memory})
            settlement.add([replace(held[0], **said | _BARE, rewords=rewords, context=context)])
            settlement.transaction.run("derived/rest_on", id=words.memory, shown=list(context), cited=[])
            settlement.note_stored(words.memory)

        return self.decide(key, "reword", [fact], apply)

    def pin(self, prefix: str, is_pinned: bool) -> Decision:
        fact = self.fact_id(prefix)

        def apply(settlement: Settlement) -> None:
            self.require_current(fact, settlement.transaction)
            for claim in self._claims(settlement, fact):
                settlement.update(claim, permanent=is_pinned, archived=claim.archived and not is_pinned)

        return self.decide(f"pin {uuid.uuid4()}", "pin" if is_pinned else "unpin", [fact], apply)

    def feedback(self, prefix: str, helpful: bool, key: str | None, edge_penalty: float) -> Decision:
        """It moves a fact's trust. Unhelpful also weakens the edges that last brought the item into Related Memory."""
        item, action = resolve_id(self._graph, self._space, prefix), "helpful" if helpful else "unhelpful"

        def apply(settlement: Settlement) -> None:
            if item.startswith("f_"):
                claim = self._claims(settlement, item)[0]
                if self._caller != "owner" and not helpful and (claim.authority == "owner" or claim.permanent):
                    raise PermissionDeniedError("Only the owner may lower trust in the owner's own word.")
                settlement.update(claim, **{action: getattr(claim, action) + 1})
            for row in () if helpful else settlement.transaction.run("ledger/lower", space=self._space, item=item):
                alter(settlement, Alteration(row["edge"], "weight", 1.0, 1 - edge_penalty))

        return self.decide(f"feedback {item} {key or uuid.uuid4()}", action, [item], apply)

    def forget(self, request: ForgetRequest, is_taken_back: bool = False) -> Decision:
        """`is_taken_back` means that whoever said it has unsaid it, which needs no permission."""
        item = resolve_id(self._graph, self._space, request.id)
        if request.retire_earlier and self._caller != "owner":
            raise PermissionDeniedError("Only the owner may retire what a forgotten fact had replaced.")

        def apply(settlement: Settlement) -> Details:
            transaction = settlement.transaction
            if item.startswith("f_"):
                claims = self._claims(settlement, item, with_echoes=True)
            else:
                claims = claims_quoting(transaction, [item])
                if self._caller != "owner" and transaction.run("decide/is_the_owners", id=item):
                    raise PermissionDeniedError("Only the owner may forget the owner's entry.")
                settlement.set_retracted(item, True)
            if not is_taken_back:
                self._check_may_forget(Facts(transaction, self._space).load(c.fact for c in claims if c.fact))
            retract(settlement, claims + inferred_from(transaction, item))
            return {"taken_back": is_taken_back}

        return self.decide(f"forget {item}", "forget", [item], apply, request.dry_run, request.retire_earlier)

    def undo(self, prefix: str) -> Decision:
        """Bring back what was forgotten, or else forget what replaced it."""
        item = resolve_id(self._graph, self._space, prefix)

        def apply(settlement: Settlement) -> None:
            transaction = settlement.transaction
            if not (retracted := transaction.run("decide/retracted_by", space=self._space, id=item)):
                self._reinstate(settlement, item, prefix)
            elif receipt := retracted[0]["receipt"]:
                take_back(settlement, receipt)
            else:
                cause = "That was not forgotten, but went with the words that it was drawn from, or awaits review."
                raise InvalidInputError(cause, "If it holds, say it again.")

        return self.decide(f"undo {uuid.uuid4()}", "undo", [item], apply)

    def take_back(self, receipt: Row) -> Decision:
        """Undo the decision that left this receipt."""

        def apply(settlement: Settlement) -> None:
            if find_receipt(settlement.transaction, self._space, receipt["id"])["is_undone"]:
                raise InvalidInputError("That has been undone already.")
            take_back(settlement, receipt)

        return self.decide(f"take back {receipt['id']}", "take_back", receipt["about"] or [], apply)

    def _reinstate(self, settlement: Settlement, item: str, prefix: str) -> None:
        facts = Facts(settlement.transaction, self._space)
        if not (view := facts.get(item)) or not view.state.superseded_by:
            hint = "`whyso undo` lists what can be undone."
            raise InvalidInputError(f"{prefix} was neither forgotten nor replaced.", hint)
        own = set(view.state.claims)
        while view := facts.get(view.state.superseded_by):
            # If the noticer only took it for a change, both were said, and both stand.
            if guessed := [claim for claim in self._claims(settlement, view.id) if own & set(claim.outdates)]:
                for claim in guessed:
                    settlement.update(claim, compatible=[*claim.compatible, *own])
                return
            retract(settlement, self._claims(settlement, view.id, with_echoes=True))

    def fact_id(self, prefix: str) -> str:
        fact = resolve_id(self._graph, self._space, prefix)
        if not fact.startswith("f_"):
            raise InvalidInputError(
                f"{prefix} is a memory, and this needs a fact.", f"`whyso why {prefix}` shows its facts."
            )
        return fact

    def is_current(self, fact: str, transaction: Transaction | None = None) -> bool:
        facts = Facts(transaction or self._graph, self._space)
        view = facts.get(fact)
        return view is not None and facts.status(view) in BELIEVED

    def require_current(self, fact: str, transaction: Transaction | None = None) -> None:
        if not self.is_current(fact, transaction):
            raise InvalidInputError(f"{fact} is no longer believed.", f"`whyso history {fact}` shows what is.")

    def decide(
        self,
        key: str,
        action: str,
        about: list[str],
        apply: Callable[[Settlement], Details | None],
        dry_run: bool = False,
        retire_earlier: bool = False,
    ) -> Decision:
        def once(transaction: Transaction) -> Decision:
            own_key, earlier = latest_tries(transaction, self._space, [key])[key]
            receipt = receipt_id(self._space, own_key)
            if earlier:
                if earlier != action:
                    where = f" --space {shlex.quote(self._space)}" * (self._space != DEFAULT_SPACE)
                    remedy = f"`whyso undo {receipt}{where}` takes that back."
                    raise InvalidInputError(f"That was already {_DONE.get(earlier, earlier)}.", remedy)
                return Decision(outcome="already_applied", receipt=receipt, changed=[])
            settlement = Settlement(transaction, self._space, f"{self._caller}:{action}")
            details = apply(settlement) or {}
            changed = settlement.commit()
            changed += settlement.retire_revived() if retire_earlier else []
            touched = list(dict.fromkeys(about + changed))
            details = {**details, **with_trail(settlement.trail)}
            write_receipt(transaction, self._space, own_key, self._caller, action, touched, details)
            facts = Facts(transaction, self._space)
            return Decision(
                outcome="previewed" if dry_run else "applied",
                receipt=receipt,
                changed=facts.records(changed),
                current_again=facts.records(fact for fact in settlement.revived if fact not in about),
            )

        decision = self._graph.write(self._space, once, roll_back=dry_run)
        if decision.outcome == "applied":
            self._on_change(self._space)
        return decision

    def _review_item(self, settlement: Settlement, token: str) -> ReviewItem:
        for item in open_reviews(Facts(settlement.transaction, self._space)):
            if item.token == token:
                return item
        raise NotFoundError(f"Nothing in the space {self._space} awaits that token.", "`whyso review` lists what does.")

    def _claims(self, settlement: Settlement, fact: str, with_echoes: bool = False) -> list[Claim]:
        if not (view := Facts(settlement.transaction, self._space).get(fact)):
            raise NotFoundError(f"{fact} is no longer a fact of its own.")
        claims = {claim.id: claim for claim in settlement.claims_linked_to([view.state.slot]) if claim.fact == fact}
        own = [claims.pop(claim) for claim in view.state.claims if claim in claims]
        return sorted(own, key=lambda claim: bool(claim.rewords)) + list(claims.values()) * with_echoes

    def _overrule(self, settlement: Settlement, claim: Claim, losers: Sequence[Claim]) -> None:
        """The ruling is itself a claim, said after all that it rules on."""
        now = max([self._graph.now(), *(each.said_at for each in (claim, *losers) if each.said_at)])
        ruling = replace(
            claim,
            authority="owner",
            method="explicit",
            speaker=entity_id_of(self._space, THE_USER),
            said_at=now + _A_MOMENT,
            overrides=True,
            tentative=False,
            permanent=any(loser.permanent for loser in losers),
            contradicts=tuple(loser.id for loser in losers),
            linked_slots=tuple({loser.slot for loser in losers}),
            archived=False,
            helpful=0,
            unhelpful=0,
        )
        settlement.add([ruling])

    def _check_may_forget(self, views: Sequence[View]) -> None:
        """An agent could win a contest by forgetting the other side, or bring back what was corrected."""
        for view in views if self._caller != "owner" else ():
            state = view.state
            is_the_owners = state.authority == "owner" or state.standing == "permanent"
            if is_the_owners or ((state.status == "contested" or state.replaces) and state.authority != "assistant"):
                raise PermissionDeniedError(
                    f"Only the owner may forget {view.short_id}: it is the owner's word, contested, or a correction.",
                    f"Ask them to run `whyso forget {view.short_id}`.",
                )


def _on_the_topic_of(wrong: Claim, correction: Claim) -> Claim:
    """A correction that the rules cannot read, such as "No, it is 9920", gives a new value for the same thing."""
    if correction.predicate or not wrong.predicate:
        return correction
    same = {name: getattr(wrong, name) for name in ("subject", "subject_name", "topic", "predicate", "family")}
    return replace(correction, **same, value_key=key_of(correction.text), negated=False)
