"""What use has taught, and the owner's say in it."""

from whyso.engine.access import MethodGroup, for_any_token, for_the_owner
from whyso.model.learning import Procedures, Stats, TryRequest, Tuning, TuningRequest, Tunings
from whyso.model.text import InSpace
from whyso.reflection.jobs.procedures import procedures_of
from whyso.reflection.jobs.tune import LEAST_RECALLS, judged_recalls
from whyso.reflection.overrides import tunings_of
from whyso.reflection.stats import stats_of
from whyso.rules.learning import KNOBS


class Learning(MethodGroup):
    @for_any_token
    def stats(self, request: InSpace) -> Stats:
        """How often memory was given, used and missed, and the tokens that it cost, week by week."""
        self.parts.ledger.flush()
        return stats_of(self.parts.graph, request.space)

    @for_any_token
    def procedures(self, request: InSpace) -> Procedures:
        """Those that were learned from tasks that ended well."""
        return procedures_of(self.parts.graph, request.space)

    @for_the_owner
    def tunings(self, request: InSpace) -> Tunings:
        """Every proposal and override of recall's knobs, with its evidence."""
        graph, settings = self.parts.graph, self.parts.overrides.settings_for(request.space)[0]
        return Tunings(
            tunings=tunings_of(graph, request.space),
            knobs={knob: getattr(settings, knob) for knob in KNOBS},
            recalls=len(judged_recalls(graph, request.space)),
            recalls_needed=LEAST_RECALLS,
        )

    @for_the_owner
    def apply_tuning(self, request: TuningRequest) -> Tuning:
        """Test an approved change in half of the space's conversations."""
        return self.parts.overrides.move(request.space, request.token, "testing")

    @for_the_owner
    def try_tuning(self, request: TryRequest) -> Tuning:
        """Test a value of your own in half of the space's conversations."""
        return self.parts.overrides.try_out(request)

    @for_the_owner
    def undo_tuning(self, request: TuningRequest) -> Tuning:
        """End an override, or its test."""
        return self.parts.overrides.move(request.space, request.token, "undone")
