"""hindsight and advice."""

from typing import Annotated

import typer

from whyso.cli.fact_lines import day
from whyso.cli.options import JsonOption, SpaceOption, owner_client
from whyso.cli.terminal import note, print_json, say, say_wrapped
from whyso.model.text import DEFAULT_SPACE


def hindsight(space: SpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """Show what has been sent to Hindsight, and what has been taken back.

    \b
    Example:
      whyso hindsight
    """
    with owner_client(space) as client:
        found = client.copies()
    if as_json:
        print_json(found)
        return
    say(", ".join(f"{name}: {'on' if is_on else 'off'}" for name, is_on in found.switches.items()))
    counts = ", ".join(f"{number:,} {state.replace('_', ' ')}" for state, number in found.counts.items())
    say(f"The bank {found.bank}: {counts}." if counts else "Nothing has been sent.")
    for copy in found.copies:
        when = day((copy.retracted_at or copy.sent_at).astimezone())
        say_wrapped(copy.text or f"The document {copy.document}", f"({copy.state.replace('_', ' ')}, {when})", indent=2)


def advice(
    question: str,
    reflect: Annotated[bool, typer.Option("--reflect", help="Have its model answer.")] = False,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Ask Hindsight. What it says is advice: it is not stored, and is never evidence.

    \b
    Example:
      whyso advice "Where should we eat?" --reflect
    """
    with owner_client(space) as client:
        found = client.advice(question, reflect=reflect)
    if as_json:
        print_json(found)
    elif found.context:
        say(found.context)
    else:
        note("Hindsight has no advice on this.")
