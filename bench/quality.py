"""R@10 through the HTTP interface, beside BM25. Usage: python -m bench.quality DATA_FOLDER"""

import argparse
import json
import tempfile
from pathlib import Path
from statistics import mean, median
from time import perf_counter

from bench.bm25 import Bm25
from bench.datasets import DATA_SETS, Conversation, Question
from whyso import Client
from whyso.model.home import Home
from whyso.runtime.launcher import stop_service

OFF_TOPIC = Path(__file__).parent.parent / "tests" / "cases" / "off-topic.txt"
COLUMNS = ("whyso R@10", "BM25 R@10", "in the block", "silent on questions", "silent off topic")


def recall_at_10(question: Question, ranking: list[str]) -> float:
    return len(question.evidence & set(list(dict.fromkeys(ranking))[:10])) / len(question.evidence)


def measure(conversation: Conversation, home: Path, scratch: Path) -> tuple[list[list[float]], list[float]]:
    """For each column, its value on each question; and the seconds that each recall took."""
    transcript = scratch / f"{conversation.name}.jsonl"
    transcript.write_text("".join(json.dumps(message) + "\n" for message in conversation.messages))
    baseline = Bm25(conversation.messages)
    rows, seconds = [], []
    with Client(conversation.name, home=home, owner=True) as client:
        imported = client.import_path(transcript, tz="UTC")
        if imported.failed or imported.pending:
            raise SystemExit(f"{conversation.name} was not imported whole: {imported}")
        for question in conversation.questions:
            started = perf_counter()
            reply = client.recall(question.text, record=False)
            seconds.append(perf_counter() - started)
            # A fact and its memory are two hits with one source, so ten sources can take more than ten hits.
            ranking = client.recall(question.text, limit=20, record=False).hits
            shown = {s for item in reply.hits + reply.related if item.id[:8] in reply.context for s in item.sources}
            ours = recall_at_10(question, [source for hit in ranking for source in hit.sources])
            theirs = recall_at_10(question, baseline.rank(question.text))
            rows.append((ours, theirs, len(question.evidence & shown) / len(question.evidence), not reply.context))
        silences = [float(not client.recall(line, record=False).context) for line in OFF_TOPIC.read_text().splitlines()]
    return [*map(list, zip(*rows, strict=True)), silences], seconds


def report(name: str, columns: list[list[float]], seconds: list[float]) -> None:
    shares = " | ".join(f"{100 * mean(column):.1f}" for column in columns)
    print(f"| {name} | {len(seconds)} | {shares} | {1000 * median(seconds):.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", choices=DATA_SETS, default=list(DATA_SETS))
    parser.add_argument("--home", type=Path, help="keep the store here and leave it running, for a quick second run")
    parser.add_argument("--each", action="store_true", help="also a row for each conversation")
    arguments = parser.parse_args()
    print(f"| Data | questions | {' | '.join(COLUMNS)} | p50 ms |\n{'|---' * (len(COLUMNS) + 3)}|")
    with tempfile.TemporaryDirectory() as scratch:
        try:
            for name in arguments.sets:
                results = []
                for conversation in DATA_SETS[name](arguments.data):
                    results.append(measure(conversation, arguments.home or Path(scratch), Path(scratch)))
                    if arguments.each:
                        report(conversation.name, *results[-1])
                pooled = [[value for columns, _ in results for value in columns[n]] for n in range(len(COLUMNS))]
                report(name, pooled, [value for _, seconds in results for value in seconds])
        finally:
            stop_service(Home.locate(scratch))


if __name__ == "__main__":
    main()
