"""A noticed fact is a part of its message. The two are ranked as one, and the one that fits the question leads."""

from collections.abc import Iterable, Mapping

from whyso.recall.candidates import Candidate

_LENT = 0.5  # of the way from the message's cosine to the clause's, since short texts match more easily
_OF_THE_KEYWORDS = 0.8
_FOR_THE_OTHER = 0.5


def lend_matches(clauses: Iterable[Candidate], found: Mapping[str, Candidate]) -> None:
    """A remark in passing is lost in the vector of a long message, but not in its own."""
    for clause in sorted(clauses, key=lambda each: (each.cosine or 0, each.keyword_share, each.id)):
        for message in (found[each.memory] for each in clause.evidence if each.memory in found):
            gain = (clause.cosine or 0) - (message.cosine or 0)
            if gain >= 0 and clause.keyword_share >= _OF_THE_KEYWORDS * message.keyword_share:
                message.matched_by = clause.id
            if gain > 0 and message.cosine is not None:
                message.cosine += _LENT * gain


def put_one_first(found: Mapping[str, Candidate]) -> None:
    for message in [each for each in found.values() if each.score > 0]:
        score = message.score
        for clause in (found[claim.fact] for claim in message.claims if claim.fact in found):
            if not clause.is_clause or clause.status == "superseded":
                continue
            is_drawn_from_it = clause.via is not None and clause.via.anchor == message.id
            if clause.id in (message.matched_by, message.restated_by):
                clause.add("belief", max(score - clause.score, 0))
                clause.via = message.via if is_drawn_from_it else clause.via
                message.add("clause", score * _FOR_THE_OTHER - message.score)
            elif is_drawn_from_it:
                clause.add("clause", min(score * _FOR_THE_OTHER - clause.score, 0))
