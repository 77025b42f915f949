"""The front for the agent's tools: each calls the engine, and words its reply for a model."""

from collections.abc import Iterator
from datetime import datetime

from whyso.engine import Engine
from whyso.handoffs.brief import entry_line
from whyso.model.decisions import FeedbackRequest, ForgetRequest
from whyso.model.errors import NotFoundError
from whyso.model.facts import Evidence, Explanation, Fact, RememberRequest, WhyRequest, on_whose_word
from whyso.model.handoffs import Entry, HandOffRequest, PendingRequest
from whyso.model.recall import AgentsQuery, ProfileRequest, Why
from whyso.model.text import MAX_LABEL_CHARS, InSpace, checked
from whyso.model.tools import (
    TOOLS,
    BriefTool,
    FeedbackTool,
    ForgetTool,
    HandOffTool,
    PendingTool,
    ProfileTool,
    RecallTool,
    RememberTool,
    ToolCall,
    ToolResult,
    WhyTool,
)
from whyso.recall.quotes import excerpt
from whyso.rules.framing import framed

_LONGEST_ENTRY = 2000
_MOST_ENTRIES = 30
_LONGEST_QUOTE = 400
_MOST_QUOTES = 5


def call_tool(engine: Engine, request: ToolCall) -> ToolResult:
    """Run one of the agent's tools, always with the agent's authority."""
    return ToolResult(text=_run(engine.as_an_agent(), request))


def _run(engine: Engine, call: ToolCall) -> str:
    if call.name not in TOOLS:
        raise NotFoundError(f"There is no tool called {call.name!r}.", f"There are: {', '.join(TOOLS)}.")
    given = {name: value for name, value in call.arguments.items() if value not in (None, "")}  # models fill in blanks
    match tool := checked(TOOLS[call.name], given):
        case RecallTool():
            place = {"space": call.space, "session": call.session, "project": call.project, "agent": call.agent}
            request = checked(AgentsQuery, place | {"query": tool.query, "as_of": tool.as_of})
            recalled = engine.recall(request)
            return "\n".join([recalled.context or "Nothing in memory bears on this.", *recalled.warnings])
        case RememberTool():
            return _remember(engine, call, tool)
        case WhyTool():
            return _grounds(engine.why(WhyRequest(space=call.space, about=tool.about)))
        case FeedbackTool():
            key = call.session or call.key  # an agent's opinion counts once in a conversation
            key = key and f"{key[: MAX_LABEL_CHARS - 6]} {tool.helpful}"
            engine.feedback(FeedbackRequest(space=call.space, id=tool.id, helpful=tool.helpful, key=key))
            return "Noted."
        case HandOffTool():
            engine.require_the_record(call.project)
            fields = tool.model_dump() | {"space": call.space, "id": call.key, "by": call.agent}
            return f"Stored.\n{entry_line(engine.hand_off(checked(HandOffRequest, fields)))}"
        case PendingTool():
            return _listed(engine.pending(PendingRequest(space=call.space, assignee=tool.assignee)).entries)
        case ProfileTool():  # with no session, since nobody tells us when the agent has lost it again
            place = {"space": call.space, "conversation": call.session, "agent": call.agent}
            profile = engine.profile(checked(ProfileRequest, place | {"project": tool.project or call.project}))
            return profile.context or "Nothing lasting is known yet."
        case BriefTool():
            return engine.brief(InSpace(space=call.space)).context or "Nothing is open, and nothing was decided lately."
        case _:
            assert isinstance(tool, ForgetTool)
            decision = engine.forget(ForgetRequest(space=call.space, id=tool.id))
            return "\n".join(
                ["Forgotten. The owner can undo it.", *(f"Now {f.status}: {_named(f)}" for f in decision.changed)]
            )


def _remember(engine: Engine, call: ToolCall, tool: RememberTool) -> str:
    fields = tool.model_dump() | {"space": call.space, "project": call.project, "id": call.key, "wait": False}
    if not tool.predicate and not tool.value:  # a subject alone is already in the sentence
        fields |= {"subject": None, "single": False}
    result = engine.remember(checked(RememberRequest, fields))
    lines = [f"Remembered, on the {result.fact.authority}'s word: {_named(result.fact)}"]
    lines += [f"Now {fact.status}: {_named(fact)}" for fact in result.changed]
    lines += [f"Still standing: {_named(fact)}" for fact in result.alike]
    if result.alike:
        lines.append("If this corrects one of those, send it again with that id as `replaces`.")
    if result.fact.status == "contested":
        lines.append("It conflicts with what was believed. Ask the user which is right.")
    return "\n".join(lines + result.warnings)


def _listed(entries: list[Entry]) -> str:
    lines = [entry_line(entry, _LONGEST_ENTRY) for entry in entries[:_MOST_ENTRIES]]
    lines += [f"- And {len(entries) - _MOST_ENTRIES} later ones."] * (len(entries) > _MOST_ENTRIES)
    return framed("entries that are open", lines) if lines else "Nothing is open."


def _grounds(why: Why) -> str:
    lines = [line for belief in why.beliefs for line in _explained(belief)]
    lines += [f'- {_day(m.at)}, {m.role}: "{_inert(m.text)}" [{m.short_id}]' for m in why.memories]
    return framed("the grounds for a belief", lines) if lines else "Nothing in memory bears on this."


def _explained(belief: Explanation) -> Iterator[str]:
    fact = belief.fact
    yield f"- {_named(fact)}: {fact.status}, {fact.standing}, trust {fact.trust:.2f}, {on_whose_word(fact)}"
    yield from (f"  because {_quoted(each)}" for each in belief.evidence[-_MOST_QUOTES:] if not each.inferred_from)
    yield from (f'  inferred from "{_inert(each.text)}" [{each.short_id}]' for each in belief.inferred_from)
    yield from (f"  it replaced {_named(old)} on {_day(old.valid_to)}" for old in belief.replaced)
    if belief.replaced_by:
        yield f"  it was replaced by {_named(belief.replaced_by)}"
    for rival in belief.contradicted_by:
        yield f"  against it, {_named(rival.fact)}, because {_quoted(rival.evidence[-1])}"


def _quoted(evidence: Evidence) -> str:
    who = _inert(evidence.session if evidence.role == "document" else evidence.speaker or evidence.authority)
    return f'on {_day(evidence.at)} {who} said "{_inert(evidence.quote)}" [{evidence.short_id}]'


def _named(fact: Fact) -> str:
    return f'"{_inert(fact.text)}" [{fact.short_id}]'


def _inert(text: str) -> str:
    return excerpt(text, _LONGEST_QUOTE)


def _day(moment: datetime | None) -> str:
    return moment.date().isoformat() if moment else "an unknown day"
