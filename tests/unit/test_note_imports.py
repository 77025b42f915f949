"""Reading notes: their dates and their encodings."""

import pytest
from support.imports import causes, findings, messages

from whyso.imports.findings import Notice


@pytest.mark.parametrize("written", ["2026-04-03", "3 April 2026", "April 3, 2026", "2026/04/03", '"[[2026-04-03]]"'])
def test_a_date_may_be_spelt_in_any_way_that_means_one_day(tmp_path, written):
    (tmp_path / "a.md").write_text(f"---\nDate: {written}\n---\nText")
    assert [str(message.at.date()) for message in messages(tmp_path)] == ["2026-04-03"]


def test_an_ambiguous_date_names_the_option_that_settles_it(tmp_path):
    (note := tmp_path / "a.md").write_text("---\ndate: 03/04/2026\n---\nText")
    (chat := tmp_path / "b.jsonl").write_text('{"text": "Text", "at": "03/04/2026 10:00"}')

    assert "--date-order" in findings(note, Notice)[0].message
    assert "--date-order" in causes(chat)
    for order, day in (("dmy", "2026-04-03"), ("mdy", "2026-03-04")):
        assert [str(message.at.date()) for message in messages(tmp_path, date_order=order)] == [day, day]


def test_yaml_that_would_expand_without_end_is_refused(tmp_path):
    (path := tmp_path / "profile.yaml").write_text("a: &a [x, x]\nb: &b [*a, *a]\n")
    assert "*aliases" in causes(path, read_as="profile")
    path.write_text("a: " + "[" * 100_000)
    assert "32 levels" in causes(path, read_as="profile")


def test_a_vault_with_notes_on_memory_and_identity_is_no_agents_workspace(tmp_path):
    for name in ("Identity", "Memory", "Trip"):
        (tmp_path / f"{name}.md").write_text(f"On {name}")
    assert [message.text for message in messages(tmp_path)] == ["On Identity", "On Memory", "On Trip"]


@pytest.mark.parametrize(
    ("name", "content", "text", "day"),
    [
        ("a.md", b"---\n# a comment\ndate: 2026-04-03\n---\nBody", "Body", "2026-04-03"),
        ("23-04-2026 Meeting.md", b"Body", "Body", "2026-04-23"),
        ("Meeting, 3 April 2026.md", b'{"a": 1} is the config', '{"a": 1} is the config', "2026-04-03"),
        ("2026-04-03.md", "Été à Noël".encode("cp1252"), "Été à Noël", "2026-04-03"),
        ("2026-04-03.md", "Я живу в Москве и работаю врачом.".encode("cp1251"), "Я живу в Москве", "2026-04-03"),
    ],
)
def test_a_note_is_read_as_its_writer_meant(tmp_path, name, content, text, day):
    (tmp_path / name).write_bytes(content)
    [message] = messages(tmp_path)
    assert (message.text[: len(text)], str(message.at.date())) == (text, day)


@pytest.mark.parametrize(
    ("text", "saved_as", "named"),
    [
        ("Mieszkam w Łodzi.", "cp1250", "Windows-1250"),
        ("Живу в Риге", "utf-16-le", "utf-16"),
        ("我住在北京", "utf-16-be", "UTF-16BE"),
        ("東京に住む", "shift_jis", "sjis"),
    ],
)
def test_a_named_encoding_settles_doubtful_files_and_leaves_the_others(tmp_path, text, saved_as, named):
    for number, encoding in enumerate((saved_as, "utf-8", "utf-16")):
        (tmp_path / f"{number}.md").write_bytes(text.encode(encoding))
    assert [message.text for message in messages(tmp_path, encoding=named)] == [text] * 3
    assert findings(tmp_path, Notice, encoding=named) == []
