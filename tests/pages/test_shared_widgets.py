import gc
import tomllib
from pathlib import Path

from markdown_it import MarkdownIt
from streamlit.testing.v1 import AppTest

from core.charts import palette
from pages.ui.text import Span, literal, marked

TYPED = "1. Pay $5 or $x$ coins; 2*3*4 <b>now</b> [a](b) `c` _d_ &amp; \\ :smile:"
THEME = tomllib.loads((Path(__file__).parents[2] / ".streamlit/config.toml").read_text())["theme"]


def contrast(first, second):
    """The ratio that WCAG 2 defines."""

    def luminance(colour):
        channels = (byte / 255 for byte in bytes.fromhex(colour[1:]))
        r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b

    low, high = sorted(map(luminance, (first, second)))
    return (high + 0.05) / (low + 0.05)


def test_literal_markdown_is_one_run_of_the_same_text():
    _, inline, _ = MarkdownIt().parse(literal(TYPED))
    assert [(t.type, t.content.replace("\u2060", "")) for t in inline.children] == [("text", TYPED)]


def test_highlighting_neither_loses_text_nor_lets_it_become_markup():
    from xml.etree.ElementTree import fromstring

    spans = [Span(30, 40, tooltip='"<i>'), Span(7, 9), Span(35, 45), Span(36, 38)]
    html = fromstring(f"<p>{marked(TYPED, spans)}</p>")
    assert "".join(html.itertext()) == TYPED
    assert [(e.tag, e.text) for e in html] == [
        ("mark", t) for t in ("$5", TYPED[30:40], TYPED[40:45])
    ]


def test_the_theme_repeats_the_palette():
    assert (THEME["greenColor"], THEME["redColor"]) == (palette.RIGHT, palette.WRONG)
    assert tuple(THEME["chartCategoricalColors"]) == palette.SERIES


def test_text_and_marks_stand_out_on_both_themes():
    for mode in (THEME["light"], THEME["dark"]):
        paper = mode["backgroundColor"]
        inks = [colour for key, colour in mode.items() if key.lower().endswith("textcolor")]
        assert min(contrast(ink, paper) for ink in [*inks, mode["linkColor"]]) >= 4.5
        marks = (palette.RIGHT, palette.WRONG, palette.NEUTRAL, *palette.SERIES)
        assert min(contrast(mark, paper) for mark in marks) >= 3


def test_what_a_widget_held_is_freed_once_it_is_gone():
    def page():
        import weakref

        import streamlit as st

        from pages.ui.widget_cleanup import forget_old_widgets

        class Loaded:
            pass

        forget_old_widgets()
        made = st.session_state.setdefault("made", [])
        made.append(weakref.ref(loaded := Loaded()))
        st.button("Next", key=f"next.{len(made)}", on_click=print, args=[loaded])

    app = AppTest.from_function(page)
    for _ in range(5):
        app.run()
    gc.collect()
    assert [alive() is None for alive in app.session_state["made"]] == [True] * 3 + [False] * 2
