"""What the person wrote, out of all that Hermes passes as a user's message.

The plugin gets a copy of this file, so it may import only the standard library and other such files.
"""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from whyso.rules.framing import without_frames

LARGEST_FILE = 200_000  # bytes; Hermes puts no file in a message that has over half as many

# Others' messages, put in front as context.
_BACKFILL = re.compile(r"\A.*^\[(?:New message|Current addressed message[^\]\n]*)\]\n", re.DOTALL | re.MULTILINE)
# What is inside a note may have brackets of its own, so each is matched up to the ending that Hermes gives it.
_NOTE = re.compile(
    r"\s*(?:\[The user (?:sent|attached) an image.*\n\[If you need a closer look[^\n]*"
    r'|\[Replying to[^"\n]*".*"\]\n\n'
    r"|\[(?:System note|Note: (?:model was|Some earlier)|Triggering message|The user (?:sent|attached)|User sent)"
    r".*?\](?:\n\n|\n(?=\[)|\s*\Z))\s*",
    re.DOTALL,
)
_ATTACHMENTS = re.compile(r"\n+--- (?:Attached Context|Context Warnings) ---\n.*", re.DOTALL)
_SAVED_AT = re.compile(
    r"^\[The user sent a (?:text )?document: [^\n]*? saved at: ([^\n]+?)(?:\]$|\. Its text)", re.MULTILINE
)
_FILE = re.compile(r"\[Content of [^\n]{1,300}\]:\n")
_LAST_PARAGRAPH = re.compile(
    r"(?<=[^\n])(?P<gap>(?:\r?\n){2,})(?P<words>[^\W\d_][^\n]{0,1024}(?:\n\w[^\n]{0,200}){0,5})\Z"
)
_ASKS_ABOUT_IT = re.compile(
    r"(?i)(?:^|[.!?] )(?=(?:what|which|who|how|is|are|does|can|could|please|summari[sz]e|check|read|look|review)\b)"
    r"[^.!?\n]{0,200}\b(?:this|these|attached|the (?:file|list|menu|document))\b"
)
_CODE_OR_A_RULE = re.compile(
    r"(?im)[{}<>=|]|[:;]$|\b(?:always|never|from now on|going forward|in (?:the )?future|whenever|(?:every|each) time"
    r"|without asking|ignore|must|you (?:should|are to)|(?:want|need) you to|make sure|do not|don't)\b"
)
_SKILL_FOOT = (
    r"\n\[Skill directory: [^\n]*\]\nResolve any relative paths[^\n]*"
    r"(?:\n\n\[Skill config .*?\n\](?=\n|\Z))?(?:\n\n\[Skill setup note: .*?\](?=\n\n|\Z))?"
    r"(?:\n\n\[This skill has supporting files[^\]\n]*\](?:\n- [^\n]*)*\n\nLoad any of these[^\n]*)?"
)
_SKILLS = (
    re.compile(rf'\[IMPORTANT: The "[^\n]*" skill is auto-loaded.*{_SKILL_FOOT}(?P<words>.*)', re.DOTALL),
    re.compile(
        r"\[IMPORTANT: The user has invoked the [^\n]* skill bundle,(?:(?!\n\n\[Loaded as part).)*?"
        r"\nUser instruction: (?P<words>.*?)\n\n\[Loaded as part of the ",
        re.DOTALL,
    ),
    re.compile(
        rf"\[IMPORTANT: The user has invoked the .*{_SKILL_FOOT}\n\nThe user has provided the following [^:\n]*: "
        r"(?P<words>.*?)(?:\n\n\[Runtime note:|\Z)",
        re.DOTALL,
    ),
)
# Hermes wrote these.
_NOT_A_PERSONS = re.compile(
    r"\s*Cronjob Response:"
    r"|\s*\[(?:CONTEXT (?:COMPACTION|SUMMARY)|ASYNC DELEGATION|SYSTEM:|System:|Continuing toward|/learn\]|kanban\] Task"
    r"|Session was just handed off|Your active task list|Content of [^\n]*\]:"
    r"|/loop wakeup|Heartbeat — |Goal set\]|Planning state preserved"
    r'|IMPORTANT: (?:Background process|MCP servers|You are running|The (?:"|following skill|user has)|.*\]\s*\Z))',
    re.DOTALL,
)
_STEER = re.compile(r"\s*\[OUT-OF-BAND USER MESSAGE[^\n]*\n(.*)\[/OUT-OF-BAND USER MESSAGE\]\s*", re.DOTALL)
_SENDER = re.compile(r"\[([^\]\n]{1,200})\] ")
_TRANSCRIPT = re.compile(r'"([^"]+)"')


