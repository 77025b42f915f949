"""The one commit path. Change claims, settle their slots again, and write what that does to the facts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Literal

from whyso.beliefs.claims import claim_from_row, claim_to_row, entity_key, slot_of
from whyso.beliefs.facts import State, reason_for
from whyso.beliefs.receipts import Alteration
from whyso.graph.connection import Row, Transaction
from whyso.language.terms import terms_of
from whyso.rules import trust
from whyso.rules.beliefs import Belief, settle
from whyso.rules.claims import UNBELIEVED, Claim
from whyso.rules.identity import fact_id, space_key

Link = Literal["contradicts", "outdates", "disputes", "repeats"]
_Value = tuple[str, str, str | None, str | None]  # a claim's slot, its value's key, what it replaces, and its fact

_DECIDED = frozenset(("retracted_as", "permanent", "archived", "compatible", "helpful", "unhelpful", "valid_to"))


class Settlement:
    """Use it inside `Graph.write`, and end with `commit`."""

    def __init__(self, transaction: Transaction, space: str, by: str) -> None:
        self.transaction = transaction
        self.space = space
        self.by = by
        self.fact_of: dict[str, str] = {}  # by claim, after `commit`
        self.revived: dict[str, State] = {}  # the replaced facts that `commit` made current, as they stood before
        self.trail: list[Alteration] = []  # all that an undo would have to take back
        self._slots: set[str] = set()
        self._changed: list[Claim] = []
        self._erased: set[str] = set()

    def add(self, claims: Sequence[Claim]) -> list[Claim]:
        """Returns them in the slots that they landed in, which differ where a subject is an alias."""
        if not claims:
            return []
        merged = self.transaction.run("beliefs/canonical", ids=list({claim.subject for claim in claims}))
        canonical = {row["id"]: row["canonical"] for row in merged}
        placed = [replace(c, slot=slot_of(canonical.get(c.subject, c.subject), c.topic)) for c in claims]
        self.transaction.run("beliefs/add_claims", space=self.space, claims=list(map(claim_to_row, placed)))
        self._changed += placed
        self.trail += [Alteration(claim.id, "retracted_as", UNBELIEVED, None) for claim in placed]
        for claim in (claim for claim in placed if claim.contradicts):
            for other in self.claims_in(claim.linked_slots):
                if other.id in claim.contradicts:
                    self.update(other, linked_slots=sorted({*other.linked_slots, claim.slot}))
        return placed

    def update(self, claim: Claim, **marks: object) -> None:
        self.transaction.run("beliefs/update_claims", changes=[{"id": claim.id, **marks}])
        self._changed.append(claim)
        if decided := _DECIDED.intersection(marks):
            stored = claim_to_row(claim)
            self.trail += [Alteration(claim.id, name, stored[name], marks[name]) for name in sorted(decided)]

    def set_retracted(self, memory: str, is_retracted: bool) -> None:
        """Of the memory alone, and not its claims."""
        now = self.transaction.now().isoformat()
        if self.transaction.run("decide/set_retracted", id=memory, is_retracted=is_retracted, now=now):
            self.trail.append(Alteration(memory, "is_retracted", not is_retracted, is_retracted))

    def note_stored(self, memory: str) -> None:
        """It was stored for this decision, and so goes if that is undone."""
        self.trail.append(Alteration(memory, "is_retracted", True, False))

    def link(self, how: Link, pairs: Sequence[tuple[Claim, Claim]]) -> None:
        """Record how the first claim of each pair bears on the second. Their slots are settled together from now on."""
        marks: dict[str, dict[str, set[str]]] = {}
        for claim, other in pairs:
            for one, its_partner in ((claim, other), (other, claim)):
                mark = marks.setdefault(one.id, {how: {*getattr(one, how)}, "linked_slots": {*one.linked_slots}})
                mark["linked_slots"].add(its_partner.slot)
                self.touch([one.slot])
            marks[claim.id][how].add(other.id)
        changes = [{"id": claim, **{name: sorted(ids) for name, ids in mark.items()}} for claim, mark in marks.items()]
        self.transaction.run("beliefs/update_claims", changes=changes)

    def touch(self, slots: Iterable[str], erased_claims: Iterable[str] = ()) -> None:
        self._slots.update(slots)
        self._erased.update(erased_claims)

    def claims_in(self, slots: Collection[str]) -> list[Claim]:
        return _as_settled(self.transaction.run("beliefs/claims", slots=list(slots)))

    def claims_linked_to(self, slots: Collection[str]) -> list[Claim]:
        claims: list[Claim] = []
        read, unread = set(slots), set(slots)
        while unread:
            claims += self.claims_in(unread)
            unread = {slot for claim in claims for slot in claim.linked_slots} - read
            read |= unread
        return claims

    def commit(self) -> list[str]:
        """The ids of the facts that changed."""
        if not self._slots and not self._changed:
            return []
        near = self._near_the_changed()
        # A claim that is linked, or that allows one value only, needs all of its slot.
        self._slots |= {c.slot for c in (*self._changed, *near) if c.linked_slots or c.cardinality != "many"}
        claims = self.claims_linked_to(self._slots)
        self._slots |= {slot for claim in claims for slot in claim.linked_slots}
        claims += (near := [claim for claim in near if claim.slot not in self._slots])
        partly = {"other_slots": list({claim.slot for claim in near}), "claims": [claim.id for claim in near]}
        rows = self.transaction.run("beliefs/states", slots=list(self._slots), **partly)
        before = {row["id"]: State.model_validate_json(row["state"]) for row in rows}
        ids = _identify([belief for group in _groups(claims) for belief in settle(group)])
        after = {fact: (_state(belief, ids), belief) for belief, fact in ids.items()}
        changed = {fact: new for fact, new in after.items() if new[0] != before.get(fact)}
        ungrounded = {fact: state for fact, state in before.items() if fact not in after}
        self.revived = {f: before[f] for f, (new, _) in changed.items() if f in before and _is_revived(before[f], new)}

        self._write(changed, ungrounded, before)
        self.fact_of = {c.id: fact for belief, fact in ids.items() for c in (*belief.claims, *belief.echoes)}
        moved = [{"id": c.id, "fact": self.fact_of[c.id]} for c in claims if self.fact_of.get(c.id, c.fact) != c.fact]
        if moved:
            self.transaction.run("beliefs/update_claims", changes=moved)
        return list(changed)

    def _near_the_changed(self) -> list[Claim]:
        """All that the changed claims can bear on, however indirectly. One more like costs the same among thousands."""
        found: dict[str, Claim] = {}
        asked: set[_Value] = set()
        frontier = self._changed
        while new := {(c.slot, c.value_key, c.replaces, c.fact) for c in frontier if c.cardinality == "many"} - asked:
            asked |= new
            near = _as_settled(self.transaction.run("beliefs/near", **_sought(new)))
            frontier = [claim for claim in near if claim.id not in found and claim not in self._changed]
            found |= {claim.id: claim for claim in near}
        return list(found.values())

    def retire_revived(self) -> list[str]:
        """After `commit`: each keeps the end that its successor had given it. Returns their ids."""
        retired: list[str] = []
        while self.revived:
            ends = {
                claim: old.valid_to or self.transaction.now() for old in self.revived.values() for claim in old.claims
            }
            changes = [{"id": claim, "valid_to": end.isoformat()} for claim, end in ends.items()]
            self.transaction.run("beliefs/update_claims", changes=changes)
            self.trail += [Alteration(each["id"], "valid_to", None, each["valid_to"]) for each in changes]
            retired += self.revived
            self.commit()
        return retired

    def _write(
        self, changed: dict[str, tuple[State, Belief]], ungrounded: dict[str, State], before: dict[str, State]
    ) -> None:
        erased = [fact for fact, state in ungrounded.items() if self._erased.intersection(state.claims)]
        rows = [_fact_row(fact, state, before.get(fact), belief.wording) for fact, (state, belief) in changed.items()]
        rows += [
            _fact_row(fact, state.model_copy(update=_WITHDRAWN), state, None)
            for fact, state in ungrounded.items()
            if fact not in erased and not state.withdrawn
        ]
        run = self.transaction.run
        if erased:
            run("beliefs/delete_facts", space=self.space, ids=erased)
        if rows:
            now = self.transaction.now().isoformat()
            run(
                "beliefs/write_facts",
                space=self.space,
                space_key=space_key(self.space),
                facts=rows,
                now=now,
                by=self.by,
            )
        if changed:
            run("beliefs/write_edges", space=self.space, facts=[_edge_row(f, *new) for f, new in changed.items()])


_SHOWN = {"slot", "status", "standing", "trust", "authority", "witnesses", "claims", "kind", "project"}
_WITHDRAWN = {"withdrawn": True, "status": "retracted", "superseded_by": None, "replaces": [], "rivals": []}


def _sought(values: set[_Value]) -> Row:
    of_slot = defaultdict(list)
    for slot, key, replaces, _ in values:
        of_slot[slot].append({"terms": key.split(), "replaces": replaces.split() if replaces else None})
    return {
        "slots": [
            {"id": s, "values": own, "means_any": not all(v["terms"] for v in own)} for s, own in of_slot.items()
        ],
        "terms": list({term for _, key, replaces, _ in values for term in f"{key} {replaces or ''}".split()}),
        "facts": [fact for *_, fact in values if fact],
    }


def _as_settled(rows: list[Row]) -> list[Claim]:
    return [
        claim_from_row(row | {"subject": subject or row["subject"], "speaker": speaker or row.get("speaker")})
        for row, subject, speaker in rows[0]["claims"]
    ]


def _is_revived(old: State, new: State) -> bool:
    return old.status == "superseded" and new.status not in ("superseded", "retracted") and new.valid_to is None


def _groups(claims: Sequence[Claim]) -> Iterable[list[Claim]]:
    """Each slot's claims, together with those of the slots that they are linked to."""
    leader: dict[str, str] = {}

    def lead(slot: str) -> str:
        while slot in leader:
            slot = leader[slot]
        return slot

    for claim in claims:
        for slot in claim.linked_slots:
            if lead(slot) != lead(claim.slot):
                leader[lead(slot)] = lead(claim.slot)
    groups = defaultdict(list)
    for claim in claims:
        groups[lead(claim.slot)].append(claim)
    return groups.values()


