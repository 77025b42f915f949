"""audit and cypher."""

import csv
import json
import sys
from typing import Annotated, Any

import typer

from whyso.cli.options import JsonOption, OnlySpaceOption, UnusedSpaceOption, owner_client
from whyso.cli.terminal import complain, count, note, print_json, print_table, printable, say, warn
from whyso.model.errors import InvalidInputError
from whyso.model.reflection import Audit, Rows
from whyso.model.text import DEFAULT_SPACE

CsvOption = Annotated[bool, typer.Option("--csv", help="Print CSV.")]


def audit(
    name: Annotated[str | None, typer.Argument(help="Default: run all, and list them with their counts.")] = None,
    fact: Annotated[str | None, typer.Option("--id", help="For evidence-chain: a fact's id.", metavar="ID")] = None,
    space: OnlySpaceOption = None,
    as_json: JsonOption = False,
    as_csv: CsvOption = False,
) -> None:
    """Run the Cypher audits. Exits non-zero if an invariant does not hold.

    \b
    Examples:
      whyso audit
      whyso audit contested-beliefs
      whyso audit evidence-chain --id f_3a9c21
      whyso audit changed-this-week --csv > changes.csv
    """
    _check_one_format(as_json, as_csv)
    with owner_client(DEFAULT_SPACE if space is None else space) as client:
        result = client.audit(name, fact=fact, every_space=space is None)
    if as_json:
        print_json(result)
    elif name is not None:
        note(result.audits[0].description)
        _print_rows(result.audits[0], as_csv)
    elif as_csv:
        rows = [{"audit": each.name, **row} for each in result.audits for row in each.rows]
        columns = dict.fromkeys(column for each in result.audits for column in ("audit", *each.columns))
        _print_rows(Rows(columns=list(columns), rows=rows, truncated=any(a.truncated for a in result.audits)), as_csv)
    else:
        print_table(map(_summary, sorted(result.audits, key=lambda each: each.invariant)), "Audit", "Result", "")
        note("`whyso audit NAME` shows the rows.")
    if result.broken:
        complain(f"An invariant does not hold: {', '.join(result.broken)}.", "docs/audits.md says how to mend each.")
        raise typer.Exit(1)


def cypher(
    query: Annotated[str, typer.Argument(help="A query that only reads; - reads it from standard input.")],
    parameters: Annotated[
        list[str] | None, typer.Option("--param", help="A parameter; the value is JSON or text.", metavar="NAME=VALUE")
    ] = None,
    space: UnusedSpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
    as_csv: CsvOption = False,
) -> None:
    """Run a read-only Cypher query. It sees every space; --space only sets the parameter $space.

    \b
    Examples:
      whyso cypher "MATCH (f:Fact) RETURN f.status, count(*)"
      whyso cypher 'MATCH (f:Fact {space: $space}) WHERE f.trust < $most RETURN f.text' --param most=0.5
    """
    _check_one_format(as_json, as_csv)
    values = {"space": space} | dict(map(_parameter, parameters or ()))
    with owner_client(space) as client:
        result = client.cypher(sys.stdin.read() if query == "-" else query, values)
    if as_json:
        print_json(result)
    else:
        _print_rows(result, as_csv)


def _check_one_format(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise InvalidInputError("Choose --json or --csv, not both.")


def _parameter(assignment: str) -> tuple[str, Any]:
    name, equals, value = assignment.partition("=")
    if not equals:
        raise InvalidInputError(f"--param {assignment} has no value.", "Write it as NAME=VALUE.")
    try:
        return name, json.loads(value)
    except ValueError:  # plain text
        return name, value


def _summary(audit: Audit) -> tuple[str, str, str]:
    rows = count(len(audit.rows), "row", "rows") + " or more" * audit.truncated
    return audit.name, (f"BROKEN: {rows}" if audit.rows else "holds") if audit.invariant else rows, audit.description


def _print_rows(table: Rows, as_csv: bool) -> None:
    if as_csv:
        cells: list[list[Any]] = [table.columns, *([row.get(column) for column in table.columns] for row in table.rows)]
        csv.writer(sys.stdout, lineterminator="\n").writerows([_inert(cell) for cell in row] for row in cells)
    elif table.rows:
        print_table(([_text(value) for value in row.values()] for row in table.rows), *map(printable, table.columns))
    else:
        say("No rows.")
    warn([f"Only the first {len(table.rows):,} rows are shown."] * table.truncated)


def _text(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(inner, str) for inner in value):
        return ", ".join(value)
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _inert(value: Any) -> str:
    """A spreadsheet must not take stored text for a formula."""
    text = printable(_text(value))
    return f"'{text}" if not isinstance(value, int | float) and text.lstrip().startswith(("=", "+", "-", "@")) else text
