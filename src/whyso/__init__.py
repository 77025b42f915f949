"""whyso: long-term memory for agents. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from whyso._public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name[0].isupper() or name == "__all__":  # and not a module
            return getattr(import_module("whyso._public"), name)
        raise AttributeError(f"module 'whyso' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*globals(), *import_module("whyso._public").__all__]
