"""What is derived for people and agents to read: answers, the wiki, hand-offs and the journal."""

from collections.abc import Iterator

from whyso.beliefs.receipts import tell_changes
from whyso.engine.access import for_any_token, for_the_owner
from whyso.engine.memories import Memories
from whyso.handoffs import entries
from whyso.handoffs.brief import brief_of
from whyso.model.errors import PermissionDeniedError
from whyso.model.handoffs import Brief, Entry, HandOffRequest, Pending, PendingRequest, Skill, SkillRequest
from whyso.model.journal import Digest, Journal, JournalRequest
from whyso.model.operations import Progress
from whyso.model.text import InSpace
from whyso.model.wiki import Answer, AskRequest, Compiled, CompileRequest, Linted, LintRequest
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
        self.require_the_record()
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
    def brief(self, request: InSpace) -> Brief:
        """What is open, what was decided lately, and what is on the user's mind."""
        self.parts.spool.catch_up()
        return brief_of(self.parts.graph, request.space)

    @for_the_owner
    def export_skill(self, request: SkillRequest) -> Skill:
        """Write a procedure that has worked as a SKILL.md; a preview unless `confirm`."""
        return export_skill(self.parts.graph, self.parts.wikis.outputs, request)

    @for_the_owner
    def journal(self, request: JournalRequest) -> Journal:
        """Read the journal, which leaves a trace."""
        return self.parts.journals.read(request)

    @for_the_owner
    def digest(self, request: InSpace) -> Digest:
        """Take what agents have changed lately, and the one thought, if any, that may be shared now."""
        self.parts.spool.catch_up()
        changes = tell_changes(self.parts.graph, request.space)
        return Digest(changes=changes, thought=self.parts.journals.share(request.space))
