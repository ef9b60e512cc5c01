"""Commands on a person's own stories: keeping a file as a set, and training on it."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from .artefacts import claim_model, replace_option, save_set
from .shared import INPUT_FILE, emit, note_all, progress_bars

if TYPE_CHECKING:
    from ..data.decimals import Mark

FILTERS = click.Choice(["auto", "integer", "count", "amount", "none"])
filter_option = click.option(
    "--filter",
    "choice",
    type=FILTERS,
    default="auto",
    show_default=True,
    help="Which values can be an answer.",
)
file_option = click.option(
    "--file", type=INPUT_FILE, help="A table with `question` and `answer` columns."
)
decimal_option = click.option(
    "--decimal", type=click.Choice([".", ","]), help="The answers' decimal mark, if it is in doubt."
)
device_option = click.option(
    "--device", type=click.Choice(["auto", "cpu", "cuda", "mps"]), default="auto"
)
restart_option = click.option(
    "--restart", is_flag=True, help="Discard the checkpoint of an earlier attempt."
)


def keep_set(file: Path, name: str | None, mark: "Mark | None", replace: bool) -> str:
    """Store the stories of `file` as a set, by default under the file's name, and return that."""
    from ..stories.datasets import sets
    from ..stories.datasets.batches import read_questions

    name = name or sets.STORE.suggest_name(file.stem)
    questions = read_questions(file, answers=True, mark=mark)
    note_all(questions.report.messages(limit=None))
    save_set(sets.STORE, name, questions.rows, file, replace)
    return name


@click.command("stories")
@file_option
@click.option("--set", "dataset", help="A set of yours. With --file, the name to keep it under.")
@click.option(
    "--model", type=click.Choice(["tfidf", "small", "base"]), default="tfidf", show_default=True
)
@click.option("--name", help="What to call the new model. [default: SET-MODEL]")
@click.option("--plain", is_flag=True, help="Start from flan-t5, not from the shipped adapter.")
@click.option(
    "--held-out",
    type=click.FloatRange(0, 1, max_open=True),
    help="The share to test on; 0 for none. [default: 0.2]",
)
@click.option("--folds", type=click.IntRange(2), help="Test on each fold, then learn from all.")
@click.option("--epochs", type=click.IntRange(1), help="[default: 4; 20 with --plain]")
@filter_option
@decimal_option
@device_option
@restart_option
@replace_option
def train_stories(
    file: Path | None,
    dataset: str | None,
    model: str,
    name: str | None,
    plain: bool,
    held_out: float | None,
    folds: int | None,
    epochs: int | None,
    choice: str,
    decimal: "Mark | None",
    device: str,
    restart: bool,
    replace: bool,
) -> None:
    """Word problems: a model of your own stories. Run it again to resume after an interruption."""
    from ..jobs import JobContext
    from ..stories import tasks
    from ..stories.models import catalogue
    from ..stories.training.pipeline import discard_checkpoints

    if folds and held_out is not None:
        raise click.UsageError("Give --held-out or --folds, not both.")
    if model == "tfidf" and (plain or epochs):
        raise click.UsageError("--plain and --epochs go with --model small or base.")
    dataset = keep_set(file, dataset, decimal, replace) if file else dataset
    if dataset is None:
        raise click.UsageError("Give --file, or the name of a set of yours with --set.")
    name = name or f"{dataset}-{model}"
    catalogue.STORE.check_name(name)
    claim_model(catalogue.STORE, name, replace)
    if restart:
        discard_checkpoints(name)
    with progress_bars() as progress:
        outcome = tasks.train(
            JobContext(progress),
            dataset=dataset,
            name=name,
            kind=model,
            plain=plain,
            held_out=tasks.HELD_OUT if held_out is None else held_out,
            folds=folds or 0,
            epochs=epochs,
            filter=choice,
            device=device,
        )
    note_all(outcome.notes)
    emit("\n".join([outcome.summary, *(f"  {k:32}{v}" for k, v in outcome.scores.items())]))
