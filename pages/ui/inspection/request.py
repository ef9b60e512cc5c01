"""What the Errors page's address asks for. What the run lacks is dropped, with a warning."""

import math
from collections.abc import Mapping

import pandas as pd
import streamlit as st

from core.inspection.cases import Cases
from core.inspection.rules import DecisionRule
from core.inspection.views import ALL, WRONG, CaseView
from core.storage.notes import Note

from .. import old_address as address
from .filters import warn

OF_RULE = ("beams", "filter", "tolerance", "weights")
OF_RUN = ("cause", "show", *OF_RULE)
OF_SET = ("slice", "by", "search", "tag", "case", *OF_RUN)
TOLERANCES = ("0.01", "0.1", "0.5", "1", "2", "5", "10", "any")  # per cent
FILTERS = {
    "auto": "auto: to suit the question",
    "integer": "integer: whole, above zero",
    "count": "count: whole, zero or more",
    "amount": "amount: zero or more",
    "none": "none: any number",
}
MAX_WEIGHT = 1000.0


def cause(cases: Cases) -> str:
    return address.get("cause", ["", *(each.key for each in cases.causes)])


def tag(notes: Mapping[str, Note]) -> str:
    return address.get("tag", ["", *(tag for note in notes.values() for tag in note.tags)])


def show(view: CaseView) -> str:
    return address.get("show", list(view.lists), usual_list(view))


def usual_list(view: CaseView) -> str:
    return ALL if view.table["correct"].all() else WRONG


def case(cases: Cases, rows: pd.DataFrame) -> str | None:
    """The case that is named, even if it is not listed; else the first that is listed."""
    if (id := st.query_params.get("case")) is None:
        return str(rows.index[0]) if len(rows) else None
    if id in cases.table.index:
        return id
    warn(f"This set has no case “{id[:60]}”. Choose one from the table.")
    return None


def rule(cases: Cases) -> DecisionRule:
    if (replay := cases.replay) is None:
        return DecisionRule()
    recorded = replay.recorded
    if recorded.weights:
        return DecisionRule(weights=_weights(recorded.weights))
    beams = address.get("beams", beam_choices(cases), beam_choices(cases)[-1])
    most = None if beams == beam_choices(cases)[-1] else int(beams)
    if recorded.filter:
        return DecisionRule(most, address.get("filter", list(FILTERS), recorded.filter))
    tolerance = address.get("tolerance", TOLERANCES, percent(recorded.tolerance))
    return DecisionRule(most, tolerance=None if tolerance == "any" else float(tolerance) / 100)


def beam_choices(cases: Cases) -> list[str]:
    if cases.replay is None:
        return []
    choices = [str(k) for k in range(1, cases.replay.depth + 1)]
    return [*choices, "all"] if cases.replay.has_later else choices


def percent(tolerance: float | None) -> str:
    return "any" if tolerance is None else f"{tolerance * 100:g}"


def _weights(recorded: Mapping[str, float]) -> Mapping[str, float]:
    if (written := st.query_params.get("weights")) is None:
        return recorded
    try:
        weights = dict(zip(recorded, map(float, written.split(",")), strict=True))
    except ValueError:
        weights = {"": math.nan}
    if all(0 <= weight <= MAX_WEIGHT for weight in weights.values()):
        return weights
    warn(f"This run takes {len(recorded)} weights from 0 to {MAX_WEIGHT:g}. Its own are shown.")
    address.put(weights=None)
    return recorded
