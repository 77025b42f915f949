"""token create, list and revoke."""

from typing import Annotated, get_args

import typer

from whyso.cli.fact_lines import day
from whyso.cli.options import JsonOption, UnusedSpaceOption, owner_client
from whyso.cli.terminal import note, print_json, print_table, say
from whyso.model.home import Caller
from whyso.model.text import DEFAULT_SPACE

_Name = Annotated[str, typer.Argument(help="Whom it is for.")]


def create(
    name: _Name,
    spaces: Annotated[
        list[str], typer.Option("--space", help="Repeat for each. 'team/*' allows any ending.", metavar="NAME")
    ],
    as_json: JsonOption = False,
) -> None:
    """Make a token with an agent's rights in some spaces.

    \b
    Example:
      whyso token create support-bot --space support --space 'customers/*'
    """
    with owner_client(DEFAULT_SPACE) as client:
        token = client.create_token(name, spaces)
    if as_json:
        print_json(token)
    else:
        say(token.secret or "")
        note("Keep it now: it is not shown again.")


def list_(_: UnusedSpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """List the named tokens.

    \b
    Example:
      whyso token list
    """
    with owner_client(DEFAULT_SPACE) as client:
        found = client.tokens()
    if as_json:
        print_json(found)
    elif found.tokens:
        print_table(((t.name, ", ".join(t.spaces), day(t.created_at)) for t in found.tokens), "Name", "Spaces", "Made")
    else:
        note("There are none but the agent's and the owner's.")


def revoke(name: _Name, _: UnusedSpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """Revoke a token at once. `agent` and `owner` are replaced by new ones, which local clients pick up.

    \b
    Example:
      whyso token revoke support-bot
    """
    with owner_client(DEFAULT_SPACE) as client:
        left = client.revoke_token(name)
    if as_json:
        print_json(left)
    else:
        replaced = f" A new one is in the data folder, as tokens/{name}." if name in get_args(Caller) else ""
        say(f"The token {name} no longer works.{replaced}")
