"""Routing data that gateways put in front of what a person wrote."""

import json
import re
from typing import Any

_HEADER = re.compile(
    r"\s*(?:[^\n{]{0,80}metadata\)?:\s*)?(?:```json\s*)?(\{[^{}]{1,2000}\})\s*(?:```)?\s*(?=\S)", re.IGNORECASE
)
_ROUTING_KEY = re.compile(
    r"(?:message|msg|chat|conversation|thread|channel|sender|update|reply_?to)_?id", re.IGNORECASE
)


def split_header(text: str) -> tuple[dict[str, Any], str]:
    """The header's fields, and the text after it. JSON that the person is asking about is no header."""
    if not (match := _HEADER.match(text)) or not match[0].rstrip("` \n").endswith("}") or text[match.end()] == "`":
        return {}, text
    try:
        fields = json.loads(match[1])
    except ValueError:  # it only looked like JSON
        return {}, text
    return (fields, text[match.end() :]) if any(map(_ROUTING_KEY.fullmatch, fields)) else ({}, text)
