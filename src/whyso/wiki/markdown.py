"""Obsidian's Markdown: pages, their names, and stored text made inert."""

import re
import unicodedata
from dataclasses import dataclass, field

from whyso.rules.identity import digest

_MARKUP = re.compile(r"[\\`*_\[\]<>|#$~^]|%(?=%)|=(?==)|&(?=#?\w+;)|:(?=:)")
_OPENS_A_BLOCK = re.compile(r"^(\d+(?=[.)] )|(?=[-+] ))")
_UNSAFE_IN_A_NAME = re.compile(r"[\\/:*?\"<>|#^\[\]%`$]")
_LONGEST_NAME = 120  # bytes
_BLOCK_ID_CHARS = 12


@dataclass
class Page:
    path: str  # in the wiki, without .md
    title: str
    kind: str
    lines: list[str] = field(default_factory=list)
    summary: str = ""  # for the index
    front: dict[str, object] = field(default_factory=dict)

    def add(self, heading: str, lines: list[str]) -> None:
        if lines:
            self.lines += ["", *([f"## {heading}", ""] if heading else []), *lines]

    def link(self) -> str:
        return link(self.path, self.title)


class Paths:
    """Names that every file system takes, and tells apart."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def new(self, folder: str, title: str) -> str:
        plain = " ".join(_UNSAFE_IN_A_NAME.sub(" ", printable(unicodedata.normalize("NFC", title))).split())
        name = plain.encode()[:_LONGEST_NAME].decode(errors="ignore").strip(". ").removesuffix(".md")
        while not name or f"{folder}/{name}".casefold() in self._taken:
            name = f"{name} {digest(title)[:4]}".strip()
        self._taken.add(f"{folder}/{name}".casefold())
        return f"{folder}/{name}"


def escape(text: str) -> str:
    """On one line, and neither a link, an image, HTML nor a plugin's query."""
    return _OPENS_A_BLOCK.sub(r"\1\\", _MARKUP.sub(r"\\\g<0>", " ".join(printable(text).split())))


def unescape(text: str) -> str:
    return re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", text)


def link(path: str, shown: str) -> str:
    return f"[[{path}|{' '.join(re.sub(r'[][|<>`]', ' ', printable(shown)).split())}]]"


def as_cited(memory: str) -> str:
    return memory[:_BLOCK_ID_CHARS]


def block_id(memory: str) -> str:
    return "^" + as_cited(memory).replace("_", "-")


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or f'{one}s'}"


def printable(text: str) -> str:
    return text if text.isprintable() else "".join(" " if unicodedata.category(c) == "Cc" else c for c in text)
