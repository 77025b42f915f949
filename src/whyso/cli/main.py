"""The `whyso` command."""

import logging
import sys
from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from whyso.cli import (
    agents,
    audits,
    backup,
    beliefs,
    browser,
    demo,
    doctor,
    erasure,
    handoffs,
    hermes,
    hindsight,
    imports,
    initiative,
    learning,
    lifecycle,
    lists,
    offloads,
    recall,
    reflection,
    review,
    service,
    tokens,
    training,
    wiki,
)
from whyso.cli.terminal import complain, say
from whyso.model.errors import SetupError, WhysoError

_EVERYDAY = {
    "connect": "Put whyso behind your agents",
    "status": "Show what is running, and what is wrong",
    "remember": "Store a fact",
    "recall": "Show what an agent would be given for a prompt",
    "why": "Show why something is believed",
    "forget": "Stop believing something",
    "import": "Bring in chats and notes",
    "dashboard": "Look through your memory, and mend it",
}
_OTHERS = {
    "Read": "facts memories spaces history entity profile told ask wiki stats",
    "Mend": "review approve reject correct reword pin unpin feedback undo erase",
    "Agents": "pause resume disconnect handoff pending brief procedures skill offload fetch hermes mcp",
    "Reflect": "reflect modes tuning enrich digest journal loops react rehearsals",
    "Reuse": "corpus grade train model hindsight advice",
    "Data": "watch export backup restore compact reindex audit cypher browser",
    "Service": "up down serve service token doctor demo",
}


class _OnOneScreen(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        formatter.write("Usage: whyso COMMAND [--help], or whyso --version\n")
        formatter.write_text(self.help or "")
        for heading, rows in (("Everyday", _EVERYDAY), ("More", _OTHERS)):
            with formatter.section(heading):
                formatter.write_dl(list(rows.items()))


app = typer.Typer(
    cls=_OnOneScreen, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)

for command in (
    agents.connect,
    agents.disconnect,
    agents.pause,
    agents.resume,
    demo.demo,
    beliefs.remember,
    imports.import_,
    imports.watch,
    recall.recall,
    recall.profile,
    recall.told,
    wiki.ask,
    lists.facts,
    lists.memories,
    lists.spaces,
    beliefs.why,
    beliefs.history,
    review.review,
    review.approve,
    review.reject,
    review.correct,
    review.reword,
    review.pin,
    review.unpin,
    review.feedback,
    review.forget,
    review.undo,
    handoffs.handoff,
    handoffs.pending,
    handoffs.brief,
    learning.procedures,
    handoffs.skill,
    offloads.offload,
    offloads.fetch,
    learning.stats,
    learning.tuning,
    reflection.journal,
    reflection.digest,
    initiative.loops,
    initiative.react,
    initiative.rehearsals,
    training.corpus,
    training.grade,
    training.train,
    hindsight.hindsight,
    hindsight.advice,
    erasure.erase,
    erasure.compact,
    backup.export,
    backup.backup,
    backup.restore,
    reflection.enrich,
    reflection.reflect,
    reflection.modes,
    audits.audit,
    audits.cypher,
    browser.dashboard,
    browser.browser,
    agents.mcp,
    lifecycle.up,
    lifecycle.down,
    service.serve,
    lifecycle.status,
    doctor.doctor,
    lifecycle.reindex,
):
    app.command(command.__name__.rstrip("_"))(command)

entity = typer.Typer(no_args_is_help=True, help="Show, merge and split entities, as in `whyso entity show Mara`.")
for subcommand in (beliefs.show, beliefs.merge, beliefs.split):
    entity.command()(subcommand)
app.add_typer(entity, name="entity")

pages = typer.Typer(no_args_is_help=True, help="Write memory as pages with `whyso wiki compile`, and check them.")
pages.command("compile")(wiki.compile_)
pages.command()(wiki.lint)
app.add_typer(pages, name="wiki")

model = typer.Typer(no_args_is_help=True, help="List, evaluate and use tuned models, as in `whyso model list`.")
model.command("list")(training.list_)
model.command()(training.evaluate)
model.command()(training.use)
model.command()(training.rollback)
app.add_typer(model, name="model")

token = typer.Typer(no_args_is_help=True, help="Make, list and revoke tokens, as in `whyso token list`.")
token.command()(tokens.create)
token.command("list")(tokens.list_)
token.command()(tokens.revoke)
app.add_typer(token, name="token")

unit = typer.Typer(no_args_is_help=True, help="Start whyso at login with `whyso service install`.")
unit.command()(service.install)
unit.command()(service.uninstall)
app.add_typer(unit, name="service")

plugin = typer.Typer(no_args_is_help=True, help="Put whyso into Hermes Agent with `whyso hermes install`.")
plugin.command()(hermes.install)
plugin.command()(hermes.uninstall)
app.add_typer(plugin, name="hermes")


def _print_version(wanted: bool) -> None:
    if wanted:
        say(f"whyso {version('whyso')}")
        raise typer.Exit


@app.callback()
def whyso(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Long-term memory for agents. Start with `whyso connect`, or try `whyso demo`."""


def main() -> None:
    logging.basicConfig(format="Warning: %(message)s")
    try:
        app()
    except (WhysoError, OSError) as error:
        failure = error if isinstance(error, WhysoError) else SetupError(f"{error}.", "`whyso doctor` can help.")
        complain(failure.message, failure.remedy)
        sys.exit(1)
