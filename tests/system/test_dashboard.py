"""The dashboard, in a real Chromium."""

import os
import re
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from support.browser import CHROMIUM, opened
from support.service import believed, fact_with, tell

pytestmark = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium on PATH")
expect.set_options(timeout=60_000)

MARKUP = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
RULE = "never put emojis in my commit messages"
BIRTHDAYS = ("My birthday is 5 April", "My birthday is 4 May")


class Dashboard:
    def __init__(self, page, address):
        self.page = page
        self.base, self.space = address.partition("#")[0], address.partition("&space=")[2]
        page.goto(address, wait_until="networkidle")  # the address works once, so a reload must not cut it short

    def go(self, path):
        self.page.goto(f"{self.base}#/{path}{'&' if '?' in path else '?'}space={self.space}")

    def press(self, name, within="main"):
        self.page.locator(within).get_by_role("button", name=name, exact=True).click()

    def says(self, words):
        expect(self.page.locator(".notice")).to_contain_text(words)

    def undo(self):
        self.press("Undo", ".notice")
        self.says("Undone.")

    @property
    def heading(self):
        return self.page.locator("h1")


@pytest.fixture(scope="module")
def browser():
    with opened() as (page, elsewhere):
        yield page
    assert elsewhere == []


@pytest.fixture
def board(service, client, browser):
    @contextmanager
    def opening():
        errors = []
        browser.on("pageerror", note := lambda error: errors.append(error))
        browser.set_viewport_size({"width": 1200, "height": 800})
        yield Dashboard(browser, service.json("dashboard", "--space", client.space)["url"])
        browser.goto("about:blank")
        browser.remove_listener("pageerror", note)
        assert errors == []

    return opening


def test_each_act_changes_the_next_profile_and_its_undo_changes_it_back(client, board):
    tell(client, ("2026-01-01", "I live in Lisbon"), ("2026-02-01", "I moved to Porto"), ("2026-01-01", RULE))
    tell(client, ("2026-03-01", "always answer in British English, every time"))
    rule, porto, lisbon = (f"item/{fact_with(client, words).id}" for words in ("emojis", "Porto", "Lisbon"))
    before, trust = client.profile().context, fact_with(client, "Porto").trust

    with board() as on:

        def write(button, text):
            on.press(button)
            on.page.get_by_role("textbox").fill(text)
            on.press("Save")

        def add():
            on.page.get_by_label("Tell whyso something").fill("Never book flights before 9am")
            on.press("Remember")

        def forget_the_move(is_retired):
            on.press("Forget")
            expect(on.page.get_by_role("dialog")).to_contain_text("User lives in Lisbon")
            on.page.get_by_label("Keep that in the past").set_checked(is_retired)
            on.press("Forget", "dialog")

        for place, act, notice, holds in (
            ("", add, "Remembered", lambda now: "flights before 9am" in now),
            (rule, lambda: write("Reword", "No emojis in commits"), "Reworded", lambda now: '"No emojis in' in now),
            (porto, lambda: write("Correct", "I live in Braga"), "Corrected", lambda now: "Braga" in now),
            (rule, lambda: on.press("Pin"), "Pinned", lambda now: now.index("emojis") < now.index("British")),
            (rule, lambda: on.press("Forget"), "Forgotten", lambda now: "emojis" not in now),
            ("beliefs", lambda: on.press(f"Forget: {RULE}"), "Forgotten", lambda now: "emojis" not in now),
            (porto, lambda: forget_the_move(False), "Forgotten", lambda now: "Lisbon" in now),
            (porto, lambda: forget_the_move(True), "Forgotten", lambda now: not re.search("Lisbon|Porto", now)),
            (lisbon, lambda: on.press("Still true"), "believed again", lambda now: "Porto" not in now),
            (porto, lambda: on.press("Helpful"), "raised", lambda _: fact_with(client, "Porto").trust > trust),
            (porto, lambda: on.press("Unhelpful"), "lowered", lambda _: fact_with(client, "Porto").trust < trust),
        ):
            on.go(place)
            on.page.reload()
            assert not holds(before), notice
            act()
            on.says(notice)
            assert holds(client.profile().context), notice
            on.undo()
            assert (client.profile().context, fact_with(client, "Porto").trust) == (before, trust), notice

        on.go(rule)
        on.press("Pin")
        on.press("Unpin")
        on.says("Unpinned")
        on.go("changes")
        on.press(f"Undo: you unpinned {RULE}")
        on.says("Undone")
        on.go("profile")
        expect(on.page.locator("#profile")).to_have_text(client.profile().context)
        expect(on.page.locator(".row").first).to_contain_text("Given because you pinned it.")


