"""Named tokens: an agent's rights, in some spaces or in all."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from whyso.model.home import Caller
from whyso.model.text import Request, Space

_NAME = r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$"


def _plain(name: str) -> str:
    if not re.fullmatch(_NAME, name):
        raise ValueError("use up to 64 of a-z, A-Z, 0-9, _, . and -, starting with a letter or a digit")
    return name


def _open_only_at_the_end(space: str) -> str:
    if "*" in space[:-1]:
        raise ValueError("a * can only come last")
    return space


TokenName = Annotated[str, AfterValidator(_plain), Field(json_schema_extra={"pattern": _NAME})]


class RevokeRequest(Request):
    name: TokenName


class TokenRequest(RevokeRequest):
    spaces: list[Annotated[Space, AfterValidator(_open_only_at_the_end)]] = Field(
        min_length=1, max_length=1000, description="A name that ends in * stands for any ending."
    )


class Token(BaseModel):
    name: str
    spaces: list[str]
    created_at: datetime
    secret: str | None = Field(None, description="Given once, when it is made.")


class Tokens(BaseModel):
    tokens: list[Token]


@dataclass(frozen=True)
class Bearer:
    """Whoever is calling."""

    name: str
    caller: Caller
    spaces: tuple[str, ...] = ("*",)
    is_late: bool = False  # it brings what was said earlier

    @property
    def is_limited(self) -> bool:
        return "*" not in self.spaces

    def may_use(self, space: str) -> bool:
        return any(space.startswith(each[:-1]) if each.endswith("*") else space == each for each in self.spaces)


OWNER = Bearer("owner", "owner")
AGENT = Bearer("agent", "agent")
SPOOL = Bearer("agent", "agent", is_late=True)
