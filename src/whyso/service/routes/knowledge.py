"""What is derived for people and agents to read: answers, the wiki, hand-offs and the journal."""

from fastapi import APIRouter, Depends

from whyso.beliefs.changes import tell_changes
from whyso.handoffs import entries
from whyso.handoffs.brief import brief_of
from whyso.model.errors import PermissionDeniedError
from whyso.model.handoffs import Brief, Entry, HandOffRequest, Pending, Skill, SkillRequest
from whyso.model.journal import Digest, DigestRequest, Journal, JournalRequest
from whyso.model.text import DEFAULT_SPACE, Label, Space
from whyso.model.wiki import Answer, AskRequest, CompileRequest, Linted, LintRequest
from whyso.service.auth import CallerOf, require_owner
from whyso.service.routes import EngineOf
from whyso.service.routes.streaming import EventStream, streamed
from whyso.wiki import answers, lint, skills
from whyso.wiki.compilation import compile_wiki

router = APIRouter()
_OWNER = [Depends(require_owner)]


@router.post("/ask")
def ask(request: AskRequest, engine: EngineOf, caller: CallerOf) -> Answer:
    """An answer with citations; with no chat model, the evidence."""
    if request.file_back and caller != "owner":
        raise PermissionDeniedError("Only the owner may file an answer.")
    engine.spool.catch_up()
    return answers.ask(engine.wikis, engine.recall, request)


@router.post("/wiki/compile", dependencies=_OWNER, response_class=EventStream)
def compile_(request: CompileRequest, engine: EngineOf) -> EventStream:
    """Bring a wiki up to date, now and daily. For the owner. Streams its progress."""
    engine.spool.catch_up()
    return streamed(compile_wiki(engine.wikis, request))


@router.post("/wiki/lint", dependencies=_OWNER)
def lint_(request: LintRequest, engine: EngineOf) -> Linted:
    """Check a wiki. For the owner."""
    return lint.lint(engine.wikis, request)


@router.post("/handoffs")
def hand_off(request: HandOffRequest, engine: EngineOf, caller: CallerOf) -> Entry:
    """Leave an entry for other agents and later conversations."""
    return engine.hand_off(request, caller)


@router.get("/pending")
def pending(engine: EngineOf, space: Space = DEFAULT_SPACE, assignee: Label | None = None) -> Pending:
    """The entries that are open or blocked. With `assignee`, theirs and those for nobody in particular."""
    return Pending(entries=entries.pending(engine.graph, space, assignee))


@router.get("/brief")
def brief(engine: EngineOf, space: Space = DEFAULT_SPACE) -> Brief:
    """What is open, what was decided lately, and what is on the user's mind."""
    return brief_of(engine.graph, space)


@router.post("/skills", dependencies=_OWNER)
def export_skill(request: SkillRequest, engine: EngineOf) -> Skill:
    """Write a procedure that has worked as a SKILL.md; a preview unless `confirm`. For the owner."""
    return skills.export_skill(engine.graph, engine.wikis.outputs, request)


@router.post("/journal", dependencies=_OWNER)
def journal(request: JournalRequest, engine: EngineOf) -> Journal:
    """Read the journal, which leaves a trace. For the owner."""
    return engine.journals.read(request)


@router.post("/digest", dependencies=_OWNER)
def digest(request: DigestRequest, engine: EngineOf) -> Digest:
    """Take what agents have changed lately, and the one thought, if any, that may be shared now. For the owner."""
    engine.spool.catch_up()
    return Digest(changes=tell_changes(engine.graph, request.space), thought=engine.journals.share(request.space))
