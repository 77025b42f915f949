"""An OpenClaw workspace: the agent's notes and saved sessions, without what its dreaming generated."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from itertools import pairwise
from pathlib import Path

from whyso.imports.encoding import opening_of
from whyso.imports.findings import Finding, Record, Skip, by_a_model
from whyso.imports.folders import Links, files_under, is_markdown, notes_in
from whyso.imports.formats.markdown import Item, items, sections, within_limit, without_comments
from whyso.imports.formats.notes import date_of
from whyso.imports.source import SourceFile, SourceFolder
from whyso.ingest.capture import Incoming

_SOURCE = "openclaw"
_DREAM = re.compile(
    r"(?:^#+ [^\n]*\n\s*)?<!-- openclaw:dreaming:(\w+):start -->"
    r"(?:(?:(?!<!-- openclaw:dreaming:).)*+<!-- openclaw:dreaming:\1:end -->|.*?(?=^#|\Z))",
    re.DOTALL | re.MULTILINE,
)
_OBSERVED = re.compile(r"<!--\s*observed:([^|>\n]*)\|\s*status:\s*(\w+)\s*-->", re.IGNORECASE)
_SCORE = re.compile(r" ?\[score=[^\]\n]*?(?:source=([^\]\s:]+)[^\]\n]*)?\]$")
_DEBRIS = re.compile(r"(?i)candidate:|(?:confidence|status|evidence|recalls):")
_UNFILLED = re.compile(r"[^:\n]{1,40}:\s*(?:[_*]\(.*\)[_*])?|[_*][^_*].*[_*]")
# Under one of these headings, an entry says no more than it does alone.
_GROUPING = re.compile(
    r"(?i)\.md\b|^\W*(?:promoted\b.*|(?:[\w']+[ -]){0,2}memor(?:y|ies)|about(?: (?:me|you|\w+ (?:user|human)))?"
    r"|(?:(?:the|my|key|user|owner|important) )?(?:user|owner|profile|identity|basics?|general|preferences|directives"
    r"|facts|notes|context|background|details|health|people|projects|decisions|lessons(?: learned)?|rules|misc\w*))\W*$"
)
_HAS_A_SUBJECT = re.compile(r"(?i)(?:I|my|we|our|(?:the )?user)\b(?![^:.]{0,20}:)")
_SCHEDULED = re.compile(
    r"(?i)\s*(?:read HEARTBEAT\.md|\[(?:cron:|heartbeat|OpenClaw heartbeat)|pre-compaction memory flush"
    r"|a new session was started via /|a scheduled reminder has been triggered)"
    r"|(?s:.*)(?:^Current time: [^\n]*\d:\d\d[^\n]*\s*\Z|\b(?:reply|respond|answer|say)\b[^.\n]{0,20}HEARTBEAT_OK)",
    re.MULTILINE,
)
_ALL_IS_WELL = re.compile(r"\s*HEARTBEAT_OK\b")
_SYSTEM_EVENT = re.compile(r"^System(?: \(untrusted\))?: \[[^\]\n]*\].*$", re.MULTILINE)
_TITLE = re.compile(r"\s*# Session: ([^\n]+)", re.IGNORECASE)
_KEY = re.compile(r"(?i)\*\*Session Key\*\*: *agent:[^:\s]+:(\S+)")
_WITH_SOMEONE = re.compile(r"(?:(?P<platform>[^:]+):(?:[^:]+:)?)?(?P<kind>dm|direct|group|channel):(?P<id>.+)")
_TURN = re.compile(r"^(user|assistant): ?", re.MULTILINE | re.IGNORECASE)
_WRAPPER = re.compile(r"^[^\n]{0,80}\(untrusted[^)\n]{0,40}\):\s*```json\n.{0,20000}?```", re.DOTALL | re.MULTILINE)
_SENDER = re.compile(r'"(?:sender|name|label)": *"([^"\n]{1,100})"')
_TOKENS = re.compile(r"<\|\w+\|>|\[\[reply_to[^\]\n]*\]\]|^\s*(?:NO_REPLY|HEARTBEAT_OK)\s*$", re.MULTILINE)


def is_a_workspace(folder: Path) -> bool:
    """Its names are in capitals, which tells it from a vault with notes on memory and identity."""
    names = {path.name for path in notes_in(folder)}
    has_days = any(re.match(r"\d{4}-\d\d-\d\d", path.name) for path in notes_in(folder / "memory"))
    has_memory = bool(names & {"MEMORY.md", "memory.md", "USER.md"})
    has_a_persona = bool(names & {"SOUL.md", "IDENTITY.md"}) or names >= {"AGENTS.md", "USER.md"}
    return has_a_persona + has_days + has_memory + any(folder.glob("users/*/USER.md")) >= 2


def read_workspace(folder: SourceFolder) -> Iterator[Finding]:
    for path in filter(is_markdown, files_under(folder.path, [], links := Links(folder.path))):
        match [part.lower() for part in path.relative_to(folder.path).parts]:
            case ["memory.md" | "user.md"]:
                yield from folder.read(path, _read_entries)
            case ["users", _, "user.md" | "memory.md"]:
                yield from folder.read(path, partial(_read_entries, person=path.parent.name))
            case ["memory", first, *_] if first != "dreaming":
                yield from folder.read(path, _read_day)
            case ["dreams.md"] | ["memory", *_] if folder.wants(path):
                yield Skip("dream reports")
            case _ if folder.wants(path):
                yield Skip("instructions and other files of an OpenClaw workspace (`--as notes` reads them)")
    yield from folder.unfollowed(links)


def _read_day(source: SourceFile) -> Iterator[Finding]:
    if is_a_session(source.opening):
        yield from read_session(source)
        return
    at = yield from date_of(source, "")
    parts = [part for part in sections(without_comments(_awake(source.text()))) if re.search(r"(?m)^[^#\n]", part[1])]
    messages = ((line, source.message(text, id=source.id_for(text, at), at=at)) for line, text in parts)
    records = (Record(Incoming(each, role="document", is_derived=True), source.name, line) for line, each in messages)
    yield source.document(_SOURCE, records)


def _read_entries(source: SourceFile, person: str | None = None) -> Iterator[Finding]:
    text = _awake(source.text())
    lines, records = text.split("\n"), []
    entries = [(item, _observed(source, lines, item.line)) for item in items(without_comments(text))]
    days = sorted(at for _, (at, _) in entries if at)
    for item, (at, is_superseded) in entries:
        score = _SCORE.search(item.text[-300:])
        words = item.text.removesuffix(score[0] if score else "").replace("**", "").strip()
        if _DEBRIS.match(words) and (score or item.heading.lower().startswith(("promoted", "candidate"))):
            yield Skip("promoted debris")
        elif score and score[1] and _is_in_its_note(words, Path(str(source.path)).parent, score[1]):
            yield Skip("promoted copies of daily notes")
        elif is_superseded and not at:
            yield Skip("superseded entries with no date")
        elif not _UNFILLED.fullmatch(words):
            # The file does not say when it ended. The next observation is the earliest that it can have.
            valid_to = next((day for day in days if at and day > at), at) if is_superseded else None
            for line, part in within_limit([(item.line, _with_its_subject(words, item))]):
                message = source.message(part, id=source.id_for(part, at, is_superseded), at=at, role="assistant")
                records.append(Record(by_a_model(message, valid_to, title=item.heading[:100]), source.name, line))
    space = source.space_of(f"openclaw/user/{person}") if person and person not in source.request.owners else None
    yield source.document(_SOURCE, records, space=space)


def _with_its_subject(words: str, item: Item) -> str:
    """Under "Photo gallery", "Port: 8080" says nothing of any other port."""
    labels = (each.replace("**", "").strip(" :") for each in item.headings)
    subject = " ".join(each for each in labels if not _GROUPING.search(each) and each.lower() not in words.lower())
    if not subject or _HAS_A_SUBJECT.match(words):
        return words
    return f"{subject} {words}" if re.match(r"[^:]{1,40}: ", words) else f"{subject}: {words}"


def _observed(source: SourceFile, lines: list[str], line: int) -> tuple[datetime | None, bool]:
    """From the comment on the entry's line, or just above it."""
    above = next((each for each in reversed(lines[max(line - 4, 0) : line - 1]) if each.strip()), "")
    if not (comment := _OBSERVED.search(lines[line - 1]) or _OBSERVED.match(above.strip())):
        return None, False
    at = source.time(comment[1].strip()) if re.search(r"\d", comment[1]) else None
    return at and at.replace(tzinfo=None), comment[2].lower() == "superseded"


