"""Whether a later statement gives any sign that an earlier one is over. Being on the same subject is none."""

import re
from difflib import SequenceMatcher

from whyso.language.dates import MONTHS, WEEKDAYS
from whyso.language.quantities import quantities_in
from whyso.language.terms import STOP_WORDS, terms_of

_ENDS = re.compile(
    r"(?i)(?<![\w-])(?:no|not|never|nor|(?:don|can|won|isn|doesn|aren)['’]?t|instead|rather|any ?more|from (?:now|here)"
    r"|going forward|henceforth|these days|nowadays|as of|after all|quit|left|sold|lost|gone|off|forget|scratch|wrong"
    r"|(?:stop|drop|ditch|scrap|switch|swap|chang|mov|migrat|replac|cancel|postpon|reschedul|rebook|upgrad|downgrad"
    r"|renam|retir|rais|lower|doubl|halv|increas|reduc|slipp|sack)(?:[dlp]?ed|e?s|e|[lp]?ing)?|fired|upped"
    r"|pushed(?! (?:me|us|him|her)\b)|push(?:es|ing)? (?:\w+ )?(?:back|out|forward)"
    r"|(?:went|go|goes|going) (?:back|over|up|down)|g[ia]ven? up|t(?:ook|aken) over|(?:is|are) out"
    r"|actually|done with|sick of|hate|prefer)\b"
)
_ONLY_DENIES = re.compile(r"(?i)\b(?:no|not|never|nor|(?:don|can|won|isn|doesn|aren)['’]?t)\b(?! (?:longer|more)\b)")
_GOES_ELSEWHERE = re.compile(r"(?i)\bmov(?:e[ds]?|ing)\b(?! (?:me|him|her)\b| on(?: ?to)?\b)")
_GOES_ON = re.compile(
    r"(?i)\b(?:still|remains?|stays? the same|continues? to|unchanged|as (?:ever|always|before|usual)|like the rest"
    r"|keep (?:that|it|this) up|(?:keep|carry on) doing|(?:really|certainly|definitely) do"
    r"|do (?:\w+ )?(?:prefer|like|want))\b"
)
_COMPARES = re.compile(r"(?i)\b(?:prefer|rather)\b")
_TURNS = re.compile(r"(?i)\b(?:but|though|although|except|now|only)\b")
_PARTICULAR = re.compile(
    r"\d[\d.:]*|(?<=[a-z,] )[A-Z][a-z]+|(?i:\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|two|three|four|five|six"
    r"|seven|eight|nine|ten|eleven|twelve|twenty|thirty|forty|fifty)\b)"
)
# Somebody did something to a thing, as in "paid invoice 12". "Pinned node to 20" sets a value instead.
_DEED = re.compile(
    r"^(?:(?!(?:my|our|the|an?|his|her|their|its) )\w+ )?(?:just |also )?(\w{2,}[^e\W]ed|paid|sent|bought|wrote|built)"
    r" (?!\d|.*\b(?:to|at|as|is|are|for|until)\b)"
)
_NOW = re.compile(r"(?i)\bnow\W*(?:$|[,.;]|btw|so\b)")
_MOVES = re.compile(
    r"(?i)\b(?:now|new (?:date|day|time|deadline)|extension|brought|pulled|put (?:back|off)|make (?:it|that)|change of"
    r"|(?:mov|push|shift|slipp|chang|switch|swapp|bump|postpon|prepon|delay|extend|re(?:schedul|book|arrang))(?:ed|ing))\b"
)
_AT_TIMES = re.compile(
    r"(?i)\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun|week)days|every \w+day|weekends|sometimes|occasionally"
    r"|now and (?:then|again)|some (?:days|weeks|nights)|in (?:the )?(?:summer|winter|holidays|mornings|evenings))\b"
)
_OPENS_WITH_A_TIME = re.compile(
    r"(?i)(?:on|in|at|during|over) (?:the )?(?:school )?(\w+day(?=s)|weekend|summer|winter|term|morning|evening|night)"
)
_NOT_SO_TODAY = re.compile(
    r"(?i)\b(?:(?:want(?:s|ed)?|(?:['’]?d|would) (?:like|love)|needs?|plan(?:s|ning)?|aim(?:s|ing)?|try(?:ing)?|looking"
    r"|tempted|ought|meaning|intend(?:s|ing)?) to|wanna|(?:i|we) hope|hop(?:ing|efully)|wish|might|maybe|perhaps"
    r"|dream\w* (?:of|about|is)|should(?! (?:have|mention|say|add|tell|know))|(?:nearly|almost)(?! forgot)"
    r"|think(?:ing)? (?:of|about)|considering|looking (?:at|into)|appl(?:ied|ying) (?:for|to)|saving (?:up )?for"
    r"|some ?day|one day|grew up|born|originally|as a (?:kid|child|student)|years ago|back in (?:my|the day|\d+s?))\b"
)
_NUMBER = re.compile(r"(?<![\w.])v?(\d+(?:[.:,]\d+)*)")
_LEFT_BEHIND = re.compile(r"(?i)\b(?:from|was|were|than|be)\W+(?:the )?[\d.:,]+|\b\d[\d.:,]* (?:was|were|used to)\b")
_VERSION = re.compile(r"(?<![\w-])([a-z][\w-]*) v?(\d+(?:\.\d+)+)")
_OF_DATES = frozenset(terms_of(" ".join([*MONTHS, *WEEKDAYS, *(name[:3] for name in MONTHS + WEEKDAYS), "got"])))
_MOST_SWAPPED = 2  # terms


