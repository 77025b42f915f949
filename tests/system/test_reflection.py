"""Reflection across processes."""

import itertools
import signal
import subprocess

import neo4j as driver
import psutil
from support.graph import edges, shape
from support.service import WHYSO, eventually, tell

from whyso.runtime.service_record import service_pid_file

QUARRELS = [(f"{pet} gets 10 mg of {drug} daily", f"{pet} gets 20 mg of {drug} daily") for pet, drug in
            (("Rex", "meloxicam"), ("Tibbles", "thyroxine"), ("Dobbin", "bute"))]  # fmt: skip
UPDATE = ("It seems that the report deadline is 3 April", "It seems that the report deadline moved to 17 April")


def conflict_states(cypher, space):
    return sorted(
        r["s"] for r in cypher("MATCH ({space: $space})-[c:CONTRADICTS]->() RETURN c.state AS s", space=space)
    )


def test_a_job_killed_midway_is_continued_and_a_worker_can_run_alone(own_service, neo4j, cypher):
    own_service.configure(conflict_activations=2, reflection_poll_seconds=0.2, reflection_skip=["contest"])
    for space in ("a", "b", "clean"):
        for text in itertools.chain(*QUARRELS):
            own_service.client(space).remember(text, wait=text == QUARRELS[-1][1])
    owner = own_service.client("clean")
    eventually(lambda: owner.status().pending == 0)
    owner.reflect("contest")
    clean = shape(cypher, "clean")

    with (
        driver.GraphDatabase.driver(neo4j.bolt_url, auth=("neo4j", neo4j.password)) as connection,
        connection.session() as session,
        session.begin_transaction() as blocking,
    ):
        blocking.run("MATCH (space:Space {space: 'b'}) SET space.held = true").consume()
        service = psutil.Process(owner.status().pid)
        caller = subprocess.Popen([WHYSO, "reflect", "contest"], env=own_service.environment, stdout=subprocess.DEVNULL)
        eventually(lambda: "active" in conflict_states(cypher, "a"))
        caller.kill(), caller.wait(), service.kill()
        blocking.rollback()
    assert conflict_states(cypher, "b") == []

    eventually(lambda: not service_pid_file(own_service.home).process())
    assert owner.reflect("contest", every_space=True).jobs[0].outcome == "done"
    assert shape(cypher, "a") == shape(cypher, "b") == clean

    with subprocess.Popen([WHYSO, "reflect", "--serve"], env=own_service.environment, stdout=subprocess.PIPE) as worker:
        tell(owner, *UPDATE)
        eventually(lambda: cypher("MATCH (j:Job {name: 'prune'}) WHERE j.last_at IS NOT NULL RETURN j"))
        cypher("MATCH (job:Job) SET job.next_at = datetime()")
        eventually(lambda: edges(cypher, "clean", "update"))
        worker.send_signal(signal.SIGTERM)
        assert b"update_links  done" in worker.communicate(timeout=60)[0]
    assert worker.returncode == 0
