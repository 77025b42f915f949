"""connect, disconnect, pause, resume and mcp."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from whyso.cli.hermes import DryRunOption, carry_out, remove_digest_job
from whyso.cli.imports import report_import
from whyso.cli.options import JsonOption, SpaceOption, UnusedSpaceOption, owner_client, remote_url
from whyso.cli.terminal import print_json, say, warn
from whyso.hosts.hermes_home import PluginFolder
from whyso.hosts.off_the_record import OffTheRecord
from whyso.hosts.projects import project_named
from whyso.integrations.agents import Agent, Hermes, agents_of
from whyso.integrations.changes import Change
from whyso.integrations.hooks.sessions import is_an_agents_shell
from whyso.model.errors import InvalidInputError, NotFoundError, PermissionDeniedError, SetupError
from whyso.model.home import Home
from whyso.model.recall import ProfileRequest
from whyso.model.text import DEFAULT_SPACE, checked

_AgentArgument = Annotated[str | None, typer.Argument(help="hermes, claude-code, codex or cursor. Default: all.")]
_YesOption = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]
_ProjectOption = Annotated[
    str | None, typer.Option(help="Only this project: its name, or a path such as `.`.", metavar="NAME")
]


def connect(
    agent: _AgentArgument = None,
    yes: _YesOption = False,
    import_past: Annotated[
        bool | None, typer.Option("--import/--no-import", help="Import its past conversations. Default: ask.")
    ] = None,
    start: Annotated[bool, typer.Option(help="Start whyso now, so that the first turn has memory.")] = True,
    dry_run: DryRunOption = False,
    space: UnusedSpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Put whyso behind the agents on this machine. With a name, it connects that one without asking.

    \b
    Examples:
      whyso connect
      whyso connect claude-code --import
    """
    home, asks = Home.locate(), not (agent or yes or dry_run)
    if not (agents := [each for each in agents_of(home, agent) if agent or each.is_found()]):
        raise NotFoundError(
            "No Hermes, Claude Code, Codex or Cursor was found.", "Name one, as in `whyso connect codex`."
        )
    plans, failures = _plans(agents, is_undoing=False)
    changes = [change for plan in plans.values() for change in plan]
    if asks and changes and not _is_agreed(plans, "Connect", as_json):
        return
    carry_out(changes, home, dry_run, as_json, agents=[each.name for each in plans])
    if start and plans and not dry_run:
        with owner_client(DEFAULT_SPACE) as client:
            client.recall("Is recall ready?", record=False)
    for each in () if dry_run else plans:
        if plans[each] and not as_json:
            say(each.next_step, style="bold")
        _offer_the_past(each, import_past if plans[each] else bool(import_past), asks, as_json)
    _fail_with(failures)


