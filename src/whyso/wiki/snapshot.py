"""All that a wiki is made from, read once."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from whyso.beliefs.claims import entity_id_of
from whyso.beliefs.facts import Facts
from whyso.graph.connection import Graph
from whyso.handoffs.entries import entries
from whyso.imports.formats.notes import names_a_thing
from whyso.model.facts import Citation, Evidence, Fact
from whyso.model.handoffs import Entry
from whyso.recall.candidates import FORGOTTEN, Candidate
from whyso.recall.citations import citation_of, standing
from whyso.rules.redaction import redact

UNDATED = "undated"
_PAGE = 500
_CHARS_KEPT, _CHARS_OF_A_NOTE = 2000, 20_000
_NAMES_ITS_FOLDER = ("readme", "index")


def day_of(moment: datetime | None) -> str:
    return moment.date().isoformat() if moment else UNDATED


@dataclass(frozen=True, slots=True)
class Said:
    citation: Citation
    terms: str = ""
    session: str = ""
    is_quotable: bool = False  # it is neither the assistant's, nor an entry or a bare statement, which show otherwise
    speaker: str | None = None  # the entity of the person who said it
    mentions: frozenset[str] = frozenset()
    is_unread: bool = False  # by the chat model
    project: str | None = None
    is_markdown: bool = False

    @property
    def id(self) -> str:
        return self.citation.id

    @property
    def day(self) -> str:
        return day_of(self.citation.at)


@dataclass(frozen=True)
class Belief:
    fact: Fact
    subject: str | None
    grounds: list[tuple[str, str]]  # each memory that it rests on, and the words quoted from it

    @property
    def is_current(self) -> bool:
        return self.fact.status != "superseded" and not (self.fact.due and self.fact.status == "archived")


@dataclass(frozen=True)
class Note:
    title: str
    parts: list[Said]


@dataclass
class Snapshot:
    space: str
    said: dict[str, Said] = field(default_factory=dict)
    beliefs: dict[str, Belief] = field(default_factory=dict)
    names: dict[str, list[str]] = field(default_factory=dict)  # of each entity; its aliases follow its own
    entries: list[Entry] = field(default_factory=list)
    notes: dict[str, list[Note]] = field(default_factory=dict)  # by the entity that they are named for
    projects: dict[str, str] = field(default_factory=dict)  # the entity of each

    @classmethod
    def of(cls, graph: Graph, space: str) -> "Snapshot":
        snapshot, rows = cls(space), graph.run("wiki/entities", space=space)
        canonical = {row["id"]: row["canonical"] for row in rows}
        for row in sorted(rows, key=lambda row: row["id"] != row["canonical"]):
            snapshot.names.setdefault(row["canonical"], []).append(row["name"])
        entry_ids, notes = [], graph.run("wiki/notes", space=space)
        in_notes = {part for note in notes for part, _ in note["parts"]}
        for page in _pages(graph, space, "memories"):
            extras = {memory: rest for memory, *rest in page}
            for memory in standing(graph, space, extras):
                snapshot._add_memory(memory, canonical, memory.id in in_notes, *extras[memory.id])
                entry_ids += [memory.id] * bool(memory.entry)
        for page in _pages(graph, space, "facts"):
            snapshot._add_facts(Facts(graph, space), {fact: canonical.get(subject) for fact, subject in page})
        snapshot.entries = entries(graph, space, ids=entry_ids)
        for note in notes:
            snapshot._add_note(Path(note["origin"]), note["parts"], canonical)
        for project in sorted({said.project for said in snapshot.said.values() if said.project}):
            snapshot.projects[project] = snapshot._entity(project, canonical)
        return snapshot

    def contests(self) -> list[list[Belief]]:
        sides = {
            tuple(sorted({each.fact.id, *each.fact.contested_by} & self.beliefs.keys()))
            for each in self.beliefs.values()
            if each.fact.contested_by
        }
        return [sorted((self.beliefs[fact] for fact in ids), key=when_true) for ids in sorted(sides)]

    def _entity(self, name: str, canonical: dict[str, str]) -> str:
        entity = entity_id_of(self.space, name)
        self.names.setdefault(entity := canonical.get(entity, entity), [name])
        return entity

    def _add_note(self, path: Path, stored: list[list[str]], canonical: dict[str, str]) -> None:
        name = redact(path.parent.name if path.stem.lower() in _NAMES_ITS_FOLDER else path.stem)
        if names_a_thing(name) and (parts := [self.said[part] for part, _ in stored if part in self.said]):
            heading = parts[0].citation.text.partition("\n")[0].removeprefix("# ")
            is_the_same = _letters(heading) == _letters(name)  # a file cannot be called "AC/DC"
            title = json.loads(stored[0][1] or "{}").get("title") or (
                heading if is_the_same and parts[0].citation.text.startswith("# ") else name
            )
            self.notes.setdefault(self._entity(name, canonical), []).append(Note(title, parts))

    def _add_memory(
        self,
        memory: Candidate,
        canonical: dict[str, str],
        is_markdown: bool,
        is_a_statement: bool,
        is_unread: bool,
        mentions: list[str],
    ) -> None:
        speaker = self._entity(memory.speaker or "User", canonical) if memory.role == "user" else None
        mentioned = {canonical[entity] for entity in mentions if entity in canonical}
        if FORGOTTEN in memory.text:
            mentioned = {entity for entity in mentioned if any(name in memory.text for name in self.names[entity])}
        self.said[memory.id] = Said(
            citation_of(memory).model_copy(
                update={"text": memory.text[: _CHARS_OF_A_NOTE if is_markdown else _CHARS_KEPT]}
            ),
            " ".join(dict.fromkeys(memory.terms)),
            memory.session_id or "",
            memory.role != "assistant" and not memory.entry and not is_a_statement,
            speaker,
            frozenset(mentioned),
            bool(is_unread),
            memory.project,
            is_markdown,
        )

    def _add_facts(self, facts: Facts, subjects: dict[str, str | None]) -> None:
        for view in (view for view in facts.load(subjects) if view.state.status != "retracted"):
            derived = [each.memory for each in view.evidence if each.inferred_from]
            cited = facts.graph.run("derived/cited", ids=derived) if derived else []
            grounds = [(row["id"], "") for row in cited if row["id"] in self.said]
            grounds += [self._ground(each) for each in view.evidence if not each.inferred_from]
            self.beliefs[view.id] = Belief(facts.record(view), subjects[view.id], grounds)

    def _ground(self, evidence: Evidence) -> tuple[str, str]:
        """Recall leaves out a memory whose time has run out, but it is still why something was believed."""
        by = evidence.speaker or evidence.role
        ended = Citation(id=evidence.memory, text=evidence.quote, status="superseded", at=evidence.at, by=by)
        self.said.setdefault(evidence.memory, Said(ended))
        return evidence.memory, evidence.quote


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def when_true(belief: Belief) -> tuple[float, str]:
    start = belief.fact.valid_from
    return start.timestamp() if start else float("-inf"), belief.fact.id


def _pages(graph: Graph, space: str, kind: str) -> Iterator[list[list[Any]]]:
    after = 0
    while (page := graph.run(f"wiki/{kind}", space=space, after=after, limit=_PAGE)[0])["last"]:
        after = page["last"]
        yield page[kind]
