"""What a system returned for a prompt, and how that is scored."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from time import perf_counter

import numpy as np

from bench.datasets import Conversation, Question, TwoSided, as_one_text
from whyso.language.passages import estimate_tokens
from whyso.model.recall import DEFAULT_BUDGET, Recalled

DEPTH = 60  # a fact and its memory are two hits with one source, so 20 sources take more than 20 hits


@dataclass(frozen=True)
class Answer:
    ranking: list[str]  # the ids of messages, best first
    in_block: set[str]
    tokens: int
    seconds: float
    related: Sequence[set[str]] = ()  # the messages behind each line of Related Memory


Answers = dict[tuple[str, str], Answer]  # by conversation and prompt


def answer_of(recall: Callable[..., Recalled], prompt: str) -> Answer:
    """The block and the time are those of a default recall."""
    started = perf_counter()
    reply = recall(prompt, record=False)
    seconds = perf_counter() - started
    shown = {source for item in reply.hits + reply.related if item.id[:8] in reply.context for source in item.sources}
    related = [set(item.sources) for item in reply.related]
    return Answer(sources_of(recall(prompt, limit=DEPTH, record=False)), shown, reply.tokens, seconds, related)


def sources_of(reply: Recalled) -> list[str]:
    return list(dict.fromkeys(source for hit in reply.hits for source in hit.sources))


def answers_from(conversation: Conversation, rankings: Iterable[tuple[list[str], float]]) -> Answers:
    """For a system that only ranks: its block is those of its best 20 messages that fit, whole."""
    sizes = {message["id"]: estimate_tokens(as_one_text(message)) for message in conversation.messages}
    answers = {}
    for prompt, (ranking, seconds) in zip(conversation.prompts, rankings, strict=True):
        shown, tokens = set(), 0
        for message in ranking[:20]:
            if tokens + sizes[message] <= DEFAULT_BUDGET:
                shown.add(message)
                tokens += sizes[message]
        answers[conversation.name, prompt] = Answer(ranking, shown, tokens, seconds)
    return answers


def recall_at(depth: int, question: Question, ranking: Sequence[str]) -> float:
    return len(question.evidence & set(ranking[:depth])) / len(question.evidence)


def update_leads(update: TwoSided, ranking: Sequence[str]) -> bool:
    return next((message in update.second for message in ranking if message in update.first | update.second), False)


def percent(shares: Iterable[float]) -> str:
    return f"{100 * np.mean(list(shares)):.1f}"


def milliseconds(seconds: Iterable[float], percentile: int) -> float:
    return 1000 * float(np.percentile(list(seconds), percentile))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
