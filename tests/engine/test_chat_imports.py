"""ChatGPT, Claude.ai and Claude Code. The samples are invented, and their right results model-labelled."""

import pytest
from support.imports import CASES, import_sample

PROJECT = CASES / "claude-code/projects/-srv-ferry-app"
SESSION = PROJECT / "sess-1.jsonl"


@pytest.mark.parametrize("sample", ["chatgpt/export.zip", "chatgpt/export", "claude-ai", "claude-code/projects"])
def test_a_sample_gives_its_expected_result(service, client, sample):
    _, found = import_sample(service, client, sample)
    assert [memory.role for _, memory in found] == [wanted["speaker"] for wanted, _ in found]


def test_the_summary_says_what_was_left_out(service, space):
    said = service.cli("import", CASES / "chatgpt/export.zip", "--dry-run", "--space", space).stdout
    assert said.startswith("Would import ")
    assert "memory switched off: 1" in said
    assert "with no text: 1" in said


def test_a_turn_that_a_later_transcript_repeats_is_stored_once(client):
    client.import_path(SESSION)
    later = client.import_path(PROJECT / "sess-2.jsonl")
    assert (later.imported, later.skipped) == (1, 1)
