"""A lexicon entry on a page: its translations, and the training pairs behind one of them."""

from html import escape
from itertools import islice

import streamlit as st

from core.bitext import Corpus, Lexicon, Side
from core.bitext.datasets import glosses
from core.bitext.datasets.elotl import is_axolotl
from core.bitext.lexicon.entries import Form, LexiconEntry, SupportingPair, Translation
from core.charts import palette

from .. import controls, glossary
from ..tables import table
from ..text import Span, counted, literal, marked
from . import drawing
from .views import LexiconView

_FORMS = 6
_LISTED = 30  # translations in the select box
_CONTEXT = 130  # characters kept on either side of the word, in a long sentence
SIDE_COLOURS = palette.SERIES[:2]


def translations(entry: LexiconEntry, best: int = 6, *, glossed: bool = False) -> None:
    """A table of a word's `best` translations. If `glossed`, the known ones get their English."""
    rows = []
    for each in entry.translations[:best]:
        word = f"<b>{escape(each.word)}</b>"
        if glossed and each.word in glosses.WORDS:
            word += f" <i>{drawing.muted(glosses.WORDS[each.word])}</i>"
        if each.thin:
            word += " " + drawing.muted(f"⚠ only {counted(each.pairs, 'pair')}")
        if len(each.forms) > 1:
            more = len(each.forms) - _FORMS
            forms = ", ".join(map(_form, each.forms[:_FORMS]))
            word += f'<div style="line-height:1.8">{forms} '
            word += (drawing.muted(f"and {more} more") if more > 0 else "") + "</div>"
        rows.append([word, bar(each.probability), f"{each.count:,.1f}", f"{each.pairs:,}"])
    table(["Translation", escape(entry.direction), "Count", "Pairs"], rows, text=[0])
    rest = len(entry.translations) - best
    if rest > 0:
        left = max(0, 1 - sum(each.probability for each in entry.translations[:best]))
        st.caption(f"{rest + entry.unlisted:,} other words share the remaining {left:.4f}.")
    elif not rows:
        st.caption("No training pair links it clearly to any word.")


def explain_columns(corpus: Corpus, side: Side) -> None:
    """A caption that explains the columns of `translations`."""
    mine, theirs = (literal(corpus.languages[each]) for each in (side, side.other))
    note = glosses.NOTE if is_axolotl(corpus) else ""
    glossary.caption(
        f"**t({theirs} | {mine})** is the [[translation probability]]: the chance that the {mine} "
        f"word is translated by that {theirs} word. **Count** is the [[expected count]]: how often "
        "the model linked the two in training. **Pairs** is the number of sentence pairs in which "
        f"it did. {note}"
    )


def translation_choice(view: LexiconView, entry: LexiconEntry) -> Translation:
    """The choice of the translation whose evidence is shown."""
    ranked = entry.translations
    labels = {
        place: f"{ranked[place].word} · {ranked[place].probability:.4f}"
        for place in range(len(ranked))
        if place < _LISTED or place == view.translation
    }
    return ranked[controls.select(view, "translation", "Translation", labels, width=190)]


def clues(lexicon: Lexicon, entry: LexiconEntry) -> None:
    """A few training pairs from which a person can work out what the word means."""
    st.caption("Work it out as the model has to: what do these pairs have in common?")
    rows = map(_sentences, lexicon.clues(entry))
    table([*map(escape, lexicon.corpus.languages)], rows, text=[0, 1], stacked=True)


def bar(probability: float) -> str:
    """HTML for a probability, over a bar of that length."""
    fill, edge = palette.tint(palette.ACCENT, 0.35), f"{probability:.1%}"
    rest = palette.tint(palette.NEUTRAL, 0.1)
    return (
        f'<div style="min-width:7em;padding:0 .3em;border-radius:.2em;background:linear-gradient('
        f'to right,{fill} {edge},{rest} {edge})">{probability:.4f}</div>'
    )


def evidence(
    lexicon: Lexicon, entry: LexiconEntry, translation: Translation, dialect: str | None, best: int
) -> None:
    """The `best` training pairs that link a word to one of its translations."""
    found = list(islice(lexicon.evidence(entry, translation, dialect), best))
    if not found:
        st.info(f"No training pair in {literal(dialect or 'the corpus')} links these two words.")
        return
    if translation.thin:
        st.warning(
            "Only one or two pairs show this, so it may be an accident.", icon=":material/warning:"
        )
    rows = []
    for each in found:
        origin = map(drawing.muted, each.pair.origin)
        source = f'<div style="width:13em;line-height:1.3">{"<br>".join(origin)}</div>'
        rows.append([*_sentences(each), source, f"{each.count:.2f}"])
    header = [*map(escape, lexicon.corpus.languages), "Source", "Count"]
    table(header, rows, text=[0, 1, 2], stacked=True)
    given = sum(each.count for each in found)
    st.caption(f"The whole count is {translation.count:.1f}. These pairs gave {given:.1f} of it.")


def _sentences(found: SupportingPair) -> list[str]:
    spans = [[Span(w.start, w.end, SIDE_COLOURS[s]) for w in found.marked[s]] for s in Side]
    return [drawing.prose(_excerpt(found.pair.text(side), spans[side])) for side in Side]


def _form(form: Form) -> str:
    """A form with its root marked, and no padding that would split the word."""
    start, end = form.root
    style = f"background:{palette.tint(palette.ACCENT)};color:inherit;padding:0;font-weight:600"
    root = f'<mark style="{style}">{escape(form.word[start:end])}</mark>'
    return escape(form.word[:start]) + root + escape(form.word[end:])


def _excerpt(text: str, spans: list[Span]) -> str:
    """A long sentence opens on the part round its first mark, and unfolds to the whole."""
    whole = marked(text, spans)
    if len(text) <= 2.5 * _CONTEXT or not spans:
        return whole
    start = text.rfind(" ", 0, max(0, spans[0].start - _CONTEXT)) + 1
    end = (text + " ").find(" ", min(len(text), spans[0].end + _CONTEXT))
    inside = [Span(s.start - start, s.end - start, s.colour) for s in spans if s.end <= end]
    part = marked(text[start:end], inside)
    if start > 0:
        part = f"… {part}"
    if end < len(text):
        part = f"{part} …"
    return f"{part}<details><summary>{drawing.muted('Whole text')}</summary>{whole}</details>"
