"""What has been added to a page. Any program can write there, so each sentence is a proposal to the owner."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from whyso.beliefs.claims import THE_USER
from whyso.graph.connection import Graph
from whyso.imports.findings import by_the_owner
from whyso.imports.formats.markdown import split_front_matter
from whyso.ingest.capture import Incoming
from whyso.language.statements import explicit
from whyso.model.memories import Message
from whyso.model.text import MAX_LABEL_CHARS, MAX_TEXT_CHARS, repair
from whyso.model.times import utc_now
from whyso.wiki.folder import File
from whyso.wiki.sentences import sentences_in

_SOURCE = "wiki-edit"
_SAYS_WHO = re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur|[Uu]ser)\b")


def proposals_in(file: File, ours: set[str], saved_at: float) -> Iterator[Incoming]:
    """A sentence counts once, wherever it is moved. Neither our own words nor a changed quote is the owner's."""
    front = split_front_matter(file.text)
    subject = front.first("title") if front.first("type") == "entity" else THE_USER
    placed = {"source": _SOURCE, "session": f"wiki/{file.path}"[-MAX_LABEL_CHARS:], "at": saved_at}
    for sentence in (each for each in sentences_in(file.text) if each.key not in ours and not each.is_quoted):
        text = repair(_about(subject, sentence.text))[:MAX_TEXT_CHARS]
        message = Message.model_validate({"text": text, "id": sentence.key, **placed})
        yield replace(by_the_owner(message), properties={"is_unapproved": True})


def held(graph: Graph, space: str, keys: Iterable[str]) -> set[str]:
    return {row["key"] for row in graph.run("wiki/edits", space=space, source=_SOURCE, keys=list(keys))}


def _about(subject: str, text: str) -> str:
    """On Mara's page, "Lives in Madrid" is not about the user."""
    if subject == THE_USER or subject.casefold() in text.casefold() or _SAYS_WHO.search(text):
        return text
    predicate = re.sub(r"^(?:he|she|it) ", "", text[:1].lower() + text[1:])
    is_a_sentence = explicit.by_rule(f"{subject} {predicate}", utc_now(), only_if_sure=True)
    return f"{subject} {predicate}" if is_a_sentence else f"On {subject} — {text}"
