"""One batch of a conversation's turns: propose, check, judge, commit."""

import re
import time
import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from pydantic import TypeAdapter

from whyso.beliefs.claims import Source, claim_from_row, entity_id_of, entity_key, load_sources
from whyso.beliefs.receipts import write_receipt
from whyso.beliefs.settlement import Settlement
from whyso.graph.connection import Graph, Row, Transaction
from whyso.ingest.enrich.graphiti import Graphiti
from whyso.ingest.enrich.judgements import judge_claims
from whyso.ingest.enrich.proposals import MOST_CHARS_READ, Proposal, check, starts_of_parts
from whyso.language.terms import terms_of
from whyso.llm.allowance import Allowance
from whyso.model.settings import Settings
from whyso.rules.claims import Claim, restates
from whyso.vectors.index import VectorIndex

_PROPOSALS = TypeAdapter(list[Proposal])
_TURNS_BEFORE = 4
_LONGEST_TIMELINE = 120
_REPEATS_OF_A_ROUTINE = 3


class Batch:
    def __init__(
        self, graph: Graph, index: VectorIndex, allowance: Allowance, settings: Settings, marks: list[Row]
    ) -> None:
        self._graph = graph
        self._index = index
        self._allowance = allowance
        self._settings = settings
        self._marks = {mark["id"]: mark for mark in marks}
        self._space: str = marks[0]["space"]
        self._graphiti = Graphiti(allowance.ask, self._space)
        self._accepted = 0
        self._rejected: Counter[str] = Counter()

    def run(self) -> None:
        targets = [s for s in load_sources(self._graph, self._space, self._marks) if not self._is_routine(s)]
        claims, same_names = [], []
        if targets:
            timeline = self._timeline(targets)
            claims = self._new(self._checked(self._propose(targets, timeline), targets, timeline))
            same_names = self._match_names(claims, targets)
            claims = judge_claims(self._graph, self._index, self._space, claims, self._graphiti.judge)
        self._graph.write(self._space, lambda transaction: self._commit(transaction, claims, same_names))

    def _is_routine(self, source: Source) -> bool:
        """A scheduled prompt comes word for word, again and again."""
        is_repeated = self._marks[source.id]["repeats"] >= _REPEATS_OF_A_ROUTINE
        return is_repeated and not re.search(r"(?i)\b(?:i|my)\b", source.text)

    def _timeline(self, targets: list[Source]) -> list[Source]:
        places = {"session": targets[0].session, "first": targets[0].position, "last": targets[-1].position}
        rows = self._graph.run("model/timeline", before=_TURNS_BEFORE, most=_LONGEST_TIMELINE, **places)
        return load_sources(self._graph, self._space, {*(row["id"] for row in rows), *(s.id for s in targets)})

    def _propose(self, targets: list[Source], timeline: list[Source]) -> list[Proposal]:
        saved = [self._marks[source.id]["proposals"] for source in targets]
        proposals = [proposal for each in saved if each for proposal in _PROPOSALS.validate_json(each)]
        if unread := [source for source, each in zip(targets, saved, strict=True) if not each]:
            new = [each for part in _parts(unread) for each in self._graphiti.extract(part, timeline)]
            self._rejected["malformed"] += self._graphiti.malformed_rows
            marks = [
                {
                    "id": source.id,
                    "proposals": _PROPOSALS.dump_json([p for p in new if p.memories[0] == source.id]).decode(),
                }
                for source in unread
            ]
            self._graph.run("model/save_proposals", marks=marks, timeline=[turn.id for turn in timeline])
            proposals += new
        return proposals

    def _checked(self, proposals: list[Proposal], targets: list[Source], timeline: list[Source]) -> list[Claim]:
        results = [check(proposal, targets, timeline) for proposal in proposals]
        self._rejected.update(result for result in results if isinstance(result, str))
        claims = [result for result in results if isinstance(result, Claim)]
        self._accepted = len(claims)
        return claims

    def _new(self, claims: list[Claim]) -> list[Claim]:
        """Without those that the rules, or an earlier reading, already drew from the same words."""
        rows = self._graph.run("beliefs/claims_of", memories=list(self._marks))
        known = [claim for row in rows if not (claim := claim_from_row(row["claim"])).tentative or claim.fact]
        new: list[Claim] = []
        for claim in claims:
            if not any(_repeats(claim, other) for other in (*known, *new)):
                new.append(claim)
        return new

    def _match_names(self, claims: list[Claim], targets: Sequence[Source]) -> list[tuple[str, str]]:
        names = {entity_key(claim.subject_name): claim.subject_name for claim in claims}
        names.pop("user", None)
        known = self._graph.run("entities/similar", space=self._space, keys=list(names)) if names else []
        if not known:
            return []
        return self._graphiti.match_names(list(names.values()), [row["name"] for row in known], targets[-1])

    def _commit(self, transaction: Transaction, claims: list[Claim], same_names: list[tuple[str, str]]) -> None:
        space, ids = self._space, list(self._marks)
        settlement = Settlement(transaction, space, "model")
        settlement.add(claims)
        settlement.commit()
        pairs = [[entity_id_of(space, name) for name in pair] for pair in same_names]
        transaction.run("entities/maybe_same", pairs=pairs)
        is_whole = all(mark["whole"] for mark in self._marks.values())
        ends_at = time.time() + self._settings.llm_session_end_seconds
        transaction.run("model/finish", ids=ids, whole=is_whole, ends_at=ends_at)
        transaction.run("pending/clear", stage="model", ids=ids)
        counts = {"accepted": self._accepted} | {f"rejected_{why}": n for why, n in self._rejected.items() if n}
        write_receipt(transaction, space, uuid.uuid4().hex, "model", "read", ids, counts)
        self._allowance.count(transaction, accepted=self._accepted, rejected=self._rejected.total())


def _parts(sources: list[Source]) -> list[list[Source]]:
    if len(sources) > 1 or len(text := sources[0].text) <= MOST_CHARS_READ:
        return [sources]
    return [[replace(sources[0], text=text[start : start + MOST_CHARS_READ])] for start in starts_of_parts(len(text))]


def _repeats(claim: Claim, other: Claim) -> bool:
    if claim.memory != other.memory or claim.end <= other.start or other.end <= claim.start:
        return False
    says = set(terms_of(claim.value or claim.text)) - set(terms_of(claim.subject_name))
    if other.method == "noticed":  # the person's own words say it, if they have most of these
        return len(says.intersection(terms_of(other.text))) >= 0.6 * len(says)
    return restates(claim, other) or (claim.subject == other.subject and says <= set(terms_of(other.text)))
