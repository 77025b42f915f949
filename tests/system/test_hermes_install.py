"""Installing into a Hermes home, and doctor's view of it."""

from support.service import Service

COMMENTED = """# My settings
model: 'gpt'   # the usual
memory:
    # Keep this on.
    memory_enabled: yes
    provider: honcho  # for now

plugins:
  enabled:
  - weather  # handy
  # - other
display: {skin: null}
"""


def test_the_command_has_a_dry_run_names_faults_and_doctor_sees_a_broken_chain(service, tmp_path):
    config, at_home = tmp_path / "profiles" / "coder" / "config.yaml", {"HERMES_HOME": str(tmp_path)}
    config.parent.mkdir(parents=True)
    config.write_text(COMMENTED)
    install = ["hermes", "install", "--profile", "coder"]

    assert "instead of honcho" in service.cli(*install, "--dry-run", "--lend-model", **at_home).stdout
    assert "PLATFORM:ID" in service.cli(*install, "--owner", "12345", fails=True, **at_home).stderr
    assert "no profile called" in service.cli(*install[:3], "cook", fails=True, **at_home).stderr
    assert (config.read_text(), list(config.parent.iterdir())) == (COMMENTED, [config])
    printed = service.cli(*install, **at_home).stdout
    assert ("--owner telegram:" in printed, "spends your tokens" in printed) == (True, True)

    (tmp_path / "profiles" / "clone").mkdir()
    config.rename(tmp_path / "profiles" / "clone" / "config.yaml")
    config.write_text(COMMENTED)
    report = service.json("doctor", fails=True, HERMES_HOME=str(config.parent))
    assert [check["name"] for check in report["checks"] if not check["ok"]] == ["Hermes config", "Hermes profiles"]
    config.write_text("memory: [")
    assert "not valid YAML" in Service(tmp_path / "other").cli(*install, fails=True, **at_home).stderr
