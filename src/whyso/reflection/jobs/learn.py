"""Learning from use: each recall is judged by the reply that followed it, and by what the user said next."""

import logging
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from functools import cache, partial

from whyso.beliefs.facts import Facts
from whyso.graph.connection import Row, Transaction
from whyso.ingest.loop import as_bug, describe, is_permanent
from whyso.language.prompts import is_a_request, only_asks
from whyso.language.replies import Line, corrects, drawn_on, says_again
from whyso.recall.profile import standing_ids
from whyso.reflection.task import Counts, Task
from whyso.rules.decay import day_of
from whyso.rules.identity import digest, space_key
from whyso.rules.learning import DAYS_OF_REST, Service
from whyso.rules.ledger import LineOutcome
from whyso.vectors.store import Scope

log = logging.getLogger(__name__)

_AT_ONCE = 500
_TURNS_READ, _CHARS_READ = 8, 6000
_AWAITED = timedelta(days=1)
_OVERSHOWN = 10  # needs in a row
_SAID_AGAIN, _IF_THEY_SAY_SO = 0.85, 0.5  # cosines
_NEAREST = 12


@dataclass
class _Verdict:
    recall: Row
    state: str
    steps: list[dict[str, LineOutcome]] = field(default_factory=list)  # one for the reply, one for the next turn
    counts: Counter[str] = field(default_factory=Counter)

    def with_outcome(self, outcome: LineOutcome) -> list[str]:
        return [item for step in self.steps for item, its in step.items() if its == outcome]

    @property
    def used(self) -> list[str]:
        return [*self.recall.get("used", ()), *self.with_outcome("used")]


def run(task: Task) -> None:
    bounds = {"cutoff": (task.graph.now() - _AWAITED).isoformat(), "turns": _TURNS_READ, "chars": _CHARS_READ}
    rows = task.graph.run("learn/open", space=task.space, limit=_AT_ONCE, **bounds)
    task.has_more = len(rows) == _AT_ONCE
    judge = _Judge(task)
    verdicts = [verdict for row in rows if (verdict := judge.verdict_or_skip(row)).state != row["recall"]["state"]]
    if verdicts:
        task.commit(partial(_learn, task.space, verdicts), is_last=True)


class _Judge:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._profile = cache(lambda project: self._items(standing_ids(Facts(task.graph, task.space), project)))
        self._counted: set[str] = set()  # a turn follows every recall that was made for the reply before it

    def verdict_or_skip(self, row: Row) -> _Verdict:
        """One that can never be judged is closed, or it would hold up all later ones."""
        try:
            return self.verdict_on(**row)
        except Exception as error:
            if not is_permanent(error):
                raise
            log.warning("A recall could not be judged, and is skipped: %s", describe(error), exc_info=as_bug(error))
            return _Verdict(row["recall"], "closed", counts=Counter(skipped=1))

    def verdict_on(self, recall: Row, since: list[Row], is_old: bool) -> _Verdict:
        verdict = _Verdict(recall, "closed" if is_old else recall["state"])
        first = next((place for place, each in enumerate(since) if each["role"] == "assistant"), len(since))
        follow_up = next((each for each in since[first:] if each["role"] == "user"), None)
        replies = since[first : since.index(follow_up) if follow_up else None]
        if replies and recall["state"] == "asked":
            self._read_the_reply(verdict, " ".join(each["text"] for each in replies if each["status"] != "retracted"))
            verdict.state = "closed" if is_old else "answered"
        if follow_up and not follow_up["is_pending"]:
            self._read_the_follow_up(verdict, follow_up)
            verdict.state = "closed"
        return verdict

    def _read_the_reply(self, verdict: _Verdict, reply: str) -> None:
        """The agent has the profile too, but only the block's lines can be said to have been ignored."""
        recall = verdict.recall
        shown = self._items(recall["lines"])
        order = {item: place for place, item in enumerate(recall["lines"])}
        known = list((self._profile(recall.get("project")) | shown).values())
        known.sort(key=lambda each: order.get(each["id"], len(order)))
        telling = (each for each in known if each["id"].startswith("f_") or not only_asks(each["text"]))
        lines = [Line(each["id"], each["text"], each["at"], each["is_the_assistants"]) for each in telling]
        used = drawn_on(reply, recall["text"], lines)
        verdict.steps.append({item: "used" if item in used else "ignored" for item in (*shown, *used)})
        verdict.counts.update(answered=1, used=bool(used))

    def _read_the_follow_up(self, verdict: _Verdict, said: Row) -> None:
        missed = self._said_before(verdict.recall, said)
        wrong = [item for item in verdict.used if item not in missed] if corrects(said["text"]) else []
        verdict.steps.append({item: "missed" if item in missed else "corrected" for item in (*wrong, *missed)})
        verdict.counts.update(corrected=bool(wrong), missed=bool(missed) and said["id"] not in self._counted)
        self._counted.add(said["id"])

    def _said_before(self, recall: Row, said: Row) -> list[str]:
        """What another conversation had told us already, and the user has now had to say again."""
        asked_at = 1000 * datetime.fromisoformat(recall["at"]).timestamp()

        def known_among(ids: list[str]) -> list[str]:
            items = self._items(ids)
            standing = (items[each] for each in ids if each in items and not items[each]["is_outdated"])
            return [
                e["id"] for e in standing if any(s != recall["session"] and at < asked_at for s, at in e["said_in"])
            ]

        if repeated := known_among(said["facts"]):
            return repeated
        is_said_to_be = says_again(said["text"])
        if not is_said_to_be and (is_a_request(said["text"]) or "?" in said["text"] or len(said["text"].split()) < 4):
            return []
        store, least = self._task.index.store, _IF_THEY_SAY_SO if is_said_to_be else _SAID_AGAIN
        vectors = list(store.vectors_of([said["id"], *said["facts"]]).values())
        found = [m for each in vectors for m in store.search([each], Scope(self._task.space), _NEAREST)[0]]
        return known_among([each.item for each in sorted(found, key=lambda m: -m.cosine) if each.cosine >= least])[:1]

    def _items(self, ids: list[str]) -> dict[str, Row]:
        rows = self._task.graph.run("learn/items", space=self._task.space, ids=ids) if ids else []
        return {row["id"]: row for row in rows}


