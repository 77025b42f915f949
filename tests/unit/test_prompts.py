"""What a prompt's form shows of what it wants."""

from datetime import UTC, datetime

import pytest

from whyso.language.plans import date_of_a_plan
from whyso.language.prompts import is_a_request, period_ahead

MONDAY = datetime(2026, 6, 15, 9, tzinfo=UTC)


@pytest.mark.parametrize(
    ("prompt", "is_one"),
    [
        ("ok ship it", True),
        ("tests are red. fix the parser", True),
        ("what should i cook", True),
        ("Could you draft a reply?", True),
        ("Can you tell me where the key is?", False),
        ("a shopping list for the weekend pls", True),
        ("remind the team that it is due", True),
        ("whats the wifi password again pls", False),
        ("the name of my dentist please?", False),
        ("do we still use redis", False),
        ("What did the vet recommend for Rex?", False),
        ("which tips did Ana give me", False),
        ("What do you recommend for Rex?", True),
        ("What was wrong with it and what do you recommend?", True),
        ("i did a 5k yesterday, tips for sore legs", True),
        ("why did it crash any ideas", True),
        ("work is busy", False),
        ("kiln thermocouple", False),
    ],
)
def test_a_request_is_told_from_a_question(prompt, is_one):
    assert is_a_request(prompt) == is_one


@pytest.mark.parametrize(
    ("prompt", "days"),
    [
        ("anything tomorrow", (16, 17)),
        ("am i free at the weekend", (20, 22)),
        ("whats on today", (15, 16)),
        ("any deadlines before friday", (15, 20)),
        ("write the notes for tomorrow", None),
        ("what is a monad", None),
    ],
)
def test_a_look_ahead_has_its_period(prompt, days):
    period = period_ahead(prompt, MONDAY)
    assert (period and (period.start.day, period.end.day)) == days


@pytest.mark.parametrize(
    ("said", "day"),
    [("the vet is on the twenty third of june", 23), ("concert's friday the nineteenth half seven", 19)],
)
def test_a_dictated_date_is_read(said, day):
    assert date_of_a_plan(said, MONDAY).start.day == day
    assert date_of_a_plan("im doing the second coat", MONDAY) is None


@pytest.mark.parametrize(
    ("said", "day"),
    [
        ("flying on 23 june because the wedding is on 26 june", 23),
        ("The launch is on June 29, and I'm taking June 22 to 26 off to prepare", 29),
        ("the exam on 23 june is off because it moved to 29 june", 29),
        ("due in june, before 20 june", 20),
        ("cant do friday because of work so the dentist is on 24 june", 24),
    ],
)
def test_the_date_of_a_reason_or_of_another_plan_is_not_the_plans(said, day):
    assert date_of_a_plan(said, MONDAY).start.day == day