def _is_in_its_note(words: str, workspace: Path, named: str) -> bool:
    note = workspace / "memory" / named.rpartition("/")[2]
    if note not in notes_in(workspace / "memory"):
        return False
    return words in note.read_text(encoding=opening_of(note)[0], errors="replace")


def _awake(text: str) -> str:
    return _DREAM.sub(lambda dream: "\n" * dream[0].count("\n"), text)


def is_a_session(opening: str) -> bool:
    return bool(_TITLE.match(opening) and _TURN.search(opening))


def read_session(source: SourceFile) -> Iterator[Finding]:
    text = source.text()
    title, key = _TITLE.match(text), _KEY.search(text)
    at, (space, is_group) = source.time(title and title[1]), _audience(source, key[1] if key else "")
    line, counted = 1, 0
    for turn, following in pairwise([*_TURN.finditer(text), None]):
        assert turn is not None
        line, counted = line + text.count("\n", counted, turn.start()), turn.start()
        role, raw = turn[1].lower(), text[turn.end() : following.start() if following else None]
        sender = _SENDER.search("".join(_WRAPPER.findall(raw)))
        speaker = (sender[1] if sender else "someone") if is_group and role == "user" else None
        is_unanswered = following is not None and _ALL_IS_WELL.match(text, following.end())
        if role == "user" and (_SCHEDULED.match(raw) or is_unanswered):
            yield Skip("scheduled prompts")
            continue
        if not (words := _TOKENS.sub("", _SYSTEM_EVENT.sub("", _WRAPPER.sub("", raw))).strip()):
            yield Skip("silent turns")
        for _, part in within_limit([(line, words)]):
            placed = {"source": "openclaw", "session": source.path.stem, "id": source.id_for(part, role)}
            message = source.message(part, role=role, speaker=speaker, at=at, **placed)
            yield Record(Incoming(message), source.name, line, space)


def _audience(source: SourceFile, key: str) -> tuple[str | None, bool]:
    """The main session is the owner's. Any other names a person or a group."""
    if not (other := _WITH_SOMEONE.match(key)):
        return None, False
    who, is_group = ":".join(filter(None, other.group("platform", "id"))), other["kind"] in ("group", "channel")
    if not is_group and who in source.request.owners:
        return None, False
    return source.space_of(f"openclaw/{'chat' if is_group else 'user'}/{who}"), is_group
