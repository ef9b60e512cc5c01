"""The `inspect` command: the causes and slices of a stored run, and exports of its cases."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import InputError
from ..subjects import REGISTRY
from .shared import emit, note

if TYPE_CHECKING:
    from ..inspection.cases import Cases
    from ..inspection.rules import Judgement
    from ..storage.runs import Run

SUBJECT = click.Choice(list(REGISTRY))
_OUTPUT = click.Path(dir_okay=False, path_type=Path)


def assignments(texts: Sequence[str]) -> dict[str, str]:
    """The values of a repeated option of the form KEY=VALUE, by their keys."""
    for text in texts:
        if "=" not in text:
            raise click.UsageError(f"Write {text!r} as a name, an equals sign and a value.")
    return dict(text.split("=", 1) for text in texts)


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
    type=click.Choice(["wrong", "right", "all", "fixed", "broken"]),
    default="wrong",
    show_default=True,
    help="Which cases to export. The last two need --rule.",
)
@click.option(
    "--rule",
    multiple=True,
    metavar="SETTING=VALUE",
    help="Try another decision rule, as in filter=none; repeatable.",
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
    rule: tuple[str, ...],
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
        if slices or search or cause or rule or csv or worksheet:
            raise InputError("Name one run, as SUBJECT SET MODEL. `inspect` alone lists them.")
        _list_runs(subject, dataset)
        return
    cases = catalogue.load(catalogue.RunKey(subject, dataset, model))
    causes = [each.key for each in cases.causes]
    if cause and cause not in causes:
        raise InputError(f"This run has no cause {cause!r}. Choose from {', '.join(causes)}.")
    if cause and show != "wrong":
        raise InputError("Only wrong answers have a cause; drop --cause or --show.")
    view = CaseView(
        cases,
        Selection.parse(cases.facets, list(slices), search),
        cause,
        notes=notes.on_set(notes.load(), subject, dataset),
        judgement=_judge(cases, rule),
    )
    if show not in view.lists:
        raise InputError(f"--show {show} needs a --rule that differs from the recorded one.")
    warning = catalogue.training_warning(cases.run)
    if warning:
        note(warning)
    emit(f"{model} on {dataset}: {accuracy(view.selected)}")
    if view.judgement:
        score, _ = view.judgement.scores(view.mask)
        fixed, broken = len(view.lists["fixed"]), len(view.lists["broken"])
        emit(f"With {view.changed_rule}: {score}; {fixed:,} fixed, {broken:,} broken")
    emit(report.summary(cases, view.selected))
    rows = view.lists[show]
    if csv:
        emit("\ufeff" + report.csv(cases, rows, view.notes), csv)  # so that Excel reads accents
    if worksheet:
        emit(sheets.worksheet(view, rows.index, sheets.WorksheetHeading.of(cases)), worksheet)
    for path in filter(None, (csv, worksheet)):
        note(f"Wrote {len(rows):,} cases to {path}")


def _list_runs(subject: str | None, dataset: str | None) -> None:
    from ..inspection import catalogue

    names = [subject] if subject else REGISTRY
    keys = [key for name in names for key in catalogue.runs(name) if dataset in (None, key.dataset)]
    if not keys:
        raise InputError(f"There is no run on {dataset!r}. `inspect {subject}` lists them.")
    emit("\n".join(f"{key.subject} {key.dataset} {key.model}" for key in keys))


def _judge(cases: "Cases", written: Sequence[str]) -> "Judgement | None":
    """What the `--rule` makes of the cases, unless it is the recorded rule."""
    from ..inspection.settings import read_rule

    if not written:
        return None
    if cases.replay is None:
        raise InputError("This run has no candidates, so its decision rule cannot be changed.")
    rule = read_rule(cases.replay.settings, assignments(written))
    return None if rule == cases.replay.recorded else cases.replay.judge(rule)


COMMANDS = [inspect]