def _identify(beliefs: Sequence[Belief]) -> dict[Belief, str]:
    """A fact keeps its id while it keeps the claim that founded it, or failing that any of its claims."""
    ids: dict[Belief, str] = {}
    taken: set[str] = set()

    def assign(belief: Belief, wanted: Iterable[str | None]) -> None:
        if belief not in ids and (free := next((fact for fact in wanted if fact and fact not in taken), None)):
            ids[belief] = free
            taken.add(free)

    live = [belief for belief in beliefs if belief.status != "retracted"]
    for belief in live:
        assign(belief, (claim.fact for claim in belief.claims if claim.fact == fact_id(claim.id)))
    for belief in live:
        assign(belief, (claim.fact for claim in belief.claims))
    for belief in beliefs:  # a retracted claim of a fact that lives on makes no fact of its own
        assign(belief, [belief.claims[0].retracted_as])
    for belief in live:
        assign(belief, (fact_id(belief.claims[0].id + "'" * tries) for tries in range(len(beliefs) + 1)))
    return ids


def _state(belief: Belief, ids: dict[Belief, str]) -> State:
    wording = belief.wording
    return State(
        slot=wording.slot,
        status=belief.status,
        standing=trust.standing_of(belief.claims, is_contested=belief.status == "contested"),
        trust=trust.trust_of(belief.claims),
        authority=trust.authority_of(belief.claims),
        witnesses=trust.witnesses(belief.claims),
        valid_from=belief.valid_from,
        valid_to=belief.valid_to,
        claims=list(dict.fromkeys(claim.id for claim in (wording, belief.as_said, *belief.claims))),
        superseded_by=ids[belief.successor] if belief.successor else None,
        replaces=[ids[predecessor] for predecessor in belief.predecessors],
        rivals=[ids[rival] for rival in belief.rivals],
        kind=wording.kind or "other",
        project=wording.project if all(claim.project for claim in belief.claims) else None,
        due=wording.due,
    )


