"""remember, why, history and entity."""

import sys
from typing import Annotated

import typer

from whyso.cli.fact_lines import named, print_changes, print_explanation, print_facts, print_quote
from whyso.cli.options import JsonOption, SpaceOption, owner_client
from whyso.cli.terminal import count, note, print_json, say, say_wrapped, warn
from whyso.model.facts import Entity
from whyso.model.text import DEFAULT_SPACE

NameArgument = Annotated[str, typer.Argument(help="An entity's name or alias. `user` is you.")]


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
        say_wrapped(f"Remembered: {named(result.fact)}")
        print_changes(result.changed)
        for fact in result.alike:
            say_wrapped(f"still standing: {named(fact)}", indent=2)
        if result.alike:
            say("If this corrects one of those, say it again with --replaces ID.", "dim")
        if result.fact.status == "contested":
            say("It conflicts with what was believed. `whyso review` lets you settle it.")
    warn(result.warnings)


def why(
    about: Annotated[str, typer.Argument(help="A fact's or a memory's id, or a question.")],
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Show why something is believed: the quotes, what it replaced, what speaks against it, and each change.

    \b
    Examples:
      whyso why f_3a9c21
      whyso why "Where do I live?"
    """
    with owner_client(space) as client:
        result = client.why(about)
    if as_json:
        print_json(result)
        return
    for number, belief in enumerate(result.beliefs):
        if number:
            say()
        print_explanation(belief)
    if not result.beliefs:
        note("No fact says so, but this was said:" if result.memories else "No fact bears on that.")
    for memory in result.memories:
        print_quote(memory.at, memory.speaker or memory.role or "", memory.text, memory.short_id)


def history(
    about: Annotated[str, typer.Argument(help="An entity's name, or a fact's id.")] = "user",
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Show what was true when, of an entity or around a fact.

    \b
    Examples:
      whyso history user
      whyso history f_3a9c21
    """
    with owner_client(space) as client:
        result = client.history(about)
    if as_json:
        print_json(result)
    else:
        print_facts(result.facts)


def show(name: NameArgument, space: SpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """Show an entity, its aliases and its facts.

    \b
    Example:
      whyso entity show Mara
    """
    with owner_client(space) as client:
        _print_entity(client.entity(name), as_json)


def merge(
    name: Annotated[str, typer.Argument(help="The name that becomes an alias. It need not be known yet.")],
    into: NameArgument,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Say that two names are one thing. `split` undoes it.

    \b
    Example:
      whyso entity merge Bob Robert
    """
    with owner_client(space) as client:
        _print_entity(client.merge_entity(name, into=into), as_json)


def split(name: NameArgument, space: SpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """Make an alias an entity of its own again, with what was said under that name.

    \b
    Example:
      whyso entity split Bob
    """
    with owner_client(space) as client:
        _print_entity(client.split_entity(name), as_json)


def _print_entity(entity: Entity, as_json: bool) -> None:
    if as_json:
        print_json(entity)
        return
    say(f"{entity.name}, named in {count(entity.mentions, 'memory', 'memories')}", style="bold")
    if entity.aliases:
        say(f"Also called: {', '.join(entity.aliases)}")
    if entity.maybe_same_as:
        say(f"May be the same as: {', '.join(entity.maybe_same_as)} (`whyso entity merge` says so)")
    print_facts(entity.facts)
