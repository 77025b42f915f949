"""remember."""

import sys
from typing import Annotated

import typer

from whyso.cli.facts_view import named, print_changes
from whyso.cli.options import JsonOption, SpaceOption, owner_client
from whyso.cli.terminal import print_json, say, warn
from whyso.model.text import DEFAULT_SPACE


def remember(
    text: Annotated[str, typer.Argument(help="The statement, or - to read it from standard input.")],
    subject: Annotated[str | None, typer.Option(help="Whom or what it is about. Default: you.")] = None,
    predicate: Annotated[str | None, typer.Option(help="Such as lives_in. Needs --value.")] = None,
    value: Annotated[str | None, typer.Option(help="Such as Porto.")] = None,
    single: Annotated[bool, typer.Option("--single", help="The predicate has one value at a time.")] = False,
    valid_from: Annotated[str | None, typer.Option(help="When it became true.", metavar="TIME")] = None,
    valid_to: Annotated[str | None, typer.Option(help="When it stopped being true.", metavar="TIME")] = None,
    replaces: Annotated[str | None, typer.Option(help="A fact that no longer holds.", metavar="ID")] = None,
    keep_secret: Annotated[bool, typer.Option("--keep-secret", help="Store a secret, for every agent to see.")] = False,
    permanent: Annotated[bool, typer.Option("--permanent", help="Only `whyso correct` will replace it.")] = False,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Store a statement as a fact, on your authority.

    \b
    Examples:
      whyso remember "The spare key is in the garage"
      whyso remember "Releases go out on Tuesdays" --space work
      whyso remember "Petrel lies at berth 9" --subject Petrel --predicate berth --value 9 --single
    """
    with owner_client(space) as client:
        result = client.remember(
            sys.stdin.read().strip() if text == "-" else text,
            subject=subject,
            predicate=predicate,
            value=value,
            single=single,
            valid_from=valid_from,
            valid_to=valid_to,
            replaces=replaces,
            keep_secret=keep_secret,
            permanent=permanent,
        )
    if as_json:
        print_json(result)
    else:
        say(f"Remembered: {named(result.fact)}")
        print_changes(result.changed)
        for fact in result.alike:
            say(f"  still standing: {named(fact)}")
        if result.alike:
            say("If this corrects one of those, say it again with --replaces ID.", "dim")
        if result.fact.status == "contested":
            say("It conflicts with what was believed. `whyso review` lets you settle it.")
    warn(result.warnings)
