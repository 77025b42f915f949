from datetime import UTC, datetime, timedelta

import pytest

from whyso.language.unfinished import unfinished_in
from whyso.rules.speaking import Reacted, speaking_at

NOW, DAY = datetime(2026, 6, 1, tzinfo=UTC), timedelta(days=1)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("ugh. i promised priya the contract draft", "promise"),
        ("told the landlord id send the meter readings", "promise"),
        ("remind me to renew the passport", "promise"),
        ("we still need to book the van", "promise"),
        ("still cant decide between the kia and the skoda", "question"),
        ("I'm waiting to hear back from the clinic.", "question"),
        ("I'll take option 2", None),
        ("remind me what the boiler code was", None),
        ("if i still need to pay the fine, how do i do that", None),
        ("always remind me to run the tests", None),
        ("i promised sam a lift and i did", None),
        ("she promised to call", None),
        ("convert the file now, because I have promised", None),
        ("i said id rather use tabs", None),
        ("write a story where the hero says i promised my mother a castle", None),
        ('my boss wrote "I still need to see the budget numbers"', None),
        ("i still need to", None),
    ],
)
def test_only_what_the_speaker_leaves_unfinished_in_so_many_words_counts(text, kind):
    assert [found for found, _ in unfinished_in(text)] == [kind] * bool(kind)


def gate(days_since_spoken, *reactions, per_week=2):
    reacted = [Reacted(NOW - DAY + timedelta(seconds=n), "plan", each) for n, each in enumerate(reactions)]
    return speaking_at(NOW, [NOW - days * DAY for days in days_since_spoken], reacted, per_week, 2 * DAY)


def test_the_gate_has_a_cooldown_and_a_ceiling():
    assert [gate(days).is_open for days in ([], [1], [3], [3, 6], [3, 8])] == [True, False, True, False, True]
    assert not gate([], per_week=0).is_open


def test_reactions_quieten_it_within_bounds_and_never_make_it_louder():
    assert gate([1], *["useful"] * 9).quiet_until == NOW + DAY
    assert gate([1], "too_mechanical").quiet_until == NOW + 3 * DAY
    assert gate([1], *["too_mechanical"] * 9).quiet_until == NOW + 15 * DAY
    assert gate([1], "too_mechanical", "useful").quiet_until == NOW + DAY
    assert gate([9], "not_now").quiet_until == NOW + 6 * DAY
    assert (gate([], "wrong").liking("plan"), gate([], "wrong", "wrong").muted) == (0.5, ["plan"])
    assert speaking_at(NOW + 90 * DAY, [], [Reacted(NOW, "plan", "wrong")] * 2, 2, DAY).muted == []
