"""The manual agrees with the code: it names all that is public, and nothing that does not exist."""

import re

import pytest

import whyso
from scripts.write_reference import DOCS, commands, pages
from whyso.cypher import audits
from whyso.model.reflection import JOB_NAMES
from whyso.model.settings import Settings
from whyso.model.tools import TOOLS

ROOT = DOCS.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
COMMANDS = dict(commands())

for_each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def read(page):
    return page.read_text(encoding="utf-8")


def prose(page):
    return "".join(read(page).split("```")[::2])


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-").lower() for heading in headings}


def typed(page):
    """The commands in a page's prose, in its shell blocks, and after the prompts of its transcripts."""
    yield from re.findall(r"`(whyso \w[^`]*)`", prose(page))
    for language, block in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", read(page)):
        if prompt := {"sh": "^", "console": r"^\$ "}.get(language):
            yield from re.findall(rf"(?m){prompt}(?:\w+=\S+ )*(whyso \w[^#|\n]*)", block)


def test_the_references_are_up_to_date():
    assert [page.name for page, text in pages().items() if read(page) != text] == [], "run `make reference`"


def test_every_command_has_an_example():
    assert [words for words, command in COMMANDS.items() if words not in command.help] == []


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("audits.md", audits()),
        ("reflection.md", JOB_NAMES),
        ("configuration.md", Settings.model_fields),
        ("api.md", whyso.__all__),
        ("mcp.md", TOOLS),
    ],
)
def test_every_audit_job_setting_public_name_and_tool_is_documented(page, names):
    assert [name for name in names if f"`{name}`" not in read(DOCS / page)] == []


def test_the_readme_leads_to_every_page():
    assert [page.name for page in PAGES[1:] if f"{page.name})" not in read(PAGES[0])] == []


@for_each_page
def test_a_page_names_only_commands_and_flags_that_exist(page):
    for words in map(str.split, typed(page)):
        command = COMMANDS.get(" ".join(words[:3])) or COMMANDS[" ".join(words[:2])]
        flags = {flag for each in command.params for flag in each.opts + each.secondary_opts}
        assert {word for word in words if word.startswith("--")} <= flags | {"--help"}, words


@for_each_page
def test_a_page_links_only_to_what_exists(page):
    for target, anchor in set(re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page))):
        linked = page.parent / target if target else page
        assert linked.exists() and (not anchor or anchor in anchors(linked)), (target, anchor)


@for_each_page
def test_a_page_names_only_source_files_that_exist(page):
    named = re.findall(r"`([\w/]+/\w+\.py)`", prose(page))
    assert [name for name in named if not (ROOT / name).exists() and not (ROOT / "src/whyso" / name).exists()] == []
