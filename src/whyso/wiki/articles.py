"""Having the chat model write the opening of a page, once for each state of its evidence."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from whyso.beliefs.erasure import discard
from whyso.beliefs.receipts import decided, write_receipt
from whyso.graph.connection import Graph, Transaction
from whyso.ingest.capture import Capture
from whyso.llm.allowance import Allowance
from whyso.model.facts import Citation
from whyso.recall.citations import Evidence, Statements
from whyso.rules.identity import digest
from whyso.wiki.pages import Outline
from whyso.wiki.snapshot import Belief, Snapshot
from whyso.wiki.subjects import Subject
from whyso.wiki.writings import Writing, save, writings_in

_MOST_FACTS = 25
_FEWEST_ITEMS = 3  # fewer speak for themselves
_SHARE_OF_TERMS = 0.3
_INSTRUCTIONS = (
    "Write the opening of a wiki page on the given subject, for the person whose memory this is: three to ten plain "
    "sentences in the third person, the most important first. Answer with JSON only: "
    '{"statements": [{"text": "One sentence.", "cites": ["m_1"]}]}.'
)


@dataclass(frozen=True)
class Assignment:
    subject: Subject
    evidence: Evidence
    is_unread: bool  # it holds imported text that the owner has not had a model read

    @property
    def fingerprint(self) -> str:
        return digest(self.subject.path, [(item.id, item.text, item.note) for item in self.evidence.items])


def assignments(graph: Graph, outline: Outline) -> list[Assignment]:
    """The pages whose evidence has changed since a model last tried them."""
    space = outline.snapshot.space
    written = {each.fingerprint for each in writings_in(graph, space) if not each.is_stale}
    wanted = {each.fingerprint: each for each in _assignments(outline)}
    failed = decided(graph, space, wanted)
    return [each for key, each in wanted.items() if key not in written and key not in failed]


def write_article(graph: Graph, capture: Capture, model: Allowance, space: str, task: Assignment) -> tuple[bool, int]:
    """Whether it was kept, and how many of its statements were rejected."""
    evidence, subject = task.evidence, task.subject
    prompt = evidence.prompt(_INSTRUCTIONS, subject=subject.title)
    rows = model.ask(prompt, Statements.model_json_schema(), "statements")["statements"]
    statements = [each for row in rows if (each := evidence.checked(row, _SHARE_OF_TERMS))]
    article = Writing("article", subject.path, subject.title, statements, task.fingerprint)

    def commit(transaction: Transaction) -> bool:
        is_sound = statements and 2 * len(statements) >= len(rows)
        if is_sound and save(capture, space, article, evidence.ids, transaction):
            return True
        write_receipt(transaction, space, task.fingerprint, "wiki", "article_rejected", [])
        return False

    is_kept = graph.write(space, commit)
    model.count(graph, accepted=len(statements), rejected=len(rows) - len(statements))
    return is_kept, len(rows) - len(statements)


def drop_obsolete(graph: Graph, outline: Outline) -> None:
    space, pages = outline.snapshot.space, {subject.path for subject in outline.subjects}
    articles = (each for each in writings_in(graph, space) if each.kind == "article")
    if obsolete := [each.id for each in articles if each.is_stale or each.page not in pages]:
        graph.write(space, partial(discard, space=space, derived=obsolete))


def _assignments(outline: Outline) -> Iterator[Assignment]:
    snapshot = outline.snapshot
    for subject in outline.subjects:
        beliefs = [each for each in subject.beliefs if each.fact.authority != "inferred"][-_MOST_FACTS:]
        items = [*(_cited(each, snapshot) for each in beliefs), *(quote.said.citation for quote in subject.quotes)]
        memories = [quote.said.id for quote in subject.quotes] + [m for each in beliefs for m, _ in each.grounds]
        if len(items) >= _FEWEST_ITEMS:
            yield Assignment(subject, Evidence(items), any(snapshot.said[memory].is_unread for memory in memories))


def _cited(belief: Belief, snapshot: Snapshot) -> Citation:
    fact = belief.fact
    rivals = [
        f"contested by: {snapshot.beliefs[rival].fact.text}" for rival in fact.contested_by if rival in snapshot.beliefs
    ]
    note = "; ".join(["outdated"] * (not belief.is_current) + rivals) or None
    return Citation(id=fact.id, text=fact.text, status=fact.status, at=fact.valid_from, by=fact.authority, note=note)
