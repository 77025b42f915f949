"""What each lane and signal earns: the engine in this process, on the same store, with one switched off at a time."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any
from unittest.mock import patch

from bench.answers import DEPTH, Answer, Answers, percent, print_table, sources_of, update_leads
from bench.datasets import Conversation
from bench.quality import recalls
from bench.simulation import simulation
from whyso.engine.parts import Parts
from whyso.model.home import Home
from whyso.model.recall import RecallRequest
from whyso.model.times import utc_now
from whyso.recall.fusion import Weights
from whyso.recall.search import Search
from whyso.runtime.launcher import stop_service

_TIERS = Weights().by_tier
WITHOUT: dict[str, dict[str, Any]] = {
    "Nothing": {},
    "The keyword lane": {"keyword": 0},
    "The dense lane": {"dense": 0},
    "The speaker's voice": {"in_their_voice": False},
    "The hop": {"hops": False},
    "… along a conversation": {"to_next": 0, "to_reply": 0, "to_previous": 0, "to_second": 0},
    "… along every tier": {"by_tier": {}, "by_any_other_tier": 0},
    "… along shared source": {"by_tier": {**_TIERS, "shared_source": 0}},
    "… along lexical, temporal and vector": {"by_any_other_tier": 0},
    "`newer`": {"newer": 0},
    "`newer`, and the hop along update links": {"newer": 0, "by_tier": {**_TIERS, "update": 0}},
    **{f"`{name}`": {name: 0} for name in ("named_speaker", "period", "session", "opening", "dated", "assistant")},
    "`small_talk` and `asked_before`": {"small_talk": 0, "asked_before": 0},
}


def measure(locomo: Sequence[Conversation], beam: Sequence[Conversation], home: Home) -> None:
    stop_service(home)
    with simulation(home.path) as world:
        world.clock.now = utc_now()
        parts, embedder = world.parts, world.parts.index.embedder()
        run = parts.graph.run
        stored = cache(lambda name, parameters: run(name, **json.loads(parameters)))

        def run_once(name: str, /, **parameters: Any) -> Any:
            is_recalls = name.startswith(("recall/", "facts/"))
            return stored(name, json.dumps(parameters)) if is_recalls else run(name, **parameters)

        with (
            patch.object(parts.graph, "run", run_once),
            patch.object(parts.graph, "start", lambda name, **parameters: partial(run_once, name, **parameters)),
            patch.object(embedder, "embed_query", cache(embedder.embed_query)),
        ):
            header = ["Switched off", "LoCoMo R@10", "… multi-hop", "BEAM R@10", "… update first"]
            rows = ([name, *_row(parts, replace(Weights(), **off), locomo, beam)] for name, off in WITHOUT.items())
            print_table(header, rows)


def _row(parts: Parts, weights: Weights, locomo: Sequence[Conversation], beam: Sequence[Conversation]) -> list[str]:
    answers: Answers = {}
    for each in (*locomo, *beam):
        for question in each.questions:
            request = RecallRequest(space=each.name, query=question.text, limit=DEPTH, budget=0)
            ranking = sources_of(
                Search(parts.graph, parts.index, parts.settings, request, parts.situations, weights).run()
            )
            answers[each.name, question.text] = Answer(ranking, set(), 0, 0)
    leads = [update_leads(update, answers[each.name, update.text].ranking) for each in beam for update in each.updates]
    return [
        percent(recalls(10, locomo, answers)),
        percent(recalls(10, locomo, answers, "multi-hop")),
        percent(recalls(10, beam, answers)),
        f"{sum(leads)} of {len(leads)}",
    ]
