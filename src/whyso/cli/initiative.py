"""loops, react and rehearsals."""

from typing import Annotated

import typer

from whyso.cli.fact_lines import day, print_citation
from whyso.cli.options import JsonOption, SpaceOption, owner_client
from whyso.cli.review import print_decision
from whyso.cli.terminal import note, print_json, say, say_wrapped
from whyso.model.initiative import UNFINISHED
from whyso.model.text import DEFAULT_SPACE


def loops(space: SpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """List what is unfinished, and what whyso has brought up by itself.

    \b
    Example:
      whyso loops
    """
    with owner_client(space) as client:
        found = client.loops()
    if as_json:
        print_json(found)
        return
    say("Unfinished" if found.open else "Nothing is waiting to be raised.", "bold" * bool(found.open))
    for loop in found.open:
        say_wrapped(f'"{loop.text}"', f"({UNFINISHED[loop.kind]}) [{loop.source.short_id}]", indent=2)
    if found.spoken:
        say("Brought up", "bold")
    for each in found.spoken:
        notes = [day(each.at.astimezone()), *["answered"] * each.is_answered]
        notes += [f"you said: {each.reaction.replace('_', ' ')}"] if each.reaction else []
        say_wrapped(f'"{each.text}"', f"({', '.join(notes)}) [{each.token}]", indent=2)
    if found.quiet_until:
        note(f"Nothing more is brought up before {found.quiet_until.astimezone():%F %R}.")
    if found.muted:
        note(f"These kinds are not brought up, since you called them wrong: {', '.join(found.muted)}.")


def react(
    words: Annotated[
        list[str], typer.Argument(metavar="[TOKEN] REACTION", help="useful, too mechanical, wrong or not now.")
    ],
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Answer a shared thought or a raised loop. With no token, it is the latest.

    \b
    Examples:
      whyso react useful
      whyso react t_5c1e07ab not now
    """
    token = next((word for word in words if word.lstrip("[")[1:2] == "_"), None)
    with owner_client(space) as client:
        print_decision(client.react(" ".join(word for word in words if word != token), token), "Noted.", space, as_json)


def rehearsals(space: SpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """Show what memory would give for the plans that are coming up, and what it lacks.

    \b
    Example:
      whyso rehearsals
    """
    with owner_client(space) as client:
        found = client.rehearsals()
    if as_json:
        print_json(found)
        return
    for rehearsal in found.rehearsals:
        say_wrapped(
            f"{day(rehearsal.due)}: {rehearsal.plan.text}", f"(simulated) [{rehearsal.plan.short_id}]", 0, "bold"
        )
        for imagined in rehearsal.requests:
            gives = "it would give:" if imagined.given else f"it lacks {imagined.need}."
            say_wrapped(f'Asked "{imagined.request}", {gives}')
            for cited in imagined.given:
                print_citation(cited)
    if not found.rehearsals:
        note("No plan of the next two weeks has been rehearsed. `whyso reflect rehearse` looks now.")
