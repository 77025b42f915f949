"""ChatGPT, Claude.ai and Claude Code. The samples are invented, and their right results model-labelled."""

import io
import json
import shutil
import zipfile

import pytest
from support.imports import CASES, causes, messages

from whyso.imports.formats import json_records

SHARD, CLAUDE = CASES / "chatgpt/export/conversations-000.json", CASES / "claude-ai/conversations.json"
PROJECT = CASES / "claude-code/projects/-srv-ferry-app"
SESSION = PROJECT / "sess-1.jsonl"


def test_what_tools_wrote_beside_a_transcript_stays_out(tmp_path):
    shutil.copy(SESSION, tmp_path)
    (tmp_path / "sess-1" / "tool-results").mkdir(parents=True)
    (tmp_path / "sess-1" / "tool-results" / "a.txt").write_text("Output of a tool")
    assert messages(tmp_path) == messages(SESSION)


@pytest.mark.parametrize("sample", [SHARD, CLAUDE, SESSION], ids=lambda path: path.name)
def test_an_export_is_known_by_its_content(tmp_path, sample):
    assert messages(shutil.copy(sample, tmp_path / "mon fichier é.dat")) == messages(sample) != []


def test_an_array_reads_the_same_wherever_its_chunks_end(monkeypatch):
    monkeypatch.setattr(json_records, "_CHUNK", 7)
    records = [{"a": [True, None, -1.5e-7, float("inf"), "😀\ud83d", "\ude00é"]}, *json.loads(SHARD.read_bytes())]
    for shift in range(80):
        text = "[" + " " * shift + json.dumps(records)[1:]
        assert list(json_records.JsonStream(io.StringIO(text)).array()) == records


def test_a_cut_off_export_keeps_its_whole_conversations(tmp_path):
    (path := tmp_path / "conversations.json").write_bytes(CLAUDE.read_bytes()[:-60])
    assert messages(path) == messages(CLAUDE)
    assert "cut off in record 3" in causes(path)


def test_a_zip_or_a_list_of_links_that_cannot_be_imported_is_refused_by_its_cause(tmp_path):
    def zipped(name, content):
        with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(name, content)
        return tmp_path / "a.zip"

    (tmp_path / "cut.zip").write_bytes((CASES / "chatgpt/export.zip").read_bytes()[:5000])
    (tmp_path / "links.json").write_text(
        '{"conversations": "https://a.invalid", "light_metadata": "https://a.invalid"}'
    )
    assert "cut off" in causes(tmp_path / "cut.zip")
    assert "download the conversations zip" in causes(tmp_path / "links.json")
    assert "200-fold" in causes(zipped("conversations.json", "[" + " " * 20_000_000))
    assert "unpack it" in causes(zipped("notes.md", "# Notes"))
    assert "nested too deeply" in causes(zipped("conversations.json", "[" * 100_000))


def test_a_zip_in_a_folder_is_read_if_it_holds_an_export(tmp_path):
    shutil.make_archive(tmp_path / "export", "zip", CASES / "chatgpt")
    shutil.make_archive(tmp_path / "notes", "zip", CASES / "obsidian")
    assert (len(messages(tmp_path)), causes(tmp_path)) == (len(messages(tmp_path / "export.zip")), "")
    assert messages(tmp_path)
