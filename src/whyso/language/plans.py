"""The date of a plan, read on the speaker's calendar against the moment at which it was said."""

import re
from datetime import datetime, timedelta

from dateutil.relativedelta import relativedelta

from whyso.language.dates import MONTH, MONTHS, NUMBER_WORDS, WEEKDAYS, Period

_DAY = timedelta(days=1)
_JUST_PAST = timedelta(days=45)  # "since 3 May", said in June, does not mean next May
_FAR_AHEAD = timedelta(days=150)
_NTH = r"(?:st|nd|rd|th)"
_WEEKDAY = rf"{'|'.join(WEEKDAYS)}|mon|tues?|weds?|thur?s?|fri|(?<=on |is |to )(?:sat|sun)|(?<=next |this )(?:sat|sun)"
_FUTURE = re.compile(
    r"(?i)\b(?:(?P<iso>\d{4}-\d\d-\d\d)"
    rf"|(?:(?P<day>\d\d?){_NTH}?(?: ?(?:-|to) ?(?P<last_day>\d\d?){_NTH}?)?(?: of)? ?(?P<month>{MONTH})"
    rf"|(?P<month_first>{MONTH})\.? (?:the )?(?P<day_last>\d\d?){_NTH}?(?![:.]\d| ?[ap]m))(?:,? (?P<year>20\d\d))?"
    r"|(?P<one>\d\d?)/(?P<other>\d\d?)(?:/(?P<slashed_year>(?:20)?\d\d))?"
    rf"|(?:the|{_WEEKDAY}) (?P<nth>\d\d?){_NTH}(?! (?:of )?{MONTH}\b| (?:floor|time|year|birthday))"
    r"(?P<of_next> of next month)?"
    rf"|(?:in|of|mid|early|late|next|this|by|until|till|for|to|from)[ -](?P<whole_month>{MONTH})"
    rf"(?! (?:the )?\d\d?(?:{_NTH}|\b))"
    r"(?: (?P<its_year>20\d\d))?"
    r"|(?P<tomorrow>(?:day after )?(?:tomorrow|tmrw?|tomoz))"
    rf"|in (?:about )?(?P<count>\d{{1,3}}|an?|{'|'.join(NUMBER_WORDS)}) ?(?P<unit>day|week|wk|fortnight|month|year)s?"
    r"|(?P<which>this|next|the|end of the) (?P<period>weekend|wkend|(?:(?<!the )|(?<=of the ))(?:week|month|year))"
    rf"|(?P<next>next )?(?P<weekday>{_WEEKDAY})"
    r")\b"
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth"
_ORDINALS += " fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
_SPELT_OUT = re.compile(  # as dictation writes it
    rf"(?i)(?<=\bthe )(?:(twenty|thirty)[ -])?({_ORDINALS.replace(' ', '|')}|thirtieth)"
    rf"(?= of {MONTH}\b| (?:at|and|so|for|half|quarter)\b|\W*$|[,.;!?])"
)
_RECURS = re.compile(
    rf"(?i)\b(?:every|each|weekly|monthly|yearly|for good|from now on|(?:{'|'.join(WEEKDAYS)})(?:s| of the month))\b"
)
_NTH_WEEKDAY = re.compile(rf"(?i)\b(?:first|second|third|last|[1-4]{_NTH}) (?:{_WEEKDAY})")
_MOVED = re.compile(r"(?i)\b(?:to|till|until|now)\b")
_RESCHEDULED = re.compile(
    r"(?i)\b(?:moved|pushed|shifted|slipped|changed|switched|swapped|bumped|postponed|delayed|extended|rescheduled"
    r"|rebooked|brought|pulled|put (?:back|off)|(?:went|gone) from)\b"
)
_LASTS_UNTIL = re.compile(
    rf"(?i)[\s\d:.,]*(?:[ap]m )?(?:[-–]|to|till?|until|thr(?:u|ough)|(?:and )?(?:\w+ )?(?:back|home|return\w*))"
    rf"(?:\s+(?:on|the|{_WEEKDAY}))*\s*"
)
_DONE_ON = re.compile(
    r"(?i)\b(?:i|we)(?:['’]?ve| have)?(?: just| also| recently| finally| already)? "
    # Not what makes a plan, as "booked the hall on" does.
    r"(?!(?:re)?(?:book|schedul)|plan|arrang|reserv|invit|promis|agre|decid|settl|reali|accept|pencil|confirm)"
    r"(?:(?P<surely>met|went|saw|ran|won|lost)|\w+[^e\W]ed(?! an? )|took|did|had|sent|wrote|left|began)"
    r"(?: (?!(?:to|for|that|i|we|is|are|will|would|and|but|so)\b|\S*(?:['’](?:d|ll|s|m|re)|ing)\b)\S+| to the){0,8}?"
    r" on "
)
_AN_ASIDE = re.compile(  # a reason, or another plan
    r"(?i)(?:\b(?:because|cos|cuz|bc|since|as (?:i|we|my|the)|(?:ahead|in time) (?:of|for)|before)"
    r"|, and (?:i|we|my|our))\b(?!.*\b(?:back|home|return\w*|instead|now|until|till)\b)"
)
_GOES_ON = re.compile(r"(?i)\b(?:since|from|starting|as of)(?: on| the)* $")
_LEFT_BEHIND = re.compile(r"(?i)\b(?:not|instead of|was|last|since)(?: on| the)* $")


def has_happened(text: str, said_at: datetime) -> bool:
    """In July, "we moved here on 3 March" is no plan for next March. "I rented a van on 3 August" may be one."""
    if not (deed := _DONE_ON.search(text)) or not _FUTURE.match(text, deed.end()) or len(_FUTURE.findall(text)) > 1:
        return False
    if deed["surely"] or not (ahead := _date_ahead(text, said_at)):
        return True
    has_no_year = str(ahead.start.year) not in text
    return has_no_year and ahead.start.year > said_at.year and ahead.start - said_at > _FAR_AHEAD


def names_a_past_day(text: str, said_at: datetime) -> bool:
    """And none that is ahead. What has gone on "since 3 May" is not over."""
    days = (each for each in _FUTURE.finditer(text) if each["month"] or each["month_first"] or each["iso"])
    is_on_a_day = any(not _GOES_ON.search(text[: each.start()]) for each in days)
    return is_on_a_day and not _RECURS.search(text) and date_of_a_plan(text, said_at) is None


def date_of_a_plan(text: str, said_at: datetime) -> Period | None:
    """The days of it. Of those before any aside, the most exact; then the last, as in "from the 3rd to the 9th"."""
    return None if _RECURS.search(text) or has_happened(text, said_at) else _date_ahead(text, said_at)


def _date_ahead(text: str, said_at: datetime) -> Period | None:
    text = _SPELT_OUT.sub(_in_digits, text)
    today, dates = said_at.replace(hour=0, minute=0, second=0, microsecond=0), []
    for found in _FUTURE.finditer(text):
        try:
            period = _on_the_calendar(found, today) or _from_today(found, today)
        except ValueError:  # no such day, or two ways to read it
            return None
        if period and period.end > today and not _LEFT_BEHIND.search(text[: found.start()]):
            dates.append((_exactness(found), period, found))
    day = next((found for exactness, _, found in dates if exactness > 2), None)
    if day and (aside := _AN_ASIDE.search(text, day.end())) and not _RESCHEDULED.search(text):
        dates = [date for date in dates if date[2].start() < aside.start()]
    return _most_exact(text, dates) if dates else None


def _most_exact(text: str, dates: list[tuple[int, Period, re.Match[str]]]) -> Period | None:
    exactness, period, last = max(reversed(dates), key=lambda date: date[0])
    starts = (
        first.start
        for exact, first, found in dates
        if exact == 3 and first.start < period.start and _LASTS_UNTIL.fullmatch(text, found.end(), last.start())
    )
    if not _RESCHEDULED.search(text) and (start := next(starts, None)):
        return Period(start, period.end)
    if exactness == 2 and sum(found["weekday"] is not None for _, _, found in dates) > 1 and not _MOVED.search(text):
        return None  # a rota
    if exactness == 2 and (month := next((each for _, each, found in dates if found["whole_month"]), None)):
        return period if month.start <= period.start < month.end and not _NTH_WEEKDAY.search(text) else month
    week = next((each for _, each, found in dates if found["period"] == "week"), None)
    if exactness == 2 and week and period.start < week.start:  # "thursday next week"
        return Period(period.start + 7 * _DAY, period.end + 7 * _DAY)
    return period


def _in_digits(day: re.Match[str]) -> str:
    units = 30 if day[2].lower() == "thirtieth" else _ORDINALS.split().index(day[2].lower()) + 1
    return f"{units + {'twenty': 20, 'thirty': 30}.get((day[1] or '').lower(), 0)}th"


def _exactness(found: re.Match[str]) -> int:
    return 1 if found["whole_month"] or found["period"] else 2 if found["weekday"] else 3


def _on_the_calendar(found: re.Match[str], today: datetime) -> Period | None:
    if found["iso"]:
        return _days(datetime.fromisoformat(found["iso"]).replace(tzinfo=today.tzinfo))
    if found["nth"]:
        day = int(found["nth"])
        month = today.replace(day=1) + relativedelta(months=bool(found["of_next"]) or day < today.day)
        return _days(month.replace(day=day))
    if found["one"]:
        month_number, day = sorted((int(found["one"]), int(found["other"])))
        if month_number < day <= len(MONTHS):
            raise ValueError("either could be the month")
    elif name := found["month"] or found["month_first"] or found["whole_month"]:
        month_number = next(number for number, each in enumerate(MONTHS, 1) if each.startswith(name[:3].lower()))
        day = int(found["day"] or found["day_last"] or 0)
    else:
        return None
    year = found["year"] or found["its_year"] or found["slashed_year"]
    start = today.replace(year=2000 + int(year[-2:]) if year else today.year, month=month_number, day=day or 1)
    length = relativedelta(days=max(int(found["last_day"] or 0) - day, 0) + 1) if day else relativedelta(months=1)
    if not year and start + length < today - _JUST_PAST:
        start += relativedelta(years=1)
    return Period(start, start + length)


def _from_today(found: re.Match[str], today: datetime) -> Period | None:
    if found["tomorrow"]:
        return _days(today + _DAY * (1 + ("after" in found["tomorrow"].lower())))
    if found["weekday"]:
        number = next(n for n, name in enumerate(WEEKDAYS) if name.startswith(found["weekday"][:3].lower()))
        ahead = (number - today.weekday()) % 7 or 7
        return _days(today + _DAY * (ahead + 7 * bool(found["next"] and number > today.weekday())))
    if found["unit"]:
        count = int(found["count"]) if found["count"].isdigit() else NUMBER_WORDS.get(found["count"].lower(), 1)
        days = {"day": 1, "week": 7, "wk": 7, "fortnight": 14, "month": 30, "year": 365}[found["unit"].lower()]
        start = today + _DAY * days * count
        return Period(start, start + _DAY * max(days // 2, 1))  # "in two months" is no exact day
    steps, unit = int(found["which"].lower() == "next"), found["period"].lower()
    if unit == "month":
        return Period(start := today.replace(day=1) + relativedelta(months=steps), start + relativedelta(months=1))
    if unit == "year":
        return Period(start := today.replace(year=today.year + steps, month=1, day=1), start + relativedelta(years=1))
    monday = today + _DAY * (7 * steps - today.weekday())
    return Period(monday + 5 * _DAY * (unit != "week"), monday + 7 * _DAY)


def _days(start: datetime) -> Period:
    return Period(start, start + _DAY)
