"""A statement given outright: stored as a memory, and as a fact that quotes it."""

import uuid

from whyso.graph.connection import Graph
from whyso.ingest.capture import Capture, Incoming
from whyso.model.errors import InvalidInputError
from whyso.model.facts import Authority, RememberRequest
from whyso.model.home import Caller
from whyso.model.memories import Message
from whyso.rules.identity import fact_id
from whyso.rules.trust import STARTING_TRUST


def remember(graph: Graph, capture: Capture, request: RememberRequest, caller: Caller) -> tuple[str, str]:
    """The ids of the memory and the fact."""
    source_id = request.id or uuid.uuid4().hex
    authority: Authority = "owner" if caller == "owner" else "assistant"
    message = Message(
        text=request.text,
        id=source_id,
        source="remember",
        session=source_id,
        role="user" if caller == "owner" else "assistant",
    )
    stored = capture.store(request.space, [Incoming(message)], live=True)
    if stored.conflicts:
        raise InvalidInputError("That id was already used for another statement.", "Give a new id, or none.")
    memory = stored.ids[0]
    graph.write(
        request.space,
        lambda transaction: transaction.run(
            "capture/add_fact",
            space=request.space,
            memory=memory,
            id=fact_id(memory),
            authority=authority,
            standing="crystallized" if authority == "owner" else "provisional",
            trust=STARTING_TRUST[authority],
        ),
    )
    return memory, fact_id(memory)
