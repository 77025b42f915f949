"""export, backup and restore."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from whyso.cli.options import (
    JsonOption,
    OnlySpaceOption,
    UnusedSpaceOption,
    owner_client,
    remote_url,
)
from whyso.cli.terminal import count, print_json, say, showing_progress, warn
from whyso.integrations.hooks.sessions import is_an_agents_shell
from whyso.model.backups import backups_in, latest_of
from whyso.model.errors import InvalidInputError
from whyso.model.home import Home
from whyso.model.operations import Archive
from whyso.model.text import DEFAULT_SPACE
from whyso.runtime.launcher import start_for_restore


def export(
    path: Annotated[Path | None, typer.Argument(help="The file to write. Default: whyso-DATE.jsonl.gz.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
    space: OnlySpaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write all that is remembered to an archive, to keep elsewhere or to move.

    \b
    Examples:
      whyso export
      whyso export work.jsonl.gz --space work
    """
    if not path and remote_url():
        raise InvalidInputError("The service runs elsewhere, and writes the archive there.", "Name a path of its own.")
    path = path or Path(f"whyso-{datetime.now().astimezone():%Y-%m-%d}.jsonl.gz")
    with owner_client(space or DEFAULT_SPACE) as client:
        archive = client.export(path, every_space=space is None, overwrite=overwrite)
    where = f"{path}, on the service's machine" if remote_url() else path
    _report(archive, f"Exported {_contents(archive)} to {where}.", as_json)


def backup(_: UnusedSpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """Make the daily backup now, and list the backups.

    \b
    Example:
      whyso backup
    """
    with owner_client(DEFAULT_SPACE) as client:
        result = client.back_up()
    if as_json:
        print_json(result)
    else:
        lines = [f"{each.at.astimezone():%F %R}  {each.reason:<14}  {each.path}" for each in result.backups]
        say("\n".join(lines) or "Nothing is stored yet, so there is no backup.")


def restore(
    path: Annotated[Path | None, typer.Argument(help="An archive from `whyso export`, or a backup.")] = None,
    latest: Annotated[bool, typer.Option("--latest", help="The newest backup. It implies --replace.")] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Back up spaces that are not empty; replace them.")
    ] = False,
    include_erased: Annotated[bool, typer.Option("--include-erased", help="Also what was erased since.")] = False,
    _: UnusedSpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Read an archive or a backup into its spaces. A damaged one is refused, and changes nothing.

    \b
    Examples:
      whyso restore --latest
      whyso restore whyso-2026-03-14.jsonl.gz --replace
      WHYSO_HOME=~/new-home whyso restore whyso-2026-03-14.jsonl.gz
    """
    if bool(path) == latest:
        raise InvalidInputError("Say what to restore, in one way.", "Name a file, or pass --latest.")
    home, path, replace = Home.locate(), path or _latest_backup(), replace or latest
    if not remote_url():
        if not path.expanduser().is_file():  # known without starting the service
            raise InvalidInputError(f"{path} is not a file.", "Check the path.")
        with showing_progress() as on_progress:
            if replace and not is_an_agents_shell(home.path) and start_for_restore(home, on_progress):
                warn(
                    [f"The store no longer opened, so it was moved to {home.damaged_neo4j}. Delete that when you like."]
                )
    with owner_client(DEFAULT_SPACE) as client:
        archive = client.restore(path, replace=replace, include_erased=include_erased)
    lines = [f"Restored {_contents(archive)}."]
    if archive.erased:
        erased = count(archive.erased, "memory", "memories")
        lines.append(f"Left out {erased} that you have erased; --include-erased takes what the file still holds.")
    lines += [f"What it replaced is in {archive.backup}."] * bool(archive.backup)
    _report(archive, "\n".join(lines), as_json)


def _latest_backup() -> Path:
    if remote_url():
        with owner_client(DEFAULT_SPACE) as client:
            found = client.status().backup
    else:
        found = latest_of(backups_in(Home.locate()))
    if not found:
        raise InvalidInputError("There is no backup yet.", "Name an archive from `whyso export`.")
    return Path(found.path)


def _contents(archive: Archive) -> str:
    held = f"{count(archive.memories, 'memory', 'memories')}, {count(archive.facts, 'fact', 'facts')}"
    where = f"the space {archive.spaces[0]}" if len(archive.spaces) == 1 else f"{len(archive.spaces):,} spaces"
    return f"{held} and {count(archive.edges, 'edge', 'edges')} of {where}"


def _report(archive: Archive, summary: str, as_json: bool) -> None:
    if as_json:
        print_json(archive)
    else:
        say(summary)
    warn(archive.warnings)
