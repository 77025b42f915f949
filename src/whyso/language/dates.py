"""Dates and stretches of time in everyday English, read against the moment at which they were said."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from dateutil.relativedelta import relativedelta

from whyso.language.terms import terms_of

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
NUMBER_WORDS = {
    word: number
    for number, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen".split()  # noqa: SIM905
    )
} | {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}

MONTH = rf"(?:{'|'.join(MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
TIME_TERMS = frozenset(
    terms_of("yesterday today tonight tomorrow ago recently weekend week month year spring summer autumn winter")
    + terms_of(" ".join(name for name in (*MONTHS, *WEEKDAYS) if name != "may"))
    + [str(year) for year in range(1950, 2100)]
)
WEEKDAY = rf"(?:{'|'.join(WEEKDAYS)})"
_DAY = r"(?:the )?\d{1,2}(?:st|nd|rd|th)?"
_PAST = re.compile(
    r"\b(?:(?:since|as of|back) )?(?:"
    r"(?P<yesterday>(?:the day before )?yesterday(?: (?:morning|afternoon|evening))?|last night)"
    r"|(?P<today>(?:earlier )?today|this (?:morning|afternoon|evening))"
    rf"|(?:about )?(?P<count>\d{{1,3}}|an?|a couple(?: of)?|a few|{'|'.join(NUMBER_WORDS)})"
    r" (?P<unit>day|week|month|year)s? ago"
    r"|(?P<which>last|this) (?P<period>weekend|week|month|year)"
    rf"|(?:last|on|(?<=since )|(?<=as of )) ?(?P<weekday>{WEEKDAY})"
    r"|(?:on )?(?P<iso>\d{4}-\d\d-\d\d)"
    rf"|(?:in|on|last|(?<=since )|(?<=as of )) ?"
    rf"(?P<calendar>(?:{_DAY} (?:of )?)?{MONTH}\b(?: {_DAY}\b)?(?:,? \d{{4}})?)"
    r"|(?:in|(?<=since )) ?(?P<year>(?:19|20)\d\d)"
    r")\b(?!['’]s)",
    re.IGNORECASE | re.ASCII,
)
_ANY_TIME = re.compile(
    rf"(?i)\b(?:{MONTH}|{WEEKDAY}|(?:19|20)\d\d|yesterday|tomorrow|ago|since|until|till|last|next|spring|summer|autumn"
    r"|winter)\b|[年月昨]"
)

_DAY_OF_MONTH = r"(\d{1,2})(?:st|nd|rd|th)?"
_WITH_A_YEAR = re.compile(
    rf"(?i)\b(?:{_DAY_OF_MONTH} (?:of )?)?({MONTH})\.?(?: {_DAY_OF_MONTH})?(?:, ?| | of )((?:19|20)\d\d)\b"
)
_STATED = re.compile(
    r"(?ai)\b(?:(?P<iso>\d{4}-\d\d-\d\d)"
    rf"|(?:(?P<day>\d\d?)(?:st|nd|rd|th)? ?(?:of )?|(?={MONTH}\W+(?:of )?\d))(?P<month>{MONTH})\b\.?"
    r"(?: (?P<day_last>\d\d?)(?:st|nd|rd|th)?\b)?(?:(?:, ?| | of )(?P<its_year>(?:19|20)\d\d))?"
    r"|(?P<year>(?:19|20)\d\d))(?!\w)"
)
_PAST_TENSE = re.compile(
    r"(?i)\b(?:did|was|were|had|said|told|went|happened|since|so far|(?:i|we|you|who|(?:has|have) \w+) \w{3,}ed)\b"
)
_A_DAY = timedelta(days=1)
# By how `find_past_time` labels a time.
_LENGTHS = (
    (r"on the weekend", relativedelta(days=2)),
    (r"on ", relativedelta(days=1)),
    (r"in the week", relativedelta(weeks=1)),
    (r"in \d+-", relativedelta(months=1)),
    (r"in ", relativedelta(years=1)),
)


@dataclass(frozen=True)
class PastTime:
    phrase: str
    start: datetime | None  # None when it is relative to a message that has no time
    label: str  # "on 2022-03-09", "in 2022-02"


def find_past_time(text: str, now: datetime | None, zone_of: datetime) -> PastTime | None:
    """The first phrase that dates something in the past. `zone_of` lends its zone when there is no `now`."""
    if not (match := _PAST.search(text)):
        return None
    is_absolute = match["iso"] or match["year"] or re.search(r"\d{4}", match["calendar"] or "")
    if now is None and not is_absolute:
        return PastTime(match[0], None, match[0])
    try:
        start, label = _resolve(match, (now or zone_of).replace(hour=0, minute=0, second=0, microsecond=0))
    except ValueError:  # no such day, or not a past one
        return None
    return PastTime(match[0], start, f"{start:{label}}")


def mentions_a_time(text: str) -> bool:
    return _ANY_TIME.search(text) is not None


def _resolve(match: re.Match[str], today: datetime) -> tuple[datetime, str]:
    on_day = "on %Y-%m-%d"
    if match["yesterday"] or match["today"]:
        return today - timedelta(days=bool(match["yesterday"]) + ("before" in match[0].lower())), on_day
    if match["weekday"]:
        back = (today.weekday() - WEEKDAYS.index(match["weekday"].lower())) % 7
        return today - timedelta(days=back or 7 * ("last" in match[0].lower())), on_day
    if match["iso"]:
        return datetime.fromisoformat(match["iso"]).replace(tzinfo=today.tzinfo), on_day
    if match["year"]:
        return today.replace(year=int(match["year"]), month=1, day=1), "in %Y"
    if match["calendar"]:
        return _on_the_calendar(match["calendar"].lower(), today)
    if match["period"]:
        return _units_ago(match["period"].lower(), int(match["which"].lower() == "last"), today)
    count = match["count"].lower()
    number = int(count) if count.isdigit() else NUMBER_WORDS.get(count, {"a": 1, "an": 1, "a few": 3}.get(count, 2))
    return _units_ago(match["unit"].lower(), number, today)


def _units_ago(unit: str, count: int, today: datetime) -> tuple[datetime, str]:
    match unit:
        case "day":
            return today - timedelta(days=count), "on %Y-%m-%d"
        case "weekend":
            return today - timedelta(days=(today.weekday() - 5) % 7), "on the weekend of %Y-%m-%d"
        case "week":
            return today - timedelta(days=today.weekday(), weeks=count), "in the week of %Y-%m-%d"
        case "month":
            return today.replace(day=1) - relativedelta(months=count), "in %Y-%m"
    return today.replace(year=today.year - count, month=1, day=1), "in %Y"


def _on_the_calendar(phrase: str, today: datetime) -> tuple[datetime, str]:
    month = next(number for number, name in enumerate(MONTHS, 1) if re.search(rf"\b{name[:3]}", phrase))
    year, day = re.search(r"\d{4}", phrase), re.search(r"(?<!\d)\d{1,2}(?!\d)", phrase)
    start = today.replace(year=int(year[0]) if year else today.year, month=month, day=int(day[0]) if day else 1)
    if not year and start > today:
        if start - today < timedelta(days=60):
            raise ValueError("more likely a plan than a memory")
        start -= relativedelta(years=1)
    return start, "on %Y-%m-%d" if day else "in %Y-%m"


@dataclass(frozen=True)
class Period:
    start: datetime
    end: datetime  # exclusive

    def __contains__(self, moment: datetime) -> bool:
        """By the calendar of whoever spoke at that moment."""
        return self.start <= moment.replace(tzinfo=self.start.tzinfo) < self.end

    def overlaps(self, other: "Period") -> bool:
        return self.start < other.end and other.start < self.end


def period_in(question: str, now: datetime, context: str = "") -> Period | None:
    """Dates are on the calendar of `now`'s zone. A follow-up takes its tense from `context`."""
    if dates := list(_WITH_A_YEAR.finditer(question)):
        return _spanning(dates, now)
    # "What should I cook today?" and "Am I free on Friday?" do not ask what was said then.
    return past_period(question, now) if _PAST_TENSE.search(context or question) else None


