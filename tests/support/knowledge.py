"""A small life for a model to write about, and a wiki's files."""

from support.chat import citing

KILN = (
    ("2026-01-05", "I fired the kiln late again on Monday night."),
    ("2026-02-09", "I fired the kiln late at night, and the glaze cracked."),
    ("2026-03-02", "Late at night I fired the kiln with Odile."),
    ("2026-03-09", "I unloaded the kiln with Odile, who brought a marzipan cake."),
)
INSIGHT = "User tends to work on pottery during the night"


def tell_a_life(client):
    life = [*KILN, ("2026-01-01", "I live in Lisbon."), ("2026-03-01", "I moved to Porto.")]
    life += [("2026-01-10", "My birthday is 5 April"), ("2026-06-02", "My birthday is 4 May")]
    client.add([{"text": text, "at": at, "session": at} for at, text in life], wait=True)


def repeating_all_it_sees(task):
    """The worst that a model can do for erasure: it cites some evidence, and lets words from the rest slip in."""
    slipped = " and marzipan" * any("marzipan" in each["text"] for each in task["evidence"])
    text = f"The kiln is fired late at night{slipped}." if task.keys() & {"subject", "question"} else INSIGHT + slipped
    return [citing(task, text, "fired")]


def pages(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*.md")}


def findings(client, **options):
    return {(each.check, each.page) for each in client.lint_wiki(**options).findings}
