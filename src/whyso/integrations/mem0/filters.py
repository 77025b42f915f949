"""mem0's filters, applied to one record as its Qdrant store applies them."""

import operator
import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any

from whyso.hosts.mem0_spaces import MEM0_SCOPES as SCOPES

_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "eq": lambda held, wanted: held == wanted and isinstance(held, bool) == isinstance(wanted, bool),
    "ne": lambda held, wanted: not _TESTS["eq"](held, wanted),
    "in": lambda held, wanted: any(_TESTS["eq"](held, each) for each in wanted),
    "nin": lambda held, wanted: not _TESTS["in"](held, wanted),
    "contains": lambda held, wanted: str(wanted) in held if isinstance(held, str) else held == wanted,
    "icontains": lambda held, wanted: isinstance(held, str) and str(wanted).lower() in held.lower(),
}
_ORDERS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
_LOGIC = {"AND": "AND", "OR": "OR", "NOT": "NOT", "$and": "AND", "$or": "OR", "$not": "NOT"}
_STEP = re.compile(r'"([^"]*)"|\[(\d*)\]|([^.\[]+)')


def checked_id(value: object, name: str) -> str:
    text = str(value).strip()
    if not text or len(text.split()) > 1:
        raise ValueError(f"Invalid {name}: it must not be empty or contain whitespace.")
    return text


def checked_filters(filters: Mapping[str, Any] | None, strays: Mapping[str, Any]) -> dict[str, Any]:
    if misplaced := sorted(strays.keys() & set(SCOPES)):
        raise ValueError(f"{misplaced[0]} is not a parameter here. Use filters={{'{misplaced[0]}': '...'}}.")
    scopes = {
        name: checked_id(value, name) for name, value in (filters or {}).items() if name in SCOPES and value is not None
    }
    if not scopes:
        raise ValueError("filters must contain at least one of: user_id, agent_id, run_id.")
    checked = {name: value for name, value in (filters or {}).items() if name not in SCOPES} | scopes
    matches({}, checked)  # so that a wrong operator is named although there is no record
    return checked


def matches(fields: Mapping[str, Any], filters: Mapping[str, Any]) -> bool:
    return _verdict(fields, filters) is not False


def time_in(value: object) -> datetime | None:
    """With no offset, it is UTC."""
    if not re.match(r"\d{4}-\d\d-\d\d", str(value)):
        return None
    try:
        time = datetime.fromisoformat(str(value))
    except ValueError:  # it only begins like one
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def _verdict(fields: Mapping[str, Any], filters: Mapping[str, Any]) -> bool | None:
    """None if there is no condition in it, as with "*"."""
    verdicts = {_holds(fields, key, condition) for key, condition in filters.items()} - {None}
    return all(verdicts) if verdicts else None


def _holds(fields: Mapping[str, Any], key: str, condition: Any) -> bool | None:
    if logic := _LOGIC.get(key):
        if not isinstance(condition, list) or not all(isinstance(each, Mapping) for each in condition):
            raise ValueError(f"{key} needs a list of conditions.")
        if not (verdicts := {_verdict(fields, each) for each in condition} - {None}):
            return None
        return all(verdicts) if logic == "AND" else any(verdicts) == (logic == "OR")
    if condition == "*":
        return None
    given = condition if isinstance(condition, dict) else {"in" if isinstance(condition, list) else "eq": condition}
    tests = [_test(name, wanted) for name, wanted in given.items()]
    return any(all(test(held) for test in tests) for held in _values_at(fields, key))


def _values_at(fields: Mapping[str, Any], path: str) -> list[Any]:
    """`a.b`, `a[].b` or `a[0].b`. A list gives each of its values, and null is no value."""
    found: list[Any] = [fields.get(path)] if path in fields else [fields]
    for step in () if path in fields else _STEP.finditer(path):
        if (place := step[2]) is None:
            found = [each.get(step[1] or step[3]) for each in found if isinstance(each, Mapping)]
        else:
            part = slice(int(place), int(place) + 1) if place else slice(None)
            found = [inner for each in found if isinstance(each, list) for inner in each[part]]
    return [inner for each in found for inner in (each if isinstance(each, list) else [each]) if inner is not None]


def _test(name: str, wanted: Any) -> Callable[[Any], bool]:
    if name in _ORDERS:
        return _in_order(name, wanted)
    if name not in _TESTS:
        raise ValueError(f"Unsupported metadata filter operator: {name}")
    if name in ("in", "nin") and not isinstance(wanted, list | tuple | set):
        raise ValueError(f"{name} needs a list of values.")
    return lambda held: _TESTS[name](held, wanted)


def _in_order(name: str, wanted: Any) -> Callable[[Any], bool]:
    if time := time_in(wanted):
        return lambda held: (then := time_in(held)) is not None and bool(_ORDERS[name](then, time))
    try:
        number = wanted if isinstance(wanted, int) else float(wanted)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} needs a number or an ISO 8601 time, not {wanted!r}.") from error
    return lambda held: type(held) in (int, float) and bool(_ORDERS[name](held, number))
