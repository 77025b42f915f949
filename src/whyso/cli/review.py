"""review, approve, reject, correct, reword, pin, unpin, feedback, forget and undo."""

import textwrap
from typing import Annotated, Literal

import typer

from whyso.cli.fact_lines import day, named, print_changes, print_citation, print_current_again
from whyso.cli.learning import print_tuning
from whyso.cli.options import JsonOption, RetireEarlierOption, SpaceOption, in_space, owner_client
from whyso.cli.terminal import note, print_json, say, say_wrapped
from whyso.model.decisions import Decision, Review, ReviewKind
from whyso.model.journal import Change, Changes
from whyso.model.learning import TUNING_TOKEN
from whyso.model.text import DEFAULT_SPACE

TokenArgument = Annotated[str, typer.Argument(help="An oa_… token from `whyso review`.")]
FactArgument = Annotated[str, typer.Argument(metavar="ID", help="A fact's id, or the start of it.")]
ItemArgument = Annotated[str, typer.Argument(metavar="ID", help="A fact's or a memory's id, or the start of it.")]

_ACTS_LISTED, _RECEIPT_CHARS = 10, 12
_QUESTIONS: dict[ReviewKind, str] = {
    "contest": "These conflict.",
    "weak_source": "A weaker source contradicts a belief.",
    "promotion": "This has been said again and again. Pin it?",
    "insight": "A model inferred this. Is it true?",
}


