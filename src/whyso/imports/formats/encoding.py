"""Telling how a text file is encoded."""

import codecs
import re
import zipfile
from pathlib import Path

import charset_normalizer

from whyso.model.errors import InvalidInputError

_SAMPLE_BYTES = 1 << 20
_OPENING_CHARS = 8192
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_WIDE = [f"utf_{bits}{order}" for bits in (16, 32) for order in ("", "_le", "_be")]
_WIDE_NAMES = ("utf-16", "utf-32")
_CONTROL_BYTES = bytes([*range(9), *range(14, 26), *range(28, 32)])


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    stray = error.object[error.start : error.end]
    return stray.decode("cp1252", "replace") if error.encoding == "utf-8" else "\ufffd", error.end


# Stray bytes in a UTF-8 file are usually lines that a Windows program added.
STRAY_BYTES = "whyso-stray-bytes"
codecs.register_error(STRAY_BYTES, _as_windows_text)


def opening_of(path: Path | zipfile.Path, named: str | None = None) -> tuple[str, str | None, str]:
    """The encoding; where that is a guess, what to tell the user; and enough of the text to know its format by."""
    encoding, doubt = _detect_encoding(path, named)
    with path.open("r", encoding=encoding, errors=STRAY_BYTES) as file:
        return encoding, doubt, file.read(_OPENING_CHARS).lstrip()


def _detect_encoding(path: Path | zipfile.Path, named: str | None) -> tuple[str, str | None]:
    """A named encoding only settles doubts, so that a folder may hold UTF-8 files too."""
    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
        if unicode_form := _marked_or_wide(sample):
            return unicode_form, None
        controls = len(sample) - len(sample.translate(None, _CONTROL_BYTES))
        if named and named.startswith(_WIDE_NAMES) and (controls or _read_as_utf8(sample)[0]):
            return named if named.endswith(("-le", "-be")) else f"{named}-le", None
        if controls > max(len(sample) / 50, 2) or sample.startswith(b"%PDF-"):
            raise InvalidInputError("not a text file; `whyso import --help` lists what whyso reads")
        while sample and sample.isascii():
            sample = file.read(_SAMPLE_BYTES)
    damaged, beyond_ascii = _read_as_utf8(sample)
    if damaged <= beyond_ascii / 2:
        return "utf-8", "has bytes that are not UTF-8; they were read as cp1252" if damaged else None
    if named:
        return named, None
    code_page = _code_page(sample)
    return code_page, f"is not UTF-8, and was read as {code_page}; if that garbles it, pass --encoding, such as cp1250"


def _read_as_utf8(sample: bytes) -> tuple[int, int]:
    """How many characters are damaged, and how many are not ASCII."""
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(sample)
    return text.count("\ufffd") - sample.count("\ufffd".encode()), len(text) - len(text.encode("ascii", "ignore"))


def _marked_or_wide(sample: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if sample.startswith(mark):
            return encoding
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 4 and min(even, odd) < len(sample) / 50:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _code_page(sample: bytes) -> str:
    # Western text has few high bytes, too few for statistics to tell its code pages apart.
    high = sum(byte > 127 for byte in sample)
    letters = sum(chr(byte).isalpha() for byte in sample if byte < 128)
    is_western = high <= letters / 6 or not re.search(rb"[\x80-\xff]{3}|(?:[\x80-\xff].){4}", sample)
    best = None if is_western else charset_normalizer.from_bytes(sample, cp_exclusion=_WIDE).best()
    return best.encoding if best else "cp1252"
