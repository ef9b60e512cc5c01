"""Check: a corpus's pairs from the most suspect down, to keep or drop, and the clean corpus."""

from functools import partial

import pandas as pd
import streamlit as st

from core.bitext import Side, tasks
from core.bitext.building import catalogue, examples, exports
from core.bitext.building.catalogue import EXAMPLE
from core.bitext.building.cleaning import Cleaning, PairDecision, PairFilter
from core.bitext.building.faults import Fault
from core.bitext.building.findings import CheckedCorpus
from core.charts.links import LinkKind, LinkPicture
from core.errors import ShowWorkError

from .. import clicks, controls, glossary, guessing
from ..bitext import links
from ..bitext.drawing import credit
from ..text import counted, literal, shorten
from ..your_data import jobs
from . import drawing, sources
from .views import CorpusToolsView

_FAULTS = {
    Fault.UNRELATED: "Not a translation",
    Fault.CUT_SHORT: "Cut short",
    Fault.COPY: "Copy",
    Fault.SWAPPED: "Sides swapped",
    Fault.DUPLICATE: "Duplicate",
    Fault.SLIPPED: "Slipped by a line",
}
_DECIDED = {PairDecision.KEEP: "✓ Keep", PairDecision.DROP: "✗ Drop", PairDecision.TURN: "⇄ Turn"}
_MOST_DRAWN = 150  # words on a side


def draw(view: CorpusToolsView) -> None:
    """The whole tool."""
    if view.upload:
        sources.upload_form(view, "Check them", _start)
        return
    name = sources.corpus_choice(view)
    sources.say_what_is_held_out(name)
    if jobs.follow_one(tasks.check_corpus, name):
        return
    checked = catalogue.load_check(name)
    if checked is None:
        st.info("This corpus has not been checked yet. That takes from seconds to some minutes.")
        if st.button("Check it", type="primary", icon=":material/play_arrow:") and _start(name):
            st.rerun()
        return

    cleaning = Cleaning(checked, catalogue.load_decisions(name), view.undecided == "keep")
    _introduce(name, checked)
    if not _guess(name, checked):
        _review(view, name, cleaning)
        _downloads(view, name, cleaning)
    credit(checked.corpus)


def _start(name: str) -> bool:
    is_checked = catalogue.load_check(name) is not None
    return is_checked or jobs.start(tasks.check_corpus, f"Check {name}", {"name": name})


def _introduce(name: str, checked: CheckedCorpus) -> None:
    verb = "is" if checked.count() == 1 else "are"
    about = f"**{checked.count():,} of {counted(len(checked.corpus), 'pair')}** {verb} flagged. "
    if checked.has_links:
        about += (
            "Each pair was judged by models that learnt from the other pairs and never saw it: it "
            "was [[held out]]. "
        )
    about += "The lower a pair's score, the more suspect it is. Below 0 it is flagged."
    if name == EXAMPLE:
        about += (
            f" We spoiled {len(examples.spoiled_corpus()[1])} of these pairs on purpose. Any other "
            "flag is a false alarm, or a fault that the corpus really has."
        )
    glossary.markdown(about, width=820)
    for note in checked.notes:
        st.info(literal(note))


def _guess(name: str, checked: CheckedCorpus) -> bool:
    """With Guess first on, show one suspect pair without its flags. Returns whether it is so."""
    if not guessing.is_hidden((name, "check")):
        return False
    drawing.pairs(checked.corpus.languages, [checked.corpus.pairs[checked.ranking[0]]])
    return guessing.hides((name, "check"), "Is anything wrong with this pair?")


