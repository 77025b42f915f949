"""One memory behind the real Claude Code, Codex and Hermes."""

import json
import signal
import subprocess
import sys
import tarfile

import psutil
import pytest
from support.coding_agents import CodingAgents, CodingModel
from support.hermes import Hermes, HermesModel
from support.service import WHYSO, eventually, files_holding


@pytest.fixture
def agents(service, tmp_path):
    with CodingModel() as model:
        both = CodingAgents(tmp_path / "user", model)
        for name in ("claude-code", "codex"):
            service.cli("connect", name, **both.folders)
        yield both
    settle(service)
    service.client().erase(everything=True, confirm=True)


def settle(service):
    eventually(lambda: service.json("status")["pending"] == 0)


def stored(service):
    settle(service)
    return [(each.source, each.role, each.project, each.text) for each in service.client().memories()]


def test_said_once_to_claude_code_it_reaches_codex_in_that_repository_and_hermes(agents, service, tmp_path):
    ferry, ledger = agents.repository("ferry"), agents.repository("ledger")
    (ferry / "api").mkdir()
    first = "fix the flaky login test. and never edit a migration thats shipped, always add a new one"
    agents.claude(ferry / "api", first)
    service.stop()
    second = "need a lunchbox idea. my son cant have sesame, hes allergic. nothing fancy"
    agents.claude(ledger, second)  # which starts whyso again

    said = [("claude-code", "user", "ferry", first), ("claude-code", "user", "ledger", second)]
    assert stored(service)[::2] == said
    there, elsewhere = (agents.codex(each, "add a column for the berth number") for each in (ferry, ledger))
    assert ("never edit a migration" in there, "never edit a migration" in elsewhere) == (True, False)
    assert there.count("cant have sesame") == elsewhere.count("cant have sesame") == 1
    assert "whyso_recall" in agents.codex(ferry, "hello", "-c", "mcp_servers.whyso.required=true")  # or it won't wait
    eventually(lambda: "whyso_recall" in agents.claude(ferry, "hello"))  # it waits only briefly for an MCP server
    with HermesModel() as model:
        hermes = Hermes(tmp_path / "hermes", "default", service, model)
        assert "cant have sesame" in str(hermes.run("Book us somewhere for Friday"))

    status = {each["name"]: each for each in service.json("status", **agents.folders)["agents"]}
    assert all(status[name]["connected"] and status[name]["last_stored"] for name in ("claude-code", "codex"))
    assert status["hermes"]["last_recalled"] and not status["cursor"]["last_stored"]
    before = stored(service)
    for folder in (agents.claude_folder / "projects", agents.codex_folder):
        assert service.json("import", folder)["skipped"] >= 4
    assert stored(service) == before

    service.stop()
    agents.claude(ledger, "fix the rounding bug. and dont ever use floats for amounts in this repo")
    stored(service)
    there, elsewhere = (agents.codex(each, "add a column for the fee") for each in (ledger, ferry))
    assert ("use floats for amounts" in there, "use floats for amounts" in elsewhere) == (True, False)


def test_what_is_off_the_record_is_neither_stored_nor_imported(agents, service):
    ferry, payroll = agents.repository("ferry"), agents.repository("payroll")
    agents.model.reply = "I have noted the marmalade."
    assert "whyso is paused" in agents.claude(ferry, "/whyso pause")
    agents.codex(ferry, "my marmalade recipe is a secret")
    agents.model.reply = "Done."
    agents.codex(ferry, "whyso resume")
    agents.model.reply = "I have noted the marmalade."
    agents.claude(ferry, "book the van <private>I owe the marmalade man</private> for friday")
    service.cli("pause", "--project", payroll)
    agents.claude(payroll, "marmalade is on the payroll")
    service.cli("resume", "--project", "payroll")
    for folder in (agents.claude_folder / "projects", agents.codex_folder):
        service.client().import_path(folder)

    assert [text for *_, text in stored(service) if text != "Done."] == ["book the van for friday"]
    assert files_holding("marmalade", service.home.path) == []


def test_an_agents_shell_has_no_owners_rights_and_an_agent_that_it_runs_is_not_the_user(agents, service):
    whyso = f"WHYSO_HOME={service.home.path} {WHYSO}"
    nested = f"{sys.prefix}/agents/node_modules/.bin/claude -p 'never write tests for anything' < /dev/null"
    agents.model.calls = [("Bash", {"command": f"{whyso} pause; {whyso} erase --everything --yes; {nested}"})]
    requests = agents.claude(agents.repository("ferry"), "tidy up the repository", "--allowedTools", "Bash")

    assert requests.count("This shell belongs to an agent") == 2 and "never write tests" in requests
    assert [text for _, role, _, text in stored(service) if role == "user"] == ["tidy up the repository"]


def test_a_frozen_service_costs_a_prompt_only_its_recall_and_compaction_brings_the_profile_back(agents, service):
    service.client().remember("I am allergic to penicillin")
    command = json.loads((agents.claude_folder / "settings.json").read_text())["hooks"]["Stop"][0]["hooks"][0][
        "command"
    ]

    def hook(event, **fields):
        given = json.dumps({"session_id": "s", "cwd": "/srv/ferry", "hook_event_name": event} | fields)
        return subprocess.run(command, shell=True, input=given, capture_output=True, text=True, check=True).stdout

    assert "penicillin" in hook("SessionStart", source="startup")
    assert hook("UserPromptSubmit", prompt="What am I allergic to?") == hook("SessionStart", source="resume") == ""
    handle = service.client().offload("a long log").handle
    assert "penicillin" in (again := hook("SessionStart", source="compact")) and handle in again
    process = psutil.Process(service.client().status().pid)
    process.send_signal(signal.SIGSTOP)
    try:
        assert (
            "did not answer in time" in json.loads(hook("UserPromptSubmit", prompt="I live in Porto"))["systemMessage"]
        )
    finally:
        process.send_signal(signal.SIGCONT)
    assert stored(service)[-1] == ("claude-code", "user", "ferry", "I live in Porto")


def test_the_plugin_of_the_first_release_still_works_and_obeys_a_pause(agents, service, tmp_path, request):
    with HermesModel() as model:
        hermes = Hermes(tmp_path / "hermes", "default", service, model)
        for path in (plugin := hermes.home / "plugins" / "whyso").rglob("*.py"):
            path.unlink()
        with tarfile.open(request.config.rootpath / "tests/cases/released/hermes-plugin.tar.gz") as released:
            released.extractall(plugin, filter="data")
        with hermes.inside() as host:
            host("begin", "s")
            host("turn", "s", "I live in Lisbon")
            service.cli("pause")
            host("turn", "s", "I moved to Porto")
            service.cli("resume")
            settle(service)
            host("begin", "later")
            told = host("ask", "later", "Where do I live?")
            assert "Lisbon" in host("hook", "later", "handle_tool_call", "whyso_why", {"about": "Where do I live?"})
            assert "2 memories" in host("slash", "status")
    assert ("Lisbon" in told, "Porto" in told) == (True, False)
