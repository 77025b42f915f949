"""What whyso has brought up by itself in a space, the owner's reactions to it, and whether it may speak again."""

import uuid
from datetime import datetime, timedelta
from typing import Literal, get_args

from whyso.beliefs.decisions import Decisions
from whyso.beliefs.receipts import with_trail, write_receipt
from whyso.graph.connection import Queries, Row
from whyso.model.decisions import Decision
from whyso.model.errors import NotFoundError
from whyso.model.initiative import LOOP_KINDS, REACTIONS, TOKEN_CHARS, ReactRequest, Spoken
from whyso.model.journal import ThoughtKind
from whyso.model.settings import Settings
from whyso.recall.citations import standing
from whyso.reflection.notebook import noted_in, traces_in
from whyso.rules.speaking import Reacted, speaking_at

_REMEMBERED, _LISTED = 1000, 20


class Voice:
    def __init__(self, graph: Queries, space: str, settings: Settings) -> None:
        self._graph, self._space = graph, space
        self.shares = traces_in(graph, space, ["digest", "brief"], _REMEMBERED)
        self._reactions = graph.run("journal/reactions", space=space, reactions=REACTIONS)
        self.gate = speaking_at(
            graph.now(),
            [datetime.fromisoformat(share["at"]) for share in self.shares],
            [Reacted(datetime.fromisoformat(row["at"]), row["kind"], row["reaction"]) for row in self._reactions],
            settings.thought_shares_per_week,
            timedelta(hours=settings.thought_cooldown_hours),
        )

    def speak(self, note: Row, through: Literal["digest", "brief"]) -> None:
        graph, kind = self._graph, _kind_of(note)
        graph.run("journal/share", id=note["id"], now=graph.now().isoformat(), is_kept=kind != "thought")
        details: Row = {"thoughts": 1, "thought": [note["id"], kind], **with_trail([])}  # erasure clears those with one
        write_receipt(graph, self._space, uuid.uuid4().hex, "journal", through, note["sources"], details)

    def spoken(self) -> list[Spoken]:
        reactions = {row["thought"]: row["reaction"] for row in self._reactions}
        notes = self._spoken()[:_LISTED]
        cited = standing(self._graph, self._space, {source for note in notes for source in note["sources"]})
        whole = {each.id for each in cited if not each.is_partly_forgotten}
        return [
            Spoken.model_validate(
                {"token": note["id"][:TOKEN_CHARS], "kind": _kind_of(note), "text": note["text"]}
                | {"at": note["shared_at"], "is_answered": bool(note["is_answered"])}
                | {"reaction": reactions.get(note["id"])}
            )
            for note in notes
            if whole.issuperset(note["sources"])
        ]

    def react(self, request: ReactRequest, decisions: Decisions) -> Decision:
        token = (request.token or "").strip("[] ")
        named = [note for note in self._spoken() if note["id"].startswith(token)]
        if not named or (token and len(named) > 1):
            cause = f"{token} is not the token of exactly one thing that whyso has brought up." if token else None
            raise NotFoundError(cause or "whyso has brought nothing up yet.", "`whyso loops` lists what it has.")
        note = named[0]
        details = {"thought": [note["id"], _kind_of(note)]}
        return decisions.decide(f"react {note['id']}", request.reaction, note["sources"][:1], lambda _: details)

    def _spoken(self) -> list[Row]:
        notes = noted_in(self._graph, self._space, (*LOOP_KINDS, *get_args(ThoughtKind)))
        shared = (note for note in notes if note["shared_at"])
        return sorted(shared, key=lambda note: datetime.fromisoformat(note["shared_at"]), reverse=True)


def _kind_of(note: Row) -> str:
    return str(note["kind"]) if note["kind"] in LOOP_KINDS else "thought"
