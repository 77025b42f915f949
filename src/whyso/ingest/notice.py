"""The notice stage: facts from the clauses that the noticer marks, and a kind for every claim."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import cast, get_args

import regex

from whyso.beliefs.claims import Source, claim_from_row, load_sources, make_claim
from whyso.beliefs.settlement import Settlement
from whyso.graph.connection import Graph, Row, Transaction
from whyso.ingest.forget import Forgetting
from whyso.ingest.marks import Batch, Marked
from whyso.language.assertions import Span, is_worth_reading
from whyso.language.dates import Period
from whyso.language.foreign_dates import with_english_dates
from whyso.language.languages import is_in_one_of
from whyso.language.plans import date_of_a_plan, has_happened
from whyso.language.scopes import holds_only_here
from whyso.language.statements import explicit
from whyso.language.terms import terms_of
from whyso.model.facts import FactKind
from whyso.model.settings import Language
from whyso.noticer.clauses import SURE, Clause, Reading
from whyso.noticer.models import Noticer
from whyso.rules.claims import Claim

_WORTH_A_CALL = 0.1
_SLIGHT = 0.3
_OF_WHO_SOMEONE_IS = ("name", "lives_in", "comes_from", "works_at", "works_as", "speaks")
_SAYS_WHEN = regex.compile(r"(?:date|weekday|\b(?:starts|ends|expires))$")
_SHARE_SAID_ALREADY = 0.6
_LONGEST_QUESTION = 300
_QUESTION = regex.compile(r"(?:[^.!?\n]|\.(?=\S))+\?")


@dataclass(frozen=True)
class _Read:
    source: Source
    reading: Reading | None
    clauses: list[Clause]
    is_late: bool


class NoticeStage:
    name = "notice"

    def __init__(self, graph: Graph, noticer: Noticer, forgetting: Forgetting) -> None:
        self._graph = graph
        self._noticer = noticer
        self._forgetting = forgetting

    def prepare(self) -> None:
        self._noticer.reader()

    def process(self, batch: Batch) -> None:
        for space, items in batch.items():
            self._notice(space, items)

    def _notice(self, space: str, items: list[Marked]) -> None:
        reader, late = self._noticer.reader(), {item.id for item in items if item.again}
        read = []
        for source in load_sources(self._graph, space, (item.id for item in items)):
            reading = reader(source.text) if reader else None
            is_a_turn = (
                source.role == "user" and source.source != "remember" and not source.is_derived and not source.stated_by
            )
            read.append(_Read(source, reading, reading.clauses() if reading and is_a_turn else [], source.id in late))
        requests = [(r.source, c.span) for r in read if r.source.is_live for c in r.clauses if c.kind == "forget"]
        if requests:  # they may mean what this very batch says
            self._graph.write(space, partial(self._commit, space, read, []))
            for request in requests:
                self._forgetting.obey(*request)
        self._graph.write(space, partial(self._commit, space, read, [item.id for item in items]))

    def _commit(self, space: str, read: list[_Read], finished: list[str], transaction: Transaction) -> None:
        """The other claims are read under the space's lock, so none can come meanwhile and go without a kind."""
        held = defaultdict(list)
        for row in transaction.run("beliefs/claims_of", memories=[each.source.id for each in read]):
            held[row["claim"]["memory"]].append(claim_from_row(row["claim"]))
        settlement, new = Settlement(transaction, space, "noticer"), list[Claim]()
        for each in read:
            for claim in (claim for claim in held[each.source.id] if claim.kind is None and each.reading):
                settlement.update(claim, **_sorted(claim, each))
            clauses = (
                c for c in each.clauses if c.kind != "forget" and not any(_says(k, c) for k in held[each.source.id])
            )
            new += (claim for clause in clauses for claim in _claims(transaction, each, clause))
        settlement.add(new)
        settlement.commit()
        idle = [each.source.id for each in read if each.source.role == "user" and not _is_worth_a_call(each)]
        how = {"is_off": not self._noticer.is_on, "languages": self._noticer.languages}
        transaction.run("notice/finish", space=space, ids=finished, idle=idle, **how)


