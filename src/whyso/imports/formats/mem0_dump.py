"""What mem0's `get_all` returns, saved as JSON: from the library, old or new, or a page from the platform."""

import re
from collections.abc import Iterator
from datetime import timedelta

from whyso.hosts.mem0_spaces import MEM0_SCOPES, mem0_space
from whyso.imports.findings import Document, Finding, Notice, Record, Skip, by_a_model
from whyso.imports.formats.json_records import (
    JsonObject,
    JsonStream,
    as_list,
    as_object,
    as_text,
    first_keys,
    lowered,
    numbered_lines,
    object_on,
)
from whyso.imports.source import SourceFile
from whyso.model.errors import InvalidInputError

_SOURCE = "mem0"
_SHAPE = re.compile(r'(?is)(?:\[\s*\{|\{).*?(?<!\\)"memory"\s*:\s*(?:"|null)|\{.{0,500}"results"\s*:\s*\[\s*\]')
_ONE_ON_EACH_LINE = re.compile(r'(?i)\{(?![^\n]*"(?:results|memories)"\s*:)[^\n]*"memory"\s*:[^\n]*\}[ \t]*(?:\n|\Z)')
_DEFAULT_LIMITS = {20: "top_k", 100: "limit"}
_KEPT = (*MEM0_SCOPES, "actor_id", "attributed_to", "expiration_date")
_IN_CAMEL_CASE = {key.replace("_", ""): key for key in (*_KEPT, "created_at", "updated_at")}


def is_a_mem0_dump(opening: str) -> bool:
    return bool(_SHAPE.match(opening)) and not first_keys(opening) & {"text", "content"}


def read_mem0_dump(source: SourceFile) -> Iterator[Finding]:
    wrapper: JsonObject = {}
    count = 0
    for count, record in enumerate(_records(source, wrapper), start=1):
        try:
            yield _memory(source, lowered(object_on(record[1]) if isinstance(record, tuple) else record))
        except InvalidInputError as error:
            line = record[0] if isinstance(record, tuple) else None
            yield source.failure(line, error.message if line else f"record {count:,}: {error.message}")
    yield from [Skip("mem0's graph relations, which repeat its memories")] * len(as_list(wrapper.get("relations")))
    if wrapper.get("next"):
        yield Notice(
            f"{source.name} is partial: one page, with {count:,} of {wrapper.get('count')}. Save the others too."
        )
    elif limit := _DEFAULT_LIMITS.get(count):
        yield Notice(
            f"{source.name} may be partial: {count} is where get_all stops, unless it is given a higher {limit}."
        )


def _records(source: SourceFile, wrapper: JsonObject) -> Iterator[object]:
    with source.open() as file:
        stream = JsonStream(file)
        if _ONE_ON_EACH_LINE.match(source.opening):
            yield from numbered_lines(file)
        elif source.opening.startswith("["):
            yield from stream.array()
        else:
            for key in map(str.lower, stream.keys()):
                if key in ("results", "memories") and stream.next_character() == "[":
                    wrapper["has_records"] = True
                    yield from stream.array()
                else:
                    wrapper[key] = stream.value()
            if not wrapper.get("has_records"):
                raise InvalidInputError("not a list of memories; save what mem0's get_all returns")


def _memory(source: SourceFile, record: JsonObject) -> Finding:
    record = {_IN_CAMEL_CASE.get(key, key): value for key, value in record.items()}
    if "memory" not in record:
        raise InvalidInputError("it has no `memory`")
    if not (text := as_text(record["memory"]).strip()):
        return Skip("empty records")
    own = {key: str(record[key]) for key in _KEPT if record.get(key) not in (None, "")}
    own["role"] = (
        "assistant" if "assistant" in f"{record.get('attributed_to')} {record.get('role')}".lower() else "user"
    )
    scope = next((own[name] for name in MEM0_SCOPES if name in own), None)
    space = source.space_of(mem0_space(own)) if scope and scope not in source.request.owners else None
    key = str(record.get("id") or source.id_for(text, scope)).replace("/", "_")
    is_an_agents = "agent_id" in own and "user_id" not in own
    role, speaker = ("assistant", own["agent_id"]) if is_an_agents else (own["role"], None)
    message = source.message(
        text,
        id=key,
        role=role,
        speaker=own.get("actor_id") or speaker or (own.get("user_id") if space and role == "user" else None),
        at=source.time(record.get("updated_at") or record.get("created_at")),
        metadata={"mem0": own, "metadata": as_object(record.get("metadata"))},  # as whyso's mem0 class keeps them
    )
    last_day = source.time(own.get("expiration_date"))
    incoming = by_a_model(message, valid_to=last_day and last_day + timedelta(days=1))
    name = f"mem0 {message.id}"
    return Document(_SOURCE, name, (name,), (Record(incoming, source.name, None),), space)
