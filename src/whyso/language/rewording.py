"""Which words a tidier wording may put in the place of others, and which would change the sense."""

import regex

from whyso.language.dates import WEEKDAYS
from whyso.language.terms import terms_of

_ALIKE = """mother mum mom mam mummy mommy|father dad daddy|child kid|husband hubby|girlfriend gf|boyfriend bf
    |grandmother gran granny grandma nan nana|grandfather grandad grandpa|friend mate buddy pal|manager boss
    |colleague coworker|apartment flat|day daily|week weekly|month monthly mo|year yearly annual annually yo
    |hour hourly|night nightly|database db|christmas xmas|beginner noob newbie novice|big large huge|small little tiny
    |start begin|end finish|buy purchase|fix repair|delete remove|choose pick|earn salary|afraid scared|film movie
    |medicine medication meds pill tablet|phone mobile|bicycle bike|doctor gp
    |1 first|2 twice|3 third|4 fourth|5 fifth|6 sixth|7 seventh|8 eighth|9 ninth|10 tenth"""
_TIDIED = {term: terms[0] for terms in map(terms_of, _ALIKE.split("|")) for term in terms}
_RIVALS = [
    [regex.compile(rf"(?i)(?<![a-z])(?:{each})\b") for each in rivals]
    for rivals in (
        ("before|b4|prior to|ahead of", "after|afterwards"),
        (r"at least|minimum|more than|above|over(?= \W?\d)", "at most|max(?:imum)?|tops|up to|less than|below|under"),
        (r"start\w*|beg[aiu]n\w*", r"end(?:s|ed)?|finish\w*"),
        (r"incl(?:ud\w+)?", r"excl(?:ud\w+)?"),
        ("seconds|secs?", "minutes?|mins?", "hours?|hrs?|hourly", "days?|daily", "weeks?|wks?|weekly",
         "months?|mo|monthly", "quarter(?:ly)?", "years?|yrs?|yearly|annual(?:ly)?"),
        tuple(f"{day[:3]}(?:{day[3:]}s?|s|rs?)?" for day in WEEKDAYS),
    )
]  # fmt: skip


def tidied(term: str) -> str:
    return _TIDIED.get(term, term)


def is_short_for(short: str, full: str) -> bool:
    """As "prod" is for "production", "wknd" for "weekend" and "pg" for "postgres"; or it is the same but for a slip."""
    if len(short) < 2 or short[0] != full[0] or not (short + full).isalpha():
        return short == full
    letters = iter(full)
    has_no_vowel = not set(short[1:].rstrip("s")) & set("aeiou")
    is_a_slip = len(short) > 3 and (sorted(short) == sorted(full) or short[:-1] == full[:-1])
    is_a_slip |= len(short) > 4 and any(short == full[:at] + full[at + 1 :] for at in range(len(full)))
    is_its_start = full.startswith(short[:5]) and len(short) > 2
    return is_a_slip or is_its_start or (has_no_vowel and all(letter in letters for letter in short))


def takes_a_rival(statement: str, said: str) -> bool:
    """As "at least" for "tops", or "days" for "minutes"."""
    for rivals in _RIVALS:
        ours, theirs = ({each for each in rivals if each.search(text)} for text in (statement, said))
        if ours - theirs and theirs - ours:
            return True
    return False
