"""Install and uninstall. Each is first a list of changes, so that --dry-run shows just what it does."""

import json
import re
import shutil
import sys
import tomllib
from difflib import SequenceMatcher
from functools import partial
from importlib.metadata import version
from pathlib import Path

from pydantic import BaseModel, ValidationError

from whyso.hosts.hermes_home import PluginFolder
from whyso.integrations.changes import Change, read_text, write_text
from whyso.integrations.hermes.config import NAME, Config
from whyso.model.errors import InvalidInputError, SetupError
from whyso.model.home import Home
from whyso.model.settings import load_settings
from whyso.model.tools import tool_schemas
from whyso.rules.identity import digest as hash_of
from whyso.rules.secret_lists import as_plain_source

_SOURCE = Path(__file__).parent / "plugin"
_PACKAGE = Path(__file__).parents[2]
# Hermes's Python has no whyso, so the plugin gets its own copy of these, and imports them from there.
_COPIED = (
    "hosts/files.py",
    "hosts/hermes_spaces.py",
    "hosts/hermes_words.py",
    "hosts/off_the_record.py",
    "hosts/projects.py",
    "hosts/steps.py",
    "integrations/service_link.py",
    "rules/framing.py",
    "rules/redaction.py",
    "rules/secret_*.py",
    "rules/unkept.py",
)
_IMPORT_OF_A_COPY = re.compile(r"(?m)^from whyso\.(?:hosts|integrations|rules)\.")
_UNDO = "config-undo.json"
_LENDING = re.compile(r"(?m)^llm_hermes_home *=.*\n?")
DIGEST_SCRIPT = "whyso-digest.py"


class Options(BaseModel):
    """whyso.json in the plugin's folder: how it finds whyso, and who the owner is."""

    home: str
    cache: str
    python: str
    owners: list[str] = []
    recall_seconds: float = 1.5
    previous_provider: str | None = None


def read_options(plugin: PluginFolder) -> Options | None:
    try:
        return Options.model_validate_json(plugin.options_file.read_bytes())
    except FileNotFoundError:
        return None
    except ValidationError as error:
        raise SetupError(f"{plugin.options_file} is damaged.", "Delete it, then run `whyso hermes install`.") from error


def plugin_files() -> dict[str, str]:
    sources = {str(path.relative_to(_SOURCE)): path for path in _SOURCE.rglob("*.py")}
    sources |= {path.name: path for pattern in _COPIED for path in _PACKAGE.glob(pattern)}
    manifest = {
        "name": NAME,
        "version": version("whyso"),
        "description": "Long-term memory that can say why it believes something",
        "kind": "standalone",  # or Hermes would not load its slash command
    }
    texts = {name: path.read_text(encoding="utf-8") for name, path in sorted(sources.items())}
    return {name: _IMPORT_OF_A_COPY.sub("from .", text) for name, text in texts.items()} | {
        "plugin.yaml": "".join(f"{key}: {value}\n" for key, value in manifest.items()),
        "secret_lists.py": as_plain_source(),
        "tools.json": json.dumps(tool_schemas(), indent=2) + "\n",
    }


def plan_install(
    plugin: PluginFolder, home: Home, owners: list[str] | None, lend_model: bool | None, digest: bool
) -> list[Change]:
    """What is None stays as it is."""
    config, earlier = Config(plugin), read_options(plugin)
    provider = config.get("memory", "provider")
    kept = earlier.model_dump() if earlier else {}
    options = kept | {"home": str(home.path), "cache": str(load_settings(home).cache), "python": sys.executable}
    options |= {} if provider == NAME else {"previous_provider": None if provider is None else str(provider)}
    options |= {} if owners is None else {"owners": _checked_owners(owners)}
    files = plugin_files() | {plugin.options_file.name: Options(**options).model_dump_json(indent=2) + "\n"}
    changes = []
    if any(read_text(plugin.path / name) != text for name, text in files.items()):
        changes.append(Change(f"Write the plugin to {plugin.path}", partial(_write_plugin, plugin, files)))
    instead = f" instead of {provider}" if provider and provider != NAME else ""
    if (edited := config.with_provider(NAME)) != config.text:
        changes.append(
            Change(f"Make whyso the memory provider{instead}, in {config.path}", partial(_edit, plugin, config, edited))
        )
    if digest and read_text(script := plugin.hermes_home / "scripts" / DIGEST_SCRIPT) != _digest_script(plugin):
        changes.append(Change(f"Write {script}", partial(write_text, script, _digest_script(plugin))))
    return changes + ([] if lend_model is None else _lending_change(plugin, home, lend_model))


