"""Logs and the compose file."""

import json
import logging
import re
import subprocess
import sys
from pathlib import Path

import yaml

from whyso.model.home import Home
from whyso.model.settings import load_settings
from whyso.service.logs import Formatter

COMPOSE = Path(__file__).parents[2] / "compose"
SERVICES = yaml.safe_load((COMPOSE / "compose.yaml").read_text())["services"]


def environment_of(name):
    """With each secret as long as one from .env would be."""
    written = SERVICES[name]["environment"]
    filled = {key: re.sub(r"\$\{\w+:-(.*)\}", r"\1", value) for key, value in written.items()}
    return {key: re.sub(r"\$\{(\w+).*\}", lambda name: name[1] * 3, value) for key, value in filled.items()}


def test_a_bug_is_logged_by_its_place_and_not_by_its_words():
    try:
        {}["marzipan"]
    except KeyError:
        record = logging.LogRecord("whyso", logging.ERROR, "", 0, "Node 'marzipan' exists", (), sys.exc_info())
    entry = json.loads(line := Formatter().format(record))
    assert ("marzipan" in line, entry["errors"][0]["type"], "test_operations.py" in line) == (False, "KeyError", True)


def test_the_log_rotates(tmp_path):
    script = """import logging, sys, whyso.model.home as h, whyso.service.logs as logs
logs._FILE_BYTES = 5000; (home := h.Home.locate(sys.argv[1])).create(); logs.start_logging(home, False)
for _ in range(300): logging.warning("a " * 50)"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)
    sizes = [path.stat().st_size for path in (tmp_path / "logs").iterdir()]
    assert (len(sizes), max(sizes) <= 5000) == (4, True)


def test_compose_pins_images_checks_health_and_keeps_ports_and_secrets_in(tmp_path, monkeypatch):
    assert SERVICES.keys() == {"neo4j", "qdrant", "service", "reflection"}
    for service in SERVICES.values():
        assert ("build" in service or re.search(r":v?\d+\.\d+\.\d+", service["image"])) and service["healthcheck"]
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", ()))
    used = set(re.findall(r"\$\{(\w+)", (COMPOSE / "compose.yaml").read_text()))
    assert used == set(re.findall(r"(?m)^(\w+)=", (COMPOSE / ".env.example").read_text()))
    assert "\nUSER 10001\n" in (COMPOSE / "Dockerfile").read_text()
    for name, value in environment_of("service").items():
        monkeypatch.setenv(name, value)
    settings = load_settings(Home(tmp_path))
    assert {name.removeprefix("WHYSO_").lower() for name in environment_of("service")} <= dict(settings).keys()
