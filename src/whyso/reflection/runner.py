"""Running jobs: each under its lease, space by space, to a receipt."""

import logging
import threading
import uuid
from collections import Counter
from collections.abc import Mapping
from datetime import timedelta
from time import monotonic

from whyso.beliefs.receipts import receipt_id, write_receipt
from whyso.graph.connection import BeingRestoredError
from whyso.graph.leases import LeaseLostError, Leases
from whyso.ingest.loop import as_bug, describe, is_permanent
from whyso.model.errors import WhysoError
from whyso.model.reflection import JOB_NAMES, JobName, JobOutcome, JobRun, JobStatus, Reflected, ReflectRequest
from whyso.reflection.ledger import Ledger
from whyso.reflection.shadows import record_job
from whyso.reflection.task import PARKED, Job, Run, Task, Tools

log = logging.getLogger(__name__)

_SECONDS_TO_FINISH = 5
_LEASE_SECONDS = 600
_IN_SHADOW = timedelta(days=1)
_SOON = timedelta(minutes=1)
_AFTER_A_FAILURE = timedelta(minutes=30)
_IDLE_RECEIPTS_KEPT = timedelta(days=7)


class Reflection:
    def __init__(self, tools: Tools, jobs: Mapping[JobName, Job], ledger: Ledger, leases: Leases) -> None:
        self._tools = tools
        self._graph = tools.graph
        self._jobs = jobs
        self._ledger = ledger
        self._leases = leases
        self._mode_of = tools.settings.mode_of
        self._running = {name: threading.Lock() for name in jobs}  # threads share one holder
        self._stopping = False

    def run(self, request: ReflectRequest) -> Reflected:
        if not request.only_due:  # a scheduler can wait for the ledger to flush itself
            self._ledger.flush()
        wanted = [name for name in JOB_NAMES if name in request.jobs or not request.jobs]
        return Reflected(jobs=[self._run_job(name, request) for name in wanted])

    def run_if_due(self, name: JobName) -> Reflected:
        return self.run(ReflectRequest(jobs=[name], only_due=True))

    def stop(self) -> None:
        """No further space is begun, and the one in hand gets a moment to finish. The next run continues."""
        self._stopping = True
        deadline = monotonic() + _SECONDS_TO_FINISH
        for running in self._running.values():
            if running.acquire(timeout=max(deadline - monotonic(), 0)):
                running.release()

    def status(self) -> tuple[list[JobStatus], list[str]]:
        """Each job's times, and the causes of failures."""
        rows = {row["name"]: row for row in self._graph.run("reflect/jobs")}
        jobs = []
        for name in JOB_NAMES:
            row, enabled = rows.get(name, {}), self._mode_of(name) != "off"
            last = {key: row.get(key) for key in ("last_run", "last_outcome")}
            next_run = (row.get("next_run") or self._graph.now()) if enabled else None
            jobs.append(JobStatus.model_validate({"name": name, "enabled": enabled, "next_run": next_run, **last}))
        failed = [f"The job {name} failed. {row['error']}" for name, row in rows.items() if row["error"]]
        return jobs, failed + [
            f"The job {row['job']} keeps failing on {', '.join(row['ids'])} in the space {row['space']}, and has "
            f"gone on without. The log has the cause, and `whyso reflect {row['job']}` tries again."
            for row in self._graph.run("reflect/parked", prefix=PARKED)
        ]

    def _run_job(self, name: JobName, request: ReflectRequest) -> JobRun:
        if self._mode_of(name) == "off" and (request.only_due or not request.jobs):
            return JobRun(name=name, outcome="disabled")
        try:
            if request.dry_run:
                return self._run_spaces(name, request, run=None)
            with self._running[name]:
                return JobRun(name=name, outcome="partial") if self._stopping else self._run_leased(name, request)
        except WhysoError as error:
            log.warning("The job %s could not run: %s", name, error)
            return JobRun(name=name, outcome="failed", error=str(error))

    def _run_leased(self, name: JobName, request: ReflectRequest) -> JobRun:
        interval = self._interval(name)
        if request.only_due and self._is_early(name):
            return JobRun(name=name, outcome="not_due")
        with self._leases.taken(f"job {name}", seconds=_LEASE_SECONDS) as lease:
            if not lease or (request.only_due and self._is_early(name)):  # another replica has just run it
                return JobRun(name=name, outcome="not_due" if lease else "leased")
            now = self._graph.now()
            times = {"now": now.isoformat(), "resume_after": (now - interval).isoformat()}
            run = Run(self._graph.run("reflect/begin", name=name, scope=request.space or "", **times)[0]["run"], lease)
            return self._finish(request, run, self._run_spaces(name, request, run))

    def _interval(self, name: JobName) -> timedelta:
        """In shadow a job does the same work again at each run."""
        return max(self._jobs[name].interval, _IN_SHADOW if self._mode_of(name) == "shadow" else timedelta(0))

    def _is_early(self, name: JobName) -> bool:
        now = self._graph.now()
        latest = now + self._interval(name)
        return bool(self._graph.run("reflect/is_early", name=name, now=now.isoformat(), latest=latest.isoformat()))

    def _finish(self, request: ReflectRequest, run: Run, result: JobRun) -> JobRun:
        name, interval = result.name, self._interval(result.name)
        if self._stopping:
            return result
        now, key, by = self._graph.now(), uuid.uuid4().hex, f"reflection:{name}"
        write_receipt(self._graph, request.space or "", key, by, result.outcome, [], result.counts)
        result.receipt = receipt_id(request.space or "", key)
        self._graph.run("reflect/drop_idle_receipts", by=by, cutoff=(now - _IDLE_RECEIPTS_KEPT).isoformat())
        wait = {"partial": _SOON, "failed": min(interval, _AFTER_A_FAILURE)}.get(result.outcome, interval)
        times = {"now": now.isoformat(), "next": None if request.space else (now + wait).isoformat()}
        self._graph.run("reflect/finish", name=name, run=run.id, outcome=result.outcome, error=result.error, **times)
        return result

    def _run_spaces(self, name: JobName, request: ReflectRequest, run: Run | None) -> JobRun:
        """One space that fails holds up no other."""
        job, is_a_shadow = self._jobs[name], bool(run) and self._mode_of(name) == "shadow"
        if job.needs_model and not self._tools.model:
            return JobRun(name=name, outcome="no_model")
        tasks, errors = [], []
        for space in self._graph.run("reflect/spaces", space=request.space, job=name):
            if self._stopping or (run and space["cursors"].get("finished_run") == run.id):
                continue
            tasks.append(task := Task(self._tools, name, space, run, is_a_shadow))
            task.tries_the_parked = not request.only_due
            try:
                _run_past_failures(job, task)
                if is_a_shadow:
                    task.has_more = False  # another run would get no further
                    record_job(self._graph, task.space, name, +task.counts, task.touched if +task.counts else ())
            except LeaseLostError:
                raise
            except BeingRestoredError:  # it began after the job did
                task.has_more = True
            except Exception as error:
                log.warning("The job %s failed in a space: %s", name, describe(error), exc_info=as_bug(error))
                errors.append(describe(error))
        counts = sum((task.counts for task in tasks), Counter[str]())
        finished = _outcome(tasks, bool(counts), is_dry_run=not run or is_a_shadow)
        outcome = "failed" if errors else "partial" if self._stopping else finished
        return JobRun(name=name, outcome=outcome, counts=dict(counts), error=errors[0] if errors else None)


def _run_past_failures(job: Job, task: Task) -> None:
    while True:
        try:
            return job.run(task)
        except Exception as error:
            if not is_permanent(error) or not task.get_past_a_failure():
                raise
            log.warning("%s failed on an item, and goes on: %s", task.by, describe(error), exc_info=as_bug(error))


def _outcome(tasks: list[Task], has_changed: bool, is_dry_run: bool) -> JobOutcome:
    if has_changed and is_dry_run:
        return "would_change"
    if any(task.has_more for task in tasks):
        return "partial"
    if has_changed:
        return "done"
    return "guarded" if any(task.is_guarded for task in tasks) else "nothing_to_do"