def test_questions_are_settled_one_by_one_or_all_at_once_and_an_agents_change_is_taken_back(service, client, board):
    tell(client, *BIRTHDAYS, "My name is Ilka", "My name is Wren", RULE)
    service.client(client.space, owner=False).forget(fact_with(client, "emojis").id)

    def holding():
        return {fact.text.split()[-1] for fact in client.facts(status="active")}

    with board() as on:
        for button, kept in (
            ("This is right: User's birthday is 4 May", "May"),
            ("This is right: User's birthday is 5 April", "April"),
        ):
            on.press(button)
            on.says("Settled")
            assert holding() == {kept} and client.profile().context.count("CONTESTED") == 1
            on.undo()
        on.page.locator(".question", has_text="birthday").get_by_role("button", name="Both are true").click()
        on.says("Both are kept")
        assert holding() == {"April", "May"}
        on.undo()

        on.page.get_by_role("link", name="Review").click()
        for button, kept in (("Accept the proposals", {"May", "Wren"}), ("Reject the proposals", {"April", "Ilka"})):
            expect(on.page.locator(".question")).to_have_count(2)
            on.page.get_by_label("Select all on this page").check()
            on.press(button)
            expect(on.page.locator("main")).to_contain_text("Nothing needs your word")
            assert holding() == kept and "CONTESTED" not in client.profile().context
            on.undo()
            assert (holding(), client.profile().context.count("CONTESTED")) == (set(), 2)

        on.go("")
        on.press(f"Bring back: {RULE}")
        on.says("Brought back")
        assert "emojis" in client.profile().context
        on.undo()
        assert "emojis" not in client.profile().context


def test_erasing_shows_first_what_will_go_and_works_by_keyboard(client, board):
    tell(client, "I live in Lisbon. I am allergic to peanuts.", RULE)

    with board() as on:

        def tab_to(name):
            target = on.page.get_by_text(name, exact=True).last
            expect(target).to_be_visible()
            for _ in range(40):
                if target.evaluate("(it) => it === document.activeElement"):
                    return on.page.keyboard.press("Enter")
                on.page.keyboard.press("Tab")
            raise AssertionError(f"the keyboard does not reach {name}")

        tab_to("User lives in Lisbon")
        tab_to("Erase…")
        expect(on.page.get_by_role("dialog")).to_contain_text("User is allergic to peanuts")
        on.page.keyboard.press("Enter")  # the focus starts on Cancel
        expect(on.page.get_by_role("dialog")).to_be_hidden()
        assert len(believed(client)) == 3

        tab_to("Erase…")
        tab_to("Erase for good")
        on.says("Erased 1 message")
        assert (list(believed(client)), "peanuts" in client.profile().context) == ([RULE], False)
        expect(on.page.locator("#undo")).to_have_count(0)

        expect(on.page.locator(".row")).to_have_count(1)
        tab_to("Forget")
        expect(on.page.locator("#undo")).to_be_focused()


def test_the_address_holds_the_state_but_never_the_key(client, board):
    client.add([{"text": f"I like tea{number}", "at": "2026-01-01"} for number in range(55)], wait=True)
    tell(client, RULE)

    with board() as on:
        page, rows = on.page, on.page.locator(".row")
        page.get_by_role("link", name="Beliefs").click()
        page.get_by_label("Search").fill("tea")
        expect(page.get_by_role("status")).to_have_text("1 to 50 of 55 beliefs")
        page.get_by_label("Sort").select_option("Oldest")
        expect(page).to_have_url(re.compile("order=oldest"))
        page.get_by_role("link", name="Next").click()
        expect(rows).to_have_count(5)
        page.reload()
        expect(rows).to_have_count(5)
        expect(page.get_by_label("Search")).to_have_value("tea")

        page.go_back()
        expect(rows).to_have_count(50)
        (link := rows.nth(40).get_by_role("link")).click()
        expect(on.heading).to_contain_text("User likes tea")
        page.go_back()
        expect(link).to_be_in_viewport()

        for _ in range(3):
            page.go_back()
            assert "whyso_" not in page.url
        expect(on.heading).to_have_text("What whyso knows about you")


