"""reflect."""

import signal
import threading
from collections.abc import Iterable
from datetime import datetime
from typing import Annotated

import typer

from whyso.cli.options import JsonOption, OnlySpaceOption, owner_client
from whyso.cli.terminal import complain, note, print_json, print_table, say
from whyso.client import Client
from whyso.model.errors import InvalidInputError
from whyso.model.home import Home
from whyso.model.reflection import JOB_NAMES, JobName, JobRun, JobStatus
from whyso.model.settings import load_settings
from whyso.model.text import DEFAULT_SPACE
from whyso.model.times import utc_now
from whyso.runtime.scheduler import scheduling


def reflect(
    job: Annotated[str | None, typer.Argument(help=f"One of: {', '.join(JOB_NAMES)}. Default: all.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count what would change. Calls no model.")] = False,
    serve: Annotated[bool, typer.Option("--serve", help="Keep running, and run each job when it is due.")] = False,
    space: OnlySpaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run the jobs that tend the graph now. The service also runs them on a schedule.

    \b
    Examples:
      whyso reflect
      whyso reflect contest --dry-run
      whyso reflect --serve
    """
    jobs = [_job_named(job)] if job is not None else []
    if serve:
        if dry_run or space is not None:
            raise InvalidInputError("--serve works on every space, for real.", "Leave out --dry-run and --space.")
        _serve(jobs, as_json)
        return
    with owner_client(DEFAULT_SPACE if space is None else space) as client:
        result = client.reflect(*jobs, every_space=space is None, dry_run=dry_run)
    if as_json:
        print_json(result)
    else:
        print_table(map(_row, result.jobs), "Job", "Outcome", "Would change" if dry_run else "Changed")
    failed = [run for run in result.jobs if run.outcome == "failed"]
    for run in failed:
        complain(f"The job {run.name} failed.", run.error)
    if failed:
        raise typer.Exit(1)


def print_jobs(jobs: Iterable[JobStatus]) -> None:
    def due(job: JobStatus) -> str:
        return "switched off" if not job.next_run else "now" if job.next_run <= utc_now() else _local(job.next_run)

    rows = [(j.name, _local(j.last_run) if j.last_run else "never", _words(j.last_outcome or ""), due(j)) for j in jobs]
    print_table(rows, "Job", "Last run", "Outcome", "Next run")


def _job_named(name: str) -> JobName:
    if (plain := name.lower().replace("-", "_")) not in JOB_NAMES:
        raise InvalidInputError(f"There is no job called {name!r}.", f"There are: {', '.join(JOB_NAMES)}.")
    return plain


def _serve(only: list[JobName], as_json: bool) -> None:
    """The work is done by the service, which owns the stores; this is only the timer."""
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())

    def run_if_due(name: JobName) -> None:
        for run in client.reflect(name, every_space=True, only_due=True).jobs if not only or name in only else ():
            if run.outcome not in ("not_due", "disabled"):
                line = "  ".join((_local(utc_now()), *_row(run), run.error or "")).rstrip()
                say(run.model_dump_json() if as_json else line)

    with owner_client(DEFAULT_SPACE) as starter:
        starter.status()
    with Client(owner=True) as client, scheduling(run_if_due, load_settings(Home.locate()).reflection_poll_seconds):
        note("Running each job when it is due. Ctrl-C stops.")
        for name in JOB_NAMES:
            run_if_due(name)
        stopping.wait()


def _row(run: JobRun) -> tuple[str, str, str]:
    return run.name, _words(run.outcome), ", ".join(f"{_words(kind)}: {n:,}" for kind, n in run.counts.items())


def _words(code: str) -> str:
    return code.replace("_", " ")


def _local(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"