def _learn(space: str, verdicts: list[_Verdict], transaction: Transaction) -> Counts:
    today, by_day = day_of(transaction.now().timestamp()), defaultdict[str, Counter[str]](Counter)
    for verdict in verdicts:
        _write(transaction, space, verdict, today)
        by_day[verdict.recall["at"][:10]] += verdict.counts
    days = [{"day": day, "counts": {name: int(n) for name, n in each.items()}} for day, each in by_day.items() if each]
    transaction.run("ledger/count", space=space, days=days, edges=[])
    answered = [each for each in verdicts if each.counts["answered"]]
    entries, used = [e for each in answered for e in each.recall["entries"]], [i for v in verdicts for i in v.used]
    transaction.run("learn/finish", space=space, entries=entries, used=used, day=today)
    return sum(by_day.values(), Counter[str]())


def _write(transaction: Transaction, space: str, verdict: _Verdict, today: int) -> None:
    recall = verdict.recall
    need = f"n_{digest(space, recall.get('project'), recall['terms'])}"
    earlier = {row.pop("id"): Service(**row) for row in transaction.run("learn/edges", need=need)}
    is_a_question = only_asks(recall["text"]) and not is_a_request(recall["text"])
    services, gains = dict[str, Service](), Counter[str]()
    for step in verdict.steps:
        for item, outcome in step.items():
            service = services.get(item) or earlier.get(item, Service())
            services[item] = service.after(outcome, "used" in step.values(), is_a_question)
            gains[item] += {"ignored": 0, "corrected": -1}.get(outcome, 1)
    edges = [
        {"id": item, "service": asdict(each) | {"weight": each.weight}, "gain": gains[item]}
        for item, each in services.items()
    ]
    judged: Row = {"state": verdict.state, "need": need, "used": verdict.used}
    judged |= {"corrected": verdict.with_outcome("corrected"), "missed": verdict.with_outcome("missed")}
    judged |= {"is_answered": True} if verdict.counts["answered"] else {}
    bounds = {"space_key": space_key(space), "day": today, "overshown": _OVERSHOWN, "days_of_rest": DAYS_OF_REST}
    transaction.run("learn/write", recall=recall["id"], need=need, outcome=judged, edges=edges, **bounds)
