"""What the command line does without a service."""

import subprocess
import sys

import pytest
from support.service import Service
from typer.main import get_command
from typer.testing import CliRunner

from whyso.cli.main import app
from whyso.cli.terminal import print_table


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["remember", ""], "text: is empty"),
        (["recall", "a", "--as-of", "03/04/2026"], "day/month or month/day"),
        (["recall", "a", "--limit", "0"], "limit"),
        (["recall", "a", "--space", ""], "space"),
    ],
)
def test_bad_arguments_are_named_without_starting_anything(tmp_path, arguments, cause):
    stopped = Service(tmp_path)
    assert cause in stopped.cli(*arguments, fails=True).stderr
    assert stopped.json("status")["running"] is False


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("port = ", "It must be TOML"),
        ("[neo4j]\nurl = 'bolt://localhost'", "Did you mean neo4j_uri?"),
        ("port = 70000", "port: Input should be less than or equal to 65535"),
        ("[neo4j]\nuri = 'bolt://localhost'", "needs neo4j_password"),
        ("qdrant_url = 'localhost'", "must look like http://host:port"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, content, cause):
    service = Service(tmp_path)
    service.home.settings_file.write_text(content)
    assert cause in service.cli("up", fails=True).stderr


def test_the_cli_loads_nothing_heavy():
    script = "import sys, whyso.cli.main; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "typer" in loaded
    assert not {"neo4j", "numpy", "fastapi", "fastembed", "qdrant_edge", "openai"} & set(loaded)


def test_the_help_fits_a_screen_and_names_every_command():
    lines = CliRunner().invoke(app, ["--help"], terminal_width=80).output.splitlines()

    assert len(lines) <= 24 and max(map(len, lines)) <= 80
    assert set(get_command(app).commands) <= set(" ".join(lines).split())


def test_a_table_in_a_pipe_has_a_whole_row_on_each_line(capsys, monkeypatch):
    monkeypatch.delenv("COLUMNS", raising=False)
    print_table([["Model", "word " * 30 + "end"], ["Up", "yes"]], "", "")
    assert capsys.readouterr().out.splitlines() == ["Model  " + "word " * 30 + "end", "Up     yes"]
