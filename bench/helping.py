"""Whether the profile and the block give a task what it needs. docs/benchmarks.md has the method."""

import argparse
import json
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from bench.answers import percent, print_table
from bench.noticing import PEOPLE, Person
from bench.simulation import Simulation, simulation
from bench.stores import scratch_home
from whyso.model.recall import ProfileRequest

_MOST_OF = 0.6  # of what an overview needs
_PREFEVAL_BUDGET = 350

Show = Callable[..., object]


def padding_for(person: Person, times: int) -> list[dict[str, Any]]:
    """Other people's statements, as if this one had made them over the same months."""
    lines = (PEOPLE / "padding.txt").read_text("utf-8").splitlines()
    chance, start = random.Random(person["now"]), datetime.fromisoformat(person["messages"][0]["at"])
    days = (datetime.fromisoformat(person["now"]) - start).days
    return [
        {
            "id": f"x{n}",
            "session": f"x{n}",
            "text": line,
            "at": start + timedelta(days * chance.random()),
        }
        for n, line in enumerate(chance.sample(lines, (times - 1) * len(person["notes"])))
    ]


def store(world: Simulation, space: str, messages: list[dict[str, Any]]) -> None:
    for start in range(0, len(messages), 500):
        world.add(messages[start : start + 500], space)
    world.reflect(space=space)


def _sources(world: Simulation, space: str, context: str) -> list[set[str]]:
    """For each line, the messages behind what it cites."""
    rows = world.cypher(
        "MATCH (item:Memory|Fact {space: $space}) WHERE $context CONTAINS left(item.id, 8)"
        " RETURN left(item.id, 8) AS id,"
        " [item.source_id] + [(item)-[:EVIDENCED_BY]->(said) | said.source_id] AS sources",
        space=space,
        context=context,
    )
    lines = (line.rpartition("[")[2] for line in context.splitlines() if line.startswith("- "))
    return [{each for row in rows if row["id"] in line for each in row["sources"] if each} for line in lines]


