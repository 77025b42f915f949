"""Why a line was recalled, in words."""

import pytest

from whyso.rules.reasons import why_found


@pytest.mark.parametrize(
    ("signals", "reason"),
    [
        ({"keyword": 1.0, "dense": 0.5}, "it shares words with the prompt and is close in meaning"),
        ({"keyword": 0.5, "dense": 1.0}, "it is close in meaning and shares words with the prompt"),
        ({"keyword": 1.0, "dense": 0.1}, "it shares words with the prompt"),
        ({}, "it goes with another line"),
    ],
)
def test_the_strongest_reason_comes_first_and_a_faint_one_is_not_mentioned(signals, reason):
    assert why_found(signals, None) == reason
