"""The public interface, one line for each thing that a program may rely on. Run it to print them."""

import inspect
import re
from types import SimpleNamespace

import typer
from pydantic import BaseModel

import whyso
from whyso.cli.main import app
from whyso.integrations.mem0 import Memory
from whyso.model.reflection import JOB_NAMES
from whyso.model.settings import Settings
from whyso.model.tools import tool_schemas
from whyso.service import app as service


def interface():
    lines = [*_python(), *_commands(typer.main.get_command(app), "whyso"), *_routes()]
    lines += [f"setting {name}" for name in Settings.model_fields] + [f"job {name}" for name in JOB_NAMES]
    for tool in tool_schemas():
        lines += _with_fields(f"tool {tool['name']}", tool["parameters"])
    return sorted(set(lines))


def commands(group=None, name="whyso"):
    for word, command in getattr(group or typer.main.get_command(app), "commands", {}).items():
        yield f"{name} {word}", command
        yield from commands(command, f"{name} {word}")


def _python():
    for name in whyso.__all__:
        kind = getattr(whyso, name)
        yield f"python {name}"
        yield from (f"python {name}.{field}" for field in (kind.model_fields if issubclass(kind, BaseModel) else ()))
    for name, kind in (("Client", whyso.Client), ("mem0.Memory", Memory)):
        for method, function in inspect.getmembers(kind, inspect.isroutine):
            if method == "__init__" or not method.startswith("_"):
                yield f"python {name}.{method}()"
                for place, parameter in enumerate(inspect.signature(function).parameters.values()):
                    position = f" at {place}" * (parameter.kind is not parameter.KEYWORD_ONLY)
                    default = re.sub(" at 0x\\w+", "", f"={parameter.default!r}") * (
                        parameter.default is not parameter.empty
                    )
                    yield from [f"python {name}.{method}({parameter.name}{default}){position}"] * (
                        parameter.name != "self"
                    )


def _commands(group, name):
    for words, command in [(name, group), *commands(group, name)]:
        yield f"cli {words}"
        for parameter in command.params:
            yield from (
                f"cli {words} {flag}{' (required)' * parameter.required}"
                for flag in parameter.opts + parameter.secondary_opts
            )


def _routes():
    document = service.create_app(SimpleNamespace(settings=Settings(), keyring=None, upkeep=None)).openapi()
    for path, methods in document["paths"].items():
        for method, route in methods.items():
            yield f"http {method.upper()} {path}"
            yield from (f"http {method.upper()} {path} ?{each['name']}" for each in route.get("parameters", ()))
    for name, schema in document["components"]["schemas"].items():
        yield from _with_fields(f"json {name}", schema)


def _with_fields(name, schema):
    return [name] + [
        f"{name}.{key}{' (required)' * (key in schema.get('required', ()))}" for key in schema.get("properties", ())
    ]


if __name__ == "__main__":
    print(*interface(), sep="\n")
