from datetime import datetime, timedelta

import pytest

from whyso.language.foreign_dates import with_english_dates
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
        ("migration on the first saturday of september", "09-01", 30),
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


@pytest.mark.parametrize(
    ("said", "is_ahead"),
    [
        ("we moved here on 3 March", False),
        ("i went to the dentist on monday", False),
        ("I submitted it on 2 April", False),
        ("we finally settled on 24 january for the wedding", True),
        ("I've rented the van on 17 July for the move", True),
        ("I bought tickets to the concert on friday", True),
        ("I added the dentist on 20 November", True),
        ("i booked the hall on 14 feb", True),
        ("i landed an interview on 2 july", True),
        ("i pencilled it in on friday", True),
        ("I told her I'd come on friday", True),
        ("I had a call saying the op is on 4 july", True),
    ],
)
def test_what_was_done_on_a_day_has_no_date_ahead(said, is_ahead):
    assert (date_of_a_plan(said, WEDNESDAY) is not None) == is_ahead


@pytest.mark.parametrize(
    ("said", "first_day", "days"),
    [
        ("tengo el dentista el 18 de junio a las 9", "06-18", 1),
        ("nos vamos del 3 al 10 de agosto", "08-03", 8),
        ("la mudanza es el viernes por la mañana", "06-12", 1),
        ("me operan en septiembre", "09-01", 30),
        ("der termin ist am 2.7. um 9 uhr", "07-02", 1),
        ("wir sind vom 29. Juli bis 3. August weg", "07-29", 6),
        ("die abgabe ist am 25. und ich hab nichts", "06-25", 1),
        ("ich hab nächste woche die prüfung", "06-15", 7),
        ("me operan el 12 del mes que viene", "07-12", 1),
        ("tengo coro los jueves", None, None),
        ("ich hab jeden freitag frei", None, None),
    ],
)
def test_a_date_is_read_in_spanish_and_german(said, first_day, days):
    period = date_of_a_plan(with_english_dates(said), WEDNESDAY)
    assert ((f"{period.start:%m-%d}", (period.end - period.start).days) if period else (None, None)) == (
        first_day,
        days,
    )
