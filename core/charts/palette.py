"""One meaning for each colour, on every page.

Hues follow Okabe and Ito's set for colour-blind readers. All are of middle lightness, so that they
read on the light and on the dark theme and no chart needs to know which is showing.
Colour is never the only signal: put a word or a mark beside it.

`.streamlit/config.toml` repeats these values, so `:green[…]` is `RIGHT`, `:red[…]` is `WRONG`, and
a chart that names no colours takes `SERIES` or the sequential scale of the theme in force.
"""

RIGHT = "#009E73"
"""A right answer. A candidate that was only chosen is not green, since it may be wrong."""

WRONG = "#D55E00"
"""A wrong answer, or a candidate that was dropped."""

NEUTRAL = "#868B98"
"""Context: neither right nor wrong, pruned, unseen."""

ACCENT = "#5468E0"
"""What the reader or a rule selected, or the only series of a chart."""

SERIES = (ACCENT, "#BD8200", "#CC6BA3", "#2896D0", "#8E5BB5", "#8F7A4F")
"""Things that are merely different: signals, models, the numbers of a story."""


def series(index: int) -> str:
    """The colour of the `index`-th thing in a series; colours repeat after the last."""
    return SERIES[index % len(SERIES)]


def tint(colour: str, opacity: float = 0.2) -> str:
    """`colour` as a translucent wash, over which the theme's own text stays readable."""
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red}, {green}, {blue}, {opacity:g})"