def _fact_row(fact: str, state: State, before: State | None, wording: Claim | None) -> Row:
    shown = state.model_dump(include=_SHOWN)
    words = {}
    if wording:
        words = {"text": wording.text, "subject": wording.subject_name, "predicate": wording.predicate}
        words |= {"value": wording.value, "terms": " ".join(terms_of(wording.text))}
    return {
        "id": fact,
        "wording": words,
        "standing": shown | {"state": state.model_dump_json()},
        "valid_from": state.valid_from and state.valid_from.isoformat(),
        "valid_to": state.valid_to and state.valid_to.isoformat(),
        "is_retired": state.status in ("superseded", "retracted"),
        "reason": reason_for(before, state),
        "has_new_evidence": before is None or not set(state.claims) <= set(before.claims),
    }


def _edge_row(fact: str, state: State, belief: Belief) -> Row:
    spans = {(claim.memory, claim.start, claim.end): claim.quote for claim in belief.claims}
    return {
        "id": fact,
        "subject": belief.wording.subject,
        "subject_name": belief.wording.subject_name,
        "subject_key": entity_key(belief.wording.subject_name),
        "evidence": [{"memory": m, "start": start, "end": end, "quote": q} for (m, start, end), q in spans.items()],
        "replaces": state.replaces,
        "rivals": state.rivals,
    }
