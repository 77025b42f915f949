"""OpenClaw, mem0, Icarus and Memory Compiler. The samples are invented, and their right results model-labelled."""

import pytest
from support.imports import CASES, causes, findings, messages

from whyso.imports.findings import Document, Record
from whyso.imports.formats.detect import read_path
from whyso.model.operations import ImportRequest


def test_a_file_taken_from_a_workspace_is_still_its_persons():
    workspace = CASES / "openclaw/workspace"
    assert findings(workspace / "users/p-02/USER.md", Record)[0].incoming.stated_by == "assistant"
    assert findings(workspace / "memory/2026-04-12.md", Record)[0].incoming.is_derived


def test_a_mem0_dump_in_camel_case_or_with_a_torn_line_keeps_its_owners_and_other_records(tmp_path):
    (path := tmp_path / "dump.jsonl").write_text(
        '{"id": 1, "memory": "Lives in Rome", "userId": "bob", "createdAt": "2026-01-01"}\n{"id": 2, "mem\n'
        '{"id": 3, "memory": "Likes jazz", "user_id": "ana"}\n'
    )
    found = [each for each in read_path(ImportRequest(path=str(path), owners=["ana"])) if isinstance(each, Document)]
    assert [each.space for each in found] == ["mem0/user/bob", None]
    assert (messages(path)[0].at.year, "not JSON" in causes(path)) == (2026, True)


@pytest.mark.parametrize("extra", ['"metadata": {"memory": "on"}', '"source": "slack", "metadata": {"started_at": 1}'])
def test_a_transcript_is_not_taken_for_a_product_by_its_metadata(tmp_path, extra):
    (path := tmp_path / "chat.jsonl").write_text(f'{{"id": "1", {extra}, "text": "I keep bees."}}')
    assert [message.text for message in messages(path)] == ["I keep bees."]


def test_a_saved_session_is_its_persons_outside_its_workspace_too(tmp_path):
    (path := tmp_path / "saved.md").write_text(
        "# Session: 2026-01-02 12:00:00 UTC\n- **Session Key**: agent:main:telegram:dm:555\n\nuser: I keep bees\n"
    )
    assert [record.space for record in findings(path, Record)] == ["openclaw/user/telegram:555"]
