"""Putting Hermes on a tuned model, and back on the one that it had."""

import json
from pathlib import Path
from typing import Any

from whyso.hosts.hermes_home import PluginFolder
from whyso.integrations.changes import write_text
from whyso.integrations.hermes.config import Config
from whyso.model.errors import InvalidInputError, SetupError
from whyso.model.home import write_private

_OF_AN_ENDPOINT = ("api_key", "api_mode", "context_length")


def switch(plugin: PluginFolder, name: str, url: str, key: str | None) -> None:
    """At the endpoint that Hermes already uses, only the name changes."""
    if not (config := Config(plugin)).text:
        raise SetupError(f"There is no {config.path}.", "Set Hermes up first, or set HERMES_HOME.")
    model: dict[str, Any] = dict(config.model) if isinstance(config.model, dict) else {}
    if str(model.get("base_url")).rstrip("/") != url:  # the old endpoint's key must not go to the new one
        model = {name: value for name, value in model.items() if name not in _OF_AN_ENDPOINT}
        model |= {"provider": "custom", "base_url": url, "api_key": key or "none"}
    edited = config.with_model(model | {"default": name})
    write_private(_history_file(plugin), json.dumps([*_history(plugin), {"before": config.model, "after": name}]))
    if key:
        config.path.chmod(0o600)
    write_text(config.path, edited)


def roll_back(plugin: PluginFolder) -> str:
    """Returns the name of the model that Hermes has again."""
    config, history = Config(plugin), _history(plugin)
    if not history:
        raise InvalidInputError("whyso has not switched this Hermes to any model, so there is nothing to roll back.")
    last = history.pop()
    is_unchanged = config.get("model", "default") == last["after"]
    if is_unchanged:
        write_text(config.path, config.with_model(last["before"]))
    write_private(_history_file(plugin), json.dumps(history))
    if not is_unchanged:
        raise InvalidInputError(f"Hermes has been moved off {last['after']} already, so its model was left as it is.")
    return str((last["before"].get("default") if isinstance(last["before"], dict) else last["before"]) or "its default")


def _history(plugin: PluginFolder) -> list[dict[str, Any]]:
    return list(json.loads(path.read_bytes())) if (path := _history_file(plugin)).exists() else []


def _history_file(plugin: PluginFolder) -> Path:
    """Beside the plugin's folder, which an uninstall removes."""
    return plugin.hermes_home / "whyso-models.json"