def date_stated(text: str, near: datetime) -> tuple[str, Period] | None:
    """The first day, month or year that it names, with its words. `near` lends its zone, and its year to a day."""
    if not (found := _STATED.search(text)):
        return None
    year, day = int(found["year"] or found["its_year"] or near.year), found["day"] or found["day_last"]
    try:
        if found["iso"]:
            start, length = datetime.fromisoformat(found["iso"]).replace(tzinfo=near.tzinfo), relativedelta(days=1)
        elif found["month"]:
            start = datetime(year, _number_of(found["month"]), int(day or 1), tzinfo=near.tzinfo)
            length = relativedelta(days=1) if day else relativedelta(months=1)
        else:
            start, length = datetime(year, 1, 1, tzinfo=near.tzinfo), relativedelta(years=1)
    except ValueError:  # no such day
        return None
    return found[0], Period(start, start + length)


def past_period(text: str, now: datetime) -> Period | None:
    past = find_past_time(text, now, now)
    if not past or not past.start or past.start > now:
        return None
    if past.phrase.lower().startswith("since"):
        return Period(past.start, now + _A_DAY)
    return Period(past.start, past.start + next(length for label, length in _LENGTHS if re.match(label, past.label)))


def _spanning(dates: list[re.Match[str]], now: datetime) -> Period | None:
    try:
        periods = [_period_of(date, now) for date in dates]
    except ValueError:  # no such day
        return None
    start, end = min(period.start for period in periods), max(period.end for period in periods)
    lead = dates[0].string[: dates[0].start()].lower()
    if lead.endswith("since "):
        return Period(start, now + _A_DAY)
    # "The week before 3 May" was told of around then, but "before May" may be any time.
    is_open_ended = lead.endswith(("before ", "after ", "until ")) and end - start > _A_DAY and len(dates) == 1
    return None if is_open_ended else Period(start, end)


def _period_of(date: re.Match[str], now: datetime) -> Period:
    day = date[1] or date[3]
    start = datetime(int(date[4]), _number_of(date[2]), int(day or 1), tzinfo=now.tzinfo)
    return Period(start, start + (_A_DAY if day else relativedelta(months=1)))


def _number_of(month: str) -> int:
    return [name[:3] for name in MONTHS].index(month[:3].casefold()) + 1
