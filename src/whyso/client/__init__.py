"""The Python client."""

import copy
import os
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from whyso.client.transport import Remote, Reply, Transport
from whyso.model.backups import Backups
from whyso.model.decisions import (
    ApproveRequest,
    CorrectRequest,
    Decision,
    Erased,
    EraseRequest,
    FeedbackRequest,
    ForgetRequest,
    PinRequest,
    RejectRequest,
    Review,
    UndoRequest,
)
from whyso.model.errors import InvalidInputError
from whyso.model.facts import (
    Entity,
    EntityRequest,
    Fact,
    FactKind,
    FactOrder,
    FactPage,
    History,
    MergeRequest,
    Remembered,
    RememberRequest,
    Standing,
    Status,
    WhyRequest,
)
from whyso.model.handoffs import (
    Brief,
    Entry,
    EntryStatus,
    EntryType,
    HandOffRequest,
    Outcome,
    Pending,
    Skill,
    SkillRequest,
)
from whyso.model.hindsight import Advice, AdviceRequest, Copies
from whyso.model.home import Home
from whyso.model.initiative import Loops, Reaction, ReactRequest, Rehearsals
from whyso.model.journal import Changes, Digest, Journal, JournalRequest, ThoughtKind
from whyso.model.learning import Procedures, Stats, TryRequest, Tuning, TuningRequest, Tunings
from whyso.model.memories import (
    MAX_MESSAGES,
    Added,
    AddRequest,
    Memory,
    MemoryPage,
    Message,
    Spaces,
    SpaceSummary,
    StoredRole,
    spoken_among,
)
from whyso.model.offloads import Fetched, FetchRequest, Offload, OffloadRequest, Offloads
from whyso.model.operations import (
    Acknowledged,
    Archive,
    Dashboard,
    EndSessionRequest,
    Enriched,
    EnrichRequest,
    ExportRequest,
    Imported,
    ImportRequest,
    ImportUndone,
    ReadAs,
    Reading,
    Reindexed,
    RestoreRequest,
    ServiceStatus,
    UndoImportRequest,
    UnwatchRequest,
    Watched,
)
from whyso.model.recall import DEFAULT_BUDGET, DEFAULT_LIMIT, Profile, ProfileRequest, Recalled, RecallRequest, Why
from whyso.model.reflection import Audited, AuditRequest, CypherRequest, JobName, Modes, Reflected, ReflectRequest, Rows
from whyso.model.text import DEFAULT_SPACE, MAX_REQUEST_BYTES, InSpace, Request, checked, repair
from whyso.model.times import DateOrder
from whyso.model.tokens import RevokeRequest, Token, TokenRequest, Tokens
from whyso.model.told import Told, ToldRequest
from whyso.model.training import (
    Breadth,
    Corpus,
    Grade,
    GradeRequest,
    ModelRequest,
    Training,
    TrainRequest,
    TunedModel,
    TunedModels,
)
from whyso.model.wiki import Answer, AskRequest, Compiled, CompileRequest, Linted, LintRequest
from whyso.runtime.downloads import OnProgress

When = datetime | str | None
Page = TypeVar("Page", FactPage, MemoryPage)


