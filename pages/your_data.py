"""Your data: upload a file, solve it or train on it, and keep what comes of it."""

from importlib import import_module
from importlib.util import find_spec

from core import subjects
from core.errors import ShowWorkError
from pages.ui import controls, navigation, text
from pages.ui.your_data import artefacts, jobs
from pages.ui.your_data.views import YourDataView

# A subject has a tab if it has a module that draws one. What it stores is listed either way.
TABS = {
    name: registration.data_title
    for name, registration in subjects.REGISTRY.items()
    if find_spec(f"pages.ui.your_data.{name}")
}
TABS["outside"] = "Your model's answers"
TABS["saved"] = "Saved"

navigation.open_page(
    "Your data",
    "Bring a contest's files, a worksheet, or translated sentences in any language. Solve them, "
    "train a model on them, and download the results. Or bring the answers of your own model, to "
    "see where it fails. All that you keep is under **Saved**.",
)
view = YourDataView.read()

tab = controls.segments(view, "subject", "Kind of data", TABS, label_visibility="collapsed")
if tab == "saved":
    artefacts.draw()
else:
    try:
        import_module(f"pages.ui.your_data.{tab}").draw(view)
    except ShowWorkError as error:  # the jobs below must stay within reach
        text.show_error(error)
    jobs.panel(view, tab)
