"""The short, seeded form of `make faults`."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="it mounts a file system")
def test_two_kills_and_a_full_disk_lose_nothing_and_leave_no_process():
    command = [sys.executable, "-m", "bench.faults", "--short"]
    only_when_asked = os.environ | {"WHYSO_BACKUPS_KEPT": "0", "WHYSO_REFLECTION_IN_SERVICE": "false"}

    done = subprocess.run(command, cwd=Path(__file__).parents[2], env=only_when_asked, capture_output=True, text=True)

    assert (done.returncode, "none lost or doubled" in done.stdout) == (0, True), done.stdout + done.stderr
    assert "Kills: 2." in done.stdout
