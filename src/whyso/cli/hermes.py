"""hermes install and hermes uninstall."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Annotated

import typer

from whyso.cli.options import JsonOption, UnusedSpaceOption, owner_client
from whyso.cli.terminal import note, print_json, say, warn
from whyso.hosts.hermes_home import PluginFolder
from whyso.integrations.changes import Change
from whyso.integrations.hermes.installation import (
    DIGEST_SCRIPT,
    digest_target,
    dropped_owners,
    plan_install,
    plan_uninstall,
    read_options,
)
from whyso.model.errors import SetupError
from whyso.model.home import Home
from whyso.model.settings import load_settings
from whyso.model.text import DEFAULT_SPACE
from whyso.runtime.launcher import stop_service

ProfileOption = Annotated[str | None, typer.Option(help="A Hermes profile. Default: the active one.", metavar="NAME")]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Say what would change.")]

_DIGEST_JOB = "whyso-digest"


def install(
    profile: ProfileOption = None,
    owners: Annotated[
        list[str] | None,
        typer.Option(
            "--owner", help="Who you are on a platform; repeat for each, or give none.", metavar="PLATFORM:ID"
        ),
    ] = None,
    lend_model: Annotated[
        bool | None,
        typer.Option("--lend-model/--no-lend-model", help="Extract facts with Hermes's model. Spends your tokens."),
    ] = None,
    digest: Annotated[str | None, typer.Option(help="Send a daily review digest there.", metavar="PLATFORM")] = None,
    start: Annotated[bool, typer.Option(help="Start whyso now, so that the first turn has memory.")] = True,
    dry_run: DryRunOption = False,
    space: UnusedSpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Make whyso Hermes's memory. Run it again to change an option, and after upgrading whyso.

    \b
    Examples:
      whyso hermes install
      whyso hermes install --owner telegram:123456789 --digest telegram
      whyso hermes install --profile coder --lend-model
    """
    plugin, home = PluginFolder.locate(profile), Home.locate()
    is_new_to_hermes = not plugin.config_file.exists()
    dropped = dropped_owners(plugin, owners)
    changes = plan_install(plugin, home, owners, lend_model, digest is not None)
    carry_out(changes, home, dry_run, as_json, dropped_owners=dropped)
    if dropped and not as_json:
        say(f"{'Would no longer be' if dry_run else 'No longer'} an owner: {', '.join(dropped)}.", style="bold")
        say("--owner replaces the list. To keep an owner, give that id too.")
    warn([f"{plugin.hermes_home} had no config.yaml. If Hermes lives elsewhere, set HERMES_HOME."] * is_new_to_hermes)
    if dry_run:
        return
    if digest is not None:
        remove_digest_job(plugin)
        target = digest_target(plugin, digest)
        if ":" not in target and target != "local":
            warn([f"Your facts go to {target}'s home channel. If that is a group, use --digest {target}:CHAT_ID."])
        job = ["--name", _DIGEST_JOB, "--no-agent", "--script", DIGEST_SCRIPT, "--deliver", target]
        _run_hermes(plugin, "cron", "create", "0 9 * * *", *job)
    if start:
        with owner_client(DEFAULT_SPACE) as client:
            client.recall("Is recall ready?", record=False)
    if not as_json:
        _say_what_is_next(plugin, home)


def uninstall(
    profile: ProfileOption = None,
    dry_run: DryRunOption = False,
    space: UnusedSpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Take whyso out of Hermes, and bring back the provider that it had. Your memories are kept.

    \b
    Example:
      whyso hermes uninstall
    """
    plugin, home = PluginFolder.locate(profile), Home.locate()
    changes = plan_uninstall(plugin, home)
    if not dry_run:
        remove_digest_job(plugin)
    carry_out(changes, home, dry_run, as_json)


def carry_out(changes: list[Change], home: Home, dry_run: bool, as_json: bool, **more: object) -> None:
    for change in changes:
        if not dry_run:
            change.apply()
            if change.needs_a_restart:
                stop_service(home)
        if not as_json:
            say(f"{'Would do' if dry_run else 'Done'}: {change.description}.")
    if as_json:
        print_json({"dry_run": dry_run, "changes": [change.description for change in changes]} | more)
    elif not changes:
        say("Nothing needs to change.")


def _say_what_is_next(plugin: PluginFolder, home: Home) -> None:
    options, settings = read_options(plugin), load_settings(home)
    say("\nHermes now remembers with whyso. Restart it, and its gateway if you run one.\n", style="bold")
    if options and options.owners:
        say(f"The owner is whoever is at this machine, and {', '.join(options.owners)}.")
    else:
        say("On Telegram, Discord and the like, each person and each group has a memory of their own.")
        say("To have yours there too, say who you are (/whyso status in a private chat shows your id):")
        say("  whyso hermes install --owner telegram:123456789")
    if settings.llm_hermes_home:
        caps = f"{settings.llm_daily_calls:,} calls and {settings.llm_daily_tokens:,} tokens"
        say(f"Hermes's model reads conversations for facts. That spends your tokens: at most {caps} a day.")
    elif not settings.llm_model:
        say("Facts are found by rules. Hermes's own model finds more, and spends your tokens:")
        say("  whyso hermes install --lend-model")


def remove_digest_job(plugin: PluginFolder) -> None:
    jobs = plugin.hermes_home / "cron" / "jobs.json"
    if jobs.is_file() and f'"{_DIGEST_JOB}"' in jobs.read_text(encoding="utf-8"):
        _run_hermes(plugin, "cron", "remove", _DIGEST_JOB)


def _run_hermes(plugin: PluginFolder, *arguments: str) -> None:
    beside_its_python = Path(plugin.hermes_python() or "absent").with_name("hermes")
    hermes = shutil.which("hermes") or (str(beside_its_python) if beside_its_python.is_file() else None)
    if not hermes:
        warn([f"`hermes` is not on the PATH, so run this yourself: {shlex.join(['hermes', *arguments])}"])
        return
    profile = plugin.hermes_home.name if plugin.hermes_home.parent.name == "profiles" else "default"
    environment = os.environ | {"HERMES_HOME": str(plugin.hermes_home)}
    command = [hermes, "--profile", profile, *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SetupError(f"`hermes {shlex.join(arguments)}` failed: {(done.stdout + done.stderr).strip()[-400:]}")
    note(done.stdout.strip())