def counted(world: Simulation, space: str, person: Person, show: Show, with_profile: bool = True) -> Counter[str]:
    counts = Counter[str]()
    for number, prompt in enumerate(person["prompts"]):
        asked = {"space": space, "project": prompt.get("project"), "session": f"{with_profile} {number}"}
        asked["as_of"] = person["now"]
        profile = world.engine.profile(ProfileRequest(**asked)).context if with_profile else ""
        block = world.recall(prompt["text"], record=False, **asked).context
        lines, need, kind = _sources(world, space, block), set(prompt["need"]), prompt["kind"]
        given = set().union(*lines, *_sources(world, space, profile))
        enough = _MOST_OF if kind in ("overview", "upcoming") else 1
        is_served = not block if kind == "silence" else len(need & given) >= enough * len(need)
        useful = sum(not line.isdisjoint({*need, *prompt["useful"]}) for line in lines)
        counts.update({"prompts": 1, kind: 1, "served": is_served, f"served {kind}": is_served, "lines": len(lines)})
        counts.update({"useful": useful, "block": len(block) // 4, "profile": len(profile) // 4})
        counts["stale"] += not given.isdisjoint(prompt["stale"])
        show(prompt, is_served, profile, block)
    return counts


HEADER = ["Served", "… tasks", "… questions", "… overviews", "… upcoming", "… silences"]
HEADER += ["Lines of use", "With a stale line", "Block, tokens", "Profile, tokens"]


def row_of(counts: Counter[str]) -> list[str]:
    shares = [
        ("served", "prompts"),
        *((f"served {k}", k) for k in ("task", "question", "overview", "upcoming", "silence")),
    ]
    shares += [("useful", "lines"), ("stale", "prompts")]
    sizes = [f"{counts[part] / counts['prompts']:.0f}" for part in ("block", "profile")]
    return [f"{100 * counts[part] / max(counts[whole], 1):.0f}%" for part, whole in shares] + sizes


def prefeval_people(folder: Path, count: int) -> Iterator[tuple[list[dict[str, Any]], list[tuple[str, str]]]]:
    """Each has one case a topic, half of them said in passing, among four strangers' conversations."""
    topics = [json.loads(path.read_bytes()) for path in sorted(folder.glob("*_*.json"))]
    chatter = json.loads((folder / "chatter.json").read_bytes())
    for number in range(count):
        chance, cases = random.Random(number), [topic[number] for topic in topics]
        chats = {f"chatter{n}": [(t["role"], t["content"]) for t in c] for n, c in enumerate(chance.sample(chatter, 4))}
        for n, case in enumerate(cases):
            turns = [(role, turn[role]) for turn in case["conversation"].values() for role in ("user", "assistant")]
            chats[f"case{n}"] = turns if (n + number) % 2 else [("user", case["preference"])]
        start = datetime.fromisoformat("2026-03-01T09:00Z")
        messages = [
            {"id": f"{name}.{n}", "session": name, "role": role, "text": text, "at": start + timedelta(day, 60 * n)}
            for day, name in enumerate(chance.sample(list(chats), len(chats)))
            for n, (role, text) in enumerate(chats[name])
        ]
        yield messages, [(case["question"], case["preference"]) for case in cases]


def preferences_given(world: Simulation, space: str, messages: Sequence[Any], asked: Sequence[Any]) -> list[bool]:
    """Whether the block cites the user's turn that is nearest to the preference."""
    embedder, given = world.parts.index.embedder(), []
    for number, (question, preference) in enumerate(asked):
        turns = [each for each in messages if each["session"] == f"case{number}" and each["role"] == "user"]
        cosines = [
            vector @ embedder.embed_query(preference) for vector in embedder.embed_documents([t["text"] for t in turns])
        ]
        block = world.recall(question, space=space, budget=_PREFEVAL_BUDGET, record=False).context
        given.append(any(turns[cosines.index(max(cosines))]["id"] in line for line in _sources(world, space, block)))
    return given


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.helping", description=__doc__)
    parser.add_argument("people", type=Path, nargs="*", default=sorted(PEOPLE.glob("unseen/*.json")))
    parser.add_argument("--prefeval", type=Path, metavar="FOLDER")
    parser.add_argument("--show", action="store_true", help="print every profile and block")
    arguments = parser.parse_args()
    people = [json.loads(path.read_bytes()) for path in arguments.people]

    def show(prompt: dict[str, Any], is_served: bool, profile: str, block: str) -> None:
        if arguments.show:
            print(f"\n{profile}\n\n> {prompt['text']} ({'served' if is_served else 'not served'})\n{block}")

    with scratch_home() as home, simulation(home.path) as world:
        world.clock.now = datetime.fromisoformat("2027-01-01T00:00Z")
        totals: dict[str, Counter[str]] = {
            name: Counter() for name in ("As they are", "No profile", "Ten times the facts")
        }
        for number, person in enumerate(people):
            store(world, f"person {number}", person["messages"])
            store(world, f"crowded {number}", person["messages"] + padding_for(person, 10))
            totals["As they are"].update(counted(world, f"person {number}", person, show))
            totals["No profile"].update(counted(world, f"person {number}", person, lambda *_: None, False))
            totals["Ten times the facts"].update(counted(world, f"crowded {number}", person, lambda *_: None))
        print_table(
            [f"{totals['No profile']['prompts']} prompts", *HEADER], ([n, *row_of(c)] for n, c in totals.items())
        )
        if arguments.prefeval:
            given = []
            for number, (messages, asked) in enumerate(prefeval_people(arguments.prefeval, 10)):
                store(world, f"preferences {number}", messages)
                given += preferences_given(world, f"preferences {number}", messages, asked)
            print(f"\nPrefEval: the preference is in the block for {percent(given)}% of {len(given)} requests.")


if __name__ == "__main__":
    main()
