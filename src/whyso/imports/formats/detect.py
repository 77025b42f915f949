"""Finding what there is to import, and the importer for each file or folder."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from whyso.imports.findings import Document, Finding, Notice, Record, Skip
from whyso.imports.folders import MARKDOWN, Ignored, Links, entries_of, glimpse, is_markdown
from whyso.imports.formats import (
    claude_code,
    codex,
    hermes_home,
    hermes_stores,
    icarus,
    memory_compiler,
    openclaw,
    profile,
)
from whyso.imports.formats.chat_exports import holds_an_export, is_chat_export, read_chat_export, read_zip
from whyso.imports.formats.claude_code import is_claude_code, is_side_file, read_claude_code
from whyso.imports.formats.json_records import first_keys
from whyso.imports.formats.mem0_dump import is_a_mem0_dump, read_mem0_dump
from whyso.imports.formats.notes import Vault, is_a_vault, read_markdown, read_plain_text
from whyso.imports.formats.openclaw import is_a_session, read_session
from whyso.imports.formats.transcript import read_transcript
from whyso.imports.source import Importer, SourceFile, SourceFolder
from whyso.model.errors import InvalidInputError
from whyso.model.operations import ImportFailure, ImportRequest
from whyso.model.wiki import GENERATOR

FolderImporter = Callable[[SourceFolder], Iterator[Finding]]

_PRODUCTS: tuple[tuple[Callable[[Path], bool], FolderImporter], ...] = (
    (hermes_home.is_a_hermes_home, hermes_home.read_hermes_home),
    (openclaw.is_a_workspace, openclaw.read_workspace),
    (memory_compiler.is_a_compilers_folder, memory_compiler.read_compilers_folder),
    (icarus.is_a_fabric, icarus.read_fabric),
    (claude_code.is_claude_codes_folder, claude_code.read_claude_codes_folder),
    (codex.is_a_codex_home, codex.read_codex_home),
)
_TRANSCRIPTS = (".jsonl", ".ndjson")
_PROSE = (*MARKDOWN, ".txt")
SUFFIXES = (*_TRANSCRIPTS, *_PROSE, ".json")
_DEEPEST_IN_A_PRODUCT = 3
_WORDS_AFTER_JSON = re.compile(r"[^\n]*[}\]][^\n}\]\"]*\w[^\n}\]\"]*(?:\n|\Z)")
_OUR_PAGE = re.compile(rf"\s*---\s*\n(?:(?!---).*\n)*? *generator: *[\"']?{GENERATOR}\b")
_MESSAGES = re.compile(r'(?i)\[\s*\{.*?"(?:text|content)"\s*:', re.DOTALL)


def read_path(request: ImportRequest, wants: Callable[[Path], bool] = lambda _: True) -> Iterator[Finding]:
    root = Path(request.path)
    if not root.is_file() and not root.is_dir():
        cause = "is neither a file nor a folder" if root.exists() else "does not exist"
        raise InvalidInputError(f"{root} {cause}.", "Check the path.")
    if root.is_dir() and (request.session or request.read_as == "profile"):
        option = "--session" if request.session else "--as profile"
        raise InvalidInputError(f"{option} is for one file, not for a folder.", "Leave it out.")
    folder = SourceFolder(root, root, request, wants)
    if findings := _as_part_of_a_product(folder):
        yield from findings
    elif root.is_dir():
        yield from _read_folder(folder)
    else:
        yield from _read_file(folder, root, Vault.around(root))


def _as_part_of_a_product(asked: SourceFolder) -> list[Finding]:
    """A note means what the folder around it says: it may be a model's words, or another person's."""
    root, request = asked.path, asked.request
    if request.session or request.read_as or not (root.is_dir() or is_markdown(root)):
        return []

    def wants(path: Path) -> bool:
        return is_markdown(path) and path.is_relative_to(root) and asked.wants(path)

    for above in root.parents[:_DEEPEST_IN_A_PRODUCT]:
        if (importer := _product_in(above)) and not (root.is_dir() and _product_in(root)):
            findings = list(importer(replace(asked, path=above, wants=wants)))
            return findings if any(isinstance(each, Record | Document) for each in findings) else []
    return []


def _product_in(folder: Path) -> FolderImporter | None:
    try:
        return next((importer for recognises, importer in _PRODUCTS if recognises(folder)), None)
    except OSError:  # reported if it is to be read
        return None


def _read_folder(root: SourceFolder) -> Iterator[Finding]:
    waiting, links, passed_over = [(root.path, Vault.around(root.path), Ignored.above(root.path))], Links(root.path), 0
    while waiting:
        folder, vault, ignored = waiting.pop()
        vault = Vault(folder) if folder != vault.root and is_a_vault(folder) else vault
        try:
            if not root.request.read_as and (importer := _product_in(folder)):  # git often ignores an agent's memory
                yield from importer(replace(root, path=folder))
                continue
            (files, folders), ignored = entries_of(folder), ignored.within(folder)
        except (OSError, InvalidInputError) as error:
            cause = error.strerror if isinstance(error, OSError) else "its .gitignore is not text"
            yield ImportFailure(file=root.name_of(folder), line=None, reason=f"cannot be read: {cause}")
            continue
        left_out = set(filter(ignored.covers, files + folders))
        yield from (Skip("files and folders that .gitignore names") for path in left_out if root.wants(path))
        waiting += reversed(
            [(each, vault, ignored) for each in folders if each not in left_out and links.may_enter(each)]
        )
        for path in (path for path in files if root.wants(path) and path not in left_out and not _is_beside(path)):
            if vault.is_template(path):
                yield Skip("templates")
            elif _is_worth_opening(path):
                yield from _read_file(root, path, vault)
            else:
                passed_over += 1
    yield from root.unfollowed(links)
    if passed_over:
        yield Notice(f"Files passed over, being neither notes nor chats: {passed_over:,}.")


def _is_beside(path: Path) -> bool:
    """A transcript, and of no use itself."""
    return is_side_file(path) or (codex.is_compressed(path) and path.with_suffix("").exists())


def _is_worth_opening(path: Path) -> bool:
    if path.suffix.lower() == ".zip":
        return holds_an_export(path)
    if path.suffix.lower() != ".json":
        return path.suffix.lower() in SUFFIXES or path.name in hermes_home.DATABASES or codex.is_compressed(path)
    opening = glimpse(path)
    is_a_transcript = _MESSAGES.match(opening) and "role" in first_keys(opening)
    return bool(is_chat_export(path.name, opening or "[") or is_a_mem0_dump(opening) or is_a_transcript)


def _read_file(folder: SourceFolder, path: Path, vault: Vault) -> Iterator[Finding]:
    if importer := _binary_importer(path):
        return folder.read(path, importer, is_text=False)
    return folder.read(path, lambda source: _text_importer(source, vault, path == folder.root)(source))


def _binary_importer(path: Path) -> Importer | None:
    try:
        with path.open("rb") as file:
            mark = file.read(16)
    except OSError:  # reading it reports the cause
        return None
    if mark.startswith(b"SQLite format 3"):
        return lambda source: hermes_stores.read_database(source, hermes_home.profile_of(path.parent))
    if codex.is_compressed(path):
        return codex.read_compressed
    if mark.startswith(b"\x1f\x8b"):
        return partial(
            _refuse, "compressed with gzip; `whyso restore` reads whyso's own exports, and others need unpacking"
        )
    return read_zip if mark.startswith(b"PK\x03\x04") else None


def _text_importer(source: SourceFile, vault: Vault, is_named: bool) -> Importer:
    opening, suffix, read_as = source.opening, source.path.suffix.lower(), source.request.read_as
    if _OUR_PAGE.match(opening):
        return lambda _: [Skip("pages that whyso wrote")]
    if read_as == "profile":
        return profile.read_profile
    if not read_as and (importer := _json_importer(source) or _product_importer(source)):
        return importer
    # Neither its name nor its keys tell the owner's own profile from a contact's card.
    may_be_a_profile = is_named and not read_as and profile.looks_like_a_profile(source)
    if suffix in profile.YAML and not read_as and not may_be_a_profile:
        raise InvalidInputError("YAML that is not about a person; pass --as notes, or --as profile if it is about you")
    is_markdown = suffix in MARKDOWN or (suffix != ".txt" and re.search(r"^#{1,6} \S|\A---\n", opening, re.MULTILINE))
    as_a_note = partial(read_markdown, vault=vault) if is_markdown and suffix not in profile.YAML else read_plain_text
    hint = Notice(f"{source.name} was read as a note. If it is about you, import it with `--as profile`.")
    return (lambda source: [*as_a_note(source), hint]) if may_be_a_profile else as_a_note


def _json_importer(source: SourceFile) -> Importer | None:
    opening, suffix = source.opening, source.path.suffix.lower()
    is_json = suffix in (".json", *_TRANSCRIPTS) or re.match(r'(?:\[\s*)?\{\s*"[^"\n]+"\s*:', opening)
    if not is_json or (suffix in _PROSE and _WORDS_AFTER_JSON.match(opening)):
        return None
    if is_chat_export(source.path.name, opening):
        return read_chat_export
    if codex.is_a_rollout(opening):
        return codex.read_codex
    if is_claude_code(opening):
        return read_claude_code
    if hermes_stores.is_a_sessions_export(opening):
        return partial(
            hermes_stores.read_sessions_export, profile=hermes_home.profile_of(Path(str(source.path)).parent)
        )
    if is_a_mem0_dump(opening):
        return read_mem0_dump
    if "light_metadata" in opening and "https://" in opening:
        raise InvalidInputError("a list of Claude.ai's download links; download the conversations zip and import that")
    if re.match(r'\{\s*"format"\s*:\s*"whyso-export"', opening):
        raise InvalidInputError("whyso's own export; `whyso restore` reads it")
    is_lines = not opening.startswith("[") if suffix in _TRANSCRIPTS else re.match(r'\{ *"[^"\n]+" *:', opening)
    if is_lines or _MESSAGES.match(opening):
        return read_transcript
    raise InvalidInputError(
        "JSON, but not a list of messages or memories; of mem0, save what get_all returns, not its structured export"
    )


def _product_importer(source: SourceFile) -> Importer | None:
    """For a file that has left its product's folder."""
    if is_a_session(source.opening) and "**session key**" in source.opening.lower():
        return read_session
    if icarus.is_an_entry(source.opening):
        return icarus.read_entry
    if source.path.stem in ("MEMORY", "USER") and hermes_home.BETWEEN_ENTRIES.search(source.opening):
        return partial(hermes_home.read_notebook, profile=hermes_home.profile_of(Path(str(source.path)).parent))
    return None


def _refuse(cause: str, _: SourceFile) -> Iterable[Finding]:
    raise InvalidInputError(cause)
