"""corpus, grade, train and model."""

import sys
import textwrap
from pathlib import Path
from typing import Annotated, Literal, get_args

import typer

from whyso.cli.fact_lines import day
from whyso.cli.options import JsonOption, SpaceOption, UnusedSpaceOption, owner_client
from whyso.cli.terminal import count, note, print_json, say, say_wrapped, warn
from whyso.hosts.hermes_home import PluginFolder
from whyso.integrations.hermes import model_switch
from whyso.model.errors import InvalidInputError
from whyso.model.home import Home, write_private
from whyso.model.settings import load_settings
from whyso.model.text import DEFAULT_SPACE
from whyso.model.training import Breadth, Example, Grade, Training, TunedModel, as_json_lines

ModeOption = Annotated[Breadth, typer.Option(help="strict takes the grade high, normal also normal, broad also low.")]
ModelArgument = Annotated[str, typer.Argument(metavar="ID", help="As in `whyso model list`.")]
YesOption = Annotated[bool, typer.Option("--yes", help="Go ahead without asking.")]
_SHOWN, _LONGEST_SHOWN = 3, 150


def corpus(
    mode: ModeOption = "normal",
    out: Annotated[Path | None, typer.Option(help="Write train.jsonl and held-out.jsonl here.", metavar="DIR")] = None,
    list_all: Annotated[bool, typer.Option("--list-all", help="List each example, with its grade.")] = False,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Report on the hand-offs and procedures that a model could be trained on, and export them.

    \b
    Examples:
      whyso corpus --list-all
      whyso corpus --mode strict --out examples
    """
    with owner_client(space) as client:
        found = client.corpus(mode)
    files = {"train.jsonl": found.split(False), "held-out.jsonl": found.split(True)}
    if out:
        if taken := next((out / name for name in files if (out / name).exists()), None):
            raise InvalidInputError(f"{taken} exists already.", "Choose another folder.")
        out.mkdir(parents=True, exist_ok=True)
        for name, examples in files.items():
            write_private(out / name, as_json_lines(examples))
    if as_json:
        print_json(found)
        return
    _print_examples(found.examples if list_all else [])
    grades = ", ".join(f"{found.grades.get(grade, 0):,} {grade}" for grade in get_args(Grade))
    say(f"Grades: {grades}.")
    say(f"The mode {mode} takes {len(found.split(False)):,} to train on, and holds out {len(found.split(True)):,}.")
    if found.left_out:
        say_wrapped(f"Left out: {', '.join(f'{number:,} {reason}' for reason, number in found.left_out.items())}.")
    if out:
        say(f"Wrote {' and '.join(files)} in {out}. No erasure reaches them there.")


def grade(
    entry: Annotated[str, typer.Argument(metavar="ID", help="A hand-off entry or a procedure.")],
    value: Annotated[
        Literal["high", "normal", "low", "none", "auto"],
        typer.Argument(metavar="GRADE", help="high, normal, low or none. auto goes by its outcome and reviews."),
    ],
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Say what an entry is worth for training.

    \b
    Example:
      whyso grade m_77d0e4 high
    """
    with owner_client(space) as client:
        graded = client.grade(entry, None if value == "auto" else value)
    if as_json:
        print_json(graded)
    else:
        how = "by its outcome and reviews" if value == "auto" else value
        say(f"The {graded.type} [{graded.short_id}] is graded {how}.")


def train(
    base: Annotated[str, typer.Argument(help="The model to start from.")],
    mode: ModeOption = "normal",
    local: Annotated[bool, typer.Option("--local", help="Train a LoRA here. It needs whyso[lora].")] = False,
    yes: YesOption = False,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Fine-tune a model on the corpus. It first shows what would leave the machine, and asks.

    \b
    Examples:
      whyso train gpt-4.1-mini-2025-04-14
      whyso train HuggingFaceTB/SmolLM2-135M-Instruct --local
    """
    base = str(Path(base).absolute()) if local and Path(base).is_dir() else base
    with owner_client(space) as client:
        result = client.train(base, mode=mode, local=local)
    if not as_json:
        _print_plan(result)
    if _agrees(yes, as_json):
        with owner_client(space) as client:
            result = client.train(base, mode=mode, local=local, confirm=result.digest)
    if as_json:
        print_json(result)
    elif result.model:
        _print_model(result.model)
        say(f"Next{'' if local else ', once it is ready'}: whyso model evaluate {result.model.id}")
    else:
        say("Nothing was sent or trained. Add --yes to go ahead.")


def list_(space: SpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """List the tuned models, and ask the endpoint how each job stands.

    \b
    Example:
      whyso model list
    """
    with owner_client(space) as client:
        found = client.models()
    if as_json:
        print_json(found)
    elif not found.models:
        note("No model has been trained. `whyso train` makes one.")
    for model in found.models * (not as_json):
        _print_model(model)
    warn(found.warnings)


def evaluate(model: ModelArgument, space: SpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """Compare a model with its base, on examples that it has not seen.

    \b
    Example:
      whyso model evaluate ft_5c1e07ab
    """
    with owner_client(space) as client:
        result = client.evaluate(model)
    if as_json:
        print_json(result)
    else:
        _print_model(result)


def use(
    model: ModelArgument,
    url: Annotated[
        str | None, typer.Option(help="Where you serve a local model, such as http://localhost:8000/v1.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="Its name there. Default: its folder.")] = None,
    yes: YesOption = False,
    space: SpaceOption = DEFAULT_SPACE,
    as_json: JsonOption = False,
) -> None:
    """Switch Hermes to a model that has passed its evaluation.

    \b
    Example:
      whyso model use ft_5c1e07ab
    """
    with owner_client(space) as client:
        found = client.model(model)
    if not (found.evaluation and found.evaluation.passed):
        cause = f"{model} has {'failed its evaluation' if found.evaluation else 'not been evaluated'}."
        raise InvalidInputError(f"{cause} Hermes was not changed.", f"`whyso model evaluate {model}` evaluates it.")
    if bool(found.endpoint) == bool(url) or (url and not url.startswith(("http://", "https://"))):
        raise InvalidInputError("--url is for a local model, which needs it: the http address at which you serve it.")
    settings, plugin = load_settings(Home.locate()), PluginFolder.locate()
    key = settings.training_api_key if found.endpoint == settings.training_base_url and found.endpoint else None
    url, name = (found.endpoint or url or "").rstrip("/"), name or found.name or ""
    note(f"This sets the model in {plugin.config_file} to {name}, at {url}.")
    if is_agreed := _agrees(yes, as_json):
        model_switch.switch(plugin, name, url, key.get_secret_value() if key else None)
    if as_json:
        print_json({"switched": is_agreed, "model": name})
    elif is_agreed:
        say("Hermes uses it from its next start. `whyso model rollback` takes that back.")
    else:
        say("Nothing was changed. Add --yes to go ahead.")


def rollback(space: UnusedSpaceOption = DEFAULT_SPACE, as_json: JsonOption = False) -> None:
    """Put Hermes back on the model that it had before.

    \b
    Example:
      whyso model rollback
    """
    name = model_switch.roll_back(PluginFolder.locate())
    if as_json:
        print_json({"model": name})
    else:
        say(f"Hermes uses {name} again from its next start.")


def _agrees(yes: bool, as_json: bool) -> bool:
    return yes or (sys.stdin.isatty() and not as_json and typer.confirm("Go ahead?", err=True))


def _print_plan(plan: Training) -> None:
    what = f"{count(len(plan.examples), 'example', 'examples')} ({len(as_json_lines(plan.examples)):,} characters)"
    say_wrapped(
        f"This sends {what} to {plan.destination}, such as:" if plan.destination else f"This trains on {what}, such as:"
    )
    _print_examples(plan.examples[:_SHOWN])
    leaves = f"An evaluation will also send the prompts of {plan.held_out:,} that are held out."
    say_wrapped(
        f"{leaves if plan.destination else 'Nothing leaves this machine.'} `whyso corpus --out` writes them all."
    )


def _print_examples(examples: list[Example]) -> None:
    for each in examples:
        prompt, answer = (textwrap.shorten(m["content"], _LONGEST_SHOWN, placeholder="…") for m in each.messages)
        notes = f"{each.grade}: {each.reason}{'; held out' * each.is_held_out}"
        say_wrapped(f"{prompt} → {answer}", f"({notes}) [{each.short_id}]", indent=2)


def _print_model(model: TunedModel) -> None:
    say_wrapped(f"{model.id} {model.state}", f"({day(model.at.astimezone())}, {model.examples:,} examples)", 0, "bold")
    say_wrapped(model.error or f"{model.name or model.job}, from {model.base}", indent=2)
    if result := model.evaluation:
        scores = f"{result.score:.2f} against its base's {result.base_score:.2f}"
        tally = f"better on {result.wins} and worse on {result.losses} of {result.examples}"
        say_wrapped(f"It {'passed' if result.passed else 'did not pass'}: {scores}, {tally}.", indent=2)
