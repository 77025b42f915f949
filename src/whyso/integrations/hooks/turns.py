"""What each event leads to: the profile, the block, and each turn in the spool once."""

import json
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from whyso.hosts.claude_code import TELLING_BYTES, ToolCalls
from whyso.hosts.off_the_record import OffTheRecord, typed_switch
from whyso.hosts.projects import LIVE_IDS, project_named, project_of
from whyso.hosts.steps import as_metadata
from whyso.integrations.hooks.events import Answer, Event
from whyso.integrations.hooks.sessions import Session, fingerprint, is_run_by_an_agent
from whyso.integrations.service_link import ServiceLink, WhysoDownError, WhysoRefusedError, messages_of
from whyso.rules.framing import without_frames
from whyso.rules.redaction import redact
from whyso.rules.unkept import has_private, without_inline_data

_SPACE = "default"
_RECALL_SECONDS = 3
_ON_PRIVATE_TEXT = "The user does not want what they marked as private to be stored in any memory."


class Turns:
    def __init__(self, link: ServiceLink, event: Event) -> None:
        self._link = link
        self._event = event
        self._project = project_of(event.folders[0])
        self._session = Session(link.home, event.session)
        self._pauses = OffTheRecord(link.home)
        self._has_a_person = not is_run_by_an_agent(link.home, event.session)
        self._deadline = time.monotonic() + _RECALL_SECONDS
        self._trouble = ""
        self._tools = ToolCalls()

    def answer(self) -> Answer:
        event, session, answer = self._event, self._session, Answer()
        if event.has_forgotten:
            session.seen, session.has_the_profile = [], False
        if event.is_a_fork:  # it begins with a copy of another conversation, and nothing says of which
            session.began, session.has_heard_too_much = time.time(), True
        try:
            self._store(list(self._said_to_tools()))
            if event.kind == "start":
                blocks = [self._profile(), self._handles() if event.has_forgotten else ""]
                answer = Answer("\n\n".join(filter(None, blocks)), self._pause_notice() or self._news())
            elif event.kind == "prompt":
                answer = self._prompt()
            elif event.kind == "reply":
                self._reply()
            elif event.kind == "end":
                self._end()
        finally:
            session.save()
        return answer

    def _prompt(self) -> Answer:
        session = self._session
        switch = typed_switch(self._event.text) if self._has_a_person else None
        session.was_a_command = switch is not None
        if switch:
            return self._switch(*switch)
        words = "" if self._is_off() else self._event.typed
        kept = redact(words)
        session.turns += session.unanswered != fingerprint(kept)
        session.unanswered = fingerprint(kept)
        # We cannot keep a secret until the replies come, and so could not tell whether one repeats it.
        session.has_heard_too_much |= (
            self._is_off() or has_private(self._event.text) or kept != without_inline_data(words)
        )
        try:
            blocks = ["" if session.has_the_profile else self._profile(), self._block(kept) if kept else ""]
        finally:  # after the recall, or the prompt would find itself
            self._store(self._live(kept, "user"))
        blocks += [_ON_PRIVATE_TEXT] * has_private(self._event.text)
        return Answer("\n\n".join(filter(None, blocks)), self._news())

    def _reply(self) -> None:
        self._session.unanswered = ""
        if not (self._session.was_a_command or self._session.has_heard_too_much or self._is_off()):
            reply = self._live(redact(without_frames(self._event.text)), "assistant")
            self._store([each | as_metadata(self._tools.calls) for each in reply])

    def _end(self) -> None:
        if self._session.turns and not self._is_off():
            self._link.spool(_SPACE, "end", source=self._event.agent, session=self._event.session)
        self._session.drop_old_ones()

    def _switch(self, is_off: bool, named: str | None) -> Answer:
        project = self._project if named == "." else named and project_named(named, Path(self._event.folders[0]))
        done = (
            "That is no project, so nothing was changed."
            if named and not project
            else self._pauses.switch(is_off, project)
        )
        return Answer(f"This prompt was a command to whyso, the user's memory, which has answered it: {done}", done)

    def _profile(self) -> str:
        session = self._session
        asked: dict[str, object] = {
            "space": _SPACE,
            "project": None if self._is_off() else self._project,
            "seen": session.seen,
        }
        asked |= {"agent": self._event.agent, "conversation": self._event.session, "record": not self._is_off()}
        try:
            profile = self._link.post("/v1/profile", asked, self._deadline - time.monotonic())
            session.has_the_profile = True
            self._link.note("recalled")
        except (WhysoDownError, WhysoRefusedError) as error:
            self._trouble = str(error)
            # The saved one lacks the project's part, which follows when the service is back.
            if session.seen or not (saved := self._link.saved_profile(_SPACE)):
                return ""
            profile = saved
        session.seen += profile["shown"]
        return str(profile["context"])

    def _handles(self) -> str:
        asked = {"space": _SPACE} | ({"project": self._project} if self._project else {})
        try:
            return str(self._link.get("/v1/offloads", self._deadline - time.monotonic(), **asked)["context"])
        except (WhysoDownError, WhysoRefusedError) as error:
            self._trouble = self._trouble or str(error)
            return ""

    def _block(self, words: str) -> str:
        asked = {"space": _SPACE, "session": self._event.session, "project": self._project, "seen": self._session.seen}
        try:
            recalled = self._link.recall(words, self._deadline - time.monotonic(), agent=self._event.agent, **asked)
        except (WhysoDownError, WhysoRefusedError) as error:
            self._trouble = self._trouble or str(error)
            return ""
        if recalled["degraded"]:
            self._trouble = f"whyso's recall is partial. {recalled['warnings'][0]}"
        self._session.seen += recalled["shown"]
        return str(recalled["context"])

    def _news(self) -> str:
        """Once for each outage; again only if a start that was under way has failed."""
        kind = self._trouble and ("failed to start" if "could not start" in self._trouble else "trouble")
        if kind and self._session.told in (kind, "failed to start"):
            return ""
        self._session.told = kind
        return kind and f"{self._trouble} Nothing said meanwhile is lost."

    def _pause_notice(self) -> str:
        if self._pauses.covers():
            return "whyso is paused, and stores nothing until you type `whyso resume`."
        return "whyso leaves this project out, and stores nothing here." * self._is_off()

    def _is_off(self, at: float | None = None) -> bool:
        return any(self._pauses.covers(at, project_of(folder), folder) for folder in self._event.folders)

    def _live(self, text: str, role: str) -> list[dict[str, Any]]:
        """Its id is the same if the agent sends the event again."""
        turn = self._event.turn or self._session.turns
        return messages_of(f"{LIVE_IDS}{turn}:{role}:{fingerprint(text)[:8]}", text, role=role)

    def _store(self, messages: list[dict[str, Any]]) -> None:
        if messages and self._has_a_person:
            placed = {"source": self._event.agent, "session": self._event.session, "project": self._project}
            self._link.spool(_SPACE, "add", messages=[message | placed for message in messages])

    def _said_to_tools(self) -> Iterator[dict[str, Any]]:
        """No hook is told why a tool call was rejected, so that is read from what the transcript has gained."""
        for line in self._new_lines():
            for key, role, text in self._tools.said_in(line):
                at = datetime.fromisoformat(line.get("timestamp") or datetime.now(UTC).isoformat())
                is_off = self._is_off(at.timestamp())
                self._session.has_heard_too_much |= is_off or redact(text) != text
                is_kept = not is_off and not (role == "assistant" and self._session.has_heard_too_much)
                if is_kept and at.timestamp() >= self._session.began:
                    yield from messages_of(key, text, role=role, at=at.isoformat())

    def _new_lines(self) -> Iterator[dict[str, Any]]:
        path, session = Path(self._event.transcript), self._session
        size = path.stat().st_size if path.is_file() else 0
        if session.transcript_read is None:  # what went before is for an import, if the user wants one
            session.transcript_read = size if self._event.kind in ("start", "prompt") else 0
        if size <= session.transcript_read:
            session.transcript_read = size
            return
        with path.open("rb") as file:
            file.seek(session.transcript_read)
            for line in (each for each in file if each.endswith(b"\n")):  # the last may still be being written
                session.transcript_read += len(line)
                if any(mark in line for mark in TELLING_BYTES) and isinstance(found := _parsed(line), dict):
                    yield found


def _parsed(line: bytes) -> object:
    try:
        return json.loads(line, strict=False)
    except ValueError:  # we began inside it, or it is damaged, which an import reports
        return None
