"""enrich."""

import sys
from typing import Annotated

import typer

from whyso.cli.options import JsonOption, SpaceOption, owner_client
from whyso.cli.terminal import count, note, print_json, say, warn
from whyso.model.errors import UnavailableError
from whyso.model.text import DEFAULT_SPACE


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
