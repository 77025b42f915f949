"""What the person wrote, out of all that Hermes passes as a user's message."""

import re

_RECALL = re.compile(
    r"<\s*memory-context\s*>.*?(?:</\s*memory-context\s*>|\Z)|What you remember \(quoted history.*?\(end of memory\)",
    re.DOTALL | re.IGNORECASE,
)
# Others' messages, put in front as context.
_BACKFILL = re.compile(r"\A.*^\[(?:New message|Current addressed message[^\]\n]*)\]\n", re.DOTALL | re.MULTILINE)
_NOTE = re.compile(
    r"\A\s*\[(?:System note|Note:|Replying to|Triggering message|The user (?:sent|attached)|User sent)"
    r".*?\](?:\n\s*|\s*\Z)",
    re.DOTALL,
)
_ATTACHMENTS = re.compile(r"\n+--- (?:Attached Context|Context Warnings) ---\n.*", re.DOTALL)
# Hermes wrote all of these. A file's content runs into its caption, with nothing to tell them apart.
_NOT_A_PERSONS = re.compile(
    r"\s*\[(?:CONTEXT (?:COMPACTION|SUMMARY)|ASYNC DELEGATION|IMPORTANT:|SYSTEM:|System:|Continuing toward"
    r"|Session was just handed off|Your active task list|Content of [^\n]*\]:)"
)
_SENDER = re.compile(r"\[([^\]\n]{1,200})\] ")


def without_recall(text: str) -> str:
    return _RECALL.sub("", text).strip()


def user_words(text: str, is_shared: bool) -> tuple[str | None, str]:
    """The sender, if a shared conversation names one, and their words: empty if no person wrote any."""
    text = _BACKFILL.sub("", without_recall(text))
    while note := _NOTE.match(text):
        text = text[note.end() :]
    sender = _SENDER.match(text) if is_shared and not _NOT_A_PERSONS.match(text) else None
    text = text[sender.end() :] if sender else text
    return sender[1] if sender else None, "" if _NOT_A_PERSONS.match(text) else _ATTACHMENTS.sub("", text).strip()
