"""import and watch."""

from pathlib import Path
from typing import Annotated

import typer

from whyso.cli.options import JsonOption, SpaceOption, owner_client, remote_url
from whyso.cli.terminal import count, note, print_json, print_table, say, warn
from whyso.model.errors import InvalidInputError
from whyso.model.operations import Imported, ReadAs, Watched
from whyso.model.text import DEFAULT_SPACE
from whyso.model.times import DateOrder

_FAILURES_SHOWN = 10
_SPACES_SHOWN = 20

_Zone = Annotated[str | None, typer.Option(help="The zone of times that name none, such as Asia/Tokyo.")]
_DateOrder = Annotated[DateOrder | None, typer.Option(help="How to read a date such as 03/04/2026.")]
_Encoding = Annotated[str | None, typer.Option(help="The encoding of files that are not UTF-8, such as cp1250.")]
_Owners = Annotated[
    list[str] | None,
    typer.Option("--owner", metavar="ID", help="Your id in the source, such as telegram:123 or mem0's user_id."),
]
_ReadAs = Annotated[ReadAs | None, typer.Option("--as", help="Read it as plain notes, or as your own profile.")]


def import_(
    path: Annotated[Path | None, typer.Argument(help="A file, a zip or a folder.")] = None,
    session: Annotated[
        str | None, typer.Option(help="The session of records that name none. Default: the file's name.")
    ] = None,
    tz: _Zone = None,
    date_order: _DateOrder = None,
    encoding: _Encoding = None,
    owners: _Owners = None,
    read_as: _ReadAs = None,
    include_erased: Annotated[bool, typer.Option("--include-erased", help="Also what was erased.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Read and count, but store nothing.")] = False,
    undo: Annotated[str | None, typer.Option(help="Remove what that import added.", metavar="ID")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="With --undo: do it. Without this, it is a preview.")] = False,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Import conversations, notes or another product's memory. Importing them again adds nothing.

    It recognises a Hermes home, ChatGPT and Claude.ai exports, the logs of Claude Code and Codex, an OpenClaw
    workspace, an Obsidian vault, mem0 dumps, Icarus, Memory Compiler, Markdown, plain text and its own transcripts.
    Other people's words go to spaces of their own. A file is your own profile only with --as profile.

    \b
    A transcript has one message on each line; only text is required:
      {"id": "1", "role": "user", "at": "2026-03-14T09:30", "text": "Hello"}

    \b
    Examples:
      whyso import ~/.hermes --owner telegram:123456789
      whyso import ~/Downloads/chatgpt-export.zip --dry-run
      whyso import ~/notes --space work
      whyso import about-me.md --as profile
      whyso import --undo i_3a9c21e0 --yes
    """
    if (path is None) == (undo is None):
        raise InvalidInputError("Give either a path to import, or --undo with an import's id.")
    if path is None:
        _undo(undo or "", yes and not dry_run, space, as_json)
        return
    _require(path)
    with owner_client(space) as client:
        result = client.import_path(
            path,
            session=session,
            tz=tz,
            date_order=date_order,
            encoding=encoding,
            owners=owners or (),
            read_as=read_as,
            include_erased=include_erased,
            dry_run=dry_run,
        )
    report_import(result, space, as_json, dry_run)
    if not result.imported and not result.replaced and result.skipped == sum(result.left_out.values()):
        cause = f"it holds only {' and '.join(result.left_out)}" if result.left_out else "it holds no messages or text"
        if result.failed:
            cause = result.failures[0].reason if result.failed == 1 else "every record failed"
        raise InvalidInputError(f"Nothing was imported from {path}: {cause}.", "See `whyso import --help`.")


def watch(
    path: Annotated[Path | None, typer.Argument(help="A folder. Without one, it lists those that are watched.")] = None,
    stop: Annotated[bool, typer.Option("--stop", help="Stop watching it. Its memories stay.")] = False,
    tz: _Zone = None,
    date_order: _DateOrder = None,
    encoding: _Encoding = None,
    owners: _Owners = None,
    read_as: _ReadAs = None,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Import a folder, and have the service keep it up to date.

    An edited or deleted note leaves recall, and stays as history. A folder that is missing or empty deletes nothing.

    \b
    Examples:
      whyso watch ~/notes
      whyso watch ~/.claude/projects --space code
      whyso watch
      whyso watch ~/notes --stop
    """
    if stop and not path:
        raise InvalidInputError("--stop needs the folder.", "`whyso watch` lists them.")
    if path and not stop:
        _require(path)
        with owner_client(space) as client:
            result = client.watch(
                path, tz=tz, date_order=date_order, encoding=encoding, owners=owners or (), read_as=read_as
            )
        report_import(result, space, as_json, dry_run=False)
        note(f"Watching {path} whenever the service is up.")
        return
    with owner_client(space) as client:
        watched = client.unwatch(path) if path else client.watched()
    if as_json:
        print_json(watched)
    elif path:
        say(f"No longer watching {path}. Its memories stay.")
    else:
        _list(watched)


