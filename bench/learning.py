"""What use teaches. Usage: python -m bench.learning DATA_FOLDER [--only use|year|governor] [--fitted] [--beam]

A scripted agent gives a question's answer if its evidence is in the block. whyso sees only the conversation.
"""

import argparse
import random
import re
import tempfile
import uuid
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import starmap
from pathlib import Path
from statistics import fmean, median, stdev
from time import perf_counter

from bench.answers import print_table, sources_of
from bench.datasets import Conversation, Question, beam, locomo
from bench.simulation import Simulation, simulation
from whyso.language.terms import terms_of
from whyso.model.decisions import ApproveRequest
from whyso.model.learning import KnobName, TryRequest, Tuning, TuningRequest
from whyso.model.recall import Item, Recalled, RecallRequest
from whyso.model.text import InSpace
from whyso.recall.fusion import Weights
from whyso.recall.search import Search
from whyso.reflection.overrides import proposed, save

_DEPTH = 20
_DAYS_MEASURED = (0, 30, 90, 180, 365)
_WRONG_SIGNALS = 0.2
_MOST_TESTED = 200  # conversations
_UNASKED = 20
_SET_BADLY: tuple[tuple[KnobName, float], ...] = (("recall_budget", 100), ("embedder_relevant_cosine", 0.9))
_HARMFUL: tuple[tuple[KnobName, float], ...] = (("recall_budget", 200), ("embedder_relevant_cosine", 0.8))
_SIZE = "RETURN COUNT { (:Recall {space: $space}) } AS recalls, COUNT { (:Need {space: $space}) } AS needs"


class Person:
    """One space, and an agent that its user talks to."""

    def __init__(self, world: Simulation, conversation: Conversation) -> None:
        self.world, self.space = world, f"{conversation.name}-{uuid.uuid4().hex[:6]}"
        self.chance = random.Random(conversation.name)
        self.questions = self.chance.sample(conversation.questions, len(conversation.questions))
        self._said = {message["id"]: message for message in conversation.messages}
        world.add(conversation.messages, self.space)
        world.reflect(space=self.space)

    def talk(self, questions: Sequence[Question], noise: float = 0, says_again: bool = False) -> None:
        """Each question is a conversation. A wrong signal is a reply that quotes some other line of the block."""
        messages = []
        for question in questions:
            session, is_noise = f"{self.chance.getrandbits(64):x}", self.chance.random() < noise
            lines = _lines_of(self.world.recall(question.text, space=self.space, session=session))
            is_served = any(question.evidence.intersection(line.sources) for line in lines)
            others = [line for line in lines if noise == 1 or question.evidence.isdisjoint(line.sources)]
            reply = question.answer if is_served and not is_noise else "I don't know."
            reply = self.chance.choice(others).text if is_noise and others else reply
            turns = [{"text": question.text}, {"text": reply, "role": "assistant"}]
            if says_again and not is_served:
                told = self._said[self.chance.choice(sorted(self._said if is_noise else question.evidence))]
                turns.append({"text": f"I told you already. {told['text']}"})
            messages += [turn | {"session": session, "id": uuid.uuid4().hex} for turn in turns]
        self.world.add(messages, self.space)
        self.world.reflect("learn", "reinforce", space=self.space)

    def recall(self, prompt: str, limit: int = 10) -> Recalled:
        return self.world.recall(prompt, space=self.space, limit=limit, record=False)

    def reciprocal_ranks(self, questions: Sequence[Question], worded: Callable[[str], str] = str) -> list[float]:
        rankings = (enumerate(sources_of(self.recall(worded(each.text), _DEPTH)), 1) for each in questions)
        return [
            next((100 / rank for rank, source in ranking if source in question.evidence), 0)
            for question, ranking in zip(questions, rankings, strict=True)
        ]

    def served(self, questions: Sequence[Question], **knobs: float) -> float:
        """The share whose block holds some of their evidence."""
        parts = self.world.parts
        settings = parts.overrides.settings_for(self.space)[0].model_copy(update=knobs)
        requests = ((each, RecallRequest(space=self.space, query=each.text)) for each in questions)
        searches = ((each, Search(parts.graph, parts.index, settings, r, parts.situations)) for each, r in requests)
        blocks = ((each, _lines_of(search.run())) for each, search in searches)
        return 100 * fmean(any(q.evidence.intersection(line.sources) for line in lines) for q, lines in blocks)

    def set_badly(self, knob: KnobName, value: float) -> None:
        parts = self.world.parts
        tuning = proposed(parts.graph, knob, getattr(parts.settings, knob), value)
        parts.graph.write(self.space, lambda transaction: save(transaction, self.space, tuning, "kept", "owner"))
        parts.overrides.refresh(self.space)

    def proposal(self) -> Tuning | None:
        if (run := self.world.reflect("tune", space=self.space)["tune"]).error:
            raise RuntimeError(run.error)
        return next(iter(self.world.engine.review(InSpace(space=self.space)).tunings), None)

    def apply(self, tuning: Tuning) -> None:
        self.world.engine.approve(ApproveRequest(space=self.space, token=tuning.token))
        self.world.engine.apply_tuning(TuningRequest(space=self.space, token=tuning.token))

    def see_the_test_out(self, questions: Sequence[Question]) -> Tuning:
        for start in range(0, _MOST_TESTED, 20):
            self.talk([questions[n % len(questions)] for n in range(start, start + 20)], says_again=True)
            self.world.reflect("tune", space=self.space)
            if (tuning := self.world.engine.tunings(InSpace(space=self.space)).tunings[-1]).state != "testing":
                break
        return tuning


def _lines_of(recalled: Recalled) -> list[Item]:
    return [item for item in recalled.hits + recalled.related if item.id in recalled.cited]


