"""A note's Markdown on a wiki's page, and what its lines are taken for."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from whyso.imports.formats.markdown import without_comments
from whyso.language.names import names_in
from whyso.language.notes import decisions_in, to_dos_asked_for, to_dos_in
from whyso.language.people import can_answer
from whyso.wiki.note_text import as_a_quote

PIECES = ["<img src=x>", "<div>", "![a](http://x.test/a)", "[a](javascript:x)", "[a]", "[a]: obsidian://x", "`", "```"]
PIECES += ["~~~", "\n", "\n\n", "\\", "| a | b |\n|---|---|\n|", " | ", "- ", "    ", "> ", "text", "<!--", "!", "\r"]


def test_ordinary_markdown_is_kept_as_it_is():
    note = "## Plan\n\n- [ ] **a** `x<y` [site](https://example.test)\n\n```python\nif a[[0]] < b::c:\n```\n\n2 < 3"
    assert as_a_quote(note) == [f"> {line}".rstrip() for line in note.split("\n")]


@pytest.mark.parametrize(
    ("note", "live"),
    [
        ("```dataviewjs\ndv.x()\n```", "dataviewjs"),
        ("so `$= dv.x()` runs", " `$="),
        ("```\n<% tp.x() %>\n```", "<%"),
        ("[!warning] Contested", "> [!"),
        ("owner:: someone", "r::"),
        ("hidden %% from here", " %%"),
    ],
)
def test_what_obsidian_and_its_plugins_would_act_on_is_inert(note, live):
    assert live not in "\n".join(as_a_quote(note))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_note_loads_anything_or_reaches_past_its_quote(note):
    html = MarkdownIt().enable("table").render("\n".join([*as_a_quote(note), "", "After [a]"]))
    assert not any(tag in html for tag in ("<img", "<div", "<!--", 'href="j', 'href="o'))
    assert html.endswith("<p>After [a]</p>\n")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("We hired Hartley & Sons today", ["Hartley & Sons"]),
        ("They played AC/DC over TCP/IP", ["AC/DC", "TCP/IP"]),
        ("Called Tomas Vey & I paid.", ["Tomas Vey"]),
        ("- [x] Send the survey to Nadia", ["Nadia"]),
        ("see /usr/BIN/SH or Docs/Guide", ["Docs"]),
    ],
)
def test_a_name_is_whole_and_has_no_verb_before_it(text, names):
    assert [name.text for name in names_in(text) if name.certain] == names


def test_to_dos_and_decisions():
    note = "- [ ] one\n  * [x] done\n2. [ ] two\nTODO: three\n```\n- [ ] code\n```\nmy TODO list"
    assert to_dos_in(note) == ["one", "two", "three"]
    asked = ["any open tasks?", "what do I still need to do for the garden", "how to do a rebase"]
    assert list(map(to_dos_asked_for, asked)) == [set(), {"garden"}, None]
    said = "Have we decided on slate? We went with zinc. It is lighter. Then we had lunch."
    assert list(decisions_in(said)) == ["We went with zinc. It is lighter."]


@pytest.mark.parametrize(
    ("question", "statement", "does"),
    [
        ("Where do I live?", "User's sister lives in Leeds", False),
        ("when's my birthday", "my wife's birthday is 3 june", False),
        ("Where does my mother live?", "my older sister lives in Leeds", False),
        ("Where does my mother live?", "my mum lives in Cork", True),
        ("Where do my parents live?", "my mum lives in Cork", True),
        ("Where do I live?", "my wife and I live in Cork", True),
        ("Do I have any allergies in the family?", "my son is allergic to sesame", True),
        ("What should I cook?", "my son is allergic to sesame", True),
        ("What do I need to avoid?", "my son is allergic to sesame", True),
    ],
)
def test_only_a_plain_question_of_fact_rules_out_what_is_plainly_of_someone_else(question, statement, does):
    assert can_answer(question, statement) == does


@pytest.mark.parametrize("code", ["> ```\n> a", "> ```\n> a\n> ```", "```\n> ```\n```"])
def test_a_comment_after_quoted_code_is_still_left_out(code):
    assert "private" not in without_comments(f"{code}\n\n%%private%%")


def test_surplus_cells_and_repeated_definitions_are_inert():
    assert "\\<img" in as_a_quote("| a |\n|---|\n| b | <img src=x> |")[-1]
    assert set(as_a_quote("[a]: b\n\n" * 2400)) == {"> \\[a]: b", ">"}
