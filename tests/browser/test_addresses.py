"""On every page, the view agrees with its address after a control, a link, the menu and Back.

Each control is changed in turn, from the foot of the page upwards, and what each address showed is
noted. Then a link and the menu are followed, and Back leads through all of it again. On the way,
the longest address is reloaded, which shows it to a session that knows nothing else.
"""

import re
from urllib.parse import urlencode

import pytest

from benchmarks.serving import DRAWN
from pages.ui.navigation import ENTRIES

LENA = "Lena had 23 marbles, lost 8 and found 2. How many does she have now?"
OPENINGS = {
    "solver": {"story": LENA, "solver_model": "tfidf", "n0": "30", "look": "Search tree"},
    "weak_labels": {"solver_model": "tfidf"},
    "behaviour": {"solver_model": "tfidf"},
    "programs": {"model": "seq2prog"},
    "retrieval": {"model": "classic"},
    "search": {"model": "classic"},
    "errors": {"rule": "open"},
}
TYPED = {  # by key; any other box gets a number
    "story": "Omar had 40 stamps and lost 6. How many are left?",
    "labelled": "Omar had 40 stamps and lost 6. How many are left?",
    "equation": "n0 - n1",
    "word": "casa",
    "text": "el agua",
    "search": "how",
    "find": "the",
}
# These come last and in this order, so that a T5 is chosen only where its run is recorded.
T5 = re.compile("^(base|small)")
LAST = ["example", "solver_model", "scope"]
KINDS = "stSelectbox stMultiSelect stButtonGroup stCheckbox stSlider stTextInput stTextArea stTabs"
CONTROLS = ", ".join(f"[data-testid=stMain] [data-testid={kind}]" for kind in KINDS.split())
# The key of each control, without the parts that change with its options and its value.
KEYS = """controls => controls.map(control => control.checkVisibility()
    ? (control.closest('[class*=st-key-]')?.className.match(/st-key-(\\S+)/)[1] ?? '')
        .replace(/-renewed-\\d+$/, '').replace(/-+\\d{5,}$/, '')
    : '')"""
# A person's name, their notes and the form for a new job are not part of the view.
NOT_IN_THE_ADDRESS = ("workbench-name", "notes-", "yours-")
SHOWN = """() => {
    const all = selector => [...document.querySelectorAll(`[data-testid=stMain] :is(${selector})`)]
        .filter(each => each.checkVisibility() && !each.closest('[data-testid$=Chart]'));
    const texts = '[data-testid=stHtml], [data-testid=stMetricValue], p, h1, h2, h3';
    const chosen = '[aria-checked=true], [aria-pressed=true], [role=tab][aria-selected=true]';
    return [
        ...all(`${texts}, ${chosen}`).map(each => each.textContent),
        ...all('input, textarea').map(box => box.type == 'checkbox' ? box.checked : box.value),
    ];
}"""


@pytest.fixture(scope="module")
def context(new_visitor):
    """One visitor for all pages, whose browser fetches the app's scripts once."""
    with new_visitor() as visitor:
        yield visitor


@pytest.fixture
def page(context):
    with context.new_page() as tab:
        yield tab


def shown(page):
    """The page's words and the values of its controls, once they hold still."""
    before = None
    while True:
        page.wait_for_function(DRAWN, polling=50)
        now = page.evaluate(SHOWN)
        if now == before:
            assert page.get_by_test_id("stException").all_inner_texts() == []
            return now
        before = now
        page.wait_for_timeout(150)


def assert_shows(page, expected):
    for _ in range(20):  # the redraw may not have started yet
        if shown(page) == expected:
            return
    assert shown(page) == expected, page.url


def choose_another_option(page, control):
    options = page.get_by_role("option", selected=False)
    option = options.filter(has_not_text="Select all").filter(has_not_text=T5).first
    control.scroll_into_view_if_needed()
    for _ in range(5):  # a chart that is still being drawn can scroll the page and close the list
        control.get_by_role("combobox").click()
        page.wait_for_timeout(400)
        if option.is_visible():
            break
    option.click()


def change(page, control, key):
    """Give a control another value, as a person would."""
    kind = control.get_attribute("data-testid")
    if kind in ("stTextInput", "stTextArea"):
        box = control.get_by_role("textbox")
        box.fill(TYPED.get(key, "12"))
        box.blur()
    elif kind == "stSlider":
        slider = control.get_by_role("slider")
        slider.press("ArrowRight" if float(slider.input_value()) == 0 else "ArrowLeft")
    elif kind == "stCheckbox":
        control.locator("label").first.click()
    elif kind == "stTabs":
        control.get_by_role("tab", selected=False).first.click()
    elif kind == "stButtonGroup":
        control.get_by_role("radio", checked=False).first.click()
    else:
        choose_another_option(page, control)
        if kind == "stMultiSelect":  # its list stays open; in a select box, Escape is a new choice
            page.keyboard.press("Escape")


@pytest.mark.parametrize("name", ENTRIES)
def test_the_view_agrees_with_its_address(page, server, name):
    address = "" if name == "home" else name
    page.goto(f"{server}/{address}?{urlencode(OPENINGS.get(name, {}))}".removesuffix("?"))
    history = [(page.url, shown(page))]

    def note_the_next_address():
        page.wait_for_url(lambda url: url != history[-1][0], wait_until="commit")
        now = shown(page)
        history.append((page.url, now))

    controls, changed = page.locator(CONTROLS), {""}
    while True:
        keys = controls.evaluate_all(KEYS)
        waiting = [key for key in reversed(keys) if key not in changed | set(LAST)]
        waiting += [key for key in LAST if key in keys and key not in changed]
        waiting = [key for key in waiting if not key.startswith(NOT_IN_THE_ADDRESS)]
        if not waiting:
            break
        change(page, controls.nth(keys.index(waiting[0])), waiting[0])
        changed.add(waiting[0])
        note_the_next_address()
    assert len(history) > 1 or name == "home"

    links = page.get_by_test_id("stMain").get_by_test_id("stPageLink-NavLink")
    if links.count():
        links.first.click()
        note_the_next_address()
    menu = page.get_by_test_id("stSidebarNav")
    for title in ("Compare" if name == "home" else "Home", ENTRIES[name].title):
        menu.get_by_role("link", name=title).click()
        note_the_next_address()
    assert "?" not in page.url
    if name in ("solver", "workbench"):  # the menu leaves nothing of a correction or a draft
        page.reload()
        assert_shows(page, history[-1][1])

    longest = max((url for url, _ in history), key=len)
    for url, expected in reversed(history[:-1]):
        page.go_back(wait_until="commit")
        assert page.url == url
        assert_shows(page, expected)
        if url == longest:
            page.reload()
            assert_shows(page, expected)
        assert page.url == url
