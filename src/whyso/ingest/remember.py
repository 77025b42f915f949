"""Statements given outright: `remember`, and the owner's corrections and rewordings."""

import uuid
from dataclasses import asdict, dataclass, replace
from datetime import tzinfo
from itertools import count

import regex

from whyso.beliefs.claims import Source, claim_from_row, load_sources, make_claim
from whyso.beliefs.decisions import Decisions
from whyso.beliefs.explanations import facts_named
from whyso.beliefs.facts import Facts, View
from whyso.beliefs.receipts import receipt_id, with_trail, write_receipt
from whyso.beliefs.settlement import Settlement
from whyso.graph.connection import Graph, Transaction
from whyso.graph.lucene import any_term
from whyso.ingest.capture import Capture, Incoming
from whyso.ingest.extract import claims_by_rule
from whyso.ingest.quotes import is_literal, unsupported
from whyso.language.assertions import Span, assertions_in
from whyso.language.dates import mentions_a_time
from whyso.language.scopes import names_this_project
from whyso.language.statements import explicit
from whyso.language.terms import terms_of
from whyso.model.decisions import CorrectRequest, Decision
from whyso.model.errors import InvalidInputError, PermissionDeniedError
from whyso.model.facts import Authority, RememberRequest
from whyso.model.home import Caller
from whyso.model.memories import Message
from whyso.model.times import in_zone, to_whole_minutes, utc_now
from whyso.rules.claims import OPEN, Claim, conflicts, restates
from whyso.rules.identity import digest
from whyso.rules.unkept import without_private

_FREE_TEXT_FIELDS = ("text", "subject", "predicate", "value", "quote")
_SEARCH_TERMS = 32


@dataclass(frozen=True)
class Outcome:
    fact: str
    changed: list[str]
    memory: str
    warnings: list[str]
    receipt: str | None