class Client:
    """One space of one data folder. The first call starts the service if it is down.

    `owner=True` uses the owner's token; keep that away from code that a model steers.
    `on_progress` hears about downloads, start-up, imports and reindexing.
    `url` and `token` name a service that runs elsewhere.
    """

    def __init__(
        self,
        space: str = DEFAULT_SPACE,
        *,
        home: str | os.PathLike[str] | None = None,
        owner: bool = False,
        on_progress: OnProgress | None = None,
        url: str | None = None,
        token: str | None = None,
    ) -> None:
        if bool(url) != bool(token):
            raise InvalidInputError("url and token go together.")
        remote = Remote(url.rstrip("/"), token) if url and token else None
        self.space = checked(AddRequest, {"space": space, "messages": []}).space
        self._transport = Transport(Home.locate(home), "owner" if owner else "agent", on_progress, remote)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connection. The service keeps running."""
        self._transport.close()

    def in_space(self, space: str) -> Self:
        """The same connection in another space. It costs nothing, so an app can name a space for each call."""
        other = copy.copy(self)
        other.space = checked(InSpace, {"space": space}).space
        return other

    def spaces(self) -> list[SpaceSummary]:
        """Those that this token may use and that hold anything."""
        return self._transport.get("/v1/spaces", Spaces).spaces

    def add(self, messages: Iterable[Message | Mapping[str, Any]], *, wait: bool = False) -> Added:
        """Store any number of messages; with `wait`, return only once they are fully indexed."""
        if isinstance(messages, Mapping | Message | str):
            raise InvalidInputError("`add` takes a list of messages.", 'Write add([{"text": "…"}]).')
        valid = [checked(Message, message) for message in spoken_among(list(messages))]
        keyed = [m if m.id else m.model_copy(update={"id": uuid.uuid4().hex}) for m in valid]
        total = Added(ids=[], added=0, skipped=0)
        for batch in _within_limits(keyed):
            request = AddRequest(space=self.space, wait=wait, messages=batch)
            part = self._transport.post("/v1/memories", request, Added)
            total = Added(**{name: value + getattr(part, name) for name, value in total})
        return total

    def end_session(self, session: str | None = None, *, source: str | None = None) -> None:
        """Say that a conversation has ended, so that the chat model, if one is set, reads it whole."""
        self._post("/v1/sessions/end", EndSessionRequest, Acknowledged, session=session, source=source)

    def remember(
        self,
        text: str,
        *,
        project: str | None = None,
        subject: str | None = None,
        predicate: str | None = None,
        value: str | None = None,
        single: bool = False,
        valid_from: When = None,
        valid_to: When = None,
        quote: str | None = None,
        replaces: str | None = None,
        keep_secret: bool = False,
        permanent: bool = False,
        wait: bool = True,
    ) -> Remembered:
        """Store a statement as a fact. An agent's has the user's authority only if it can `quote` the user."""
        fields: dict[str, Any] = {"subject": subject, "predicate": predicate, "value": value, "single": single}
        fields |= {"valid_from": valid_from, "valid_to": valid_to, "quote": quote, "permanent": permanent}
        fields |= {"project": project, "replaces": replaces, "keep_secret": keep_secret}
        return self._post("/v1/facts", RememberRequest, Remembered, text=text, id=uuid.uuid4().hex, wait=wait, **fields)

    def recall(
        self,
        query: str,
        *,
        limit: int = DEFAULT_LIMIT,
        budget: int = DEFAULT_BUDGET,
        as_of: When = None,
        known_at: When = None,
        session: str | None = None,
        project: str | None = None,
        record: bool = True,
        seen: Sequence[str] = (),
        recent: Sequence[str] = (),
    ) -> Recalled:
        """Find what bears on `query`. The result's `context` is the block to put in a prompt."""
        fields = {"limit": limit, "budget": budget, "as_of": as_of, "known_at": known_at, "session": session}
        conversation = {"project": project, "record": record, "seen": seen, "recent": recent}
        return self._post("/v1/recall", RecallRequest, Recalled, query=query, **fields, **conversation)

    def profile(self, *, project: str | None = None, session: str | None = None, as_of: When = None) -> Profile:
        """The user's standing instructions, and what matters most of them, to open a conversation with."""
        return self._post("/v1/profile", ProfileRequest, Profile, project=project, session=session, as_of=as_of)

    def told(self, *, agent: str | None = None, session: str | None = None, limit: int = 20) -> Told:
        """What agents were told lately, and why each line was there. For the owner."""
        request = checked(ToldRequest, {"space": self.space, "agent": agent, "session": session, "limit": limit})
        return self._transport.get("/v1/told", Told, **request.model_dump())

    def memories(
        self,
        containing: str | None = None,
        *,
        session: str | None = None,
        role: StoredRole | None = None,
        latest_first: bool = False,
    ) -> Iterator[Memory]:
        """Every memory, or those with these words, in order of arrival."""
        chosen = {"containing": containing, "session": session, "role": role, "latest_first": latest_first}
        for page in self._pages("/v1/memories", MemoryPage, chosen):
            yield from page.memories

    def facts(
        self,
        containing: str | None = None,
        *,
        status: Status | Literal["all"] | None = None,
        kind: FactKind | None = None,
        project: str | None = None,
        standing: Standing | None = None,
        order: FactOrder = "arrival",
        as_of: When = None,
        known_at: When = None,
    ) -> Iterator[Fact]:
        """The active and contested facts, or those of one status, or all."""
        chosen = {"containing": containing, "status": status, "kind": kind, "project": project, "standing": standing}
        times = {"order": order, "as_of": as_of and str(as_of), "known_at": known_at and str(known_at)}
        for page in self._pages("/v1/facts", FactPage, chosen | times):
            yield from page.facts

    def why(self, about: str) -> Why:
        """The grounds of a belief, given a fact's id, a memory's id or a question."""
        return self._post("/v1/why", WhyRequest, Why, about=about)

    def history(self, about: str) -> History:
        """The timeline of an entity, by name, or of a fact, by id."""
        return self._transport.get("/v1/history", History, space=self.space, about=repair(about))

    def entity(self, name: str) -> Entity:
        return self._transport.get("/v1/entity", Entity, space=self.space, name=repair(name))

    def merge_entity(self, name: str, *, into: str) -> Entity:
        """Make `name` an alias. For the owner."""
        return self._post("/v1/entity/merge", MergeRequest, Entity, name=name, into=into)

    def split_entity(self, name: str) -> Entity:
        """Undo a merge. For the owner."""
        return self._post("/v1/entity/split", EntityRequest, Entity, name=name)

    def review(self) -> Review:
        """What needs a person."""
        return self._transport.get("/v1/review", Review, space=self.space)

    def approve(self, token: str, *, both: bool = False) -> Decision:
        """Accept a review item's proposal, or with `both`, both sides. For the owner."""
        return self._post("/v1/approve", ApproveRequest, Decision, token=token, both=both)

    def reject(self, token: str) -> Decision:
        """Turn a review item's proposal down. For the owner."""
        return self._post("/v1/reject", RejectRequest, Decision, token=token)

    def correct(self, fact: str, text: str) -> Decision:
        """Supersede a fact with a statement. For the owner."""
        return self._post("/v1/correct", CorrectRequest, Decision, id=fact, text=text)

    def reword(self, fact: str, text: str) -> Decision:
        """Give a fact better words. It keeps its id, its evidence and its history. For the owner."""
        return self._post("/v1/reword", CorrectRequest, Decision, id=fact, text=text)

    def pin(self, fact: str, *, pinned: bool = True) -> Decision:
        """Keep a fact in the profile, and let nothing but the owner replace it. For the owner."""
        return self._post("/v1/pin", PinRequest, Decision, id=fact, pinned=pinned)

    def feedback(self, fact: str, *, helpful: bool) -> Decision:
        """Move a fact's trust. Unhelpful also weakens the edges that last brought the fact, or a memory."""
        return self._post("/v1/feedback", FeedbackRequest, Decision, id=fact, helpful=helpful, key=uuid.uuid4().hex)

    def forget(self, item: str, *, dry_run: bool = False, retire_earlier: bool = False) -> Decision:
        """Retract a fact or a memory. Its history is kept."""
        how = {"dry_run": dry_run, "retire_earlier": retire_earlier}
        return self._post("/v1/forget", ForgetRequest, Decision, id=item, **how)

    def changes(self) -> Changes:
        """What agents have forgotten or replaced, and the owner's latest acts. For the owner."""
        return self._transport.get("/v1/changes", Changes, space=self.space)

    def undo(self, item: str) -> Decision:
        """Take back the act that left a receipt, or bring back a fact or a memory. For the owner."""
        return self._post("/v1/undo", UndoRequest, Decision, id=item)

    def erase(
        self,
        ids: Sequence[str] = (),
        *,
        containing: str | None = None,
        inside_words: bool = False,
        session: str | None = None,
        everything: bool = False,
        retire_earlier: bool = False,
        list_all: bool = False,
        confirm: bool = False,
    ) -> Erased:
        """Remove memories and all that was derived from them; a preview unless `confirm`. For the owner."""
        chosen = {"ids": ids, "containing": containing, "session": session, "everything": everything}
        how = {"inside_words": inside_words, "retire_earlier": retire_earlier, "list_all": list_all}
        return self._post("/v1/erase", EraseRequest, Erased, confirm=confirm, **chosen, **how)

    def ask(self, question: str, *, file_back: bool = False) -> Answer:
        """An answer with citations; with no chat model, the evidence. Filing it is for the owner."""
        return self._post("/v1/ask", AskRequest, Answer, question=question, file_back=file_back)

    def compile_wiki(self, out: str | os.PathLike[str] | None = None, *, dry_run: bool = False) -> Compiled:
        """Bring the wiki in a folder up to date, now and daily. For the owner."""
        request = checked(CompileRequest, {"space": self.space, "out": out and _absolute(out), "dry_run": dry_run})
        return self._transport.follow("/v1/wiki/compile", request, Compiled)

    def lint_wiki(self, out: str | os.PathLike[str] | None = None, *, structural_only: bool = False) -> Linted:
        """Check the wiki. For the owner."""
        return self._post(
            "/v1/wiki/lint", LintRequest, Linted, out=out and _absolute(out), structural_only=structural_only
        )

    def hand_off(
        self,
        type: EntryType,
        text: str,
        *,
        by: str | None = None,
        status: EntryStatus | None = None,
        assignee: str | None = None,
        outcome: Outcome | None = None,
        reviews: str | None = None,
        revises: str | None = None,
        resolves: str | None = None,
    ) -> Entry:
        """Leave an entry for other agents and later conversations. `by` is the agent's name."""
        fields = {"type": type, "text": text, "by": by, "status": status, "assignee": assignee, "outcome": outcome}
        fields |= {"reviews": reviews, "revises": revises, "resolves": resolves, "id": uuid.uuid4().hex}
        return self._post("/v1/handoffs", HandOffRequest, Entry, **fields)

    def pending(self, assignee: str | None = None) -> Pending:
        """The entries that are open or blocked."""
        return self._transport.get("/v1/pending", Pending, space=self.space, assignee=assignee and repair(assignee))

    def brief(self) -> Brief:
        """What is open, what was decided lately, and what is on the user's mind."""
        return self._transport.get("/v1/brief", Brief, space=self.space)

    def offload(self, text: str, title: str | None = None) -> Offload:
        """Put a long text aside. It is redacted, expires, and yields no facts."""
        return self._post("/v1/offloads", OffloadRequest, Offload, text=text, title=title, id=uuid.uuid4().hex)

    def offloads(self) -> Offloads:
        """The handles of the texts that were put aside."""
        return self._transport.get("/v1/offloads", Offloads, space=self.space)

    def fetch(self, handle: str, *, lines: str | None = None, search: str | None = None) -> Fetched:
        """A text that was put aside: whole, some lines such as "120-180", or the lines that hold `search`."""
        return self._post("/v1/offloads/fetch", FetchRequest, Fetched, handle=handle, lines=lines, search=search)

    def loops(self) -> Loops:
        """What is unfinished, and what whyso has brought up lately. For the owner."""
        return self._transport.get("/v1/loops", Loops, space=self.space)

    def react(self, reaction: Reaction | str, token: str | None = None) -> Decision:
        """Answer a shared thought or a raised loop, by default the latest. For the owner."""
        return self._post("/v1/react", ReactRequest, Decision, reaction=reaction, token=token)

    def rehearsals(self) -> Rehearsals:
        """For each plan that is coming up, imagined requests and what memory would give them. For the owner."""
        return self._transport.get("/v1/rehearsals", Rehearsals, space=self.space)

    def export_skill(self, entry: str, folder: str | os.PathLike[str], *, confirm: bool = False) -> Skill:
        """Write a procedure that has worked into a folder of skills; a preview unless `confirm`. For the owner."""
        return self._post("/v1/skills", SkillRequest, Skill, id=entry, path=_absolute(folder), confirm=confirm)

    def journal(self, *, kind: ThoughtKind | None = None, keep: str | None = None) -> Journal:
        """Read the journal, which leaves a trace. For the owner."""
        return self._post("/v1/journal", JournalRequest, Journal, kind=kind, keep=keep)

    def digest(self) -> Digest:
        """Take what agents have changed lately, and the one thought, if any, that may be shared now. For the owner."""
        return self._post("/v1/digest", InSpace, Digest)

    def import_path(
        self,
        path: str | os.PathLike[str],
        *,
        session: str | None = None,
        tz: str | None = None,
        date_order: DateOrder | None = None,
        encoding: str | None = None,
        owners: Sequence[str] = (),
        read_as: ReadAs | None = None,
        include_erased: bool = False,
        dry_run: bool = False,
    ) -> Imported:
        """Import a file or folder, and return once it is searchable. For the owner."""
        how = {"tz": tz, "date_order": date_order, "encoding": encoding, "owners": owners, "read_as": read_as}
        fields = {"space": self.space, "path": _absolute(path), "include_erased": include_erased, "dry_run": dry_run}
        request = checked(ImportRequest, {"session": session, **fields, **how})
        return self._transport.follow("/v1/imports", request, Imported)

    def undo_import(self, import_id: str, *, confirm: bool = False) -> ImportUndone:
        """Remove what an import added, in any space; a preview unless `confirm`. For the owner."""
        request = checked(UndoImportRequest, {"import_id": import_id, "confirm": confirm})
        return self._transport.post("/v1/imports/undo", request, ImportUndone)

    def watch(
        self,
        path: str | os.PathLike[str],
        *,
        tz: str | None = None,
        date_order: DateOrder | None = None,
        encoding: str | None = None,
        owners: Sequence[str] = (),
        read_as: ReadAs | None = None,
    ) -> Imported:
        """Import a folder, and have the service keep it up to date. For the owner."""
        how = {"tz": tz, "date_order": date_order, "encoding": encoding, "owners": owners, "read_as": read_as}
        reading = checked(Reading, {"space": self.space, "path": _absolute(path), **how})
        return self._transport.follow("/v1/watches", reading, Imported)

    def unwatch(self, path: str | os.PathLike[str]) -> Watched:
        """Stop watching a folder; its memories stay. For the owner."""
        return self._post("/v1/watches/stop", UnwatchRequest, Watched, path=_absolute(path))

    def watched(self) -> Watched:
        """The watched folders of every space. For the owner."""
        return self._transport.get("/v1/watches", Watched)

    def export(self, path: str | os.PathLike[str], *, every_space: bool = False, overwrite: bool = False) -> Archive:
        """Write this space, or all, to an archive. For the owner."""
        fields = {"path": _absolute(path), "space": None if every_space else self.space, "overwrite": overwrite}
        return self._transport.follow("/v1/exports", checked(ExportRequest, fields), Archive)

    def back_up(self) -> Backups:
        """Make the daily backup now, and list the backups. For the owner."""
        return self._transport.post("/v1/backups", None, Backups)

    def restore(self, path: str | os.PathLike[str], *, replace: bool = False, include_erased: bool = False) -> Archive:
        """Read an archive into the spaces that it names, which must be empty unless `replace`. For the owner."""
        fields = {"path": _absolute(path), "replace": replace, "include_erased": include_erased}
        return self._transport.follow("/v1/restores", checked(RestoreRequest, fields), Archive)

    def enrich(self, *, confirm: bool = False) -> Enriched:
        """Have the chat model read what it has not; an estimate unless `confirm`. For the owner."""
        return self._transport.follow("/v1/enrich", EnrichRequest(space=self.space, confirm=confirm), Enriched)

    def reindex(self) -> Reindexed:
        """Rebuild the vectors of every space from the graph. For the owner."""
        return self._transport.follow("/v1/reindex", None, Reindexed)

    def reflect(
        self, *jobs: JobName, every_space: bool = False, dry_run: bool = False, only_due: bool = False
    ) -> Reflected:
        """Run these jobs now, or all of them. For the owner."""
        fields = {"jobs": jobs, "dry_run": dry_run, "only_due": only_due}
        return self._post("/v1/reflect", ReflectRequest, Reflected, **fields, space=None if every_space else self.space)

    def modes(self) -> Modes:
        """The mode of each job and lane, and what those in shadow would have done. For the owner."""
        return self._transport.get("/v1/modes", Modes, space=self.space)

    def corpus(self, mode: Breadth = "normal") -> Corpus:
        """Hand-offs and procedures as graded chat examples. For the owner."""
        return self._transport.get("/v1/corpus", Corpus, space=self.space, mode=mode)

    def grade(self, entry: str, grade: Grade | None) -> Entry:
        """Say what an entry is worth for training; None leaves that to its outcome and reviews. For the owner."""
        return self._post("/v1/corpus/grade", GradeRequest, Entry, id=entry, grade=grade)

    def train(
        self, base: str, *, mode: Breadth = "normal", local: bool = False, confirm: str | None = None
    ) -> Training:
        """Fine-tune a model. It is a preview unless `confirm` is a preview's `digest`. For the owner."""
        fields = {"space": self.space, "base": base, "mode": mode, "local": local, "confirm": confirm}
        return self._transport.follow("/v1/models", checked(TrainRequest, fields), Training)

    def models(self) -> TunedModels:
        """The register of tuned models. For the owner."""
        return self._transport.get("/v1/models", TunedModels, space=self.space)

    def model(self, model: str) -> TunedModel:
        """One of them, if it is fit to be used. For the owner."""
        return self._transport.get("/v1/model", TunedModel, space=self.space, id=repair(model))

    def evaluate(self, model: str) -> TunedModel:
        """Compare a model with its base, on the held-out examples. For the owner."""
        request = checked(ModelRequest, {"space": self.space, "id": model})
        return self._transport.follow("/v1/models/evaluate", request, TunedModel)

    def copies(self) -> Copies:
        """The ledger of what Hindsight has been sent. For the owner."""
        return self._transport.get("/v1/hindsight", Copies, space=self.space)

    def advice(self, question: str, *, reflect: bool = False) -> Advice:
        """Ask Hindsight. What it says is advice, and never evidence."""
        return self._post("/v1/advice", AdviceRequest, Advice, question=question, reflect=reflect)

    def stats(self) -> Stats:
        """How often memory was given, used and missed, and the tokens that it cost, week by week."""
        return self._transport.get("/v1/stats", Stats, space=self.space)

    def procedures(self) -> Procedures:
        """Those that were learned from tasks that ended well."""
        return self._transport.get("/v1/procedures", Procedures, space=self.space)

    def tunings(self) -> Tunings:
        """Every proposal and override of recall's knobs, with its evidence. For the owner."""
        return self._transport.get("/v1/tunings", Tunings, space=self.space)

    def apply_tuning(self, token: str) -> Tuning:
        """Test an approved change in half of the conversations. For the owner."""
        return self._post("/v1/tunings/apply", TuningRequest, Tuning, token=token)

    def try_tuning(self, knob: str, value: float | str) -> Tuning:
        """Test a value of your own in half of the conversations. For the owner."""
        return self._post("/v1/tunings/try", TryRequest, Tuning, knob=knob, value=value)

    def undo_tuning(self, token: str) -> Tuning:
        """End an override, or its test. For the owner."""
        return self._post("/v1/tunings/undo", TuningRequest, Tuning, token=token)

    def audit(self, name: str | None = None, *, fact: str | None = None, every_space: bool = False) -> Audited:
        """Run one audit, or all. `fact` narrows evidence-chain. For the owner."""
        space = None if every_space else self.space
        return self._post("/v1/audit", AuditRequest, Audited, name=name, id=fact, space=space)

    def cypher(self, query: str, parameters: Mapping[str, Any] | None = None) -> Rows:
        """A read-only query, which sees every space. For the owner."""
        request = checked(CypherRequest, {"query": query, "parameters": parameters or {}})
        return self._transport.post("/v1/cypher", request, Rows)

    def create_token(self, name: str, spaces: Sequence[str]) -> Token:
        """A token with an agent's rights in these spaces; a final * allows any ending. For the owner."""
        return self._transport.post("/v1/tokens", checked(TokenRequest, {"name": name, "spaces": spaces}), Token)

    def tokens(self) -> Tokens:
        """The named tokens. For the owner."""
        return self._transport.get("/v1/tokens", Tokens)

    def revoke_token(self, name: str) -> Tokens:
        """Revoke a named token, or replace `agent` or `owner`. For the owner."""
        return self._transport.post("/v1/tokens/revoke", checked(RevokeRequest, {"name": name}), Tokens)

    def dashboard(self) -> str:
        """An address that opens the dashboard once, within ten minutes. For the owner."""
        return self._transport.post("/v1/dashboard", None, Dashboard).url

    def status(self) -> ServiceStatus:
        """What is running, how much it holds, and what is wrong."""
        return self._transport.get("/v1/status", ServiceStatus, space=self.space)

    def _pages(self, path: str, reply: type[Page], chosen: Mapping[str, Any]) -> Iterator[Page]:
        fields = {name: repair(value) if isinstance(value, str) else value for name, value in chosen.items()}
        cursor: str | None = "0"
        while cursor:
            page = self._transport.get(path, reply, space=self.space, cursor=cursor, **fields)
            yield page
            cursor = page.next

    def _post(self, path: str, request: type[Request], reply: type[Reply], /, **fields: Any) -> Reply:
        return self._transport.post(path, checked(request, {"space": self.space, **fields}), reply)


def _within_limits(messages: list[Message]) -> Iterator[list[Message]]:
    batch, size = list[Message](), 0
    for message in messages:
        own = len(message.model_dump_json().encode())
        if len(batch) == MAX_MESSAGES or size + own > MAX_REQUEST_BYTES // 2:
            yield batch
            batch, size = [], 0
        batch.append(message)
        size += own
    yield from [batch] * bool(batch)


def _absolute(path: str | os.PathLike[str]) -> str:
    return os.path.abspath(Path(path).expanduser())  # noqa: PTH100 - a link keeps its own name
