"""An archive's records without what has been erased since. Facts that this unsettles are settled after a restore."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from whyso.graph.connection import Row
from whyso.rules.erasure import Seal, Words
from whyso.rules.traces import without_traces

_HOLD_WORDS: tuple[str, ...] = ("text", "metadata", "speaker", "session", "source", "source_id", "name", "project")
_HOLD_WORDS += ("conversation", "written_in")
_NAME_AN_OWNER = ("id", "target", "first", "second")  # on a receipt, they may be lists or counts


@dataclass
class Erasure:
    """What is to go from one space. An archive may hold memories that no tombstone knows, so words count too."""

    tombstones: list[Row]
    words: Words | None = None
    session: str | None = None
    everything: bool = False


@dataclass
class _Space:
    """Only ids and hashes are held, so that an archive need not fit in memory."""

    erasure: Erasure
    seal: Seal
    gone: set[str] = field(default_factory=set)
    memories: dict[str, Row] = field(default_factory=dict)
    claims: list[Row] = field(default_factory=list)
    facts: dict[str, list[str]] = field(default_factory=dict)  # the claims of each
    edges: dict[str, list[tuple[str, str]]] = field(default_factory=lambda: defaultdict(list))
    holders: set[str] = field(default_factory=set)  # sessions and entities, which go with the last that they hold
    notes: set[str] = field(default_factory=set)  # the sessions that came from files
    sessions: dict[str, str] = field(default_factory=dict)  # of each memory and need, by name
    own_tombstones: set[str] = field(default_factory=set)

    def read(self, record: Row) -> None:
        if "edge" in record:
            if record["edge"] in ("RESTS_ON", "HAS_STEP", "NEXT", "IN_SESSION", "MENTIONS", "ABOUT", "SAME_AS"):
                self.edges[record["edge"]].append((record["from"], record["to"]))
            return
        label, node = record["node"], record["properties"]
        if label in ("Memory", "Thought", "Entity", "Need") and self._is_named(node):
            self.gone.add(node["id"])
        if label in ("Memory", "Need"):
            self.sessions[node["id"]] = node["session"]
        if label == "Memory":
            self.memories[node["id"]] = _part(node, "id", "content", "wording", "session_id", "term_count")
        elif label == "Claim":
            self.claims.append(_part(node, "id", "memory", "context", "slot", "linked_slots"))
        elif label == "Fact":
            self.facts[node["id"]] = node["claims"]
        elif label == "Tombstone":
            self.own_tombstones.update(self.seal.forms_of(node["id"]))
        elif label in ("Session", "Entity"):
            self.holders.add(node["id"])
            self.notes.update([node["id"]] if node.get("origin") else [])

    def decide(self) -> None:
        """The archive's own tombstones have done their work: what they match was kept on purpose."""
        gone, edges = self.gone, self.edges
        self.new_tombstones = [each for each in self.erasure.tombstones if each["id"] not in self.own_tombstones]
        hashes = {each.get(name) for each in self.new_tombstones for name in ("id", "content", "wording")}
        for memory in self.memories.values() if hashes else ():
            sought = self.seal.sought(memory, is_of_a_note=memory["session_id"] in self.notes)
            if hashes.intersection(sought["ids"] + sought["contents"] + sought["wordings"]):
                gone.add(memory["id"])
        gone |= {derived for derived, source in edges["RESTS_ON"] if source in gone}
        lessened = {self.sessions[memory] for memory in gone & self.memories.keys()}
        gone |= {need for need, session in self.sessions.items() if session in lessened and need not in self.memories}
        gone |= {claim["id"] for claim in self.claims if gone.intersection([claim["memory"], *claim["context"]])}
        gone |= {fact for fact, claims in self.facts.items() if gone.intersection(claims)}
        gone |= {step for fact, step in edges["HAS_STEP"] if fact in gone}
        held = {to for kind in ("IN_SESSION", "MENTIONS", "ABOUT") for start, to in edges[kind] if start not in gone}
        for _ in range(2):  # from an alias to its entity, and on to the other aliases
            held |= {end for ends in edges["SAME_AS"] if held.intersection(ends) for end in ends}
        gone |= self.holders - held if gone else set()
        slots = {claim["slot"] for claim in self.claims if claim["id"] not in gone}
        self.living = ({*self.memories, *self.facts, *(claim["id"] for claim in self.claims)} - gone) | slots

    def kept(self, record: Row) -> Iterator[Row]:
        if "edge" in record:
            yield from [record] * self.gone.isdisjoint((record["from"], record["to"]))
            return
        label, node = record["node"], record["properties"]
        if label == "Space":
            yield record | {"properties": self._recounted(node) if self.gone else node}
            yield from ({"node": "Tombstone", "properties": each} for each in self.new_tombstones)
        elif self.gone.isdisjoint(str(node.get(name)) for name in _NAME_AN_OWNER):
            node = {name: value for name, value in node.items() if name != "proposals" or not self.gone}
            yield record | {"properties": without_traces(label, node, self.living, self.seal)}

    def _is_named(self, node: Row) -> bool:
        words, session = self.erasure.words, self.erasure.session
        has_the_words = words and any(words.are_in(node[name]) for name in _HOLD_WORDS if name in node)
        return bool(has_the_words or (session and session in (node.get("session"), node.get("conversation"))))

    def _recounted(self, space: Row) -> Row:
        memories = [each for each in self.memories.values() if each["id"] not in self.gone]
        slots = {slot for c in self.claims if c["id"] in self.gone for slot in (c["slot"], *c["linked_slots"])}
        ends = {end for pair in self.edges["NEXT"] if self.gone.intersection(pair) for end in pair}
        return space | {
            "memories": len(memories),
            "terms": sum(each["term_count"] for each in memories),
            "facts": len(self.facts.keys() - self.gone),
            "unsettled": sorted(slots.union(space.get("unsettled", ())) & self.living),
            "unchained": sorted(ends.union(space.get("unchained", ())) & self.living),
        }


class Remains:
    """It reads the records once to learn what goes. `of` then gives the rest."""

    def __init__(self, records: Iterable[Row], erasures: Mapping[str, Erasure], seal: Seal) -> None:
        self.spaces: list[str] = []
        self._spaces: dict[str, _Space] = {}
        for name, record in _by_space(records):
            if record.get("node") == "Space":
                self.spaces.append(name)
                self._spaces |= {name: _Space(erasures[name], seal)} if name in erasures else {}
            if name in self._spaces:
                self._spaces[name].read(record)
        for space in self._spaces.values():
            space.decide()
        self._emptied = {name for name, space in self._spaces.items() if space.erasure.everything}
        self.spaces = [name for name in self.spaces if name not in self._emptied]
        self.left_out = sum(len(space.gone & space.memories.keys()) for space in self._spaces.values())
        self.is_less = bool(self._emptied) or any(space.gone for space in self._spaces.values())
        self.has_new_tombstones = any(space.new_tombstones for space in self._spaces.values())

    def of(self, records: Iterable[Row]) -> Iterator[Row]:
        for name, record in _by_space(records):
            if name not in self._emptied:
                yield from self._spaces[name].kept(record) if name in self._spaces else [record]


def _by_space(records: Iterable[Row]) -> Iterator[tuple[str, Row]]:
    name = ""
    for record in records:
        name = record["properties"]["space"] if record.get("node") == "Space" else name
        yield name, record


def _part(node: Row, *names: str) -> Row:
    return {name: node[name] for name in names}
