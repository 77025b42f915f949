"""A job's lease, kept in Neo4j, so that two schedulers never run it at once."""

from datetime import datetime, timedelta

from whyso.graph.connection import Queries
from whyso.model.errors import UnavailableError
from whyso.model.reflection import JobOutcome, JobRun

_LENGTH = timedelta(minutes=10)


class LeaseLostError(UnavailableError):
    def __init__(self) -> None:
        super().__init__("The job stalled, and another scheduler took it over.")


class Lease:
    """`holder` stays the same across restarts, so a service need not wait out its own lease after a crash."""

    def __init__(self, graph: Queries, job: str, holder: str) -> None:
        self.run = ""
        self._graph = graph
        self._key = {"name": job, "holder": holder}

    def take(self, scope: str | None, interval: timedelta, only_due: bool) -> JobOutcome | None:
        """None if it was taken, or else why not."""
        now = self._graph.now()
        rows = self._graph.run(
            "reflect/take_lease",
            **self._key,
            **self._times(),
            scope=scope or "",
            only_due=only_due,
            resume_after=(now - interval).isoformat(),
            latest=(now + interval).isoformat(),  # anything later was planned by a clock that was wrong
        )
        if not rows:
            return "leased"
        self.run = rows[0]["run"]
        return "not_due" if rows[0]["is_early"] else None

    def keep(self, graph: Queries) -> None:
        """Inside a transaction, this also stops a holder that has lost it from committing."""
        if not graph.run("reflect/keep_lease", **self._key, **self._times()):
            raise LeaseLostError

    def release(self, result: JobRun, next_run: datetime | None) -> None:
        ending = {"outcome": result.outcome, "error": result.error, "next": next_run and next_run.isoformat()}
        self._graph.run("reflect/finish", **self._key, now=self._graph.now().isoformat(), **ending)

    def _times(self) -> dict[str, str]:
        now = self._graph.now()
        return {"now": now.isoformat(), "until": (now + _LENGTH).isoformat()}
