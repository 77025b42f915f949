"""Notes, folders and prompts in the shapes that people really have."""

import io
import zipfile
from pathlib import Path

import pytest
from support.service import tell

from whyso import InvalidInputError

EXPORT = Path(__file__).parents[1] / "cases" / "imports" / "chatgpt"


def write(folder, **files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def texts(client):
    return sorted(each.text for each in client.memories() if each.status == "active")


def test_a_note_that_has_only_properties_is_a_memory(client, tmp_path):
    note = '---\ndirector: ["[[Ona Vetch]]"]\nstudio:\ntags: [film]\nyear: 1998\n---\n# Low Water\n![[poster.png]]'
    client.import_path(write(tmp_path, **{"Low Water.md": note, "empty.md": "---\ntags: [a]\n---\n"}))
    assert texts(client) == ["Low Water\ndirector: Ona Vetch\nyear: 1998"]
    assert "Ona Vetch" in client.recall("Who directed Low Water?").context


def test_openclaws_entries_keep_their_headings_and_its_scheduled_prompts_are_not_the_users(client, tmp_path):
    memory = (
        "# Long-Term Memory\n## Mail relay\n- Host: wren\n- Runs on port 25\n## Wiki\n- Host: finch\n- Runs on port 80"
    )
    turns = (
        "user: Always check the inbox.\nassistant: HEARTBEAT_OK\nuser: [cron:7 daily] Never skip this.\nassistant: No."
    )
    session = f"# Session: 2026-04-08 09:30:00 UTC\n\n{turns}\nuser: Add the bins to HEARTBEAT.md.\nassistant: Added."
    client.import_path(write(tmp_path, **{"MEMORY.md": memory, "memory/2026-04-08-0930.md": session}))

    assert {fact.status for fact in client.facts(status="all")} == {"active"}
    assert "Wiki Host: finch" in client.recall("Which host is the wiki on?").context
    assert [each.text for each in client.memories() if each.role == "user"] == ["Add the bins to HEARTBEAT.md."]


def test_private_text_and_inline_pictures_are_kept_from_no_channel(client, tmp_path):
    picture = f"![dial](data:image/png;base64,{'iVBO' * 200_000})"
    note = f"# Van\nIt is blue. <private>I owe\n\n# Debts\nQuillfeather money.</private>\n{picture}\nIt has a lift."
    client.import_path(write(tmp_path, **{"van.md": note}))
    added = client.add([{"text": "<private>Quillfeather</private>"}, {"text": f"Look {picture[:300]})"}], wait=True)
    client.remember("The van is hired <private>from Quillfeather</private>", keep_secret=True)
    with pytest.raises(InvalidInputError, match="private"):
        client.remember("<private>Quillfeather</private>")

    assert (added.added, added.skipped) == (1, 1)
    assert [" ".join(text.split()) for text in texts(client)] == [
        "# Van It is blue. [picture: dial] It has a lift.",
        "Look [picture: dial]",
        "The van is hired",
    ]


def test_gitignore_is_read_by_gits_rules(client, tmp_path):
    names = ["a.md", "out/b.md", "docs/out.md", "docs/c.tmp.md", "docs/keep.tmp.md", "top.md", "docs/top.md"]
    write(tmp_path, **{name: name for name in names})
    (tmp_path / ".git").mkdir()
    (tmp_path / ".gitignore").write_bytes(b"\xef\xbb\xbfout/\r\n# mine\r\n*.tmp.md\r\n/top.md\r\n!\r\n\\\r\n")
    write(tmp_path, **{"docs/.gitignore": "!keep.tmp.md"})

    assert client.import_path(tmp_path / "docs").imported == 3
    assert client.import_path(tmp_path).left_out == {"files and folders that .gitignore names": 3}
    assert texts(client) == ["a.md", "docs/keep.tmp.md", "docs/out.md", "docs/top.md"]
    assert client.import_path(tmp_path / "out").imported == 1


def test_a_linked_folder_is_read_once_and_one_that_leads_up_is_named(client, tmp_path):
    write(tmp_path, **{"notes/a.md": "Own", "synced/b.md": "Linked", "beside.md": "Not asked for"})
    for link, target in {"notes/one": "synced", "notes/two": "synced", "synced/back": "notes", "notes/up": "."}.items():
        (tmp_path / link).symlink_to(tmp_path / target)
    result = client.import_path(tmp_path / "notes")
    assert (texts(client), result.skipped) == (["Linked", "Own"], 0)
    assert "The linked folder up was left out" in result.warnings[0]


def test_many_notes_that_vanish_at_once_are_named_and_kept_and_one_file_retires_no_other(client, tmp_path):
    client.import_path(write(tmp_path, **{f"{n}.md": f"Note {n}" for n in range(6)}))
    for n in range(5):
        (tmp_path / f"{n}.md").unlink()
    assert client.import_path(tmp_path / "5.md").warnings == []
    assert "5 of its 6 notes are gone" in client.import_path(tmp_path).warnings[0]
    assert len(texts(client)) == 6


def test_chatgpts_export_is_found_inside_the_privacy_portals_zip(client, tmp_path):
    with zipfile.ZipFile(inner := io.BytesIO(), "w") as export:
        export.write(next(EXPORT.rglob("conversations*.json")), "conversations.json")
    with zipfile.ZipFile(tmp_path / "portal.zip", "w", zipfile.ZIP_DEFLATED) as portal:
        portal.writestr("User Online Activity/Conversations__ab12-chatgpt-0001-part-0001.zip", inner.getvalue())
        portal.writestr("User Online Activity/Files__ab12.zip", "not to be opened")
    result = client.import_path(tmp_path)
    assert (result.imported > 0, result.failed) == (True, 0)


@pytest.mark.parametrize("times", [12, 60])
def test_repeats_leave_room_for_the_answer(client, times):
    tell(client, "When the sync dies, it is because the VPN certificate has expired.")
    repeats = [{"text": f"The payroll sync failed again, job {n}.", "session": str(n)} for n in range(700, 700 + times)]
    client.add(repeats, wait=True)

    block = client.recall("Why does the payroll sync keep failing?").context
    assert "VPN certificate" in block and block.count("failed again") <= 2
    assert "job 705" in client.recall("What happened to payroll sync job 705?").context


@pytest.mark.parametrize("form", ["{asked}\n\n{pasted}", "{pasted}\n{asked}", "{asked}\n```\n{pasted}\n```"])
def test_a_question_is_not_drowned_by_what_is_pasted_beside_it(client, form):
    tell(client, "The crane on pier two lifts four tonnes at most.", "My aunt keeps bees.")
    pasted = "\n".join(f"  at com.depot.Queue.poll{n}(Queue.java:{n * 7}) ~[depot-core.jar]" for n in range(40))
    assert (
        "four tonnes" in client.recall(form.format(asked="how much can the pier two crane lift", pasted=pasted)).context
    )


def test_a_row_of_a_long_table_comes_with_the_names_of_its_columns(client):
    boats = [
        first + last for first in ("Sea", "Star", "Wind", "Moon", "Salt") for last in ("lark", "gull", "tern", "wren")
    ]
    rows = "\n".join(
        f"| {boat} | {n + 20} | {n * 10 + 305} | Pontoon {n % 4}, by the steps |" for n, boat in enumerate(boats)
    )
    tell(client, f"Our fleet:\n\n| Boat | Length | Mooring fee | Berth |\n|:--|---|---|---|\n{rows}")
    for prompt in ("How much is the mooring fee that we pay for Moontern?", "Moontern"):
        assert "Boat: Moontern; Length: 34; Mooring fee: 445" in client.recall(prompt).context
