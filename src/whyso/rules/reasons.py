"""Why an item was given to an agent, or was not, in the words that its owner reads."""

from collections.abc import Mapping

from whyso.model.recall import Omission, Silence, Via

SILENCES: dict[Silence, str] = {
    "small_talk": "Nothing recalled: this is small talk.",
    "nothing_relevant": "Nothing in memory bears on this.",
    "already_seen": "Nothing new bears on this.",
    "over_budget": "Nothing fits in that budget.",
}
OMISSIONS: dict[Omission, str] = {
    "nothing_relevant": "nothing is close enough",
    "small_talk": "it is small talk",
    "outdated": "it is outdated",
    "old_answer": "it is an old answer, and this is a task",
    "earlier_request": "it is an earlier request, and this is a task",
    "another_project": "it was said in another project",
    "not_close": "it is not close enough",
    "weaker": "it is much weaker than the best",
    "never_used": "it was given again and again, and never used",
    "said_already": "another line says it",
    "already_seen": "it was given already",
    "over_budget": "there is no room",
}
IN_THE_PROFILE = {
    "rule": "it is a standing instruction of yours",
    "health": "it would do harm if ignored",
    "person": "it says who you are",
    "project": "it is about the work",
    "plan": "it is coming up",
    "pinned": "you pinned it",
}

_BY_SIGNAL = {
    "keyword": "it shares words with the prompt",
    "dense": "it is close in meaning",
    "belief": "it was drawn from words that match",
    "clause": "it is the part of a message that matches",
    "hop": "it is next to a match",
    "situation": "it bears on this kind of task",
    "listed": "the prompt asks for a list of such things",
    "period": "it is from the time that the prompt names",
    "named_speaker": "the prompt names who said it",
    "learned": "it helped with a prompt like this before",
    "newer": "it updates an older match",
}
_BY_EDGE = {
    "SERVED_BY": "it helped with a prompt like this before",
    "SUPERSEDES": "it has replaced something that matches",
    "CONTRADICTS": "it conflicts with something that matches",
    "EVIDENCED_BY": "it says what a match says",
}
_WORTH_A_MENTION = 0.3  # of the strongest signal
_MOST_REASONS = 2


def why_found(signals: Mapping[str, float], via: Via | None) -> str:
    gains = sorted(((gain, name) for name, gain in signals.items() if name in _BY_SIGNAL and gain > 0), reverse=True)
    own = (name for gain, name in gains if gain >= _WORTH_A_MENTION * gains[0][0])
    reasons = [_BY_SIGNAL[name] for name in own if not via or name not in ("hop", "belief", "situation")]
    first, *rest = list(dict.fromkeys([*([_along(via)] if via else []), *reasons]))[:_MOST_REASONS] or [""]
    return " and ".join([first, *(each.removeprefix("it ") for each in rest)]) or "it goes with another line"


def _along(via: Via) -> str:
    if via.edge == "BEARS_ON":
        return f"it {via.reason}"
    return _BY_EDGE.get(via.edge) or f"it is linked to a match ({via.reason})"