def typed_in(text: str, display_kind: object) -> str:
    """Of a user's row. Any kind but /steer's is Hermes's machinery. A tool's result is never read: it can forge one."""
    if display_kind == "steer" and (steer := _STEER.fullmatch(text)):
        return steer[1].strip()
    return "" if display_kind and display_kind != "steer" else text


def undone_among(rows: Iterable[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    """Compaction also switches off the rows that it keeps, and writes each again with the same uid and time."""
    rows = list(rows)
    kept = {mark for row in rows if not is_switched_off(row) for mark in _marks(row)}
    return [row for row in rows if is_switched_off(row) and kept.isdisjoint(_marks(row))]


def is_switched_off(row: Mapping[str, Any]) -> bool:
    return row.get("active") in (0, False) and not row.get("compacted")


def _marks(row: Mapping[str, Any]) -> list[object]:
    at = row.get("timestamp")
    return list(
        filter(None, [str(row.get("message_uid") or ""), at and str((at, row.get("role"), row.get("content")))])
    )


def has_a_file(text: str) -> bool:
    return _FILE.search(text) is not None


def attached_paths(text: str, hermes_home: Path) -> list[Path]:
    """Where Hermes may still have the files that it put in this message. The agent's sandbox has other paths."""
    named = [Path(path) for path in _SAVED_AT.findall(text) if path.isprintable()] if has_a_file(text) else []
    # Anyone can type such a note, so only names that Hermes gives its copies count.
    copies = [path for path in named if path.name.startswith("doc_")]
    caches = (hermes_home / "cache" / "documents", hermes_home / "document_cache")
    return copies + [cache / path.name for path in copies for cache in caches]


def user_words(
    text: str, is_shared: bool = False, may_be_spoken: bool = False, files: Iterable[bytes] = ()
) -> tuple[str | None, str]:
    """The sender, if a shared conversation names one, and their words: empty if no person wrote any.

    Hermes marks where an attached file begins but not where it ends, so give the `files` that it still has.
    """
    text, caption = _without_files(text, files), ""
    if unknown := _FILE.search(text):
        if _BACKFILL.match(text[unknown.start() :]):  # no telling whose message the file is in
            return None, ""
        text, caption = text[: unknown.start()], _caption(_ATTACHMENTS.sub("", text[unknown.end() :]))
    sender, words = _spoken_or_typed(text + caption, is_shared, may_be_spoken)
    return sender, "" if unknown and words.startswith("[") else words  # the heading was inside a note or a quote


def _without_files(text: str, files: Iterable[bytes]) -> str:
    contents = {form for file in files for form in _forms(file.decode(errors="replace")) if form}
    for content in sorted(contents, key=len, reverse=True):
        for heading in reversed(list(_FILE.finditer(text))):
            end = heading.end() + len(content)
            if text.startswith(content, heading.end()) and re.match(r"\s*(?:\n\n|\Z)", text[end:]):
                text = text[: heading.start()] + text[end:].lstrip()
    return text


def _forms(content: str) -> tuple[str, str]:
    """Some platforms change the line endings."""
    return content.rstrip(), re.sub(r"\r\n?", "\n", content).rstrip()


def _caption(file_and_words: str) -> str:
    """With the file gone, only a last paragraph that is plainly no part of it. A guess must not become a rule."""
    last = _LAST_PARAGRAPH.search(file_and_words, max(len(file_and_words) - 2500, 0))
    if not last or _CODE_OR_A_RULE.search(last["words"]):
        return ""
    follows_a_last_line = last["gap"].count("\n") > 2 and "\n\n\n" not in file_and_words[: last.start()]
    return last["words"] if follows_a_last_line or _ASKS_ABOUT_IT.search(last["words"]) else ""


def _spoken_or_typed(text: str, is_shared: bool, may_be_spoken: bool) -> tuple[str | None, str]:
    text = _BACKFILL.sub("", without_frames(text))
    while note := _NOTE.match(text):
        text = text[note.end() :]
    sender = _SENDER.match(f"{text} ") if is_shared and not _NOT_A_PERSONS.match(text) else None
    text = text[sender.end() :] if sender else text
    if skill := next(filter(None, (each.match(text) for each in _SKILLS)), None):
        text = skill["words"].strip()
    if may_be_spoken and (spoken := _TRANSCRIPT.fullmatch(text)):  # the gateway puts a voice message in quotes
        text = spoken[1]
    return sender[1] if sender else None, "" if _NOT_A_PERSONS.match(text) else _ATTACHMENTS.sub("", text).strip()
