from datetime import datetime, timedelta

import pytest

from whyso.language.plans import date_of_a_plan

WEDNESDAY = datetime.fromisoformat("2026-06-10T23:30:00-07:00")  # already Thursday in UTC


@pytest.mark.parametrize(
    ("said", "first_day", "days"),
    [
        ("vet tomorrow at 9", "06-11", 1),
        ("dentist moved to the 18th", "06-18", 1),
        ("rent review on the 3rd", "07-03", 1),
        ("we move on the 27th of next month", "07-27", 1),
        ("exam on fri", "06-12", 1),
        ("exam on wednesday", "06-17", 1),
        ("offsite next friday", "06-19", 1),
        ("offsite thursday next week", "06-18", 1),
        ("demo got pushed, now thurs 25 june 10am", "06-25", 1),
        ("pushed from 28 June to July 2nd", "07-02", 1),
        ("its the 20th not the 25th", "06-20", 1),
        ("in Crete 3-10 august", "08-03", 8),
        ("shop is shut 29 july to 3 august", "07-29", 6),
        ("fly out 25 july, back on the 2nd of august", "07-25", 9),
        ("freeze from fri 19 june 17:00 until mon 22 june", "06-19", 4),
        ("the hearing moved from 29 july to 3 august", "08-03", 1),
        ("launch is 2026-09-01", "09-01", 1),
        ("filing is due 25/6", "06-25", 1),
        ("wedding in september", "09-01", 30),
        ("thesis due end of june", "06-01", 30),
        ("camping this weekend", "06-13", 2),
        ("audit next week", "06-15", 7),
        ("op in 3 wks", "07-01", 3),
    ],
)
def test_a_date_is_read_on_the_speakers_calendar(said, first_day, days):
    period = date_of_a_plan(said, WEDNESDAY)
    assert (period.start.isoformat(), period.end - period.start) == (
        f"2026-{first_day}T00:00:00-07:00",
        timedelta(days),
    )


def test_a_month_that_is_long_past_is_next_years():
    assert str(date_of_a_plan("marathon on 3 march", WEDNESDAY).start.date()) == "2027-03-03"


@pytest.mark.parametrize(
    "said",
    [
        "due 7/8",
        "choir every thursday",
        "swim on mondays",
        "im on wednesday thursday and saturday",
        "on the 31st of june",
        "sat the test since 3 june",
        "i may sell",
    ],
)
def test_what_is_ambiguous_recurring_or_past_gets_no_date(said):
    assert date_of_a_plan(said, WEDNESDAY) is None
