"""What whyso makes of the way people really type, with no chat model. docs/benchmarks.md has the method."""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from bench.answers import print_table
from bench.stores import embedder, multilingual_file, onnx_file, scratch_home
from whyso import Client, Fact
from whyso.language.statements import statements_in
from whyso.model.home import Home
from whyso.model.settings import load_settings
from whyso.model.times import utc_now
from whyso.noticer.clauses import SURE, Reading
from whyso.noticer.models import Noticer

PEOPLE = Path(__file__).parent / "people"
_THRESHOLDS = sorted({0.2, 0.4, 0.7, 0.9, SURE})
_SAME_PREFERENCE = 0.45  # a cosine

Person = dict[str, Any]


@cache
def _reader() -> Callable[[str], Reading] | None:
    return Noticer(load_settings(Home.locate()), onnx_file, multilingual_file).reader()


@cache
def _read(text: str) -> tuple[Reading, list[str]]:
    by_pattern = [each.meaning for each in statements_in(text, "User", utc_now(), utc_now())]
    return _reader()(text), [meaning.text for meaning in by_pattern if not meaning.tentative]


def facts_in(text: str, least: float) -> list[str]:
    reading, by_pattern = _read(text)
    return [clause.span.text for clause in reading.clauses(least) if clause.kind != "forget"] + by_pattern


def _share(results: Iterable[object]) -> str:
    results = list(results)
    return f"{100 * sum(map(bool, results)) / len(results):.1f}%" if results else "-"


def print_curve(people: Sequence[Person], prefeval: Path | None) -> None:
    texts: dict[str, list[str]] = {"Noticed": [], "… rules": [], "Junk": [], "… in long messages": []}
    for person in people:
        said = {message["id"]: message["text"] for message in person["messages"]}
        texts["Noticed"] += [said[note["source"]] for note in person["notes"]]
        texts["… rules"] += [said[note["source"]] for note in person["notes"] if note["kind"] == "rule"]
        texts["Junk"] += [said[message] for message in person["nothing"]]
    usual = sorted(map(len, texts["Noticed"]))[len(texts["Noticed"]) // 2]
    texts["… in long messages"] = [text for text in texts["Junk"] if len(text) >= usual]
    cases = []
    if prefeval:
        chats = json.loads((prefeval / "chatter.json").read_bytes())
        texts["Strangers' turns"] = [turn["content"] for chat in chats for turn in chat if turn["role"] == "user"]
        cases = [c for path in sorted(prefeval.glob("*_*.json")) for c in json.loads(path.read_bytes())]
        texts["Preferences, outright"] = [case["preference"] for case in cases]
    rows = (
        [f"{least}{' (in use)' * (least == SURE)}"]
        + [_share(facts_in(text, least) for text in each) for each in texts.values()]
        + [_share(_is_let_fall(case, least) for case in cases)]
        for least in _THRESHOLDS
    )
    print_table(["Threshold", *(f"{name} ({len(each)})" for name, each in texts.items()), "… in passing"], rows)


def _is_let_fall(case: dict[str, Any], least: float) -> bool:
    facts = [fact for turn in case["conversation"].values() for fact in facts_in(turn["user"], least)]
    return any(_vector(fact) @ _vector(case["preference"]) >= _SAME_PREFERENCE for fact in facts)


@cache
def _vector(text: str) -> Any:
    return embedder().embed_query(text)


def print_beliefs(people: Sequence[Person], show: Callable[[Fact], object]) -> None:
    """Through the service, from the messages to what is believed at the end."""
    counts: Counter[str] = Counter()
    with scratch_home() as home:
        for number, person in enumerate(people):
            with Client(f"person {number}", home=home.path) as client:
                client.add(person["messages"], wait=True)
                facts = list(client.facts(status="all", as_of=person["now"]))
            counts += _counted(person, facts)
            for fact in facts:
                show(fact)
    parts = {
        "Noticed": ("noticed", "notes"),
        "… as the right kind": ("right kind", "notes"),
        "Rules, as rules": ("as a rule", "rules"),
        "Junk": ("junk", "nothing"),
        "Changes followed": ("followed", "changes"),
        "Wrongly retired": ("wrongly retired", "others"),
        "… rules": ("rules retired", "other rules"),
        "Wrongly contested": ("wrongly contested", "others"),
    }
    print_table(list(parts), [[f"{counts[part]} of {counts[whole]}" for part, whole in parts.values()]])


def _counted(person: Person, facts: list[Fact]) -> Counter[str]:
    def of(message: str) -> list[Fact]:
        return [fact for fact in facts if message in fact.sources]

    def follows(fact: Fact, change: dict[str, str]) -> bool:
        """And was not retired before its time, by a restatement."""
        successor = next((each for each in facts if each.id == fact.superseded_by), None)
        is_in_time = successor and max(map(order.index, successor.sources)) >= order.index(change["new"])
        return change["old"] in fact.sources and bool(is_in_time)

    notes, changes, order = person["notes"], person["changes"], [message["id"] for message in person["messages"]]
    rules = [note for note in notes if note["kind"] == "rule"]
    others = [fact for fact in facts if not any(follows(fact, change) for change in changes)]
    return Counter(
        {
            "notes": len(notes),
            "noticed": sum(bool(of(note["source"])) for note in notes),
            "right kind": sum(any(fact.kind == note["kind"] for fact in of(note["source"])) for note in notes),
            "rules": len(rules),
            "as a rule": sum(any(fact.kind == "rule" for fact in of(note["source"])) for note in rules),
            "nothing": len(person["nothing"]),
            "junk": sum(bool(of(message)) for message in person["nothing"]),
            "changes": len(changes),
            "followed": sum(any(follows(fact, change) for fact in facts) for change in changes),
            "others": len(others),
            "wrongly retired": sum(bool(fact.superseded_by) for fact in others),
            "other rules": sum(fact.kind == "rule" for fact in others),
            "rules retired": sum(bool(fact.superseded_by) for fact in others if fact.kind == "rule"),
            "wrongly contested": sum(fact.status == "contested" for fact in others),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.noticing", description=__doc__)
    parser.add_argument("people", type=Path, nargs="*", default=sorted(PEOPLE.glob("unseen/*.json")))
    parser.add_argument("--prefeval", type=Path, metavar="FOLDER")
    parser.add_argument("--only-curve", action="store_true", help="start no service")
    parser.add_argument("--facts", action="store_true", help="print every fact")
    arguments = parser.parse_args()
    people = [json.loads(path.read_bytes()) for path in arguments.people]
    print_curve(people, arguments.prefeval)
    if not arguments.only_curve:
        print_beliefs(
            people, lambda f: arguments.facts and print(f.sources, f.kind, f.status, f.project, f.due, f.text)
        )


if __name__ == "__main__":
    main()
