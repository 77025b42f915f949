"""Which of a block's items answer its question, for `why` and `ask`, which lead with one."""

from whyso.language.people import can_answer
from whyso.model.recall import Item, Recalled

_LEAST_BESIDE_ANOTHERS = 0.6  # the score of a fair match in one lane


def answers_in(recalled: Recalled, question: str) -> list[Item]:
    """The best first. Where the best match is about someone else, a weak one must not rise to take its place."""
    shown = {each.id: each for each in (*recalled.hits, *recalled.related) if each.id in recalled.cited}
    least = 0 if all(can_answer(question, hit.text) for hit in recalled.hits) else _LEAST_BESIDE_ANOTHERS
    return [each for each in shown.values() if each.score >= least and can_answer(question, each.text)]
