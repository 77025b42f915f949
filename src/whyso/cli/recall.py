"""recall and profile."""

import textwrap
from typing import Annotated

import typer

from whyso.cli.options import AsOfOption, JsonOption, KnownAtOption, SpaceOption, owner_client
from whyso.cli.terminal import note, print_json, print_table, say, warn
from whyso.model.recall import DEFAULT_BUDGET, DEFAULT_LIMIT, Item, Omission, Recalled, Silence
from whyso.model.text import DEFAULT_SPACE

_SILENCES: dict[Silence, str] = {
    "small_talk": "Nothing recalled: this is small talk.",
    "nothing_relevant": "Nothing in memory bears on this.",
    "already_seen": "Nothing new bears on this.",
    "over_budget": "Nothing fits in that budget. Raise --budget.",
}
_OMISSIONS: dict[Omission, str] = {
    "nothing_relevant": "nothing is close enough",
    "small_talk": "small talk",
    "outdated": "outdated",
    "old_answer": "an old answer, and this is a task",
    "earlier_request": "an earlier request, and this is a task",
    "another_project": "said in another project",
    "not_close": "not close enough",
    "weaker": "much weaker than the best",
    "never_used": "given again and again, and never used",
    "said_already": "another line says it",
    "already_seen": "given already",
    "over_budget": "no room",
}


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


def print_context(result: Recalled) -> None:
    if result.silence:
        note(_SILENCES[result.silence])
    print_lines(result.context)


def print_lines(context: str) -> None:
    for line in context.splitlines():
        say(line, style="" if line.startswith("- ") else "dim")


def _print_explanation(result: Recalled) -> None:
    items = {item.id: item for item in (*result.hits, *result.related)}
    printed = {item.id: item.short_id for item in items.values()}
    if items:
        say()
        fates = {item: f"no: {_OMISSIONS[reason]}" for item, reason in result.left_out.items()}
        rows = [
            (i.short_id, f"{i.score:.2f}", fates.get(i.id, "yes"), _reasons(i, printed), _shortened(i.text))
            for i in items.values()
        ]
        print_table(rows, "Item", "Score", "Shown", "Brought by", "Text")


def _shortened(text: str) -> str:
    return textwrap.shorten(text, 70, placeholder="…")


def _reasons(item: Item, printed: dict[str, str]) -> str:
    signals = ", ".join(f"{name} {value:.2f}" for name, value in item.signals.items() if abs(value) >= 0.005)
    if not (via := item.via):
        return signals
    return f"{via.edge}{f' {via.tier}' if via.tier else ''} from {printed.get(via.anchor, via.anchor)}; {signals}"
