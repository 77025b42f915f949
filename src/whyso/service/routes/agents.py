"""What an agent's host needs besides recall: the profile, and the tools."""

from fastapi import APIRouter

from whyso.model.recall import Profile, ProfileRequest
from whyso.model.tools import ToolCall, ToolResult
from whyso.service.agent_tools import call_tool
from whyso.service.routes import EngineOf

router = APIRouter()


@router.post("/profile")
def profile(request: ProfileRequest, engine: EngineOf) -> Profile:
    """A short block of the user's established facts, for a conversation's first turn."""
    return engine.profiles.get(request.space, request.seen)


@router.post("/tools/call")
def call(request: ToolCall, engine: EngineOf) -> ToolResult:
    """Run one of the agent's tools, always with the agent's authority."""
    engine.spool.catch_up()
    return ToolResult(text=call_tool(engine, request))
