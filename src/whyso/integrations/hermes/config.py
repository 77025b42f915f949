"""Hermes's config.yaml: reading it as Hermes does, and naming the provider or the model, with its comments kept."""

import io
from collections.abc import Callable
from functools import partial
from typing import Any

import yaml
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import YAMLError
from ruamel.yaml.util import load_yaml_guess_indent

from whyso.hosts.hermes_home import PluginFolder
from whyso.model.errors import SetupError

NAME = "whyso"
_UNSAFE = "it is written in a way that whyso cannot change safely"


class Config:
    def __init__(self, plugin: PluginFolder) -> None:
        self.path = plugin.config_file
        try:
            self.text = self.path.read_bytes().decode() if self.path.is_file() else ""
            self._settings = yaml.safe_load(self.text) or {}
        except UnicodeDecodeError as error:
            raise SetupError(f"{self.path} is not UTF-8.", "Save it as UTF-8, as Hermes needs too.") from error
        except yaml.YAMLError as error:
            place = f" at line {mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
            cause = f"Cannot read {self.path}: it is not valid YAML{place}."
            raise SetupError(cause, "Mend it; nothing was changed.") from error

    def get(self, section: str, key: str) -> Any:
        inner = self._settings.get(section) if isinstance(self._settings, dict) else None
        return inner.get(key) if isinstance(inner, dict) else None

    def with_provider(self, provider: str | None) -> str:
        """The text, with whyso's plugin enabled only if it is the provider."""
        by_hand = "Set memory.provider and plugins.enabled by hand, then run this again."
        return self._edited(partial(_name_provider, provider=provider), by_hand)

    @property
    def model(self) -> Any:
        return self._settings.get("model") if isinstance(self._settings, dict) else None

    def with_model(self, model: Any) -> str:
        return self._edited(partial(_name_model, model=model), "Set `model` by hand.")

    def _edited(self, change: Callable[[Any], Any], remedy: str) -> str:
        body = self.text.removeprefix("\ufeff").replace("\r\n", "\n")
        try:
            wanted = change(yaml.safe_load(body) or {})
            if wanted == self._settings:
                return self.text
            editor, written = YAML(), io.StringIO()
            _, indent, dash = load_yaml_guess_indent(body)
            editor.preserve_quotes, editor.width = True, 100_000
            editor.indent(mapping=2, sequence=max(indent or 2, (dash or 0) + 2), offset=dash or 0)
            document = editor.load(body)
            editor.dump(change(document or CommentedMap()), written)
            edited = (f"{body.rstrip()}\n".lstrip() if document is None else "") + written.getvalue()
            if _filled(yaml.safe_load(edited) or {}) != _filled(wanted):
                raise TypeError(_UNSAFE)
        except (YAMLError, yaml.YAMLError, TypeError) as error:
            cause = error if isinstance(error, TypeError) else _UNSAFE
            raise SetupError(f"Cannot change {self.path}: {cause}. Nothing was changed.", remedy) from error
        return "\ufeff" * self.text.startswith("\ufeff") + edited.replace("\n", "\r\n" if "\r\n" in self.text else "\n")


def _name_provider(settings: Any, provider: str | None) -> Any:
    if not isinstance(settings, dict):
        raise TypeError("it is not a mapping of settings")
    if provider is None:
        _part(settings, "memory", dict).pop("provider", None)
    else:
        _part(settings, "memory", dict)["provider"] = provider
    plugins = _part(settings, "plugins", dict)
    for key, is_listed in (("enabled", provider == NAME), ("disabled", False)):
        if is_listed != (NAME in (plugins.get(key) or [])):
            names = _part(plugins, key, list)
            names.insert(0, NAME) if is_listed else names.remove(NAME)
    for section in (each for each in ("memory", "plugins") if not settings[each]):
        if isinstance(settings, CommentedMap) and section in settings.ca.items:
            settings[section] = None  # or its comment would go with it
        else:
            del settings[section]
    return settings


def _name_model(settings: Any, model: Any) -> Any:
    if not isinstance(settings, dict):
        raise TypeError("it is not a mapping of settings")
    if isinstance(section := settings.get("model"), dict) and isinstance(model, dict):  # in place, for its comments
        for key in section.keys() - model.keys():
            del section[key]
        section.update({key: value for key, value in model.items() if key not in section or section[key] != value})
    elif model is None:
        settings.pop("model", None)
    else:
        settings["model"] = model
    return settings


def _part(settings: Any, key: str, kind: type) -> Any:
    if not isinstance(settings.get(key) or kind(), kind):
        raise TypeError(f"`{key}` is not a {'section' if kind is dict else 'list'}")
    if not isinstance(settings.get(key), kind):
        settings[key] = kind()
    return settings[key]


def _filled(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if value is not None}