def _review(view: CorpusToolsView, name: str, cleaning: Cleaning) -> None:
    """The choice of pairs, their table, and the one that is open."""
    checked = cleaning.checked
    counts: dict[PairFilter | Fault, str] = {
        fault: f"{title} ({checked.count(fault):,})" for fault, title in _FAULTS.items()
    }
    st.markdown(" ".join(f":gray-badge[{count}]" for count in counts.values()))
    options: dict[PairFilter | Fault, str] = {
        PairFilter.FLAGGED: f"Flagged ({checked.count():,})",
        **counts,
        PairFilter.UNDECIDED: "Flagged, and not decided yet",
        PairFilter.DECIDED: "Decided",
        PairFilter.ALL: "All pairs",
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        usual = PairFilter.FLAGGED if checked.count() else PairFilter.ALL
        wanted = controls.select(view, "show", "Show", options, usual, width=260)
        find = controls.text(view, "find", "That contain", placeholder="any text", width=200)
    found = cleaning.listed(wanted, find)
    places = found[: drawing.MOST_LISTED]

    place = next(iter(places), None)
    if view.line in checked.places:
        place = checked.places[view.line]
    elif view.line is not None:
        view.reject("line")
    if places:
        _table(view, cleaning, places, place)
        drawing.say_if_cut(len(found), "List the undecided ones to reach the rest.")
    else:
        st.info("No pair is listed. Show other pairs, or change the text to find.")
    if place is not None:
        with st.container(border=True):
            _opened(view, name, cleaning, places, place)
    if found and wanted not in (PairFilter.ALL, PairFilter.DECIDED):
        _all_at_once(view, name, [k for k in found if k not in cleaning.decisions], wanted)


def _table(
    view: CorpusToolsView, cleaning: Cleaning, places: list[int], opened: int | None
) -> None:
    corpus, findings = cleaning.checked.corpus, cleaning.checked.findings
    rows = pd.DataFrame(
        {
            "Line": [corpus.pairs[place].line for place in places],
            "Score": [findings[place].score for place in places],
            "Flags": [", ".join(_FAULTS[f] for f in findings[place].faults) for place in places],
            "Decision": [
                _DECIDED[cleaning.decisions[place]] if place in cleaning.decisions else ""
                for place in places
            ],
            "first": [shorten(corpus.pairs[place].query) for place in places],
            "second": [shorten(corpus.pairs[place].translation) for place in places],
        }
    )
    config = {
        "Line": st.column_config.NumberColumn(format="%d", width=60),
        "Score": st.column_config.NumberColumn(format="%.1f", width=60),
        "Flags": st.column_config.TextColumn(width=130),
        "Decision": st.column_config.TextColumn(width=75),
        "first": st.column_config.TextColumn(corpus.languages[0], width=225),
        "second": st.column_config.TextColumn(corpus.languages[1], width=225),
    }
    line = None if opened is None else corpus.pairs[opened].line
    clicks.table(view, "line", rows, rows["Line"].tolist(), line, config)


def _opened(
    view: CorpusToolsView, name: str, cleaning: Cleaning, places: list[int], place: int
) -> None:
    """One pair: its flags, its links, and the buttons that decide on it."""
    checked = cleaning.checked
    pairs, finding = checked.corpus.pairs, checked.findings[place]
    badges = [f":red-badge[{_FAULTS[fault]}]" for fault in finding.faults]
    badges = badges or [":green-badge[No flag]"]
    if name == EXAMPLE:
        planted = examples.spoiled_corpus()[1].get(place)
        truth = f"We spoiled it: {_FAULTS[planted].lower()}" if planted else "As Axolotl has it"
        badges.append(f":gray-badge[{truth}]")
    if place in cleaning.decisions:
        badges.append(f":blue-badge[You decided: {_DECIDED[cleaning.decisions[place]]}]")
    st.markdown(f"**Line {pairs[place].line}** · score {finding.score:.1f} {' '.join(badges)}")

    lines = [pairs[each].line for each in places]
    rank = places.index(place) if place in places else None
    following = lines[rank + 1] if rank is not None and rank + 1 < len(lines) else None
    with st.container(horizontal=True, vertical_alignment="center"):

        def button(label: str, icon: str, decision: PairDecision | None, line: int | None) -> None:
            arguments = view, name, {place: decision}, line or pairs[place].line
            st.button(label, icon=f":material/{icon}:", on_click=_decide, args=arguments)

        button("Keep", "check", PairDecision.KEEP, following)
        button("Drop", "close", PairDecision.DROP, following)
        if Fault.SWAPPED in finding.faults:
            button("Turn it back", "swap_horiz", PairDecision.TURN, following)
        if place in cleaning.decisions:
            button("Undo", "undo", None, None)
        controls.previous_and_next(view, "line", lines, rank)

    drawing.pairs(checked.corpus.languages, [pairs[place]])
    _alignment(checked, place)
    if finding.faults:
        st.markdown(literal(" ".join(checked.reasons(place))))
    if finding.offset:
        drawing.pairs(checked.corpus.languages, [checked.as_meant(place)])


def _alignment(checked: CheckedCorpus, place: int) -> None:
    if not checked.has_links:
        return
    finding, (words, linked) = checked.findings[place], checked.alignment(place)
    first, second = (side[:_MOST_DRAWN] for side in words)
    drawn = [(i, j) for i, j in linked if max(i, j) < _MOST_DRAWN]
    links.arcs(LinkPicture((first, second), dict.fromkeys(drawn, LinkKind.PLAIN)), key="checked")
    which = "Turned back, its" if Fault.SWAPPED in finding.faults else "Its"
    about = (
        f"{which} [[alignment]] links {finding.linked:.0%} of its letters. In a usual pair of this "
        f"corpus it is {checked.usually_linked:.0%}."
    )
    if checked.is_long(place):
        about += " Of a long pair, only the beginning is aligned."
    glossary.caption(about)


def _all_at_once(
    view: CorpusToolsView, name: str, undecided: list[int], wanted: PairFilter | Fault
) -> None:
    if len(undecided) < 2:
        return
    decisions = {"Keep them all": PairDecision.KEEP, "Drop them all": PairDecision.DROP}
    if wanted is Fault.SWAPPED:
        decisions["Turn them all back"] = PairDecision.TURN
    with st.popover(f"Decide on {len(undecided):,} pairs at once", icon=":material/done_all:"):
        st.caption("These are the listed pairs that you have not decided on.")
        for label, decision in decisions.items():
            arguments = view, name, dict.fromkeys(undecided, decision), view.line
            st.button(label, on_click=_decide, args=arguments)


def _decide(
    view: CorpusToolsView, name: str, changes: dict[int, PairDecision | None], line: int | None
) -> None:
    """Store decisions, and then open the pair on `line`."""
    try:
        catalogue.decide(name, changes)
    except ShowWorkError as error:
        st.toast(literal(str(error)), icon=":material/error:", duration="long")
    else:
        view.update(line=line)


def _downloads(view: CorpusToolsView, name: str, cleaning: Cleaning) -> None:
    st.header("The clean corpus", anchor=False)
    corpus, undecided = cleaning.checked.corpus, len(cleaning.listed(PairFilter.UNDECIDED))
    options = {"drop": "Drop them", "keep": "Keep them"}
    controls.segments(view, "undecided", "Flagged pairs that you have not decided on", options)
    dropped = list(cleaning.decisions.values()).count(PairDecision.DROP)
    st.markdown(
        f"It keeps **{len(cleaning.kept):,} of {counted(len(corpus), 'pair')}**. You dropped "
        f"{dropped:,}. Flagged and not decided: {undecided:,}. Your decisions are saved as you "
        "make them, and the original is never changed."
    )
    stem = name.strip("_")
    with st.container(horizontal=True):
        clean = partial(exports.clean_table, cleaning)
        drawing.download("Clean corpus (CSV)", f"{stem}-clean.csv", clean, main=True)
        for side in Side:
            lines = partial(exports.clean_lines, cleaning, side)
            label = f"Its {literal(corpus.languages[side])} lines"
            drawing.download(label, f"{stem}-clean.{side + 1}.txt", lines)
        report = partial(exports.decisions_table, cleaning)
        drawing.download("All scores and decisions", f"{stem}-checked.csv", report)
