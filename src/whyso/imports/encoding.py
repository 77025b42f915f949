"""Telling how a text file is encoded."""

import codecs
import re
import zipfile
from pathlib import Path

import charset_normalizer

from whyso.model.errors import InvalidInputError

_SAMPLE_BYTES = 1 << 20
_OPENING_CHARS = 8192
_WIDE = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_NOT_LATIN = ["cp1251", "cp1253", "cp1255", "cp1256", "koi8_r", "cp932", "euc_jp", "gb18030", "cp950", "cp949"]
_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_CONTROLS = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    stray = error.object[error.start : error.end]
    return stray.decode("cp1252", "replace") if error.encoding == "utf-8" else "\ufffd", error.end


# Stray bytes in a UTF-8 file are usually lines that a Windows program added.
STRAY_BYTES = "whyso-stray-bytes"
codecs.register_error(STRAY_BYTES, _as_windows_text)


def opening_of(path: Path | zipfile.Path, named: str | None = None) -> tuple[str, str | None, str]:
    """The encoding; where that is a guess, what to tell the user; and enough of the text to know its format by."""
    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
        while sample.isascii() and not _is_wide(sample) and (more := file.read(_SAMPLE_BYTES)):
            sample = more
    encoding, doubt = _encoding_of(sample, named)
    with path.open("r", encoding=encoding, errors=STRAY_BYTES) as file:
        opening = file.read(_OPENING_CHARS)
    if len(_CONTROLS.findall(opening)) > max(len(opening) / 50, 2) or opening.startswith("%PDF-"):
        raise InvalidInputError("not a text file; `whyso import --help` lists what whyso reads")
    return encoding, doubt, opening.lstrip()


def _encoding_of(sample: bytes, named: str | None) -> tuple[str, str | None]:
    """A named encoding only settles doubts, so that a folder may hold UTF-8 files too."""
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(sample)
    damaged = text.count("\ufffd") - sample.count("\ufffd".encode())
    damaged += len(_CONTROLS.findall(text)) if named and named.startswith("utf-16") else 0  # as in unmarked Cyrillic
    if not _is_wide(sample):
        if damaged <= (len(text) - len(text.encode("ascii", "ignore"))) / 2:
            return "utf-8-sig", "has bytes that are not UTF-8; they were read as cp1252" if damaged else None
        if named:
            return {"utf-16": "utf-16-le", "utf-32": "utf-32-le"}.get(named, named), None
    # Western text has too few high bytes for statistics, which would read "naïve" as Cyrillic.
    is_western = len(re.findall(rb"[\x80-\xff]", sample)) <= len(re.findall(rb"[A-Za-z]", sample)) / 6
    is_dense = not is_western and re.search(rb"[\x80-\xff]{3}|(?:[\x80-\xff].){4}", sample)
    likely = _WIDE if _is_wide(sample) else _NOT_LATIN if is_dense else ["cp1252"]
    best = charset_normalizer.from_bytes(
        sample[: len(sample) // 4 * 4 if likely is _WIDE else None], cp_isolation=likely
    ).best()
    found = best.encoding if best else likely[0] if sample.startswith(_MARKS) else "cp1252"
    doubt = f"is not UTF-8, and was read as {found}; if that garbles it, pass --encoding, such as cp1250"
    return found, None if found in _WIDE else doubt


def _is_wide(sample: bytes) -> bool:
    return sample.startswith(_MARKS) or sample.count(0) > len(sample) / 4
