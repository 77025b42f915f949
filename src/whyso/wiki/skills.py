"""A procedure that has worked, as a SKILL.md for Hermes or Claude Code."""

import re
from contextlib import suppress
from pathlib import Path

import yaml

from whyso.beliefs.receipts import decided, write_receipt
from whyso.graph.connection import Graph
from whyso.handoffs.entries import entries, entry_named
from whyso.language.terms import fold
from whyso.model.errors import InvalidInputError
from whyso.model.handoffs import Entry, Skill, SkillRequest
from whyso.model.home import write_private
from whyso.model.wiki import GENERATOR
from whyso.rules.identity import digest
from whyso.rules.learning import LEAST_TRUST
from whyso.wiki.outputs import Outputs, WrittenSkill

_LONGEST_NAME = 64
_LONGEST_DESCRIPTION = 60  # newer Hermes takes no longer one


def export_skill(graph: Graph, outputs: Outputs, request: SkillRequest) -> Skill:
    entry = entry_named(graph, request.space, request.id)
    _require_a_success(entry)
    title, _, steps = entry.text.strip().partition("\n")
    title = title.strip("#: ")
    name = re.sub(r"[^a-z0-9]+", "-", fold(title))[:_LONGEST_NAME].strip("-") or f"procedure-{entry.id[2:8]}"
    origin = {"generator": GENERATOR, "source": entry.id}
    front = {"name": name, "description": title[:_LONGEST_DESCRIPTION], "metadata": origin}
    head = yaml.safe_dump(front, allow_unicode=True, sort_keys=False, width=1000)
    text = f"---\n{head}---\n\n# {title}\n\n{steps.strip() or title}\n"
    path = Path(request.path) / name / "SKILL.md"
    with outputs.changing() as written:
        if path.exists() and not _is_as_written(path, written.skills.get(str(path))):
            raise InvalidInputError(f"{path} exists, and is not as whyso wrote it.", "Move it away first.")
        if path.exists() and written.skills[str(path)].entry not in (entry.id, entry.revises):
            raise InvalidInputError(f"{path} came from another procedure.", "Move it away, or revise this one's title.")
        if request.confirm:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                write_private(path, text)
            except OSError as error:
                raise InvalidInputError(f"Cannot write {path}: {error.strerror}.") from error
            written.skills[str(path)] = WrittenSkill(space=request.space, entry=entry.id, checksum=digest(text))
    if request.confirm and not decided(graph, request.space, [key := f"skill {entry.id}"]):
        write_receipt(graph, request.space, key, "owner", "skill_exported", [entry.id])
    return Skill(path=str(path), text=text, written=request.confirm)


def erase_skills(graph: Graph, outputs: Outputs, space: str) -> list[str]:
    """Those whose procedure is gone. Returns warnings."""
    warnings = []
    with outputs.changing() as written:
        own = {path: skill for path, skill in written.skills.items() if skill.space == space}
        left = {entry.id for entry in entries(graph, space, ids=[skill.entry for skill in own.values()])}
        for path, skill in ((Path(path), skill) for path, skill in own.items() if skill.entry not in left):
            del written.skills[str(path)]
            if _is_as_written(path, skill):
                path.unlink()
                with suppress(OSError):  # someone has put other files beside it
                    path.parent.rmdir()
            elif path.exists():
                warnings.append(f"{path} came from what was erased, but has been changed since. Delete it yourself.")
    return warnings


def _require_a_success(entry: Entry) -> None:
    named = entry.short_id
    if entry.type != "procedure":
        raise InvalidInputError(f"{named} is a {entry.type}, and only a procedure becomes a skill.")
    if entry.status == "revised":
        raise InvalidInputError(f"{named} has been revised.", "Export the entry that revises it.")
    if entry.outcome != "success" or (entry.trust or 1) < LEAST_TRUST:
        remedy = f'When it has: whyso handoff resolution "It worked" --resolves {named} --outcome success'
        raise InvalidInputError(f"{named} is not known to have worked the last time that it was used.", remedy)


def _is_as_written(path: Path, skill: WrittenSkill | None) -> bool:
    return bool(skill and path.is_file() and digest(path.read_text("utf-8", errors="replace")) == skill.checksum)
