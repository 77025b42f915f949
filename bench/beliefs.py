"""How the rules treat pairs of statements, through the service. Usage: python -m bench.beliefs [PAIRS.tsv ...]"""

import argparse
import csv
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

from bench.stores import scratch_home
from whyso import Client, Fact

CASES = Path(__file__).parent.parent / "tests" / "cases"
_FIRST_DAY = date(2025, 1, 6)
_ALARMS = {"superseded", "contested"}  # a plan whose day has passed is archived


def believed(home: Path, space: str, texts: list[str]) -> list[Fact]:
    """Each is said in a conversation of its own, a fortnight after the one before, when most plans are still ahead."""
    messages = [
        {"id": str(n), "session": str(n), "at": (_FIRST_DAY + timedelta(weeks=2 * n)).isoformat(), "text": text}
        for n, text in enumerate(texts)
    ]
    with Client(space, home=home) as client:
        client.add(messages, wait=True)
        return list(client.facts(status="all"))


def measure(home: Path, pairs: Path) -> str:
    counts: Counter[str] = Counter()
    for number, row in enumerate(csv.DictReader(pairs.read_text().splitlines(), delimiter="\t")):
        facts = believed(home, f"{pairs.stem}-{number}", [row["earlier"], row["later"]])
        statuses, is_merged = {fact.status for fact in facts}, any(len(fact.sources) > 1 for fact in facts)
        kind = "opposed" if row["class"] in ("update", "conflict") else row["class"]
        counts[kind] += 1
        counts["noticed"] += kind == "opposed" and bool(statuses & _ALARMS)
        counts["retired"] += kind != "opposed" and "superseded" in statuses
        counts["contested"] += kind != "opposed" and "contested" in statuses
        counts["joined" if kind == "duplicate" else "merged"] += is_merged
    harmless = counts["compatible"] + counts["duplicate"]
    return (
        f"| {pairs.name} | {counts['noticed']} of {counts['opposed']} | {counts['retired']} of {harmless} "
        f"| {counts['contested']} of {harmless} | {counts['merged']} | {counts['joined']} of {counts['duplicate']} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, nargs="*", default=sorted(CASES.glob("*pairs.tsv")))
    arguments = parser.parse_args()
    print("| Pairs | Changes noticed | Wrongly retired | Wrongly contested | Wrongly merged | Duplicates joined |")
    print("|---|---|---|---|---|---|")
    with scratch_home() as home:
        for pairs in arguments.pairs:
            print(measure(home.path, pairs), flush=True)
        facts = believed(home.path, "compatible", (CASES / "compatible-facts.txt").read_text().splitlines())
        print(f"\ncompatible-facts.txt: {len(facts)} facts, {sum(f.status in _ALARMS for f in facts)} alarms")


if __name__ == "__main__":
    main()
