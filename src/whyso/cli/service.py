"""serve, service install and service uninstall."""

import os
import shlex
import shutil
import subprocess
from typing import Annotated

import typer

from whyso.cli.options import UnusedSpaceOption
from whyso.cli.terminal import note, say, warn
from whyso.model.errors import SetupError
from whyso.model.home import Home
from whyso.model.settings import Settings, load_settings
from whyso.model.text import DEFAULT_SPACE
from whyso.runtime.launcher import run_in_foreground
from whyso.runtime.units import Unit, unit_for


def serve(_: UnusedSpaceOption = DEFAULT_SPACE) -> None:
    """Run the service in the foreground, as a container or a supervisor wants. It logs to standard error too.

    It takes the place of one that is running for the same data folder.

    \b
    Example:
      whyso serve
    """
    run_in_foreground(Home.locate())


def install(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the unit, and change nothing.")] = False,
    _: UnusedSpaceOption = DEFAULT_SPACE,
) -> None:
    """Start whyso at login and after a crash, as a user unit of systemd or launchd.

    \b
    Example:
      whyso service install
    """
    home, unit = _located()
    unseen = [name for name in Settings.model_fields if name != "cache" and os.environ.get(f"WHYSO_{name.upper()}")]
    warn(f"The unit does not see WHYSO_{name.upper()}. Put {name} in {home.settings_file}." for name in unseen)
    if dry_run:
        note(f"This would be written to {unit.path}:")
        say(unit.text)
        return
    if unit.path.exists():
        _run(unit.stop)  # launchd will not load it twice; a failure only means that it was not loaded
    unit.path.parent.mkdir(parents=True, exist_ok=True)
    unit.path.write_text(unit.text, encoding="utf-8")
    say(f"Wrote {unit.path}.")
    if failure := _run(unit.start):
        commands = " && ".join(map(shlex.join, unit.start))
        raise SetupError(f"The unit was not started: {failure}", f"Once that is mended, run: {commands}")
    say("whyso is starting, and will start at each login.")


def uninstall(_: UnusedSpaceOption = DEFAULT_SPACE) -> None:
    """Remove that unit. Everything stored is kept.

    \b
    Example:
      whyso service uninstall
    """
    _home, unit = _located()
    if not unit.path.exists():
        say("No unit is installed for this data folder.")
        return
    warn(f"The unit was not stopped: {failure}" for failure in filter(None, [_run(unit.stop)]))
    unit.path.unlink()
    say(f"Removed {unit.path}.")


def _located() -> tuple[Home, Unit]:
    home = Home.locate()
    return home, unit_for(home, load_settings(home).cache)


def _run(commands: list[list[str]]) -> str | None:
    """The cause, if one fails."""
    for command in commands:
        if not shutil.which(command[0]):
            return f"there is no {command[0]} here."
        if (done := subprocess.run(command, capture_output=True, text=True, check=False)).returncode:
            return done.stderr.strip() or f"{command[0]} exited with {done.returncode}."
    return None
