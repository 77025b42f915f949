"""Overrides of recall's knobs, from proposal to rollback. Each step has a receipt."""

import uuid
from collections.abc import Callable
from time import monotonic

from whyso.beliefs.receipts import receipt_id, write_receipt
from whyso.graph.connection import Graph, Queries, Row, Transaction
from whyso.model.decisions import Decision
from whyso.model.errors import InvalidInputError, NotFoundError
from whyso.model.learning import TUNING_TOKEN, Comparison, KnobName, TryRequest, Tuning, TuningState
from whyso.model.settings import Settings
from whyso.rules.identity import digest
from whyso.rules.learning import KNOBS

_FRESH_SECONDS = 30  # for what another replica has changed
_MOST_CACHED = 5000
_COMES_FROM: dict[TuningState, tuple[TuningState, ...]] = {
    "approved": ("proposed",),
    "rejected": ("proposed", "approved"),
    "testing": ("approved",),
    "undone": ("testing", "kept"),
}


def tunings_of(graph: Queries, space: str) -> list[Tuning]:
    return [Tuning.model_validate_json(row["record"]) for row in graph.run("tune/all", space=space)]


def proposed(graph: Queries, knob: KnobName, was: float, value: float, replay: Comparison | None = None) -> Tuning:
    token = f"{TUNING_TOKEN}{uuid.uuid4().hex[:10]}"
    return Tuning(token=token, knob=knob, was=was, value=value, state="proposed", at=graph.now(), replay=replay)


def save(transaction: Transaction, space: str, tuning: Tuning, state: TuningState, by: str) -> Tuning:
    now, before = transaction.now(), tuning.state
    if is_a_step := state != tuning.state or state == "proposed":
        tuning = tuning.model_copy(update={"state": state, "at": now})
    fields = tuning.model_dump(include={"knob", "was", "value", "state"}) | {"record": tuning.model_dump_json()}
    transaction.run("tune/save", id=tuning.token, space=space, fields=fields, now=now.isoformat())
    if is_a_step:
        target = {"target": [tuning.knob, str(tuning.value)], "rollback": [tuning.knob, str(tuning.was)]}
        target |= {"before": [before]}
        write_receipt(transaction, space, _key_of(tuning), by, f"tuning_{state}", [tuning.token], target)
    return tuning


def _key_of(step: Tuning) -> str:
    return f"{step.token} {step.state} {step.at.isoformat()}"


def with_values(settings: Settings, values: dict[KnobName, float]) -> Settings:
    changed = {str(knob): type(getattr(settings, knob))(value) for knob, value in values.items()}
    return settings.model_copy(update=changed) if changed else settings


class Overrides:
    def __init__(self, graph: Graph, settings: Settings) -> None:
        self._graph = graph
        self._settings = settings
        self._cached: dict[str, tuple[float, list[Tuning]]] = {}

    def settings_for(self, space: str, session: str | None = None) -> tuple[Settings, str | None]:
        """With the tuning that is being tested, if this conversation is in the half that gets it."""
        if monotonic() > (cached := self._cached.get(space, (0, [])))[0]:
            if len(self._cached) > _MOST_CACHED:
                self._cached.clear()
            cached = self._cached[space] = monotonic() + _FRESH_SECONDS, tunings_of(self._graph, space)
        testing = (each for each in cached[1] if each.state == "testing" and session)
        tested = next((each for each in testing if int(digest(each.token, session), 16) % 2), None)
        values = {each.knob: each.value for each in cached[1] if each.state == "kept" or each is tested}
        return with_values(self._settings, values), tested.token if tested else None

    def refresh(self, space: str) -> None:
        self._cached.pop(space, None)

    def decide(self, space: str, token: str, state: TuningState) -> Decision:
        is_new = self._named(self._graph, space, token).state != state
        receipt = receipt_id(space, _key_of(self.move(space, token, state)))
        return Decision(outcome="applied" if is_new else "already_applied", receipt=receipt, changed=[])

    def take_back(self, space: str, receipt: Row) -> Decision:
        """An answer to a proposal, if nothing has happened to that since."""

        def step(transaction: Transaction) -> Tuning:
            tuning = self._named(transaction, space, receipt["about"][0])
            is_an_answer = {tuning.state, *(receipt["before"] or ["unknown"])} <= {"proposed", "approved", "rejected"}
            if receipt["id"] != receipt_id(space, _key_of(tuning)) or not is_an_answer:
                raise InvalidInputError("Only the latest answer to a proposal can be undone.", "See `whyso tuning`.")
            return save(transaction, space, tuning, receipt["before"][0], "owner")

        undone = self._changing(space, step)
        return Decision(outcome="applied", receipt=receipt_id(space, _key_of(undone)), changed=[])

    def move(self, space: str, token: str, state: TuningState) -> Tuning:
        def step(transaction: Transaction) -> Tuning:
            tuning = self._named(transaction, space, token)
            if tuning.state not in (state, *_COMES_FROM[state]):
                remedy = f"Approve it first: whyso approve {token}" if state == "testing" else None
                cause = f"{token} is {tuning.state.replace('_', ' ')}, so nothing was changed."
                raise InvalidInputError(cause, remedy if tuning.state == "proposed" else None)
            return self._save(transaction, space, tuning, state)

        return self._changing(space, step)

    def try_out(self, request: TryRequest) -> Tuning:
        """The owner's own value, which is tested like any other."""
        if not (bounds := KNOBS[request.knob]).least <= request.value <= bounds.most:
            raise InvalidInputError(f"{request.knob} can be from {bounds.least:g} to {bounds.most:g}.")
        settings = self.settings_for(request.space)[0]
        value = getattr(with_values(settings, {request.knob: request.value}), request.knob)
        tuning = proposed(self._graph, request.knob, getattr(settings, request.knob), value)
        return self._changing(
            request.space, lambda transaction: self._save(transaction, request.space, tuning, "testing")
        )

    def _save(self, transaction: Transaction, space: str, tuning: Tuning, state: TuningState) -> Tuning:
        others = (each for each in tunings_of(transaction, space) if each.token != tuning.token)
        if state == "testing" and (tested := next((each for each in others if each.state == "testing"), None)):
            remedy = f"Wait for its result, or run `whyso tuning --undo {tested.token}`."
            raise InvalidInputError(f"{tested.knob} is being tested, and two tests would confuse each other.", remedy)
        return save(transaction, space, tuning, state, "owner")

    def _changing(self, space: str, work: Callable[[Transaction], Tuning]) -> Tuning:
        tuning = self._graph.write(space, work)
        self.refresh(space)
        return tuning

    @staticmethod
    def _named(graph: Queries, space: str, token: str) -> Tuning:
        if tuning := next((each for each in tunings_of(graph, space) if each.token == token), None):
            return tuning
        raise NotFoundError(f"There is no tuning {token} in the space {space}.", "`whyso tuning` lists them.")
