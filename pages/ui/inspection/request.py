"""What the Errors page's address asks for. What the run lacks is dropped, with a warning."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from core.errors import InputError
from core.inspection.cases import Cases
from core.inspection.settings import ChoiceSetting, DecisionRule
from core.inspection.views import ALL, WRONG, CaseView
from core.storage.notes import Note

from .. import old_address as address
from .filters import warn

OF_RULE = ("beams", "filter", "tolerance", "weights")
OF_RUN = ("cause", "show", *OF_RULE)
OF_SET = ("slice", "by", "search", "tag", "case", *OF_RUN)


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
    chosen: dict[str, object] = {}
    for setting in cases.replay.settings if cases.replay else ():
        chosen[setting.key] = setting.default
        if isinstance(setting, ChoiceSetting):
            chosen[setting.key] = address.get(setting.key, list(setting.choices), setting.default)
        elif setting.key in st.query_params:
            try:
                chosen[setting.key] = setting.read(st.query_params[setting.key])
            except InputError as error:
                warn(f"{error} Its own are shown.")
                address.put(**{setting.key: None})
    return chosen
