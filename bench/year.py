"""A year of use on an injected clock. Usage: python -m bench.year DATA_FOLDER [--plot FILE]

Each LoCoMo conversation is a space. On each day in use it is asked a few of its first third of questions, and a diary
space gains messages. Every job runs daily, also while the user is away. R@10 is over all questions, asked or not.
"""

import argparse
import random
import tempfile
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean, mean

from bench.answers import recall_at, sources_of
from bench.datasets import Conversation, locomo
from bench.simulation import Simulation, simulation
from whyso.model.recall import Recalled
from whyso.rules.decay import DaysInUse, decayed

DIARY = "diary"
_TOPICS = {
    "the sourdough starter": "doubled overnight|smells of vinegar|needs rye flour|made a dense loaf|is in the fridge",
    "the allotment": "has slugs again|needs watering|gave us courgettes|flooded at the back|got fresh compost",
    "the kayak": "leaks at the hatch|handled the surf well|needs a paddle leash|is on the roof rack|got scratched",
    "the cello": "buzzes on one string|sounded warm|needs rosin|went to the luthier|stayed in tune",
}
_WHEN = ("This morning", "After lunch", "Late in the evening", "Before work", "Around dusk", "Despite the rain")
_EDGES = """
MATCH ()-[edge:RELATED]->() WHERE edge.state = 'active' AND edge.idle_since IS NOT NULL
WITH collect([id(edge), edge.space, edge.weight, edge.idle_since.epochSeconds]) AS edges
RETURN edges, COUNT { ()-[:RELATED {state: 'invalidated'}]->() } AS invalidated
"""
_REINFORCEMENTS = "MATCH ()-[e:RELATED]->() RETURN collect([id(e), coalesce(e.reinforcements, 0)]) AS counts"
_DEGREES = """
MATCH (memory:Memory) WITH COUNT { (memory)-[:RELATED {state: 'active'}]-() } AS edges
RETURN max(edges) AS most, avg(edges) AS mean
"""


@dataclass(frozen=True)
class Day:
    weights: "array[float]" = field(repr=False)  # of the first day's edges, after decay; 0 once invalidated
    heaviest: float
    active: int
    invalidated: int
    most_per_memory: int
    mean_per_memory: float


@dataclass
class Year:
    days: list[Day] = field(default_factory=list)
    first_edges: list[int] = field(default_factory=list)
    reinforcements: list[int] = field(default_factory=list)  # of each of those, at the end
    explored: set[tuple[str, str]] = field(default_factory=set)  # a question, and an item that was first shown so
    promoted: set[tuple[str, str]] = field(default_factory=set)  # those that later won a weighted slot
    seen: set[tuple[str, str]] = field(default_factory=set)

    def mean_weights(self, times_shown: range) -> list[float | None]:
        """Day by day, of those that are still active."""
        places = [place for place, times in enumerate(self.reinforcements) if times in times_shown]
        daily = ([day.weights[place] for place in places if day.weights[place]] for day in self.days)
        return [fmean(weights) if weights else None for weights in daily]

    def note(self, question: str, recalled: Recalled) -> None:
        for item in recalled.related:
            key, exploring = (question, item.id), bool(item.via and item.via.exploring)
            if exploring and key not in self.seen:
                self.explored.add(key)
            elif not exploring and key in self.explored and item.via and item.via.tier:
                self.promoted.add(key)
            self.seen.add(key)


