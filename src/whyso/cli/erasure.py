"""erase and compact."""

from typing import Annotated

import typer

from whyso.cli.fact_lines import print_current_again
from whyso.cli.options import JsonOption, RetireEarlierOption, SpaceOption, UnusedSpaceOption, owner_client
from whyso.cli.terminal import count, print_json, say, showing_progress, warn
from whyso.model.errors import InvalidInputError, UnavailableError
from whyso.model.home import Home
from whyso.model.settings import load_settings
from whyso.model.text import DEFAULT_SPACE
from whyso.runtime.launcher import compact_stores


def erase(
    ids: Annotated[
        list[str] | None, typer.Argument(help="Memories, handles, or facts with the memories that they quote.")
    ] = None,
    containing: Annotated[
        str | None, typer.Option(help="Memories with these whole words, in any case.", metavar="TEXT")
    ] = None,
    inside_words: Annotated[bool, typer.Option("--inside-words", help="Also within longer words.")] = False,
    session: Annotated[str | None, typer.Option(help="A whole conversation or document.", metavar="NAME")] = None,
    everything: Annotated[bool, typer.Option("--everything", help="The whole space.")] = False,
    retire_earlier: RetireEarlierOption = False,
    list_all: Annotated[bool, typer.Option("--list-all", help="In the preview, list every memory.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do it. Without this, it is a preview.")] = False,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Remove memories and everything derived from them. It cannot be undone, and importing does not bring them back.

    \b
    Examples:
      whyso erase --containing marzipan
      whyso erase m_77d0e4 --yes
      whyso erase --everything --space old-job --yes
    """
    if sum(map(bool, (ids, containing, session, everything))) != 1:
        raise InvalidInputError("Say what to erase, in one way.", "Give ids, --containing, --session or --everything.")
    how = {"inside_words": inside_words, "retire_earlier": retire_earlier, "list_all": list_all}
    with owner_client(space) as client:
        result = client.erase(
            ids or (), containing=containing, session=session, everything=everything, confirm=yes, **how
        )
    what = f"{count(result.memories, 'memory', 'memories')}, quoted by {count(result.facts, 'fact', 'facts')}"
    what += f", and {result.derived:,} written from them" * bool(result.derived)
    what += f", and {count(result.spooled, 'refused spool file', 'refused spool files')}" * bool(result.spooled)
    what += f", and {count(len(result.offloads), 'text', 'texts')} put aside" * bool(result.offloads)
    if as_json:
        print_json(result)
    elif not result.memories and not result.spooled and not result.offloads:
        say(f"Nothing in the space {space} matches.")
    elif result.erased:
        say(f"Erased {what}.")
        print_current_again(result.current_again, is_preview=False)
    else:
        going = (f"  {' '.join(each.split())}" for each in result.offloads + result.examples)
        say("\n".join([f"This would erase {what}:", *going]))
        if unlisted := result.memories - len(result.examples):
            say(f"  and {unlisted:,} more; --list-all shows them")
        for belief in result.beliefs:
            say(f"This would no longer be believed: {belief}")
        print_current_again(result.current_again, is_preview=True)
        say("Nothing was changed. Add --yes to erase.")
    warn(result.warnings)


def compact(space: UnusedSpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """Rebuild the managed stores, so that erased things leave no bytes behind. Safe to interrupt.

    The service is down meanwhile, and everything is embedded again afterwards.

    \b
    Example:
      whyso compact
    """
    home = Home.locate()
    settings = load_settings(home)
    with showing_progress() as on_progress:
        compact_stores(home, on_progress)
    with owner_client(space) as client:
        try:
            client.reindex()
        except UnavailableError as error:
            warn([f"The stores are compacted, but the vectors are not rebuilt yet. {error}"])
    external = [name for name, url in (("Neo4j", settings.neo4j_uri), ("Qdrant", settings.qdrant_url)) if url]
    if as_json:
        print_json({"compacted": True, "external": external})
    else:
        say("Compacted.")
    warn(f"Your own {name} server was not compacted, and may still hold erased bytes." for name in external)
