"""Corpus: check translated pairs, mine two lists for more, and make a dictionary."""

from pages.ui import controls, navigation
from pages.ui.corpus import checking, dictionary, mining
from pages.ui.corpus.views import CorpusToolsView
from pages.ui.text import stop_on_error

TOOLS = {"check": "Check pairs", "mine": "Mine two lists", "dictionary": "Dictionary"}

navigation.open_page(
    "Corpus",
    "Build a [[corpus]] in any two languages. Find the faulty pairs in one that you have, find new "
    "pairs in two loose texts, and turn the result into a dictionary.",
)
view = CorpusToolsView.read()

tool = controls.segments(view, "tool", "Tool", TOOLS, label_visibility="collapsed")
with stop_on_error():
    {"check": checking, "mine": mining, "dictionary": dictionary}[tool].draw(view)
