"""Taking what was erased out of a page that a person has edited, and nothing else of theirs."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from whyso.ingest.importers.front_matter import split_front_matter
from whyso.rules.wording import Words
from whyso.wiki.folder import File
from whyso.wiki.sentences import Sentence, cited_in, key_of, keys_in, sentences_in
from whyso.wiki.subject_pages import BY_A_MODEL

_PAGE_LINK = re.compile(r"\[\[((?:entities|concepts|connections|qa)/[^\[\]|#\\]+)")


@dataclass
class Scrubber:
    """It knows what is left after an erasure."""

    memories: Collection[str]  # the starts of their ids, as pages cite them
    fresh: Mapping[str, File]  # the wiki as it would be written now
    ours: set[str]  # the keys of what whyso had written
    words: Words | None

    def scrubbed(self, file: File, erased_edits: set[str]) -> str | None:
        """None if nothing is left of the page or of the person."""
        lines, sentences = file.text.split("\n"), list(sentences_in(file.text))
        if not self._is_affected(file) and not erased_edits:
            return file.text
        kept: dict[int, str] = dict(enumerate(lines))
        for span, paragraph in ((span, list(group)) for span, group in groupby(sentences, lambda each: each.lines)):
            if doomed := [each for each in paragraph if each.key in erased_edits or self._is_gone(each, file)]:
                theirs = [each.text for each in paragraph if each not in doomed and self._is_theirs(each, file)]
                kept = {number: line for number, line in kept.items() if number not in span}
                kept |= {span[0]: f"\n{' '.join(theirs)}\n"} if theirs else {}
        text = "\n".join(line for _, line in sorted(kept.items()) if not self._has_the_words(line))
        is_theirs = any(key_of(line) not in self.ours for line in split_front_matter(text).body.split("\n") if line)
        is_bare = not cited_in(text) and file.path not in self.fresh and file.checksum is not None
        return None if is_bare and not is_theirs else text

    @cached_property
    def _current(self) -> set[str]:
        return {key for file in self.fresh.values() for key in keys_in(file.text)}

    def _is_affected(self, file: File) -> bool:
        fresh = self.fresh.get(file.path)
        return (
            any(memory not in self.memories for memory in cited_in(file.text))
            or any(page not in self.fresh for page in _PAGE_LINK.findall(file.text))
            or (BY_A_MODEL in file.text and not (fresh and BY_A_MODEL in fresh.text))
            or self._has_the_words(file.text)
        )

    def _is_gone(self, sentence: Sentence, file: File) -> bool:
        has_lost_a_source = any(memory not in self.memories for memory in sentence.cited)
        is_outdated = sentence.key in self.ours and sentence.key not in self._current
        return (
            self._has_the_words(sentence.text)
            or is_outdated
            or (has_lost_a_source and not self._is_theirs(sentence, file))
        )

    def _is_theirs(self, sentence: Sentence, file: File) -> bool:
        """In a page that has lost its front matter, a line that cites a memory is taken to be ours."""
        return sentence.key not in self.ours and not sentence.is_quoted and bool(file.checksum or not sentence.cited)

    def _has_the_words(self, text: str) -> bool:
        return bool(self.words and self.words.are_in(text.replace("\\", "")))
