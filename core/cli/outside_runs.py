"""`run import` and `run export`: an outside model's predictions in, and our own candidates out."""

from pathlib import Path

import click

from .inspection import SUBJECT, assignments
from .shared import INPUT_FILE, emit, note, out_option, progress_bars


@click.group()
def run() -> None:
    """Bring in the predictions of an outside model, or write out those of ours."""


@run.command("import")
@click.argument("subject", type=SUBJECT)
@click.argument("dataset", metavar="SET")
@click.argument("file", type=INPUT_FILE)
@click.option("--name", required=True, help="What to call the run.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="NAME=HEADING",
    help="The file's own heading for a column, as in equation=pred; repeatable.",
)
@click.option(
    "--rule",
    multiple=True,
    metavar="SETTING=VALUE",
    help="How to read and pick among the candidates, as in filter=none; repeatable.",
)
@click.option("--only-listed", is_flag=True, help="Leave out the cases that the file lacks.")
@click.option("--replace", is_flag=True, help="Replace your run of this name on this set.")
def import_file(
    subject: str,
    dataset: str,
    file: Path,
    name: str,
    columns: tuple[str, ...],
    rule: tuple[str, ...],
    only_listed: bool,
    replace: bool,
) -> None:
    """Keep an outside model's predictions as a run, for `inspect`, `compare` and the pages.

    FILE has an id, and an equation, program, candidate, prediction or output (prose). An n-best
    list has a row for each candidate: id,rank,equation,score. Other columns become slices.
    """
    from ..inspection import catalogue, predictions, report

    with progress_bars() as progress:
        imported = predictions.import_run(
            subject,
            dataset,
            file,
            name,
            rule=assignments(rule),
            columns=assignments(columns),
            only_listed=only_listed,
            replace=replace,
            progress=progress,
        )
    for message in imported.messages:
        note(message if message.startswith(file.name) else f"{file.name}: {message}")
    cases = catalogue.examine(imported.run)
    emit(f"{name} on {dataset}: {imported.accuracy}")
    emit(report.by_rank(cases))
    emit(report.summary(cases, cases.table))
    note(f"Kept as a run. `inspect {subject} {dataset} {name}` shows it again.")


@run.command("export")
@click.argument("subject", type=SUBJECT)
@click.argument("dataset", metavar="SET")
@click.argument("model")
@out_option
def export(subject: str, dataset: str, model: str, out: Path | None) -> None:
    """Print the candidates of a recorded run as CSV, in the form that `run import` reads."""
    from ..inspection import export_run

    emit(export_run(subject, dataset, model), out)


COMMANDS = [run]
