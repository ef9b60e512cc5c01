"""Weak labels: the equations that an answer allows, for one story and for a data set."""

from pages.ui import controls, navigation, text
from pages.ui.stories import labels
from pages.ui.stories.views import WeakLabelsView

navigation.open_page(
    "Weak labels",
    "Training stories often come with an answer and no equation. So we try every short equation "
    "and keep those that reach the answer. Only one tells the story; the others are *spurious*, "
    "right by coincidence.",
)
view = WeakLabelsView.read()

scope, tab = controls.tabs(view, "scope", ["One story", "A data set"])
with tab, text.stop_on_error():
    if scope == "One story":
        labels.of_story(view)
    else:
        labels.of_set(view)
