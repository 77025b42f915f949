"""The arithmetic of decay."""

from whyso.rules.decay import DaysInUse, days_to_fall_below, invalidation_quota, reinforced


def test_the_rules_of_time():
    in_use, day = DaysInUse([10, 11, 200, 201]), 86_400
    assert [in_use.idle(since * day + 5) for since in (9, 10, 150, 201)] == [4, 3, 2, 0]
    assert (in_use.cutoff(3).timestamp(), in_use.cutoff(5)) == (11 * day, None)
    assert reinforced(0.5, 0.12, times=10_000) < 1
    assert (days_to_fall_below(0.1, 90), days_to_fall_below(0.1, 30)) == (299, 100)
    assert (invalidation_quota(1000, 50, 0.01), invalidation_quota(20_000, 50, 0.01)) == (50, 200)
