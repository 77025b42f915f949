"""Whether a later statement gives any sign that an earlier one is over. Being on the same subject is none."""

import re

_ENDS = re.compile(
    r"(?i)\b(?:no|not|never|nor|(?:don|can|won|isn|doesn|aren)['’]?t|instead|rather|any ?more|from (?:now|here)"
    r"|going forward|henceforth|these days|nowadays|as of|after all|quit|left|sold|lost|gone|off|forget|scratch|wrong"
    r"|(?:stop|drop|ditch|scrap|switch|swap|chang|mov|migrat|replac|cancel|postpon|reschedul|rebook|upgrad|downgrad"
    r"|renam|retir|rais|lower|doubl|halv|increas|reduc|slipp|push|sack)(?:[dp]?ed|e?s|e|p?ing)?|fired"
    r"|(?:went|go|goes|going) (?:back|over|up|down)|g[ia]ven? up|t(?:ook|aken) over|(?:is|are) out"
    r"|actually|done with|sick of|hate|prefer)\b"
)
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


def ends_something(clause: str) -> bool:
    return _ENDS.search(clause) is not None


def gives_another_value(later: str, earlier: str) -> bool:
    """Each has a number, a name or a day that the other lacks, or the later one says how things are now."""
    new, old = (set(_PARTICULAR.findall(each)) for each in (later, earlier))
    is_done_again = set(_DEED.findall(later.lower())) & set(_DEED.findall(earlier.lower()))  # which undoes nothing
    return bool(new - old and old - new and not is_done_again) or _NOW.search(later) is not None