def disconnect(
    agent: _AgentArgument = None,
    yes: _YesOption = False,
    dry_run: DryRunOption = False,
    space: UnusedSpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Take whyso out of your agents, and leave their files as they were. Your memories are kept.

    \b
    Examples:
      whyso disconnect
      whyso disconnect codex
    """
    home = Home.locate()
    plans, failures = _plans([each for each in agents_of(home, agent) if each.is_found()], is_undoing=True)
    plans = {each: plan for each, plan in plans.items() if plan}
    if plans and not (agent or yes or dry_run or _is_agreed(plans, "Disconnect", as_json)):
        return
    if not dry_run and any(isinstance(each, Hermes) for each in plans):
        remove_digest_job(PluginFolder.locate())
    changes = [change for plan in plans.values() for change in plan]
    carry_out(changes, home, dry_run, as_json, agents=[each.name for each in plans])
    _fail_with(failures)


def pause(
    project: _ProjectOption = None, space: UnusedSpaceOption = DEFAULT_SPACE, as_json: JsonOption = False
) -> None:
    """Go off the record: nothing that is said to any agent is stored, now or by a later import.

    \b
    Examples:
      whyso pause
      whyso pause --project .
    """
    _switch(True, project, as_json)


def resume(
    project: _ProjectOption = None, space: UnusedSpaceOption = DEFAULT_SPACE, as_json: JsonOption = False
) -> None:
    """Go back on the record. What was said meanwhile stays out.

    \b
    Examples:
      whyso resume
      whyso resume --project payroll
    """
    _switch(False, project, as_json)


def mcp(
    space: SpaceOption = DEFAULT_SPACE,
    home: Annotated[
        Path | None, typer.Option(help="The data folder. MCP clients do not pass on WHYSO_HOME.", metavar="FOLDER")
    ] = None,
) -> None:
    """Serve the agent's tools over MCP, on standard input and output.

    \b
    Examples:
      claude mcp add --scope user whyso -- whyso mcp
      codex mcp add whyso -- whyso mcp --home ~/memory
    """
    from whyso.integrations.mcp import serve

    serve(home, checked(ProfileRequest, {"space": space}).space)


def _plans(agents: list[Agent], is_undoing: bool) -> tuple[dict[Agent, list[Change]], list[SetupError]]:
    """One agent's broken file holds up no other."""
    plans, failures = {}, []
    for each in agents:
        try:
            plans[each] = each.disconnecting() if is_undoing else each.connecting()
        except SetupError as error:
            failures.append(error)
    if not plans:
        _fail_with(failures)
    return plans, failures


def _fail_with(failures: list[SetupError]) -> None:
    warn(map(str, failures[1:]))
    if failures:
        raise failures[0]


def _is_agreed(plans: dict[Agent, list[Change]], verb: str, as_json: bool) -> bool:
    if as_json:
        raise InvalidInputError("With --json there is no asking.", "Name an agent, or add --yes or --dry-run.")
    for each, plan in plans.items():
        say(each.title, style="bold")
        say("\n".join(f"  {change.description}" for change in plan) or "  Connected already")
    if not (is_agreed := _asked(f"{verb}?", default=True)):
        say("Nothing was changed.")
    return is_agreed


def _asked(question: str, default: bool) -> bool:
    try:
        return typer.confirm(question, default=default)
    except typer.Abort:
        if sys.stdin.isatty():  # Ctrl-C
            raise
        if default:
            raise InvalidInputError(
                "There was no answer, so nothing was changed.", "Name an agent, or add --yes."
            ) from None
        return False


def _offer_the_past(agent: Agent, is_wanted: bool | None, asks: bool, as_json: bool) -> None:
    if not (history := agent.history()) and is_wanted:
        warn([f"No past conversations with {agent.title} were found to import."])
    if not history or is_wanted is False:
        return
    if is_wanted or (asks and _asked(f"Import your past conversations with {agent.title}?", default=False)):
        with owner_client(DEFAULT_SPACE) as client:
            imported = client.import_path(history)
        if as_json:
            warn(imported.warnings + [f"{imported.failed:,} records could not be imported."] * bool(imported.failed))
        else:
            report_import(imported, DEFAULT_SPACE, as_json=False, dry_run=False)
    elif not as_json:
        say(f"To bring in your past with {agent.title}: whyso import {shlex.quote(str(history))}")


def _switch(is_off: bool, project: str | None, as_json: bool) -> None:
    home = Home.locate()
    if is_an_agents_shell(home.path):
        raise PermissionDeniedError("Only the owner may pause or resume.", "This shell belongs to an agent.")
    if url := remote_url():
        raise SetupError(f"The service is at {url}, so nothing was changed.", "Run this where the service runs.")
    name = project and project_named(project.strip(), Path.cwd())
    if project is not None and not name:
        raise InvalidInputError(f"{project!r} is no project.", "Give the name of a repository's folder, or its path.")
    done = (pauses := OffTheRecord(home.path)).switch(is_off, name)
    if as_json:
        print_json({"paused": pauses.covers(), "projects_left_out": pauses.projects})
    else:
        say(done)
