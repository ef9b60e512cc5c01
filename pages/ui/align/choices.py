"""The choice of a corpus, of the rule for links, and of a pair."""

from collections.abc import Collection

import streamlit as st

from core.bitext.aligner.links import LinkRule
from core.bitext.correcting import example
from core.bitext.correcting.study import LinkStudy, PairOrder
from core.bitext.datasets import own_sets

from .. import controls, guessing
from ..text import counted, shorten
from .models import EXAMPLE
from .views import AlignView

_MOST_LISTED = 500
_RULES = {
    LinkRule.POSTERIOR: "Likely links",
    LinkRule.FORWARD: "Forward",
    LinkRule.REVERSE: "Reverse",
    LinkRule.INTERSECTION: "Intersection",
    LinkRule.UNION: "Union",
    LinkRule.GROW_DIAG_FINAL_AND: "Grow-diag-final-and",
}
_ABOUT_RULES = """Each model works in two directions. This rule makes one set of links from them.

- **Likely links**: those that the two directions believe in, on average. The HMM then joins
  some unlinked words, such as *the*, to their neighbours.
- **Forward**: each word of the first sentence picks one word, or none.
- **Reverse**: each word of the second sentence does.
- **Intersection**: the links that both have. **Union**: those that either has.
- **Grow-diag-final-and**: the intersection, grown towards the union.
"""


def corpus_choice(view: AlignView) -> str:
    """The name of the corpus: the example, or one of the person's sets."""
    labels = {EXAMPLE: "Nahuatl–Spanish example"}
    labels |= {name: own_sets.STORE.title(name) for name in own_sets.STORE.own_names()}
    if len(labels) == 1:
        return view.pick("corpus", labels)
    return controls.select(view, "corpus", "Corpus", labels, width=290)


def rule_choice(view: AlignView) -> LinkRule:
    """The rule by which links are chosen."""
    return controls.select(view, "links", "Links", _RULES, help=_ABOUT_RULES, width=190)


def upload_button(view: AlignView) -> None:
    """The way to the form for a person's own files."""
    controls.button(view, "Align your own pairs", {"upload": True}, icon=":material/upload_file:")


def listed_pairs(
    view: AlignView, name: str, study: LinkStudy, corrected: Collection[int]
) -> list[int]:
    """The choice of which pairs to list. Returns their places, in order."""
    orders = {PairOrder.ALL: "All, in order"}
    if study.text.gold:
        orders[PairOrder.WORST] = "Worst first"
    if corrected or view.order == PairOrder.CORRECTED:
        orders[PairOrder.CORRECTED] = "Corrected"
    if study.steering or view.order == PairOrder.CHANGED:
        orders[PairOrder.CHANGED] = "Changed by training"
    usual = PairOrder.WORST if study.text.gold and name != EXAMPLE else PairOrder.ALL
    about = "*Worst first* lists the pairs that have gold links, by the HMM's error rate."
    if len(orders) > 1:
        order = controls.segments(view, "order", "Pairs", orders, usual, help=about)
    else:
        order = view.pick("order", orders)
    find = controls.text(view, "find", "That contain", placeholder="any text", width=150)
    return study.listing(order, corrected, find)


def pair_choice(
    view: AlignView, name: str, study: LinkStudy, found: list[int], corrected: Collection[int]
) -> int | None:
    """The place of the pair to show, or None if no pair was `found`."""
    places = found[:_MOST_LISTED]
    opens_example = name == EXAMPLE and view.order is None and not view.find
    usual = example.OPENING if opens_example else next(iter(places), None)
    place = usual if view.pair is None else view.pair
    if view.pair is not None and not 0 <= view.pair < len(study.text.corpus):
        view.reject("pair")
        place = usual
    if place is None:
        st.info("No pair is listed. Choose other pairs, or change the text to find.")
        return None
    if place not in places:
        places = [place, *places]

    labels = {each: _label(study, each, each in corrected) for each in places}
    title = f"Pair ({len(found):,} listed)"
    if len(found) > _MOST_LISTED:
        title = f"Pair (the first {_MOST_LISTED} of {len(found):,}; search to find the others)"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound = view.bind("pair", place, key=f"pair.{hash(tuple(labels.values()))}")
        st.selectbox(title, labels, format_func=labels.__getitem__, width=640, **bound)
        controls.previous_and_next(view, "pair", places, places.index(place))
    return place


def _label(study: LinkStudy, place: int, is_corrected: bool) -> str:
    parts = [str(study.text.number(place))]
    if is_corrected:
        parts.append("corrected")
    if place in study.text.gold and not guessing.is_on():
        scores = study.hmm.scores([place], study.rule)
        parts.append(
            f"AER {scores.error_rate:.2f}, {counted(scores.missed + scores.extra, 'error')}"
        )
    return " · ".join([*parts, shorten(study.text.corpus.pairs[place].query, 60)])
