"""Each link from Hermes to the service, for `whyso doctor`."""

import re
import subprocess
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from whyso.hosts.hermes_home import PluginFolder
from whyso.integrations.hermes.config import Config
from whyso.integrations.hermes.installation import plugin_files, read_options
from whyso.model.errors import SetupError
from whyso.model.home import Home

_REINSTALL = "Run `whyso hermes install`."


def hermes_checks(plugin: PluginFolder, home: Home) -> list[tuple[str, Callable[[], str]]]:
    """None unless whyso has been installed there."""
    if not plugin.path.exists() and not (plugin.config_file.is_file() and b"whyso" in plugin.config_file.read_bytes()):
        return []
    return [
        ("Hermes plugin", lambda: _files(plugin, home)),
        ("Hermes config", lambda: _config(plugin)),
        ("Hermes to whyso", lambda: _round_trip(plugin)),
        ("Hermes profiles", lambda: _other_profiles(plugin)),
    ]


def _files(plugin: PluginFolder, home: Home) -> str:
    if not (options := read_options(plugin)):
        raise SetupError(f"There is no plugin in {plugin.path}.", _REINSTALL)
    for name, text in plugin_files().items():
        if not (plugin.path / name).is_file() or (plugin.path / name).read_bytes() != text.encode():
            raise SetupError(f"The plugin's {name} is missing or from another release.", _REINSTALL)
    if Path(options.home) != home.path:
        raise SetupError(f"The plugin uses the data folder {options.home}, not this one.", _REINSTALL)
    if not Path(options.python).exists():
        raise SetupError(f"The plugin starts whyso with {options.python}, which is gone.", _REINSTALL)
    return f"up to date in {plugin.path}; owners: {', '.join(options.owners) or 'only at this machine'}"


def _config(plugin: PluginFolder) -> str:
    config = Config(plugin)
    provider = config.get("memory", "provider")
    enabled, disabled = (config.get("plugins", key) or [] for key in ("enabled", "disabled"))
    if provider != "whyso":
        raise SetupError(f"Hermes's memory provider is {provider or 'not set'}.", _REINSTALL)
    if "whyso" not in enabled or "whyso" in disabled:
        raise SetupError("The plugin is not enabled, so /whyso does not work.", _REINSTALL)
    return "whyso is the memory provider"


def _other_profiles(plugin: PluginFolder) -> str:
    """Cloning a profile copies its config but not its plugins, and Hermes says nothing."""
    home = plugin.hermes_home
    for config in sorted((home.parent if home.parent.name == "profiles" else home / "profiles").glob("*/config.yaml")):
        names_whyso = re.search(rb"provider\W+whyso\b", config.read_bytes())
        if names_whyso and not PluginFolder(config.parent).options_file.exists():
            name = config.parent.name
            raise SetupError(f"The profile {name} has no plugin.", f"Run `whyso hermes install --profile {name}`.")
    return "each that names whyso has the plugin"


def _round_trip(plugin: PluginFolder) -> str:
    python = plugin.hermes_python()
    if not python or not Path(python).exists():
        return "not tried, since Hermes has not started with it yet"
    script = plugin.path / "scripts" / "self_test.py"
    try:
        done = subprocess.run([python, "-P", script], capture_output=True, text=True, timeout=120, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SetupError(f"Hermes's Python did not run: {error}.") from error
    if done.returncode:
        raise SetupError(f"The provider fails inside Hermes: {(done.stderr.strip().splitlines() or ['no cause'])[-1]}")
    loaded = datetime.fromtimestamp(plugin.host_file.stat().st_mtime, UTC).astimezone()
    return f"Hermes loads the provider, and it recalls; last used {loaded:%Y-%m-%d %H:%M}"