def test_every_screen_is_accessible_fits_a_phone_and_keeps_stored_text_as_text(service, client, board):
    tell(client, *BIRTHDAYS, f"For my birthday I want {MARKUP} {'x' * 200}", RULE, project=MARKUP, session=MARKUP)
    client.remember(f"Always sign my mail with {MARKUP}")
    client.hand_off("task", MARKUP, assignee=MARKUP)
    asked = {"space": client.space, "agent": MARKUP, "session": "s", "query": f"When is my birthday? {MARKUP}"}
    service.http().post("/v1/recall", json=asked)
    screens = {
        "": "These conflict",
        "beliefs": MARKUP,
        "messages": MARKUP,
        f"item/{fact_with(client, '4 May').id}": "Conflicts with",
        f"item/{next(client.memories('want')).id}": MARKUP,
        "review": "Both are true",
        "told": "Given because",
        "profile": "window.ran = 1",
        "try?prompt=birthday": "Given because",
        "changes": "You added",
        "health": "reconcile",
    }

    with board() as on:
        colours = set()
        for path, words in screens.items():
            on.go(path)
            expect(on.page.locator("main")).to_contain_text(words)
            for width, scheme in ((1200, "light"), (390, "dark")):
                on.page.set_viewport_size({"width": width, "height": 800})
                on.page.emulate_media(color_scheme=scheme)
                found = Axe().run(on.page).response["violations"]
                assert [(each["id"], each["nodes"][0]["html"]) for each in found] == [], path
                assert on.page.evaluate("document.documentElement.scrollWidth") <= width, path
                colours.add(on.page.evaluate("getComputedStyle(document.body).backgroundColor"))
            assert on.page.evaluate("[window.ran, document.querySelectorAll('body script, img').length]") == [None, 0]
        assert len(colours) == 2
        on.go(f"item/{fact_with(client, '4 May').id}")
        expect(on.page.locator("mark")).to_have_text(list(BIRTHDAYS[::-1]))


def test_it_says_what_to_do_when_empty_when_the_service_is_gone_and_when_its_key_is_refused(service, client, board):
    with board() as on:
        main = on.page.locator("main")
        expect(main).to_contain_text("whyso connect")
        service.stop()
        expect(main).to_contain_text("whyso does not answer")
        tell(client, RULE)  # which starts it again
        expect(main).to_contain_text(RULE)
        expect(main).not_to_contain_text("does not answer")

        on.go("beliefs")
        expect(on.page.locator(".row")).to_have_count(1)
        forged = {"authorization": "Bearer whyso_page_1"}
        on.page.route("**/v1/forget", lambda route: route.continue_(headers=route.request.headers | forged), times=1)
        on.press(f"Forget: {RULE}")
        expect(on.heading).to_have_text("This page is locked")
        assert (RULE in main.inner_text(), believed(client)) == (False, {RULE: "active"})

        on.page.goto(address := service.json("dashboard", "--space", client.space)["url"])
        on.press("Lock", "header")
        on.page.goto(address)
        expect(main).to_contain_text("This address has been used already")


def test_a_raised_loop_is_answered_on_the_page_and_that_is_undone(service, client, board):
    tell(client, (datetime.now(UTC) - timedelta(days=3), promise := "i promised priya the contract draft"))
    client.reflect("loops")
    service.http().get("/v1/brief", params={"space": client.space, "session": "s"})

    with board() as on:
        on.go("review")
        on.press(f"Not now: {promise}")
        expect(on.page.locator("main")).to_contain_text("You said: Not now")
        assert client.loops().spoken[0].reaction == "not_now"
        on.undo()
        assert client.loops().spoken[0].reaction is None
