"""Removing secrets, and all else that is never kept, from text before it is stored, logged or sent to a model.

Secrets are known by their shape or by the words around them, never by entropy alone: that would also
take commit hashes, ids and file names, which people want remembered.

The plugin gets a copy of this file, so it may import only the standard library and its siblings.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from .secret_labels import holds_a_secret, labelled
from .secret_places import placed
from .secret_shapes import Span, card_numbers, keys, recovery_phrases, wrapped_end
from .unkept import has_private, without_inline_data, without_private

MARK = "[redacted]"

_SHORTEST_KNOWN_SECRET = 8
_SHORTEST_WRAPPED = 12
_SHORTEST_ECHO = 4
_MOST_ECHOES = 20
_MOST_ROUNDS = 4


def redact(text: str, known_secrets: Iterable[str] = ()) -> str:
    text = without_inline_data(without_private(text))
    for secret in known_secrets:
        # A configured password that is a plain word would otherwise vanish from every sentence.
        if len(secret) >= _SHORTEST_KNOWN_SECRET and not secret.isalpha():
            text = text.replace(secret, MARK)
    for _ in range(_MOST_ROUNDS):  # taking one secret out can bring a label and another one together
        if not (spans := list(_secrets(text))):
            break
        starts, ends = (0, *(end for _, end in spans)), (*(start for start, _ in spans), len(text))
        text = MARK.join(text[start:end] for start, end in zip(starts, ends, strict=True))
    return text


def redact_reply(reply: str, prompt: str) -> str:
    """An answer may repeat the prompt's secret with nothing around it that says what it is.

    It may repeat a private part in any words, so nothing of it is kept then.
    """
    if has_private(prompt):
        return ""
    said = list(dict.fromkeys(prompt[start:end] for start, end in _secrets(prompt) if end - start >= _SHORTEST_ECHO))
    for secret in sorted(said[:_MOST_ECHOES], key=len, reverse=True):
        reply = re.sub(rf"(?<![A-Za-z0-9\[]){re.escape(secret)}(?![A-Za-z0-9])", MARK, reply)
    return redact(reply)


def redact_json(value: Any, known_secrets: Iterable[str] = ()) -> Any:
    if isinstance(value, dict):
        return {
            redact(key, known_secrets): MARK if holds_a_secret(key, inner) else redact_json(inner, known_secrets)
            for key, inner in value.items()
        }
    if isinstance(value, list):
        return [redact_json(inner, known_secrets) for inner in value]
    return redact(value, known_secrets) if isinstance(value, str) else value


def _secrets(text: str) -> Iterator[Span]:
    """In order, with those that overlap joined."""
    found = (span for find in (keys, recovery_phrases, card_numbers, placed, labelled) for span in find(text))
    first = last = 0
    for start, end in sorted(span for span in found if MARK not in text[span[0] : span[1]]):
        if start > last or not last:
            yield from [(first, last)] * bool(last)
            first = start
        if end > last:
            last = wrapped_end(text, end) if end - start >= _SHORTEST_WRAPPED else end
    yield from [(first, last)] * bool(last)
