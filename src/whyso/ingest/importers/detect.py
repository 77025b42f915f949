"""Finding the files to import, and the importer for each."""

import re
from collections.abc import Iterator
from pathlib import Path

from whyso.ingest.importers.document import read_markdown, read_plain_text
from whyso.ingest.importers.encoding import detect_encoding
from whyso.ingest.importers.source import Finding, Importer, Notice, SourceFile
from whyso.ingest.importers.transcript import read_transcript
from whyso.model.errors import InvalidInputError
from whyso.model.operations import ImportFailure, ImportRequest
from whyso.model.text import MAX_LABEL_CHARS, repair

_TRANSCRIPTS = (".jsonl", ".ndjson")
_MARKDOWN = (".md", ".markdown")
_SUFFIXES = (*_TRANSCRIPTS, *_MARKDOWN, ".txt")


def read_path(request: ImportRequest) -> Iterator[Finding]:
    root = Path(request.path)
    if not root.is_absolute():
        raise InvalidInputError(f"{root} is not an absolute path.")
    if root.is_file():
        yield from _read_file(root, root.name, request)
    elif root.is_dir():
        yield from _read_folder(root, request)
    else:
        cause = "is neither a file nor a folder" if root.exists() else "does not exist"
        raise InvalidInputError(f"{root} {cause}.", "Check the path.")


def _read_folder(root: Path, request: ImportRequest) -> Iterator[Finding]:
    passed_over = 0
    for path in sorted(root.rglob("*")):
        name = path.relative_to(root)
        if not path.is_file() or any(part.startswith(".") for part in name.parts):
            continue
        if path.suffix.lower() in _SUFFIXES:
            yield from _read_file(path, name.as_posix(), request)
        else:
            passed_over += 1
    if passed_over:
        yield Notice(f"Files passed over, since they end in none of {', '.join(_SUFFIXES)}: {passed_over}.")


def _read_file(path: Path, name: str, request: ImportRequest) -> Iterator[Finding]:
    name = repair(name)
    try:
        encoding = detect_encoding(path)
        source = SourceFile(path, name, encoding, request.session or name[-MAX_LABEL_CHARS:], request.tz)
        if not encoding.startswith("utf"):
            yield Notice(f"{name} is not UTF-8, and was read as {encoding}.")
        yield from _importer_for(source)(source)
    except InvalidInputError as error:
        yield ImportFailure(file=name, line=None, reason=error.message)
    except OSError as error:
        yield ImportFailure(file=name, line=None, reason=f"cannot be read: {error.strerror}")


def _importer_for(source: SourceFile) -> Importer:
    with source.path.open(encoding=source.encoding, errors="replace") as file:
        opening = file.read(8192).lstrip()
    suffix = source.path.suffix.lower()
    if re.match(r'\[\s*[{\]]|\{\s*\n\s*"', opening):
        raise InvalidInputError(
            "one JSON document, not JSON Lines; put each message on a line of its own (jq -c '.[]' does it)"
        )
    if suffix in _TRANSCRIPTS or suffix == ".json" or re.match(r'\{\s*"', opening):
        return read_transcript
    has_headings = re.search(r"^#{1,6} \S", opening, re.MULTILINE)
    return read_markdown if suffix in _MARKDOWN or has_headings else read_plain_text
