"""What only the dashboard shows. It is no part of the public interface."""

from typing import Any

from whyso.beliefs import explanations
from whyso.beliefs.facts import resolve_id
from whyso.beliefs.review import open_reviews
from whyso.engine.access import MethodGroup, for_the_owner
from whyso.handoffs.entries import pending
from whyso.model.decisions import ItemRequest
from whyso.model.text import InSpace
from whyso.recall.citations import citation_of, standing

_DAYS_OF_SPEND = 14
_MOST_LISTED = 50


class Dashboard(MethodGroup):
    @for_the_owner
    def overview(self, request: InSpace) -> dict[str, Any]:
        graph = self.parts.graph
        return {
            "spaces": [row["name"] for row in graph.run("dashboard/spaces")],
            "spend": graph.run("dashboard/spend", days=_DAYS_OF_SPEND),
            "review": open_reviews(self._facts(request.space))[:_MOST_LISTED],
            "pending": pending(graph, request.space, None)[:_MOST_LISTED],
        }

    @for_the_owner
    def item(self, request: ItemRequest) -> dict[str, Any]:
        facts, whole = self._facts(request.space), resolve_id(self.parts.graph, request.space, request.id)
        memories = standing(self.parts.graph, request.space, [whole]) if whole.startswith("m_") else []
        return {
            "id": whole,
            "memory": next(map(citation_of, memories), None),
            "beliefs": [explanations.explain(facts, view) for view in explanations.facts_named(facts, whole)],
            "timeline": explanations.history(facts, whole).facts,
        }

    @for_the_owner
    def neighbourhood(self, request: ItemRequest) -> dict[str, Any]:
        most = {"structural": 12, "associative": 5}
        rows = self.parts.graph.run("dashboard/neighbourhood", space=request.space, id=request.id, **most)
        return rows[0] if rows else {"nodes": [], "edges": []}
