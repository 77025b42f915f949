"""The governor: it replays recorded recalls to propose a change to a knob, and guards the test of an applied one."""

from collections.abc import Callable
from datetime import datetime, timedelta
from statistics import fmean

from whyso.graph.connection import Queries, Row, Transaction
from whyso.model.errors import UnavailableError
from whyso.model.learning import Comparison, KnobName, Tuning, TuningState
from whyso.model.recall import Recalled, RecallRequest
from whyso.model.settings import Settings
from whyso.model.text import checked
from whyso.reflection.overrides import Overrides, proposed, save, tunings_of, with_values
from whyso.reflection.task import Counts, Job, Task
from whyso.rules.learning import KNOBS, errors_above, worth_of

Replay = Callable[[RecallRequest, Settings], Recalled]

LEAST_RECALLS, _MOST_RECALLS = 40, 180
_NEW_FOR_A_REPLAY = 30  # each look at the data is another chance to be fooled
_LEAST_GAIN, _SURE = 0.02, 2.3  # the latter in standard errors
_LEAST_IN_AN_ARM, _ENOUGH_IN_AN_ARM = 10, 50  # conversations
_WORSE = -2
_LONGEST_TEST = timedelta(days=60)


def judged_recalls(graph: Queries, space: str) -> list[Row]:
    """In the order of their needs' hashes, which is as good as random."""
    rows = graph.run("tune/judged", space=space, limit=_MOST_RECALLS)
    return [row["latest"] for row in sorted(rows, key=lambda row: row["need"])]


def tune_job(overrides: Overrides, replay: Replay) -> Job:
    def run(task: Task) -> None:
        tunings = tunings_of(task.graph, task.space)
        trial = _Trial(task, overrides.settings_for(task.space)[0], replay)
        if testing := next((each for each in tunings if each.state == "testing"), None):
            _guard(task, testing, trial)
            overrides.refresh(task.space)
        elif not any(each.state in ("proposed", "approved") for each in tunings):
            trial.run(tunings)

    return Job(run, timedelta(hours=1))


def _guard(task: Task, tuning: Tuning, trial: "_Trial") -> None:
    rows = task.graph.run("tune/conversations", space=task.space, token=tuning.token, since=tuning.at.isoformat())
    old, new = ([row["score"] for row in rows if row["has_the_change"] == arm] for arm in (False, True))
    fewest, is_overdue = min(len(old), len(new)), task.graph.now() - tuning.at > _LONGEST_TEST
    if fewest:
        tuning.test = Comparison(cases=len(rows), before=round(fmean(old), 3), after=round(fmean(new), 3))
    state: TuningState = "testing"
    if fewest >= _LEAST_IN_AN_ARM and errors_above(new, old) <= _WORSE:
        state = "rolled_back"
    elif fewest >= _ENOUGH_IN_AN_ARM or is_overdue:
        is_good = fewest >= _LEAST_IN_AN_ARM and _is_worth_keeping(fmean(new) - fmean(old), trial.gains_since(tuning))
        state = "kept" if is_good else "rolled_back"

    def commit(transaction: Transaction) -> Counts:
        if any(e.token == tuning.token and e.state == "testing" for e in tunings_of(transaction, task.space)):
            save(transaction, task.space, tuning, state, task.by)
            return {} if state == "testing" else {state: 1}
        return {}  # the owner has undone it meanwhile

    task.commit(commit, is_last=True)


def _is_worth_keeping(lead: float, gains: list[float]) -> bool:
    """One half of the conversations can simply be easier, so a replay of the same prompts with both values decides."""
    if len(gains) < _LEAST_IN_AN_ARM:
        return lead >= 0
    return fmean(gains) >= 0 and (lead >= 0 or errors_above(gains) >= _SURE)


class _Trial:
    def __init__(self, task: Task, settings: Settings, replay: Replay) -> None:
        self._task = task
        self._settings = settings
        self._replay = replay

    def run(self, earlier: list[Tuning]) -> None:
        task = self._task
        recalls = judged_recalls(task.graph, task.space)
        new = sum(each["at"] > task.cursors.get("replayed_up_to", "") for each in recalls)
        if len(recalls) < LEAST_RECALLS or new < _NEW_FOR_A_REPLAY:
            return
        # A change that matters stands out at once, and it is the proof that needs many.
        choosing, unseen = recalls[::3], recalls[1::3] + recalls[2::3]
        tuning = self._winner(choosing, unseen, {(each.knob, each.value) for each in earlier})
        task.cursors["replayed_up_to"] = max(each["at"] for each in recalls)

        def commit(transaction: Transaction) -> Counts:
            if tuning:
                save(transaction, task.space, tuning, "proposed", task.by)
            return {"replayed": len(recalls), "proposed": int(tuning is not None)}

        task.commit(commit, is_last=True)

    def gains_since(self, tuning: Tuning) -> list[float]:
        """On the recalls of its test, which it was not chosen on."""
        judged = judged_recalls(self._task.graph, self._task.space)
        recalls = [each for each in judged if datetime.fromisoformat(each["at"]) >= tuning.at]
        before, after = self._worths(recalls, {}), self._worths(recalls, {tuning.knob: tuning.value})
        return [new - old for new, old in zip(after, before, strict=True)]

    def _winner(self, choosing: list[Row], unseen: list[Row], tried: set[tuple[KnobName, float]]) -> Tuning | None:
        """The best change on some recalls, if it also wins on the others. None is proposed twice."""
        now = {knob: getattr(self._settings, knob) for knob in KNOBS}
        near = {name: knob.near(now[name], Settings.model_fields[name].default) for name, knob in KNOBS.items()}
        changes = [(name, value) for name, values in near.items() for value in values if (name, value) not in tried]
        worths = {change: fmean(self._worths(choosing, dict([change]))) for change in changes}
        if not worths or max(worths.values()) < fmean(self._worths(choosing, {})) + _LEAST_GAIN:
            return None
        knob, value = max(worths, key=worths.__getitem__)
        before, after = self._worths(unseen, {}), self._worths(unseen, {knob: value})
        gains = [new - old for new, old in zip(after, before, strict=True)]
        if fmean(gains) < _LEAST_GAIN or errors_above(gains) < _SURE:
            return None
        replay = Comparison(cases=len(unseen), before=round(fmean(before), 3), after=round(fmean(after), 3))
        return proposed(self._task.graph, knob, now[knob], value, replay)

    def _worths(self, recalls: list[Row], values: dict[KnobName, float]) -> list[float]:
        """As of each recall's own moment, so that neither its reply nor what was learned from it can help."""
        self._task.keep_lease()
        settings, worths = with_values(self._settings, values), []
        for each in recalls:
            asked = {
                "space": self._task.space,
                "query": each["text"],
                "project": each["project"],
                "known_at": each["at"],
            }
            recalled = self._replay(checked(RecallRequest, asked), settings)
            if recalled.degraded:
                raise UnavailableError(f"A replay needs all of recall. {recalled.warnings[0]}")
            worths.append(worth_of(each["wanted"], [hit.id for hit in recalled.hits], recalled.cited, recalled.tokens))
        return worths
