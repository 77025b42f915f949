"""reflect, journal, digest and enrich."""

import signal
import sys
import textwrap
import threading
from collections.abc import Iterable
from datetime import datetime
from typing import Annotated

import typer

from whyso.cli.fact_lines import day, print_citation
from whyso.cli.options import JsonOption, OnlySpaceOption, SpaceOption, owner_client
from whyso.cli.review import print_review, print_undoable
from whyso.cli.terminal import complain, count, note, print_json, print_table, say, say_wrapped, warn
from whyso.client import Client
from whyso.model.errors import InvalidInputError, UnavailableError
from whyso.model.home import Home
from whyso.model.initiative import TOKEN_CHARS
from whyso.model.journal import Thought, ThoughtKind
from whyso.model.reflection import JOB_NAMES, LANE_NAMES, JobName, JobRun, JobStatus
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


def modes(space: SpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """Show which jobs and lanes are on, and compare those in shadow with what happened.

    \b
    Example:
      whyso modes
    """
    with owner_client(space) as client:
        found = client.modes()
    if as_json:
        print_json(found)
        return
    for mode in ("on", "off"):
        say_wrapped(f"{mode.title()}: {', '.join(each.name for each in found.modes if each.mode == mode) or 'none'}")
    for each in (each for each in found.modes if each.mode == "shadow"):
        counts = ", ".join(f"{_words(kind)}: {number:,}" for kind, number in each.counts.items())
        ran = f"over {count(each.runs, 'recall', 'recalls')}" if each.name in LANE_NAMES else "at its latest run"
        outcome = f", {ran}: {counts or 'no difference'}" if each.runs else ", has not run yet"
        say_wrapped(f"{each.name}, in shadow{outcome}", style="bold")
        for one in each.differences:
            text = textwrap.shorten(one.item.text, 120, placeholder="…")
            say_wrapped(f'It would {one.would} "{text}"; {one.since}.', f"[{one.item.short_id}]", indent=2)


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


def journal(
    kind: Annotated[ThoughtKind | None, typer.Option(help="Only these.")] = None,
    keep: Annotated[str | None, typer.Option(help="Keep a thought from expiring.", metavar="ID")] = None,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Read what a model thought while wandering through memory. Each reading is recorded.

    \b
    Examples:
      whyso journal
      whyso journal --keep t_5c1e07
    """
    with owner_client(space) as client:
        result = client.journal(kind=kind, keep=keep)
    if as_json:
        print_json(result)
        return
    for thought in result.thoughts:
        _print(thought)
    if not result.thoughts:
        note("The journal is empty. It is written only with a chat model, and with `wander = true` in the settings.")
    for reading in result.readings[1:4]:
        note(f"Read before on {reading.at.astimezone():%F %R} ({reading.scope}).")


def digest(space: SpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """Print what needs your word, what agents changed, and now and then a thought. Else nothing, so it suits cron.

    \b
    Example:
      whyso digest
    """
    with owner_client(space) as client:
        review, told = client.review(), client.digest()
    if as_json:
        print_json(review.model_dump(mode="json") | told.model_dump(mode="json"))
        return
    if not review.is_empty:
        print_review(review, space)
    print_undoable(told.changes, space)
    if told.thought:
        _print(told.thought)
        say(f"  to answer it: whyso react {told.thought.id[:TOKEN_CHARS]} useful | too mechanical | wrong | not now")


def _print(thought: Thought) -> None:
    lasts = f"until {day(thought.expires_at)}" if thought.expires_at else "kept"
    kind = "simulated what-if" if thought.simulated else thought.kind
    say(f"{day(thought.at)}, {kind} ({lasts}): {thought.text} [{thought.id[:TOKEN_CHARS]}]", "bold")
    for source in thought.sources:
        print_citation(source)


def enrich(
    yes: Annotated[bool, typer.Option("--yes", help="Go ahead without asking.")] = False,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Have the chat model read the memories that it has not read. Says first how many calls that takes.

    \b
    Examples:
      whyso enrich
      whyso enrich --yes --space work
    """
    with owner_client(space) as client:
        result = client.enrich()
    unread = count(result.memories, "memory", "memories")
    note(f"{unread} to read: {result.fewest_calls:,} to {result.most_calls:,} calls, within the daily cap.")
    may_ask = sys.stdin.isatty() and not as_json
    if result.memories and (yes or (may_ask and typer.confirm("Go ahead?", err=True))):
        with owner_client(space) as client:
            result = client.enrich(confirm=True)
    if as_json:
        print_json(result)
    elif result.started:
        say(f"Read {max(result.memories - result.waiting, 0):,} of {unread}. `whyso facts` lists what is believed.")
    elif result.memories:
        say("No call was made. Add --yes to go ahead.")
    warn(result.warnings)
    if result.started and result.waiting:
        raise UnavailableError(f"{result.waiting:,} are left for later.", "`whyso status` shows how they get on.")
