"""The `inspect` command: the causes and slices of a stored run, and exports of its cases."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import InputError
from ..subjects import REGISTRY
from .shared import emit, note

if TYPE_CHECKING:
    from ..storage.runs import Run

SUBJECT = click.Choice(list(REGISTRY))
_OUTPUT = click.Path(dir_okay=False, path_type=Path)


def causes_and_slices(run: "Run") -> str:
    """What `evaluate` prints under a run's scores, and `inspect` prints again."""
    from ..inspection import catalogue, report

    cases = catalogue.examine(run)
    return report.summary(cases, cases.table)


@click.command("inspect")
@click.argument("subject", type=SUBJECT, required=False)
@click.argument("dataset", metavar="[SET]", required=False)
@click.argument("model", required=False)
@click.option(
    "--slice", "slices", multiple=True, metavar="FACET:VALUE", help="Only this slice; repeatable."
)
@click.option("--search", default="", help="Only cases whose text or id has all these words.")
@click.option("--cause", default="", help="Export only the wrong answers with this cause.")
@click.option(
    "--show",
    type=click.Choice(["wrong", "right", "all"]),
    default="wrong",
    show_default=True,
    help="Which cases to export.",
)
@click.option("--csv", type=_OUTPUT, help="Write the cases to this CSV file.")
@click.option("--worksheet", type=_OUTPUT, help="Write the cases to this HTML worksheet.")
def inspect(
    subject: str | None,
    dataset: str | None,
    model: str | None,
    slices: tuple[str, ...],
    search: str,
    cause: str,
    show: str,
    csv: Path | None,
    worksheet: Path | None,
) -> None:
    """Show where a recorded run fails, and why. Without a MODEL, list the runs."""
    from ..inspection import catalogue, report
    from ..inspection import worksheet as sheets
    from ..inspection.slices import Selection, accuracy
    from ..inspection.views import CaseView
    from ..storage import notes

    if not (subject and dataset and model):
        if slices or search or cause or csv or worksheet:
            raise InputError("Name one run, as SUBJECT SET MODEL. `inspect` alone lists them.")
        subjects = [subject] if subject else REGISTRY
        keys = [k for s in subjects for k in catalogue.runs(s) if dataset in (None, k.dataset)]
        if not keys:
            raise InputError(f"There is no run on {dataset!r}. `inspect {subject}` lists them.")
        emit("\n".join(f"{key.subject} {key.dataset} {key.model}" for key in keys))
        return
    cases = catalogue.load(catalogue.RunKey(subject, dataset, model))
    if cause and cause not in (known := [each.key for each in cases.causes]):
        raise InputError(f"This run has no cause {cause!r}. Choose from {', '.join(known)}.")
    if cause and show != "wrong":
        raise InputError("Only wrong answers have a cause; drop --cause or --show.")
    own = notes.on_set(notes.load(), subject, dataset)
    view = CaseView(cases, Selection.parse(cases.facets, list(slices), search), cause, notes=own)
    emit(f"{model} on {dataset}: {accuracy(view.selected)}")
    emit(report.summary(cases, view.selected))
    rows = view.lists[show]
    if csv:
        emit("\ufeff" + report.csv(cases, rows, own), csv)  # the mark lets Excel read accents
    if worksheet:
        emit(sheets.worksheet(cases, rows.index, own, sheets.WorksheetHeading.of(cases)), worksheet)
    for path in filter(None, (csv, worksheet)):
        note(f"Wrote {len(rows):,} cases to {path}")


COMMANDS = [inspect]
