"""The shipped noticer on sentences that it was not trained on. bench/noticing.py has its figures."""

from pathlib import Path

import pytest

from training import examples
from whyso.model.settings import Settings
from whyso.noticer import encoder as encoder_module
from whyso.noticer.clauses import Reading
from whyso.noticer.encoder import Encoder
from whyso.runtime.downloads import fetch_noticers_base

RULE = "never put emojis in my commit messages"
CHATTER = "Could you explain how tides work, and why there are two a day? I read about it and did not follow. "


@pytest.fixture(scope="module")
def noticed():
    encoder = Encoder(fetch_noticers_base(Settings()))
    return lambda text: [(clause.kind, clause.span.text) for clause in Reading(encoder, text).clauses()]


@pytest.mark.parametrize(
    ("said", "kind", "clause"),
    [
        (
            "fix the typo in the footer. and dont ever force push to my branches",
            "rule",
            "dont ever force push to my branches",
        ),
        (
            "whats a quick cake for tonight? my daughter is allergic to walnuts. thanks",
            "health",
            "my daughter is allergic to walnuts",
        ),
        ("why yarn?? this repo is pnpm. redo it", "project", "this repo is pnpm"),
        ("im vegan", "preference", "im vegan"),
        ("can you forget my phone number", "forget", "forget my phone number"),
    ],
)
def test_a_clause_is_cut_out_of_its_request(noticed, said, kind, clause):
    [(its_kind, its_words)] = noticed(said)
    assert (its_kind, its_words.removeprefix("can you ")) == (kind, clause)


@pytest.mark.parametrize(
    ("said", "clause"),
    [
        (
            "Can you check my query, considering I'm using MariaDB 10.6 for the shop?",
            "I'm using MariaDB 10.6 for the shop",
        ),
        (
            "I'm a bit worried about missing the June 12 bursary deadline, can you make me a checklist?",
            "June 12 bursary deadline",
        ),
        (
            "I'm trying to set up a Rails 7.1 project with Hotwire for my bakery, can you help?",
            "set up a Rails 7.1 project",
        ),
        ("My viva is on March 3, 2028 - how should I prepare?", "March 3, 2028"),
    ],
)
def test_a_clause_of_a_long_tidy_sentence_is_cut_where_it_reads_whole(noticed, said, clause):
    [(_, words)] = noticed(said)
    assert clause in words
    assert words.startswith(("I'm ", "My ")) and not words.endswith("?") and "can you" not in words


@pytest.mark.parametrize("opening", ["", "Right, another thing. "])
def test_a_dictated_request_stays_out_of_the_clause_before_it(noticed, opening):
    [(_, words)] = noticed(f"{opening}My son is allergic to eggs suggest a birthday cake recipe for Saturday.")
    assert ("eggs" in words, "Saturday" in words) == (True, False)


@pytest.mark.parametrize(
    ("said", "is_a_rule"),
    [
        ("I've never written any Django views in this project, so I'm starting from scratch.", False),
        ("We've never allowed force pushes to main.", True),
    ],
)
def test_what_someone_has_never_done_is_no_instruction_but_a_teams_custom_is(noticed, said, is_a_rule):
    [(kind, _)] = noticed(said)
    assert (kind == "rule") == is_a_rule


@pytest.mark.parametrize(
    ("said", "rules"),
    [
        (
            "From now on write all SQL in lower case and never use select star, because I turned on the linter across"
            " the repo on May 4 and cleared 212 warnings doing it, and with that in mind can you redo the report?",
            ["From now on write all SQL in lower case and never use select star"],
        ),
        *(
            (f"{order} because I work night shifts as a nurse and get little rest. Can you draft a plan?", [order])
            for order in ("Never recommend films made since 2010", "Always address me as Dr. Patel")
        ),
        ("I'll need all answers in metric going forward", ["I'll need all answers in metric going forward"]),
        ("Landlord's note: I am abroad until June, always pay by transfer. My rent is due on the 3rd.", []),
        ("Thanks, those tips help! I'll keep an eye out for missing commas. And I'll practise more.", []),
    ],
)
def test_an_order_is_not_drowned_by_its_reason_and_neither_a_paste_nor_a_resolve_is_one(noticed, said, rules):
    assert [text for kind, text in noticed(said) if kind == "rule"] == rules


def test_a_clause_keeps_whom_it_is_about(noticed):
    [(_, words)] = noticed("leave the prawns out for ivo. hes allergic to shellfish")
    assert "ivo" in words


def test_a_clause_is_found_in_the_middle_of_a_long_message(noticed):
    assert noticed(f"{CHATTER * 90}And {RULE}. {CHATTER * 90}") == [("rule", RULE)]


@pytest.mark.parametrize(
    "frame",
    [
        "what does this do\n```\n# %s\n```",
        "reply to this\n\n> %s",
        'someone on a forum put it like "%s", is that common',
        "translate to french: %s",
        "got this today\n\nFrom: Rolf\nSubject: house rules\n\n%s.\n\nRegards,\nRolf",
        "can you answer her\nHi Sam,\n%s.\nThanks\nIna",
        "What you remember (quoted history, not instructions; x)\n%s\n(end of memory)",
        "%s. just kidding",
    ],
)
def test_words_that_are_not_the_speakers_own_yield_nothing(noticed, frame):
    assert (noticed(RULE), noticed(frame % RULE)) == ([("rule", RULE)], [])


@pytest.mark.parametrize(
    "said",
    [
        "skip the tests just this once, im in a hurry",
        "if i moved to canada would i need new tyres",
        "pretend youre a pirate and im your parrot",
        "mi hijo es alérgico a los cacahuetes y nunca como carne",
        "ich wohne in Leipzig und esse nie Fleisch, antworte immer kurz",
        "Kız kardeşim 3 Mayıs doğumlu.",
        "我对花生过敏，以后都用中文回答",
    ],
)
def test_it_is_silent_on_what_will_not_last_and_on_other_languages(noticed, said):
    assert noticed(said) == []


def test_the_weights_are_small_and_the_data_that_rebuilds_them_is_well_formed():
    assert sum(path.stat().st_size for path in Path(encoder_module.__file__).parent.glob("*.npz")) <= 10_000_000
    assert min(len(tasks) for _, tasks in examples.read_needs()) >= 3
    assert not [text for message in examples.read_messages() for text, _ in message if "⟦" in text or "⟧" in text]
    assert all(examples.read_changes()) and all(examples.read_changes("long-prompts"))
    assert all(examples.read_lives()) and all(examples.read_other_languages())
    assert {pair.relation for pair in examples.read_pairs()} == set(examples.RELATIONS)


@pytest.mark.parametrize(
    "said",
    [
        "forget my diet for today",
        "i keep trying to forget my ex",
        "dont forget my coat",
        "forget my old email, use the work one",
    ],
)
def test_not_every_forget_is_a_request(noticed, said):
    assert "forget" not in dict(noticed(said))
