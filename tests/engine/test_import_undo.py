"""Taking an import back."""

import json

import pytest
from support.service import believed, fact_with, tell

from whyso import NotFoundError, PermissionDeniedError


def test_it_removes_only_what_the_import_added_and_the_file_can_come_again(service, client, space, tmp_path):
    own = {"id": "1", "session": "s", "at": "2026-01-05", "text": "I live in Ghent."}
    wrong = [own | {"id": "2", "at": "2026-03-05", "text": "I moved to Oslo."}, {"text": "My ferret is called Bosun."}]
    client.add([own], wait=True)
    (file := tmp_path / "wrong.jsonl").write_text("\n".join(map(json.dumps, [own, *wrong])))
    import_id = service.json("import", file, "--space", space)["import_id"]
    repeat = client.import_path(file).import_id

    assert "Add --yes" in service.cli("import", "--undo", import_id).stdout
    assert (client.undo_import(repeat, confirm=True).memories, len(list(client.memories()))) == (0, 3)
    with pytest.raises(PermissionDeniedError):
        service.client(space, owner=False).undo_import(import_id, confirm=True)
    assert "Current again: User lives in Ghent" in service.cli("import", "--undo", import_id, "--yes").stdout
    assert (believed(client), client.audit().broken) == ({"User lives in Ghent": "active"}, [])
    assert "Bosun" not in str(client.recall("What is my ferret called?"))
    assert client.import_path(file).imported == 2
    with pytest.raises(NotFoundError):
        client.undo_import("i_00000000")


def test_what_it_turned_into_history_comes_back_as_it_was(client, tmp_path):
    notes = {
        "db": "The staging port is 5433.\nMara Lind works at Kestrel.",
        "gate": "The gate code is 8812.",
        "bin": "Bins",
    }
    for name, text in notes.items():
        (tmp_path / f"{name}.md").write_text(text)
    client.import_path(tmp_path)
    tell(client, "I live in Ghent.")
    client.forget(fact_with(client, "Kestrel").id)
    before = {fact.text for fact in client.facts()}
    (tmp_path / "db.md").write_text("The staging port is 6000.")
    (tmp_path / "gate.md").unlink()
    edit = client.import_path(tmp_path)
    assert (edit.replaced, "8812" in client.recall("What is the gate code?").context) == (2, False)

    assert client.undo_import(edit.import_id, confirm=True).reinstated == 2
    assert ({fact.text for fact in client.facts()}, client.audit().broken) == (before, [])
    assert "8812" in client.recall("What is the gate code?").context
    assert client.import_path(tmp_path).replaced == 2
