"""Charts and tables whose clicks go into the page's address, which then holds the only state."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from .. import old_address as address

Columns = Mapping[str, tuple[str, int | None]]  # by name, a title and a width in pixels

_ROW, _VISIBLE_ROWS = 35, 7


def chart(spec: dict[str, Any], follow: Callable[[Mapping[str, str]], None], *, key: str) -> None:
    """`follow` gets the clicked point. The chart then starts afresh, so it can be clicked again."""
    count = st.session_state.get(f"{key}.clicks", 0)

    def clicked() -> None:
        for points in st.session_state[f"{key}.{count}"].selection.values():
            for point in points:
                follow(point)
                st.session_state[f"{key}.clicks"] = count + 1

    st.vega_lite_chart(spec=spec, key=f"{key}.{count}", on_select=clicked, width="stretch")


def cases(rows: pd.DataFrame, columns: Columns, opened: str | None) -> None:
    """Some columns of a table of text. A click on a row puts its `id` in the parameter `case`.

    The key holds still while rows are clicked, so that the table keeps its scroll and its order.
    """
    ids = rows["id"].tolist()
    key = f"cases.{hash((*ids, *columns))}"
    marked = [ids.index(opened)] if opened in ids else []
    st.session_state[key] = {"selection": {"rows": marked, "columns": [], "cells": []}}

    def follow() -> None:
        selection = st.session_state[key]["selection"]
        for place in [row for row, _ in selection["cells"]] or selection["rows"]:
            address.put(case=ids[place])

    st.dataframe(
        rows[list(columns)].reset_index(drop=True),
        height=_ROW * (min(len(ids), _VISIBLE_ROWS) + 1) + 3,
        hide_index=True,
        column_config={
            name: st.column_config.TextColumn(title, width=width)
            for name, (title, width) in columns.items()
        },
        key=key,
        on_select=follow,
        selection_mode=["single-row", "single-cell"],
    )
