"""How ids are printed: the first 8 characters, or more where those are not unique in the space."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field, ValidationInfo

SHORT_ID_CHARS = 8


def _or_the_usual(stored: str | None, info: ValidationInfo) -> str:
    """Only the few that need a longer one have it stored."""
    return stored or str(info.data.get("id") or info.data.get("memory", ""))[:SHORT_ID_CHARS]


ShortId = Annotated[
    str, BeforeValidator(_or_the_usual), Field(validate_default=True, description="The id as it is printed.")
]


class Identified(BaseModel):
    id: str
    short_id: ShortId = ""