def live(world: Simulation, conversations: Sequence[Conversation], days: int, away: range, asked: int = 3) -> Year:
    chance, year = random.Random(7), Year()
    for day in range(days):
        if day not in away:
            topic = chance.choice(list(_TOPICS))
            texts = [f"{chance.choice(_WHEN)} {topic} {what}." for what in chance.sample(_TOPICS[topic].split("|"), 2)]
            world.add([{"text": text, "session": str(day)} for text in texts], DIARY)
            questions = [(DIARY, f"What happened with {topic}?")]
            for each in conversations:
                habits = each.questions[: len(each.questions) // 3]
                questions += [(each.name, question.text) for question in chance.sample(habits, asked)]
            for space, question in questions:
                year.note(question, world.recall(question, space=space, session=f"day {day}"))
        if failed := [run for run in world.reflect().values() if run.outcome == "failed"]:
            raise SystemExit(f"Day {day}: {failed}")
        year.days.append(_measure(world, year))
        world.wait(days=1)
    counts = dict(world.cypher(_REINFORCEMENTS)[0]["counts"])
    year.reinforcements = [counts[edge] for edge in year.first_edges]
    return year


def _measure(world: Simulation, year: Year) -> Day:
    spaces = world.cypher("MATCH (space:Space) RETURN space.space AS name, coalesce(space.days_in_use, []) AS days")
    in_use, half_life = {s["name"]: DaysInUse(s["days"]) for s in spaces}, world.parts.settings.edge_half_life_days
    found, degrees = world.cypher(_EDGES)[0], world.cypher(_DEGREES)[0]
    active = {edge: decayed(w, in_use[space].idle(since), half_life) for edge, space, w, since in found["edges"]}
    year.first_edges = year.first_edges or list(active)
    return Day(
        weights=array("d", (active.get(edge, 0) for edge in year.first_edges)),
        heaviest=max(active.values()),
        active=len(active),
        invalidated=found["invalidated"],
        most_per_memory=degrees["most"],
        mean_per_memory=degrees["mean"],
    )


def quality(world: Simulation, conversations: Sequence[Conversation]) -> str:
    asked, others = [], []
    for each in conversations:
        for number, question in enumerate(each.questions):
            recalled = world.recall(question.text, space=each.name, limit=20, record=False)
            score = recall_at(10, question, sources_of(recalled))
            (asked if number < len(each.questions) // 3 else others).append(100 * score)
    return f"{mean(asked + others):.1f} (questions that the year asks: {mean(asked):.1f}; the rest: {mean(others):.1f})"


def plot(year: Year, away: range, path: Path) -> None:
    from matplotlib import pyplot

    cohorts = {"shown 20 times or more": range(20, 10**6), "1 to 19 times": range(1, 20), "never": range(1)}
    panels = {
        "Mean weight of the first day's edges": {name: year.mean_weights(times) for name, times in cohorts.items()},
        "Edges": {name: [getattr(day, name) for day in year.days] for name in ("active", "invalidated")},
        "Active edges of one memory": {
            name: [getattr(day, f"{name}_per_memory") for day in year.days] for name in ("most", "mean")
        },
    }
    figure, axes = pyplot.subplots(1, 3, figsize=(12, 3.8), layout="constrained")
    for axis, (title, lines) in zip(axes, panels.items(), strict=True):
        for label, values in lines.items():
            axis.plot(values, label=label)
        axis.axvspan(away.start, away.stop, color="0.92", label="away")
        axis.set(title=title, xlabel="day", ylim=(0, 1 if axis is axes[0] else None))
        axis.spines[["top", "right"]].set_visible(False)
        axis.legend(frameon=False, fontsize="small", ncols=2, loc="upper center", bbox_to_anchor=(0.5, -0.18))
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--plot", type=Path, help="needs matplotlib")
    arguments = parser.parse_args()
    conversations, away = list(locomo(arguments.data)), range(100, 190)
    with tempfile.TemporaryDirectory() as scratch, simulation(Path(scratch)) as world:
        for each in conversations:
            world.add(each.messages, each.name)
        print("R@10 before:", quality(world, conversations), flush=True)
        year = live(world, conversations, 365, away)
        print("R@10 after:", quality(world, conversations))
    print("First day:", year.days[0], "\nLast day:", year.days[-1])
    often = year.mean_weights(range(20, 10**6))
    print(f"Mean weight of edges shown 20 times or more: {often[0]:.2f}, then {often[-1]:.2f}")
    print("The absence changed nothing:", year.days[away.start - 1] == year.days[away.stop - 1])
    print("Most active edges of one memory:", max(day.most_per_memory for day in year.days))
    print(f"First shown by exploration: {len(year.explored)}; won a weighted slot later: {len(year.promoted)}")
    if arguments.plot:
        plot(year, away, arguments.plot)


if __name__ == "__main__":
    main()
