"""What a prompt wants, as far as its form shows: a task done, an overview, or what is coming up."""

from datetime import datetime, timedelta

import regex

from whyso.language.dates import Period
from whyso.language.filler import without_filler
from whyso.language.plans import date_of_a_plan

_FLAGS = regex.IGNORECASE
_VERBS = "|".join(
    """add adjust answer apply arrange ask book brainstorm build bump buy calculate cancel change chase check
    choose clean commit compare compose configure convert cook copy create cut debug delete deploy describe
    design draft draw edit email estimate explain export find finish fix format generate get give go grab graph
    help implement import improve install invite keep list load look make merge message migrate move open order
    organi[sz]e outline pack pick plan plot post prepare price print proofread propose pull push put rebase
    recommend redo refactor release remove rename reorder replace reply rerun research restart revert review
    rewrite run schedule see send set ship shorten show sketch sort speed split start suggest summari[sz]e swap
    take test text think tidy translate try turn tweak undo update upgrade use whip wire work write
    """.split()  # noqa: SIM905
)
_OPENS_A_QUESTION = (
    r"\W*(?:wh(?:at|o|en|ere|ich|y)(?:['’]?s)?|how|is|are|was|were|do|does|did"
    r"|(?:(?:can|could) (?:you|u) )?(?:tell|remind) me)\b"
)
_IN_THE_PAST = r"(?:did|was|were)\b"
_OF_THE_PAST = (
    rf"(?:^|[.!?,] )(?:wh(?:at|o|en|ere|ich|y)|how)(?: \w+){{0,3}} {_IN_THE_PAST}"  # "What did the vet suggest?"
)
_ADVICE_BY_NAME = rf"(?:recommend(?:ations?)?|suggest(?:ions?)?|ideas|tips)\b(?! {_IN_THE_PAST})"
_REQUEST = regex.compile(
    r"(?:^|[.!?\n]\s+|, )\W*(?:(?:ok(?:ay)?|so|and|now|then|also|just|please|pls|right|hey|hi|kindly|quick),? )*"
    rf"(?:(?:{_VERBS}|(?:tell|remind)(?! me)|do(?= an? ))\b(?= \S)(?! (?:is|was|are|has)\b)"
    r"|(?:can|could|would|will) (?:you|u)\b(?! (?:please )?(?:tell|remind) me)|let['’]?s\b"
    r"|(?:i )?need (?:an?|some|help)\b|i(?: want|['’]?d like| would like) to\b(?! know))"
    r"|\b(?:sh(?:ou)?ld|shall) (?:i|we)\b"
    rf"|\bany {_ADVICE_BY_NAME}"
    # The word comes first, so that the look back is not made from every other word too.
    rf"|\b(?={_ADVICE_BY_NAME})(?<!{_OF_THE_PAST}(?:(?! (?:and|but|so) )[^.!?,;\n])*)"
    rf"|^(?!{_OPENS_A_QUESTION})(?:\S+ ){{3,20}}(?:pls|plz|please)\b(?![^.!\n]*\?)",
    _FLAGS,
)
_ADVICE = regex.compile(
    r"\b(?:best|good|great|top|must|popular|fun|effective|interesting|ideal|worth|suitable|options|ways|some"
    r"|(?:how|where|what) can (?:i|we))\b",
    _FLAGS,
)
_LOOKS_UP = regex.compile(
    r"\b(?:when(?:['’]?s| (?:is|are|am|do|does|was|did))|who(?:['’]?s| is| was)|how (?:many|much|long|old)"
    r"|(?:what|which) (?:time|day|dates?|version))\b",
    _FLAGS,
)
_WEIGHS_UP = regex.compile(r"\b(?:(?:c|w|sh)ould|can|may|safe|ok(?:ay)?|need|best|good|afford)\b", _FLAGS)
_ABOUT_ONESELF = regex.compile(
    r"\b(?:(?:know|remember|have|got|stored?|learn(?:t|ed)|tell me|everything)(?: \w+){0,2}"
    r" (?:about|on|of) (?:me|myself)(?: so far| already)?|who am i|(?:describe|summari[sz]e) me|my profile)\W*$",
    _FLAGS,
)
_OVERVIEW = regex.compile(
    r"\b(?:catch me up|(?:brief|update|fill) me|up to speed|recap|overview|run-?down|status|state of|situation with"
    r"|where (?:are|were|have|did|do|am) (?:we|i)(?: (?:at|with|on|up to|got to|get to|stand|leave)\b|\W*$)"
    r"|where things (?:stand|are)|(?:run|walk|take|talk) (?:me )?through"
    r"|(?:all|everything) (?:about|going on|on|you know)|what do you (?:know|have|remember) (?:about|on)"
    r"|how(?:['’]?s| is| are| am)(?: \w+){0,5} (?:going|getting on|coming along))\b",
    _FLAGS,
)
_THIS_PROJECT = regex.compile(r"\b(?:this|the) (?:repo\w*|project|codebase|service|app|one)\b|\bhere\b", _FLAGS)
_AHEAD = regex.compile(
    r"\b(?:coming up|upcoming|coming\W*$|deadlines"
    r"|(?:my|our|any) (?:plans|appointments|schedule|agenda|calendar|diary))",
    _FLAGS,
)
_ON_A_DAY = regex.compile(
    r"^\W*(?:what|any|am i|are we|is (?:any|there)|do (?:i|we)|have (?:i|we)|who)|\b(?:free|busy|slots?|available)\b"
    r"|\b(?:a|which|what) (?:day|time|evening|morning|afternoon)\b",
    _FLAGS,
)
_TODAY = regex.compile(r"\b(?:today|tonight|this (?:morning|afternoon|evening))\b", _FLAGS)
_UP_TO = regex.compile(r"\b(?:before|until|till|by|between now|rest of|end of)\b", _FLAGS)
_SOON = timedelta(days=31)
_READ = 600  # characters at each end
_LEAST_PASTED, _PASTED_LINES = 400, 6
_SENTENCE = regex.compile(r"\S[^\n]*?(?:[.!?](?=\s)|$)", regex.MULTILINE)
_ASKS = regex.compile(
    r"\?\s*$|(?:^|[,:] )(?:(?:btw|so|and|also|anyway) )?(?:wh(?:at|o|en|ere|ich|y)(?:['’]?s)?|how|remind me|tell me) ",
    _FLAGS,
)
_LONGEST_BARE_QUESTION = 160
_BARE_QUESTION = regex.compile(
    r"(?:wh(?:at|o|ere|ich|y|en(?= (?:is|was|did|do|does|are|will)\b))(?:['’]?s)?|how)\b[^.!?\n,]*\??|[^.!?\n]+[?？]",
    _FLAGS,
)
_TELLS_FIRST = regex.compile(  # "I'm aiming for 90% by June, can you make a plan?"
    r"(?:i|we|my|our)\b(?![^,]*\b(?:wonder\w*|forg[eo]t|remember|know|sure|ask\w*|question)\b)(?:\S* ){3,}\S+, \S",
    _FLAGS,
)
_POINTS = regex.compile(r"\b(?:th(?:is|at|ese|ose)|it|here|above|below|following|wrong|happen\w*|going on)\b", _FLAGS)


