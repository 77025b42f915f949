"""What is running, how much it holds, and what is wrong."""

import os
from importlib.metadata import version

from whyso.engine.parts import Parts
from whyso.graph.migrations import describe_store
from whyso.model.backups import backups_in, latest_of
from whyso.model.errors import WhysoError
from whyso.model.home import require_room
from whyso.model.operations import Neo4jStatus, Problem, ServiceStatus, VectorStatus
from whyso.vectors.embedder import embedder_name


def status_of(parts: Parts, space: str) -> ServiceStatus:
    problems = [Problem(part="vectors", message=str(problem))] if (problem := parts.index.problem) else []
    try:
        parts.graph.pulse.check()
        elsewhere = parts.spool.waiting()  # first, or one on its way in could be missed by both counts
        counts = parts.graph.run("store/count", space=space)[0]
        erased_bytes_remain: bool | None = describe_store(parts.graph).has_erased_bytes
        backlog, rereading = parts.indexing.backlog(), parts.graph.run("notice/backlog")[0]["items"]
        model, model_problems = parts.reader.status()
        jobs, job_problems = parts.reflection.status()
        elsewhere += parts.indexing.follower.behind()  # last, for the same reason
        pending = elsewhere + (parts.graph.run("pending/count")[0]["items"] if model else backlog.items)
    except WhysoError as error:
        counts, pending, model, jobs, erased_bytes_remain, rereading = {}, None, None, [], None, 0
        problems.append(Problem(part="neo4j", message=str(error)))
    else:
        problems += [Problem(part="model", message=cause) for cause in model_problems]
        problems += [Problem(part="reflection", message=cause) for cause in job_problems]
        problems += [Problem(part="spool", message=cause) for cause in parts.spool.problems()]
        problems += [Problem(part="watch", message=cause) for cause in parts.watcher.problems()]
        problems += [Problem(part="backup", message=cause) for cause in parts.upkeep.problems()]
        obstacles = (cause for cause in parts.indexing.obstacles(backlog) if cause != str(problem))
        problems += [Problem(part="indexing", message=cause) for cause in (*obstacles, *parts.indexing.parked())]
    managed = parts.neo4j
    try:
        require_room(parts.home.path)
    except WhysoError as error:
        problems.append(Problem(part="disk", message=str(error)))
    return ServiceStatus(
        version=version("whyso"),
        home=str(parts.home.path),
        url=parts.url,
        pid=os.getpid(),
        neo4j=Neo4jStatus(
            managed=managed is not None,
            version=parts.store.server_version,
            bolt_url=parts.graph.uri,
            browser_url=managed.browser_url if managed else None,
            pid=managed.pid if managed else None,
        ),
        vectors=VectorStatus(
            store="server" if parts.settings.qdrant_url else "embedded",
            embedder=embedder_name(parts.settings),
        ),
        model=model,
        space=space,
        memories=counts.get("memories"),
        facts=counts.get("facts"),
        pending=pending,
        rereading=rereading,
        backup=latest_of(backups_in(parts.home)),
        erased_bytes_remain=erased_bytes_remain,
        jobs=jobs,
        problems=problems,
    )


def for_a_limited_token(status: ServiceStatus) -> ServiceStatus:
    """Without what may name the owner's folders, servers or other spaces."""
    problems = [Problem(part=each.part, message="The owner can see the cause.") for each in status.problems]
    neo4j = status.neo4j.model_copy(update={"bolt_url": "", "browser_url": None})
    return status.model_copy(update={"home": "", "backup": None, "problems": problems, "neo4j": neo4j})
