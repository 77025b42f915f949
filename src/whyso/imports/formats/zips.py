"""The chat exports in a zip, read in place."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from whyso.imports.encoding import opening_of
from whyso.imports.findings import Finding, Notice
from whyso.imports.formats.chat_exports import is_chat_export, read_chat_export
from whyso.imports.source import SourceFile
from whyso.model.errors import InvalidInputError
from whyso.model.operations import ImportFailure, ImportRequest

_MOST_EXPANSION = 200  # real exports expand about tenfold
_ALWAYS_ALLOWED_BYTES = 10_000_000
# The last are how zipfile refuses a password, a method of compression and a damaged name or offset.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError, ValueError)


def read_zip(source: SourceFile) -> Iterator[Finding]:
    path, has_an_export = Path(str(source.path)), False
    try:
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if _may_be_an_export(member.filename)]
            if sum(m.file_size for m in members) > max(_MOST_EXPANSION * path.stat().st_size, _ALWAYS_ALLOWED_BYTES):
                raise InvalidInputError(f"it would expand more than {_MOST_EXPANSION}-fold; if you trust it, unpack it")
            for member in sorted(member.filename for member in members):
                for finding in _read_member(zipfile.Path(archive, member), f"{source.name}/{member}", source.request):
                    has_an_export = True
                    yield finding
    except _DAMAGE as error:
        raise InvalidInputError(f"the zip is damaged, cut off or locked ({error}); download it again") from error
    if not has_an_export:
        raise InvalidInputError("the zip holds no ChatGPT or Claude.ai conversations; unpack it to import other files")


def holds_an_export(path: Path) -> bool:
    """By the names in it. A damaged zip is reported only if it is named itself."""
    with suppress(*_DAMAGE, OSError), zipfile.ZipFile(path) as archive:
        return any(_may_be_an_export(name) and "conversations" in name.lower() for name in archive.namelist())
    return False


def _may_be_an_export(member: str) -> bool:
    return member.lower().endswith(".json") and not member.rpartition("/")[2].startswith(".")


def _read_member(member: zipfile.Path, name: str, request: ImportRequest) -> Iterator[Finding]:
    try:
        encoding, doubt, opening = opening_of(member, request.encoding)
        if is_chat_export(member.name, opening):
            if doubt:
                yield Notice(f"{name} {doubt}.")
            yield from read_chat_export(SourceFile(member, name, request, encoding, opening))
    except InvalidInputError as error:
        yield ImportFailure(file=name, line=None, reason=error.message)
