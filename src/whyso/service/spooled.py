"""The front for what clients have left in the spool. It acts as an agent."""

import logging

from whyso.engine import Engine
from whyso.model.memories import AddRequest
from whyso.model.operations import EndSessionRequest
from whyso.model.spool import Spooled, SpooledEnd, SpooledMessages, SpooledNote, SpooledTool, SpooledUndo
from whyso.service.tools import call_tool

log = logging.getLogger(__name__)


def apply_spooled(engine: Engine, entry: Spooled) -> None:
    match entry:
        case SpooledMessages():
            # A spooled file may hold more messages than a request.
            for warning in engine.add(
                AddRequest.model_construct(space=entry.space, messages=entry.messages, wait=False)
            ).warnings:
                log.warning("%s", warning)
        case SpooledUndo():
            engine.take_back(entry)
        case SpooledEnd():
            engine.end_session(EndSessionRequest(space=entry.space, source=entry.source, session=entry.session))
        case SpooledNote():
            engine.mirror_note(entry)
        case SpooledTool():
            call_tool(engine, entry.call)
