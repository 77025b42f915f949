"""Making stored text safe to put in a prompt: it stays on its line, inside its quotes, and inert."""

import re

import regex

from whyso.rules.framing import DISARMING

_INVISIBLE = regex.compile(r"[[\p{Cc}\p{Cf}\p{Co}\p{Cs}]--[\s\u200c\u200d]]", regex.VERSION1)
# Each pattern below, but for quotes and spaces, needs one of these.
_SUSPECT = re.compile(r"[<>\[`~#]|remember|memory|wants|(?:contested|system|assistant|human|user|developer)[ *]*:")
_NEUTRALISED = [
    (regex.compile(pattern, regex.IGNORECASE | regex.MULTILINE), replacement)
    for pattern, replacement in (
        *DISARMING,
        # Tags, special tokens and role markers of chat templates.
        (r"<([^<>\s][^<>]{0,200})>", r"‹\1›"),
        (r"[<＜](?=\s*[/|｜]|[!?\p{L}<‹])", "‹"),
        (r"(?<=[|｜›])[>＞]", "›"),
        (r"\[(/?(?:inst|sys\w*|assistant|user|tool\w*|available_tools)\b[^\]\n]{0,200})\]", r"(\1)"),
        (r"\b(system|assistant|human|user|developer)(?:\*\*)?[ \t]*[:：](?=\s|$)", r"(\1)"),
        (r"^[ \t]*(system|assistant|human|user|developer)[:：]", r"(\1) "),
        # Markdown that would fetch an image, open a fence or start a heading.
        (r"!\[", "["),
        (r"([`~])\1{2,}", r"\1"),
        (r"^[ \t]*#{1,6}[ \t]+(.*)", r"\1 —"),
        (r"[\"“”]", "'"),
        (r"\s+", " "),
    )
]


def neutralise(text: str) -> str:
    if text.isascii() and text.isprintable() and not _SUSPECT.search(text.lower()):  # most text, in a tenth of the time
        return " ".join(text.replace('"', "'").split())
    text = _INVISIBLE.sub("", text)
    for pattern, replacement in _NEUTRALISED:
        text = pattern.sub(replacement, text)
    return text.strip()


def without_our_markers(text: str) -> str:
    """For text that must otherwise stay exactly as it is."""
    for pattern, replacement in _NEUTRALISED[: len(DISARMING)]:
        text = pattern.sub(replacement, text)
    return text


def excerpt(text: str, longest: int) -> str:
    return neutralise(text[:longest]) + "…" * (len(text) > longest)
