"""Taking in what clients have left in the spool, in order. A file goes only once its write is in the graph."""

import json
import logging
import re
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import ValidationError

from whyso.ingest.capture import Incoming
from whyso.ingest.loop import Loop, as_bug, describe
from whyso.model.decisions import EraseRequest, ForgetRequest
from whyso.model.errors import NotFoundError, SetupError, UnavailableError, describe_problems
from whyso.model.facts import RememberRequest
from whyso.model.spool import SPOOLED, Spooled, SpooledEnd, SpooledMessages, SpooledNote, SpooledTool, SpooledUndo
from whyso.model.text import DEFAULT_SPACE
from whyso.rules.identity import memory_id, session_id
from whyso.rules.wording import words_of
from whyso.service.agent_tools import call_tool

if TYPE_CHECKING:
    from whyso.engine.wiring import Engine

log = logging.getLogger(__name__)

_REFUSED = ".refused"
_MOST_BEFORE_A_REQUEST = 10
_SPACE = re.compile(r'"space":\s*"((?:[^"\\]|\\.)*)"')
_ESCAPES = re.compile(r'(?:\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt]))+')


class Spool(Loop):
    def __init__(self, engine: "Engine") -> None:
        super().__init__("spool", lambda: None, idle_seconds=0.2)
        self._engine = engine
        self._folder = engine.home.spool
        self._draining = threading.Lock()

    def waiting(self) -> int:
        return len(self._entries())

    def catch_up(self) -> None:
        """Before a request, so that it sees the turn just spoken. It does not wait for a long backlog."""
        if 0 < self.waiting() <= _MOST_BEFORE_A_REQUEST:
            self.drain()

    def drain(self) -> None:
        with self._draining:
            for path in self._entries():
                if self._stopping:
                    return
                self._take(path)

    def problems(self) -> list[str]:
        refused = len(list(self._folder.glob(f"*{_REFUSED}")))
        causes = [f"Spooled turns are waiting. {describe(self.problem)}"] if self.problem else []
        return causes + [f"{refused} files in {self._folder} could not be stored; the log says why."] * bool(refused)

    def refused(self, request: EraseRequest) -> list[Path]:
        """The files that were set aside, and that this erasure names. Some are not even JSON."""
        words, named = words_of(request.containing, request.inside_words), []
        for path in self._folder.glob(f"*{_REFUSED}") if words or request.everything else ():
            text = path.read_text(encoding="utf-8", errors="replace")
            space = _SPACE.search(text)
            is_here = (_unescaped(space[1]) if space else DEFAULT_SPACE) == request.space
            if is_here and (not words or words.are_in(_unescaped(text))):
                named.append(path)
        return named

    def _work(self) -> bool:
        self.drain()
        return False

    def _entries(self) -> list[Path]:
        return sorted(path for path in self._folder.iterdir() if path.suffix == ".json")

    def _take(self, path: Path) -> None:
        """An outage keeps the file for later. Any other failure sets it aside, so that it holds up no other."""
        try:
            self._apply(SPOOLED.validate_json(path.read_bytes()))
        except (UnavailableError, SetupError):
            raise
        except Exception as error:
            is_malformed = isinstance(error, ValidationError)
            cause = describe_problems(error.errors()) if isinstance(error, ValidationError) else describe(error)
            log.error("%s is set aside: %s", path.name, cause, exc_info=None if is_malformed else as_bug(error))
            path.rename(path.with_suffix(_REFUSED))
        else:
            path.unlink()

    def _apply(self, entry: Spooled) -> None:
        engine = self._engine
        match entry:
            case SpooledMessages():
                added = engine.capture.store(entry.space, [Incoming(message) for message in entry.messages], live=True)
                for warning in added.warnings:
                    log.warning("%s", warning)
                engine.ledger.note_use(entry.space)
                engine.indexing.wake()
            case SpooledUndo():
                keys = [(entry.source, entry.session, message) for message in entry.ids]
                keys += [("remember", statement, statement) for statement in entry.statements]
                self._withdraw(entry.space, [memory_id(entry.space, *key) for key in keys])
            case SpooledEnd():
                if engine.reader.is_set:
                    engine.reader.end_session(entry.space, session_id(entry.space, entry.source, entry.session))
            case SpooledNote():
                self._mirror(entry)
            case SpooledTool():
                call_tool(engine, entry.call)

    def _mirror(self, note: SpooledNote) -> None:
        prefix = f"note:{note.notebook}:"
        if note.old_text:
            wanted = {
                "prefix": prefix,
                "except": prefix + note.key,
                "words": self._engine.capture.redact(note.old_text),
            }
            self._withdraw(
                note.space, [row["id"] for row in self._engine.graph.run("decide/notes", space=note.space, **wanted)]
            )
        if note.text:
            request = RememberRequest(space=note.space, text=note.text, id=prefix + note.key, wait=False)
            self._engine.remember(request, "agent")

    def _withdraw(self, space: str, memories: list[str]) -> None:
        for memory in memories:
            try:
                self._engine.decisions(space, "agent").forget(ForgetRequest(id=memory), is_taken_back=True)
            except NotFoundError:
                log.info("%s was never stored, or has been erased, so there is nothing to take back", memory)


def _unescaped(text: str) -> str:
    return _ESCAPES.sub(lambda escapes: str(json.loads(f'"{escapes[0]}"')), text)
