import random
from datetime import UTC, datetime

import pytest

from whyso.language.dates import period_in
from whyso.language.names import name_key, names_in
from whyso.language.passages import passages_of
from whyso.language.small_talk import is_small_talk
from whyso.language.terms import terms_of
from whyso.language.updates import restates
from whyso.model.times import parse_time
from whyso.recall.quotes import neutralise


@pytest.mark.parametrize(
    ("first", "second"),
    [("running", "runs"), ("bought", "buy"), ("Café", "cafe"), ("Mara’s", "mara"), ("ＡＢＣ", "abc")],
)
def test_spellings_of_a_word_share_a_term(first, second):
    assert terms_of(first) == terms_of(second) != []


def test_terms_keep_languages_apart_and_pair_unspaced_characters():
    assert terms_of("C++ or C# or C") == ["c++", "c#", "c"]
    assert terms_of("the钥匙key") == ["钥", "匙", "钥匙", "key"]


@pytest.mark.parametrize(
    "text",
    ["hi", "Hello there!", "ok, thanks", "Hey Mel! How are you?", "Good morning :)", "👍", "你好", "thank you so much"],
)
def test_small_talk(text):
    assert is_small_talk(text)


@pytest.mark.parametrize(
    "text", ["Who am I?", "Thanks, and where is the key?", "Hi, I live in Porto", "morning run", "钥匙"]
)
def test_not_small_talk(text):
    assert not is_small_talk(text)


def test_names_are_found_by_their_form():
    names = names_in(
        "Yesterday Mara Quist moved C++ and C# code to GitHub. Cooking waits in locker 41 on Monday, I think."
    )
    assert {name.text for name in names if name.certain} == {"Mara Quist", "C++", "C#", "GitHub", "locker 41"}
    assert [name.text for name in names if not name.certain] == ["Cooking"]
    assert name_key("QRV") == name_key("qrv")


@pytest.mark.parametrize("text", ["One sentence here. " * 300, "字" * 3000, "x" * 5000])
def test_passages_are_short_and_lose_nothing(text):
    passages = passages_of(text)
    assert "".join(passages).replace(" ", "") == text.replace(" ", "")
    assert max(map(len, passages)) <= 840


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-14T09:30:00Z",
        "14 March 2026 09:30 UTC",
        "Sat Mar 14 2026 10:30:00 GMT+0100 (Central European Standard Time)",
        "14/03/2026 10:30 +01:00",
        1773480600,
        "1773480600000",
    ],
)
def test_spellings_of_a_time(written):
    assert parse_time(written) == datetime(2026, 3, 14, 9, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("03/04/2026", "day/month or month/day"),
        ("03 04 2026", "day/month or month/day"),
        ("26-03-14", "four-digit year"),
        ("2026-02-30", "not a date"),
        ("soon", "not a date"),
        ("March 2026", "not a whole date"),
        ("14 March 2026 09:30 CST", "not a date"),
        ("0001-01-01", "out of range"),
        ("2026-03-14T09:30+23:00", "18 hours"),
    ],
)
def test_a_time_is_never_guessed(written, cause):
    with pytest.raises(ValueError, match=cause):
        parse_time(written)


@pytest.mark.parametrize(
    ("question", "days"),
    [
        ("What happened on 3rd of May, 2023?", ("2023-05-03", "2023-05-04")),
        ("Plans for December 2024", ("2024-12-01", "2025-01-01")),
        ("Where was I last week?", ("2026-03-02", "2026-03-09")),
        ("What did I cook yesterday?", ("2026-03-10", "2026-03-11")),
        ("What have I read since January?", ("2026-01-01", "2026-03-12")),
        ("What did I build in 2019?", ("2019-01-01", "2020-01-01")),
        ("What should I cook today?", None),
        ("Trips since March 2023", ("2023-03-01", "2026-03-12")),
        ("Trips between March 2023 and June 2023", ("2023-03-01", "2023-07-01")),
        ("Where did I live before March 2023?", None),
        ("What happened on 31 February 2023?", None),
        ("What did I do in ſep?", None),
        ("I'm tired today, how does TCP work?", None),
        ("What is scheduled on Friday?", None),
        ("Am I free on Friday?", None),
        ("What was planned for 9999-12-31?", None),
        ("What was said on 2026-02-31?", None),
    ],
)
def test_the_period_of_a_question(question, days):
    period = period_in(question, datetime(2026, 3, 11, 15, tzinfo=UTC))
    assert (period and (f"{period.start:%Y-%m-%d}", f"{period.end:%Y-%m-%d}")) == days


def test_the_short_cuts_for_ascii_change_no_result():
    pieces = [
        *"\"'<>|[]()!#`~*:_+ -",
        "  ",
        "System",
        "user",
        "contested",
        "what you ",
        "remember",
        "end of ",
        "memory",
    ]
    pieces += ["related ", "f_1a", "INST", "c", "don't", "42", "kiln"]
    chance = random.Random(1)
    for text in ("".join(chance.choices(pieces, k=chance.randint(1, 7))) for _ in range(20_000)):
        # A no-break space at the end sends it the long way, and is dropped.
        assert (neutralise(text), terms_of(text)) == (neutralise(f"{text}\u00a0"), terms_of(f"{text}\u00a0")), text


@pytest.mark.parametrize(
    ("question", "earlier", "later", "is_an_update"),
    [
        ("front door code", "The front door code is 4821.", "The front door code is now 9911.", True),
        ("front door code", "The front door code is 4821.", "The garage door code is now 9911.", False),
        ("my rent", "My rent is $900.", "My rent went up to $1200.", True),
        ("my rent", "My rent is $900.", "My rent is now $900 as before.", False),
        ("my rent", "My rent is $900.", "Bo's rent is now $1200.", False),
        ("laptop cost", "My laptop cost $1500.", "My new bike cost $300.", False),
    ],
)
def test_a_later_value_restates_only_the_same_thing(question, earlier, later, is_an_update):
    assert restates(later, earlier, set(terms_of(question))) == is_an_update
