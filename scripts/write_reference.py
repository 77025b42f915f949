"""Write docs/cli.md and docs/http.md from the code. `make reference` runs this, and it needs no service."""

import json
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal, cast, get_args, get_origin, get_type_hints

import typer

from whyso.cli.main import app
from whyso.engine.parts import Parts
from whyso.model.settings import Settings
from whyso.service.app import create_app
from whyso.service.routes import ROUTES

DOCS = Path(__file__).parent.parent / "docs"
Json = dict[str, Any]

_NOTICE = "<!-- Written by `make reference` from the code. Edit the code, not this page. -->"
_CLI = """# Command reference

```console
$ whyso remember "The spare key is in the garage"
Remembered: The spare key is in the garage [f_3c55ae]
```

This page lists every command, with the text that `--help` prints. [Everyday use](usage.md) shows the common ones at
work. Data goes to standard output, while progress, warnings and errors go to standard error. A failure exits non-zero.
A command that needs the service starts it.

Every command accepts `--space NAME`, which is `default` unless its table says otherwise. A command that has no use for
a space ignores it. `whyso --version` prints the version."""
_HTTP = """# HTTP reference

```console
$ curl -s "$(whyso status --json | jq -r .url)/health"
{"ok":true}
```

This page lists every route and its fields, as the service's own `/openapi.json` does. [Python and HTTP](api.md#http)
explains tokens, errors and streams. A `GET` takes its fields in the query, and a `POST` takes them as a JSON body.
Times are ISO 8601."""


def pages() -> dict[Path, str]:
    parts = {"cli.md": _cli(), "http.md": _http()}
    return {DOCS / name: "\n\n".join(filter(None, [_NOTICE, *blocks])) + "\n" for name, blocks in parts.items()}


def commands(group: Any = None, name: str = "whyso") -> Iterator[tuple[str, Any]]:
    """Each command and group, with the words that call it."""
    for word, command in getattr(group or typer.main.get_command(app), "commands", {}).items():
        yield f"{name} {word}", command
        yield from commands(command, f"{name} {word}")


def _cli() -> Iterator[str]:
    runnable = {name: command for name, command in commands() if not hasattr(command, "commands")}
    yield _CLI
    yield _table(
        ("Command", "What it does"), ((_link(name), each.help.split("\n")[0]) for name, each in runnable.items())
    )
    for name, command in runnable.items():
        yield f"## {name}"
        yield from map(_paragraph, command.help.split("\n\n"))
        yield _table(("Takes", "Meaning"), (_parameter(each) for each in command.params if not each.hidden))


def _paragraph(text: str) -> str:
    if not text.startswith("\b"):
        return text
    _, lead, *lines = text.split("\n")
    example = textwrap.dedent("\n".join(lines))
    return f"```sh\n{example}\n```" if lead.startswith("Example") else f"{lead}\n\n```\n{example}\n```"


def _parameter(parameter: Any) -> tuple[str, str]:
    value = (parameter.metavar or parameter.name).upper().strip("[]")
    if parameter.param_type_name == "argument":
        spelling = f"`{value}`" if parameter.required else f"`[{value}]`"
    else:
        flags = parameter.opts + parameter.secondary_opts
        spelling = ", ".join(f"`{flag}`" if parameter.is_flag else f"`{flag} {value}`" for flag in flags)
    choices = [f"`{choice}`" for choice in _choices(parameter.type_descriptor.annotation)]
    notes = [parameter.help, choices and f"One of {', '.join(choices)}."]
    return spelling, " ".join(filter(None, [*notes, parameter.default and f"Default: `{parameter.default}`."]))


def _choices(annotation: Any) -> list[str]:
    inner = get_args(annotation)
    return list(inner) if get_origin(annotation) is Literal else [each for part in inner for each in _choices(part)]


def _http() -> Iterator[str]:
    document = create_app(cast(Parts, SimpleNamespace(settings=Settings(), keyring=None, upkeep=None))).openapi()
    records: Json = document["components"]["schemas"]
    routes = {f"{verb.upper()} {path}": each for path, all_ in document["paths"].items() for verb, each in all_.items()}
    yield _HTTP
    yield _table(("Route", "What it does"), ((_link(name), route["description"]) for name, route in routes.items()))
    bodies = set()
    for name, route in routes.items():
        fields = {"properties": {each["name"]: each["schema"] for each in route.get("parameters", ())}}
        fields["required"] = cast(Any, [each["name"] for each in route.get("parameters", ()) if each["required"]])
        if body := route.get("requestBody"):
            bodies.add(record := _name(body["content"]["application/json"]["schema"]))
            fields = records[record]
        yield from (f"## {name}", route["description"], *_fields(fields, "Required."), _reply(name, route, records))
    yield "## Records"
    yield "These are the replies, and the parts of requests and replies. Only their fields' names appear in the JSON."
    for name in sorted(records.keys() - bodies):
        yield from (f"### {name}", *_fields(records[name], "Required." * (name == "Message")))


def _reply(name: str, route: Json, records: Json) -> str:
    [(media_type, content)] = route["responses"]["200"]["content"].items()
    if "ndjson" not in media_type:
        return f"Returns {_kind(content['schema'])}."
    # OpenAPI cannot say what a stream holds, but the engine's method does.
    progress, result = get_args(get_args(get_type_hints(ROUTES[name])["return"])[0])
    for kind in (progress, result):
        schema = kind.model_json_schema(mode="serialization")
        records |= schema.pop("$defs", {}) | {kind.__name__: schema}
    return f"Streams {_link(progress.__name__)} events, and then returns {_link(result.__name__)}."


def _fields(record: Json, if_required: str) -> Iterator[str]:
    rows = []
    for name, field in record.get("properties", {}).items():
        default = field.get("default")
        notes = [field.get("description"), if_required * (name in record.get("required", ()))]
        notes += [f"Default: `{json.dumps(default)}`." * bool(if_required and default not in (None, [], {}))]
        rows.append((f"`{name}`", _kind(field), " ".join(filter(None, notes))))
    yield from (record.get("description", ""), _table(("Field", "Type", "Meaning"), rows))


def _kind(schema: Json) -> str:
    if "$ref" in schema:
        return _link(_name(schema))
    if "anyOf" in schema:
        return " or ".join(map(_kind, schema["anyOf"]))
    if "enum" in schema or "const" in schema:
        return ", ".join(f"`{value}`" for value in schema.get("enum") or [schema["const"]])
    if "items" in schema:
        return f"list of {_kind(schema['items'])}"
    return "time" if schema.get("format") == "date-time" else str(schema.get("type", "any"))


def _name(reference: Json) -> str:
    return str(reference["$ref"]).rpartition("/")[2]


def _link(heading: str) -> str:
    return f"[`{heading}`](#{heading.lower().replace('/', '').replace(' ', '-')})"


def _table(head: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    """Empty if there are no rows."""
    lines = [" | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in row) for row in rows]
    return "\n".join(f"| {line} |" for line in [" | ".join(head), " | ".join(["---"] * len(head)), *lines] if lines)


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
