"""Mine: the pairs that two lists of sentences hold, and why each one was accepted or not."""

import math
from functools import partial
from html import escape

import pandas as pd
import streamlit as st

from core import model_names
from core.bitext import Side, tasks
from core.bitext.alignment import Links, align
from core.bitext.building import catalogue, examples, exports, mining
from core.bitext.building.catalogue import EXAMPLE, LISTS
from core.bitext.building.mining import Mined, MinedPair
from core.bitext.corpus.pairs import CREDIT
from core.bitext.datasets import limits, own_sets
from core.bitext.models import catalogue as models
from core.bitext.models.kinds import Capability
from core.charts.links import LinkKind, LinkPicture
from core.storage import workspace

from .. import clicks, controls, glossary, guessing
from ..bitext import links, loaders
from ..bitext.alignments import signal_title
from ..bitext.drawing import prose
from ..tables import table
from ..text import counted, literal, shorten
from ..your_data import jobs, uploads
from . import drawing, sources
from .views import CorpusToolsView

_KEY = "yours.mine"
_UNTRAINED = "set:"  # before the name of a set, among the names of models
_MOST_ALIGNED = 2_000  # characters of a pair


def draw(view: CorpusToolsView) -> None:
    """The whole tool."""
    if view.upload:
        _upload_form(view)
        return
    labels = {EXAMPLE: "Nahuatl–Spanish example"} | {name: name for name in LISTS.own_names()}
    name = sources.choice(view, "lists", "Lists", labels, "Bring your own two lists")
    if jobs.follow_one(tasks.mine_lists, name):
        return
    mined = catalogue.load_matches(name)
    if mined is not None:
        _result(view, name, mined)
    if name == EXAMPLE:
        st.caption(literal(CREDIT))
    else:
        _manage(view, name, is_mined=mined is not None)


def _upload_form(view: CorpusToolsView) -> None:
    sources.back_button(view)
    lists = []
    for k, (column, which) in enumerate(zip(st.columns(2), ("first", "second"), strict=True)):
        with column:
            file = uploads.file_box(f"The {which} list, one sentence a line", key=f"{_KEY}.{k}")
            if file is not None:
                read = partial(mining.read_list, file)
                sentences, report = uploads.remembered([file], "list", read)
                uploads.report(
                    report, key=f"{_KEY}.{k}", summary=f"{counted(sentences.size, 'sentence')}."
                )
                limits.check_list(sentences.texts)
                lists.append((file, sentences))
    advice = "The lists may be in any order, and most sentences may have no translation."
    if workspace.current().is_shared:
        most = workspace.current().limits.benchmark_queries
        advice += f" This shared app takes up to {most:,} sentences in each."
    st.caption(advice)
    model = _model_choice(view)
    if st.button(
        "Mine them", type="primary", icon=":material/play_arrow:", disabled=len(lists) < 2
    ):
        (file, first), (_, second) = lists
        name = catalogue.save_lists((first, second), uploads.suggested_name(file, LISTS))
        if _start(name, model):
            view.update(upload=None, lists=name)
            st.rerun()


def _model_choice(view: CorpusToolsView, used: str | None = None) -> str:
    """The choice of a model, or of a set to train one on. `_start` takes either.

    It begins at the model that was `used` for these lists, or else at the open corpus.
    """
    labels = {
        each.name: f"{'–'.join(each.languages)} · {model_names.with_key('bitext', each.name)}"
        for each in models.listing()
    }
    by_set = {}
    for dataset in own_sets.STORE.own_names():
        by_set[dataset] = f"{dataset}-{tasks.MINING_KIND}"
        if by_set[dataset] not in labels:
            by_set[dataset] = _UNTRAINED + dataset
            labels[by_set[dataset]] = f"First learn from {own_sets.STORE.title(dataset)}"
    usual = used or by_set.get(view.corpus or "")
    model = st.selectbox(
        "A model that knows both languages",
        labels,
        list(labels).index(usual) if usual in labels else 0,
        format_func=labels.__getitem__,
        key=f"{_KEY}.model.{usual}",
        width=460,
    )
    if not by_set:
        st.caption("For other languages, a model must learn from some translated pairs first.")
        changes = {"tool": "check", "upload": True}
        controls.button(view, "Bring your own pairs", changes, icon=":material/upload_file:")
    return model


