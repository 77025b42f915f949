"""dashboard and browser."""

import os
import sys
import webbrowser
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from whyso.cli.options import JsonOption, SpaceOption, UnusedSpaceOption, owner_client
from whyso.cli.terminal import note, print_json, print_table, say
from whyso.model.errors import InvalidInputError, SetupError
from whyso.model.home import Home
from whyso.model.text import DEFAULT_SPACE
from whyso.runtime.neo4j_server import BROWSER_STYLE, neo4j_password_file

_CYPHER = Path(__file__).parent.parent / "cypher"
_WARNING = "Neo4j Browser sees every space, and can write. whyso cannot undo a change made there."


def dashboard(
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the address.")] = False,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Open the page on which you see what whyso believes, why, and what agents were told, and can mend it.

    \b
    Example:
      whyso dashboard
    """
    with owner_client(space) as client:
        url = client.dashboard() + f"&space={quote(space, safe='')}" * (space != DEFAULT_SPACE)
    if as_json:
        print_json({"url": url})
        return
    say(url)
    note("This address works once, within ten minutes. The browser that opens it acts as you for 12 hours.")
    if not no_open and _has_a_display():
        webbrowser.open(url)


def browser(
    start: Annotated[str, typer.Argument(help="The starter query or audit to put in its editor.")] = "beliefs",
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the address.")] = False,
    show_password: Annotated[bool, typer.Option("--show-password", help="Print the password itself.")] = False,
    space: UnusedSpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Open the graph in Neo4j Browser, and say how to log in.

    \b
    Examples:
      whyso browser
      whyso browser contests --show-password
    """
    starters = {path.stem: path for path in sorted((_CYPHER / "starters").glob("*.cypher"))}
    queries = starters | {path.stem: path for path in (_CYPHER / "audits").glob("*.cypher")}
    if start not in queries:
        raise InvalidInputError(f"There is no query called {start!r}.", f"Name an audit, or: {', '.join(starters)}.")
    with owner_client(space) as client:
        neo4j = client.status().neo4j
    if not neo4j.browser_url:
        raise SetupError(
            f"whyso uses your own Neo4j at {neo4j.bolt_url}, and does not know where its Browser is.",
            f"Open it as usual. The stylesheet is {BROWSER_STYLE}, and the queries are in {_CYPHER}.",
        )
    address = f"{neo4j.browser_url}?dbms={neo4j.bolt_url.replace('://', '://neo4j@')}"
    url = f"{address}&cmd=edit&arg={quote(queries[start].read_text(encoding='utf-8').strip(), safe='')}"
    saved = neo4j_password_file(Home.locate())
    password = saved.read_text().strip() if show_password else None
    if as_json:
        login = {"user": "neo4j", "password": password, "password_file": str(saved)}
        print_json({"url": url, "bolt_url": neo4j.bolt_url, **login, "starters": list(starters), "warning": _WARNING})
        return
    opened = not no_open and _has_a_display() and webbrowser.open(url)
    say("Neo4j Browser is open. Log in, then press the blue arrow." if opened else f"Open this, and log in:\n{url}\n")
    print_table(
        [("Address", address), ("User", "neo4j"), ("Password", password or f"in {saved} (or add --show-password)")],
        "",
        "",
    )
    say()
    print_table(((name, _first_comment(path)) for name, path in starters.items()), "whyso browser …", "")
    say(f"\n{_WARNING}", style="yellow")


def _has_a_display() -> bool:
    """Without one, `webbrowser` would start a text browser, in which Neo4j Browser does not run."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))


def _first_comment(path: Path) -> str:
    return path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("// ")
