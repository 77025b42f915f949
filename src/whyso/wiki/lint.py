"""What is wrong with a wiki: in its files, and between them and memory."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from whyso.imports.formats.markdown import read_markup, split_front_matter, without_comments
from whyso.imports.formats.notes import Vault
from whyso.model.errors import InvalidInputError
from whyso.model.wiki import Check, Finding, Linted, LintRequest
from whyso.wiki.compilation import Compilation, Wikis, naming_the_folder
from whyso.wiki.folder import File
from whyso.wiki.lines import clipped
from whyso.wiki.pages import INDEX, LOG
from whyso.wiki.snapshot import Snapshot
from whyso.wiki.subjects import FEWEST_SOURCES

_SOURCE_LINK = re.compile(r"\[\[([^\[\]|#]+)#(\^[\w-]+)")
_BLOCK_ID = re.compile(r"(?m) (\^[\w-]+) *$")
_SUBJECTS = ("entities/", "concepts/", "connections/")


def lint(wikis: Wikis, request: LintRequest) -> Linted:
    compilation = Compilation(wikis, request.space, path := wikis.outputs.chosen_wiki(request.space, request.out))
    with naming_the_folder(path):
        if INDEX not in (files := compilation.folder.files()):
            raise InvalidInputError(f"{path} holds no wiki: it has no index.md.", "Run `whyso wiki compile`.")
        findings = list(_in_files(path, files))
        if not request.structural_only:
            outline = compilation.outline()
            findings += _out_of_date(files, compilation.write_pages(outline, dry_run=True))
            findings += _contradictions(outline.snapshot)
    findings.sort(key=lambda each: (each.severity, each.check, each.page))
    errors = sum(each.severity == "error" for each in findings)
    return Linted(folder=str(path), pages=len(files), errors=errors, findings=findings)


def _in_files(root: Path, files: Mapping[str, File]) -> Iterator[Finding]:
    vault, links = Vault.around(root), {page: set[str]() for page in files}
    blocks = {page: set(_BLOCK_ID.findall(file.text)) for page, file in files.items()}
    for page, file in files.items():
        body = without_comments(split_front_matter(file.text).body)
        for note in dict.fromkeys(note for note, _ in read_markup(body).links if note):
            if not (target := root / f"{note}.md" if note in files else vault.find(note, root / f"{page}.md")):
                yield _finding("broken_link", page, f"links to {note}, which does not exist")
            elif target.is_relative_to(root):
                links[page].add(target.relative_to(root).as_posix().removesuffix(".md"))
        sources = set(_SOURCE_LINK.findall(body))
        for note, block in sorted(source for source in sources if source[1] not in blocks.get(source[0], source)):
            yield _finding("broken_link", page, f"cites {block}, which {note} does not hold")
        if page.startswith(_SUBJECTS) and len(sources) < FEWEST_SOURCES:
            yield _finding("thin_page", page, f"cites {'only one source' if sources else 'no source'}")
    yield from _between_pages(links)


def _between_pages(links: Mapping[str, set[str]]) -> Iterator[Finding]:
    reached = {target for page, targets in links.items() if page != LOG for target in targets - {page}}
    for page in (page for page in links.keys() - reached - {INDEX} if f"{page} again" not in links):
        yield _finding("orphan", page, "no page links to it")
    for page in (page for page in links if page.startswith(_SUBJECTS)):
        for target in sorted(links[page] - {page}):
            if target.startswith(_SUBJECTS) and page not in links.get(target, {page}):
                yield _finding("missing_backlink", target, f"does not link back to {page}")


def _out_of_date(files: Mapping[str, File], fresh: Mapping[str, File]) -> Iterator[Finding]:
    for page in sorted((fresh.keys() | {page for page, file in files.items() if file.checksum}) - {LOG}):
        file = files.get(page)
        if file and page in fresh and file.checksum == fresh[page].checksum:
            if "> [!warning] Out of date" in file.text:
                yield _finding("stale_page", page, "what its answer rested on has changed; ask it again")
        elif file and (file.is_edited or not file.checksum) and page not in fresh:
            continue  # it is the person's own now
        elif file and (file.is_edited or not file.checksum):
            yield _finding(
                "stale_page", page, "memory has moved on, but it was edited; delete it to have it compiled again"
            )
        elif page.startswith("daily/") and not file:
            yield _finding("uncompiled_day", page, "has memories, but no page yet")
        else:
            yield _finding("stale_page", page, "memory has moved on" if file else "has not been compiled yet")


def _contradictions(snapshot: Snapshot) -> Iterator[Finding]:
    for sides in snapshot.contests():
        yield _finding("contradiction", INDEX, " / ".join(f'"{clipped(side.fact.text, 100)}"' for side in sides))


def _finding(check: Check, page: str, message: str) -> Finding:
    return Finding(
        check=check, severity="error" if check == "broken_link" else "warning", page=f"{page}.md", message=message
    )
