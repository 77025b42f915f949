"""What only the dashboard shows. It is no part of the public interface."""

from typing import Any

from whyso.beliefs import explanations
from whyso.beliefs.facts import resolve_id
from whyso.engine.access import for_the_owner
from whyso.engine.memories import Memories
from whyso.graph.connection import Row
from whyso.handoffs.entries import pending
from whyso.model.decisions import ItemRequest
from whyso.model.recall import RecallRequest
from whyso.model.text import InSpace
from whyso.rules.reasons import OMISSIONS, SILENCES

_DAYS_OF_SPEND = 14
_IN_A_GROUP, _MOST_GROUPS = 5, 20
_MOST_PROJECTS = 500
_MOST_CONVERSATIONS = 5
_LONGEST_TURN, _AROUND_A_QUOTE, _LONGEST_MEMORY = 300, 400, 20_000  # characters


class Dashboard(Memories):
    @for_the_owner
    def overview(self, request: InSpace) -> dict[str, Any]:
        self.parts.spool.catch_up()
        facts = self._facts(request.space)
        groups = facts.graph.run(
            "dashboard/overview", space=request.space, now=facts.moment.isoformat(), each=_IN_A_GROUP
        )
        latest = sorted((each for group in groups for each in group.pop("latest")), reverse=True)[:_IN_A_GROUP]
        facts.load(item for group in groups[:_MOST_GROUPS] for item in group["ids"])
        return {
            "total": sum(group["count"] for group in groups),
            "latest": facts.records(item for _, item in latest),
            "groups": [group | {"facts": facts.records(group["ids"])} for group in groups[:_MOST_GROUPS]],
            "pending": pending(self.parts.graph, request.space, None)[:_MOST_GROUPS],
        }

    @for_the_owner
    def projects(self, request: InSpace) -> list[str]:
        return [r["name"] for r in self.parts.graph.run("dashboard/projects", space=request.space, most=_MOST_PROJECTS)]

    @for_the_owner
    def spend(self) -> dict[str, Any]:
        caps = {"calls": self.parts.settings.llm_daily_calls, "tokens": self.parts.settings.llm_daily_tokens}
        return {"caps": caps, "days": self.parts.graph.run("dashboard/spend", days=_DAYS_OF_SPEND)}

    @for_the_owner
    def item(self, request: ItemRequest) -> dict[str, Any]:
        graph, facts = self.parts.graph, self._facts(request.space)
        whole = resolve_id(graph, request.space, request.id)
        beliefs = [explanations.explain(facts, view) for view in explanations.facts_named(facts, whole)]
        quotes = {whole: ""}
        if whole.startswith("f_"):
            sides = [side for belief in beliefs for side in (belief, *belief.contradicted_by)]
            quotes = {each.memory: each.quote for side in sides for each in side.evidence[-_MOST_CONVERSATIONS:]}
        rows = graph.run("dashboard/conversations", ids=list(quotes), longest=_LONGEST_TURN)
        around = graph.run("dashboard/neighbourhood", space=request.space, id=whole, structural=8, associative=4)
        return {
            "id": whole,
            "beliefs": beliefs,
            "conversations": {row["id"]: _with_the_quote(row, quotes[row["id"]]) for row in rows},
            "timeline": explanations.history(facts, whole).facts,
            "neighbours": around,
        }

    @for_the_owner
    def try_prompt(self, request: RecallRequest) -> dict[str, Any]:
        recalled = self.recall(request.model_copy(update={"record": False}))
        missed = ((hit, recalled.left_out[hit.id]) for hit in recalled.hits if hit.id in recalled.left_out)
        return recalled.model_dump(include={"context", "lines", "tokens", "warnings"}) | {
            "silence": recalled.silence and SILENCES[recalled.silence],
            "left_out": [{"text": h.text[:_LONGEST_TURN], "ids": [h.id], "why": OMISSIONS[why]} for h, why in missed],
        }


def _with_the_quote(turn: Row, quote: str) -> Row:
    """Its text as three parts: what leads up to the quote, the quote, and what follows."""
    text = turn.pop("text")
    before, quoted, after = text.partition(quote) if quote and quote in text else ("", "", text)
    most = _AROUND_A_QUOTE if quote else _LONGEST_MEMORY
    before, after = "… " * (len(before) > most) + before[-most:], after[:most] + " …" * (len(after) > most)
    return turn | {"parts": [before, quoted, after]}
