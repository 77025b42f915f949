"""The dashboard, in a real Chromium."""

import os
import re

import pytest
from playwright.sync_api import expect
from support.browser import CHROMIUM, opened
from support.service import eventually, tell

MARKUP = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"


@pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium on PATH")
def test_search_leads_to_both_sides_of_a_contest_text_stays_text_and_nothing_changes(service, client, tmp_path):
    tell(client, "My birthday is 5 April", "My birthday is 4 May", f"For my birthday I want {MARKUP}")
    client.hand_off("task", MARKUP, assignee=MARKUP)
    client.reflect()
    client.export(before := tmp_path / "before.gz")
    requests, errors = [], []

    with opened() as (page, elsewhere):
        page.on("request", requests.append)
        page.on("console", lambda message: message.type in ("error", "warning") and errors.append(message.text))
        page.on("pageerror", errors.append)
        page.goto(service.json("dashboard", "--space", client.space)["url"])
        expect(page.locator("#health")).to_contain_text("4memories", timeout=60_000)
        expect(page.locator("#review")).to_contain_text("These conflict", timeout=60_000)
        expect(page.locator("#jobs")).to_contain_text("reconcile")

        page.get_by_role("searchbox").fill("When is my birthday?")
        page.keyboard.press("Enter")
        expect(page.locator("#hits .reasons").first).to_contain_text(re.compile(r"keyword \+\d"), timeout=60_000)
        page.locator("#hits").get_by_text("User's birthday is 4 May").click()
        expect(page.locator("blockquote p")).to_have_text(["My birthday is 4 May", "My birthday is 5 April"])
        expect(page.locator(".timeline").first).to_contain_text("5 April")
        drawn = "document.querySelector('.picture')._cyreg.cy"
        eventually(lambda: page.evaluate(f"{drawn}.edges('[type=\"CONTRADICTS\"]').length"))
        page.locator(".picture").click(
            position=page.evaluate(f"{drawn}.nodes('[label=\"Entity\"]').renderedPosition()")
        )
        expect(page.locator(".caption")).to_have_text("Entity: User")

        page.locator("#hits").get_by_text("For my birthday I want").click()
        expect(page.locator("blockquote p")).to_have_text([f"For my birthday I want {MARKUP}"])
        assert page.evaluate("[window.ran, document.querySelectorAll('main script, main img').length]") == [None, 0]
        colours = set()
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            colours.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))

    client.export(after := tmp_path / "after.gz")
    assert (errors, elsewhere, {request.method for request in requests}, len(colours)) == ([], [], {"GET"}, 2)
    assert after.read_bytes() == before.read_bytes()
