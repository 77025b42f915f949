"""A personal profile in Markdown or YAML. Each entry is a statement on the owner's authority."""

import re
from collections.abc import Iterator
from typing import Any

from whyso.imports.findings import Finding, Record, by_the_owner
from whyso.imports.formats.markdown import (
    FrontMatter,
    items,
    load_yaml,
    read_markup,
    split_front_matter,
    within_limit,
    without_comments,
)
from whyso.imports.source import SourceFile
from whyso.model.errors import InvalidInputError

YAML = (".yaml", ".yml")
_TITLE = r"(?:(?:my|personal|user|owner)[ _-])?profile|about[ _-]?me|me"
_SAYS_SO = re.compile(rf"(?im)\A#+ *(?:{_TITLE})\s*$|^(?:type|kind): *[\"']?(?:{_TITLE})[\"']?\s*$")
_YAML_OF_A_PERSON = re.compile(
    rf"(?im)^(?:{_TITLE}):\s*$|^\s*(?:birthday|born|pronouns|lives[ _]in|allergies|hobbies|likes|dislikes|occupation):"
)
# Under one of these, an entry says no more than it does alone.
_MERE_GROUPING = re.compile(
    rf"(?i)(?:{_TITLE}|about|basics?|basic info|general|identity|personal|user|owner|work|facts|notes|statements"
    r"|background|bio|details|health)?"
)
_ABOUT_THE_FILE = ("date", "created", "updated", "version")
_ABOUT_A_NOTE = ("type", "kind", "title", "tags", "aliases", "cssclasses")
_NOT_NOW = re.compile(
    r"(?i)\b(?:goals?|plans?|dreams?|wish\w*|hopes?|someday|future|ideas?|affirmations?|past|former\w*|previous\w*"
    r"|history|old|outdated|used to|no longer|not|myths?|if|\d{4})\b"
)
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|[Mm]e|[Ww]e|[Oo]ur)\b")
_BETWEEN_ENTRIES = re.compile(r"(?<=[a-z0-9)]{3}[.!])(?<!Mrs\.)(?<!Prof\.)\s+(?=[A-Z])|\n(?=[^\n:]{1,40}: )")


def looks_like_a_profile(source: SourceFile) -> bool:
    is_yaml = source.path.suffix.lower() in YAML
    says_so = _SAYS_SO.search(source.opening) or (is_yaml and _YAML_OF_A_PERSON.search(source.opening))
    return bool(says_so or re.fullmatch(_TITLE, source.path.stem, re.IGNORECASE))


def read_profile(source: SourceFile) -> Iterator[Finding]:
    if source.path.suffix.lower() in YAML:
        if not isinstance(fields := load_yaml(source.text()), dict | list):
            raise InvalidInputError("it has no entries such as `name: Ana`")
        fields = fields if isinstance(fields, dict) else {"": fields}
        front = FrontMatter("", fields={str(key).strip().lower(): value for key, value in fields.items()})
    elif (front := split_front_matter(source.text())).problem:
        raise InvalidInputError(f"its front matter is {front.problem}")
    at = source.time(front.first("updated", "date"))
    ignored = (
        _ABOUT_THE_FILE + _ABOUT_A_NOTE * bool(front.blocks) + ("type", "kind") * bool(_SAYS_SO.search(source.opening))
    )
    own = {key: value for key, value in front.fields.items() if key not in ignored}
    entries = [*((0, entry) for entry in _in_yaml(own, "")), *_in_markdown(front.body)]
    messages = ((line, source.message(text, id=source.id_for(text), at=at)) for line, text in within_limit(entries))
    yield source.document("profile", (Record(by_the_owner(each), source.name, line or None) for line, each in messages))


def _in_yaml(value: Any, label: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _in_yaml(inner, _joined(label, str(key).replace("_", " ").strip().lower()))
    elif isinstance(value, list):
        for inner in value:
            if isinstance(inner, dict) and len(inner) > 1:  # apart, its fields would not say whose they are
                yield _under(label, "; ".join(_in_yaml(inner, "")))
            else:
                yield from _in_yaml(inner, label)
    elif (text := " ".join(str(value).split())) not in ("", "null", "~"):
        yield _under(label, text)


def _in_markdown(body: str) -> Iterator[tuple[int, str]]:
    titles = re.findall(r"(?m)^# +(.*?)\s*$", body)
    for item in items(without_comments(body)):
        headings = item.headings[list(item.headings[:1]) == titles :]  # the one title is the owner's name, if anyone's
        labels = (_plain(each).rstrip(":") for each in headings)
        heading = " ".join(label for label in labels if not _MERE_GROUPING.fullmatch(label))
        for entry in _BETWEEN_ENTRIES.split(_plain(item.text)):
            if (text := " ".join(entry.split())) and not text.endswith(":"):
                yield item.line, _under(heading, text)


def _under(label: str, text: str) -> str:
    """With its label, unless it is a sentence of the owner's own: under "Mara", "Lives in Madrid" is not about them."""
    is_a_sentence = _FIRST_PERSON.match(text) and len(text.split()) > 2
    if is_a_sentence and _NOT_NOW.search(label):
        return f'Listed under "{label}" is "{text}"'
    if _MERE_GROUPING.fullmatch(label) or is_a_sentence:
        return text
    return f"{label} {text}" if re.match(r"[^:;]{1,40}: [^;]*$", text) else f"{label}: {text}"


def _joined(outer: str, inner: str) -> str:
    return inner if _MERE_GROUPING.fullmatch(outer) else f"{outer} {inner}"


def _plain(text: str) -> str:
    return read_markup(text).text.replace("**", "").replace("__", "")
