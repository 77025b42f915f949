"""How facts read in the terminal: the statement first, and then only what is not usual about it."""

import textwrap
from collections.abc import Sequence
from datetime import datetime

from whyso.cli.terminal import note, say, say_wrapped
from whyso.model.facts import Citation, Evidence, Explanation, Fact, on_whose_word

_LONGEST_QUOTE = 400


def day(moment: datetime | None) -> str:
    return moment.date().isoformat() if moment else "undated"


def named(fact: Fact) -> str:
    return f"{fact.text} [{fact.short_id}]"


def print_quote(at: datetime | None, who: str, quote: str, short_id: str, notes: Sequence[str] = ()) -> None:
    about = ", ".join([who, day(at), *filter(None, notes)])
    say_wrapped(f'"{textwrap.shorten(quote, _LONGEST_QUOTE, placeholder="…")}"', f"({about}) [{short_id}]", indent=2)


def print_citation(cited: Citation) -> None:
    status = cited.status if cited.status in ("contested", "superseded") else ""
    print_quote(cited.at, cited.by, cited.text, cited.short_id, [cited.note or status])


def print_fact(fact: Fact, indent: int = 0) -> None:
    notes = [fact.kind] * (fact.kind != "other") + [f"in {fact.project}"] * bool(fact.project)
    notes += [f"for {day(fact.due)}" if fact.due else _period(fact) if fact.valid_to else day(fact.valid_from)]
    notes += [fact.status] * (fact.status != "active") + ["pinned"] * (fact.standing == "permanent")
    notes += [on_whose_word(fact)] * (fact.authority not in ("owner", "user"))
    say_wrapped(fact.text, f"({', '.join(notes)}) [{fact.short_id}]", indent)


def print_facts(facts: Sequence[Fact]) -> None:
    for fact in facts:
        print_fact(fact)
    if not facts:
        note("No facts.")


def print_changes(facts: Sequence[Fact]) -> None:
    for fact in facts:
        say_wrapped(fact.text, f"({_standing(fact)}) [{fact.short_id}]", indent=2)


def print_current_again(facts: Sequence[Fact], is_preview: bool) -> None:
    for fact in facts:
        say_wrapped(f"{'This would be' if is_preview else 'This is'} current again: {named(fact)}")
    if facts:
        say("Add --retire-earlier to keep it in the past." if is_preview else "If it is not so, `whyso forget` it too.")


def print_explanation(belief: Explanation) -> None:
    fact = belief.fact
    say_wrapped(named(fact), style="bold")
    say_wrapped(f"{_standing(fact)}, {on_whose_word(fact)}; {_period(fact)}", indent=2)
    _print_evidence("Because", [each for each in belief.evidence if each.method != "model" or not belief.inferred_from])
    if belief.inferred_from:
        say("Inferred from", "dim")
    for cited in belief.inferred_from:
        print_citation(cited)
    for heading, others in (("It replaced", belief.replaced), ("Replaced by", [*filter(None, [belief.replaced_by])])):
        if others:
            say(heading, "dim")
        for other in others:
            say_wrapped(f"{named(other)}, {_period(other)}", indent=2)
    for rival in belief.contradicted_by:
        _print_evidence(f"Against it: {named(rival.fact)}", rival.evidence)
    say("Changes", "dim")
    for step in belief.steps:
        done = f"{step.at.astimezone():%F %H:%M} {step.reason.replace('_', ' ')} ({step.by})"
        say_wrapped(f"{done}: {step.status}, trust {step.trust:.2f}", indent=2)


def _print_evidence(heading: str, evidence: Sequence[Evidence]) -> None:
    if evidence:
        say_wrapped(heading, style="dim")
    for each in evidence:
        who = each.session if each.role == "document" else each.speaker or each.authority
        print_quote(each.at, who, each.quote, each.short_id)


def _standing(fact: Fact) -> str:
    return f"{fact.status}, {'pinned' if fact.standing == 'permanent' else fact.standing}, trust {fact.trust:.2f}"


def _period(fact: Fact) -> str:
    if fact.valid_to:
        return f"from {day(fact.valid_from)} until {day(fact.valid_to)}"
    return f"since {day(fact.valid_from)}" if fact.valid_from else "undated"
