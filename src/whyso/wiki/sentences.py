"""A page as sentences, without its markup, so that reformatting it says nothing new."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from whyso.imports.formats.markdown import items, read_markup, split_front_matter, without_comments
from whyso.rules.identity import digest
from whyso.wiki.markdown import unescape

_SOURCE = re.compile(r"\[\[[^\[\]]*#\^m-[^\[\]]*\]\]| \^m-[0-9a-f]+")
_CITED = re.compile(r"[ #]\^m-([0-9a-f]{10})\b")
_CALLOUT = re.compile(r"\[!\w+\] \w+(?: of date)?")
_PARTS = re.compile(r"\0| · | \| |<br>")
_SENTENCE_END = re.compile(r"(?<=[.!?。])[”\"]?\s+(?=[^a-z])")


@dataclass(frozen=True)
class Sentence:
    text: str
    lines: range  # of its paragraph, counted from 0
    cited: frozenset[str]  # by that paragraph
    is_quoted: bool  # it is shown as what someone once said

    @property
    def key(self) -> str:
        return key_of(self.text)


def sentences_in(page: str) -> Iterator[Sentence]:
    for item in items(without_comments(split_front_matter(page).body)):
        lines, cited = range(item.line - 1, item.line + item.text.count("\n")), cited_in(item.text)
        plain = " ".join(read_markup(_CALLOUT.sub("\0", _SOURCE.sub("\0", item.text))).text.split())
        for part in _PARTS.split(re.sub(r"(?<!\\)(?:\*\*?|~~)", "", plain)):
            is_quoted = bool(cited) and "“" in part and part.rstrip().endswith("”")
            texts = (unescape(each).strip(" “”") for each in _SENTENCE_END.split(part))
            yield from (Sentence(text, lines, cited, is_quoted) for text in texts if re.search(r"[^\W_]", text))


def cited_in(text: str) -> frozenset[str]:
    """The starts of the ids of memories."""
    return frozenset(f"m_{digits}" for digits in _CITED.findall(text))


def keys_in(page: str) -> set[str]:
    """Of each sentence and each line."""
    return {sentence.key for sentence in sentences_in(page)} | set(map(key_of, page.split("\n")))


def key_of(text: str) -> str:
    return digest(re.findall(r"[^\W_]+", text.casefold()))[:12]