def dropped_owners(plugin: PluginFolder, owners: list[str] | None) -> list[str]:
    """Who would no longer be an owner, since `owners` replaces the list."""
    earlier = read_options(plugin)
    if owners is None or not earlier:
        return []
    return [owner for owner in earlier.owners if owner not in _checked_owners(owners)]


def digest_target(plugin: PluginFolder, asked: str) -> str:
    """A platform alone means its home channel, which may be a group. On Telegram a user's id names their own chat."""
    options = read_options(plugin)
    private = [owner for owner in options.owners if re.fullmatch(r"telegram:\d+", owner)] if options else []
    return private[0] if asked.strip().lower() == "telegram" and private else asked


def plan_uninstall(plugin: PluginFolder, home: Home) -> list[Change]:
    config, options = Config(plugin), read_options(plugin)
    provider = config.get("memory", "provider")
    restored = provider if provider != NAME else options.previous_provider if options else None
    changes = []
    if (text := _as_it_was(plugin, config)) is None:
        is_named = provider == NAME or any(
            NAME in (config.get("plugins", key) or []) for key in ("enabled", "disabled")
        )
        text = config.with_provider(restored) if is_named else config.text
    if text != config.text:
        description = f"Make {restored or 'its built-in memory'} the provider again, in {config.path}"
        changes.append(Change(description, partial(write_text, config.path, text)))
    if (script := plugin.hermes_home / "scripts" / DIGEST_SCRIPT).exists():
        changes.append(Change(f"Remove {script}", script.unlink))
    if plugin.path.exists():
        changes.append(Change(f"Remove {plugin.path}", partial(shutil.rmtree, plugin.path)))
    return changes + _lending_change(plugin, Home.locate(options.home) if options else home, lend=False)


def _edit(plugin: PluginFolder, config: Config, edited: str) -> None:
    """It notes the lines that it changes, and no others, since the file may hold keys."""
    old, new = config.text.splitlines(keepends=True), edited.splitlines(keepends=True)
    runs = SequenceMatcher(None, new, old, autojunk=False).get_opcodes()
    lines = [(start, end, old[first:last]) for kind, start, end, first, last in runs if kind != "equal"]
    if config.get("memory", "provider") != NAME:
        write_text(plugin.path / _UNDO, json.dumps({"of": hash_of(edited), "lines": lines}))
    write_text(config.path, edited)


def _as_it_was(plugin: PluginFolder, config: Config) -> str | None:
    """None if it has been changed since."""
    undo, lines = json.loads(read_text(plugin.path / _UNDO) or "{}"), config.text.splitlines(keepends=True)
    if undo.get("of") != hash_of(config.text):
        return None
    for start, end, old in reversed(undo["lines"]):
        lines[start:end] = old
    return "".join(lines)


def _lending_change(plugin: PluginFolder, home: Home, lend: bool) -> list[Change]:
    settings, text = load_settings(home), read_text(home.settings_file) or ""
    if lend == (settings.llm_hermes_home == plugin.hermes_home):
        return []
    if lend and settings.llm_model:
        raise InvalidInputError(
            f"whyso has a model of its own, {settings.llm_model}.", "Leave out --lend-model, or remove llm_model."
        )
    rest = _LENDING.sub("", text.removeprefix("\ufeff"))
    if "hermes_home" in tomllib.loads(rest).get("llm", {}):
        raise SetupError(f"{home.settings_file} sets hermes_home under [llm].", "Remove that line first.")
    line = f"llm_hermes_home = {json.dumps(str(plugin.hermes_home), ensure_ascii=False)}\n" * lend
    description = f"{'Lend' if lend else 'Stop lending'} Hermes's model to whyso, in {home.settings_file}"
    return [Change(description, partial(write_text, home.settings_file, line + rest), needs_a_restart=True)]


def _checked_owners(owners: list[str]) -> list[str]:
    return [_checked_owner(owner) for owner in owners if owner != "none"]


def _checked_owner(owner: str) -> str:
    platform, _, user = (part.strip() for part in owner.partition(":"))
    if not re.fullmatch(r"[A-Za-z][\w-]*", platform) or not user:
        raise InvalidInputError(f"--owner {owner} is not PLATFORM:ID.", "Write it like telegram:123456789.")
    return f"{platform.lower()}:{user}"


def _digest_script(plugin: PluginFolder) -> str:
    script = str(plugin.path / "scripts" / "digest.py")
    return f'import runpy\n\nrunpy.run_path({script!r}, run_name="__main__")\n'


def _write_plugin(plugin: PluginFolder, files: dict[str, str]) -> None:
    for outdated in (path for path in plugin.path.rglob("*.py") if str(path.relative_to(plugin.path)) not in files):
        outdated.unlink()  # Hermes would run it
    for name, text in files.items():
        write_text(plugin.path / name, text)
