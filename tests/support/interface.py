"""What the manual lets a program rely on: each thing, with its flags, fields or parameters. Run it to print them."""

import inspect
from types import SimpleNamespace
from typing import get_args, get_type_hints

import typer

import whyso
from whyso.cli.main import app
from whyso.integrations.mem0 import Memory
from whyso.model.reflection import JOB_NAMES
from whyso.model.settings import Settings
from whyso.model.tools import tool_schemas
from whyso.service.app import create_app
from whyso.service.routes import ROUTES

MEM0 = ("__init__", "add", "search", "get", "get_all", "update", "delete", "delete_all", "history", "reset")


def interface():
    """A * marks what is required."""
    things = [*_commands(typer.main.get_command(app), "whyso"), *_routes(), *_methods()]
    things += [(f"tool {tool['name']}", _required(tool["parameters"])) for tool in tool_schemas()]
    things += [("settings", Settings.model_fields), ("jobs", JOB_NAMES), ("from whyso import", whyso.__all__)]
    return [f"{thing}: {', '.join(sorted(parts))}".strip() for thing, parts in sorted(things, key=lambda t: t[0])]


def promises(lines):
    pairs = (line.partition(":")[::2] for line in lines)
    return {f"{thing} {part.strip()}".strip() for thing, parts in pairs for part in ["", *parts.split(",")]}


def _commands(command, words):
    options = [each for each in command.params if each.param_type_name == "option"]
    yield words, [flag + "*" * each.required for each in options for flag in each.opts + each.secondary_opts]
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{words} {word}")


def _methods():
    public = [name for name in vars(whyso.Client) if not name.startswith("_")]
    for title, kind, names in (("Client", whyso.Client, ["__init__", *public]), ("mem0.Memory", Memory, MEM0)):
        for name in names:
            _, *parameters = inspect.signature(getattr(kind, name)).parameters.values()
            yield f"{title}.{name}", [_parameter(place, each) for place, each in enumerate(parameters, 1)]


def _parameter(place, parameter):
    is_plain = isinstance(parameter.default, str | int | float | tuple | None)
    default = "*" if parameter.default is parameter.empty else f"={parameter.default!r}" * is_plain
    return f"{place} " * (parameter.kind is not parameter.KEYWORD_ONLY) + parameter.name + default


def _routes():
    document = create_app(SimpleNamespace(settings=Settings(), keyring=None, upkeep=None)).openapi()
    records = document["components"]["schemas"]
    for path, methods in document["paths"].items():
        for method, route in methods.items():
            name = f"{method.upper()} {path}"
            if body := route.get("requestBody"):
                yield from _fields(f"{name} body", body["content"]["application/json"]["schema"], records, _required)
            yield name, [each["name"] + "*" * each["required"] for each in route.get("parameters", ())]
            [(media_type, reply)] = route["responses"]["200"]["content"].items()
            if "ndjson" in media_type:  # OpenAPI cannot say what a stream ends with
                result = get_args(get_args(get_type_hints(ROUTES[name])["return"])[0])[-1]
                schema = result.model_json_schema(mode="serialization")
                yield from _fields(f"{name} result", schema, schema.get("$defs", {}), _named)
            else:
                yield from _fields(f"{name} reply", reply["schema"], records, _named)


def _fields(path, schema, records, names, within=()):
    """By where they stand in the JSON, since no program sees the name of a record."""
    if record := schema.get("$ref"):
        schema = {} if record in within else records[record.rpartition("/")[2]]
        within += (record,)
    if "properties" in schema:
        yield path, names(schema)
    for name, field in schema.get("properties", {}).items():
        yield from _fields(f"{path}.{name}", field, records, names, within)
    for inner in (*schema.get("anyOf", ()), *filter(None, [schema.get("items")])):
        yield from _fields(path, inner, records, names, within)


def _named(schema):
    return list(schema.get("properties", ()))


def _required(schema):
    return [name + "*" * (name in schema.get("required", ())) for name in _named(schema)]


if __name__ == "__main__":
    print(*interface(), sep="\n")
