"""Watched folders."""

import shutil

import pytest
from support.imports import CASES
from support.service import eventually

from whyso import InvalidInputError, NotFoundError


@pytest.fixture
def vault(client, tmp_path):
    (folder := tmp_path / "mes notes é").mkdir()
    for name in ("Kiln", "Wheel", "Clay", "Glaze", "Slip", "Tools"):
        (folder / f"{name}.md").write_text(f"All about the {name.lower()}.")
    assert client.watch(folder).imported == 6
    yield folder
    client.unwatch(folder)


def current(client):
    return {memory.text for memory in client.memories() if memory.status == "active"}


def problems(client):
    return " ".join(problem for each in client.watched().folders for problem in each.problems)


def test_additions_edits_and_deletions_are_followed(service, client, vault):
    (vault / "Kiln.md").write_text("The kiln fires at 1260 degrees.")
    (vault / "Wheel.md").unlink()
    (vault / "Clay.md").rename(vault / "Clays.md")
    (vault / "Tongs.md").write_text("Tongs hang by the door.")
    wanted = {f"All about the {name}." for name in ("clay", "glaze", "slip", "tools")}

    eventually(lambda: current(client) == wanted | {"The kiln fires at 1260 degrees.", "Tongs hang by the door."})

    assert "All about the wheel." in [memory.text for memory in client.memories()]
    assert not [hit for hit in client.recall("All about the wheel").hits if "wheel" in hit.text]
    assert str(vault.name) in " ".join(service.cli("watch").stdout.split())


@pytest.mark.parametrize("accident", ["missing", "empty", "mostly gone"])
def test_an_accident_deletes_nothing(client, vault, tmp_path, accident):
    before, away = current(client), tmp_path / "away"
    vault.rename(away)
    if accident != "missing":
        vault.mkdir()
    if accident == "mostly gone":
        shutil.copy2(away / "Kiln.md", vault)

    eventually(lambda: ("vanished" if accident == "mostly gone" else "missing or empty") in problems(client))
    assert current(client) == before
    assert "watch" in [problem.part for problem in client.status().problems]

    if accident == "mostly gone":
        assert (client.watch(vault).replaced, problems(client)) == (5, "")
    else:
        away.replace(vault)
        eventually(lambda: not problems(client))
        assert current(client) == before


def test_a_growing_transcript_is_followed_and_outlives_its_file(client, vault):
    lines = (CASES / "claude-code/projects/-srv-ferry-app/sess-1.jsonl").read_bytes()
    (transcript := vault / "sess-1.jsonl").write_bytes(lines[: len(lines) // 2])
    eventually(lambda: len(current(client)) > 6)
    transcript.write_bytes(lines)
    eventually(lambda: client.import_path(transcript, dry_run=True).imported == 0)
    whole = current(client)

    transcript.unlink()

    eventually(lambda: client.watched().folders[0].files == 6)
    assert current(client) == whole


def test_what_changed_while_the_service_was_down_is_found(own_service, tmp_path):
    own_service.configure(watch_seconds=0.2)
    (folder := tmp_path / "notes").mkdir()
    (folder / "Kiln.md").write_text("It is gas fired.")
    own_service.cli("watch", folder)
    own_service.stop()
    (folder / "Kiln.md").write_text("It is electric.")

    client = own_service.client()
    eventually(lambda: current(client) == {"It is electric."})

    assert "No longer watching" in own_service.cli("watch", folder, "--stop").stdout
    assert client.watched().folders == []
    with pytest.raises(NotFoundError, match="is not watched"):
        client.unwatch(folder)
    with pytest.raises(InvalidInputError, match="not a folder"):
        client.watch(folder / "Kiln.md")
