"""mem0's filters."""

import pytest

from whyso.integrations.mem0.filters import checked_filters, matches


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"tags": "a", "n": {"gt": 1, "lte": 2}}, True),
        ({"n": {"nin": [2]}}, False),
        ({"OR": [{"n": 1}, {"title": {"icontains": "TEA"}}]}, True),
        ({"NOT": [{"title": {"contains": "een"}}]}, False),
        ({"absent": {"gt": 1}}, False),
    ],
)
def test_filters(filters, expected):
    assert matches({"tags": ["a", "b"], "n": 2, "title": "Green tea"}, filters) == expected


def test_an_unknown_operator_is_named():
    with pytest.raises(ValueError, match="operator: near"):
        checked_filters({"user_id": "ana", "n": {"near": 2}}, {})
