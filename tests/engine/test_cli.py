"""The command line, with a service behind it."""


def test_remember_then_recall(service, space):
    assert (
        "Remembered" in service.cli("remember", "-", "--space", space, stdin="The [bold] key is in the garage").stdout
    )

    explained = service.cli("recall", "Where is the key?", "--explain", "--space", space).stdout
    off_topic = service.cli("recall", "Explain photosynthesis", "--space", space)

    assert '- "The [bold] key is in the garage"' in explained
    assert "shares words with the prompt" in explained
    assert "Left out because another line says it" in explained
    assert (off_topic.stdout, off_topic.stderr) == ("", "Nothing in memory bears on this.\n")
    assert service.json("recall", "key", "--space", space)["hits"]


def test_stored_text_cannot_drive_the_terminal(service, client, space):
    client.add([{"text": "kiln \x1b]0;title\x07"}], wait=True)
    assert "\x1b" not in service.cli("recall", "kiln", "--explain", "--space", space).stdout


def test_the_environment_wins_over_the_file_and_a_change_is_pointed_out(service):
    assert "other settings" not in service.cli("up").stderr
    assert "other settings" in service.cli("up", WHYSO_TIMEZONE="Asia/Tokyo").stderr


def test_doctor_passes_a_healthy_service(service):
    report = service.json("doctor")
    assert report["ok"]
    assert report["checks"][-1]["name"] == "Recall"
