"""A run made elsewhere: a table of ids and predictions, marked here against the set's answers.

A case with no usable prediction counts as wrong, so that leaving out hard cases gains nothing.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import nan

import pandas as pd

from .. import subjects
from ..data.decimals import read_numbers
from ..data.exports import to_csv
from ..data.files import Source, load
from ..data.rows import TableRow
from ..data.tables import MissingColumnError, Table, read_table
from ..errors import InputError
from ..scores import Accuracy
from ..storage import store
from ..storage.runs import CANDIDATE_COLUMNS, ITEM_COLUMNS, Run
from .catalogue import RunKey
from .catalogue import is_imported as is_imported

_OTHER_HEADINGS = ("predictions", "predicted", "pred", "answer")  # `solve --file` writes the last
_LISTED = 8


@dataclass(frozen=True)
class ImportedRun:
    run: Run
    messages: tuple[str, ...]  # all that was missing, unknown, repeated or unreadable


def template(subject: str, dataset: str) -> str:
    """CSV with each case's id and question, and two columns to fill in."""
    sheet = subjects.get(subject).answer_key(dataset)
    rows = ((id, "", "", *question) for id, question in sheet.questions.items())
    return to_csv(("id", "prediction", "confidence", *sheet.header), rows)


def mark(table: Table, key: RunKey, *, only_listed: bool = False) -> ImportedRun:
    """Mark a table. With `only_listed`, cases that it lacks are left out and not counted wrong."""
    subject = subjects.get(key.subject)
    sheet, expected = subject.answer_key(key.dataset), subject.prediction_format
    if not sheet.questions:
        raise InputError(f"The set {key.dataset!r} has no answers to mark predictions against.")
    name, unit = table.report.name, table.report.unit
    confidences = read_numbers(table, "confidence") if "confidence" in table.columns else None
    # A spreadsheet may have turned the id 7 into 7.0.
    ids = [id if id in sheet.questions else id.removesuffix(".0") for id in table.column("id")]
    marks = sheet.mark(table, ids)
    places: dict[str, list[int]] = {}
    for place, id in enumerate(ids):
        places.setdefault(id, []).append(place)
    if not places.keys() & sheet.questions.keys():
        raise InputError(
            f"No id in {name} is in the set {key.dataset!r}: it has {table.rows[0]['id'][:40]!r}, "
            f"and the set's ids are like {next(iter(sheet.questions))!r}. Start from the template."
        )

    def lines(
        ids: Sequence[str], keep: Callable[[TableRow], object] = lambda row: True
    ) -> list[str]:
        found = {id: [r.line for p in places[id] if keep(r := table.rows[p])] for id in ids}
        return [
            f"{id[:40] or 'a blank id'} ({unit} {', '.join(map(str, numbers[:_LISTED]))})"
            for id, numbers in found.items()
            if numbers
        ]

    known = [id for id in sheet.questions if id in places]
    repeated = [id for id in known if len(places[id]) > 1]
    at_odds = {id for id in repeated if len({marks[place] for place in places[id]}) > 1}
    given = {id: marks[places[id][0]] for id in known if id not in at_odds}
    unread = [id for id, found in given.items() if found is None]
    if not any(given.values()):
        raise InputError(f"No prediction in {name} can be read. Each should be {expected}.")
    stated = {id: confidences[places[id][0]] for id in given if confidences and given[id]}
    sure = {
        id: float(value) for id, value in stated.items() if value is not None and 0 <= value <= 1
    }
    unsure = [id for id in stated if id not in sure]

    items = [
        (id, found.label, found.correct, sure.get(id, nan))
        if (found := given.get(id))
        else (id, "", False, 0.0 if sure else nan)
        for id in (known if only_listed else sheet.questions)
    ]
    troubles: Mapping[str, list[str]] = {
        f"Missing ids, {'left out' if only_listed else 'counted as wrong'}": [
            id for id in sheet.questions if id not in places
        ],
        "Ids that the set lacks, not counted": lines(
            [i for i in places if i not in sheet.questions]
        ),
        "Ids repeated with the same prediction, counted once": lines(
            [id for id in repeated if id not in at_odds]
        ),
        "Ids repeated with different predictions, counted as wrong": lines(
            [id for id in repeated if id in at_odds]
        ),
        f"Predictions that are blank or not {expected}, counted as wrong": lines(unread),
        "Confidences that are not from 0 to 1, left out of calibration": lines(
            unsure, lambda row: sure or row["confidence"]
        ),
    }
    messages = table.report.messages() + [
        f"{what} ({len(ids):,}): {', '.join(ids[:_LISTED])}{', …' * (len(ids) > _LISTED)}"
        for what, ids in troubles.items()
        if ids
    ]
    frame = pd.DataFrame(items, columns=ITEM_COLUMNS)
    manifest = store.Manifest(
        "compare",
        {"imported": name, "messages": messages},
        scores={"accuracy": str(Accuracy.of(frame["correct"]))},
    )
    nothing = pd.DataFrame(columns=CANDIDATE_COLUMNS).astype({"rank": int, "correct": bool})
    run = Run(key.subject, key.dataset, key.model, manifest, frame, nothing)
    return ImportedRun(run, tuple(messages))


def read_predictions(source: Source) -> Table:
    """The columns `id` and `prediction`, and `confidence` if it is there."""

    def read(heading: str) -> Table:
        required, headings = ("id", "prediction"), {"prediction": heading}
        return read_table(file, required=required, optional=["confidence"], headings=headings)

    file = load(source)
    try:
        return read("prediction")
    except MissingColumnError:
        for heading in _OTHER_HEADINGS:
            with suppress(MissingColumnError):
                return read(heading)
        raise
