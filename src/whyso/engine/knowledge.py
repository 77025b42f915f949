"""What is derived for people and agents to read: answers, the wiki, hand-offs and the journal."""

from collections.abc import Iterator
from datetime import timedelta

from whyso.beliefs.receipts import tell_changes
from whyso.engine.access import for_any_token, for_the_owner
from whyso.engine.memories import Memories
from whyso.handoffs import entries, offloads
from whyso.handoffs.brief import brief_of
from whyso.model.decisions import Decision
from whyso.model.errors import PermissionDeniedError
from whyso.model.handoffs import (
    Brief,
    BriefRequest,
    Entry,
    HandOffRequest,
    Pending,
    PendingRequest,
    Skill,
    SkillRequest,
)
from whyso.model.initiative import Loops, ReactRequest, Rehearsals
from whyso.model.journal import Digest, Journal, JournalRequest
from whyso.model.offloads import Fetched, FetchRequest, Offload, OffloadRequest, Offloads, OffloadsRequest
from whyso.model.operations import Progress
from whyso.model.text import InSpace
from whyso.model.wiki import Answer, AskRequest, Compiled, CompileRequest, Linted, LintRequest
from whyso.reflection.loops import loops_of, raise_one
from whyso.reflection.rehearsal import rehearsals_of
from whyso.reflection.speaking import Voice
from whyso.wiki.answers import ask
from whyso.wiki.compilation import compile_wiki
from whyso.wiki.lint import lint
from whyso.wiki.skills import export_skill


class Knowledge(Memories):
    @for_any_token
    def ask(self, request: AskRequest) -> Answer:
        """An answer with citations; with no chat model, the evidence."""
        if request.file_back and self.bearer.caller != "owner":
            raise PermissionDeniedError("Only the owner may file an answer.")
        return ask(self.parts.wikis, self.recall, request)

    @for_the_owner
    def compile_wiki(self, request: CompileRequest) -> Iterator[Progress | Compiled]:
        """Bring a wiki up to date, now and daily."""
        self.parts.spool.catch_up()
        return compile_wiki(self.parts.wikis, request)

    @for_the_owner
    def lint_wiki(self, request: LintRequest) -> Linted:
        """Check a wiki."""
        return lint(self.parts.wikis, request)

    @for_any_token
    def hand_off(self, request: HandOffRequest) -> Entry:
        """Leave an entry for other agents and later conversations."""
        self.require_the_record(request.project)
        self.parts.spool.catch_up()
        entry = entries.hand_off(self.parts.graph, self.parts.capture, request, self.bearer.caller)
        self.parts.ledger.note_use(request.space)
        self.parts.indexing.wake()
        return entry

    @for_any_token
    def pending(self, request: PendingRequest) -> Pending:
        """The entries that are open or blocked."""
        self.parts.spool.catch_up()
        return Pending(entries=entries.pending(self.parts.graph, request.space, request.assignee))

    @for_any_token
    def brief(self, request: BriefRequest) -> Brief:
        """What is open, what was decided lately, and what is on the user's mind."""
        graph, settings = self.parts.graph, self.parts.settings
        self.parts.spool.catch_up()
        may_ask = request.session and settings.mode_of("loops") == "on" and not self.is_off_the_record()
        return brief_of(graph, request.space, raise_one(graph, request.space, settings) if may_ask else None)

    @for_any_token
    def offload(self, request: OffloadRequest) -> Offload:
        """Put a long text aside. It is redacted, expires, and yields no facts."""
        self.require_the_record(request.project)
        lasts = timedelta(days=self.parts.settings.offload_days)
        return offloads.put_aside(self.parts.graph, self.parts.capture, request, lasts)

    @for_any_token
    def offloads(self, request: OffloadsRequest) -> Offloads:
        """The handles of the texts that were put aside."""
        return offloads.offloads_in(self.parts.graph, request.space, request.project)

    @for_any_token
    def fetch(self, request: FetchRequest) -> Fetched:
        """A text that was put aside: whole, some of its lines, or those that match."""
        return offloads.fetch(self.parts.graph, request)

    @for_the_owner
    def export_skill(self, request: SkillRequest) -> Skill:
        """Write a procedure that has worked as a SKILL.md; a preview unless `confirm`."""
        return export_skill(self.parts.graph, self.parts.wikis.outputs, request)

    @for_the_owner
    def journal(self, request: JournalRequest) -> Journal:
        """Read the journal, which leaves a trace."""
        return self.parts.journals.read(request)

    @for_the_owner
    def loops(self, request: InSpace) -> Loops:
        """What is unfinished, what whyso has brought up lately, and when it may do so again."""
        self.parts.spool.catch_up()
        return loops_of(self.parts.graph, request.space, self.parts.settings)

    @for_the_owner
    def react(self, request: ReactRequest) -> Decision:
        """Answer a shared thought or a raised loop, which steers how often and of what whyso speaks."""
        return Voice(self.parts.graph, request.space, self.parts.settings).react(
            request, self._decisions(request.space)
        )

    @for_the_owner
    def rehearsals(self, request: InSpace) -> Rehearsals:
        """For each plan that is coming up, imagined requests and what memory would give them. All is simulated."""
        return rehearsals_of(self.parts.graph, request.space)

    @for_the_owner
    def digest(self, request: InSpace) -> Digest:
        """Take what agents have changed lately, and the one thought, if any, that may be shared now."""
        self.parts.spool.catch_up()
        changes = tell_changes(self.parts.graph, request.space)
        return Digest(changes=changes, thought=self.parts.journals.share(request.space))
