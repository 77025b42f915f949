"""Bringing a wiki's folder up to date: a person's edits in, articles written, and the pages that changed out."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from pathlib import Path

from whyso.graph.connection import Graph
from whyso.ingest.capture import Capture, Incoming
from whyso.ingest.held import propose
from whyso.ingest.indexing import Awaited, Indexing
from whyso.llm.allowance import Allowance, AllowanceSpentError
from whyso.llm.chat_model import ModelError
from whyso.model.errors import InvalidInputError, WhysoError
from whyso.model.operations import Progress
from whyso.model.wiki import Compiled, CompileRequest
from whyso.reflection.task import Job, Task
from whyso.rules.identity import digest
from whyso.wiki import articles, edits
from whyso.wiki.folder import Change, File, Folder, History, file_of
from whyso.wiki.lines import APART
from whyso.wiki.markdown import Page, counted
from whyso.wiki.outputs import Outputs
from whyso.wiki.pages import INDEX, LOG, Outline
from whyso.wiki.sentences import cited_in
from whyso.wiki.snapshot import Snapshot
from whyso.wiki.writings import writings_in

_ARTICLES_UNASKED = 10  # in one daily run
_CHANGES_KEPT = 100
_PAGES_NAMED = 20  # in one entry of the log


@dataclass
class Wikis:
    """What the wiki's parts work with."""

    graph: Graph
    capture: Capture
    indexing: Indexing
    model: Allowance | None
    outputs: Outputs
    erasure_waits: threading.Event = field(default_factory=threading.Event)


def compile_wiki(wikis: Wikis, request: CompileRequest, is_asked_for: bool = True) -> Iterator[Progress | Compiled]:
    compilation = Compilation(wikis, request.space, wikis.outputs.chosen_wiki(request.space, request.out))
    with naming_the_folder(compilation.folder.path):
        if request.dry_run:
            compilation.plan()
        else:
            with compilation.folder.locked(wait=False):
                compilation.register()
                compilation.import_edits()
                yield Progress(stage="Reading memory", done=0, total=0)
                outline = compilation.outline()
                yield from compilation.write_articles(outline, is_asked_for)
                compilation.write_pages(outline)
    yield compilation.result
    if compilation.model_failure and not is_asked_for:  # no one reads the daily run's warnings
        raise compilation.model_failure


