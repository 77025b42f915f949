"""Pid files, and the swap that ends a compaction."""

import shutil
import socket
import subprocess

import pytest
from support.service import Service

from whyso.runtime.neo4j_server import neo4j_pid_file
from whyso.runtime.processes import claim_port, hand_over
from whyso.runtime.service_record import service_pid_file
from whyso.runtime.staging import clear_staging, mark_complete, staging_home


@pytest.mark.parametrize("stage", ["copying", "complete", "old one removed", "swapped"])
def test_an_interrupted_swap_is_finished_or_undone(tmp_path, stage):
    home = Service(tmp_path).home
    staging = staging_home(home)
    staging.create()
    (home.neo4j / "store").write_text("old")
    (staging.neo4j / "store").write_text("new")
    if stage != "copying":
        mark_complete(home)
    if stage in ("old one removed", "swapped"):
        shutil.rmtree(home.neo4j)
    if stage == "swapped":
        staging.neo4j.rename(home.neo4j)

    home.create()
    clear_staging(home)

    assert (home.neo4j / "store").read_text() == ("old" if stage == "copying" else "new")
    assert not staging.path.exists()


def test_a_reused_pid_is_left_alone(tmp_path):
    service = Service(tmp_path)
    with subprocess.Popen(["sleep", "60"]) as bystander:
        service_pid_file(service.home).write(bystander.pid)
        neo4j_pid_file(service.home).write(bystander.pid)
        service.cli("down")
        survived = bystander.poll() is None
        bystander.kill()
    assert survived


def test_a_port_that_waits_for_neo4j_is_given_to_no_other_program(tmp_path):
    def any_port():
        with socket.create_server(("127.0.0.1", 0)) as other:
            return other.getsockname()[1]

    port = hand_over(claim_port(Service(tmp_path).home, "neo4j_bolt_port", None))

    assert port not in {any_port() for _ in range(30_000)}
    socket.create_server(("127.0.0.1", port)).close()
