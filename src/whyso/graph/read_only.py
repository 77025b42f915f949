"""The owner's own Cypher. A read transaction is no access control, so the plan is inspected first."""

import base64
import json
import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

import neo4j
from neo4j.exceptions import ClientError, CypherSyntaxError, TransientError
from neo4j.graph import Node, Path, Relationship
from neo4j.spatial import Point
from neo4j.time import Date, DateTime, Duration, Time

from whyso.graph.connection import Graph
from whyso.model.errors import InvalidInputError
from whyso.model.reflection import MOST_ROWS, Rows

_SECONDS = 30
_MOST_CHARS = 16_000_000
_PROCEDURES = re.compile(
    r"(?:db\.(?:labels|relationshipTypes|propertyKeys|schema\.\w+|index\.fulltext\.query(?:Nodes|Relationships))"
    r"|dbms\.components)"
)
_QUOTED_OR_COMMENT = re.compile(
    r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|`[^`]*+`|//[^\r\n]*|/\*.*?(?:\*/|\Z)""", re.DOTALL
)
_NO_FILES = "Reading files and administering the server are not allowed here."
_REFUSED_OPERATORS = re.compile(
    r"LoadCSV|.*Transaction|.*Administration|Show(?!Indexes|Constraints|Functions|Procedures)"
)


def run_read_only(graph: Graph, query: str, parameters: Mapping[str, Any]) -> Rows:
    _check_words(query)
    with graph.reading(_SECONDS) as transaction:
        try:
            summary = transaction.run(f"EXPLAIN {query}", dict(parameters)).consume()
            _check_plan(summary.query_type, summary.plan)
            return _rows(transaction.run(query, dict(parameters)))
        except CypherSyntaxError as error:
            cause = re.sub(r"\(line 1, column (\d+)[^)]*\)", _without_explain, error.message).split("\n")[0]
            raise InvalidInputError(f"That is not valid Cypher: {cause}") from error
        except (ClientError, TransientError) as error:
            if "Security.Unauthorized" in error.code or "Unavailable" in error.code:
                raise
            if "TransactionTimedOut" in error.code:
                raise InvalidInputError(f"The query took over {_SECONDS} seconds.", "Narrow it.") from error
            raise InvalidInputError(f"Neo4j refused the query: {error.message[:300]}") from error
        except (OverflowError, UnicodeError) as error:
            raise InvalidInputError(f"A parameter cannot be sent to Neo4j: {error}.") from error


def run_trusted(graph: Graph, query: str, parameters: Mapping[str, Any], seconds: float) -> Rows:
    with graph.reading(seconds) as transaction:
        return _rows(transaction.run(query, dict(parameters)))


def _without_explain(place: re.Match[str]) -> str:
    return f"(line 1, column {max(int(place[1]) - len('EXPLAIN '), 1)})"


def _check_words(query: str) -> None:
    """A plan leaves out the steps of a subquery that is nested in an expression."""
    unescaped = re.sub(r"\\\\|\\u([0-9a-fA-F]{4})", lambda m: chr(int(m[1], 16)) if m[1] else m[0], query)
    bare = _QUOTED_OR_COMMENT.sub(lambda match: " " if match[0][0] == "/" else "_", unescaped)
    if re.search(r"(?i)\bLOAD[\s\x1c-\x1f]+CSV", bare):
        raise InvalidInputError(_NO_FILES)
    for name in re.findall(r"(?i)(?<![.:$\w])CALL\s*((?:\w+\s*\.\s*)+\w+)", bare):
        _check_procedure(re.sub(r"\s", "", name))


def _check_procedure(name: str) -> None:
    if not _PROCEDURES.fullmatch(name):
        raise InvalidInputError(
            f"The procedure {name} is not allowed here.",
            "Those that describe the schema or search the full-text index are.",
        )


def _check_plan(query_type: str | None, plan: Mapping[str, Any] | None) -> None:
    for step in _steps(plan) if plan else ():
        operator, _, database = step["operatorType"].partition("@")
        details = step.get("args", {}).get("Details", "")
        if _REFUSED_OPERATORS.match(operator) or database == "system":
            raise InvalidInputError(_NO_FILES)
        if operator == "ProcedureCall":
            _check_procedure(details.partition("(")[0])
    if query_type != "r" or not plan:
        raise InvalidInputError(
            "Only queries that read are allowed here.", "To change the graph, use whyso's commands."
        )


def _steps(plan: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    yield plan
    for child in plan.get("children", ()):
        yield from _steps(child)


def _rows(result: neo4j.Result) -> Rows:
    table, room = Rows(columns=list(result.keys()), rows=[], truncated=False), _MOST_CHARS
    for record in result:
        row = {column: _plain(value) for column, value in zip(table.columns, record, strict=True)}
        if len(table.rows) == MOST_ROWS or (room := room - len(json.dumps(row))) < 0:
            table.truncated = True
            break
        table.rows.append(row)
    return table


def _plain(value: Any) -> Any:
    """As JSON. A node or a relationship is its properties, with `_labels` or `_type`."""
    match value:
        case Node():
            return {"_labels": sorted(value.labels), **_plain(dict(value))}
        case Relationship():
            return {"_type": value.type, **_plain(dict(value))}
        case Path():
            steps = zip(value.relationships, value.nodes[1:], strict=True)
            return [_plain(part) for part in (value.start_node, *(part for step in steps for part in step))]
        case DateTime() | Date() | Time() | Duration():
            return re.sub(r"\.0+(?=[+-]|$)", "", value.iso_format())
        case dict():
            return {key: _plain(inner) for key, inner in value.items()}
        case list() | Point():
            return [_plain(inner) for inner in value]
        case bytes() | bytearray():
            return base64.b64encode(value).decode()
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
