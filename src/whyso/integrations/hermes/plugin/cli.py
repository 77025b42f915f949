"""`hermes whyso …`"""

import argparse
import os
import sys

from .commands import USAGE, CommandError, audience_for, run_command
from .link import Link


def register_cli(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs=argparse.REMAINDER, metavar="COMMAND", help=USAGE)
    parser.set_defaults(func=whyso_command)


def whyso_command(arguments: argparse.Namespace) -> None:
    """Hermes drops a return value, so a failure exits."""
    words = arguments.words or ["status"]
    is_an_agent = any(map(os.environ.get, ("HERMES_SESSION_ID", "HERMES_SESSION_KEY")))
    if is_an_agent and words[0].lower() in ("approve", "reject", "compile", "lint", "pause", "resume"):
        sys.exit("Only the owner may do that, and this shell belongs to an agent.")
    link = Link(may_be_owner=not is_an_agent)
    link.start_and_wait()
    try:
        print(run_command(link, audience_for(link, {}), " ".join(words)).replace("/whyso", "hermes whyso"))
    except CommandError as error:
        sys.exit(str(error).replace("/whyso", "hermes whyso"))
