"""Opening an outside model's run: its subject's causes, and those that only such a run can have."""

import json
from collections.abc import Mapping
from dataclasses import replace
from math import isnan
from typing import Any

import numpy as np
import pandas as pd

from ... import subjects
from ...storage.runs import Run
from ..cases import NO_WORKING, Cases, Cause
from ..working import CandidateRow, WorkedSteps, Working

SLICE_PREFIX = "slice:"  # marks the columns of a run's items that came from the file

NO_PREDICTION = Cause(
    "no-prediction",
    "No prediction",
    "The file has no prediction for this case, or has several that contradict each other.",
)
UNPARSABLE = Cause(
    "unparsable", "Cannot be parsed", "What the model wrote first is in no form that can be read."
)
OWN_WORKING = Cause(
    "against-working",
    "Against its own working",
    "The model's candidates lead to the right answer, but the answer that it states is another.",
)
PROSE = Cause(
    "prose",
    "Wrong answer in prose",
    "The model answered in prose. Read its output to see where it went wrong.",
)
_MOST_SHOWN = 80  # characters of an unparsable prediction, in a table


def examine(run: Run) -> Cases:
    """The cases of a run that `predictions.mark` made, without the slices from its file."""
    items = run.items
    cases = _examined_by_subject(run)
    is_correct, faults = items["correct"].to_numpy(bool), items["fault"].to_numpy(object)
    causes = np.where(faults == "", cases.table["cause"].to_numpy(object), faults)
    predictions = np.where(
        (faults == UNPARSABLE.key) & (items["prediction"] == ""),
        items["as_written"].str.slice(stop=_MOST_SHOWN).to_numpy(object),
        cases.table["prediction"].to_numpy(object),
    )
    table = cases.table.assign(
        correct=is_correct, cause=np.where(is_correct, "", causes), prediction=predictions
    )
    # The subject has seen what the candidates lead to. The model may state another answer.
    states_another = (items["prediction"] != items["decided"]).to_numpy(bool)
    if states_another.any():
        stated = _without_candidates(run, states_another)
        table.loc[stated.table.index, "prediction"] = stated.table["prediction"]

    def explain(id: str) -> Working:
        place = table.index.get_loc(id)
        working = cases.explain(id)
        if states_another[place]:
            working = replace(working, prediction=table.at[id, "prediction"])
        return _as_written(working, items.iloc[place].to_dict(), run)

    present = set(table["cause"])
    first = [cause for cause in (NO_PREDICTION, UNPARSABLE, PROSE) if cause.key in present]
    own = [cause for cause in cases.causes if cause != NO_WORKING or PROSE not in first]
    last = [cause for cause in (NO_WORKING, OWN_WORKING) if cause.key in present]
    in_order = tuple(dict.fromkeys([*first, *own, *last]))
    return replace(cases, run=run, table=table, causes=in_order, explain=explain)


def file_columns(run: Run) -> dict[str, list[str]]:
    """The further columns of the run's file, by their names, with a value for each item."""
    names = [name for name in run.items if name.startswith(SLICE_PREFIX)]
    return {name.removeprefix(SLICE_PREFIX): run.items[name].tolist() for name in names}


def unparsed_candidates(item: Mapping[str, Any]) -> list[tuple[int, str, float, str]]:
    """The rank, text, score and error of each candidate of an item that could not be parsed."""
    return [tuple(each) for each in json.loads(item["unparsed"] or "[]")]


def _examined_by_subject(run: Run) -> Cases:
    subject = subjects.get(run.subject)
    reader = subject.candidate_reader(run.dataset) if len(run.candidates) else None
    if reader is None:
        return subject.examine(run)
    items = run.items.assign(prediction=run.items["decided"], correct=run.items["decided_correct"])
    settings = {**run.manifest.settings, **run.manifest.settings["rule"]}
    return reader.examine(
        replace(run, items=items, manifest=replace(run.manifest, settings=settings))
    )


def _without_candidates(run: Run, among: Any) -> Cases:
    """Some of the cases, with the answers that the model states."""
    items = run.items.loc[among, ["id", "prediction", "correct", "confidence"]]
    bare = replace(run, items=items, candidates=run.candidates.head(0))
    return subjects.get(run.subject).examine(bare)


def _as_written(working: Working, item: Mapping[str, Any], run: Run) -> Working:
    """Add what the model wrote: its prose, each candidate's text, and those that are unparsable."""
    if item["fault"]:
        working = replace(working, detail=item["detail"])
    if item["fault"] == UNPARSABLE.key and not item["prediction"]:
        working = replace(working, prediction=item["as_written"])
    if item["output"]:
        title = "The model's output"
        if item["source"]:
            title += f" (the answer is {item['source']})"
        output = WorkedSteps(title, tuple(item["output"].splitlines()))
        working = replace(working, derivations=(output, *working.derivations))
    unparsed = unparsed_candidates(item)
    if not (working.rows or unparsed):
        return working

    own: pd.DataFrame = run.candidates[run.candidates["id"] == item["id"]]
    texts = dict(zip(own["rank"], own["as_written"], strict=True)) if len(own) else {}
    rows = [replace(row, cells=(*row.cells, texts[row.rank])) for row in working.rows]
    header = working.header or ("Candidate", "Score", "Verdict")
    for rank, text, score, _ in unparsed:
        cells = {header[0]: text, header[-1]: "cannot be parsed"}
        cells["Score"] = "" if isnan(score) else f"{score:.4g}"
        row = (*(cells.get(heading, "") for heading in header), text)
        rows.append(CandidateRow(rank, row, chosen=False, right=False))
    rows.sort(key=lambda row: row.rank)
    return _without_empty_columns(
        replace(working, header=(*header, "As written"), rows=tuple(rows))
    )


def _without_empty_columns(working: Working) -> Working:
    """Leave out a column that no candidate has anything in, such as scores that a file lacks."""
    columns = zip(*(row.cells for row in working.rows), strict=True)
    kept = [place for place, cells in enumerate(columns) if place == 0 or any(cells)]
    rows = (replace(row, cells=tuple(row.cells[place] for place in kept)) for row in working.rows)
    return replace(working, header=tuple(working.header[place] for place in kept), rows=tuple(rows))
