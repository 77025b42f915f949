import gc
import json

import psutil
import pytest
from support.remotes import TrainingEndpoint, answer_to, hand_off_work
from support.service import eventually

from whyso import Client, InvalidInputError, PermissionDeniedError
from whyso.finetuning import local

# Stands in for the program that needs torch, and never finishes.
ENDLESS = """
import json, os, sys, time
os.mkdir(json.load(sys.stdin)["folder"])
while True:
    print([os.getpid(), 0], flush=True)
    time.sleep(0.1)
"""
CONFIG = "# Mine\nmodel:\n  provider: openrouter\n  default: old-model  # the good one\n  api_key: old-key\n"


@pytest.fixture(scope="module")
def trainer(service):
    with TrainingEndpoint() as server:
        service.configure(training_base_url=f"{server.url}/v1", training_api_key="the-training-key")
        yield server


def test_the_corpus_is_graded_and_holds_nothing_repeated_forgotten_or_private(service, client, space, tmp_path):
    def done(task, outcome=None, **place):
        opened = client.hand_off("task", task)
        entry = {"type": "resolution", "text": f"Did {task} with password=hunter2hunter2", "resolves": opened.id}
        return (
            service.http().post("/v1/handoffs", json=entry | {"space": space, "outcome": outcome} | place).json()["id"]
        )

    def taken(mode):
        return {each.messages[0]["content"] for each in client.corpus(mode).examples if each.kind == "resolution"}

    client.hand_off("review", "Checked", reviews=done("reviewed", "success", session="s"), outcome="success")
    done("worked", "success", session="s")
    done("Worked")
    done("unknown")
    failed = done("failed", "failure")
    client.forget(done("forgotten", "success"))
    client.erase([done("erased", "success")], confirm=True)
    done("secret work", "success", project="skunkworks")
    service.cli("pause", "--project", "skunkworks")

    assert [taken(mode) for mode in ("strict", "normal", "broad")] == [
        {"reviewed"},
        {"reviewed", "worked"},
        {"reviewed", "worked", "unknown"},
    ]
    assert len({each.conversation for each in client.corpus().examples}) == 1
    service.cli("grade", failed, "high", "--space", space)
    assert taken("strict") == {"reviewed", "failed"}
    report = service.cli("corpus", "--mode", "broad", "--out", tmp_path, "--space", space).stdout
    lines = "".join(path.read_text() for path in tmp_path.glob("*.jsonl")).splitlines()
    assert "1 private" in report and "hunter2" not in str(lines)
    assert [[message["role"] for message in json.loads(line)["messages"]] for line in lines] == [
        ["user", "assistant"]
    ] * 5
    with pytest.raises(PermissionDeniedError):
        service.client(space, owner=False).corpus()


def test_a_model_is_trained_after_a_preview_and_used_only_if_it_passes(service, trainer, client, space, tmp_path):
    def whyso(*arguments, **options):
        return service.cli(*arguments, "--space", space, HERMES_HOME=str(tmp_path), **options)

    (config := tmp_path / "config.yaml").write_text(CONFIG)
    assert "Training needs 10 examples" in whyso("train", "base", fails=True).stderr
    hand_off_work(client, 20)
    while len((corpus := client.corpus()).split(True)) < 5 or len(corpus.split(False)) < 10:
        hand_off_work(client, len(corpus.examples) + 10)
    assert f"to {trainer.url}/v1" in whyso("train", "base").stdout and trainer.uploads == []
    with pytest.raises(InvalidInputError, match="changed since the preview"):
        client.train("base", confirm="another")
    trainer.refusal = "base cannot be fine-tuned"
    assert trainer.refusal in whyso("train", "base", "--yes", fails=True).stderr and trainer.files == {}

    trainer.refusal = None
    whyso("train", "base", "--yes")
    model = client.models().models[0].id
    assert trainer.uploads[-1] == [{"messages": each.messages} for each in corpus.split(False)]
    assert "its state is training" in whyso("model", "evaluate", model, fails=True).stderr
    trainer.status = "succeeded"
    assert "It did not pass" in whyso("model", "evaluate", model).stdout and trainer.files == {}
    assert "failed its evaluation" in whyso("model", "use", model, "--yes", fails=True).stderr

    trainer.tuned = answer_to
    assert client.evaluate(model).evaluation.passed
    whyso("model", "use", model)
    assert config.read_text() == CONFIG
    whyso("model", "use", model, "--yes")
    assert all(words in config.read_text() for words in (trainer.TUNED, "the-training-key", "# the good one"))
    assert "old-key" not in config.read_text()
    whyso("model", "rollback")
    assert config.read_text().split() == CONFIG.split()

    client.export(archive := tmp_path / "all.gz")
    trainer.status = "running"
    whyso("train", "base", "--yes")
    client.restore(archive, replace=True)
    assert [each.state for each in client.models().models] == ["training", "ready", "failed"]
    client.forget(corpus.split(False)[0].id)
    assert "forgotten since" in whyso("model", "use", model, "--yes", fails=True).stderr
    warnings = client.erase([corpus.split(False)[0].id], confirm=True).warnings
    assert (trainer.status, trainer.files) == ("cancelled", {})
    assert f"Delete {trainer.TUNED} at" in str(warnings)
    assert "withdrawn" in whyso("model", "use", model, "--yes", fails=True).stderr


def test_the_local_path_names_its_missing_extra(service, space):
    assert "whyso[lora]" in service.cli("train", "any", "--local", "--space", space, fails=True).stderr


def test_stopping_the_command_stops_a_local_training_and_leaves_no_model(service, client, tmp_path, monkeypatch):
    hand_off_work(client, 16)
    (program := tmp_path / "endless.py").write_text(ENDLESS)
    monkeypatch.setattr(local, "_PROGRAM", program)
    monkeypatch.setattr(local, "find_spec", lambda _: True)

    def press_control_c(progress):
        raise KeyboardInterrupt(progress.done)

    pressing = Client(client.space, home=service.home.path, owner=True, on_progress=press_control_c)
    gc.disable()  # which would end it too, but only by chance
    try:
        with pytest.raises(KeyboardInterrupt) as pressed:
            pressing.train("any", local=True, confirm=client.train("any", local=True).digest)
        eventually(lambda: not psutil.pid_exists(pressed.value.args[0]), seconds=20)
        eventually(lambda: not list((service.home.path / "models").iterdir()), seconds=20)
    finally:
        gc.enable()
    assert client.models().models == []
