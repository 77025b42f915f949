"""offload and fetch."""

import json
import sys
from typing import Annotated

import typer

from whyso.cli.fact_lines import day
from whyso.cli.options import JsonOption, SpaceOption, owner_client
from whyso.cli.terminal import note, print_json, printable, say_wrapped
from whyso.model.errors import InvalidInputError
from whyso.model.offloads import Fetched, Offload
from whyso.model.text import DEFAULT_SPACE, MAX_TEXT_CHARS

_MOST_BYTES = 4 * MAX_TEXT_CHARS


def offload(
    file: Annotated[typer.FileBinaryRead, typer.Argument(help="A file, or - for standard input.")],
    title: Annotated[str | None, typer.Option(help="A few words on what it is.")] = None,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Put a long text aside for a week, under a handle. It is redacted, and yields no facts.

    \b
    Example:
      make test 2>&1 | whyso offload - --title "Failing tests"
    """
    if len(content := file.read(_MOST_BYTES + 1)) > _MOST_BYTES:
        raise InvalidInputError(f"The text has more than {MAX_TEXT_CHARS:,} characters.", "Split it up.")
    try:
        text = content.decode(json.detect_encoding(content))  # UTF-8, or the UTF-16 of a PowerShell redirection
    except UnicodeDecodeError as error:
        raise InvalidInputError(
            f"That is not UTF-8 text, at byte {error.start:,}.", "Convert it, as with iconv."
        ) from error
    with owner_client(space) as client:
        result = client.offload(text, title)
    if as_json:
        print_json(result)
    else:
        _print(result)


def fetch(
    handle: Annotated[str | None, typer.Argument(help="Default: list the handles.")] = None,
    lines: Annotated[str | None, typer.Option(help="Only these, as in 120-180.", metavar="RANGE")] = None,
    search: Annotated[str | None, typer.Option(help="Only the lines that hold this.", metavar="TEXT")] = None,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Print a text that was put aside: whole, by range or by search.

    \b
    Examples:
      whyso fetch
      whyso fetch o_5c1e07ab93d2 --search error
    """
    if not handle and (lines or search):
        raise InvalidInputError("--lines and --search need a handle.", "`whyso fetch` lists them.")
    with owner_client(space) as client:
        result = client.fetch(handle, lines=lines, search=search) if handle else client.offloads()
    if as_json:
        print_json(result)
    elif isinstance(result, Fetched):
        sys.stdout.write(printable(result.text.replace("\r\n", "\n")) if sys.stdout.isatty() else result.text)
        if not result.lines:
            note("No line holds that.")
    elif result.offloads:
        for each in result.offloads:
            _print(each)
    else:
        note("Nothing is put aside.")


def _print(offload: Offload) -> None:
    say_wrapped(f"{offload.handle}  {offload.outline}", f"(until {day(offload.expires_at.astimezone())})")
