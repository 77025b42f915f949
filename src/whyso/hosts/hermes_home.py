"""Where whyso's plugin lives in a Hermes home."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from whyso.model.errors import InvalidInputError


@dataclass(frozen=True)
class PluginFolder:
    hermes_home: Path

    @classmethod
    def locate(cls, profile: str | None = None) -> Self:
        """As Hermes does: the named profile, else the one in HERMES_HOME, else the one last chosen."""
        home = Path(os.environ.get("HERMES_HOME", "").strip() or "~/.hermes").expanduser().absolute()
        is_a_profile = home.parent.name == "profiles"
        if profile is None and not is_a_profile and (chosen := home / "active_profile").is_file():
            profile = chosen.read_text(encoding="utf-8").strip() or None
        if profile is None:
            return cls(home)
        root, name = home.parent.parent if is_a_profile else home, profile.strip().lower()
        if name == "default":
            return cls(root)
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", name) or not (root / "profiles" / name).is_dir():
            raise InvalidInputError(f"Hermes has no profile called {profile!r}.", "`hermes profile list` shows them.")
        return cls(root / "profiles" / name)

    @property
    def path(self) -> Path:
        return self.hermes_home / "plugins" / "whyso"

    @property
    def config_file(self) -> Path:
        return self.hermes_home / "config.yaml"

    @property
    def options_file(self) -> Path:
        return self.path / "whyso.json"

    @property
    def lending_script(self) -> Path:
        return self.path / "scripts" / "lend_model.py"

    @property
    def host_file(self) -> Path:
        """The plugin writes the path of Hermes's Python here each time it is loaded."""
        return self.path / "hermes-python"

    def hermes_python(self) -> str | None:
        return self.host_file.read_text(encoding="utf-8") if self.host_file.is_file() else None