@contextmanager
def naming_the_folder(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InvalidInputError(f"Cannot use {path}: {error.strerror}.", "Check the folder and its disk.") from error


class Compilation:
    def __init__(self, wikis: Wikis, space: str, path: Path) -> None:
        self.folder = Folder(path, space)
        self.result = Compiled(folder=str(path))
        self.model_failure: WhysoError | None = None
        self._wikis = wikis
        self._space = space

    def register(self) -> None:
        """Before any page is written, so that erasure knows of it."""
        with self._wikis.outputs.changing() as written:
            others = [each for each in written.wikis.get(self._space, []) if each != self.result.folder]
            written.wikis[self._space] = [*others, self.result.folder]

    def plan(self) -> dict[str, File]:
        """The pages as they would be written."""
        self.import_edits(dry_run=True)
        outline = self.outline()
        self.result.articles = len(articles.assignments(self._wikis.graph, outline)) if self._wikis.model else 0
        return self.write_pages(outline, dry_run=True)

    def outline(self) -> Outline:
        return Outline(Snapshot.of(self._wikis.graph, self._space))

    def import_edits(self, dry_run: bool = False) -> None:
        edited, found = [file for file in self.folder.files().values() if file.is_edited], dict[str, Incoming]()
        ours, now = self.folder.keys() if edited else set(), self._wikis.graph.now().timestamp()
        for file in edited:
            if self.folder.has_keys_of(file):
                saved_at = min((self.folder.path / f"{file.path}.md").stat().st_mtime, now)
                found = {str(each.message.id): each for each in edits.proposals_in(file, ours, saved_at)} | found
            else:
                self.result.warnings.append(
                    f"{file.path}.md was edited, but .whyso/ no longer says how. It was not read."
                )
        graph, space = self._wikis.graph, self._space
        known = edits.held(graph, space, found)
        if new := [each for key, each in found.items() if key not in known]:
            self.result.edits_imported = graph.write(space, partial(propose, self._wikis.capture, space, new), dry_run)
        if not dry_run:  # the pages are made from entities and facts, so those have to be there
            newest = self._wikis.graph.run("store/count", space=self._space)[0]["arrivals"]
            left = self._wikis.indexing.wait(Awaited(space=self._space, up_to=newest))
            self.result.warnings += left.obstacles

    def write_articles(self, outline: Outline, is_asked_for: bool) -> Iterator[Progress]:
        wikis, result = self._wikis, self.result
        if not wikis.model:
            return
        tasks = articles.assignments(wikis.graph, outline)
        tasks = tasks if is_asked_for else [each for each in tasks if not each.is_unread][:_ARTICLES_UNASKED]
        for done, task in enumerate(tasks):
            yield Progress(stage="Writing articles", done=done, total=len(tasks))
            if wikis.erasure_waits.is_set():
                result.warnings.append("An erasure came between. The next compile writes the other articles.")
                break
            try:
                is_kept, rejected = articles.write_article(wikis.graph, wikis.capture, wikis.model, self._space, task)
            except (ModelError, AllowanceSpentError) as error:
                self.model_failure = error
                result.warnings.append(f"{counted(len(tasks) - done, 'article')} will be written later. {error}")
                break
            result.articles += is_kept
            result.rejected += rejected
        wikis.indexing.wake()

    def write_pages(self, outline: Outline, dry_run: bool = False) -> dict[str, File]:
        graph, folder, result = self._wikis.graph, self.folder, self.result
        if not dry_run:
            articles.drop_obsolete(graph, outline)
        record, found = folder.record(), folder.files()
        theirs = {path: cited_in(file.text) for path, file in found.items() if file.is_edited or not file.checksum}
        pages = {page.path: page for page in outline.pages(writings_in(graph, self._space), theirs)}
        fresh = {path: file_of(page) for path, page in pages.items()}
        result.edited = sorted(path for path, file in found.items() if file.is_edited)
        ours = {path: file for path, file in found.items() if file.checksum and not file.is_edited}
        # Some file systems do not tell capitals apart.
        kept = {path.casefold() for path in found.keys() - ours.keys()}
        changed = [
            p for p in fresh if p.casefold() not in kept and fresh[p].checksum != (p in ours and ours[p].checksum)
        ]
        result.removed = sorted(ours.keys() - fresh.keys() - {LOG})
        if result.removed or changed:
            added = [digest(path) for path in changed if path not in ours and path != INDEX]
            others = [digest(path) for path in changed if path in ours and path != INDEX]
            change = Change(at=graph.now(), added=added, changed=others, removed=len(result.removed))
            record.log = [*record.log, change][-_CHANGES_KEPT:]
        fresh[LOG] = file_of(self._log(record, pages))
        changed += [LOG] * (LOG not in kept and fresh[LOG].checksum != (LOG in ours and ours[LOG].checksum))
        result.written, result.unchanged = sorted(changed), len(fresh.keys() & ours.keys() - set(changed))
        strangers = sorted(path for path in fresh.keys() & found.keys() if not found[path].checksum)
        result.warnings += [f"{path}.md is not whyso's, so that page was not written." for path in strangers]
        if not dry_run and (changed or result.removed):
            folder.save(record)
            for path in result.removed:
                folder.remove(ours[path])
            for path in changed:
                folder.write(fresh[path])
            folder.tidy(
                {path: file for path, file in found.items() if path not in result.removed}
                | {p: fresh[p] for p in changed}
            )
        return fresh

    def _log(self, record: History, pages: dict[str, Page]) -> Page:
        log, by_key = Page(LOG, "Log", "log"), {digest(path): page for path, page in pages.items()}
        log.add("", [f"What each compile changed, the latest first. The [[{INDEX}]] has every page."])
        for change in record.log[::-1]:
            lines = []
            for verb, keys in (("Added", change.added), ("Changed", change.changed)):
                links = [by_key[key].link() for key in keys if key in by_key][:_PAGES_NAMED]
                named = APART + ", ".join(links) + " …" * (len(links) < len(keys)) if links else ""
                lines += [f"- {verb} {counted(len(keys), 'page')}{named}"] * bool(keys)
            lines += [f"- Removed {counted(change.removed, 'page')}"] * bool(change.removed)
            at = self._wikis.capture.local_time(change.at, None)
            log.add(f"{at:%Y-%m-%d %H:%M}", lines or ["- Changed the index"])
        return log


def refresh(wikis: Wikis, space: str, path: Path) -> None:
    """Without a model."""
    compilation = Compilation(wikis, space, path)
    with naming_the_folder(path), compilation.folder.locked(wait=True):
        compilation.write_pages(compilation.outline())


def wiki_job(wikis: Wikis) -> Job:
    return Job(partial(_run, wikis), timedelta(days=1))


def _run(wikis: Wikis, task: Task) -> None:
    if not (folder := wikis.outputs.wiki_of(task.space)):
        return
    if not folder.is_dir():  # deleted, or on a disk that is not there
        task.is_guarded = True
        return
    for event in compile_wiki(wikis, CompileRequest(space=task.space, dry_run=task.is_dry_run), is_asked_for=False):
        task.keep_lease()
        if isinstance(event, Compiled):
            counts = {"pages": len(event.written) + len(event.removed), "articles": event.articles}
            task.counts.update(
                {name: n for name, n in (counts | {"edits_imported": event.edits_imported}).items() if n}
            )
