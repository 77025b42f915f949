import random
import re
import string
from pathlib import Path

import pytest

from whyso.rules.redaction import MARK, redact, redact_json, redact_reply

KEY = "a1B2" * 9


def cases(name):
    """Each text, and what must be left of it. Keys are made here, so that no file holds one."""
    for line in (Path(__file__).parents[1] / "cases" / name).read_text(encoding="utf-8").splitlines()[1:]:
        draw = random.Random(line)

        def key(length, draw=draw):
            return "7" + "".join(draw.choices(string.ascii_letters + string.digits, k=int(length[1]) - 1))

        marked = re.sub(r"\{(\d+)\}", key, line).replace("⏎", "\n")
        yield re.sub("[⟦⟧]", "", marked), re.sub("⟦[^⟧]*⟧", MARK, marked)


CASES = list(cases("secrets.txt"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("postgres://app:not-a-real-pw@db.invalid/shop", "postgres://app:█@db.invalid/shop"),
        ("redis://:p@ss/w0rd@cache.invalid:6379", "redis://:█@cache.invalid:6379"),
        (f"令牌whyso_owner_{KEY}就是它", "令牌█就是它"),
        (f"密钥sk-proj-{KEY}", "密钥█"),
        (f"use ghp_{KEY}.", "use █."),
        ("AKIA" + "EXAMPLE0" * 2, "█"),
        (f"Authorization: Bearer {KEY}", "Authorization: Bearer █"),
        (f"eyJ{KEY}.eyJ{KEY}.{KEY} expired", "█ expired"),
        (f"-----BEGIN RSA PRIVATE KEY-----\n{KEY}\n-----END RSA PRIVATE KEY----- is mine", "█ is mine"),
        (f"-----BEGIN PRIVATE KEY-----\n{KEY}\nand it was cut off", "█\nand it was cut off"),
        ("DB_PASSWORD=swordfish\nDB_HOST=db", "DB_PASSWORD=█\nDB_HOST=db"),
        ('{"api_key": "abcdef", "region": "eu"}', '{"api_key": "█", "region": "eu"}'),
        ("My password is hunter2, by the way", "My password is █, by the way"),
        ("The wifi password is swordfish.", "The wifi password is █."),
        ("The password for the NAS is 'correct horse'", "The password for the NAS is '█'"),
        ("mysql --password s3cret -h db", "mysql --password █ -h db"),
        ("curl -s -u amy:s3cret https://api.invalid", "curl -s -u amy:█ https://api.invalid"),
        ("https://api.invalid/?token=abc123&page=2&secret=xyz", "https://api.invalid/?token=█&page=2&secret=█"),
        ("Server=db;Password=pw1;Database=shop", "Server=db;Password=█;Database=shop"),
        ("postgres://a:pw@a.invalid/x;redis://u:p@b.invalid", "postgres://a:█@a.invalid/x;redis://u:█@b.invalid"),
        ("postgres://app:123/abc@db.invalid/shop", "postgres://app:█@db.invalid/shop"),
        ("**Password:** hunter2x9 and **Password**: Müller2024!", "**Password:** █ and **Password**: █"),
        ("'password' => 'hunter', <password>hunter</password>", "'password' => '█', <password>█</password>"),
        (r"{\"password\": \"hunter\"}", r"{\"password\": \"█\"}"),
        ('password: str = "hunter"; password := "hunter"', 'password: str = "█"; password := "█"'),
        ("password is “hunter”, 密码是：hunter2x9", "password is “█”, 密码是：█"),
        ("DB_PASSWORD=abc(def)123 password: correct.horse.battery\r\n", "DB_PASSWORD=█ password: █\r\n"),
        ("I changed my password to hunter2x9 today", "I changed my password to █ today"),
        (f"\x1b[32mghp_{KEY} a\\nghp_{KEY} k%3Dsk-{KEY}", "\x1b[32m█ a\\n█ k%3D█"),
        ("SECRET_KEY_BASE=" + "A1" * 400, "SECRET_KEY_BASE=█"),
        ("我的密码是abc12345，别说", "我的密码是█，别说"),
    ],
)
def test_secrets_go_and_their_surroundings_stay(text, expected):
    assert redact(text) == expected.replace("█", MARK)
    assert redact(redact(text)) == redact(text)


@pytest.mark.parametrize(
    "text",
    [
        "at commit 3f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39",
        "id 123e4567-e89b-12d3-a456-426614174000",
        "The wifi password is on the fridge",
        "It says my password is incorrect.",
        "The secret is patience.",
        "password = os.environ['DB_PASSWORD']",
        "def login(password: str)",
        "max_tokens=4096 max_token=4096 first_pass = 3 PWD=/home/me/project",
        '{"password":null,"user":"bob"}',
        'connect(password=pw,host="db.invalid")',
        "http://localhost:8080,admin@example.invalid",
        "Use --token to authenticate, or the --password flag",
        "The password is 12 characters long. The password is mandatory.",
        "The secret is well-thought-out preparation",
        "I gave the password to Mara.",
        "see https://host.invalid:8443/people/amy@example.invalid",
        "the task-force-for-the-2026-winter-festival",
    ],
)
def test_ordinary_text_is_untouched(text):
    assert redact(text) == text


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_secrets_as_people_say_them_and_talk_that_holds_none(text, expected):
    assert redact(text) == expected


def test_a_second_redaction_changes_nothing_however_the_words_are_mixed():
    draw = random.Random(1)
    pieces = [text.split(" ") for text, _ in CASES]
    for _ in range(3000):
        parts = (words[draw.randrange(len(words)) :][: draw.randint(1, 9)] for words in draw.sample(pieces, 4))
        once = redact(draw.choice(" \n").join(map(" ".join, parts)))
        assert redact(once) == once


def test_a_reply_that_repeats_the_secret_loses_it():
    prompt = "My password is sunshine and the pin is 4821."
    assert redact_reply("Sure: sunshine, 4821, in room 48210.", prompt) == f"Sure: {MARK}, {MARK}, in room 48210."


def test_metadata_is_redacted_by_key_and_by_value():
    metadata = {"Password": ["plain"], "tags": [f"ghp_{KEY}"], "tokens_used": 12}
    assert redact_json(metadata) == {"Password": MARK, "tags": [MARK], "tokens_used": 12}
    assert [redact_json({"token": value})["token"] for value in ("ERC20-USDC1", KEY)] == ["ERC20-USDC1", MARK]
