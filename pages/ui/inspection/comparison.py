"""Two runs: the verdict, the cases side by side, the slices where they differ, and confidence."""

from dataclasses import replace

import streamlit as st

from core.charts import comparison as charts
from core.data.exports import for_download
from core.inspection import comparison, report
from core.inspection.calibration import BINS, calibrate
from core.inspection.cases import Cases
from core.inspection.comparison import GROUPS, Cell, RunComparison

from .. import clicks, controls, glossary, guessing, navigation, text
from . import case, filters
from .views import CompareView

_INTERVAL = "The 95% interval: where the accuracy on many more such cases would probably lie."
WHOLE_SET = dict.fromkeys(("slice", "search", "case"))
_AFRESH = {**WHOLE_SET, "part": None, "show": None}


def verdict(view: CompareView, pair: RunComparison) -> None:
    """Which run is better and how surely, beside the table of who is right."""
    paired, names = pair.paired, pair.names
    words, table = st.columns([3, 2], gap="large")
    with words:
        st.subheader(text.literal(pair.headline), anchor=False)
        for warning in pair.warnings:
            st.warning(text.literal(warning), icon=":material/warning:")
        with st.container(horizontal=True, gap="medium"):
            for run, score in zip(pair.runs, paired.accuracies, strict=True):
                with st.container(width="content", gap=None):
                    st.metric(text.model_name(run.subject, run.model), f"{score.value:.1%}")
                    st.caption("{:.1%} to {:.1%}".format(*score.interval), help=_INTERVAL)
        st.markdown(text.literal(paired.explanation(*names)))
        for note in pair.notes:
            st.caption(f":material/info: {text.literal(note)}")
    with table:
        chosen = view.pick("show", list(GROUPS))
        clicks.chart(
            view,
            charts.four_way(paired, names, chosen),
            lambda point: _AFRESH | {"show": point["cell"]},
            key="versus.cells",
        )
        st.caption("Who is right. Click a square to read its cases.", text_alignment="center")


def cases(view: CompareView, pair: RunComparison, first: Cases, second: Cases) -> None:
    """The table of cases, and the open case with both runs' working."""
    table, names = pair.table(first, second), pair.names
    facets = comparison.facets(first, second)
    selection = filters.selection(view, facets)
    groups = comparison.groups(table[selection.mask(first, table)])
    labels = {"differ": "Only one right", "all": "All cases"}
    labels |= {cell.value: cell.describe(*names) for cell in Cell}
    who, words, where = st.columns([2, 2, 3], vertical_alignment="bottom")
    with who:
        titles = {name: f"{labels[name]} ({len(rows):,})" for name, rows in groups.items()}
        chosen = controls.select(
            view, "show", "Show", titles, changes=lambda new: {"show": new, "case": None}
        )
    with words:
        filters.search_box(view)
    with where:
        filters.slice_box(view, selection, facets)
    listed = groups[chosen]
    if listed.empty:
        st.info("No case fits this choice.", icon=":material/search_off:")
        return
    id = view.pick("case", table["id"].tolist(), listed["id"].iloc[0])
    clicks.cases(view, listed.assign(cell=listed["cell"].map(labels)), _columns(first, names), id)
    under = st.container(horizontal=True, vertical_alignment="center")
    under.caption("Click a row to open its case below.")
    under.download_button(
        f"Download these {len(listed):,} as CSV",
        lambda: for_download(report.paired_csv(listed, names)),
        f"{first.run.dataset}-{first.run.model}-{second.run.model}.csv",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )
    _side_by_side(first, second, id, names)


def slices(view: CompareView, pair: RunComparison, first: Cases, second: Cases) -> None:
    """The slices on which the two runs differ most surely."""
    gaps = pair.gaps(first, second)
    shown = comparison.telling(gaps)
    if not shown:
        st.info("The two runs score the same on every slice of this set.")
        return
    glossary.markdown(
        f"The runs were compared on {len(gaps)} [[slices|slice]], and these show the clearest "
        "differences. Each has its number of cases in brackets, and a line for its 95% "
        "[[interval|confidence interval]]. With so many slices, some differ by chance. A large "
        "**◆** marks a difference that is too big for that, by a test called Holm's correction. "
        "Click a slice to read its cases.",
        width=820,
    )
    clicks.chart(
        view,
        charts.gaps(shown, pair.names),
        lambda point: _AFRESH | {"slice": point["slice"]},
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


def confidence(pair: RunComparison) -> None:
    """How well each run's confidence predicts whether it is right."""
    glossary.markdown("Can you trust a model's [[confidence]]? Does it know when it may be wrong?")
    runs = [replace(run, model=name) for run, name in zip(pair.runs, pair.names, strict=True)]
    found = {run.model: calibrate(run) for run in runs}
    for name, each in found.items():
        st.markdown(text.literal(str(each or f"{name} states no confidence.")))
    rated = [each for each in found.values() if each]
    if not rated:
        return
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Calibration", anchor=False)
        st.vega_lite_chart(charts.reliability(rated, pair.names))
        st.caption(
            f"Each point is one of up to {BINS} groups of cases. A *calibrated* model lies on the "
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


def _columns(first: Cases, names: tuple[str, str]) -> clicks.Columns:
    if guessing.is_on():
        return {"id": ("ID", None), "text": (first.heading, None)}
    text, answer = case.widths(first)
    says = None if answer < 100 else answer  # a number is narrower than its heading
    return {
        "id": ("ID", None),
        "text": (first.heading, text * 7 // 10),
        "cell": ("Who is right", None),
        "answer": ("Answer", answer),
        "first": (names[0], says),
        "second": (names[1], says),
    }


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
