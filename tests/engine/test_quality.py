"""A quick check of recall, scored as the benchmark scores it. The conversation is invented, and model-labelled."""

import json
from pathlib import Path
from statistics import mean

from bench.answers import answer_of
from bench.datasets import Conversation, Question
from bench.quality import OFF_TOPIC, asked, recalls

CASES = Path(__file__).parents[1] / "cases"


def two_friends():
    messages = [json.loads(line) for line in (CASES / "two-friends.jsonl").read_text().splitlines()]
    rows = (line.split("\t") for line in (CASES / "two-friends-questions.tsv").read_text().splitlines())
    return Conversation("friends", messages, [Question(text, frozenset(ids.split()), "") for text, ids in rows])


def test_recall_finds_the_evidence_and_is_silent_off_topic(client):
    talk = two_friends()
    client.add(talk.messages, wait=True)
    answers = {(talk.name, prompt): answer_of(client.recall, prompt) for prompt in talk.prompts}

    in_block = mean(question.evidence <= answer.in_block for question, answer in asked([talk], answers))
    silent = mean(not client.recall(prompt, record=False).context for prompt in OFF_TOPIC)
    assert mean(recalls(5, [talk], answers)) >= 0.85
    assert in_block >= 0.85
    assert silent >= 0.9


def test_a_strong_hit_is_shown_even_if_only_edges_brought_it(client):
    talk = two_friends()
    client.add(talk.messages, wait=True)
    brought = [
        (result, result.hits[0]) for result in map(client.recall, talk.prompts) if result.context and result.hits[0].via
    ]
    assert brought
    assert [hit.text for result, hit in brought if hit.id[:8] not in result.context] == []
