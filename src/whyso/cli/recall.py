"""recall, profile and told."""

import textwrap
from typing import Annotated

import typer

from whyso.cli.options import AsOfOption, JsonOption, KnownAtOption, SpaceOption, owner_client
from whyso.cli.terminal import note, print_json, say, say_wrapped, warn
from whyso.model.recall import DEFAULT_BUDGET, DEFAULT_LIMIT, Recalled
from whyso.model.text import DEFAULT_SPACE
from whyso.model.told import Telling
from whyso.rules.reasons import OMISSIONS, SILENCES

_LONGEST_MISS = 120


def recall(
    query: Annotated[str, typer.Argument(help="A question, or the message that an agent is about to answer.")],
    explain: Annotated[
        bool, typer.Option("--explain", help="Say what brought each item, and why any stayed out.")
    ] = False,
    limit: Annotated[int, typer.Option(help="The most hits.")] = DEFAULT_LIMIT,
    budget: Annotated[int, typer.Option(help="The most tokens in the block.")] = DEFAULT_BUDGET,
    project: Annotated[str | None, typer.Option(help="Leave out the facts of other projects.")] = None,
    as_of: AsOfOption = None,
    known_at: KnownAtOption = None,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Print the context block that an agent would get for a query.

    \b
    Examples:
      whyso recall "Where is the spare key?"
      whyso recall "release day" --space work --explain
      whyso recall "Where do I live?" --as-of 2026-02-01
    """
    with owner_client(space) as client:
        result = client.recall(query, limit=limit, budget=budget, project=project, as_of=as_of, known_at=known_at)
    if as_json:
        print_json(result)
    else:
        print_context(result)
        if explain:
            _print_explanation(result)
    warn(result.warnings)


def profile(
    project: Annotated[str | None, typer.Option(help="Add this project's rules and facts.")] = None,
    as_of: AsOfOption = None,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Print what an agent is told at the start of a conversation.

    \b
    Examples:
      whyso profile
      whyso profile --project ferry
    """
    with owner_client(space) as client:
        result = client.profile(project=project, as_of=as_of)
    if as_json:
        print_json(result)
    elif result.context:
        print_lines(result.context)
    else:
        note("The profile is empty: nothing lasting has been said yet.")


def told(
    agent: Annotated[str | None, typer.Option(help="Such as hermes or claude-code.", metavar="NAME")] = None,
    session: Annotated[str | None, typer.Option(help="Only this conversation.", metavar="NAME")] = None,
    limit: Annotated[int, typer.Option(help="How many turns.")] = 1,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Show what an agent was last told, and why each line was there.

    \b
    Examples:
      whyso told
      whyso told --agent claude-code --limit 5
    """
    with owner_client(space) as client:
        result = client.told(agent=agent, session=session, limit=limit)
    if as_json:
        print_json(result)
        return
    for number, telling in enumerate(result.tellings[::-1]):
        if number:
            say()
        _print_telling(telling)
    if not result.tellings:
        others = (
            f"These have been: {', '.join(result.agents)}." if result.agents else "`whyso status` lists your agents."
        )
        note(f"No {'such ' * bool(agent or session)}agent has been told anything lately. {others}")


def _print_telling(telling: Telling) -> None:
    who, prompt = telling.agent or "An agent", textwrap.shorten(telling.prompt or "", 200, placeholder="…")
    occasion = {"profile": "was given your profile", "search": "searched memory", "prompt": "was given a prompt"}
    what = f'was asked "{prompt}"' if prompt else occasion[telling.occasion]
    place = f", in {telling.project}" * bool(telling.project)
    say_wrapped(f"{who} {what}", f"({telling.at.astimezone():%F %H:%M}{place})", style="bold")
    for line in telling.lines:
        _print_with_reason(line.text, f"Given because {line.why}." + " The reply used it." * line.was_used)
    if telling.silence:
        say(telling.silence)
    if not telling.is_exact:
        note("Something has been erased since, so these are the items as they read now.")


def print_context(result: Recalled) -> None:
    if result.silence:
        note(SILENCES[result.silence] + " Raise --budget." * (result.silence == "over_budget"))
    print_lines(result.context)


def print_lines(context: str) -> None:
    for line in context.splitlines():
        say_wrapped(line, style="" if line.startswith("- ") else "dim")


def _print_explanation(result: Recalled) -> None:
    if result.lines:
        say("\nWhy each line is there", "bold")
    for line in result.lines:
        _print_with_reason(line.text, f"Given because {line.why}.")
    if result.left_out:
        say("\nFound, and left out", "bold")
    for hit in (hit for hit in result.hits if hit.id in result.left_out):
        text = f"{textwrap.shorten(hit.text, _LONGEST_MISS, placeholder='…')} [{hit.short_id}]"
        _print_with_reason(text, f"Left out because {OMISSIONS[result.left_out[hit.id]]}.")


def _print_with_reason(text: str, reason: str) -> None:
    say_wrapped(f"- {text}")
    say_wrapped(reason, indent=4, style="dim")
