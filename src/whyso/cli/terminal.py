"""Printing. Data goes to standard output; progress, warnings and errors to standard error."""

import json
import os
import re
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import BaseModel
from rich import progress
from rich.console import Console
from rich.table import Table
from rich.text import Text

from whyso.model.operations import Progress
from whyso.runtime.downloads import OnProgress

# Stored text is data: it is never read as markup.
out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)

_HANGING = 4
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Stored text must not be able to drive the terminal."""
    return _CONTROL.sub("\ufffd", text)


def say(text: str = "", style: str = "") -> None:
    out.print(printable(text), style=style, soft_wrap=True)


def say_wrapped(text: str, aside: str = "", indent: int = 0, style: str = "") -> None:
    """Whole words on each line, and later lines indented. The aside is dimmed. A pipe gets one line, for grep."""
    line = Text.assemble((printable(" ".join(text.split())), style), (printable(f"  {aside}".rstrip()), "dim"))
    rows = line.wrap(out, out.width - indent - _HANGING) if _has_a_width() else [line]
    for number, row in enumerate(rows):
        row.rstrip()
        out.print(Text(" " * (indent + _HANGING * bool(number))) + row, soft_wrap=True)


def _has_a_width() -> bool:
    return out.is_terminal or "COLUMNS" in os.environ


def note(text: str) -> None:
    err.print(printable(text), style="dim", soft_wrap=True)


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        err.print(Text.assemble(("Warning: ", "yellow"), printable(message)), soft_wrap=True)


def complain(message: str, remedy: str | None) -> None:
    err.print(Text.assemble(("Error: ", "bold red"), printable(message)), soft_wrap=True)
    if remedy:
        err.print(printable(remedy), soft_wrap=True)


def print_json(data: BaseModel | dict[str, Any]) -> None:
    plain = data.model_dump(mode="json") if isinstance(data, BaseModel) else data
    print(json.dumps(plain, indent=2, ensure_ascii=not (sys.stdout.encoding or "").lower().startswith("utf")))


def print_table(rows: Iterable[Iterable[str]], *headings: str) -> None:
    table = Table(box=None, pad_edge=False, show_header=any(headings), header_style="bold")
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    if _has_a_width():
        out.print(table)
        return
    with (unbounded := Console(width=1_000_000, color_system=None)).capture() as printed:  # a row to a line, for grep
        unbounded.print(table)
    for line in printed.get().splitlines():
        say(line.rstrip())


def count(number: int, one: str, many: str) -> str:
    return f"{number:,} {one if number == 1 else many}"


@contextmanager
def showing_progress() -> Iterator[OnProgress]:
    """A bar on a terminal; elsewhere, one line for each stage."""
    bar = progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[amount]}"),
        progress.TimeElapsedColumn(),
        console=err,
        transient=True,
    )
    tasks: dict[str, progress.TaskID] = {}
    lock = threading.Lock()  # downloads report from several threads

    def show(event: Progress) -> None:
        with lock:
            if event.stage not in tasks:
                for earlier in tasks.values():
                    bar.update(earlier, visible=False)
                tasks[event.stage] = bar.add_task(event.stage, total=event.total or None, amount="")
                if err.is_terminal:
                    bar.start()
                else:
                    note(f"{event.stage}...")
            bar.update(tasks[event.stage], completed=event.done, amount=_amount(event))

    try:
        yield show
    finally:
        if err.is_terminal:
            bar.stop()


def _amount(event: Progress) -> str:
    if event.stage.startswith("Downloading"):
        return f"{event.done / 1e6:.0f} of {event.total / 1e6:.0f} MB"
    return f"{event.done:,} of {event.total:,}" if event.total else f"{event.done:,}" if event.done else ""
