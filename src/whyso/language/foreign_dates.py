"""Spanish and German words for a date, put into the English that the reader of plans knows."""

import re

from whyso.language.dates import MONTHS, WEEKDAYS
from whyso.language.terms import fold

_MONTHS = """enero januar|febrero februar|marzo marz|abril april|mayo mai|junio juni|julio juli|agosto august
    |septiembre september|octubre oktober|noviembre november|diciembre dezember"""
_WEEKDAYS = (
    "lunes montag|martes dienstag|miercoles mittwoch|jueves donnerstag|viernes freitag|sabado samstag|domingo sonntag"
)
_NAMES = {
    name: english
    for names, english in zip(f"{_MONTHS}|{_WEEKDAYS}".split("|"), (*MONTHS, *WEEKDAYS), strict=True)
    for name in names.split()
}
_MONTH, _WEEKDAY = "|".join(MONTHS), "|".join(WEEKDAYS)
_NEXT = r"proxim[oa]|nachste[nmrs]?|kommende[nmrs]?"
_PHRASES = [
    (re.compile(rf"\b(?:{pattern})(?!\w)"), english)
    for pattern, english in (
        (rf"cada|tod[oa]s l[oa]s|jede[nmrs]?|immer|los (?:{_WEEKDAY}|sabados|domingos)|\w+tags|mittwochs", "every"),
        (r"(\d\d?)\.(0?[1-9]|1[0-2])\.(?:20\d\d)?", lambda day: f"{day[1]} {MONTHS[int(day[2]) - 1]}"),
        (rf"(?:el )?(\d\d?)(?:\.| de) ?({_MONTH})(?: del?(?= 20\d\d))?", r"\1 \2"),
        (rf"(?:del|vom) (\d\d?)\.? (?:al|bis(?: zum)?) (?=\d\d? (?:{_MONTH}))(\d+)", r"\1-\2"),
        (rf"(?:el(?: dia)?|am|den|zum)(?: (?:{_WEEKDAY}))? (\d\d?)(?![\d:%-]| (?:{_MONTH}))", r"the \1th"),
        (r"al|hasta(?: el)?|bis(?: zum)?", "until"),
        (rf"(?:en|im|para|ab|ende|mitte|anfang|de) ({_MONTH})", r"in \1"),
        (rf"(?:{_NEXT}) (?:semana|woche)|semana (?:que|q) viene", "next week"),
        (rf"(?:{_NEXT}) (?:mes|monats?)|mes (?:que|q) viene", "next month"),
        (r"del(?= next month)", "of"),
        (r"pasado manana|ubermorgen", "day after tomorrow"),
        (r"(?<!la )(?<!esta )manana|(?<!am )(?<!heute )(?<!guten )(?<!day )morgen", "tomorrow"),
        (r"movid[oa]|movieron|cambi\w+|pas(?:o|aron)|aplaza\w+|verschoben|verlegt", "moved"),
    )
]


def with_english_dates(text: str) -> str:
    text = re.sub(r"\w+", lambda word: _NAMES.get(word[0], word[0]), fold(text))
    for pattern, english in _PHRASES:
        text = pattern.sub(english, text)
    return text
