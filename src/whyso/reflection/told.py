"""The record of what agents were told. It is kept with the ledger's recalls, and is pruned and erased as they are."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from whyso.graph.connection import Queries, Row
from whyso.model.recall import Line, Silence
from whyso.model.told import Occasion, Telling, Told, ToldLine, ToldRequest
from whyso.rules.reasons import SILENCES
from whyso.rules.redaction import redact

_LONGEST_TEXT = 400  # of an item that stands in for its line


@dataclass(frozen=True)
class Given:
    occasion: Occasion
    began: datetime  # its words are kept only if nothing has been erased since
    lines: Sequence[Line]
    tokens: int
    agent: str | None
    project: str | None
    silence: Silence | None = None

    def as_stored(self) -> Row:
        names = {"agent": self.agent and redact(self.agent), "project": self.project and redact(self.project)}
        return names | {
            "occasion": self.occasion,
            "began": self.began.isoformat(),
            "silence": self.silence,
            "tokens": self.tokens,
            "told_ids": [" ".join(line.ids) for line in self.lines],
            "told_texts": [line.text for line in self.lines],
            "told_reasons": [line.why for line in self.lines],
        }


def told_in(graph: Queries, request: ToldRequest) -> Told:
    [found] = graph.run("told/latest", longest=_LONGEST_TEXT, **request.model_dump())
    return Told(tellings=list(map(_telling, found["recalls"])), agents=sorted(found["agents"]), total=found["total"])


def _telling(row: Row) -> Telling:
    used, texts = set(row["used"] or ()), row["told_texts"]
    lines = [
        ToldLine(text=text or "(erased)", ids=ids.split(), why=why, was_used=not used.isdisjoint(ids.split()))
        for ids, why, text in zip(row["told_ids"], row["told_reasons"], texts or row["texts_now"], strict=True)
    ]
    silence = None if lines else SILENCES[row["silence"]] if row["silence"] else "Nothing lasting was known yet."
    return Telling(**row | {"lines": lines, "is_exact": bool(texts) or not lines, "silence": silence})