def is_a_request(text: str) -> bool:
    return _REQUEST.search(text if len(text) <= 2 * _READ else f"{text[:_READ]}\n{text[-_READ:]}") is not None


def only_asks(text: str) -> bool:
    """One short question, which tells nothing."""
    if len(text) > _LONGEST_BARE_QUESTION or _TELLS_FIRST.match(text.strip()):
        return False
    return bool(_BARE_QUESTION.fullmatch(text.strip()) or _BARE_QUESTION.fullmatch(without_filler(text).strip()))


def is_put_as_a_question(prompt: str) -> bool:
    return prompt.rstrip().endswith(("?", "？")) or regex.match(_OPENS_A_QUESTION, prompt, _FLAGS) is not None


def readings_of(prompt: str) -> list[str]:
    """What to recall on, the likelier first. Pasted text drowns the words that are typed before or after it."""
    if len(prompt) < _LEAST_PASTED:
        return [prompt]
    first, last = (lines := prompt.strip().split("\n"))[:2], lines[-2:]
    ends = _SENTENCE.findall("\n".join(first)[:_READ])[:4] + _SENTENCE.findall("\n".join(last)[-_READ:])[-4:]
    asked = " ".join(each.strip() for each in dict.fromkeys(ends) if _ASKS.search(each) or is_a_request(each))
    if not asked or len(asked) > len(prompt) / 2:
        return [prompt]
    is_pasted = prompt.count("\n") >= _PASTED_LINES or "```" in prompt
    return [asked, prompt] if is_pasted and not _POINTS.search(asked) else [prompt, asked]


def wants_advice(prompt: str) -> bool:
    """The answer depends on who asks."""
    return _ADVICE.search(prompt[:_READ]) is not None


def looks_something_up(prompt: str) -> bool:
    """One value answers it, such as a date, a name or an amount."""
    return len(prompt) <= _READ and bool(_LOOKS_UP.search(prompt)) and not _WEIGHS_UP.search(prompt)


def asks_about_oneself(prompt: str) -> bool:
    return len(prompt) <= _READ and _ABOUT_ONESELF.search(prompt) is not None


def wants_an_overview(prompt: str) -> bool:
    return len(prompt) <= _READ and _OVERVIEW.search(prompt) is not None


def means_this_project(prompt: str) -> bool:
    return _THIS_PROJECT.search(prompt) is not None


def period_ahead(prompt: str, now: datetime) -> Period | None:
    """The time whose plans it asks for."""
    if len(prompt) > _READ or not ((is_open := _AHEAD.search(prompt)) or _ON_A_DAY.search(prompt)):
        return None
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    if named := date_of_a_plan(prompt.replace("end of month", "end of the month"), now):
        return Period(today if _UP_TO.search(prompt) else max(named.start, today), named.end)
    if _TODAY.search(prompt):
        return Period(today, today + timedelta(days=1))
    return Period(today, today + _SOON) if is_open else None
