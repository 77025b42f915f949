"""Tending the graph, and looking into it. All for the owner."""

from fastapi import APIRouter, Depends

from whyso.graph.audits import run_audits
from whyso.graph.read_only import run_read_only
from whyso.model.audits import Audited, AuditRequest, CypherRequest, Rows
from whyso.model.reflection import Reflected, ReflectRequest
from whyso.service.auth import require_owner
from whyso.service.routes import EngineOf

router = APIRouter(dependencies=[Depends(require_owner)])


@router.post("/reflect")
def reflect(request: ReflectRequest, engine: EngineOf) -> Reflected:
    """Flush the ledger, then run each job once. For the owner."""
    return engine.reflection.run(request)


@router.post("/audit")
def audit(request: AuditRequest, engine: EngineOf) -> Audited:
    """Run the named audit, or all. For the owner."""
    engine.ledger.flush()
    return run_audits(engine.graph, request, engine.settings)


@router.post("/cypher")
def cypher(request: CypherRequest, engine: EngineOf) -> Rows:
    """Run a read-only query, which sees every space. For the owner."""
    engine.ledger.flush()
    return run_read_only(engine.graph, request.query, request.parameters)
