"""The rules by which reflection tells duplicates, conflicts and updates."""

import csv
from pathlib import Path

import pytest

from whyso.language.comparison import relation, wording_of
from whyso.language.endings import (
    ends_it_outright,
    gives_another_value,
    holds_only_at_times,
    is_not_of_today,
    keeps_its_numbers,
    only_reaffirms,
)
from whyso.language.updates import outdates, points_in

CASES = Path(__file__).parents[1] / "cases"


def compare(first, second):
    return relation(wording_of(first, "User"), wording_of(second, "User"))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("The spare key is kept under the mat", "The spare key is stored beneath the mat.", "same"),
        ("On Mondays I swim", "User swims on Mondays", "same"),
        ("The boiler service is on 5 April", "The boiler service is on April 5th", "same"),
        ("Backups are encrypted", "Backups aren't encrypted", "denial"),
        ("The lift goes to the roof", "The lift does not go to the roof", "denial"),
        ("Deploys happen before the standup", "Deploys happen after the standup", "opposite"),
        ("Rex gets 10 mg of meloxicam daily", "Rex gets 20 mg of meloxicam daily", "other_amount"),
        ("Room 12 seats 8", "Room 12 seats 10", "other_amount"),
        ("The bin collection is on Tuesday", "The bin collection is on Thursday", "other_time"),
        ("The lease expires on 5 April 2026", "The lease expires on 5 April 2027", "other_time"),
        ("Always deploy on Fridays", "Never deploy on Fridays", "denial"),
        ("The lease expires on 5 April", "The lease expires on 5 April 2027", None),
        ("Alert when usage > 90%", "Alert when usage < 90%", None),
        ("Dogs are not allowed, cats are allowed", "Dogs are allowed, cats are not allowed", None),
        ("The gym is open on Saturdays", "The gym is open on Sundays", None),
        ("The office is closed on 25 December", "The office is closed on 1 January", None),
        ("I have a 5 year old son", "I have a 9 year old son", None),
        ("I take the 14 bus", "I take the 22 bus", None),
        ("Locker 41 holds the skis", "Locker 42 holds the skis", None),
        ("Mara swims on Monday", "Mara swims on Thursday", None),
        ("Ana manages Bo", "Bo manages Ana", None),
        ("Mara works at Tidewell", "Mara worked at Tidewell", None),
        ("I ran 5 km", "I ran 8 km", None),
        ("The key is in the box", "The key is on the box", None),
        ("I own a red scarf", "I own a blue scarf", None),
        ("The left burner is broken", "The right burner is broken", None),
        ("Mara speaks French", "Mara speaks German", None),
        ("I use C++", "I use C#", None),
    ],
)
def test_how_two_facts_bear_on_each_other(first, second, expected):
    assert compare(first, second) == compare(second, first) == expected


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        ("i still prefer tabs", True),
        ("Fridays remain my day for admin", True),
        ("invoices go out on the 1st as usual", True),
        ("I'd still rather be asked first", True),
        ("i prefer spaces", False),
        ("still on sertraline but its 100 now", False),
        ("I still have the van and sold the car", False),
        ("I do not want summaries", False),
    ],
)
def test_a_statement_that_only_says_that_something_goes_on(clause, expected):
    assert only_reaffirms(clause) is expected


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        ("the cameras have no way out to the internet", False),
        ("I don't take sugar", False),
        ("ticket numbers are no longer needed", True),
        ("dont bother with the changelog any more", True),
        ("we use pnpm now", True),
    ],
)
def test_a_bare_denial_ends_nothing_outright(clause, expected):
    assert ends_it_outright(clause) is expected