def ends_something(clause: str) -> bool:
    return _ENDS.search(clause) is not None


def ends_it_outright(clause: str) -> bool:
    """With more than a bare "no" or "not", which may deny anything."""
    return ends_something(_ONLY_DENIES.sub("", clause)) or _NOW.search(clause) is not None


def only_moves(clause: str) -> bool:
    """As "my asthma clinic moved to Leeds" does. "They moved me to insulin" says more."""
    return bool(_GOES_ELSEWHERE.search(clause)) and not ends_something(_GOES_ELSEWHERE.sub("", clause))


def only_reaffirms(clause: str) -> bool:
    """As "I still prefer tabs" does, whatever a model makes of the words around it."""
    return bool(_GOES_ON.search(clause)) and not _TURNS.search(clause) and not ends_something(_COMPARES.sub("", clause))


def gives_another_value(later: str, earlier: str) -> bool:
    """Each has a number, a name or a day that the other lacks, or the later one says how things are now."""
    new, old = (set(_PARTICULAR.findall(each)) for each in (later, earlier))
    is_done_again = set(_DEED.findall(later.lower())) & set(_DEED.findall(earlier.lower()))  # which undoes nothing
    return bool(new - old and old - new and not is_done_again) or _NOW.search(later) is not None


def holds_only_at_times(later: str, earlier: str) -> bool:
    """As "I cycle in on Fridays" does beside "I take the 52 bus". An exception leaves the usual way standing."""
    has_a_day = has_a_date(earlier) or any(day in earlier.lower() for day in WEEKDAYS)
    return bool(_AT_TIMES.search(later)) and not (has_a_day or _AT_TIMES.search(earlier))


def are_for_other_times(later: str, earlier: str) -> bool:
    """Each opens with when it holds, as "in winter…" and "in summer…" do, and these differ."""
    new, old = (_OPENS_WITH_A_TIME.match(each) for each in (later, earlier))
    return bool(new and old and new[1].lower() != old[1].lower())


def is_not_of_today(clause: str) -> bool:
    """A wish, a prospect or the distant past. Not if that only follows the news, as in "moved, I wanted to be near"."""
    found = _NOT_SO_TODAY.search(clause)
    return found is not None and not ends_something(clause[: found.start()]) and not _NOW.search(clause)


def swaps_a_word(later: str, earlier: str) -> bool:
    """As "my editor is helix" does to "my editor is vim". A value in lower case shows in no other way."""
    new, old = (set(terms_of(each)) for each in (later, earlier))
    return all(0 < len(own) <= _MOST_SWAPPED for own in (new - old, old - new))


def differs_in_one_name(later: str, earlier: str) -> bool:
    """Word for word the same, as "year 3 at Hillside" and "year 3 at Oakfield" are. Another purpose only adds."""
    new, old = (each.lower().rstrip(".!").split() for each in (later, earlier))
    changes = [each for each in SequenceMatcher(None, new, old, False).get_opcodes() if each[0] != "equal"]
    if len(changes) != 1 or changes[0][0] != "replace":
        return False
    _, start, end, _, old_end = changes[0]
    swapped = new[start:end], old[start:old_end]
    is_a_name = all(len(words) <= _MOST_SWAPPED and "".join(words).isalpha() for words in swapped)
    return is_a_name and start >= _MOST_SWAPPED and "for" not in new[start - _MOST_SWAPPED : start]


def says_how_it_is_now(later: str, earlier: str) -> bool:
    """A "never" that both have ends nothing."""
    new, old = (set(_ENDS.findall(each.lower())) for each in (later, earlier))
    return bool(new - old) or _NOW.search(later) is not None


def moves_a_date(text: str) -> bool:
    return _MOVES.search(text) is not None


def has_a_date(clause: str) -> bool:
    return any(quantity.kind == "date" for quantity in quantities_in(clause))


def is_the_same_event(later: str, earlier: str) -> bool:
    """Apart from their dates, one says no more than the other. The review of a report is not its deadline."""
    new, old = ({term for term in terms_of(each) if term.isalpha()} - _OF_DATES for each in (later, earlier))
    return new <= old or old <= new


def keeps_its_numbers(later: str, around: str, earlier: str) -> bool:
    """People name their set-up again and again, each time another part of it. `around` holds the later statement."""
    new, old = (
        {name: version for name, version in _VERSION.findall(each.lower()) if name not in STOP_WORDS}
        for each in (later, earlier)
    )
    if new and old:
        parts = (zip(new[name].split("."), old[name].split("."), strict=False) for name in new.keys() & old)
        return all(one == other for pairs in parts for one, other in pairs)  # 5.3 may be 5.3.1, but 3.1 is not 3.12
    numbers = set(_NUMBER.findall(earlier))
    return bool(numbers) and numbers <= set(_NUMBER.findall(_LEFT_BEHIND.sub(" ", around)))
