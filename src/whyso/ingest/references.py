"""What a memory itself says that it refers to, or was derived from."""

import json
import re
from typing import Any

from whyso.graph.connection import Row
from whyso.rules.tiers import Tier

_CITATION = re.compile(r"(?<!\w)[mf]_[0-9a-f]{6,20}\b")
_PASTED_RECALL = "What you remember (quoted history"
_KEYS: dict[Tier, re.Pattern[str]] = {
    "explicit_reference": re.compile(r"(?i)(?:in_?)?reply_?to(?:_?(?:message_?)?id)?|references"),
    "provenance": re.compile(r"(?i)derived_?from"),
}
_MOST = 16


def references_in(text: str, metadata: str | None) -> list[Row]:
    """Each names its target by one of our ids, the start of one, or the id that a message came with."""
    fields = json.loads(metadata or "{}")
    fields = (fields["transport"] if isinstance(fields.get("transport"), dict) else {}) | fields
    found: list[tuple[Tier, str]] = [
        (tier, name)
        for tier, pattern in _KEYS.items()
        for key, value in fields.items()
        if pattern.fullmatch(key)
        for name in _names(value)
    ]
    if _PASTED_RECALL not in text:  # our own block cites everything in it
        found += [("explicit_reference", cited) for cited in _CITATION.findall(text)]
    return [
        {"tier": tier, "name": name, "is_ours": bool(_CITATION.fullmatch(name))}
        for tier, name in list(dict.fromkeys(found))[:_MOST]
    ]


def _names(value: Any) -> list[str]:
    return [str(each) for each in (value if isinstance(value, list) else [value]) if type(each) in (str, int)]
