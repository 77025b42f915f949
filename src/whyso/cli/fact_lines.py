"""How facts read in the terminal."""

import textwrap
from collections.abc import Sequence
from datetime import datetime

from whyso.cli.terminal import note, print_table, say
from whyso.model.facts import Citation, Evidence, Explanation, Fact, on_whose_word


def day(moment: datetime | None) -> str:
    return moment.date().isoformat() if moment else "undated"


def named(fact: Fact) -> str:
    return f"{fact.text} [{fact.short_id}]"


def quote_line(at: datetime | None, who: str, quote: str, short_id: str) -> str:
    return f'  {day(at)}, {who}: "{textwrap.shorten(quote, 400, placeholder="…")}" [{short_id}]'


def citation_line(cited: Citation) -> str:
    notes = [cited.status] * (cited.status in ("contested", "superseded") and not cited.note) + [cited.note or ""]
    return quote_line(cited.at, cited.by, cited.text, cited.short_id) + "".join(f" ({each})" for each in notes if each)


def print_facts(facts: Sequence[Fact]) -> None:
    if not facts:
        note("No facts.")
        return
    rows = [
        (f.short_id, _placed(f), f.kind, f.status, f.standing, f"{f.trust:.2f}", f.authority, day(f.valid_from))
        for f in facts
    ]
    print_table(rows, "Id", "Fact", "Kind", "Status", "Standing", "Trust", "Authority", "Since")


def _placed(fact: Fact) -> str:
    return fact.text + f" (in {fact.project})" * bool(fact.project) + f" (for {day(fact.due)})" * bool(fact.due)


def print_changes(facts: Sequence[Fact]) -> None:
    for fact in facts:
        say(f"  {fact.status}, {fact.standing}, trust {fact.trust:.2f}: {named(fact)}")


def print_current_again(facts: Sequence[Fact], is_preview: bool) -> None:
    for fact in facts:
        say(f"{'This would be' if is_preview else 'This is'} current again: {named(fact)}")
    if facts:
        say("Add --retire-earlier to keep it in the past." if is_preview else "If it is not so, `whyso forget` it too.")


def print_explanation(belief: Explanation) -> None:
    fact = belief.fact
    say(named(fact), style="bold")
    say(f"  {fact.status}, {fact.standing}, trust {fact.trust:.2f}, {on_whose_word(fact)}; {_period(fact)}")
    _print_section(
        "Because",
        [_evidence_line(each) for each in belief.evidence if each.method != "model" or not belief.inferred_from],
    )
    _print_section("Inferred from", [citation_line(each) for each in belief.inferred_from])
    _print_section("It replaced", [f"  {named(old)}, {_period(old)}" for old in belief.replaced])
    _print_section("Replaced by", [f"  {named(new)}, {_period(new)}" for new in filter(None, [belief.replaced_by])])
    for rival in belief.contradicted_by:
        _print_section(f"Against it: {named(rival.fact)}", [_evidence_line(evidence) for evidence in rival.evidence])
    _print_section(
        "Changes",
        [
            f"  {step.at.astimezone():%F %T}  {step.reason.replace('_', ' ')} ({step.by}): "
            f"{step.status}, {step.standing}, trust {step.trust:.2f}"
            for step in belief.steps
        ],
    )


def _print_section(heading: str, lines: list[str]) -> None:
    if lines:
        say(heading, style="dim")
        say("\n".join(lines))


def _evidence_line(evidence: Evidence) -> str:
    who = evidence.session if evidence.role == "document" else evidence.speaker or evidence.authority
    return quote_line(evidence.at, who, evidence.quote, evidence.short_id)


def _period(fact: Fact) -> str:
    if fact.valid_to:
        return f"from {day(fact.valid_from)} until {day(fact.valid_to)}"
    return f"since {day(fact.valid_from)}" if fact.valid_from else "undated"
