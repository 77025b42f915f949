"""facts, memories and spaces."""

import textwrap
from collections.abc import Iterable
from itertools import islice
from typing import Annotated, Literal, TypeVar

import typer

from whyso.cli.fact_lines import day, print_facts
from whyso.cli.options import AsOfOption, JsonOption, KnownAtOption, SpaceOption, UnusedSpaceOption, owner_client
from whyso.cli.terminal import note, print_json, print_table, say_wrapped
from whyso.model.facts import FactKind, FactOrder
from whyso.model.memories import StoredRole
from whyso.model.text import DEFAULT_SPACE

T = TypeVar("T")
WordsArgument = Annotated[list[str] | None, typer.Argument(metavar="[WORDS]", help="Only those with all of these.")]

_LONGEST = 300  # characters of a memory


def facts(
    words: WordsArgument = None,
    kind: Annotated[FactKind | None, typer.Option(help="A rule is a standing instruction.")] = None,
    project: Annotated[str | None, typer.Option(help="Only this project's own.", metavar="NAME")] = None,
    pinned: Annotated[bool, typer.Option("--pinned", help="Only those that you have pinned.")] = False,
    status: Annotated[
        Literal["active", "contested", "superseded", "retracted", "archived", "all"] | None,
        typer.Option(help="Default: active and contested."),
    ] = None,
    sort: Annotated[FactOrder, typer.Option(help="`repeated` puts what was said most often first.")] = "arrival",
    limit: Annotated[int | None, typer.Option(min=1, help="The most to list.")] = None,
    as_of: AsOfOption = None,
    known_at: KnownAtOption = None,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """List or search what is believed.

    \b
    Examples:
      whyso facts
      whyso facts sesame
      whyso facts --kind rule --sort newest --limit 10
      whyso facts --as-of 2026-02-01
    """
    with owner_client(space) as client:
        every = client.facts(
            " ".join(words or ()),
            status=status,
            kind=kind,
            project=project,
            standing="permanent" if pinned else None,
            order=sort,
            as_of=as_of,
            known_at=known_at,
        )
        found, has_more = _first(every, limit)
    if as_json:
        print_json({"facts": [fact.model_dump(mode="json") for fact in found]})
        return
    print_facts(found)
    if words and not found:
        note("`whyso memories` searches all that was said, and `whyso recall` searches by meaning.")
    _note_the_rest(has_more)


def memories(
    words: WordsArgument = None,
    role: Annotated[StoredRole | None, typer.Option(help="Only what they said.")] = None,
    session: Annotated[str | None, typer.Option(help="Only this conversation or document.", metavar="NAME")] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most to list.")] = 20,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """List or search what was said, the last to be stored first.

    \b
    Examples:
      whyso memories
      whyso memories spare key --role user
    """
    with owner_client(space) as client:
        every = client.memories(" ".join(words or ()), session=session, role=role, latest_first=True)
        found, has_more = _first(every, limit)
    if as_json:
        print_json({"memories": [each.model_dump(mode="json") for each in found], "has_more": has_more})
        return
    for each in found:
        notes = [each.session if each.role == "document" else each.speaker or each.role, day(each.at)]
        notes += [f"in {each.project}"] * bool(each.project) + [each.status] * (each.status != "active")
        say_wrapped(_around(words or [], each.text), f"({', '.join(notes)}) [{each.short_id}]")
    if not found:
        note("No memories.")
    _note_the_rest(has_more)


def spaces(space: UnusedSpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """List the spaces that hold anything.

    \b
    Example:
      whyso spaces
    """
    with owner_client(space) as client:
        found = client.spaces()
    if as_json:
        print_json({"spaces": [each.model_dump() for each in found]})
    elif found:
        print_table(((e.name, f"{e.memories:,}", f"{e.facts:,}") for e in found), "Space", "Memories", "Facts")
    else:
        note("Nothing is stored yet. Start with `whyso connect`.")


def _first(items: Iterable[T], limit: int | None) -> tuple[list[T], bool]:
    found = list(islice(items, limit and limit + 1))
    return found[:limit], len(found) > len(found[:limit])


def _note_the_rest(has_more: bool) -> None:
    if has_more:
        note("There are more. Raise --limit to see them.")


def _around(words: list[str], text: str) -> str:
    """A long text is shown from a little before its first match."""
    found = min((place for word in words if (place := text.lower().find(word.lower())) >= 0), default=0)
    start = text.rfind(" ", 0, found - _LONGEST // 4) + 1 if found > _LONGEST // 2 else 0
    stretch = textwrap.wrap(text[start : start + 2 * _LONGEST], _LONGEST)
    return "… " * bool(start) + "".join(stretch[:1]) + " …" * (len(stretch) > 1)
