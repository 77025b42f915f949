"""Keeping a space's bank equal to its settled facts, by a ledger of copies; and asking it for advice."""

from collections import Counter
from collections.abc import Callable
from datetime import timedelta

from whyso.graph.connection import Graph, Row, Transaction
from whyso.hindsight.server import Server
from whyso.ingest.capture import Capture
from whyso.model.errors import SetupError, UnavailableError, WhysoError
from whyso.model.hindsight import Advice, AdviceRequest, Copies, Copy
from whyso.model.settings import Settings
from whyso.recall.quotes import excerpt
from whyso.reflection.task import Job, Task
from whyso.rules.framing import framed

_AT_ONCE, _IN_ONE_RUN = 10, 100
_MOST_LISTED = 200
_MOST_ADVICE, _LONGEST_ADVICE, _LONGEST_QUESTION = 5, 4000, 1000
_SWITCHES = ("retain", "retract", "recall", "reflect")


class Projection:
    def __init__(self, graph: Graph, capture: Capture, settings: Settings, left_out: Callable[[], list[str]]) -> None:
        self.job = Job(self._run, timedelta(minutes=5))
        self._graph, self._capture, self._settings = graph, capture, settings
        self._projects_left_out = left_out
        self._server = Server(settings)

    def copies(self, space: str) -> Copies:
        rows, bank = self._ask("ledger", space), self._bank(space)
        return Copies(
            bank=bank.get("name"),
            switches={name: getattr(self._settings, f"hindsight_{name}") for name in _SWITCHES},
            counts=Counter(row["state"] for row in rows),
            copies=[Copy(**row) for row in rows[:_MOST_LISTED]],
        )

    def advice(self, request: AdviceRequest) -> Advice:
        space, switch = request.space, "hindsight_reflect" if request.reflect else "hindsight_recall"
        if not getattr(self._settings, switch):
            raise SetupError(f"{switch} is off.", f"Set hindsight_url, and {switch} = true.")
        question, texts = self._capture.redact(request.question)[:_LONGEST_QUESTION], list[str]()
        if (bank := self._bank(space)) and question.strip() and request.reflect:
            if (trouble := self.retract_now(space)) or self._bank(space).get("is_unknown", True):
                raise UnavailableError(
                    "Hindsight still holds facts that no longer stand, so it was not asked.", *trouble
                )
            texts = [self._server.reflect(bank["name"], question)]
        elif bank and question.strip():
            found = self._server.recall(bank["name"], question)
            wanted = {row["id"] for row in self._ask("wanted_among", space, ids=[document for document, _ in found])}
            texts = [text for document, text in found if document in wanted][:_MOST_ADVICE]
        texts = [self._capture.redact(text) for text in texts if text.strip()]
        lines = [f'- advice: "{excerpt(text, _LONGEST_ADVICE)}"' for text in texts]
        return Advice(advice=texts, context=framed("advice from Hindsight, and no evidence", lines) if lines else "")

    def retract_now(self, space: str) -> list[str]:
        """Without waiting for the job. Returns what the owner should know."""
        cause = ""
        try:
            if self._settings.mode_of("hindsight") == "on":
                self._retract(space)
        except WhysoError as error:
            cause = f" {error.message}"
        left = len(self._ask("unwanted", space))
        return [f"Copies in Hindsight that have yet to be deleted: {left}.{cause} See `whyso hindsight`."] * bool(left)

    def _run(self, task: Task) -> None:
        settings, space = self._settings, task.space
        if task.is_dry_run:
            facts = self._unsent(space)
            task.counts.update(
                sent=len(facts), retracted=len(self._ask("unwanted", space)) * settings.hindsight_retract
            )
            task.touched.update(facts)
            return
        task.counts["retracted"] += self._retract(space, task.keep_lease)
        if self._bank(space).get("is_unknown"):  # it cannot be emptied while retraction is off
            task.is_guarded = True
            return
        for latest in self._ask("latest", space, url=settings.hindsight_url) if settings.hindsight_retain else ():
            if not self._server.has(latest["bank"], latest["id"]):
                self._ask("lost", space, bank=latest["bank"])
        facts = self._unsent(space)
        task.has_more = len(facts) > _IN_ONE_RUN
        for start in range(0, min(len(facts), _IN_ONE_RUN), _AT_ONCE):
            task.keep_lease()
            task.counts["sent"] += self._send(space, facts[start : start + _AT_ONCE])
        if settings.hindsight_retract and (
            others := {row["url"] for row in self._ask("unwanted", space)} - {settings.hindsight_url}
        ):
            raise SetupError(
                f"Copies at {min(others)} have yet to be deleted.", "Set hindsight_url to that for a while."
            )

    def _unsent(self, space: str) -> list[str]:
        rows = self._ask("unsent", space, url=self._settings.hindsight_url) if self._settings.hindsight_retain else []
        return [row["id"] for row in rows]

    def _send(self, space: str, facts: list[str]) -> int:
        def begin(transaction: Transaction) -> list[Row]:
            asked = {"space": space, "facts": facts, "url": self._settings.hindsight_url}
            return transaction.run("hindsight/begin", **self._present(), **asked)

        if copies := self._graph.write(space, begin):
            self._server.retain(copies[0]["bank"], [self._item(copy) for copy in copies])
            self._graph.run("hindsight/sent", ids=[copy["id"] for copy in copies])
        return len(copies)

    def _item(self, copy: Row) -> Row:
        context = "A settled fact from the user" + (f", in the project {copy['project']}" if copy["project"] else "")
        said = {"content": self._capture.redact(copy["text"]), "context": context, "timestamp": copy["since"]}
        return said | {"document_id": copy["id"]}

    def _retract(self, space: str, keep_going: Callable[[], None] = lambda: None) -> int:
        if not self._settings.hindsight_retract:
            return 0
        if (bank := self._bank(space)).get("is_unknown"):
            self._server.delete_bank(bank["name"])
            self._graph.run("hindsight/drop_bank", space=space)
        copies = [row for row in self._ask("unwanted", space) if row["url"] == self._settings.hindsight_url]
        for copy in copies:
            keep_going()
            self._server.delete(copy["bank"], copy["id"])
            self._ask("retracted", space, id=copy["id"], may_yet_arrive=copy["may_yet_arrive"])
        return sum(not copy["may_yet_arrive"] for copy in copies)

    def _bank(self, space: str) -> Row:
        return next(iter(self._ask("bank", space)), {})

    def _ask(self, name: str, space: str, **fields: object) -> list[Row]:
        return self._graph.run(f"hindsight/{name}", space=space, **self._present(), **fields)

    def _present(self) -> Row:
        return {"now": self._graph.now().isoformat(), "left_out": self._projects_left_out()}
