"""Records that are stored already, although under another key."""

from whyso.graph.connection import Graph
from whyso.ingest.capture import Capture
from whyso.ingest.importers.findings import Record
from whyso.rules.identity import session_id


class Copies:
    """For one space, and one import."""

    def __init__(self, graph: Graph, capture: Capture, space: str, include_erased: bool) -> None:
        self.erased = 0
        self._graph = graph
        self._capture = capture
        self._space = space
        self._include_erased = include_erased
        self._unique_ids: set[str | None] = set()

    def without(self, records: list[Record]) -> list[Record]:
        return self._without_live_copies(self._without_repeated_ids(records))

    def _without_repeated_ids(self, records: list[Record]) -> list[Record]:
        keys = [r.incoming.message.model_dump(include={"source", "session", "id"}) for r in records if r.has_unique_id]
        if keys:
            known = self._graph.run("capture/known_source_ids", space=self._space, messages=keys)
            self._unique_ids.update(row["id"] for row in known)
        kept = []
        for record in records:
            if not record.has_unique_id or record.incoming.message.id not in self._unique_ids:
                kept.append(record)
            if record.has_unique_id:
                self._unique_ids.add(record.incoming.message.id)
        return kept

    def _without_live_copies(self, records: list[Record]) -> list[Record]:
        wanted = []
        for place, record in enumerate(records):
            message = record.incoming.message
            if copy := record.live_copy:
                session = session_id(self._space, message.source or "", message.session or "")
                wording = self._capture.wording(self._space, record.incoming)
                where = {"session_id": session if copy.kind == "turn" else None, "own_ids": copy.own_ids}
                forms_of = self._capture.seal.forms_of
                sealed = {
                    "wordings": forms_of(wording),
                    "session_ids": forms_of(session) if where["session_id"] else None,
                }
                wanted.append({"place": place, "wording": wording, "role": message.role, **where, **sealed})
        rows = self._graph.run("capture/known_wordings", memories=wanted) if wanted else []
        erased = set() if self._include_erased else {row["place"] for row in rows if row["is_erased"]}
        self.erased += len(erased)
        known = erased | {row["place"] for row in rows if row["is_stored"]}
        return [record for place, record in enumerate(records) if place not in known]