def _start(name: str, model: str) -> bool:
    arguments = {"name": name, "model": model}
    if model.startswith(_UNTRAINED):
        dataset = model.removeprefix(_UNTRAINED)
        arguments |= {"dataset": dataset, "model": tasks.model_name(dataset, tasks.MINING_KIND)}
    else:
        models.STORE.check_allowed(model)
    return jobs.start(tasks.mine_lists, f"Mine {name}", arguments)


def _manage(view: CorpusToolsView, name: str, *, is_mined: bool) -> None:
    title = "Use another model, or delete these lists" if is_mined else "Mine these lists"
    with st.expander(title, expanded=not is_mined, icon=":material/tune:"):
        model = _model_choice(view, catalogue.mined_with(name) if is_mined else None)
        with st.container(horizontal=True):
            if st.button("Mine them", icon=":material/play_arrow:") and _start(name, model):
                view.update(threshold=None, match=None)
                st.rerun()
            with st.popover("Delete", icon=":material/delete:"):
                st.markdown("Both lists, and the pairs found in them, will be gone for good.")
                if st.button("Delete them", type="primary"):
                    catalogue.remove_lists(name)
                    view.update(lists=None)
                    st.rerun()


def _result(view: CorpusToolsView, name: str, mined: Mined) -> None:
    first, second = (
        f"{each.size:,} {literal(language)}"
        for each, language in zip(mined.lists, mined.languages, strict=True)
    )
    about = (
        f"[[Mining|mining]] compares each of {first} sentences with each of {second} ones. Two "
        "sentences are accepted if each is the other's best match, and by a wide enough *margin*."
    )
    if name == EXAMPLE:
        about += f" Here {examples.TRANSLATED} sentences have a translation in the other list."
    else:
        about += f" The scores come from the model **{literal(catalogue.mined_with(name))}**."
    glossary.markdown(about, width=820)
    for note in [*mined.notes, *mined.notes_on_threshold]:
        st.info(literal(note))

    threshold = _threshold(view, mined)
    accepted = mined.accepted(threshold)
    with st.container(horizontal=True):
        st.metric("Accepted pairs", f"{len(accepted):,}", width=150)
        if name == EXAMPLE:
            precision, recall, _ = mined.scores(examples.loose_lists()[1], threshold)
            about = "The share of the accepted pairs that are right."
            st.metric("Precision", f"{precision:.0%}", help=about, width=130)
            about = "The share of the true pairs that are accepted."
            st.metric("Recall", f"{recall:.0%}", help=about, width=130)
    shows_rejected = controls.toggle(view, "rejected", "List the matches below the threshold")
    listed = mined.by_margin(threshold, accepted=not shows_rejected)
    if listed:
        _matches(view, name, mined, listed, threshold)
    else:
        st.info("No match is listed. Move the threshold to see some.")
    found = partial(exports.mined_table, mined, threshold)
    drawing.download("Accepted pairs (CSV)", f"{name.strip('_')}-mined.csv", found, main=True)


def _threshold(view: CorpusToolsView, mined: Mined) -> float:
    most = float(max(math.ceil(mined.threshold) + 1, 8))
    threshold = mined.threshold if view.threshold is None else view.threshold
    if not 0 <= threshold <= most:
        view.reject("threshold")
        threshold = mined.threshold
    about = (
        f"{mined.threshold:.2f} was fitted on pairs that the model never saw. Raise it for "
        "fewer wrong pairs, or lower it to miss fewer true ones."
    )
    bound = view.bind("threshold", threshold, changes=lambda new: {"threshold": round(new, 2)})
    st.slider("Threshold: the least margin", 0.0, most, step=0.01, help=about, width=520, **bound)
    return threshold


