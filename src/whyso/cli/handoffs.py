"""handoff, pending, brief and skill."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from whyso.cli.fact_lines import day
from whyso.cli.options import JsonOption, SpaceOption, owner_client
from whyso.cli.terminal import note, print_json, print_table, say
from whyso.integrations.agents import agents_of
from whyso.model.handoffs import Entry, EntryStatus, EntryType, Outcome
from whyso.model.home import Home
from whyso.model.text import DEFAULT_SPACE

_LONGEST_SHOWN = 300


def handoff(
    kind: Annotated[
        EntryType, typer.Argument(metavar="TYPE", help="decision, task, review, resolution, note or procedure.")
    ],
    text: Annotated[str, typer.Argument(help="Or - to read standard input.")],
    status: Annotated[EntryStatus | None, typer.Option(help="A task is open. A resolution makes it done.")] = None,
    assignee: Annotated[str | None, typer.Option(help="Who is to act on it.", metavar="NAME")] = None,
    outcome: Annotated[Outcome | None, typer.Option(help="How it went.")] = None,
    reviews: Annotated[str | None, typer.Option(help="The entry that this reviews.", metavar="ID")] = None,
    revises: Annotated[str | None, typer.Option(help="The entry that this replaces.", metavar="ID")] = None,
    resolves: Annotated[
        str | None, typer.Option(help="The task that it closes, or a procedure used.", metavar="ID")
    ] = None,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Leave an entry for agents and later conversations.

    \b
    Examples:
      whyso handoff decision "Invoices stay in Postgres"
      whyso handoff task "Renew the certificate" --assignee hermes
      whyso handoff resolution "Renewed until May" --resolves m_77d0e4 --outcome success
    """
    with owner_client(space) as client:
        entry = client.hand_off(
            kind,
            sys.stdin.read() if text == "-" else text,
            status=status,
            assignee=assignee,
            outcome=outcome,
            reviews=reviews,
            revises=revises,
            resolves=resolves,
        )
    if as_json:
        print_json(entry)
    else:
        say(f"Stored the {entry.type} [{entry.short_id}].")


def pending(
    assignee: Annotated[str | None, typer.Option(help="Theirs, and those for nobody.", metavar="NAME")] = None,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """List the hand-off entries that are open or blocked.

    \b
    Example:
      whyso pending --assignee hermes
    """
    with owner_client(space) as client:
        result = client.pending(assignee)
    if as_json:
        print_json(result)
    elif result.entries:
        _print_entries(result.entries)
    else:
        note("Nothing is open.")


def brief(space: SpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """Say what is open, what was decided lately, and what is on your mind.

    \b
    Example:
      whyso brief
    """
    with owner_client(space) as client:
        result = client.brief()
    if as_json:
        print_json(result)
    elif not result.context:
        note("Nothing is open, and nothing was decided lately.")
    else:
        for line in result.context.splitlines()[1:-1]:  # the frame is for a model
            say(line, "" if line.startswith("- ") else "bold")


def skill(
    entry: Annotated[str, typer.Argument(metavar="ID", help="A procedure that has worked.")],
    out: Annotated[Path | None, typer.Option(help="The folder of skills. Default: the agent's.", metavar="DIR")] = None,
    agent: Annotated[
        Literal["hermes", "claude-code"], typer.Option("--for", help="Whose skill it becomes.")
    ] = "hermes",
    yes: Annotated[bool, typer.Option("--yes", help="Approve it. Without this, it is a preview.")] = False,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Make a procedure a skill of Hermes or Claude Code. Read it first: an agent follows a skill as instructions.

    \b
    Example:
      whyso skill m_77d0e4 --yes
    """
    with owner_client(space) as client:
        result = client.export_skill(entry, out or agents_of(Home.locate(), agent)[0].folder / "skills", confirm=yes)
    if as_json:
        print_json(result)
    elif result.written:
        say(f"Wrote {result.path}.")
    else:
        say(result.text)
        note(f"Nothing was written. Add --yes to approve this as {result.path}.")


def _print_entries(entries: list[Entry]) -> None:
    rows = (
        (
            e.short_id,
            e.type,
            e.status or "",
            e.assignee or "",
            day(e.at),
            e.by,
            " ".join(e.text.split())[:_LONGEST_SHOWN],
        )
        for e in entries
    )
    print_table(rows, "Id", "Type", "Status", "For", "Since", "By", "Entry")
