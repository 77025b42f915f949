"""Changing one value in a YAML file and leaving every other character alone. A YAML library would rewrite them."""

import re
from collections.abc import Sequence
from typing import Any

import yaml


class YamlEditError(ValueError):
    pass


def value_at(text: str, path: Sequence[str]) -> Any:
    value: Any = _load(text)
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def with_value(text: str, section: str, key: str, value: str | list[str] | None) -> str:
    """None removes the key, and a section that it leaves empty. A list may gain or lose one item."""
    expected = _load(text)
    if not isinstance(expected.get(section) or {}, dict):
        raise YamlEditError(f"`{section}` is not a section")
    inner = dict(expected.get(section) or {})
    if inner.get(key) == value:
        return text
    inner = {name: held for name, held in (inner | {key: value}).items() if name != key or value is not None}
    expected = {name: held for name, held in (expected | {section: inner}).items() if name != section or inner}
    edited = _edit(text, section, key, value)
    try:
        is_right = _load(edited) == expected
    except YamlEditError:  # the fault is in our edit, not in the file
        is_right = False
    if not is_right:
        raise YamlEditError(f"`{section}` is written in a way that whyso cannot change safely")
    return edited


def _load(text: str) -> dict[str, Any]:
    try:
        document = yaml.safe_load(text) or {}
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise YamlEditError(f"it is not valid YAML{f' at line {mark.line + 1}' if mark else ''}") from error
    if not isinstance(document, dict):
        raise YamlEditError("it is not a mapping of settings")
    return document


def _edit(text: str, section: str, key: str, value: str | list[str] | None) -> str:
    root, newline = yaml.compose(text), "\r\n" if "\r\n" in text else "\n"
    pair = f"{key}: {_written(value)}"
    if not (outer := _entry(root, section)):
        if isinstance(root, yaml.MappingNode) and root.flow_style:
            return _add_first(text, root, f"{section}: {{{pair}}}", newline)
        return f"{text}{newline * bool(text and not text.endswith(newline))}{section}:{newline}  {pair}{newline}"
    assert isinstance(root, yaml.MappingNode)
    name, mapping = outer
    if not isinstance(mapping, yaml.MappingNode):  # an empty section
        end = _line_end(text, mapping.end_mark.index)
        head = text[: mapping.start_mark.index] + text[mapping.end_mark.index : end]
        return (
            f"{head}{newline * (not head.endswith(newline))}{' ' * name.start_mark.column}  {pair}{newline}{text[end:]}"
        )
    if not (inner := _entry(mapping, key)):
        return _add_first(text, mapping, pair, newline)
    if value is None:
        if len(mapping.value) > 1:
            return _remove(text, mapping, *inner)
        return (
            _remove(text, root, *outer)
            if mapping.flow_style
            else _remove(_remove(text, mapping, *inner), root, name, name)
        )
    return _replace(text, inner[1], value, newline)


def _replace(text: str, node: yaml.Node, value: str | list[str], newline: str) -> str:
    if isinstance(node, yaml.SequenceNode) and isinstance(value, list) and value:
        held = {item.value: item for item in node.value}
        if added := [item for item in value if item not in held]:
            return _add_first(text, node, _written(added[0]), newline)
        gone = next(item for name, item in held.items() if name not in value)
        return _remove(text, node, gone, gone)
    start, end = node.start_mark.index, _end_of(node)
    if isinstance(node, yaml.SequenceNode) and not node.flow_style:  # a list at its key's own depth must move in
        return f"{text[:start]}  {_written(value)}{text[end:]}"
    return f"{text[:start]}{' ' * (start == end)}{_written(value)}{text[end:]}"


def _add_first(text: str, collection: yaml.CollectionNode, written: str, newline: str) -> str:
    if collection.flow_style:
        at = re.compile(r"[\[{]").search(text, collection.start_mark.index)
        assert at is not None
        return f"{text[: at.end()]}{written}{', ' * bool(collection.value)}{text[at.end() :]}"
    is_list = isinstance(collection, yaml.SequenceNode)
    first = (collection.value[0] if is_list else collection.value[0][0]).start_mark
    start = first.index - first.column
    # A key goes above the comments that belong to the first one.
    while not is_list and (above := re.search(r"(?m)^[ \t]+#.*\n\Z", text[:start])):
        start = above.start()
    return f"{text[:start]}{text[first.index - first.column : first.index]}{written}{newline}{text[start:]}"


def _remove(text: str, collection: yaml.CollectionNode, first: yaml.Node, last: yaml.Node) -> str:
    start, end = first.start_mark.index, _end_of(last)
    if collection.flow_style:
        after = re.compile(r"\s*,\s*").match(text, end)
        return text[:start] + text[after.end() :] if after else re.sub(r",\s*\Z", "", text[:start]) + text[end:]
    line_start, line_end = start - first.start_mark.column, _line_end(text, end)
    comment = text[end:line_end].lstrip(": \t")
    return text[:line_start] + (" " * first.start_mark.column + comment) * comment.startswith("#") + text[line_end:]


def _entry(mapping: yaml.Node | None, key: str) -> tuple[yaml.Node, yaml.Node] | None:
    """Of a repeated key, the last counts."""
    entries = mapping.value if isinstance(mapping, yaml.MappingNode) else []
    return next((entry for entry in reversed(entries) if entry[0].value == key), None)


def _end_of(node: yaml.Node) -> int:
    """A block's own end lies after the comments that follow it."""
    is_block_list = isinstance(node, yaml.SequenceNode) and not node.flow_style
    return int((node.value[-1] if is_block_list else node).end_mark.index)


def _line_end(text: str, index: int) -> int:
    return text.find("\n", index) + 1 or len(text)


def _written(value: str | list[str] | None) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    return value if value and re.fullmatch(r"[a-z][\w-]*", value) else "'" + (value or "").replace("'", "''") + "'"
