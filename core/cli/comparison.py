"""Commands that compare recorded runs, with each other and with published figures."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..subjects import REGISTRY
from ..text_tables import aligned
from .inspection import SUBJECT
from .shared import emit, emit_json, json_option, note, note_all, out_option

if TYPE_CHECKING:
    from ..inspection.catalogue import RunKey
    from ..inspection.comparison import RunComparison, SliceGap
    from ..inspection.paired import PairedTest
    from ..inspection.results import Leaderboard, LeaderboardRow
    from ..storage.runs import Run

_RESULTS_HEADINGS = {"bitext": "Nahuatl"}  # programs read these, so they do not follow the menu


@click.command()
@click.argument("subject", type=SUBJECT)
@click.argument("dataset", metavar="SET")
@click.argument("names", nargs=-1, metavar="RUN AGAINST")
@click.option("--template", is_flag=True, help="Print the set's ids and questions as CSV instead.")
@click.option("--only-listed", is_flag=True, help="Leave out the cases that a file lacks.")
@json_option
@out_option
def compare(
    subject: str,
    dataset: str,
    names: tuple[str, ...],
    template: bool,
    only_listed: bool,
    as_json: bool,
    out: Path | None,
) -> None:
    """Compare two runs on one set, as in `compare stories examples base small`.

    A run is a model's name, or a file of predictions such as `run import` takes.
    """
    from ..inspection import catalogue, comparison, predictions
    from ..inspection.catalogue import RunKey

    if len(names) != (0 if template else 2) or (template and as_json):
        raise click.UsageError("After the set, give either two runs or --template alone.")
    if template:
        emit(predictions.template(subject, dataset), out)
        return
    runs = [_run(RunKey(subject, dataset, name), only_listed) for name in names]
    pair, gaps = comparison.compare(*runs), None
    if catalogue.is_ready(subject, dataset):
        stored = {key.model: key for key in catalogue.runs(subject) if key.dataset == dataset}
        cases = (
            catalogue.load(stored[name]) if name in stored else catalogue.examine(run)
            for name, run in zip(names, runs, strict=True)
        )
        gaps = pair.gaps(*cases)
    else:
        needed = catalogue.download(subject, dataset)
        note(f"The slices need the set's text; `data fetch {needed}` downloads it.")
    note_all((*pair.warnings, *pair.notes))
    if as_json:
        emit_json(_json(pair, gaps), out)
    else:
        emit(_report(pair, gaps), out)


@click.command()
@click.argument("subject", type=SUBJECT, required=False)
@click.option("--markdown", is_flag=True, help="Print Markdown tables.")
@out_option
def results(subject: str | None, markdown: bool, out: Path | None) -> None:
    """Print the accuracy of every recorded run, beside the published figures."""
    from ..inspection.results import boards

    parts = []
    for name in [subject] if subject else REGISTRY:
        title = _RESULTS_HEADINGS.get(name, REGISTRY[name].title)
        parts.append(f"## {title}" if markdown else title.upper())
        parts += [_board(board, markdown) for board in boards(name)]
    emit("\n\n".join(parts), out)


def _run(key: "RunKey", only_listed: bool) -> "Run":
    """A recorded run has first claim on a name; `./base` is the file."""
    from ..inspection import catalogue, comparison, predictions

    path = Path(key.model)
    is_a_file = path.exists() or path.name != key.model or path.suffix in (".csv", ".tsv", ".xlsx")
    if key in catalogue.runs(key.subject) or not is_a_file:
        return comparison.outcomes(key)
    table = predictions.read_predictions(path)
    imported = predictions.mark(table, replace(key, model=path.name), only_listed=only_listed)
    for message in imported.messages:
        note(message if message.startswith(path.name) else f"{path.name}: {message}")
    return imported.run


def _report(pair: "RunComparison", gaps: "list[SliceGap] | None") -> str:
    from textwrap import fill

    from ..inspection.calibration import calibrate
    from ..inspection.comparison import Cell, telling
    from ..inspection.paired import p_text, points

    paired, names = pair.paired, pair.names
    scores = [(name, str(score)) for name, score in zip(names, paired.accuracies, strict=True)]
    cells = [(cell.describe(*names), f"{getattr(paired, cell):>6,}") for cell in Cell]
    parts = [
        f"{pair.headline}\n{_aligned(scores)}",
        f"Who is right\n{_aligned(cells)}",
        fill(paired.explanation(*names), 100),
    ]
    rows = [
        (
            gap.title,
            f"n={gap.paired.total}",
            points(gap.paired.difference),
            "[{}, {}]".format(*map(points, gap.paired.interval)),
            f"p {p_text(gap.paired.p_value)}" + (" *" if gap.clear else ""),
        )
        for gap in telling(gaps or [])
    ]
    if gaps and rows:
        legend = f"* holds when all {len(gaps)} slices are allowed for (Holm's correction)"
        parts.append(f"Where they differ, in points\n{_aligned(rows)}\n  {legend}")
    sure = (str(calibrate(run) or f"{run.model} states no confidence.") for run in pair.runs)
    return "\n\n".join([*parts, "\n".join(fill(line, 100) for line in sure)])


def _json(pair: "RunComparison", gaps: "list[SliceGap] | None") -> dict[str, Any]:
    from ..inspection.calibration import calibrate

    def tested(paired: "PairedTest") -> dict[str, Any]:
        test = {"difference": paired.difference, "interval": paired.interval, "p": paired.p_value}
        return asdict(paired) | test

    def scored(run: "Run") -> dict[str, Any]:
        found, score = calibrate(run), run.accuracy
        accuracy = {"name": run.model, "accuracy": score.value, "interval": score.interval}
        return accuracy | {"calibration_error": found.error if found else None}

    slices = [
        {"slice": gap.written, **tested(gap.paired), "holds": gap.clear} for gap in gaps or ()
    ]
    return {
        "subject": pair.runs[0].subject,
        "set": pair.runs[0].dataset,
        "runs": list(map(scored, pair.runs)),
        **tested(pair.paired),
        "warnings": pair.warnings,
        "slices": None if gaps is None else slices,
    }


def _board(board: "Leaderboard", markdown: bool) -> str:
    def cells(line: "LeaderboardRow") -> list[str]:
        score, theirs = line.accuracy, line.published
        name = f"`{line.name}`" if markdown and score else line.name
        ours = ["", "", ""]
        if score:
            ours = [
                f"{score.value:.3f}",
                "{:.3f} to {:.3f}".format(*score.interval),
                f"{score.total:,}",
            ]
        figure = f"{theirs.figure} {theirs.dagger}".strip() if theirs else ""
        return [name + (f" ({line.note})" if line.note else ""), *ours, figure]

    remarks = board.remarks
    width = 5 if remarks else 4
    header = ["Model", "Accuracy", "95% interval", "Cases", "Published"]
    rows = [row[:width] for row in (header, *map(cells, board.lines))]
    if not markdown:
        return "\n  ".join([f"{board.title} ({board.dataset})\n{_aligned(rows)}", *remarks])
    lines = [f"| {' | '.join(row)} |" for row in (rows[0], ["---"] * width, *rows[1:])]
    return "\n\n".join([f"### {board.title} (`{board.dataset}`)", "\n".join(lines), *remarks])


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    return aligned(rows, indent="  ")


COMMANDS = [compare, results]
