"""What gets a page: entities and projects, the concepts that keep coming up, and pairs that belong together."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from typing import Literal

from whyso.beliefs.claims import THE_USER
from whyso.language.terms import terms_of
from whyso.language.topics import topics_in
from whyso.wiki.markdown import Paths
from whyso.wiki.quotes import Quote, Quoter
from whyso.wiki.snapshot import Belief, Note, Said, Snapshot

Kind = Literal["entity", "concept", "connection", "comparison"]

FEWEST_SOURCES = 2
_LOWER_CASE = re.compile(r"(?<![\w/.@-])[a-z]+\b")
_MOST_ENTITIES = 500
_MOST_CONCEPTS = 200
_MEMORIES_FOR_EACH_CONCEPT = 15
_FEWEST_MENTIONS = 3
_LEAST_SHARE_AS_A_NOUN = 0.3
_MOST_QUOTES = 8
_MOST_NOTES = 3
_FACTS_THAT_SUFFICE = 5
_MOSTLY = 0.7  # a concept that comes up with another this often is part of it
_LEAST_OVERLAP = 0.2  # Dice's coefficient of two subjects' memories
_LEAST_LIFT = 4
_FEWEST_TO_JUDGE_CHANCE = 100
_MOST_CONNECTIONS = 50
_ENTITIES_COMPARED = 5


@dataclass(eq=False)
class Subject:
    kind: Kind
    title: str
    memories: list[Said]
    beliefs: list[Belief] = field(default_factory=list)
    quotes: list[Quote] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    term: str = ""  # of a concept
    own_words: list[Said] = field(default_factory=list)  # of a speaker
    notes: list[Note] = field(default_factory=list)  # that are named for it
    in_the_project: list[Said] = field(default_factory=list)
    parts: tuple["Subject", ...] = ()  # of a pair
    path: str = ""

    @property
    def weight(self) -> int:
        return len(self.memories) + len(self.own_words) + len(self.beliefs) + len(self.note_parts)

    @property
    def note_parts(self) -> list[Said]:
        return [part for note in self.notes for part in note.parts]

    def is_named_in(self, text: str) -> bool:
        if self.term:
            return self.term in terms_of(text)
        return any(_speaks_of(name, text) for name in (self.title, *self.aliases))


def subjects_in(snapshot: Snapshot, quoter: Quoter) -> list[Subject]:
    quotable = [said for said in snapshot.said.values() if said.is_quotable]
    entities = _heaviest(list(_entities(snapshot, quotable, quoter)), _MOST_ENTITIES)
    concepts = _concepts(snapshot, quotable, entities, quoter)
    topics = [each for each in entities + concepts if not each.own_words]
    pairs = _heaviest(list(_connections(topics, len(quotable), quoter)), _MOST_CONNECTIONS) + list(
        _comparisons(entities)
    )
    paths = Paths()
    for subject in sorted(entities + concepts + pairs, key=lambda each: each.title):
        folder = {"entity": "entities", "concept": "concepts"}.get(subject.kind, "connections")
        subject.path = paths.new(folder, subject.title)
    return entities + concepts + pairs


def _entities(snapshot: Snapshot, quotable: list[Said], quoter: Quoter) -> Iterator[Subject]:
    found = _gathered(snapshot, quotable)
    candidates = _heaviest(_without_fragments(list(found.values())), 2 * _MOST_ENTITIES)
    in_lower_case = Counter(word for said in quotable for word in set(_LOWER_CASE.findall(said.citation.text)))
    for entity in candidates:
        is_a_subject = (
            entity.own_words or entity.aliases or entity.notes or entity.in_the_project or by_predicate(entity)
        )
        if not is_a_subject and in_lower_case[entity.title.lower()] > len(entity.memories) / 2:
            continue  # a common noun, which has a capital where it opens a sentence
        spoken = entity.own_words if len(entity.beliefs) < _FACTS_THAT_SUFFICE else []
        of_it = quoter.over_time(entity.memories, _MOST_QUOTES, entity.is_named_in)
        entity.quotes = quoter.over_time(spoken, _MOST_QUOTES) or of_it
        if _has_enough(entity) or (entity.title == THE_USER and entity.beliefs):
            yield entity


def _gathered(snapshot: Snapshot, quotable: list[Said]) -> dict[str, Subject]:
    found = {key: _entity(names, snapshot.notes.get(key, [])) for key, names in snapshot.names.items()}
    of_a_note = {part.id: key for key, entity in found.items() for part in entity.note_parts}
    for said in quotable:
        if said.speaker:
            found[said.speaker].own_words.append(said)
        if said.project:
            found[snapshot.projects[said.project]].in_the_project.append(said)
        for key in said.mentions - {said.speaker, of_a_note.get(said.id)}:
            found[key].memories.append(said)
    for belief in (belief for belief in snapshot.beliefs.values() if belief.subject):
        grounds, fact = [snapshot.said[memory] for memory, _ in belief.grounds], belief.fact
        places = {fact.project, *(said.project for said in grounds if fact.kind == "project")}
        keys = {key for said in grounds for key in said.mentions if found[key].is_named_in(fact.text)}
        keys |= {snapshot.projects[project] for project in places if project in snapshot.projects}
        is_only_of_a_project = fact.project in snapshot.projects and fact.subject == THE_USER
        for key in keys if is_only_of_a_project else keys | {belief.subject or ""}:
            found[key].beliefs.append(belief)
    return found


def _entity(names: list[str], notes: list[Note]) -> Subject:
    title = notes[0].title if len(notes) == 1 and names[0] != THE_USER else names[0]
    aliases = sorted(name for name in names if name.casefold() != title.casefold())
    return Subject("entity", title, [], aliases=aliases, notes=notes[:_MOST_NOTES])


def _without_fragments(entities: list[Subject]) -> list[Subject]:
    """Of "Hartley & Sons" the whole is the thing, and of "Mara & Jonas" the parts. "Boathouse budget" is no thing."""
    named = {name.casefold(): entity for entity in entities for name in (entity.title, *entity.aliases)}
    dropped = set()
    for whole in entities:
        halves = [named.get(half) for half in re.split(" & |/", whole.title.casefold())]
        parts, shared = [half for half in halves if half and half is not whole], {said.id for said in whole.memories}
        apart = [[said for said in part.memories if said.id not in shared] for part in parts]
        if len(parts) > 1 and all(apart) and not whole.notes:
            dropped.add(whole)
            continue
        shared |= {part.id for part in whole.note_parts}
        for part in parts:
            part.memories = [said for said in part.memories if said.id not in shared]
        owner = named.get(whole.title.casefold().rpartition(" ")[0])
        if owner and not (whole.memories or whole.own_words or whole.notes or whole.in_the_project):
            owner.beliefs += [belief for belief in whole.beliefs if belief not in owner.beliefs]
            dropped.add(whole)
    return [entity for entity in entities if entity not in dropped]


def _concepts(snapshot: Snapshot, quotable: list[Said], entities: list[Subject], quoter: Quoter) -> list[Subject]:
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for said in quotable:
        for term, word in topics_in(said.citation.text).items():
            spellings[term][word] += 1
    names = {" ".join(terms_of(name)) for entity in entities for name in (entity.title, *entity.aliases)}
    found = {
        term: Subject("concept", words.most_common(1)[0][0].capitalize(), [], term=term)
        for term, words in spellings.items()
        if words.total() >= FEWEST_SOURCES and term not in names
    }
    for said in quotable:
        for term in found.keys() & said.terms.split():
            found[term].memories.append(said)
    for belief in snapshot.beliefs.values():
        for term in found.keys() & terms_of(belief.fact.text):
            found[term].beliefs.append(belief)
    chosen: list[Subject] = []
    most = min(max(len(quotable) // _MEMORIES_FOR_EACH_CONCEPT, 5), _MOST_CONCEPTS)
    for concept in sorted(
        found.values(), key=lambda each: (-_topicality(each, spellings[each.term].total()), each.term)
    ):
        own = {said.id for said in concept.memories}
        is_rarely_a_noun = spellings[concept.term].total() < _LEAST_SHARE_AS_A_NOUN * len(own)
        if (
            len(chosen) == most
            or not _has_substance(concept)
            or is_rarely_a_noun
            or len(own) < _FEWEST_MENTIONS
            or len({said.session for said in concept.memories}) < 2
        ):
            continue
        if not any(sum(said.id in own for said in other.memories) >= _MOSTLY * len(own) for other in chosen):
            concept.quotes = quoter.over_time(concept.memories, _MOST_QUOTES, concept.is_named_in)
            chosen += [concept] * _has_enough(concept)
    return chosen


def _topicality(concept: Subject, times_a_noun: int) -> float:
    """People dwell on a topic once it has come up, while a mere word is spread evenly."""
    mentions, sessions = len(concept.memories), len({said.session for said in concept.memories})
    return math.sqrt(times_a_noun + len(concept.beliefs)) * mentions / max(sessions, 1)


def _connections(topics: list[Subject], memories: int, quoter: Quoter) -> Iterator[Subject]:
    named: dict[str, list[Subject]] = defaultdict(list)
    for topic in sorted(topics, key=lambda each: each.title):
        for said in topic.memories:
            named[said.id].append(topic)
    together: dict[tuple[Subject, Subject], set[str]] = defaultdict(set)
    for memory, in_it in named.items():
        for pair in combinations(in_it, 2):
            together[pair].add(memory)
    for (first, second), ids in together.items():
        sizes = len(first.memories), len(second.memories)
        by_chance = math.prod(sizes) / max(memories, _FEWEST_TO_JUDGE_CHANCE)
        if len(ids) >= max(_FEWEST_MENTIONS, _LEAST_OVERLAP * sum(sizes) / 2, _LEAST_LIFT * by_chance):
            shared = [said for said in first.memories if said.id in ids]
            quotes = quoter.over_time(shared, _MOST_QUOTES, partial(_names_both, first, second))
            connection = Subject("connection", f"{first.title} and {second.title}", shared, parts=(first, second))
            connection.quotes = quotes
            is_untold = not (first.notes or second.notes)  # whose own page tells how they belong together
            yield from [connection] * (is_untold and len({quote.said.session for quote in quotes}) >= FEWEST_SOURCES)


def _comparisons(entities: list[Subject]) -> Iterator[Subject]:
    for pair in combinations(sorted(entities[:_ENTITIES_COMPARED], key=lambda each: each.title), 2):
        first, second = (by_predicate(each) for each in pair)
        if len(shared := first.keys() & second.keys()) >= FEWEST_SOURCES:
            beliefs = [belief for side in (first, second) for predicate in sorted(shared) for belief in side[predicate]]
            yield Subject("comparison", f"{pair[0].title} compared with {pair[1].title}", [], beliefs, parts=pair)


def by_predicate(entity: Subject) -> dict[str, list[Belief]]:
    """What is true of it now."""
    names, grouped = {name.casefold() for name in (entity.title, *entity.aliases)}, defaultdict(list)
    for belief in entity.beliefs:
        if belief.is_current and belief.fact.subject.casefold() in names and belief.fact.predicate not in (None, "did"):
            grouped[str(belief.fact.predicate)].append(belief)
    return grouped


def _heaviest(subjects: list[Subject], most: int) -> list[Subject]:
    return sorted(subjects, key=lambda each: (-each.weight, each.title))[:most]


def _has_enough(subject: Subject) -> bool:
    """A link in a note counts, though the words around it may not be worth quoting."""
    memories = {quote.said.id for quote in subject.quotes} | {m for each in subject.beliefs for m, _ in each.grounds}
    memories |= {said.id for said in subject.memories if said.is_markdown}
    own = {part.id for part in subject.note_parts}
    return len(memories - own) + bool(own) >= FEWEST_SOURCES


def _has_substance(concept: Subject) -> bool:
    """A word that was only used in passing would give a page of chat."""
    in_notes = sum(said.is_markdown for said in concept.memories)
    holds_now = in_notes or any(belief.is_current for belief in concept.beliefs)
    return bool(holds_now) and len(concept.beliefs) + in_notes >= FEWEST_SOURCES


def _names_both(first: Subject, second: Subject, text: str) -> bool:
    return first.is_named_in(text) and second.is_named_in(text)


def _speaks_of(name: str, text: str) -> bool:
    """Rather than to: "Thanks, Mel!" says nothing of Mel."""
    for match in re.finditer(rf"(?i)(?<![a-z0-9]){re.escape(name)}(?![a-z0-9])", text):
        before, after = text[: match.start()], text[match.end() :]
        is_set_off = re.search(r"(?i)(?:^|[,-]|\b(?:hey|hi|hello|thanks|wow|oh|yeah|congrats))\s*$", before)
        is_introduced = re.search(r"(?i)\b(?:my|our) (?:\w+ ){0,2}\w+, $", before)
        if is_introduced or not (is_set_off and re.match(r"\s*(?:[,.!?-]|$)", after)):
            return True
    return False
