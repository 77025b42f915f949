"""Erasure in the files that whyso has written. An edited page loses what was erased, and nothing else."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path

from whyso.imports.formats.markdown import split_front_matter
from whyso.model.decisions import EraseRequest
from whyso.model.errors import WhysoError
from whyso.model.home import write_private
from whyso.rules.erasure import Words, words_of
from whyso.wiki import edits
from whyso.wiki.compilation import Compilation, Wikis, naming_the_folder
from whyso.wiki.folder import File
from whyso.wiki.markdown import as_cited
from whyso.wiki.sentences import Sentence, cited_in, key_of, keys_in, sentences_in
from whyso.wiki.skills import erase_skills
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
        text = "\n".join(line for _, line in sorted(kept.items()) if not self._is_gone_as_a_line(line))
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

    def _is_gone_as_a_line(self, line: str) -> bool:
        """A note's headings and code are in no sentence."""
        is_outdated = line.startswith(">") and key_of(line) in self.ours and key_of(line) not in self._current
        return is_outdated or self._has_the_words(line)

    def _is_theirs(self, sentence: Sentence, file: File) -> bool:
        """In a page that has lost its front matter, a line that cites a memory is taken to be ours."""
        return sentence.key not in self.ours and not sentence.is_quoted and bool(file.checksum or not sentence.cited)

    def _has_the_words(self, text: str) -> bool:
        return bool(self.words and self.words.are_in(text.replace("\\", "")))


@contextmanager
def reaching_files(wikis: Wikis, request: EraseRequest) -> Iterator[list[str]]:
    """Around an erasure in the graph; it gives warnings. Edits are imported first, so that they are erased too."""
    warnings: list[str] = []
    with ExitStack() as locks:
        wikis.erasure_waits.set()
        locks.callback(wikis.erasure_waits.clear)
        compilations = []
        for path in _folders(wikis, request.space, warnings):
            with _warning_of_failure(path, warnings):
                locks.enter_context((compilation := Compilation(wikis, request.space, path)).folder.locked(wait=True))
                compilation.import_edits()
                keys = {
                    key for file in compilation.folder.files().values() if file.is_edited for key in keys_in(file.text)
                }
                compilations.append((compilation, edits.held(wikis.graph, request.space, keys)))
        yield warnings
        for compilation, edits_before in compilations:
            with _warning_of_failure(compilation.folder.path, warnings):
                warnings += _scrub(wikis, compilation, request, edits_before)
    warnings += erase_skills(wikis.graph, wikis.outputs, request.space)


def _folders(wikis: Wikis, space: str, warnings: list[str]) -> list[Path]:
    folders = sorted(map(Path, wikis.outputs.read().wikis.get(space, [])))
    missing = [path for path in folders if not path.is_dir()]
    warnings += [f"The wiki in {path} is gone. If you moved it, compile into it, and erase again." for path in missing]
    with wikis.outputs.changing() as written:
        if missing:
            written.wikis[space] = [each for each in written.wikis[space] if Path(each) not in missing]
    return [path for path in folders if path not in missing]


@contextmanager
def _warning_of_failure(path: Path, warnings: list[str]) -> Iterator[None]:
    try:
        with naming_the_folder(path):
            yield
    except WhysoError as error:
        warnings.append(f"The wiki in {path} may still hold it; erase again. {error}")


def _scrub(wikis: Wikis, compilation: Compilation, request: EraseRequest, edits_before: set[str]) -> list[str]:
    folder, outline, warnings = compilation.folder, compilation.outline(), []
    ours = folder.keys()  # before any page is written again
    fresh = compilation.write_pages(outline)
    erased_edits = edits_before - edits.held(wikis.graph, request.space, edits_before)
    ours -= edits_before  # although our pages may have come to quote them
    words = words_of(request.containing, request.inside_words)
    scrubber = Scrubber({as_cited(memory) for memory in outline.snapshot.said}, fresh, ours, words)
    for file in (file for file in folder.files().values() if file.is_the_persons_now):
        if (text := scrubber.scrubbed(file, erased_edits & keys_in(file.text))) is None:
            folder.remove(file)
        elif text != file.text:
            write_private(folder.path / f"{file.path}.md", text)
            if file.checksum:
                folder.keep_keys(file, ours & keys_in(text))
            if file.path not in fresh and file.path.startswith(("entities/", "concepts/", "connections/", "qa/")):
                warnings.append(f"{folder.path / file.path}.md was edited, so it stays, with its name.")
    folder.tidy(folder.files())
    return warnings
