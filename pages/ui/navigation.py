"""The list of pages, and the call with which each of them opens."""

from dataclasses import dataclass
from pathlib import Path

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from . import glossary, guessing
from .widget_cleanup import forget_old_widgets

_HERE = Path(__file__).resolve().parent
_NAVIGATED = "navigation.done"
ICON = str(_HERE / "icon.svg")


@dataclass(frozen=True)
class MenuEntry:
    """A page. `name` is both its file's stem and its address."""

    name: str
    title: str
    icon: str

    @property
    def path(self) -> Path:
        """The page's file."""
        return _HERE.parent / f"{self.name}.py"

    def page(self) -> st.Page:
        """The page as Streamlit's menu and links take it."""
        return st.Page(
            self.path,
            title=self.title,
            icon=f":material/{self.icon}:",
            url_path=self.name,
            default=self.name == "home",
        )


SECTIONS = {
    "": [MenuEntry("home", "Home", "home"), MenuEntry("your_data", "Your data", "upload_file")],
    "Learn": [
        MenuEntry("lessons", "Lessons", "school"),
        MenuEntry("practice", "Practice", "trophy"),
    ],
    "Word problems": [
        MenuEntry("solver", "Solver", "calculate"),
        MenuEntry("weak_labels", "Weak labels", "alt_route"),
        MenuEntry("behaviour", "Behaviour", "science"),
    ],
    "MathQA": [
        MenuEntry("programs", "Programs", "account_tree"),
        MenuEntry("workbench", "Workbench", "construction"),
    ],
    "Translations": [
        MenuEntry("retrieval", "Retrieval", "compare_arrows"),
        MenuEntry("lexicon", "Lexicon", "dictionary"),
        MenuEntry("search", "Search", "search"),
        MenuEntry("align", "Align", "conversion_path"),
        MenuEntry("corpus", "Corpus", "library_add_check"),
    ],
    "Inspect": [
        MenuEntry("errors", "Errors", "troubleshoot"),
        MenuEntry("compare", "Compare", "balance"),
    ],
}
ENTRIES = {entry.name: entry for section in SECTIONS.values() for entry in section}


def current_page() -> st.Page:
    """Draw the menu and return the page that the visitor asked for."""
    st.session_state[_NAVIGATED] = True
    forget_old_widgets()
    st.logo(str(_HERE / "logo.svg"), icon_image=ICON, size="large")
    menu = {heading: [entry.page() for entry in section] for heading, section in SECTIONS.items()}
    return st.navigation(menu, expanded=True)


def open_page(title: str, summary: str = "") -> None:
    """Begin a page with its title and a sentence or two of Markdown on what it shows.

    The summary may mark terms of the glossary, as in `[[beam search]]`.

    This must be a page's first Streamlit call. A fresh server answers its first request for
    `/some_page` by running that file without `app.py`, and goes on doing so until `st.navigation`
    has run once. So a page that finds itself alone sets up the menu and starts again.
    """
    if _NAVIGATED not in st.session_state:
        current_page()
        st.rerun()
    product = "Show Your Work"
    st.set_page_config(page_title=title if title == product else f"{title} · {product}")
    st.title(title, anchor=False)
    glossary.add_style()
    if summary:
        glossary.markdown(summary, width=820)


def came_by_menu() -> bool:
    """Whether the address asks for nothing, and was not reached by Back or Forward."""
    is_bare = set(st.query_params) <= {guessing.PARAMETER}
    return is_bare and not getattr(get_script_run_ctx(), "is_history_navigation", False)


def link(name: str, label: str | None = None, **query: str | None) -> None:
    """A link to the page `name`, opened with `query` in its address. `label` is Markdown."""
    entry = ENTRIES[name]
    page = entry.page()
    given = {parameter: value for parameter, value in query.items() if value is not None}
    st.page_link(page, label=label or entry.title, icon=page.icon, query_params=given)
