"""Public benchmark data as native transcripts, with each question's evidence."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dateutil.parser import parse

_BEAM_KINDS = ("information_extraction", "multi_session_reasoning", "temporal_reasoning", "knowledge_update")
_LOCOMO_KINDS = {1: "multi-hop", 2: "temporal", 3: "open domain", 4: "single-hop"}


@dataclass(frozen=True)
class Question:
    text: str
    evidence: frozenset[str]
    category: str
    answer: str = ""


@dataclass(frozen=True)
class TwoSided:
    """A question about something that was said twice: updated, or contradicted."""

    text: str
    first: frozenset[str]
    second: frozenset[str]


@dataclass(frozen=True)
class Conversation:
    name: str
    messages: list[dict[str, Any]]
    questions: list[Question]
    updates: list[TwoSided] = field(default_factory=list)
    contradictions: list[TwoSided] = field(default_factory=list)

    @property
    def prompts(self) -> list[str]:
        return [question.text for question in (*self.questions, *self.contradictions)]


def locomo(data: Path) -> Iterator[Conversation]:
    for sample in json.loads((data / "locomo.json").read_bytes()):
        sessions = sample["conversation"]
        messages = [
            {
                "id": turn["dia_id"],
                "session": session,
                "speaker": turn["speaker"],
                "text": f"{turn['text']} {turn.get('blip_caption', '')}".strip(),
                "at": parse(sessions[f"{session}_date_time"]).isoformat(),
            }
            for session, turns in sessions.items()
            if isinstance(turns, list)
            for turn in turns
        ]
        known = {message["id"] for message in messages}
        questions = []
        for qa in sample["qa"]:
            cited = {f"D{int(a)}:{int(b)}" for a, b in re.findall(r"D:?(\d+):(\d+)", " ".join(qa["evidence"]))}
            if qa["category"] <= 4 and cited & known:
                kind = _LOCOMO_KINDS[qa["category"]]
                questions.append(Question(qa["question"], frozenset(cited & known), kind, str(qa["answer"])))
        yield Conversation(sample["sample_id"], messages, questions)


def beam(data: Path) -> Iterator[Conversation]:
    for chat in sorted((data / "beam").glob("*.chat.json"), key=lambda path: int(path.name.split(".")[0])):
        messages, at = [], None
        for batch in json.loads(chat.read_bytes()):
            for turn in (turn for exchange in batch["turns"] for turn in exchange):
                at = parse(turn["time_anchor"]).isoformat() if turn.get("time_anchor") else at
                text = re.sub(r"\s*->->[^\n]*$", "", turn["content"])
                session = str(batch["batch_number"])
                messages.append(
                    {"id": str(turn["id"]), "session": session, "role": turn["role"], "text": text, "at": at}
                )
        probes = json.loads(chat.with_name(chat.name.replace("chat", "questions")).read_bytes())
        questions = [
            Question(
                probe["question"],
                frozenset(_flatten(probe["source_chat_ids"])),
                kind.replace("_", " "),
                probe["answer"],
            )
            for kind in _BEAM_KINDS
            for probe in probes[kind]
        ]
        updates = _two_sided(probes["knowledge_update"], "original_info", "updated_info")
        contradictions = _two_sided(probes["contradiction_resolution"], "first_statement", "second_statement")
        yield Conversation(f"beam-{chat.name.split('.')[0]}", messages, questions, updates, contradictions)


def memdaily(data: Path) -> Iterator[Conversation]:
    messages, questions = [], []
    for story in json.loads((data / "memdaily" / "01_simple_events.json").read_bytes()):
        tid = story["tid"]
        messages += [
            {"id": f"{tid}-{m['mid']}", "session": str(tid), "text": m["message"]} for m in story["message_list"]
        ]
        questions += [
            Question(q["question"], frozenset(f"{tid}-{step}" for step in q["target_step_id"]), "simple")
            for q in story["question_list"]
        ]
    yield Conversation("memdaily", messages, questions)


def _two_sided(probes: list[dict[str, Any]], *sides: str) -> list[TwoSided]:
    found = [
        TwoSided(probe["question"], *(frozenset(_flatten(probe["source_chat_ids"].get(side, []))) for side in sides))
        for probe in probes
    ]
    return [each for each in found if each.first and each.second]


def _flatten(ids: Any) -> list[str]:
    if isinstance(ids, dict | list):
        return [found for inner in (ids.values() if isinstance(ids, dict) else ids) for found in _flatten(inner)]
    return [str(ids)]


DATA_SETS = {"locomo": locomo, "beam": beam, "memdaily": memdaily}


def as_one_text(message: dict[str, Any]) -> str:
    """For a system that has no field for the speaker."""
    return f"{message['speaker']}: {message['text']}" if message.get("speaker") else str(message["text"])
