"""What stands in for an answer where no model writes one: what holds now first, and only the lines that matter."""

import re
from collections.abc import Sequence

from whyso.graph.connection import Graph
from whyso.handoffs.entries import pending
from whyso.language.notes import to_dos_asked_for, to_dos_in
from whyso.language.terms import terms_of
from whyso.model.facts import Citation
from whyso.model.recall import Item
from whyso.recall.candidates import Candidate
from whyso.recall.citations import citation_of, standing
from whyso.wiki.lines import clipped
from whyso.wiki.snapshot import day_of

_MOST_SHOWN = 6
_SHARE_OF_THE_BEST = 0.55
_FOR_A_FACT = 1.3  # it is settled, where a message may have been overtaken
_MOST_NOTES, _MOST_TO_DOS = 500, 50
_LONGEST_LEAD = 300
_LIST_MARK = re.compile(r"^\s*(?:[-*+>]|\d+[.)])\s+")


def strongest(question: str, hits: Sequence[Item], items: Sequence[Candidate]) -> list[Citation]:
    """With both sides of whatever is contested."""
    scores = {hit.id: hit.score for hit in hits}
    least = _SHARE_OF_THE_BEST * max(scores.values(), default=0)
    strong = [each for each in items if each.id in scores and scores[each.id] >= least]
    strong.sort(key=lambda each: (each.status == "superseded", -scores[each.id] * (_FOR_A_FACT if each.belief else 1)))
    restated = {evidence.memory for each in strong for evidence in each.evidence}
    strong = [each for each in strong if each.id not in restated][:_MOST_SHOWN]
    rivals = {rival for each in strong if each.belief for rival in each.belief.contested_by}
    strong += [each for each in items if each.id in rivals and each not in strong]
    return [_cut_to(set(terms_of(question)), each) for each in strong]


def lead_of(citations: Sequence[Citation]) -> str:
    sides = [each for each in citations if each.status == citations[0].status == "contested"] or citations[:1]
    return "These conflict: " * (len(sides) > 1) + " / ".join(map(quoted, sides))


def quoted(cited: Citation) -> str:
    notes = ", ".join(filter(None, [cited.by, day_of(cited.at), cited.note]))
    return f'"{clipped(cited.text, _LONGEST_LEAD)}" ({notes}) [{cited.short_id}]'


def open_to_dos(graph: Graph, space: str, question: str) -> list[Citation]:
    """Of notes and hand-offs, if the question asks for them. Those that have most of its other words, if it has any."""
    if (wanted := to_dos_asked_for(question)) is None:
        return []
    notes = [row["id"] for row in graph.run("wiki/to_dos", space=space, most=_MOST_NOTES)]
    found = []
    for item in standing(graph, space, [*(entry.id for entry in pending(graph, space, None)), *notes[::-1]]):
        cited = citation_of(item)
        of_the_note = set(item.terms).difference(terms_of(item.text))  # its name, its title and its aliases
        for line in [item.text] if item.entry else to_dos_in(item.text):
            found.append((len(wanted & {*terms_of(line), *of_the_note}), cited.model_copy(update={"text": line})))
    best = max([bool(wanted), *(shared for shared, _ in found)])
    return [cited for shared, cited in found if shared == best][:_MOST_TO_DOS]


def _cut_to(asked: set[str], item: Candidate) -> Citation:
    """A part of a note is cut to its line that has most of the question, unless only its heading has any."""
    cited = citation_of(item)
    lines = [line for line in item.text.split("\n") if not line.startswith("#")] if item.role == "document" else []
    best = max(lines, key=lambda line: len(asked.intersection(terms_of(line))), default="")
    return cited.model_copy(update={"text": _LIST_MARK.sub("", best)}) if asked.intersection(terms_of(best)) else cited