def review(space: SpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """List what needs your word. Nothing else waits for it.

    \b
    Example:
      whyso review
    """
    with owner_client(space) as client:
        result = client.review()
    if as_json:
        print_json(result)
    else:
        print_review(result, space)


def print_review(result: Review, space: str) -> None:
    for item in result.items:
        say(f"{item.token}  {_QUESTIONS[item.kind]}", style="bold")
        for verb, fact in (("approve", item.proposal), ("reject", item.against)):
            if fact:
                say_wrapped(f"{verb} keeps: {named(fact)} ({fact.authority}, {day(fact.valid_from)})", indent=2)
    for claim in result.claims:
        say_wrapped(f"{claim.token}  A model thought this while wandering. Should it be remembered?", style="bold")
        say_wrapped(f"approve keeps: {claim.text}", indent=2)
        for source in claim.sources:
            print_citation(source)
    for edit in result.edits:
        state = "It is in force, but no instruction yet." if edit.is_in_force else "Is it your word?"
        say_wrapped(
            f"{edit.token}  This was added to the page {edit.where.removeprefix('wiki/')}. {state}", style="bold"
        )
        say_wrapped(f"approve keeps: {edit.text}", indent=2)
    for secret in result.secrets:
        say(f"{secret.token}  This was stored with a secret in it, which is left out here.", style="bold")
        say(f"  {textwrap.shorten(secret.text, 400)}\n  approve keeps it; `whyso erase {secret.id} --yes` erases it")
    for tuning in result.tunings:
        print_tuning(tuning, space)
    if not result.is_empty:
        both = "\nIf both sides are true, add --both to approve." * bool(result.items)
        token = in_space("TOKEN", space)
        say(f"Answer with `whyso approve {token}` or `whyso reject {token}`.{both}", "dim")
    else:
        note("Nothing needs your word.")


def approve(
    token: TokenArgument,
    both: Annotated[bool, typer.Option("--both", help="Both sides of the contest are true.")] = False,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Accept what a review item proposes.

    \b
    Example:
      whyso approve oa_5c1e07b2d4
    """
    with owner_client(space) as client:
        is_a_tuning = token.startswith(TUNING_TOKEN)
        next_step = f" Nothing changes until you run: whyso tuning --apply {in_space(token, space)}" * is_a_tuning
        print_decision(client.approve(token, both=both), f"Approved.{next_step}", space, as_json)


def reject(token: TokenArgument, space: SpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """Turn down what a review item proposes.

    \b
    Example:
      whyso reject oa_5c1e07b2d4
    """
    with owner_client(space) as client:
        print_decision(client.reject(token), "Rejected.", space, as_json)


def correct(
    fact: FactArgument,
    text: Annotated[str, typer.Argument(help="What is true instead.")],
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Replace a fact, even a pinned one, with your own statement.

    \b
    Example:
      whyso correct f_3a9c21 "My birthday is 5 April"
    """
    with owner_client(space) as client:
        print_decision(client.correct(fact, text), "Corrected.", space, as_json)


def reword(
    fact: FactArgument,
    text: Annotated[str, typer.Argument(help="The same thing, said better.")],
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Give a fact better words. It keeps its id, its evidence and its history.

    \b
    Example:
      whyso reword f_3a9c21 "Never put emojis in commit messages"
    """
    with owner_client(space) as client:
        print_decision(client.reword(fact, text), "Reworded.", space, as_json)


def pin(fact: FactArgument, space: SpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """Keep a fact in the profile, and let nothing but you replace it.

    \b
    Example:
      whyso pin f_3a9c21
    """
    with owner_client(space) as client:
        print_decision(client.pin(fact), "Pinned.", space, as_json)


def unpin(fact: FactArgument, space: SpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """Make a pinned fact an ordinary one again.

    \b
    Example:
      whyso unpin f_3a9c21
    """
    with owner_client(space) as client:
        print_decision(client.pin(fact, pinned=False), "Unpinned.", space, as_json)


def feedback(
    item: ItemArgument,
    verdict: Annotated[Literal["helpful", "unhelpful"], typer.Argument()],
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Raise or lower a fact's trust, and so its rank. Unhelpful also weakens the link that last brought the item.

    \b
    Example:
      whyso feedback f_3a9c21 helpful
    """
    with owner_client(space) as client:
        print_decision(client.feedback(item, helpful=verdict == "helpful"), "Noted.", space, as_json)


def forget(
    item: ItemArgument,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would change.")] = False,
    retire_earlier: RetireEarlierOption = False,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Stop believing and recalling something. Its history is kept; `whyso erase` removes that too.

    \b
    Example:
      whyso forget f_3a9c21
    """
    with owner_client(space) as client:
        print_decision(
            client.forget(item, dry_run=dry_run, retire_earlier=retire_earlier), "Forgotten.", space, as_json
        )


def undo(
    item: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="A receipt, or what was forgotten or replaced.")
    ] = None,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Take back an act of yours, or bring back what was forgotten or replaced. With no id, list what can be undone.

    \b
    Examples:
      whyso undo
      whyso undo r_5d20c1e7ab
      whyso undo f_3a9c21
    """
    with owner_client(space) as client:
        if item:
            print_decision(client.undo(item), "Undone.", space, as_json)
        elif as_json:
            print_json(client.changes())
        else:
            _print_changes(client.changes(), space)


def _print_changes(found: Changes, space: str) -> None:
    print_undoable(found.changes, space)
    for act in found.acts[:_ACTS_LISTED][::-1]:
        what = f'"{textwrap.shorten(act.text, 200)}"' if act.text else "a proposal"
        say_wrapped(f"On {day(act.at.astimezone())}, you {act.verb} {what}", style="bold")
        say(f"  to undo it: {_undoing(act.receipt[:_RECEIPT_CHARS], space)}")
    if not found.changes and not found.acts:
        note("There is nothing to undo. No agent has forgotten or replaced anything.")


def print_undoable(changes: list[Change], space: str) -> None:
    for change in changes:
        text = textwrap.shorten(change.text, 400)
        what = f'"{change.replaced_by}" replaced "{text}"' if change.replaced_by else f'an agent forgot "{text}"'
        say_wrapped(f"On {day(change.at.astimezone())}, {what}", style="bold")
        say(f"  to undo it: {_undoing(change.id, space)}")


def _undoing(item: str, space: str) -> str:
    return in_space(f"whyso undo {item}", space)


def print_decision(decision: Decision, done: str, space: str, as_json: bool) -> None:
    if as_json:
        print_json(decision)
        return
    others = {"already_applied": "That was already done.", "previewed": "Nothing was changed. It would give:"}
    say(others.get(decision.outcome, done))
    print_changes(decision.changed)
    print_current_again(decision.current_again, is_preview=decision.outcome == "previewed")
    if decision.outcome == "applied":
        note(f"To undo it: {_undoing(decision.receipt[:_RECEIPT_CHARS], space)}")