@pytest.mark.parametrize(
    ("earlier", "later", "expected"),
    [
        ("i take the 52 bus", "i sometimes take the 9 tram", True),
        ("my shift starts at 7", "my shift starts at 9 at weekends", True),
        ("bin day is monday", "bins go on thursdays", False),
        ("I work at Acme", "I started at Globex on Monday", False),
        ("the hearing is on 4 May", "the hearing is on friday", False),
    ],
)
def test_a_statement_that_only_makes_an_exception(earlier, later, expected):
    assert holds_only_at_times(later, earlier) is expected


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        ("we should migrate to Mongo", True),
        ("originally from Cork", True),
        ("I should mention I moved to Bristol", False),
        ("nearly forgot, got my dream job on Hope Street", False),
        ("moved to York, i wanted to be near mum", False),
        ("i dont want to use redis any more", False),
        ("was hoping for Bath but its York now", False),
    ],
)
def test_a_statement_that_is_not_of_today(clause, expected):
    assert is_not_of_today(clause) is expected


def test_different_statements_are_never_the_same_and_compatible_ones_never_conflict():
    with (CASES / "statement-pairs.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.reader(file, delimiter="\t") if len(row) == 3][1:]
    assert len(rows) > 50
    assert [row for row in rows if compare(row[1], row[2]) == "same" and row[0] != "duplicate"] == []
    assert [row for row in rows if compare(row[1], row[2]) and row[0] == "compatible"] == []


@pytest.mark.parametrize(
    ("earlier", "later", "expected"),
    [
        ("I'm aiming for 1,200 words a week", "Apparently my weekly words target went up to 1,350 words", True),
        ("Let's do the dentist on Tuesday", "The dentist got rescheduled to Friday", True),
        ("The retro takes place in the big meeting room", "Heads up: the retro meeting moved to the annex room", True),
        ("The quote for the roof repair came to €4,200", "The roof repair quote came to €5,100", True),
        ("Ana's monthly rent is €900", "Bo's monthly rent is €700", False),
        ("Rex gets 10 mg of meloxicam daily", "Tibbles gets 20 mg of meloxicam daily", False),
        ("Losing my job was tough", "Losing that tough job pushed me to act", False),
        ("I take 10 mg of lisinopril every morning", "I take 500 mg of metformin every morning", False),
        ("The front door code is 1234", "The garage door code is now 9876", False),
        ("I spent €40 on groceries", "I spent €55 on groceries yesterday", False),
        ("The choir concert is in the chapel", "The choir concert has not been cancelled", False),
        ("The monthly rent is 900 euros", "Do you think the monthly rent is 950 euros?", False),
        ("The code for locker 41 is 1234", "The code for locker 42 is 9876", False),
        ("My typing accuracy score is 85%", "My typing accuracy score improved from 60% to 85%", False),
        ("My typing accuracy score is 60%", "My typing accuracy score improved from 60% to 85%", True),
        ("I make the odds of a red marble 1/4 * 2/3", "I make the odds of a red marble 3/8 * 5/7", False),
        ("The report deadline is 3 April", "So the report deadline is April 3rd", False),
        ("The report deadline is 3 April", "What if the report deadline moved to 17 April?", False),
        ("The report deadline is 3 April", "The concert moved to 17 April", False),
        ("The retry limit is 3", "```\nretry limit = 5\n```", False),
    ],
)
def test_whether_a_message_outdates_another(earlier, later, expected):
    assert bool(outdates(points_in(later), points_in(earlier))) == expected


@pytest.mark.parametrize(
    ("earlier", "later", "is_another_value"),
    [
        ("Mara mended ferry 12", "Mara mended ferry 27", False),
        ("paid invoice 1042", "paid invoice 1043", False),
        ("we pinned node to 20", "we pinned node to 22", True),
        ("my preferred editor is Vim", "my preferred editor is Zed", True),
        ("the scheduled backup runs at 2", "the scheduled backup runs at 4", True),
        ("dentist booked for Monday", "dentist booked for Friday", True),
    ],
)
def test_a_deed_that_is_done_again_gives_no_other_value(earlier, later, is_another_value):
    assert gives_another_value(later, earlier) == is_another_value


@pytest.mark.parametrize(("old", "new", "is_kept"), [("5.3", "5.3.1", True), ("1.2", "1.25", False)])
def test_a_version_is_compared_part_by_part(old, new, is_kept):
    later = f"the api is built with Go {new}"
    assert keeps_its_numbers(later, later, f"the api is built with Go {old}") == is_kept
