"""ask, wiki compile and wiki lint."""

from pathlib import Path
from typing import Annotated

import typer

from whyso.cli.fact_lines import print_citation
from whyso.cli.options import JsonOption, SpaceOption, owner_client
from whyso.cli.terminal import count, note, print_json, print_table, say, say_wrapped, warn
from whyso.model.text import DEFAULT_SPACE
from whyso.model.wiki import Compiled

_Out = Annotated[Path | None, typer.Option("--out", help="The wiki's folder. Default: the last one.", metavar="DIR")]
_PAGES_SHOWN = 10


def ask(
    question: Annotated[str, typer.Argument()],
    file_back: Annotated[bool, typer.Option("--file-back", help="Save it under qa/ in the wiki.")] = False,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Answer a question from memory, with citations. With no chat model, it quotes what holds now.

    \b
    Examples:
      whyso ask "Why did we choose Postgres?"
      whyso ask "What is left to do on the canoe?" --file-back
    """
    with owner_client(space) as client:
        answer = client.ask(question, file_back=file_back)
    if as_json:
        print_json(answer)
    else:
        for line in answer.text.split("\n"):
            say_wrapped(line)
        for cited in answer.citations:
            if answer.outcome == "answered" or f"[{cited.short_id}]" not in answer.text:
                print_citation(cited)
        if answer.pages:
            say(f"\nIn the wiki: {', '.join(answer.pages)}", "dim")
        if answer.filed:
            note(f"Filed as {answer.filed}.")
    warn(answer.warnings)


def compile_(
    out: _Out = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would change.")] = False,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Write memory as a folder of linked pages, ready for Obsidian, and keep it up to date daily.

    A page that you edit is never overwritten, and what you added awaits your word in `whyso review`.

    \b
    Examples:
      whyso wiki compile --out ~/notes/memory
      whyso wiki compile --dry-run
    """
    with owner_client(space) as client:
        result = client.compile_wiki(out, dry_run=dry_run)
    if as_json:
        print_json(result)
    else:
        _print_compiled(result, dry_run)
    warn(result.warnings)


def lint(
    out: _Out = None,
    structural_only: Annotated[bool, typer.Option("--structural-only", help="Only the files, not memory.")] = False,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Check the wiki's links, and that it is up to date. A broken link is an error; the rest are warnings.

    \b
    Example:
      whyso wiki lint
    """
    with owner_client(space) as client:
        result = client.lint_wiki(out, structural_only=structural_only)
    if as_json:
        print_json(result)
    else:
        if result.findings:
            rows = ((each.severity, each.check.replace("_", " "), each.page, each.message) for each in result.findings)
            print_table(rows, "", "", "", "")
        warnings = count(len(result.findings) - result.errors, "warning", "warnings")
        say(f"{count(result.pages, 'page', 'pages')}: {count(result.errors, 'error', 'errors')}, {warnings}.")
    raise typer.Exit(1 if result.errors else 0)


def _print_compiled(result: Compiled, dry_run: bool) -> None:
    parts = [
        f"{'Would write' if dry_run else 'Wrote'} {count(len(result.written), 'page', 'pages')} in {result.folder}"
    ]
    parts += [f"{len(result.removed):,} {'to remove' if dry_run else 'removed'}"] * bool(result.removed)
    parts += [f"{result.unchanged:,} unchanged"] * bool(result.unchanged)
    say("; ".join(parts) + "." if result.written or result.removed else f"{result.folder} is up to date.")
    if dry_run:
        for page in (*result.written, *result.removed)[:_PAGES_SHOWN]:
            say(f"  {page}")
    if result.articles or result.rejected:
        articles = count(result.articles, "article", "articles")
        rejected = f"; {result.rejected:,} of its statements failed the check of citations" * bool(result.rejected)
        say(f"The chat model {'would write' if dry_run else 'wrote'} {articles}{rejected}.")
    if result.edited:
        say(f"Edited, and left alone: {', '.join(result.edited[:_PAGES_SHOWN])}.")
    if result.edits_imported:
        sentences = count(result.edits_imported, "added sentence", "added sentences")
        say(f"{'Would put' if dry_run else 'Put'} {sentences} up for `whyso review`.")
