"""Charts and tables whose clicks go into the page's address, which then holds the only state."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from . import address

_ROW, _VISIBLE_ROWS, _LONG = 35, 7, 30


def chart(spec: dict[str, Any], follow: Callable[[Mapping[str, str]], None], *, key: str) -> None:
    """`follow` gets the clicked point. The chart then starts afresh, so it can be clicked again."""
    count = st.session_state.get(f"{key}.clicks", 0)

    def clicked() -> None:
        for points in st.session_state[f"{key}.{count}"].selection.values():
            for point in points:
                follow(point)
                st.session_state[f"{key}.clicks"] = count + 1

    st.vega_lite_chart(spec=spec, key=f"{key}.{count}", on_select=clicked, width="stretch")


def cases(rows: pd.DataFrame, opened: str) -> None:
    """A table of text with ids in its first column. A click on a row puts its id in `case`.

    The key holds still while rows are clicked, so that the table keeps its scroll and its order.
    """
    ids = rows.iloc[:, 0].tolist()
    key = f"cases.{hash((*ids, *rows))}"
    marked = [ids.index(opened)] if opened in ids else []
    st.session_state[key] = {"selection": {"rows": marked, "columns": [], "cells": []}}

    def follow() -> None:
        selection = st.session_state[key]["selection"]
        for place in [row for row, _ in selection["cells"]] or selection["rows"]:
            address.put(case=ids[place])

    widths = {name: 190 for name in rows if rows[name].str.len().max() > _LONG}
    widths[rows.columns[-1]] = 700
    st.dataframe(
        rows.reset_index(drop=True),
        height=_ROW * (min(len(ids), _VISIBLE_ROWS) + 1) + 3,
        hide_index=True,
        column_config={name: st.column_config.Column(width=w) for name, w in widths.items()},
        key=key,
        on_select=follow,
        selection_mode=["single-row", "single-cell"],
    )
