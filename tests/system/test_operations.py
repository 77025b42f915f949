"""Units, `whyso serve`, a service elsewhere, and the containers' commands."""

import json
import os
import plistlib
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from support.service import WHYSO, eventually, tell

from whyso import Client
from whyso.model.home import Home
from whyso.runtime.service_record import ready_service
from whyso.runtime.units import unit_for

COMPOSE = Path(__file__).parents[2] / "compose"
SERVICES = yaml.safe_load((COMPOSE / "compose.yaml").read_text())["services"]


def environment_of(name):
    """With each secret as long as one from .env would be."""
    written = SERVICES[name]["environment"]
    filled = {key: re.sub(r"\$\{\w+:-(.*)\}", r"\1", value) for key, value in written.items()}
    return {key: re.sub(r"\$\{(\w+).*\}", lambda name: name[1] * 3, value) for key, value in filled.items()}


@pytest.mark.skipif(sys.platform != "linux", reason="it stands in for systemctl")
def test_a_unit_is_installed_with_its_data_folder_and_removed(tmp_path):
    (systemctl := tmp_path / "systemctl").write_text(f'#!/bin/sh\necho "$@" >> {tmp_path}/calls')
    systemctl.chmod(0o755)
    home = tmp_path / 'my "hôme" 100%'
    environment = os.environ | {"WHYSO_HOME": str(home), "XDG_CONFIG_HOME": str(tmp_path), "PATH": str(tmp_path)}

    subprocess.run([WHYSO, "service", "install"], env=environment, check=True)

    [unit] = (tmp_path / "systemd/user").iterdir()
    lines = [line.partition("=") for line in unit.read_text().replace("%%", "%").splitlines()]
    assert [f"WHYSO_HOME={home}"] in [shlex.split(value) for key, _, value in lines if key == "Environment"]
    assert [shlex.split(value)[-2:] for key, _, value in lines if key == "ExecStart"] == [["whyso", "serve"]]
    subprocess.run([WHYSO, "service", "uninstall"], env=environment, check=True)
    calls = ["--user daemon-reload", f"--user enable --now {unit.name}", f"--user disable --now {unit.name}"]
    assert ((tmp_path / "calls").read_text().splitlines(), unit.exists()) == (calls, False)
    job = plistlib.loads(unit_for(Home(home), tmp_path, "darwin").text.encode())
    assert (job["EnvironmentVariables"]["WHYSO_HOME"], job["ProgramArguments"][-1]) == (str(home), "serve")


def test_serve_takes_over_from_a_service_that_a_client_started(own_service):
    tell(client := own_service.client(), "I live in Lisbon.")
    with subprocess.Popen([WHYSO, "serve"], env=own_service.environment) as server:
        try:
            eventually(lambda: client.status().pid == server.pid)
            assert "Lisbon" in client.recall("Where do I live?").context
        finally:
            server.terminate()


def test_commands_leave_files_and_checks_to_a_service_that_runs_elsewhere(service, client, tmp_path):
    remote = {"WHYSO_URL": client.status().url, "WHYSO_TOKEN": service.home.token_file("owner").read_text()}
    remote |= {"WHYSO_HOME": str(tmp_path / "home"), "WHYSO_CACHE": str(tmp_path / "cache")}

    def whyso(*words):
        done = subprocess.run([WHYSO, *words], env=os.environ | remote, capture_output=True, text=True, cwd=tmp_path)
        return done.stdout + done.stderr

    checks = {check["name"]: check["ok"] for check in json.loads(whyso("doctor", "--json"))["checks"]}
    assert (checks["Service"], checks["Recall"], "Tokens" in checks) == (True, True, False)
    assert "is left as it is" in whyso("down")
    assert "Name a path of its own" in whyso("export")
    remote["WHYSO_TOKEN"] = "wrong"  # which only the service can know
    assert all("The token is wrong" in whyso(command, "only-there") for command in ("import", "watch", "restore"))
    assert list(tmp_path.iterdir()) == []


def test_the_containers_commands_work_together(own_service, tmp_path):
    """With compose's settings, but for the addresses, and on this machine rather than in containers."""
    elsewhere = ("WHYSO_NEO4J", "WHYSO_QDRANT", "WHYSO_PORT")
    settings = {key: value for key, value in environment_of("service").items() if not key.startswith(elsewhere)}
    environment = own_service.environment | settings | {"WHYSO_BIND": "127.0.0.2"}
    with subprocess.Popen([WHYSO, "serve"], env=environment, stderr=subprocess.PIPE, text=True) as server:
        url = eventually(lambda: ready_service(own_service.home)).url
        remote = os.environ | environment_of("reflection") | {"WHYSO_URL": url, "WHYSO_HOME": str(tmp_path / "worker")}
        tell(client := Client(url=url, token=settings["WHYSO_AGENT_TOKEN"]), "I live in Lisbon.")
        with subprocess.Popen([WHYSO, *SERVICES["reflection"]["command"]], env=remote) as worker:
            try:
                eventually(lambda: all(job.last_run for job in client.status().jobs if job.enabled))
                subprocess.run([WHYSO, *SERVICES["reflection"]["healthcheck"]["test"][2:]], env=remote, check=True)
            finally:
                worker.terminate()
                server.terminate()
        assert "Ready at http://127.0.0.2" in json.loads(server.stderr.readline())["message"]
    assert (server.returncode, worker.returncode, (tmp_path / "worker").exists()) == (143, 0, False)
