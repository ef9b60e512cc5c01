"""A run's candidates as CSV, in the form that `run import` reads."""

import pandas as pd

from ... import subjects
from ...data.exports import to_csv
from ...errors import InputError
from ...storage.runs import load_run
from ..catalogue import RunKey, check_stored, is_imported


def export_run(subject: str, dataset: str, model: str) -> str:
    """The CSV of a stored run: a row for each candidate, with ranks from 1.

    Raises `InputError` for a run that has no candidates, or that was itself imported.
    """
    check_stored(RunKey(subject, dataset, model))
    run = load_run(subject, dataset, model)
    if is_imported(run):
        raise InputError(
            f"The run {run.model!r} was imported from {run.manifest.settings['imported']}, which "
            "is in this form already. `inspect --csv` exports its cases."
        )
    reader = subjects.get(run.subject).candidate_reader(run.dataset)
    if reader is None or run.candidates.empty:
        raise InputError(f"The run {run.model!r} has no candidates to export.")
    ids = run.candidates["id"]
    places = pd.DataFrame({"id": ids, "rank": ids.groupby(ids).cumcount() + 1})
    candidates = pd.concat([places, reader.export(run)], axis="columns")
    # An item without candidates keeps a row, so that it is not taken for a missing one.
    table = run.items[["id", "confidence"]].merge(candidates.astype({"rank": "Int64"}), how="left")
    table = table[[*candidates.columns, "confidence"]].astype(object)
    return to_csv(list(table.columns), table.where(table.notna(), None).itertuples(index=False))
