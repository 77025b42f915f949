"""How outcomes move a learned edge, and when a change to a knob counts as better."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import sqrt
from statistics import fmean, variance
from typing import NamedTuple

from whyso.model.learning import KnobName
from whyso.rules.ledger import LineOutcome

DAYS_OF_REST = 30  # after which a line that left the block gets another chance
LEAST_TRUST = 0.5  # for a procedure to be offered
_KEPT_OF_THE_PAST = 0.85  # at each new outcome
_DOUBT = 0.7  # so that one use gives a weight of 0.59
_A_MISS, _A_CORRECTION, _UNANSWERED, _UNTOLD = 2, 2, 0.6, 0.15  # beside a use
_IGNORED_ENOUGH, _LIGHT, _BY_CHANCE = 3, 0.25, 0.3


@dataclass(frozen=True)
class Service:
    """How an item has served a need. It is a share and not a running product, so one wrong signal cannot turn it."""

    uses: float = 0
    passes: float = 0
    ignored: int = 0  # in a row

    @property
    def weight(self) -> float:
        return round(self.uses / (self.uses + self.passes + _DOUBT), 4)

    def after(self, outcome: LineOutcome, is_another_used: bool, is_a_question: bool) -> "Service":
        """A reply that drew on nothing says little against a line: a task may obey it, and an answer reword it."""
        uses, passes = self.uses * _KEPT_OF_THE_PAST, self.passes * _KEPT_OF_THE_PAST
        if outcome == "ignored" and not is_another_used and is_a_question:
            return replace(self, uses=uses, passes=passes + _UNANSWERED)
        if outcome == "ignored" and not is_another_used:
            return replace(self, passes=self.passes + _UNTOLD, ignored=self.ignored + 1)
        if outcome == "ignored":
            return Service(uses, passes + 1, self.ignored + 1)
        if outcome == "corrected":  # it takes back the use that was counted
            return Service(max(self.uses - 1, 0), self.passes + _A_CORRECTION, self.ignored + 1)
        return Service(uses + (_A_MISS if outcome == "missed" else 1), passes, 0)


def beyond_chance(weight: float) -> float:
    """What serves only now and then gains nothing, since some signals are wrong."""
    return min(weight, max(2 * (weight - _BY_CHANCE), 0))


def is_worn_out(weight: float, ignored: int) -> bool:
    return ignored >= _IGNORED_ENOUGH and weight < _LIGHT


def trust_in(successes: int, failures: int) -> float:
    """Of a procedure."""
    return round((successes + 1) / (successes + failures + 2), 2)


class Knob(NamedTuple):
    least: float
    most: float
    step: float

    def near(self, value: float, default: float) -> list[float]:
        """Up to two steps either way, within the bounds. Far from a good value no step helps, so the default too."""
        within = min(max(value, self.least), self.most)
        values = (round(min(max(within + steps * self.step, self.least), self.most), 3) for steps in range(-2, 3))
        return [each for each in dict.fromkeys([*values, default]) if each != value]


KNOBS: dict[KnobName, Knob] = {
    "recall_keyword_weight": Knob(0.2, 0.8, 0.15),
    "embedder_relevant_cosine": Knob(0.15, 0.9, 0.08),
    "recall_budget": Knob(200, 1000, 250),
    "related_slots": Knob(0, 10, 3),
}
_FOR_A_THOUSAND_TOKENS = 0.05


def worth_of(wanted: Sequence[str], ranking: Sequence[str], in_the_block: Sequence[str], tokens: int) -> float:
    """An item counts if it is in the block, and twice as much at its head as far down."""
    ranks = (
        ranking.index(each) + 1 if each in ranking else len(ranking) + 1 for each in wanted if each in in_the_block
    )
    return sum(0.5 + 0.5 / rank for rank in ranks) / len(wanted) - _FOR_A_THOUSAND_TOKENS * tokens / 1000


def errors_above(first: Sequence[float], second: Sequence[float] = (0, 0)) -> float:
    """How many standard errors the first mean lies above the second."""
    error = sqrt(sum(variance(each) / len(each) for each in (first, second)))
    return (fmean(first) - fmean(second)) / max(error, 1e-3)
