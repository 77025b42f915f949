"""Reading signs of use from a conversation."""

import pytest

from whyso.hosts.steps import as_metadata, calls_in, step_of
from whyso.language.replies import Line, corrects, drawn_on
from whyso.reflection.jobs.tune import _is_worth_keeping

LINES = [
    Line("echo", "Your dentist is Dr Okafor, on Mill Lane.", None, True),
    Line("dentist", "my dentist is dr okafor", "2026-03-09T10:00:00+00:00", False),
    Line("gym", "joined a gym today", "2026-06-16T10:00:00+00:00", False),
    Line("exam", "ugh my exam is next month", "2026-09-20T10:00:00+02:00", False),
    Line("walk", "the walk takes 10 minutes", None, False),
    Line("knee", "had the knee done last year", "2026-09-21T10:00:00+02:00", False),
]


@pytest.mark.parametrize(
    ("prompt", "reply", "used"),
    [
        ("who is my dentist", "Dr Okafor, on Mill Lane.", ["dentist"]),
        ("when did i sign up there?", "On 16 June 2026.", ["gym"]),
        ("when did i sign up there?", "2026-06-16", ["gym"]),
        ("when did i sign up there?", "June 16th, and Dr Okafor knows.", ["gym", "dentist"]),
        ("how long is the walk", "About 10 minutes.", ["walk"]),
        ("how many days is the trip", "It is 10 days.", []),
        ("whens my exam", "In October 2026.", ["exam"]),
        ("what year was the op", "2025", ["knee"]),
        ("when is the move?", "In August 2026.", []),
        ("when is the move?", "On 31 June 2026, or so you may think.", []),
        ("who does my teeth?", "Okafor, whose surgery overlooks Leeds.", ["dentist"]),
        ("tidy the address book", "Okafor, whose surgery overlooks Leeds, is merged.", []),
        ("is okafor any good", "I have no reviews of Okafor.", []),
    ],
)
def test_a_reply_draws_on_the_source_and_not_on_its_echo_or_the_prompt(prompt, reply, used):
    assert drawn_on(reply, prompt, LINES) == used


def test_no_corrects_only_if_it_contradicts():
    contradicting = ["no, its porto", "nope she moved", "No. Tuesdays.", "thats wrong", "no it's the blue one"]
    others = ["No, thanks", "No, that's all!", "Nope, all good", "No errors now", "no changes needed, ship it", "No."]
    assert list(filter(corrects, contradicting + others)) == contradicting


def test_a_look_at_the_log_does_not_turn_a_failure_into_a_success():
    calls = [("Bash: cat dump.sql | psql", True), ("Bash: ./publish", False), ("Bash: git status | head", True)]
    assert as_metadata(calls)["metadata"] == {"steps": [step for step, _ in calls[:2]], "ended_well": False}


def test_a_cancelled_call_did_not_work_and_what_is_echoed_into_a_file_is_not_kept():
    call = {"id": "1", "function": {"name": "terminal", "arguments": '{"command": "make"}'}}
    back = {"role": "tool", "tool_call_id": "1", "content": "[Tool execution cancelled by the user]"}
    assert calls_in([{"role": "assistant", "tool_calls": [call]}, back]) == [("terminal: make", False)]
    assert step_of("Bash", {"command": "echo 'dear diary' >> notes.txt"}) == "Bash: echo … >> notes.txt"


@pytest.mark.parametrize(
    ("lead", "gains", "is_kept"),
    [
        (0.1, [-0.5] + [0] * 39, False),  # its half was only easier
        (-0.1, [0.5, 0] * 20, True),  # its half was only harder
        (-0.1, [0.5] + [0] * 39, False),
        (0.1, [0.5] + [0] * 39, True),
        (-0.1, [0.5] * 3, False),  # too few to replay
    ],
)
def test_a_replay_outweighs_the_luck_of_a_tunings_conversations(lead, gains, is_kept):
    assert _is_worth_keeping(lead, gains) is is_kept
