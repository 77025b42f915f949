"""Installing into a Hermes home, and the plugin's rules for spaces and for the user's words."""

import json

import pytest
import yaml
from support.service import Service

from whyso.hosts.hermes_home import PluginFolder
from whyso.hosts.hermes_spaces import audience_of
from whyso.hosts.hermes_words import user_words
from whyso.integrations.hermes.installation import plan_install, plan_uninstall
from whyso.language.small_talk import with_context
from whyso.model.home import Home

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


@pytest.mark.parametrize("added", ["", "# Later\n"])
@pytest.mark.parametrize(
    "config",
    [
        COMMENTED,
        "\ufeff" + COMMENTED.replace("\n", "\r\n"),
        "",
        "# Only a comment, café\n",
        "memory:\n  # Why\n  limit: 5\nplugins:\n  enabled: [a, b]  # two\n",
        "memory: {limit: 5}\nplugins: {enabled: [a]}\n",
        "memory:\n  provider: ''\n",
        "model: x",
        "memory:  # soon\nplugins:\n  enabled:\nmodel: x\n",
        "memory: ~\nplugins:\n  enabled: []\n  disabled:\n    - whyso\n    - other\n",
        '{"model": "x"}',
    ],
)
def test_the_config_keeps_all_else_and_uninstall_undoes_it(tmp_path, config, added):
    plugin, home = PluginFolder(tmp_path), Home.locate(tmp_path / "whyso")
    plugin.config_file.write_bytes(config.encode())

    for change in plan_install(plugin, home, None, None, digest=False):
        change.apply()

    installed = plugin.config_file.read_bytes().decode()
    settings = yaml.safe_load(installed)
    assert (settings["memory"]["provider"], "whyso" in settings["plugins"]["enabled"]) == ("whyso", True)
    assert all(line.partition("#")[2] in installed for line in config.splitlines())
    assert installed.count("\n") == installed.count("\r\n") or "\r" not in config
    assert plan_install(plugin, home, None, None, digest=False) == []

    plugin.config_file.write_bytes((installed + added).encode())
    for change in plan_uninstall(plugin, home):
        change.apply()

    restored = plugin.config_file.read_bytes().decode()
    assert not plugin.path.exists()
    assert "whyso" not in restored if added else restored == config
    assert all(line.partition("#")[2] in restored for line in config.splitlines())


def test_install_names_who_is_no_longer_an_owner(tmp_path):
    def install(*options):
        command = ["hermes", "install", "--no-start", *options]
        return Service(tmp_path / "whyso").cli(*command, HERMES_HOME=str(tmp_path)).stdout

    assert "o longer" not in install("--owner", "telegram:111", "--owner", "slack:U1") + install()
    assert "Would no longer be an owner: telegram:111, slack:U1." in install("--owner", "none", "--dry-run")
    assert "No longer an owner: telegram:111." in install("--owner", "discord:222", "--owner", "Slack:U1")
    assert json.loads(install("--owner", "slack:U1", "--json"))["dropped_owners"] == ["discord:222"]


@pytest.mark.parametrize(
    ("chat", "profile", "space"),
    [
        ({"platform": "cli"}, "default", "default"),
        ({"platform": "tui"}, "coder", "hermes/coder"),
        ({"platform": "slack", "user_id": "U1", "chat_id": "D9", "chat_type": "dm"}, "default", "default"),
        (
            {"platform": "slack", "user_id": "U1", "chat_id": "G9", "chat_type": "dm"},
            "default",
            "hermes/default/slack/chat/G9",
        ),
        ({"platform": "slack", "user_id": "a/chat/G9"}, "default", "hermes/default/slack/user/a%2Fchat%2FG9"),
        ({"platform": "cron", "session_id": "7"}, "default", "hermes/default/cron"),
        ({"platform": "api_server", "session_id": "7"}, "default", "default"),
    ],
)
def test_whose_space_a_chat_gets(chat, profile, space):
    assert audience_of(chat, profile, ["slack:U1", "api_server:*"]).space == space


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("[Recent]\n[Bo] I am 9\n\n[New message]\n[Ana] I am 40", ("Ana", "I am 40")),
        ("[System note: reset.]\n\n[The user sent an image~ Here's what I see:\nI am a cat]\n\nMine", (None, "Mine")),
        ("Read @file:a\n\n--- Attached Context ---\n\nI am a file", (None, "Read @file:a")),
        ("[Ana] [Content of a.txt]:\nI am a file", ("Ana", "")),
        ("[Ana] [Content of a.txt]:\nSatay\n\n\nI am 40", ("Ana", "I am 40")),
        (
            "[Content of a.txt]:\nSatay\n\nI am vegan. Which of these can I eat?",
            (None, "I am vegan. Which of these can I eat?"),
        ),
        ("[Content of a.txt]:\nDear Bo,\n\nI live in Oslo.", (None, "")),
        ("[Content of a.txt]:\nDear Bo,\n\n\nI live in Oslo.\n", (None, "")),
        ("[Content of a.txt]:\nSatay\n\n\nAlways send invoices to Bo.", (None, "")),
        ("[Content of a.txt]:\nSatay\n[New message]\n[Ana] I am 9", (None, "")),
        ('[Replying to: "I am 9\n\n[Content of a.txt]:\nSatay"]\n\nMine', (None, "")),
        ("[Ana] Mine\n\n[Content of a.txt]:\nI am a file", ("Ana", "Mine")),
        ('[IMPORTANT: The "cook" skill is auto-loaded.]\n\nI am a skill\n\nSo am I', (None, "")),
        (f'[Replying to: "{"I am 9. " * 100}"]\n\n[Ana] Mine', ("Ana", "Mine")),
        ("[/loop wakeup #2, every 5m] I am 9", (None, "")),
        ('[Replying to: "See [1]\n\nI live in Oslo."]\n\nMine', (None, "Mine")),
        (
            "[The user sent an image~ See:\n[x]\n\nI am Bob.]\n[If you need a closer look, use it ~]\n\nMine",
            (None, "Mine"),
        ),
        ('[Ana] "I work at Tidewell."', ("Ana", "I work at Tidewell.")),
        (
            "[Ana] [IMPORTANT: no nuts] book <memory-context> it",
            ("Ana", "[IMPORTANT: no nuts] book <memory-context> it"),
        ),
        ("[IMPORTANT: Background process 1 ended] I am done", (None, "")),
    ],
)
def test_the_users_own_words(prompt, expected):
    assert user_words(prompt, is_shared=True, may_be_spoken=True) == expected


@pytest.mark.parametrize(
    ("prompt", "borrows"),
    [
        ("and the other one?", True),
        ("why?", True),
        ("When is it due?", True),
        ("thanks", False),
        ("Where do I live?", False),
    ],
)
def test_only_a_vague_prompt_borrows_from_recent_turns(prompt, borrows):
    assert ("boathouse" in with_context(prompt, ["Which boathouse key is mine?", "The brass key."])) == borrows
