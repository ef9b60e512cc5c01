"""Weak labels: the equations that an answer allows, for one story and for a data set."""

from pages.ui import controls, navigation, text
from pages.ui.stories import labels
from pages.ui.stories.views import WeakLabelsView

navigation.open_page(
    "Weak labels",
    "A model needs equations to learn from, but a training story often has only its answer. So we "
    "try every short equation, and keep those that reach the answer: the [[weak labels|weak "
    "label]]. Usually only one of them describes the story. The others are [[spurious]], right by "
    "accident.",
)
view = WeakLabelsView.read()

scope, tab = controls.tabs(view, "scope", ["One story", "A data set"])
with tab, text.stop_on_error():
    if scope == "One story":
        labels.of_story(view)
    else:
        labels.of_set(view)
