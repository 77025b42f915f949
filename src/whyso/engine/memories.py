"""A message on its way in, and a question on its way back."""

from whyso.beliefs.lists import list_memories
from whyso.engine.access import MethodGroup, across_spaces, for_any_token, for_the_owner
from whyso.ingest.capture import DEFAULT_SESSION, DEFAULT_SOURCE, Incoming
from whyso.ingest.indexing import Awaited
from whyso.language.passages import estimate_tokens
from whyso.language.prompts import readings_of
from whyso.model.memories import Added, AddRequest, MemoriesRequest, MemoryPage, Spaces, SpaceSummary
from whyso.model.operations import Acknowledged, EndSessionRequest
from whyso.model.recall import AgentsQuery, Profile, ProfileRequest, Recalled, RecallRequest
from whyso.model.told import Occasion, Told, ToldRequest
from whyso.reflection.told import Given, told_in
from whyso.rules.identity import session_id
from whyso.rules.unkept import without_private


class Memories(MethodGroup):
    @for_any_token
    def add(self, request: AddRequest) -> Added:
        """Store messages. They are durable, and findable by keyword, once this returns."""
        off = set(filter(self.is_off_the_record, {each.project for each in request.messages}))
        incoming = [Incoming(each, is_off_the_record=each.project in off) for each in request.messages]
        added = self.parts.capture.store(request.space, incoming, live=True)
        added.warnings += ["The user has gone off the record, so some of these were not stored."] * bool(off)
        self.parts.ledger.note_use(request.space)
        added.pending = added.added  # each has left marks for the stages that parts.py lists
        if request.wait:
            added.pending, obstacles = self.parts.indexing.wait(Awaited(added.ids))
            added.warnings += obstacles
        return added

    @for_any_token
    def memories(self, request: MemoriesRequest) -> MemoryPage:
        """List or search memories, in order of arrival."""
        return list_memories(self.parts.graph, request)

    @across_spaces
    def spaces(self) -> Spaces:
        """The spaces that this token may use and that hold anything, by name."""
        rows = self.parts.graph.run("list/spaces")
        return Spaces(spaces=[SpaceSummary(**row) for row in rows if self.bearer.may_use(row["name"])])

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
        began, given = self.parts.graph.now(), self.parts.profiles.given_to(request.space, request.session)
        settings, tested = self.parts.overrides.settings_for(request.space, request.session)
        for query in readings_of(without_private(request.query)):
            reading = request.model_copy(update={"query": query, "seen": request.seen + given})
            search = self.parts.search(reading, settings)
            if (recalled := search.run()).silence != "nothing_relevant":
                break
        if request.record:
            search.use.asked = None if self.is_off_the_record(request.project) else search.use.asked
            occasion: Occasion = "search" if isinstance(request, AgentsQuery) else "prompt"
            told = Given(
                occasion, began, recalled.lines, recalled.tokens, request.agent, request.project, recalled.silence
            )
            is_noted = self._is_an_agents(request, request.session)
            self.parts.ledger.record(request.space, request.session, search.use, tested, told if is_noted else None)
            if search.use.asked:
                self.parts.shadow_lanes.follow(reading, settings, recalled)
        return recalled

    @for_any_token
    def profile(self, request: ProfileRequest) -> Profile:
        """The user's standing instructions, and what matters most of them and their project, to open a conversation."""
        self.parts.spool.catch_up()
        began, profile = self.parts.graph.now(), self.parts.profiles.get(request)
        tokens, session = estimate_tokens(profile.context), request.session or request.conversation
        if request.record and profile.context:
            self.parts.ledger.note_tokens(request.space, tokens)
        if request.record and self._is_an_agents(request, session):
            told = Given("profile", began, profile.lines, tokens, request.agent, request.project)
            self.parts.ledger.note_given(request.space, session, told)
        return profile

    @for_the_owner
    def told(self, request: ToldRequest) -> Told:
        """What agents were told, turn by turn, and why each line was there."""
        self.parts.ledger.flush()
        return told_in(self.parts.graph, request)

    def _is_an_agents(self, request: RecallRequest | ProfileRequest, session: str | None) -> bool:
        """And on the record. What the owner only looks up was told to nobody."""
        is_for_an_agent = self.bearer.caller == "agent" or bool(session or request.agent)
        return is_for_an_agent and not self.is_off_the_record(request.project)
