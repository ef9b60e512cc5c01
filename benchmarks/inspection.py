"""Server time for a redraw of the Errors page on MathQA's test set, beside a plain Altair page."""

import argparse
import os
import time
from collections.abc import Callable, Mapping, Sequence
from itertools import cycle, islice

import numpy as np
from streamlit.testing.v1 import AppTest

from core.inspection import catalogue
from core.storage.store import ROOT

from .timing import print_table

TARGET = 300  # milliseconds
RUN = {"subject": "programs", "set": "test", "run": "combined"}
CATEGORIES = ("gain", "general", "physics", "geometry")
CHANGES: dict[str, Sequence[Mapping[str, str | list[str]]]] = {
    "a slice": [{"slice": f"category:{name}"} for name in CATEGORIES],
    "two slices and a search": [
        {"slice": [f"category:{name}", "wording:seen"], "search": "how"} for name in CATEGORIES
    ],
    "a cause": [{"cause": key} for key in ("gold-misses", "not-proposed", "wrong-operation")],
    "a case, with all rows listed": [{"show": "all", "case": f"test-{k}"} for k in range(20)],
    "the option tolerance": [{"tolerance": each} for each in ("0.1", "1", "5")],
    "the number of beams": [{"beams": each} for each in ("1", "5", "10")],
}


def plain_page() -> None:
    """The peer: two Altair charts and the table, from the same loaded cases, and nothing else."""
    import altair as alt
    import streamlit as st

    from core.inspection import catalogue

    table = catalogue.load(catalogue.RunKey("programs", "test", "combined")).table
    rows = table[table["category"] == st.query_params["slice"].partition(":")[2]]
    causes = rows.loc[~rows["correct"], "cause"].value_counts().reset_index()
    scores = rows.groupby("length", observed=True)["correct"].mean().reset_index()
    for data, x, y in ((causes, "count", "cause"), (scores, "correct", "length")):
        chart = alt.Chart(data).mark_bar().encode(x=x, y=y).add_params(alt.selection_point())
        st.altair_chart(chart, on_select="rerun")
    st.dataframe(rows[~rows["correct"]], on_select="rerun")


def redraws(
    app: AppTest, queries: Sequence[Mapping[str, str | list[str]]], repeats: int
) -> tuple[float, float, float]:
    """Milliseconds: median and 95th percentile on the clock, and the median of processor time."""
    clocks: tuple[Callable[[], float], ...] = time.perf_counter, time.process_time
    taken = []
    for query in islice(cycle(queries), repeats + 1):
        app.query_params = {**RUN, **query}
        started = [clock() for clock in clocks]
        app.run()
        taken.append(
            [1000 * (clock() - start) for clock, start in zip(clocks, started, strict=True)]
        )
        if app.exception or app.warning or not app.dataframe:
            raise SystemExit(f"The page was not drawn for {query}.")
    wall, cpu = np.transpose(taken[1:])
    return float(np.median(wall)), float(np.percentile(wall, 95)), float(np.median(cpu))


def main() -> None:
    """Time the redraws after each kind of change, and print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=40)
    repeats = parser.parse_args().repeats
    os.environ["SHOWWORK_PUBLIC"] = "0"  # a session without a browser would be a visitor
    if not catalogue.is_ready(RUN["subject"], RUN["set"]):
        raise SystemExit("MathQA is not downloaded; `python -m core data fetch mathqa` gets it.")
    started = time.process_time()
    cases = catalogue.load(catalogue.RunKey(*RUN.values()))
    print(f"{len(cases.table):,} problems, opened in {time.process_time() - started:.2f} CPU s.\n")
    peer = redraws(
        AppTest.from_function(plain_page, default_timeout=60), CHANGES["a slice"], repeats
    )
    rows: list[Sequence[object]] = [("Peer, two Altair charts and a table: a slice", *peer, 1, "")]
    app = AppTest.from_file(ROOT / "app.py", default_timeout=60).switch_page("pages/errors.py")
    for name, queries in CHANGES.items():
        ours = redraws(app, queries, repeats)
        rows.append(
            (f"Errors: {name}", *ours, ours[2] / peer[2], "yes" if ours[1] < TARGET else "no")
        )
    header = ["Change", "Median ms", "95th pct ms", "CPU ms", "Times peer", f"Under {TARGET} ms"]
    print_table(header, rows)


if __name__ == "__main__":
    main()