class Remembering:
    def __init__(self, graph: Graph, capture: Capture, zone: tzinfo, caller: Caller) -> None:
        self._graph = graph
        self._capture = capture
        self._zone = zone
        self._caller = caller

    def remember(self, request: RememberRequest) -> Outcome:
        given, request = request, self._checked(request)
        is_redacted = (without_private(given.text), given.value) != (request.text, request.value)
        replaced = self._replaced(request)
        warnings = ["A secret was left out of it. The owner's `whyso remember --keep-secret` keeps one."] * is_redacted
        if quoted := self._users_words(request):
            source, claims = quoted[0], [self._as_already_heard(self._claim(request, *quoted, "user"), quoted[0])]
        else:
            if request.quote and self._caller == "agent":
                warnings.append("The user's stored words do not say that, so it counts as the assistant's word.")
            key = request.id or uuid.uuid4().hex
            source = self._store(request.space, key, request.text, request.keep_secret, request.project)
            authority: Authority = "owner" if self._caller == "owner" else "assistant"
            claims = [self._claim(request, source, Span(0, source.text), authority)]
            if claims[0].predicate is None:  # it says several things, and the rules may know some
                claims += [replace(claim, authority=authority, tentative=True) for claim in claims_by_rule(source)]

        receipt = receipt_id(request.space, source.id) if self._caller == "owner" else None

        def commit(transaction: Transaction) -> tuple[str | None, list[str]]:
            settlement = Settlement(transaction, request.space, self._caller)
            first = settlement.add(claims)[0]
            for view in replaced:
                self._set_against(settlement, first, view)
            changed = settlement.commit()
            if receipt and first.id in settlement.fact_of and not transaction.run("decide/receipts", ids=[receipt]):
                settlement.note_stored(source.id)
                about, trail = [settlement.fact_of[first.id], source.id], with_trail(settlement.trail)
                write_receipt(transaction, request.space, source.id, "owner", "remember", about, trail)
            return settlement.fact_of.get(first.id), changed

        fact, changed = self._graph.write(request.space, commit)
        if fact is None:
            raise InvalidInputError("That statement was forgotten or erased.", "The owner can remember it anew.")
        return Outcome(fact, [other for other in changed if other != fact], source.id, warnings, receipt)

    def correct(self, request: CorrectRequest, decisions: Decisions) -> Decision:
        fact, text = decisions.fact_id(request.id), self._capture.redact(request.text)
        key = self._correction_key(decisions, request.space, fact, text)
        return decisions.correct(fact, key, self._owners_claim(request.space, key, text))

    def reword(self, request: CorrectRequest, decisions: Decisions) -> Decision:
        fact, text = decisions.fact_id(request.id), self._capture.redact(request.text.strip())
        decisions.require_current(fact)  # before anything is stored
        [view] = Facts(self._graph, request.space).load([fact])
        held = claim_from_row(self._graph.run("beliefs/claim", id=view.as_said["id"])[0]["claim"])
        meaning = (explicit.by_rule(text, self._graph.now()) or (None, explicit.as_free_text(text)))[1]
        is_on_its_topic = meaning.topic == held.topic.rpartition("\n")[2]  # which may start with a project
        if is_on_its_topic and conflicts(replace(held, **asdict(meaning)), held):
            raise InvalidInputError("That says something else, so nothing was changed.", "Correct the fact instead.")
        key = uuid.uuid4().hex
        return decisions.reword(fact, key, self._owners_claim(request.space, key, text, view.state.project))

    def _owners_claim(self, space: str, key: str, text: str, project: str | None = None) -> Claim:
        source = self._store(space, key, text, project=project)
        return self._claim(RememberRequest(space=space, text=text), source, Span(0, source.text), "owner")

    def _correction_key(self, decisions: Decisions, space: str, fact: str, text: str) -> str:
        """A repeat is a retry, unless the fact has come to be believed again since."""
        taken: list[str] = []
        for key in (digest("correct", fact, text, attempt) for attempt in count()):
            if not (rows := self._graph.run("decide/receipts", ids=[receipt_id(space, key)])):
                break
            taken = [key] * (not rows[0]["is_undone"])
        if taken and not decisions.is_current(fact):
            return taken[0]
        decisions.require_current(fact)  # before anything is stored
        return key

    def _replaced(self, request: RememberRequest) -> list[View]:
        if not request.replaces:
            return []
        facts = Facts(self._graph, request.space)
        if not (named := facts_named(facts, request.replaces)):
            raise InvalidInputError(f"{request.replaces} states no fact. Nothing was stored.", "Leave `replaces` out.")
        if len(named) > 1:
            choice = "; ".join(f"{view.id}: {view.text}" for view in named)
            raise InvalidInputError(
                f"{request.replaces} states several facts. Nothing was stored.", f"Name one: {choice}"
            )
        return named

    def _set_against(self, settlement: Settlement, claim: Claim, old: View) -> None:
        """An agent can only cast doubt on the owner's word."""
        held = [each for each in settlement.claims_linked_to([old.state.slot]) if each.id in old.state.claims]
        pairs = [(claim, each) for each in held if not restates(claim, each)]
        if self._caller != "owner" and old.state.authority == "owner":
            settlement.link("disputes", pairs)
        else:
            settlement.update(claim, change=True)
            settlement.link("contradicts", pairs)

    def _checked(self, request: RememberRequest) -> RememberRequest:
        if request.permanent and self._caller != "owner":
            raise PermissionDeniedError("Only the owner may make a fact permanent.")
        if request.keep_secret and self._caller != "owner":
            raise PermissionDeniedError("Only the owner may keep a secret.")
        if not without_private(request.text):
            raise InvalidInputError("All of that is marked as private, so nothing was stored.")
        start, end = (t and to_whole_minutes(in_zone(t, self._zone)) for t in (request.valid_from, request.valid_to))
        if start and end and end <= start:
            raise InvalidInputError("valid_to must come after valid_from.")
        request = request.model_copy(
            update={"text": without_private(request.text), "valid_from": start, "valid_to": end}
        )
        return request if request.keep_secret else self._redacted(request)

    def _redacted(self, request: RememberRequest) -> RememberRequest:
        texts = {name: self._capture.redact(text) for name in _FREE_TEXT_FIELDS if (text := getattr(request, name))}
        if request.predicate and texts["value"] not in self._capture.redact(f"{request.predicate}: {texts['value']}"):
            texts["value"] = "[redacted]"
        return request.model_copy(update=texts)

    def _store(
        self, space: str, source_id: str, text: str, keeps_secrets: bool = False, project: str | None = None
    ) -> Source:
        role = "user" if self._caller == "owner" else "assistant"
        message = Message.model_validate(
            {
                "text": text,
                "id": source_id,
                "source": "remember",
                "session": source_id,
                "role": role,
                "project": project,
            }
        )
        incoming = Incoming(message, keeps_secrets=keeps_secrets)
        stored = self._capture.store(space, [incoming], live=True, stages=["link", "embed"])
        sources = load_sources(self._graph, space, stored.ids)
        if stored.conflicts or not sources:
            raise InvalidInputError("That id was already used for another statement.", "Give a new id, or none.")
        return sources[0]

    def _users_words(self, request: RememberRequest) -> tuple[Source, Span] | None:
        """The sentence in which the user asserted what the agent quotes, if it bears out the statement."""
        words = (request.quote or request.text).strip(" .!\"'")
        if self._caller == "owner" or not (terms := terms_of(words)[:_SEARCH_TERMS]):
            return None
        rows = self._graph.run("beliefs/user_words", search=any_term(request.space, terms), words=words)
        sources = {source.id: source for source in load_sources(self._graph, request.space, (r["id"] for r in rows))}
        for source in (sources[row["id"]] for row in rows if row["id"] in sources):
            for span in [*(Span(c.start, c.quote) for c in self._noticed_in(source)), *assertions_in(source.text)]:
                is_quoted = words.lower() in span.text.lower() or span.text.lower().rstrip(".!") in words.lower()
                subject = request.subject or source.first_person
                if not is_quoted or unsupported(request.text, subject, request.value, span.text, source, ""):
                    continue
                if self._says_no_more(request, source, span):
                    return source, span
        return None

    def _noticed_in(self, source: Source) -> list[Claim]:
        claims = (claim_from_row(row["claim"]) for row in self._graph.run("beliefs/claims_of", memories=[source.id]))
        return [claim for claim in claims if claim.method == "noticed" and not claim.retracted_as]

    def _as_already_heard(self, claim: Claim, source: Source) -> Claim:
        """Pointing at words that are a fact already must not reword that fact."""
        if noticed := next((each for each in self._noticed_in(source) if each.quote == claim.quote), None):
            return noticed
        heard = (each for each in claims_by_rule(source) if each.start == claim.start and not each.tentative)
        return next((h for h in heard if restates(claim, h) and claim.valid_from in (None, h.valid_from)), claim)

    def _says_no_more(self, request: RememberRequest, source: Source, span: Span) -> bool:
        """The user's authority can retire the owner's facts, so here no paraphrase or added structure will do."""
        if (request.valid_from or request.valid_to) and not mentions_a_time(span.text):
            return False
        claim = self._claim(request, source, span, "user")
        if any(restates(claim, heard) for heard in claims_by_rule(source) if heard.start == span.start):
            return True
        predicate = (request.predicate or "").replace("_", " ")
        return is_literal(f"{request.text} {predicate}", span.text, source)

    def _claim(self, request: RememberRequest, source: Source, span: Span, authority: Authority) -> Claim:
        now = source.at or utc_now()
        if request.predicate and request.value:
            entity, meaning = explicit.as_triple(request.subject, request.predicate, request.value, now, request.text)
            meaning = replace(
                meaning,
                cardinality="one" if request.single else meaning.cardinality,
                family=None if request.single and meaning.family == OPEN else meaning.family,
                negated=meaning.negated or explicit.denies(request.text, request.value),
                change=explicit.states_a_change(span.text),
            )
        else:
            is_one_sentence = not regex.search(r"[.!?;\n]\s+\S", request.text.strip())
            known = explicit.by_rule(request.text, now) if is_one_sentence else None
            entity, meaning = known or (None, explicit.as_free_text(request.text))
        if entity and entity.lower() == "user" and authority == "user":
            entity = None  # whoever said the quoted words
        meaning = replace(
            meaning,
            text=request.text.strip(),
            valid_from=request.valid_from or meaning.valid_from,
            valid_to=request.valid_to,
            is_about_the_work=meaning.is_about_the_work or (not meaning.predicate and names_this_project(request.text)),
        )
        return replace(make_claim(source, span, entity, meaning, "explicit", authority), permanent=request.permanent)
