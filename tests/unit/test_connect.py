"""`whyso connect` and `disconnect`, on settings files as people keep them."""

import json
import subprocess
import tomllib

import pytest
from support.service import Service

FILES = {
    "claude-code": (".claude/settings.json", ".claude.json"),
    "codex": (".codex/hooks.json", ".codex/config.toml"),
    "cursor": (".cursor/hooks.json", ".cursor/mcp.json"),
}
JSON = [
    None,
    "",
    "{ }",
    '{"hooks": {"stop": [{"command": "a"}]}}',
    '{"hooks": {}, "mcpServers": null}',
    '\ufeff{\r\n\t"theme": "café \\u00e9", "n": 1.50,\r\n\t"hooks": {\r\n\t\t"Stop": [ ]\r\n\t}\r\n}',
    '{"version":1,"hooks":{"Stop":[{"hooks":[{"command":"say }"}]}],"sessionEnd":[{"command":"a"}]},'
    '"mcpServers":{"a":{}}}\n',
]
TOML = [None, "", "# mine\nmodel = 'a'", '\ufeff# mine\r\n[mcp_servers.other]\r\ncommand = "a"  # why\r\n\r\n']


@pytest.fixture
def user(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "o'brien home"))
    monkeypatch.setenv("PATH", "/bin")
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        monkeypatch.delenv(name)
    return tmp_path / "o'brien home"


@pytest.fixture
def whyso(user):
    return Service(user / "memory é")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    if text is not None:
        path.write_bytes(text.encode())


def contents(paths):
    return [path.read_bytes() if path.exists() else None for path in paths]


def parsed(path):
    return (tomllib if path.suffix == ".toml" else json).loads(path.read_bytes().decode("utf-8-sig"))


def connected(whyso):
    return [each["name"] for each in whyso.json("status")["agents"] if each["connected"] and not each["problem"]]


@pytest.mark.parametrize("agent", FILES)
@pytest.mark.parametrize("number", range(len(JSON)))
def test_connecting_twice_changes_nothing_more_and_disconnecting_restores_every_byte(whyso, user, agent, number):
    paths = [user / name for name in FILES[agent]]
    for path in paths:
        write(path, TOML[number % len(TOML)] if path.suffix == ".toml" else JSON[number])
    before = contents(paths)

    assert len(whyso.json("connect", agent, "--dry-run")["changes"]) == 2 and contents(paths) == before
    whyso.cli("connect", agent, "--no-start")
    assert all("whyso" in str(parsed(path)) for path in paths) and connected(whyso) == [agent]
    assert whyso.json("connect", agent, "--no-start")["changes"] == []
    whyso.cli("disconnect", agent)
    assert (contents(paths), connected(whyso)) == (before, [])


def test_what_the_user_changed_meanwhile_stays(whyso, user):
    settings, config = user / FILES["claude-code"][0], user / FILES["codex"][1]
    write(config, "model = 'a'\n")
    for agent in ("claude-code", "codex"):
        whyso.cli("connect", agent, "--no-start")
    changed = parsed(settings) | {"theme": "dark"}
    changed["hooks"]["Stop"][0]["hooks"].append({"command": "mine"})
    settings.write_text(json.dumps(changed))
    config.write_text(config.read_text() + "\n# slow\nstartup_timeout_sec = 30\n\n# trust\n[hooks.state]\nhash = 'x'\n")

    whyso.cli("disconnect", "--yes")
    assert parsed(settings) == {"hooks": {"Stop": [{"hooks": [{"command": "mine"}]}]}, "theme": "dark"}
    assert config.read_text() == "model = 'a'\n\n# trust\n[hooks.state]\nhash = 'x'\n"


def test_a_server_that_the_user_set_up_is_left_alone(whyso, user):
    write(config := user / FILES["codex"][1], own := '[mcp_servers.whyso]\ncommand = "whyso"\nargs = ["mcp"]\n')
    whyso.cli("connect", "codex", "--no-start")
    whyso.cli("disconnect", "codex")
    assert config.read_text() == own


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (".claude/settings.json", '{\n"a": 1,\n// mine\n}', "line 3"),
        (".claude.json", '{\n"a": 1\n"b": 2}', "line 3"),
        (".claude/settings.json", '{\n"hooks": ["a"]}', "line 2"),
        (".codex/config.toml", "model = 'a'\nb = \n", "line 2"),
        (".codex/config.toml", "mcp_servers = { a = { command = 'a' } }", "cannot change safely"),
    ],
)
def test_a_file_that_cannot_be_read_is_left_untouched_and_holds_up_no_other_agent(whyso, user, name, text, cause):
    write(user / name, text)
    write(user / ".claude/settings.json", None)
    (user / ".cursor").mkdir()
    paths = [user / each for each in FILES["codex" if "codex" in name else "claude-code"]]
    before = contents(paths)

    assert cause in whyso.cli("connect", "--yes", "--no-start", fails=True).stderr
    assert contents(paths) == before and "cursor" in connected(whyso)


def test_without_a_name_it_finds_the_agents_shows_the_changes_and_asks(whyso, user):
    assert "was found" in whyso.cli("connect", fails=True).stderr
    write(user / ".codex/sessions/2026/01/01/rollout-a.jsonl", "")
    assert "--yes" in whyso.cli("connect", "--no-start", fails=True).stderr
    refused = whyso.cli("connect", "--no-start", stdin="n\n").stdout
    assert ("hooks.json" in refused, "Cursor" in refused, connected(whyso)) == (True, False, [])

    agreed = whyso.cli("connect", "--no-start", stdin="y\nn\n").stdout
    assert ("/hooks" in agreed, "Import your past" in agreed, connected(whyso)) == (True, True, ["codex"])
    assert "Name one of" in whyso.cli("connect", "vim", fails=True).stderr


@pytest.mark.parametrize("given", [b"", b"\xff{", b"[]", b'{"hook_event_name": "Unheard"}'])
def test_the_installed_command_never_fails_and_imports_nothing_heavy(whyso, user, given):
    whyso.cli("connect", "cursor", "--no-start")
    command = parsed(user / ".cursor/hooks.json")["hooks"]["beforeSubmitPrompt"][0]["command"]
    traced = command.replace(" -E ", " -X importtime ").removesuffix("|| true")
    done = subprocess.run(traced, shell=True, input=given, capture_output=True, check=True)

    assert json.loads(done.stdout) == {"continue": True}
    assert b"whyso.rules.redaction" in done.stderr and b"pydantic" not in done.stderr
    assert subprocess.run(f"/gone{command}", shell=True, input=given, capture_output=True).returncode == 0


def test_a_wish_to_import_says_so_when_there_is_no_past(whyso):
    assert "No past conversations with Codex" in whyso.cli("connect", "codex", "--no-start", "--import").stderr