def _says(claim: Claim, clause: Clause) -> bool:
    """Whether the patterns or a model have drawn the same from these words. That stands, as does its forgetting."""
    if claim.end <= clause.span.start or clause.span.end <= claim.start or (claim.tentative and not claim.fact):
        return False
    said = set(terms_of(claim.value or claim.text)) - {"user"}
    return len(said.intersection(terms_of(clause.span.text))) >= _SHARE_SAID_ALREADY * len(said)


def _claims(transaction: Transaction, read: _Read, clause: Clause) -> Iterator[Claim]:
    source, text, context = read.source, " ".join(clause.span.text.split()), tuple[str, ...]()
    if "prior" in clause.flags:
        if not (asked := _asked_before(transaction, source)):
            return
        text, context = f"{text} (in reply to: {asked[1]})", (asked[0],)
    is_local = holds_only_here(text, clause.kind, "here" in clause.flags)
    meaning = replace(explicit.as_free_text(text), change="change" in clause.flags, is_about_the_work=is_local)
    claim = make_claim(source, clause.span, None, meaning, "noticed")
    period = _planned_for(text, source) if clause.kind == "plan" else None
    times = {"due": period.start, "valid_to": period.end} if period else {"due": None, "valid_to": source.valid_to}
    is_over = clause.kind == "plan" and source.at and has_happened(text, source.at)
    kind = "other" if is_over else cast(FactKind, clause.kind)
    yield replace(claim, kind=kind, context=context, is_late=read.is_late, due=times["due"], valid_to=times["valid_to"])


def _planned_for(plan: str, source: Source) -> Period | None:
    """A clause is often too short to show its language, so its message decides."""
    plan = with_english_dates(plan) if is_in_one_of(get_args(Language), source.text) else plan
    return date_of_a_plan(plan, source.at) if source.at else None


def _asked_before(transaction: Transaction, source: Source) -> tuple[str, str] | None:
    """The turn before, and its last question; failing that, the whole of it, if it is short."""
    place = {"session": source.session, "first": source.position, "last": ""}
    rows = transaction.run("model/timeline", before=1, most=0, **place)
    for turn in load_sources(transaction, source.space, (row["id"] for row in rows)):
        asked = " ".join([turn.text, *_QUESTION.findall(turn.text)][-1].split())
        if turn.role == "assistant" and len(asked) <= _LONGEST_QUESTION:
            return turn.id, asked
    return None


def _sorted(claim: Claim, read: _Read) -> Row:
    """The kind of a claim that was made in another way, with its date if it is a plan."""
    clause = read.reading and read.reading.described(Span(claim.start, claim.quote))
    is_stated = claim.method != "rule"
    if not clause or clause.kind == "forget" or (clause.score < _SLIGHT and not is_stated):
        return {"kind": "other"}
    if clause.kind == "rule" and (claim.authority not in ("owner", "user") or claim.method == "model"):
        return {"kind": "other"}  # only a person's own words are an instruction
    if (
        claim.method != "model"
        and (claim.predicate or "").replace(" ", "_") in _OF_WHO_SOMEONE_IS
        and clause.score < SURE
    ):
        return {"kind": "person"}  # a bare "name: Ana" is too little for the noticer to go by
    if clause.kind == "plan" and claim.said_at and has_happened(claim.quote, claim.said_at):
        return {"kind": "other"}
    is_a_date = _SAYS_WHEN.search(claim.predicate or "date") and claim.cardinality != "fixed"
    can_pass = clause.kind == "plan" and is_a_date and not (claim.valid_to or claim.permanent)
    if can_pass and claim.said_at and not read.is_late and (period := date_of_a_plan(claim.quote, claim.said_at)):
        return {"kind": "plan", "due": period.start.isoformat(), "valid_to": period.end.isoformat()}
    return {"kind": "person" if clause.kind == "plan" and claim.cardinality == "fixed" else clause.kind}  # a birthday


def _is_worth_a_call(read: _Read) -> bool:
    if read.reading and read.reading.is_understood:
        return read.reading.score >= _WORTH_A_CALL
    return is_worth_reading(read.source.text)