def _undo(import_id: str, is_confirmed: bool, space: str, as_json: bool) -> None:
    with owner_client(space) as client:
        result = client.undo_import(import_id.strip(), confirm=is_confirmed)
    what = count(result.memories, "memory", "memories")
    what += f", and {'brought' if result.undone else 'bring'} back {result.reinstated:,}" * bool(result.reinstated)
    if as_json:
        print_json(result)
    elif not result.spaces:
        say("Nothing of that import is stored.")
    elif result.undone:
        say(f"Removed {what}.")
        for fact in result.current_again:
            say(f"  Current again: {' '.join(fact.text.split())} [{fact.short_id}]")
    else:
        say("\n".join([f"This would remove {what}:", *(f"  {' '.join(each.split())}" for each in result.examples)]))
        say("Nothing was changed. Add --yes to undo the import.")
    warn(result.warnings)


def _require(path: Path) -> None:
    if not remote_url() and not path.expanduser().exists():  # known without starting the service
        raise InvalidInputError(f"{path} does not exist.", "Check the path.")


def _list(watched: Watched) -> None:
    if not watched.folders:
        say("No folder is watched. `whyso watch FOLDER` adds one.")
        return
    rows = (
        (
            each.path,
            each.space,
            f"{each.files:,}",
            f"{each.read_at.astimezone():%Y-%m-%d %H:%M}" if each.read_at else "",
        )
        for each in watched.folders
    )
    print_table(rows, "Folder", "Space", "Files", "Last change read")
    warn(problem for each in watched.folders for problem in each.problems)


def report_import(result: Imported, space: str, as_json: bool, dry_run: bool) -> None:
    if as_json:
        print_json(result)
    else:
        say(_summary(result, dry_run))
        for reason, number in result.left_out.items():
            say(f"  Left out {reason}: {number:,}")
        if result.spaces.keys() - {space}:
            _print_spaces(result.spaces)
        if result.import_id and (result.imported or result.replaced):
            note(f"To take it back: whyso import --undo {result.import_id}")
    warn(_warnings(result))


def _summary(result: Imported, dry_run: bool) -> str:
    already_there = result.skipped - sum(result.left_out.values())
    parts = [f"{'Would import' if dry_run else 'Imported'} {count(result.imported, 'memory', 'memories')}"]
    parts += [f"{already_there:,} already there"] * bool(already_there)
    parts += [f"{result.replaced:,} {'would become' if dry_run else 'became'} history"] * bool(result.replaced)
    parts += [f"{result.failed:,} failed"] * bool(result.failed)
    return "; ".join(parts) + "."


def _print_spaces(spaces: dict[str, int]) -> None:
    for name, number in sorted(spaces.items(), key=lambda pair: -pair[1])[:_SPACES_SHOWN]:
        say(f"  In the space {name}: {number:,}")
    if len(spaces) > _SPACES_SHOWN:
        say(f"  And {len(spaces) - _SPACES_SHOWN:,} more spaces; --json lists them.")
    if any("/user/" in name for name in spaces):
        note("Each person has a space of their own. If one of them is you, import with --owner and their id.")


def _warnings(result: Imported) -> list[str]:
    shown = result.failures[:_FAILURES_SHOWN]
    warnings = [f"{f.file}{f', line {f.line}' if f.line else ''}: {f.reason}" for f in shown]
    if result.failed > len(shown):
        warnings.append(f"{result.failed - len(shown):,} more failed; --json lists up to 100.")
    if result.pending:
        warnings.append(f"{result.pending:,} are stored and findable by keyword, but not yet fully indexed.")
    return warnings + result.warnings
