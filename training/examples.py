"""The data in this folder as examples. Each epoch sees a message in another guise, so that style gives nothing away."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

KINDS = ("rule", "preference", "health", "person", "project", "plan", "forget")
FLAGS = ("here", "change", "prior")
RELATIONS = ("beside", "replaces", "repeats", "conflicts")

_FOLDER = Path(__file__).parent
_SPAN = re.compile(r"⟦([a-z+]+)([@=][\w.-]+|): ?(.*?)⟧", re.DOTALL)
_MARKED = re.compile(r"([^⟦⟧]*)⟦([^⟦⟧]+)⟧([^⟦⟧]*)")
_SITTING = re.compile(r"# ([\w./-]+)")
_NEAR = (0.25, 0.35)  # cosines, for the nearest and the next
_CONTRACTED = re.compile(
    r"\b(?:(do|does|did|ca|wo|is|are|was|have|has|could|would|should)n(?=t\b)|i(?=(?:m|ve)\b)|that(?=s\b))"
)

Message = list[tuple[str, str | None]]  # its stretches, each with its tag


@dataclass(frozen=True)
class Pair:
    earlier: str
    later: str
    relation: str


@dataclass(frozen=True)
class _Statement:
    text: str
    in_its_message: str
    project: str | None
    link: str  # "@name", "=name" or nothing


def read_messages() -> list[Message]:
    paths = sorted([*_FOLDER.glob("messages/*.txt"), *_FOLDER.glob("people/*.txt")])
    return [_message(line, path) for path in paths for line in _lines(path) if not _SITTING.fullmatch(line)]


def read_other_languages() -> list[list[Message]]:
    return [[_message(line, path) for line in _lines(path)] for path in sorted(_FOLDER.glob("languages/*.txt"))]


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def _message(line: str, path: Path) -> Message:
    parts = _SPAN.split(line.replace("⏎", "\n"))
    message: Message = [(parts[0], None)]
    for tag, span, rest in zip(parts[1::4], parts[3::4], parts[4::4], strict=True):
        kind, *flags = tag.split("+")
        if kind not in KINDS or not set(flags) <= set(FLAGS):
            raise ValueError(f"{path.name} has the unknown tag {tag}")
        message += [(span, tag), (rest, None)]
    if any("⟦" in text or "⟧" in text for text, _ in message):
        raise ValueError(f"{path.name} has a span that cannot be read: {line}")
    return message


def _statements(path: Path) -> Iterator[_Statement]:
    project = None
    for line in _lines(path):
        if sitting := _SITTING.fullmatch(line):
            project = sitting[1]
        for span in _SPAN.finditer(line):
            tag, link, text = span.groups()
            before, after = (_SPAN.sub(r"\3", side) for side in (line[: span.start()], line[span.end() :]))
            marked = f"{before}⟦{text}⟧{after}".replace("⏎", "\n")
            if not tag.startswith("forget"):
                yield _Statement(text, marked, project if "+here" in tag and project != "-" else None, link)


def pairs_of_people(embed: Callable[[list[str]], np.ndarray], in_their_messages: bool = False) -> Iterator[Pair]:
    """As whyso will meet them: each statement with the one that it names, and with the nearest others that stand."""
    for path in sorted(_FOLDER.glob("people/*.txt")):
        said, standing = list(_statements(path)), list[int]()
        vectors = embed([each.text for each in said])
        texts = [each.in_its_message if in_their_messages else each.text for each in said]
        for number, later in enumerate(said):
            named = [each for each in standing if later.link and said[each].link[1:] == later.link[1:]]
            others = [
                each for each in standing if each not in named and len({said[each].project, later.project} - {None}) < 2
            ]
            cosines = (vectors @ vectors[number]).tolist()
            for rank, each in enumerate(sorted(others, key=cosines.__getitem__, reverse=True)[:2]):
                if cosines[each] >= _NEAR[rank]:
                    yield Pair(texts[each], texts[number], "beside")
            is_a_repeat = later.link.startswith("=")
            yield from (Pair(texts[each], texts[number], "repeats" if is_a_repeat else "replaces") for each in named)
            if not is_a_repeat:
                standing = [*(each for each in standing if each not in named), number]


def read_pairs() -> list[Pair]:
    rows = (line.split("\t") for path in sorted(_FOLDER.glob("pairs/*.tsv")) for line in _lines(path))
    return [Pair(row[0], *reversed(later.split(": ", 1))) for row in rows for later in row[1:]]


def read_changes(folder: str = "changes") -> list[list[Pair]]:
    """A list for each line."""
    return [_marked_pairs(line, path) for path in sorted(_FOLDER.glob(f"{folder}/*.tsv")) for line in _lines(path)]


def read_lives() -> list[list[list[Pair]]]:
    """For each person, a list for each line."""
    lives: list[list[list[Pair]]] = []
    for path in sorted(_FOLDER.glob("lives/*.tsv")):
        for line in _lines(path):
            if line.startswith("# "):
                lives.append([])
            else:
                lives[-1].append(_marked_pairs(line, path))
    return lives


def _marked_pairs(line: str, path: Path) -> list[Pair]:
    earlier, *others = line.split("\t")
    pairs = [Pair(earlier, text, relation) for relation, _, text in (each.partition(": ") for each in others)]
    if not (_MARKED.fullmatch(earlier) and all(_MARKED.fullmatch(p.later) and p.relation in RELATIONS for p in pairs)):
        raise ValueError(f"{path.name} has a line that cannot be read: {line}")
    return pairs


def near_misses(life: list[list[Pair]], embed: Callable[[list[str]], np.ndarray]) -> Iterator[Pair]:
    """Each change with the nearest statement of that person which it leaves alone."""
    firsts = [line[0].earlier for line in life]
    changes = [(own, pair.later) for own, line in enumerate(life) for pair in line if pair.relation == "replaces"]
    vectors = embed([parts_of(text)[1] for text in (*firsts, *(later for _, later in changes))])
    for (own, later), cosines in zip(changes, vectors[len(firsts) :] @ vectors[: len(firsts)].T, strict=True):
        cosines[own] = -1
        if cosines.max() >= _NEAR[0]:
            yield Pair(firsts[cosines.argmax()], later, "beside")


def read_needs() -> list[tuple[str, list[str]]]:
    """Each fact, with tasks that need it."""
    rows = (line.split("\t") for path in sorted(_FOLDER.glob("needs/*.tsv")) for line in _lines(path))
    return [(fact, tasks) for fact, *tasks in rows]


def recombined(line: list[Pair], chance: random.Random) -> Iterator[Pair]:
    """A repeat can stand for the first statement, and where all hold together, any can."""
    firsts = [line[0].earlier, *(pair.later for pair in line if pair.relation == "repeats")]
    if all(pair.relation == "beside" for pair in line):
        firsts += [pair.later for pair in line]
    for pair in line:
        yield Pair(chance.choice([first for first in firsts if first != pair.later]), pair.later, pair.relation)


def parts_of(marked: str) -> tuple[str, str, str]:
    """What comes before the statement, the statement, and what comes after."""
    found = _MARKED.fullmatch(marked)
    return (found[1], found[2], found[3]) if found else ("", marked, "")


def varied_messages(messages: list[Message], chance: random.Random) -> Iterator[Message]:
    asides = [each[0][0] for each in messages if len(each) == 1 and len(each[0][0]) < 200 and "\n" not in each[0][0]]
    for message in messages:
        roll, spans = chance.random(), [part for part in message if part[1]]
        if roll < 0.06 and spans:
            message = [chance.choice(spans)]
        elif roll > 0.85:
            message = [*message, (_joint(message[-1][0], chance) + chance.choice(asides), None)]
        elif roll > 0.78:
            aside = chance.choice(asides)
            message = [(aside + _joint(aside, chance), None), *message]
        style = chance.choice([_as_it_is, _as_it_is, _sloppy, _tidy])
        message = [(_mistyped(style(text), chance), tag) for text, tag in message]
        ends_bare = re.search(r"\w\s*$", "".join(text for text, _ in message))
        yield [*message, (".", None)] if style is _tidy and ends_bare else message


def varied_pairs(pairs: list[Pair], chance: random.Random) -> Iterator[Pair]:
    for pair in pairs:
        sides = [pair.earlier, pair.later]
        if pair.relation != "replaces" and chance.random() < 0.15:
            sides.reverse()
        yield Pair(*(chance.choice([_as_it_is, _sloppy, _tidy])(side) for side in sides), pair.relation)
        if pair.relation == "replaces" and chance.random() < 0.3:  # a change, but to something else
            yield Pair(chance.choice(pairs).earlier, pair.later, "beside")


def _joint(before: str, chance: random.Random) -> str:
    return " " if before.rstrip().endswith((".", "?", "!")) else chance.choice([". ", ". also ", "\n", ". oh and "])


def _as_it_is(text: str) -> str:
    return text


def _sloppy(text: str) -> str:
    return re.sub(r"[,.?!;](?=\s|$)|(?<=\w)['’](?=\w)", "", text)


def _tidy(text: str) -> str:
    return _CONTRACTED.sub(r"\g<0>'", text)


def _mistyped(text: str, chance: random.Random) -> str:
    def slip(word: re.Match[str]) -> str:
        at, letters = chance.randrange(1, len(word[0]) - 1), word[0]
        return letters if chance.random() > 0.015 else letters[:at] + letters[at + 1] + letters[at] + letters[at + 2 :]

    return re.sub(r"[a-z]{4,}", slip, text)
