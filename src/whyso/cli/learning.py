"""stats, tuning and procedures."""

from typing import Annotated

import typer

from whyso.cli.options import JsonOption, SpaceOption, in_space, owner_client
from whyso.cli.terminal import count, note, print_json, print_table, say
from whyso.model.errors import InvalidInputError
from whyso.model.learning import Tuning, Tunings, TuningState, Week
from whyso.model.text import DEFAULT_SPACE
from whyso.rules.learning import LEAST_TRUST

_BAR = 20  # characters
_STATES: dict[TuningState, str] = {
    "proposed": "proposed. To accept it: whyso approve {token}",
    "approved": "approved, and not applied. To apply it: whyso tuning --apply {token}",
    "rejected": "rejected.",
    "testing": "being tested in half of your conversations. To end that: whyso tuning --undo {token}",
    "kept": "in force, having passed its test. To end it: whyso tuning --undo {token}",
    "rolled_back": "rolled back, since its test did not show it to be as good.",
    "undone": "undone.",
}


def stats(space: SpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """Show how often memory was given, used and missed, and the tokens that it cost, week by week.

    \b
    Example:
      whyso stats
    """
    with owner_client(space) as client:
        result = client.stats()
    if as_json:
        print_json(result)
    elif not result.weeks:
        note("Nothing has been recalled yet. `whyso connect` puts whyso behind your agents.")
    else:
        most = max(week.recalls for week in result.weeks)
        rows = (
            (str(w.start), *(f"{n:,}" for n in (w.recalls, w.given, w.used, w.missed, w.tokens)), _bar(w, most))
            for w in result.weeks
        )
        print_table(rows, "Week of", "Recalls", "Given", "Used", "Missed", "Tokens", "█ used ▒ given · empty")
        if not any(week.answered for week in result.weeks):
            note("No reply has been read yet, so use is unknown. Replies are read every five minutes.")


def tuning(
    apply: Annotated[str | None, typer.Option(help="Test an approved change.", metavar="TOKEN")] = None,
    undo: Annotated[str | None, typer.Option(help="End an override, or its test.", metavar="TOKEN")] = None,
    try_: Annotated[str | None, typer.Option("--try", help="Test a value of your own.", metavar="KNOB=VALUE")] = None,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """List every change to recall's knobs, with its evidence and its undo; or apply, undo or try one.

    \b
    Examples:
      whyso tuning
      whyso tuning --apply ot_5c1e07b2d4
      whyso tuning --try recall_budget=500
    """
    if sum(map(bool, (apply, undo, try_))) > 1:
        raise InvalidInputError("Give only one of --apply, --undo and --try.")
    with owner_client(space) as client:
        result: Tuning | Tunings
        if try_:
            result = client.try_tuning(*map(str.strip, try_.partition("=")[::2]))
        else:
            result = client.apply_tuning(apply) if apply else client.undo_tuning(undo) if undo else client.tunings()
    if as_json:
        print_json(result)
    elif isinstance(result, Tuning):
        print_tuning(result, space)
    else:
        _print_all(result, space)


def procedures(space: SpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """List the procedures that whyso has learned from tasks that ended well.

    \b
    Example:
      whyso procedures
    """
    with owner_client(space) as client:
        result = client.procedures()
    if as_json:
        print_json(result)
        return
    for each in result.procedures:
        title, *steps = each.text.split("\n")
        say(f"{title}{f' (in {each.project})' if each.project else ''} [{each.short_id}]", style="bold")
        say("\n".join(f"  {step}" for step in steps))
        tally = f"It worked {each.successes} of {each.successes + each.failures} times; trust {each.trust:.2f}"
        say(f"  {tally}{', too low to be offered' * (each.trust < LEAST_TRUST)}.")
        say(f"  From the conversations {' and '.join(each.conversations)}.")
    note(
        "`whyso skill ID` makes one a skill." if result.procedures else "No task has been done twice in like steps yet."
    )


def print_tuning(each: Tuning, space: str) -> None:
    say(f"{each.token}  {each.knob} from {each.was:g} to {each.value:g}", style="bold")
    if replay := each.replay:
        recalls = f"{replay.cases} past recalls that it was not chosen on"
        say(f"  On {recalls}: {replay.after:.2f} against {replay.before:.2f}.")
    if test := each.test:
        conversations = count(test.cases, "conversation", "conversations")
        say(f"  In {conversations} since: {test.after:.2f} against {test.before:.2f}.")
    say(f"  It is {_STATES[each.state].format(token=in_space(each.token, space))}")


def _print_all(result: Tunings, space: str) -> None:
    print_table(((knob, f"{value:g}") for knob, value in result.knobs.items()), "Knob", "Value")
    say()
    for each in result.tunings:
        print_tuning(each, space)
    if any(each.state in ("proposed", "approved", "testing") for each in result.tunings):
        return
    if result.recalls < result.recalls_needed:
        known = f"{result.recalls} of the {result.recalls_needed} different prompts that it needs"
        say(f"There is too little data to propose a change: whyso knows what served {known}.")
    elif not result.tunings:
        say("No change has beaten these values so far. `whyso reflect tune` looks for one now, if there is new data.")


def _bar(week: Week, most: int) -> str:
    used, given, recalls = (round(_BAR * each / max(most, 1)) for each in (week.used, week.given, week.recalls))
    return ("█" * used).ljust(given, "▒").ljust(recalls, "·")
