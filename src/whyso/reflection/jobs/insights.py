"""Have the chat model look for patterns across related memories. Each is a fact, inferred and provisional."""

from functools import partial

from whyso.beliefs.erasure import discard
from whyso.beliefs.settlement import Settlement
from whyso.graph.connection import Transaction
from whyso.ingest.derived import Grounds, claim_in, store_derived
from whyso.language.terms import terms_of
from whyso.model.memories import Message
from whyso.recall.candidates import Candidate
from whyso.recall.citations import Evidence, Statement, Statements, citation_of, standing
from whyso.reflection.task import Counts, Task
from whyso.rules.claims import conflicts, restates
from whyso.rules.identity import digest

_CALLS = 3  # for one space in one run
_BATCH = {"among": 2000, "neighbours": 7, "fewest_neighbours": 2, "most_reads": 3}
_MOST_OF_A_BATCH = 2
_SAYS_THE_SAME = 0.75  # the share of its terms that another text has
_SOURCE = "insight"
_INSTRUCTIONS = (
    "These related memories are from several conversations. Name at most two lasting patterns that none of them states "
    "alone, such as a habit, a recurring difficulty or a preference. Each is one plain sentence in the third person, "
    "and cites at least two memories. Do not guess at health, beliefs or motives. Answer with JSON only: "
    '{"statements": [{"text": "User …", "cites": ["m_1", "m_2"]}]}. An empty list is a good answer.'
)


def run(task: Task) -> None:
    for _ in range(_CALLS if task.model else 0):
        if not (rows := task.graph.run("insights/batches", space=task.space, **_BATCH)):
            return
        ids = rows[0]["ids"]
        memories = standing(task.graph, task.space, ids)
        evidence = Evidence([citation_of(memory) for memory in memories])
        proposed = task.ask(evidence.prompt(_INSTRUCTIONS), Statements.model_json_schema(), "statements")["statements"]
        checked = [each for row in proposed if (each := evidence.checked(row, 0)) and _is_a_pattern(each, memories)]
        task.commit(partial(_store, task, ids, evidence, checked[:_MOST_OF_A_BATCH], len(proposed)))


def says_the_same(text: str, other: str) -> bool:
    own = set(terms_of(text)) - {"user"}
    return len(own & set(terms_of(other))) >= _SAYS_THE_SAME * len(own)


def _is_a_pattern(insight: Statement, memories: list[Candidate]) -> bool:
    cited = [memory for memory in memories if memory.id in insight.cites]
    is_an_echo = any(says_the_same(insight.text, f"{memory.speaker} {memory.text}") for memory in memories)
    return len({memory.session_id for memory in cited}) > 1 and not is_an_echo


def _store(
    task: Task, read: list[str], evidence: Evidence, insights: list[Statement], proposed: int, transaction: Transaction
) -> Counts:
    transaction.run("insights/count_reads", ids=read)
    stored = sum(_add(task, transaction, insight, Grounds(evidence.ids, insight.cites)) for insight in insights)
    return {"batches_read": 1, "insights": stored, "rejected": proposed - stored}


def _add(task: Task, transaction: Transaction, insight: Statement, grounds: Grounds) -> bool:
    """It must be new, and must leave what people have said as it is."""
    earlier = transaction.run("insights/earlier", ids=list(grounds.shown))
    if any(says_the_same(insight.text, row["text"]) for row in earlier):
        return False
    key = digest(insight.text)
    message = Message(text=insight.text, id=key, source=_SOURCE, session=f"{_SOURCE} {key[:6]}")
    if not (memory := store_derived(task.capture, transaction, task.space, "insight", message, grounds)):
        return False
    claim, settlement = (
        claim_in(transaction, task.space, memory, "inferred"),
        Settlement(transaction, task.space, task.by),
    )
    known = [held for held in settlement.claims_in([claim.slot]) if held.id != claim.id]
    if any(restates(claim, held) or conflicts(claim, held) for held in known):
        discard(transaction, task.space, [memory])
        return False
    settlement.add([claim])
    return bool(settlement.commit())
