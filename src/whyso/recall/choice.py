"""Which hits deserve a line in the block, and why each of the others stays out."""

from collections.abc import Mapping, Sequence, Set

from whyso.language.prompts import is_a_request
from whyso.model.recall import Omission
from whyso.recall.candidates import Candidate
from whyso.recall.hop import Edge
from whyso.recall.question import Question

# Shares of the best score. A weaker item is more likely to distract than to help.
_FOR_A_HIT, _FOR_A_REPLY, _FOR_AN_ASSOCIATION = 0.38, 0.45, 0.55
_FIRST_FEW, _FOR_THE_FIRST_FEW = 4, 0.27  # an answer often follows the words that match
_LEVEL = 0.75  # a fact is then as likely an answer as the best
_SOMEONE_SAID_SO = ("explicit_reference", "provenance", "model")

# The least match: an item's cosine, in relevant cosines, plus its share of the keywords.
# The less a thing is likely to last, the closer it must be.
_LASTING, _A_REMARK, _AN_ASKING, _AN_ANSWER = 1.1, 1.4, 1.7, 1.9
_FOR_A_TASK, _FOR_A_PROCEDURE = 1.7, 2.0
_LOOKING_BACK, _IN_THE_PERIOD = 0.8, 0.5  # times those
_KEYWORDS_ALONE = 3


class Choice:
    def __init__(
        self,
        hits: Sequence[Candidate],
        found: Mapping[str, Candidate],
        question: Question,
        relevant_cosine: float,
        is_listed: bool,
        is_general: bool,
        trusted: Set[str],
        of_no_use: Mapping[str, Omission],
    ) -> None:
        """`is_listed` says that a list of facts answers the prompt already."""
        self._found = found
        self._question = question
        self._of_no_use = of_no_use
        self._relevant_cosine = relevant_cosine
        self._is_listed = is_listed
        self._is_strict = question.is_a_task or is_listed
        self.left_out: dict[str, Omission] = {hit.id: reason for hit in hits if (reason := self._unfit(hit))}
        fit = [hit for hit in hits if hit.id not in self.left_out]
        # What was used must not push the rest out, or a better answer would never get its chance to be used.
        fit.sort(key=lambda hit: -round(hit.earned, 6))
        best = next((hit for hit in fit if hit.is_direct), None)
        self._best_score = best.earned if best else 0
        for place, hit in enumerate(fit):
            is_level = hit is best or (hit.belief is not None and hit.score >= self._best_score * _LEVEL)
            # With no cosine, the gate has judged its keywords already.
            has_no_cosine = all(each.cosine is None for each in self._with_what_it_stands_for(hit))
            is_the_likeliest_answer = is_level and (has_no_cosine or not (self._is_strict or is_general))
            if hit.score < self._best_score * (_FOR_THE_FIRST_FEW if place < _FIRST_FEW else _FOR_A_HIT):
                self.left_out[hit.id] = "weaker"
            elif not is_the_likeliest_answer and hit.id not in trusted and not self._is_close(hit):
                self.left_out[hit.id] = "not_close"
        # These get a line in any case, and the edge that brought each one tells why.
        self._reached = {hit.id for hit in fit if hit.id not in self.left_out and not hit.is_direct}

    def admits(self, target: Candidate, edge: Edge) -> bool:
        """That two things were said together, or sound alike, is no reason to show one. It must fit the prompt too."""
        # Whatever is said after a question is linked to it, though "anything new?" has little to do with the news.
        is_only_the_turn_before = edge.tier == "provenance" and "f_" in (edge.anchor[:2], edge.target[:2])
        is_stated = edge.tier in _SOMEONE_SAID_SO and not is_only_the_turn_before
        if edge.is_update or is_stated or target.status == "contested" or target.id in self._reached:
            return True
        if self._unfit(target):
            return edge.is_reply and target.small_talk  # "Yes"
        if edge.is_reply or edge.is_well_worn:
            return edge.is_well_worn or target.score >= self._best_score * _FOR_A_REPLY
        return target.score >= self._best_score * _FOR_AN_ASSOCIATION and self._is_close(target)

    def _unfit(self, hit: Candidate) -> Omission | None:
        question = self._question
        if hit.small_talk:
            return "small_talk"
        # A retired fact is mentioned in its successor's line. One that simply ran out is shown with its dates.
        if hit.belief and hit.status == "superseded" and hit.belief.superseded_by:
            return "outdated"
        if hit.is_only_outdated and question.wants_the_latest and not question.period:
            return "outdated"
        if question.is_outside(hit.project):
            return "another_project"
        if hit.id in self._of_no_use:
            return self._of_no_use[hit.id]
        if self._is_listed and question.names_only_a_time:
            return "not_close"
        if self._is_strict and hit.role == "assistant" and not hit.is_annotated:
            return "old_answer"
        return "earlier_request" if (self._is_strict or hit.procedure) and _is_an_asking(hit) else None

    def _is_close(self, hit: Candidate) -> bool:
        """By itself, and not only beside the others."""
        question = self._question
        match = max(map(self._match_of, self._with_what_it_stands_for(hit)))
        if hit.trust is not None:
            return match >= _FOR_A_PROCEDURE
        if self._is_strict:
            return match >= _FOR_A_TASK
        is_from_then = question.is_about(hit.at)
        if question.names(hit.voice[1]) or (is_from_then and question.names_only_a_time):
            return True
        return match >= self._least_for(hit) * (
            _IN_THE_PERIOD if is_from_then else _LOOKING_BACK if question.looks_back else 1
        )

    def _with_what_it_stands_for(self, hit: Candidate) -> list[Candidate]:
        """ "It's bun now" is as close to a prompt as what it replaced is, and no closer."""
        stands_in = hit.via is not None and hit.via.edge in ("SUPERSEDES", "CONTRADICTS")
        return [hit, self._found[hit.via.anchor]] if hit.via and stands_in else [hit]

    def _match_of(self, item: Candidate) -> float:
        if item.cosine is None:
            return item.keyword_share * _KEYWORDS_ALONE
        return item.cosine / self._relevant_cosine + item.keyword_share

    def _least_for(self, hit: Candidate) -> float:
        if hit.role == "assistant" and not (self._question.is_about_the_assistant or hit.is_annotated):
            return _AN_ANSWER
        if hit.role != "user":
            return _LASTING
        return _A_REMARK if hit.claims or not _is_an_asking(hit) else _AN_ASKING


def _is_an_asking(hit: Candidate) -> bool:
    return hit.role == "user" and (is_a_request(hit.text) or hit.text.rstrip().endswith("?"))