def _sloppily(question: str) -> str:
    return f"hey remind me, {re.sub(r'[?.,]', '', question.lower())} again"


def _less_a_word(question: str) -> str:
    """It loses one of its content words, and gains another."""
    words = question.split()
    content = [word for word in words if word.islower() and terms_of(word)] or words
    words.remove(random.Random(question).choice(content))
    return f"Do you recall: {' '.join(words)}"


def one_use(world: Simulation, conversations: Sequence[Conversation]) -> None:
    """Half of the questions are asked, and then the other half, which until then shows what the rest lose."""
    pairs = defaultdict[str, list[tuple[float, float]]](list)
    for conversation in conversations:
        person = Person(world, conversation)
        first, second = person.questions[::2], person.questions[1::2]
        rounds = {
            "first": {"The same": (first, str), "Never asked": (second, str)},
            "second": {"The same": (second, str)},
        }
        rounds["first"] |= {"Typed sloppily": (first, _sloppily), "Less a word": (first, _less_a_word)}
        before = {(h, name): person.reciprocal_ranks(*each) for h in rounds for name, each in rounds[h].items()}
        for half, asked in zip(rounds, (first, second), strict=True):
            person.talk(asked)
            for name, each in rounds[half].items():
                measured = list(zip(before[half, name], person.reciprocal_ranks(*each), strict=True))
                pairs[name] += measured
                pairs[f"… the {half} half"] += measured * (name == "The same")
    print_table(["Questions", "MRR before", "MRR after one use", "Change"], starmap(_row_of, pairs.items()))
    _time(person)


def _row_of(name: str, pairs: list[tuple[float, float]]) -> list[str]:
    changes = [after - before for before, after in pairs]
    means = (f"{fmean(each):.1f}" for each in zip(*pairs, strict=True))
    return [f"{name}, {len(pairs)}", *means, f"{fmean(changes):+.1f} ± {stdev(changes) / len(pairs) ** 0.5:.1f}"]


def _time(person: Person) -> None:
    parts, seconds = person.world.parts, {False: list[float](), True: list[float]()}
    for number, question in enumerate(person.questions):
        request = RecallRequest(space=person.space, query=question.text)
        for learned in (number % 4 < 2, number % 4 >= 2):
            started = perf_counter()
            Search(parts.graph, parts.index, parts.settings, request, parts.situations, Weights(learned=learned)).run()
            seconds[learned].append(perf_counter() - started)
    print(f"With what was learned, a recall takes {median(seconds[True]) / median(seconds[False]):.2f} times as long.")


def a_year(world: Simulation, conversations: Sequence[Conversation]) -> None:
    person, rows = Person(world, conversations[0]), []
    habits, others = person.questions[::3], person.questions[1::3]
    for day in range(_DAYS_MEASURED[-1] + 1):
        if day in _DAYS_MEASURED:
            shown = Counter(item for each in habits + others for item in person.recall(each.text).cited)
            [size] = world.cypher(_SIZE, space=person.space)
            ranks = (f"{fmean(person.reciprocal_ranks(each)):.1f}" for each in (habits, others))
            commonest = f"{max(shown.values()) / len(habits + others):.0%}"
            rows.append([str(day), *ranks, commonest, str(size["recalls"]), str(size["needs"])])
        person.talk(person.chance.sample(habits, 2), noise=_WRONG_SIGNALS)
        if day % 7 == 0:
            world.reflect("update_links", "invalidate", "archive", "prune", space=person.space)
        world.wait()
    print_table(["Day", "MRR, asked", "MRR, never asked", "Blocks with the commonest item", "Recalls", "Needs"], rows)


def the_governor(world: Simulation, conversations: Sequence[Conversation]) -> None:
    def tested(tuning: Tuning) -> str:
        return f"{tuning.knob} from {tuning.was:g} to {tuning.value:g}: {tuning.state}; {tuning.test}"

    for conversation in conversations:
        for knob, value in _SET_BADLY:
            person = Person(world, conversation)
            asked, unasked = person.questions[:-_UNASKED], person.questions[-_UNASKED:]
            person.set_badly(knob, value)
            badly = person.served(unasked)
            person.talk(asked, says_again=True)
            print(f"{conversation.name}, with {knob} = {value:g} and {len(asked)} questions asked:")
            if tuning := person.proposal():
                person.apply(tuning)
                print(f"  Replay: {tuning.replay}. {tested(person.see_the_test_out(asked))}")
            print(f"  Other questions served: {badly:.0f}%, and then {person.served(unasked):.0f}%.")

        for knob, value in _HARMFUL:
            person = Person(world, conversation)
            with_and_without = (person.served(person.questions, **values) for values in ({knob: value}, {}))
            print("Harmful, since it serves {:.0f}% and not {:.0f}%.".format(*with_and_without))
            world.engine.try_tuning(TryRequest(space=person.space, knob=knob, value=value))
            print(f"  {tested(person.see_the_test_out(person.questions))}")

        person = Person(world, conversation)
        person.talk(person.questions, noise=1, says_again=True)
        print(f"On pure noise: {person.proposal() or 'nothing was proposed'}.")


def main() -> None:
    parts = {"use": one_use, "year": a_year, "governor": the_governor}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--fitted", action="store_true", help="use the conversations that recall was fitted on")
    parser.add_argument("--beam", action="store_true", help="use BEAM's chats, for --only use")
    arguments = parser.parse_args()
    conversations = list((beam if arguments.beam else locomo)(arguments.data))[0 if arguments.fitted else 1 :: 2]
    with tempfile.TemporaryDirectory() as folder, simulation(Path(folder)) as world:
        for name in arguments.only or parts:
            parts[name](world, conversations)


if __name__ == "__main__":
    main()
