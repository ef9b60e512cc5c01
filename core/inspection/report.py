"""Cases as plain text for the command line, and as CSV."""

from collections.abc import Mapping, Sequence

import pandas as pd

from ..data.exports import to_csv
from ..scores import Accuracy
from ..storage.notes import Note
from . import slices
from .cases import Cases
from .comparison import Cell

_ANSWERS = ("answer", "prediction", "new_prediction", "first", "second")


def summary(cases: Cases, table: pd.DataFrame) -> str:
    """The causes, slices and worst slices of some rows, as the Errors page has them."""
    score = slices.accuracy(table)
    wrong = score.total - score.right
    causes = [
        (f"{stage.cause.title} ({stage.cause.key})", f"{stage.lost:5}")
        for stage in slices.funnel(cases, table)
    ]
    parts = [_section(f"Causes of the {wrong} wrong answers in {score.total}", causes)]
    for facet in cases.facets:
        rows = [(each.parts[0][1], each.accuracy) for each in slices.by_facet(table, facet)]
        parts.append(_section(f"{facet.title} ({facet.key})", rows))
    worst = [(each.title, each.accuracy) for each in slices.worst(cases, table)]
    parts.append(_section("Worst slices, allowing for their size", worst))
    return "\n".join(filter(None, parts))


def by_rank(cases: Cases) -> str:
    """The accuracy of each case's first candidate, and of its best; "" if no case has several."""
    rows = cases.run.candidates
    if cases.replay is None or not (rows["rank"] > 0).any():
        return ""
    right, ids = rows[rows["correct"]], cases.table["id"]
    scores = [
        ("The first is right", Accuracy.of(ids.isin(right.loc[right["rank"] == 0, "id"]))),
        ("Some candidate is right", Accuracy.of(ids.isin(right["id"]))),
    ]
    return _section("The candidates, before the decision rule picks one", scores)


def csv(cases: Cases, rows: pd.DataFrame, notes: Mapping[str, Note]) -> str:
    """Some rows of a table of `cases` as CSV, with their slices and a person's `notes` by id."""
    facets = [facet.key for facet in cases.facets]
    changed = ["new_prediction", "change"] if "change" in rows else []
    columns = ["id", "text", "answer", "prediction", "correct", "confidence", "cause"]
    own = [notes.get(id, Note()) for id in rows.index]
    table = rows[columns + facets + changed].assign(
        confidence=rows["confidence"].round(3),
        tags=["; ".join(note.tags) for note in own],
        note=[note.text for note in own],
    )
    items = cases.run.items
    if "output" in items and items["output"].any():
        table["output"] = items.set_index("id")["output"]
    return _csv(list(table.columns), table)


def paired_csv(rows: pd.DataFrame, names: tuple[str, str]) -> str:
    """Rows of `RunComparison.table` as CSV, with each run's prediction under its name."""
    verdicts = {cell.value: cell.describe(*names) for cell in Cell}
    table = rows.assign(cell=rows["cell"].map(verdicts))
    headings = {"first": f"{names[0]} says", "second": f"{names[1]} says", "cell": "who is right"}
    return _csv([headings.get(column, column) for column in table], table)


def _csv(header: Sequence[str], table: pd.DataFrame) -> str:
    """A spreadsheet reads −5 as a number only with a hyphen."""
    answers = table.columns.intersection(_ANSWERS)
    signed = {name: table[name].str.replace(r"^−(?=[0-9])", "-", regex=True) for name in answers}
    return to_csv(header, table.assign(**signed).itertuples(index=False))


def _section(title: str, rows: Sequence[tuple[str, str | Accuracy]]) -> str:
    width = min(max((len(label) for label, _ in rows), default=0), 60)
    lines = [f"  {label:{width}}  {figure}" for label, figure in rows]
    return "\n".join([title, *lines]) if lines else ""
