"""The options that commands share, and the client that they use."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from whyso.cli.terminal import showing_progress
from whyso.client import Client
from whyso.integrations.hooks.sessions import is_an_agents_shell
from whyso.model.errors import PermissionDeniedError
from whyso.model.home import Home
from whyso.model.settings import load_settings
from whyso.model.text import DEFAULT_SPACE

SpaceOption = Annotated[str, typer.Option("--space", help="Which isolated memory to use.", metavar="NAME")]
OnlySpaceOption = Annotated[str | None, typer.Option("--space", help="Only this space. Default: all.", metavar="NAME")]
UnusedSpaceOption = Annotated[str, typer.Option("--space", hidden=True)]  # so scripts can pass it to any command
AsOfOption = Annotated[str | None, typer.Option(help="What was true then.", metavar="TIME")]
KnownAtOption = Annotated[str | None, typer.Option(help="What whyso believed then.", metavar="TIME")]
RetireEarlierOption = Annotated[
    bool, typer.Option("--retire-earlier", help="What it had replaced does not become current again.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def remote_url() -> str | None:
    """Set if the service runs elsewhere, and so has other files than these."""
    return load_settings(Home.locate()).url


@contextmanager
def owner_client(space: str, home: Home | None = None) -> Iterator[Client]:
    """Whoever is at the command line is the owner, unless this is the shell of an agent."""
    is_an_agent = is_an_agents_shell((home or Home.locate()).path)
    with (
        showing_progress() as on_progress,
        Client(space, home=home.path if home else None, owner=not is_an_agent, on_progress=on_progress) as client,
    ):
        try:
            yield client
        except PermissionDeniedError as error:
            remedy = "This shell belongs to an agent: ask the owner to run it." if is_an_agent else error.remedy
            raise PermissionDeniedError(error.message, remedy) from error


def in_space(command: str, space: str) -> str:
    """A command that we suggest must work as it is printed."""
    return command + f" --space {shlex.quote(space)}" * (space != DEFAULT_SPACE)
