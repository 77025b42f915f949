"""Reading times and zones as people write them."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import partial
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import AfterValidator, BeforeValidator

_EPOCH = re.compile(r"\d{9,10}(\.\d+)?|\d{12,13}(\.\d+)?")
_DAY_AND_MONTH_FIRST = re.compile(r"(?<![\d:])(\d{1,2})[./ -](\d{1,2})[./ -]\d{2,4}\b")
_YEARS = range(1000, 9000)  # leaves room for zone arithmetic at both ends
_LONGEST_SPELLING = 100
FARTHEST_AHEAD = timedelta(days=2)  # that a wrong zone or a fast clock can put a date


DateOrder = Literal["dmy", "mdy"]


class AmbiguousDateError(ValueError):
    pass


def parse_time(value: object) -> datetime:
    """ISO 8601, epoch seconds or milliseconds, or any other spelling that can mean only one day."""
    return parse_time_in_order(value, None)


def parse_time_in_order(value: object, order: DateOrder | None) -> datetime:
    moment = value if isinstance(value, datetime) else _parse_spelling(str(value).strip(), order)
    if moment.year not in _YEARS:
        raise ValueError(f"the year {moment.year} is out of range")
    if abs(moment.utcoffset() or timedelta()) > timedelta(hours=18):
        raise ValueError("its offset from UTC is more than 18 hours")
    return moment


def _parse_spelling(text: str, order: DateOrder | None) -> datetime:
    if _EPOCH.fullmatch(text):
        number = float(text)
        return datetime.fromtimestamp(number / 1000 if number >= 1e11 else number, UTC)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return _parse_loosely(text[:_LONGEST_SPELLING], order)


def _parse_loosely(text: str, order: DateOrder | None) -> datetime:
    from dateutil import parser

    text = re.sub(r"(?:GMT|UTC)(?=[+-]\d)| \([\w ]+\)$", "", text)  # dateutil reads GMT+1 as an hour behind
    if not re.search(r"\d{4}", text):
        raise ValueError(f"{text!r} is not a date with a four-digit year; write it like 2026-03-14")
    numbers = _DAY_AND_MONTH_FIRST.search(text) if not re.match(r"\d{4}", text) else None
    if numbers and not order and int(numbers[1]) != int(numbers[2]) and max(int(numbers[1]), int(numbers[2])) <= 12:
        raise AmbiguousDateError(f"{text!r} could be day/month or month/day; write it as YYYY-MM-DD")
    parse = partial(parser.parse, text, dayfirst=bool(numbers) and order == "dmy", tzinfos=_named_offset)
    try:
        # dateutil fills gaps from a default, so two defaults disagree when the day is incomplete.
        first, second = (
            parse(default=datetime.combine(day, datetime.min.time())) for day in (date(2000, 1, 1), date(2004, 3, 3))
        )
        first.utcoffset()  # raises on an offset of a day or more
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{text!r} is not a date; write it like 2026-03-14T09:30:00+01:00") from error
    if first != second:
        raise ValueError(f"{text!r} is not a whole date; give the year, month and day")
    return first


def _named_offset(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:
        raise ValueError(f"the zone abbreviation {name} is ambiguous")
    return offset


def check_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise ValueError(f"{name!r} is not a time zone; use a name like Europe/Lisbon") from error
    return name


def in_zone(moment: datetime, zone: tzinfo) -> datetime:
    """A time that names no offset is local to `zone`."""
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def to_whole_minutes(moment: datetime) -> datetime:
    """With a fixed offset. Before standard time, zones had odd seconds, which ISO 8601 cannot write."""
    minutes = (moment.utcoffset() or timedelta()) // timedelta(minutes=1)
    return moment.astimezone(timezone(timedelta(minutes=minutes)))


def utc_now() -> datetime:
    return datetime.now(UTC)


Clock = Callable[[], datetime]
Time = Annotated[datetime, BeforeValidator(parse_time)]
Zone = Annotated[str, AfterValidator(check_zone)]
