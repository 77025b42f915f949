"""Which texts hold the words that an erasure names. Neo4j and Python are given the same pattern."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property

import regex

# Scripts that write no space between words, or join endings to them.
_SCRIPTS = ("Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan")
_UNSPACED = "".join(rf"\p{{Is{script}}}" for script in _SCRIPTS)
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]&&[^{_UNSPACED}ー]]"
_IS_A_LETTER = regex.compile(_LETTER, regex.VERSION1)
_WORD_START = rf"(?:(?<!{_LETTER})|(?<=\\[nrt]))"  # metadata is JSON, in which a line break ends with a letter


@dataclass(frozen=True)
class Words:
    """Whatever their case, spacing or Unicode form."""

    text: str
    inside_words: bool = False

    @property
    def for_neo4j(self) -> str:
        return f"(?isuU).*{self._pattern}.*"

    def are_in(self, text: str) -> bool:
        return regex.search(f"(?iV1){self._pattern}", unicodedata.normalize("NFKC", text)) is not None

    @cached_property
    def _pattern(self) -> str:
        words = unicodedata.normalize("NFKC", self.text).split()
        quoted = r"\s+".join(regex.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", word) for word in words)
        starts, ends = (not self.inside_words and _IS_A_LETTER.match(char) for char in (words[0][0], words[-1][-1]))
        return f"{_WORD_START if starts else ''}{quoted}{f'(?!{_LETTER})' if ends else ''}"


def words_of(containing: str | None, inside_words: bool) -> Words | None:
    return Words(containing, inside_words) if containing else None
