"""Erasure in the files that whyso has written."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from whyso.model.decisions import EraseRequest
from whyso.model.errors import WhysoError
from whyso.model.home import write_private
from whyso.rules.wording import words_of
from whyso.wiki import edits
from whyso.wiki.compiling import Compilation, Wikis, naming_the_folder
from whyso.wiki.markdown import as_cited
from whyso.wiki.scrubbing import Scrubber
from whyso.wiki.sentences import keys_in
from whyso.wiki.skills import erase_skills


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
