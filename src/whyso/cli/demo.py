"""demo: the real pipeline on an example conversation, in a data folder that is then thrown away."""

import os
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from whyso.cli.fact_lines import print_explanation
from whyso.cli.options import UnusedSpaceOption, owner_client
from whyso.cli.recall import print_context, print_lines
from whyso.cli.review import print_review
from whyso.cli.terminal import say
from whyso.model.home import Home
from whyso.model.settings import load_settings
from whyso.model.text import DEFAULT_SPACE
from whyso.runtime.launcher import stop_service

EXAMPLE = Path(__file__).with_name("example.jsonl")
_QUESTIONS = {
    "A task gets a rule that it does not name.": "commit whats staged",
    "And a remark that was made in passing.": "book us a table somewhere for friday",
    "One hop brings an answer that shares no word with the question.": "Who looks after the cat when I travel?",
    "A correction wins.": "Do I still live in Lisbon?",
    "A conflict shows both sides.": "When is my birthday?",
    "An off-topic prompt gets nothing.": "How do I reverse a linked list in Python?",
}
_WHY = "Where do I live?"
_DOWNLOAD_SETTINGS = {"cache", "neo4j_java", "neo4j_mirror"}


def demo(space: UnusedSpaceOption = DEFAULT_SPACE) -> None:
    """Import an example conversation into a scratch folder, and recall from it. Your memory is not touched.

    \b
    Example:
      whyso demo
    """
    with _scratch_home() as home:
        with owner_client(space, home) as client:
            imported = client.import_path(EXAMPLE)
        say(f"$ whyso import {EXAMPLE.name}", style="bold")
        say(f"Imported {imported.imported} memories.")
        with owner_client(space, home) as client:
            _show("Each conversation opens with the profile.", "profile")
            print_lines(client.profile().context)
            for point, question in _QUESTIONS.items():
                _show(point, f'recall "{question}"')
                print_context(client.recall(question))
            _show("Every belief can say why.", f'why "{_WHY}"')
            print_explanation(client.why(_WHY).beliefs[0])
            _show("Only what needs a person is put to you.", "review")
            print_review(client.review(), client.space)
    say("\nThe scratch folder and its processes are gone. Next: whyso import YOUR_FILE")


def _show(point: str, command: str) -> None:
    say(f"\n# {point}", style="cyan")
    say(f"$ whyso {command}", style="bold")


@contextmanager
def _scratch_home() -> Iterator[Home]:
    # The user's settings may name their real stores. Keep only how downloads are fetched.
    kept = load_settings(Home.locate()).model_dump(include=_DOWNLOAD_SETTINGS, exclude_none=True)
    for name in [name for name in os.environ if name.startswith("WHYSO_")]:
        del os.environ[name]
    os.environ.update({f"WHYSO_{name.upper()}": str(value) for name, value in kept.items()})
    for name in {"SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
        signal.signal(signal.Signals[name], lambda *_: sys.exit(1))
    with tempfile.TemporaryDirectory(prefix="whyso-demo-") as folder:
        home = Home.locate(folder)
        try:
            yield home
        finally:
            stop_service(home)
