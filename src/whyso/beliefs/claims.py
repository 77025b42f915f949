"""Making a claim from a memory, and keeping it in the graph."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from datetime import datetime

from whyso.graph.connection import Queries, Row
from whyso.language.assertions import Span
from whyso.language.names import name_key
from whyso.model.facts import Authority, Method
from whyso.model.memories import StoredRole
from whyso.rules.claims import Claim, Meaning
from whyso.rules.identity import digest, entity_id

THE_USER = "User"
_MEANS_THE_USER = frozenset(("user", "the user", "i", "me", "owner"))
_TIMES = ("valid_from", "valid_to", "said_at", "said_before", "due")
_LISTS = (
    "outdates",
    "contradicts",
    "disputes",
    "repeats",
    "compatible",
    "linked_slots",
    "context",
    "rewords",
    "inherits",
)


@dataclass(frozen=True)
class Source:
    """A memory, as the source of claims."""

    id: str
    space: str
    text: str
    role: StoredRole
    speaker: str | None
    source: str
    session: str
    position: str
    at: datetime | None
    valid_to: datetime | None = None
    recorded_at: datetime | None = None
    is_derived: bool = False
    stated_by: Authority | None = None  # it is one statement, on this authority
    trust: float | None = None
    is_misdated: bool = False  # the date that it came with was in the future
    project: str | None = None
    is_live: bool = False  # it has just been said, and the noticer has yet to read it

    @property
    def first_person(self) -> str:
        """Who "I" is."""
        return self.speaker if self.speaker and self.role == "user" else THE_USER


def load_sources(graph: Queries, space: str, ids: Iterable[str]) -> list[Source]:
    rows = graph.run("beliefs/sources", space=space, ids=list(ids))
    for row in rows:
        row |= {key: row[key] and datetime.fromisoformat(row[key]) for key in ("at", "valid_to", "recorded_at")}
    return [Source(**row) for row in rows]


def entity_key(name: str) -> str:
    key = name_key(name)
    return "user" if key in _MEANS_THE_USER else key.removeprefix("the ")


def entity_id_of(space: str, name: str) -> str:
    return entity_id(space, entity_key(name))


def slot_of(subject: str, topic: str) -> str:
    return digest(subject, topic)


def make_claim(
    source: Source, span: Span, entity: str | None, meaning: Meaning, method: Method, authority: Authority | None = None
) -> Claim:
    """Authority follows from who spoke. No `entity` means the speaker."""
    name = entity or source.first_person
    subject = entity_id_of(source.space, name)
    if source.project and meaning.is_about_the_work:  # so that it never shares a slot with another project's
        meaning = replace(meaning, topic=f"{source.project}\n{meaning.topic}")
    # One conversation on one day is one witness, and so are all copies of one written sentence.
    occasion = (source.session if source.source != "remember" else "", source.at and source.at.date().isoformat())
    return Claim(
        **{field.name: getattr(meaning, field.name) for field in fields(Meaning)},
        id=f"c_{digest(source.id, span.start, method, subject, meaning.topic, meaning.value_key, meaning.negated)}",
        slot=slot_of(subject, meaning.topic),
        subject=subject,
        subject_name=THE_USER if entity_key(name) == "user" else name,
        memory=source.id,
        start=span.start,
        end=span.end,
        quote=span.text,
        method=method,
        authority=authority or source.role,
        speaker=entity_id_of(source.space, source.first_person) if source.role == "user" else None,
        witness=digest(span.text) if source.role == "document" else digest(*occasion),
        session=source.session,
        position=source.position,
        said_at=source.at,
        said_in=source.project,
        said_before=source.recorded_at if source.is_misdated else None,
    )


def claim_to_row(claim: Claim) -> Row:
    row = {field.name: getattr(claim, field.name) for field in fields(Claim)}
    return row | {key: row[key] and row[key].isoformat() for key in _TIMES} | {key: list(row[key]) for key in _LISTS}


def claim_from_row(row: Row) -> Claim:
    values: Row = {field.name: row.get(field.name) for field in fields(Claim)}
    values |= {key: values[key] and datetime.fromisoformat(values[key]) for key in _TIMES}
    values |= {key: tuple(values[key] or ()) for key in _LISTS}
    return Claim(**values)
