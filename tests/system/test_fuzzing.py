"""Requests made up from the OpenAPI document."""

import json
import subprocess
import sys
from pathlib import Path

from support.service import tell


def test_schemathesis_finds_no_server_error(own_service, tmp_path):
    """Routes that take a path would be sent this machine's files, so their paths are kept within a scratch folder."""
    own_service.configure(requests_per_second=100_000)
    tell(client := own_service.client(), "I live in Lisbon.", "My birthday is 5 April", "My birthday is 4 May")
    document = own_service.http().get("/openapi.json").json()
    (files := tmp_path / "files").mkdir()
    (files / "note.md").write_text("A note")
    within = {"enum": [str(files / name) for name in ("", "note.md", "new")], "type": "string"}
    for schema in document["components"]["schemas"].values():
        for name in schema.get("properties", {}).keys() & {"path", "out"}:
            schema["properties"][name] = within
    (tmp_path / "openapi.json").write_text(json.dumps(document))
    with_paths = "/v1/(imports|watches|exports|restores|skills|wiki)"
    command = [Path(sys.executable).with_name("schemathesis"), "run", "openapi.json", "--url", client.status().url]
    command += ["-H", f"Authorization: Bearer {own_service.home.token_file('owner').read_text()}", "--seed", "1"]
    command += ["--checks", "not_a_server_error", "--max-examples", "5", "--request-timeout", "120"]
    command += ["--suppress-health-check", "all", "--generation-database", "none"]

    for options in (
        ["--exclude-path-regex", with_paths, "--phases", "coverage,fuzzing"],
        ["--include-path-regex", with_paths, "--phases", "fuzzing", "--mode", "positive"],
    ):
        done = subprocess.run(command + options, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-6000:] + done.stderr

    assert "Unexpected failure" not in own_service.home.service_log.read_text()
    assert [each.rows for each in client.audit(every_space=True).audits if each.invariant and each.rows] == []
