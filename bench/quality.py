"""What whyso recalls through HTTP with default settings, beside the baselines and the peers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean

from bench import baselines, peers
from bench.answers import Answer, Answers, answer_of, milliseconds, percent, print_table, recall_at, update_leads
from bench.datasets import Conversation, Question, as_one_text
from bench.stores import embedder, import_messages, onnx_file
from whyso import Client
from whyso.model.home import Home

OFF_TOPIC = (Path(__file__).parent.parent / "tests" / "cases" / "off-topic.txt").read_text().splitlines()
DEPTHS = (5, 10, 20)
_BEST_TOP_K = 200  # mem0 applies BM25 only to what its dense search found, so it gains from asking for many

Data = Mapping[str, Sequence[Conversation]]


def store(data: Data, home: Home) -> None:
    """All in one store, a space each. The jobs run once, as they would within the hour."""
    for each in (conversation for conversations in data.values() for conversation in conversations):
        with Client(each.name, home=home.path, owner=True) as client:
            import_messages(client, each.messages)
            client.reflect()


def measure(name: str, conversations: Sequence[Conversation], home: Home, with_peers: bool) -> dict[str, Answers]:
    ours: Answers = {}
    silences = []
    for each in conversations:
        with Client(each.name, home=home.path) as client:
            ours |= {(each.name, prompt): answer_of(client.recall, prompt) for prompt in each.prompts}
            silences += [not client.recall(prompt, record=False).context for prompt in OFF_TOPIC]
    systems = {"whyso": ours, "BM25": _of_all(baselines.bm25, conversations)}
    if with_peers:
        systems |= _other_systems(conversations)
    _report(name, conversations, systems)
    silent = percent(not answer.tokens for _, answer in asked(conversations, ours))
    print(f"\nEmpty block: {percent(silences)}% of off-topic prompts, {silent}% of questions.")
    if len(conversations) > 1:
        unfitted = list(asked(conversations[1::2], ours))
        in_block = percent(len(q.evidence & a.in_block) / len(q.evidence) for q, a in unfitted)
        tokens = mean(answer.tokens for _, answer in unfitted)
        print(f"Where nothing was fitted, {in_block}% of the evidence is in the block, of {tokens:.0f} tokens.")
        if related := [bool(question.evidence & line) for question, answer in unfitted for line in answer.related]:
            lines = len(related) / len(unfitted)
            print(f"Related Memory there has {lines:.2f} lines a recall, of which {percent(related)}% are evidence.")
        tuned, checked = (percent(recalls(10, conversations[first::2], ours)) for first in (0, 1))
        others = (percent(recalls(10, conversations[first::2], systems["BM25"])) for first in (0, 1))
        print(f"R@10 {tuned} where the weights were fitted, {checked} on the rest. BM25: {' and '.join(others)}.")
    return systems


def asked(conversations: Sequence[Conversation], answers: Answers) -> Iterator[tuple[Question, Answer]]:
    return ((question, answers[each.name, question.text]) for each in conversations for question in each.questions)


def recalls(depth: int, conversations: Sequence[Conversation], answers: Answers, category: str = "") -> list[float]:
    pairs = asked(conversations, answers)
    return [recall_at(depth, q, answer.ranking) for q, answer in pairs if category in ("", q.category)]


def _other_systems(conversations: Sequence[Conversation]) -> dict[str, Answers]:
    vectors = {c.name: embedder().embed_documents(list(map(as_one_text, c.messages))) for c in conversations}
    return {
        "SQLite FTS5": _of_all(baselines.fts5, conversations),
        "Dense only": _of_all(lambda each: baselines.dense(each, embedder(), vectors[each.name]), conversations),
        "mem0": peers.mem0(conversations, list(vectors.values()), onnx_file(), _BEST_TOP_K),
        "Holographic": peers.holographic(conversations),
    }


def _of_all(system: Callable[[Conversation], Answers], conversations: Sequence[Conversation]) -> Answers:
    return {key: answer for each in conversations for key, answer in system(each).items()}


def _report(name: str, conversations: Sequence[Conversation], systems: Mapping[str, Answers]) -> None:
    questions = [question for each in conversations for question in each.questions]
    header = [f"{name}, {len(questions)} questions", *(f"R@{depth}" for depth in DEPTHS)]
    header += ["In the block", "Tokens", "p50 ms", "p95 ms"]
    print_table(header, ([system, *_summary(conversations, answers)] for system, answers in systems.items()))
    if len(categories := sorted({question.category for question in questions})) > 1:
        rows = (
            [system, *(" / ".join(percent(recalls(d, conversations, answers, c)) for d in DEPTHS) for c in categories)]
            for system, answers in systems.items()
        )
        print_table(["R@5 / 10 / 20", *categories], rows)
    if any(each.updates for each in conversations):
        header = ["", "The update ranks above what it outdates", "Both sides of a contradiction are in the block"]
        print_table(header, ([system, *_two_sided(conversations, answers)] for system, answers in systems.items()))


def _summary(conversations: Sequence[Conversation], answers: Answers) -> list[str]:
    pairs = list(asked(conversations, answers))
    return [
        *(percent(recalls(depth, conversations, answers)) for depth in DEPTHS),
        percent(len(question.evidence & answer.in_block) / len(question.evidence) for question, answer in pairs),
        f"{mean(answer.tokens for _, answer in pairs):.0f}",
        *(f"{milliseconds((answer.seconds for _, answer in pairs), percentile):.1f}" for percentile in (50, 95)),
    ]


def _two_sided(conversations: Sequence[Conversation], answers: Answers) -> list[str]:
    leads = [update_leads(u, answers[each.name, u.text].ranking) for each in conversations for u in each.updates]
    blocks = [(c, answers[each.name, c.text].in_block) for each in conversations for c in each.contradictions]
    both = [bool(contradiction.first & block and contradiction.second & block) for contradiction, block in blocks]
    return [f"{sum(outcomes)} of {len(outcomes)}" for outcomes in (leads, both)]
