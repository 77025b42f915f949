"""journal and digest."""

from typing import Annotated

import typer

from whyso.cli.facts_view import citation_line, day
from whyso.cli.options import JsonOption, SpaceOption, owner_client
from whyso.cli.review import print_review, print_undoable
from whyso.cli.terminal import note, print_json, say
from whyso.model.journal import Thought, ThoughtKind
from whyso.model.text import DEFAULT_SPACE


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
        print_review(review)
    print_undoable(told.changes, space)
    if told.thought:
        _print(told.thought)


def _print(thought: Thought) -> None:
    lasts = f"until {day(thought.expires_at)}" if thought.expires_at else "kept"
    say(f"{day(thought.at)}, {thought.kind} ({lasts}): {thought.text} [{thought.id[:8]}]", "bold")
    say("\n".join(map(citation_line, thought.sources)))
