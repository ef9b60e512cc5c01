"""Charts and tables in which a click changes the view."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd
import streamlit as st

from .address import Changes, View

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Columns = Mapping[str, tuple[str, int | None]]  # by name, a title and a width in pixels

_ROW_PIXELS = 35
_VISIBLE_ROWS = 7
_SWIPE = """<div class="swipe"><style>
.swipe { font-size: .85rem; opacity: .7 }
@media (min-width: 641px) { .stElementContainer:has(.swipe) { display: none } }
</style>↔ Swipe the table sideways for the rest of each row.</div>"""


def chart(
    view: View,
    spec: dict[str, Any],
    changes: Callable[[Mapping[str, Any]], Changes],
    *,
    key: str,
    width: Literal["stretch", "content"] = "stretch",
) -> None:
    """Draw a Vega-Lite chart. `changes` turns the point that is clicked into changes of the view.

    After a click the chart starts afresh, so that it holds no selection of its own.
    """
    count = st.session_state.get(f"{key}.clicks", 0)

    def clicked() -> None:
        for points in st.session_state[f"{key}.{count}"].selection.values():
            for point in points:
                view.update(**changes(point))
                st.session_state[f"{key}.clicks"] = count + 1

    st.vega_lite_chart(spec=spec, key=f"{key}.{count}", on_select=clicked, width=width)


def scatter(view: View, figure: "Figure", changes: Callable[[Any], Changes], *, key: str) -> None:
    """Draw a Plotly chart. `changes` turns the `customdata` of a clicked point into changes."""
    from core.charts import plotly_theme

    def clicked() -> None:
        for point in st.session_state[key].selection.points:
            view.update(**changes(point["customdata"]))

    st.plotly_chart(
        figure, config=plotly_theme.CONFIG, key=key, on_select=clicked, selection_mode="points"
    )


def table(
    view: View,
    name: str,
    rows: pd.DataFrame,
    values: Sequence[object],
    chosen: object,
    column_config: Mapping[str, Any] | None = None,
) -> None:
    """Draw `rows`, of which each stands for one of the `values` of the field `name`.

    The row of `chosen` is marked, and a click on another row changes the field. The key holds still
    while rows are clicked, so that the table keeps its scroll and its order.
    """

    def changes(clicked: Mapping[str, Any]) -> Changes:
        selection = clicked["selection"]
        places = [row for row, _ in selection["cells"]] or selection["rows"]
        return {name: values[places[0]]} if places else {}

    marked = [values.index(chosen)] if chosen in values else []
    shown = {"selection": {"rows": marked, "columns": [], "cells": []}}
    key = f"{name}.{hash((*values, *rows.columns))}"
    bound = view.bind(name, shown, key=key, changes=changes, renew=False)
    st.dataframe(
        rows.reset_index(drop=True),
        height=_ROW_PIXELS * (min(len(rows), _VISIBLE_ROWS) + 1) + 3,
        hide_index=True,
        column_config=column_config,
        key=key,
        on_select=bound["on_change"],
        selection_mode=["single-row", "single-cell"],
    )
    st.html(_SWIPE)


def cases(view: View, rows: pd.DataFrame, columns: Columns, opened: str | None) -> None:
    """Some columns of a table of text. A click on a row puts its `id` in the field `case`."""
    config = {
        name: st.column_config.TextColumn(title, width=width)
        for name, (title, width) in columns.items()
    }
    table(view, "case", rows[list(columns)], rows["id"].tolist(), opened, config)
