"""A message on its way in, and a question on its way back."""

from whyso.engine.access import MethodGroup, for_any_token
from whyso.graph.pages import list_memories
from whyso.ingest.capture import DEFAULT_SESSION, DEFAULT_SOURCE, Incoming
from whyso.ingest.indexing import Awaited
from whyso.model.memories import Added, AddRequest, MemoryPage
from whyso.model.operations import Acknowledged, EndSessionRequest
from whyso.model.recall import Profile, ProfileRequest, Recalled, RecallRequest
from whyso.model.text import PageRequest
from whyso.rules.identity import session_id


class Memories(MethodGroup):
    @for_any_token
    def add(self, request: AddRequest) -> Added:
        """Store messages. They are durable, and findable by keyword, once this returns."""
        added = self.parts.capture.store(request.space, [Incoming(each) for each in request.messages], live=True)
        self.parts.ledger.note_use(request.space)
        added.pending = added.added  # each has left marks for the stages that parts.py lists
        if request.wait:
            added.pending, obstacles = self.parts.indexing.wait(Awaited(added.ids))
            added.warnings += obstacles
        return added

    @for_any_token
    def memories(self, request: PageRequest) -> MemoryPage:
        """List memories in order of arrival."""
        return list_memories(self.parts.graph, request.space, request.cursor, request.limit)

    @for_any_token
    def end_session(self, request: EndSessionRequest) -> Acknowledged:
        """Say that a conversation has ended, so that the chat model, if one is set, reads it whole."""
        key = (request.source or DEFAULT_SOURCE, request.session or DEFAULT_SESSION)
        self.parts.reader.end_session(request.space, session_id(request.space, *key))
        return Acknowledged()

    @for_any_token
    def recall(self, request: RecallRequest) -> Recalled:
        """Find what bears on a query, and render it as a context block."""
        self.parts.spool.catch_up()
        given = self.parts.profiles.given_to(request.space, request.session)
        search = self.parts.search(request.model_copy(update={"seen": request.seen + given}))
        recalled = search.run()
        if request.record:
            self.parts.ledger.record(request.space, request.session, search.use)
        return recalled

    @for_any_token
    def profile(self, request: ProfileRequest) -> Profile:
        """The user's standing instructions, and what matters most of them and their project, to open a conversation."""
        self.parts.spool.catch_up()
        return self.parts.profiles.get(request)
