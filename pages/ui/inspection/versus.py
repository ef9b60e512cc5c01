"""Two runs: the verdict, the cases side by side, the slices where they differ, and confidence."""

from dataclasses import replace

import streamlit as st

from core.charts import comparison as charts
from core.data.exports import for_download, to_csv
from core.inspection import comparison
from core.inspection.calibration import BINS, calibrate
from core.inspection.cases import Cases
from core.inspection.comparison import Cell, Comparison
from core.inspection.slices import Selection

from .. import address, clicks, guessing, navigation, text
from . import case

_GROUPS = ("differ", *Cell, "all")
_INTERVAL = "The 95% interval: where the accuracy on many more such cases would probably lie."
_AFRESH = dict.fromkeys(("show", "cases", "slice", "search", "case"))


def verdict(pair: Comparison) -> None:
    paired, names = pair.paired, pair.names
    words, table = st.columns([3, 2], gap="large")
    with words:
        st.subheader(text.literal(paired.headline(*names)), anchor=False)
        with st.container(horizontal=True, gap="medium"):
            for name, score in zip(names, paired.accuracies, strict=True):
                with st.container(width="content", gap=None):
                    st.metric(text.literal(name), f"{score.value:.1%}")
                    st.caption("{:.1%} to {:.1%}".format(*score.interval), help=_INTERVAL)
        st.markdown(text.literal(paired.explanation(*names)))
        for note in pair.notes:
            st.caption(f":material/info: {text.literal(note)}")
    with table:
        chosen = address.get("cases", _GROUPS)
        clicks.chart(
            charts.four_way(paired, names, chosen),
            lambda point: address.put(**_AFRESH | {"cases": point["cell"]}),
            key="versus.cells",
        )
        st.caption("Who is right. Click a square to read its cases.", text_alignment="center")


def cases(pair: Comparison, first: Cases, second: Cases) -> None:
    table, names = pair.table(first, second), pair.names
    facets = comparison.facets(first, second)
    titles = {"": "Any"} | {f"{f.key}:{v}": f"{f.title}: {v}" for f in facets for v in f.values}
    row = st.container(horizontal=True)
    who, where, words = (row.container(width=width) for width in (260, 300, 220))
    with where:
        part = address.select(
            "Slice", list(titles), titles.__getitem__, name="slice", resets=["case"]
        )
    with words:
        search = _search_box()
    facet, _, value = part.partition(":")
    within = table[Selection({facet: (value,)} if part else {}, search).mask(table)]
    groups = {name: comparison.group(within, name) for name in _GROUPS}
    labels = {"differ": "Only one right", "all": "All cases"} | {
        c: c.describe(*names) for c in Cell
    }
    with who:
        chosen = address.select(
            "Cases",
            _GROUPS,
            lambda g: f"{labels[g]} ({len(groups[g]):,})",
            name="cases",
            resets=["case"],
        )
    if (listed := groups[chosen]).empty:
        st.info("No case fits this choice.", icon=":material/search_off:")
        return
    id = address.get("case", table["id"].tolist(), listed["id"].iloc[0])
    headings = {"id": "ID", "cell": "Who is right", "answer": "Answer"}
    headings |= {"first": f"{names[0]} says", "second": f"{names[1]} says", "text": first.heading}
    shown = listed.assign(cell=listed["cell"].map(labels))[list(headings)].rename(columns=headings)
    clicks.cases(shown[["ID", first.heading]] if guessing.is_on() else shown, id)
    under = st.container(horizontal=True, vertical_alignment="center")
    under.caption("Click a row to open its case below.")
    under.download_button(
        f"Download these {len(shown):,} as CSV",
        lambda: for_download(to_csv(list(shown), shown.itertuples(index=False))),
        f"{first.run.dataset}-{names[0]}-{names[1]}.csv",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )
    _side_by_side(first, second, id, names)


def slices(pair: Comparison, first: Cases, second: Cases) -> None:
    gaps = pair.gaps(first, second)
    if not (shown := comparison.telling(gaps)):
        st.info("The two runs score the same on every slice of this set.")
        return
    st.markdown(
        f"A *slice* is the cases that share a property. Of {len(gaps)} slices, these differ most "
        "surely; each has its number of cases, and a line for its 95% interval. Among so many, "
        "some differ by chance: a large **◆** marks those that hold once that is allowed for "
        "(Holm's correction). Click a slice to read its cases.",
        width=820,
    )
    clicks.chart(
        charts.gaps(shown, pair.names),
        lambda point: address.put(**_AFRESH | {"slice": point["slice"]}),
        key="versus.slices",
    )
    with st.expander(f"All {len(gaps)} slices"):
        share = st.column_config.NumberColumn(format="%.3f")
        scores = [f"{name} accuracy" for name in pair.names]
        rows = [
            {"Slice": gap.title, "Cases": gap.paired.total}
            | {k: a.value for k, a in zip(scores, gap.paired.accuracies, strict=True)}
            | {"p": gap.paired.p_value, "Holds": gap.clear}
            for gap in gaps
        ]
        st.dataframe(rows, column_config=dict.fromkeys([*scores, "p"], share))


def confidence(pair: Comparison) -> None:
    runs = [replace(run, model=name) for run, name in zip(pair.runs, pair.names, strict=True)]
    found = {run.model: calibrate(run) for run in runs}
    for name, each in found.items():
        st.markdown(text.literal(str(each or f"{name} states no confidence.")))
    if not (rated := [each for each in found.values() if each]):
        return
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Calibration", anchor=False)
        st.vega_lite_chart(charts.reliability(rated, pair.names))
        st.caption(
            f"The cases in {BINS} equal groups, by confidence. A *calibrated* model lies on the "
            "dashed line: when it says 80%, it is right 80% of the time. Below the line it is too "
            "sure. The *calibration error* is the mean distance from the line."
        )
    with right:
        st.subheader("Accuracy against coverage", anchor=False)
        st.vega_lite_chart(charts.coverage(rated, pair.names))
        st.caption(
            "Suppose the model answered only when sure. *Coverage* is the share that it answers. "
            "A line that falls from left to right means that it knows when it may be wrong."
        )


def _search_box() -> str:
    words = st.query_params.get("search", "")
    key = f"versus.search.{words}"
    st.text_input(
        "Search",
        words,
        key=key,
        placeholder="Words, or an id",
        on_change=lambda: address.put(search=st.session_state[key] or None, case=None),
    )
    return words


def _side_by_side(first: Cases, second: Cases, id: str, names: tuple[str, str]) -> None:
    st.subheader(text.literal(f"Case {id}"), anchor=False)
    slot = st.container()
    hidden = guessing.hides((first.run.subject, first.run.dataset, id))
    with slot:
        case.question(first, id, with_options=hidden)
    if hidden:
        return
    for column, each, name in zip(st.columns(2, border=True), (first, second), names, strict=True):
        with column:
            st.markdown(f"**{text.literal(name)}**")
            case.working(each, id, narrow=True)
            with st.container(horizontal=True):
                if len(each.run.candidates):
                    case.link(each, id)
                run = each.run
                navigation.link(
                    "errors", "All its errors", subject=run.subject, set=run.dataset, run=run.model
                )
