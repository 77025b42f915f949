"""Facts: stating them, reading them, and asking why."""

import logging

from whyso.beliefs import entities, explanations
from whyso.beliefs.facts import Facts, looks_like_id
from whyso.beliefs.lists import list_facts
from whyso.engine.access import MethodGroup, for_any_token, for_the_owner
from whyso.ingest.indexing import Awaited
from whyso.language.updates import are_alike
from whyso.model.decisions import ForgetRequest
from whyso.model.errors import NotFoundError
from whyso.model.facts import (
    Entity,
    EntityRequest,
    Explanation,
    Fact,
    FactPage,
    FactsRequest,
    History,
    HistoryRequest,
    MergeRequest,
    Remembered,
    RememberRequest,
    WhyRequest,
)
from whyso.model.recall import RecallRequest, Why
from whyso.model.spool import SpooledNote, SpooledUndo
from whyso.model.times import in_zone
from whyso.recall.answers import answers_in
from whyso.rules.identity import memory_id

log = logging.getLogger(__name__)

_MOST_EXPLAINED = 3
_SHARE_OF_THE_BEST = 0.7
_LOOKED_AT, _MOST_ALIKE = 20, 5


class Beliefs(MethodGroup):
    @for_any_token
    def remember(self, request: RememberRequest) -> Remembered:
        """Remember a statement as a fact. Its authority is the token's, or that of the user's words that it quotes."""
        parts = self.parts
        self.require_the_record(request.project)
        parts.spool.catch_up()
        outcome = self._remembering().remember(request)
        parts.ledger.note_use(request.space)
        obstacles = parts.indexing.wait(Awaited([outcome.memory, outcome.fact])).obstacles if request.wait else []
        fact, *changed = self._facts(request.space).records([outcome.fact, *outcome.changed])
        alike = self._alike(request.space, fact)
        warnings = outcome.warnings + obstacles
        return Remembered(fact=fact, changed=changed, alike=alike, receipt=outcome.receipt, warnings=warnings)

    @for_any_token
    def facts(self, request: FactsRequest) -> FactPage:
        """List or search facts: by default the active and contested ones; `status=all` includes history."""
        times = (time and in_zone(time, self.parts.settings.zone) for time in (request.as_of, request.known_at))
        return list_facts(Facts(self.parts.graph, request.space, *times), request)

    @for_any_token
    def why(self, request: WhyRequest) -> Why:
        """The quotes behind a belief, what it replaced, what contradicts it, and each change."""
        self.parts.spool.catch_up()
        self.parts.indexing.catch_up(request.space)
        facts, about = self._facts(request.space), request.about
        if looks_like_id(about):
            return Why(beliefs=[explanations.explain(facts, view) for view in explanations.facts_named(facts, about)])
        recalled = self.parts.search(RecallRequest(space=request.space, query=about)).run()
        related = {item.id for item in recalled.related}
        shown = [hit for hit in answers_in(recalled, about) if hit.id not in related]
        strong = (hit.id for hit in shown if hit.kind == "fact" and hit.score >= shown[0].score * _SHARE_OF_THE_BEST)
        beliefs: list[Explanation] = []
        for view in facts.load(strong):
            if not any(view.id in belief.fact.contested_by for belief in beliefs):
                beliefs.append(explanations.explain(facts, view))
        memories = [] if beliefs else [hit for hit in shown if hit.kind == "memory"]
        return Why(beliefs=beliefs[:_MOST_EXPLAINED], memories=memories[:_MOST_EXPLAINED])

    @for_any_token
    def history(self, request: HistoryRequest) -> History:
        """The timeline of an entity, by name, or of a fact, by id."""
        return explanations.history(self._facts(request.space), request.about)

    @for_any_token
    def entity(self, request: EntityRequest) -> Entity:
        """An entity, by its name or an alias, with its current facts."""
        return entities.show_entity(self.parts.graph, request.space, request.name)

    @for_the_owner
    def merge_entity(self, request: MergeRequest) -> Entity:
        """Make a name an alias of an entity."""
        entities.merge_entities(self.parts.graph, request.space, self.parts.capture.redact(request.name), request.into)
        return entities.show_entity(self.parts.graph, request.space, request.into)

    @for_the_owner
    def split_entity(self, request: EntityRequest) -> Entity:
        """Undo a merge."""
        entities.split_entity(self.parts.graph, request.space, request.name)
        return self.entity(request)

    @for_any_token
    def mirror_note(self, note: SpooledNote) -> None:
        """Follow a change to an agent's own notes."""
        prefix = f"note:{note.notebook}:"
        if note.old_text:
            wanted = {"prefix": prefix, "except": prefix + note.key, "words": self.parts.capture.redact(note.old_text)}
            old = self.parts.graph.run("decide/notes", space=note.space, **wanted)
            self._withdraw(note.space, [row["id"] for row in old])
        if note.text:
            self.remember(RememberRequest(space=note.space, text=note.text, id=prefix + note.key, wait=False))

    @for_any_token
    def take_back(self, turn: SpooledUndo) -> None:
        """Forget a turn that its speaker has undone, with the statements that were stored during it."""
        keys = [(turn.source, turn.session, message) for message in turn.ids]
        keys += [("remember", statement, statement) for statement in turn.statements]
        self._withdraw(turn.space, [memory_id(turn.space, *key) for key in keys])

    def _withdraw(self, space: str, memories: list[str]) -> None:
        for memory in memories:
            try:
                self._decisions(space).forget(ForgetRequest(id=memory), is_taken_back=True)
            except NotFoundError:
                log.info("%s was never stored, or has been erased, so there is nothing to take back", memory)

    def _alike(self, space: str, fact: Fact) -> list[Fact]:
        hits = self.parts.search(RecallRequest(space=space, query=fact.text, limit=_LOOKED_AT, budget=0)).run().hits
        others = (hit for hit in hits if hit.kind == "fact" and hit.id != fact.id and hit.status == "active")
        return self._facts(space).records([hit.id for hit in others if are_alike(hit.text, fact.text)][:_MOST_ALIKE])
