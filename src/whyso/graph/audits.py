"""The named audits. Each file also runs as it stands in Neo4j Browser."""

import difflib
import re
from itertools import takewhile

from whyso import cypher
from whyso.graph.connection import Graph
from whyso.graph.read_only import run_trusted
from whyso.model.errors import InvalidInputError, NotFoundError
from whyso.model.reflection import Audit, Audited, AuditRequest
from whyso.model.settings import Settings

_INVARIANT = "Invariant: "
# Browser has no parameters to give, so a file opens with `WITH null AS only_space, …`, for people to edit.
_INPUT = re.compile(r"\b(?:null|\d+) AS (only_space|only_id|edge_half_life_days|edge_idle_days)\b")
_SECONDS = 110


def run_audits(graph: Graph, request: AuditRequest, settings: Settings) -> Audited:
    texts = cypher.audits()
    if request.name is not None:
        texts = {name: texts[name] for name in [_known(request.name, list(texts))]}
    if request.id and not any("only_id" in text for text in texts.values()):
        raise InvalidInputError(f"The audit {request.name} takes no id.", "evidence-chain does.")
    inputs = {"only_space": request.space, "only_id": request.id and request.id.strip("[] ")}
    inputs |= settings.model_dump(include={"edge_half_life_days", "edge_idle_days"})
    audits = []
    for name, text in texts.items():
        comment = " ".join(
            line[2:].strip() for line in takewhile(lambda line: line.startswith("//"), text.splitlines())
        )
        rows = run_trusted(graph, _INPUT.sub(r"$\1 AS \1", text), inputs, _SECONDS)
        description = comment.removeprefix(_INVARIANT).partition(". ")[0].rstrip(".") + "."
        audits.append(Audit(name=name, description=description, invariant=comment.startswith(_INVARIANT), **dict(rows)))
    return Audited(audits=audits, broken=[audit.name for audit in audits if audit.invariant and audit.rows])


def _known(name: str, names: list[str]) -> str:
    if (plain := name.lower().replace("_", "-").removesuffix(".cypher")) in names:
        return plain
    similar = [each for each in names if plain in each] or difflib.get_close_matches(plain, names, n=1)
    remedy = f"Did you mean {similar[0]}?" if similar else f"There are: {', '.join(names)}."
    raise NotFoundError(f"There is no audit called {name!r}.", remedy)