def _matches(
    view: CorpusToolsView, name: str, mined: Mined, listed: list[MinedPair], threshold: float
) -> None:
    shown, by_line = listed[: drawing.MOST_LISTED], {m.lines[0]: m for m in mined.matches}
    opened = by_line[view.pick("match", by_line, shown[0].lines[0])]
    if guessing.is_hidden((name, "mine")):
        st.markdown(f"**{literal(shorten(mined.pair(opened).query, 400))}**")
        lines = sorted([opened.lines[1], *(line for line, _ in opened.rivals[0])])
        rows = [[prose(escape(shorten(mined.lists[1].texts[line], 400)))] for line in lines]
        table([escape(mined.languages[1])], rows, text=[0])
    if guessing.hides((name, "mine"), "Which of these translates it, if any does?"):
        return

    frame = pd.DataFrame(
        {
            "Margin": [each.margin for each in shown],
            "first": [shorten(mined.pair(each).query) for each in shown],
            "second": [shorten(mined.pair(each).translation) for each in shown],
        }
    )
    if name == EXAMPLE:
        truth = examples.loose_lists()[1]
        frame.insert(1, "Truth", ["✓ right" if m.lines in truth else "✗ wrong" for m in shown])
    config = {
        "Margin": st.column_config.NumberColumn(format="%.2f", width=70),
        "Truth": st.column_config.TextColumn(width=75),
        "first": st.column_config.TextColumn(mined.languages[0], width=315),
        "second": st.column_config.TextColumn(mined.languages[1], width=315),
    }
    clicks.table(view, "match", frame, [m.lines[0] for m in shown], opened.lines[0], config)
    drawing.say_if_cut(len(listed), "The download has all the accepted pairs.")
    with st.container(border=True):
        _why(mined, opened, threshold)
        _evidence(catalogue.mined_with(name), mined, opened)


def _why(mined: Mined, match: MinedPair, threshold: float) -> None:
    """The pair among its rivals, and the sum that gives its margin."""
    badge = ":green-badge[Accepted]" if match.margin >= threshold else ":red-badge[Not accepted]"
    st.markdown(f"**Lines {match.lines[0]} and {match.lines[1]}**, counted from 0 {badge}")
    for k, column in enumerate(st.columns(2)):
        with column:
            mine, theirs = mined.lists[k].texts, mined.lists[1 - k].texts
            st.caption(f"The best matches of “{literal(shorten(mine[match.lines[k]], 200))}”")
            best = sorted(
                [(match.lines[1 - k], match.score), *match.rivals[k]], key=lambda m: -m[1]
            )
            rows = [[prose(escape(shorten(theirs[line], 200))), f"{s:z.1f}"] for line, s in best]
            chosen = [line for line, _ in best].index(match.lines[1 - k])
            table([escape(mined.languages[1 - k]), "Score"], rows, text=[0], chosen=chosen)
    lead = match.margin * mined.spread
    st.markdown(
        f"The pair scores **{match.score:z.2f}**, and the best matches of its two sentences score "
        f"{match.score - lead:z.2f} on average. So it leads by {lead:z.2f}. Rivals in these lists "
        f"usually lie {mined.spread:.2f} apart, which makes a margin of {lead:z.2f} ÷ "
        f"{mined.spread:.2f} = **{match.margin:.2f}**."
    )


def _evidence(model_name: str, mined: Mined, match: MinedPair) -> None:
    """The signals and the links behind the pair's score."""
    pair = mined.pair(match)
    texts = (pair.translation, pair.query) if mined.is_turned else (pair.query, pair.translation)
    if model_name not in models.STORE.names():
        st.caption("The model has been deleted, so its evidence cannot be shown.")
        return
    model = loaders.model(model_name)
    if model.fingerprint != mined.model:
        st.caption("The model has been trained again. Mine the lists again to see its evidence.")
        return
    signals = model.measure([texts[0]], [texts[1]])[0, 0]
    parts = [
        f"{weight * value:+z.1f}" for weight, value in zip(model.weights, signals, strict=True)
    ]
    glossary.caption("Its score is the sum of these [[signals|signal]].")
    table([signal_title(signal) for signal in model.signals], [parts], stacked=True)
    if model.can(Capability.ALIGN) and sum(map(len, texts)) <= _MOST_ALIGNED:
        alignment = align(model, *texts)
        first, second = ([word.text for word in alignment.words[side]] for side in Side)
        linked = dict.fromkeys(alignment.links(Links.INTERSECTION), LinkKind.PLAIN)
        links.arcs(LinkPicture((first, second), linked), key="mined")
