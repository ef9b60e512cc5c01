"""The frame around every page: first requests, themes, and text that stays text."""

from urllib.parse import urlsplit

import pytest

from core import glossary
from pages.ui.navigation import ENTRIES

# Tables that are wider than their place, labels that end in "…", and controls beyond the window.
CUT_OFF = """() => [...document.querySelectorAll('[data-testid=stMain] *')].filter(each => {
    if (!each.checkVisibility() || each.closest('svg, [data-testid=stDataFrame]')) return false;
    if (each.matches('table')) return each.offsetWidth > each.parentElement.clientWidth + 1;
    if (each.matches('button, textarea, [role=tab]'))
        return !each.closest('[data-testid=stElementToolbar]')
            && each.getBoundingClientRect().right > innerWidth;
    return !each.matches('input') && getComputedStyle(each).textOverflow == 'ellipsis'
        && each.scrollWidth > each.clientWidth + 1;
}).map(each => each.textContent.slice(0, 60))"""


@pytest.mark.parametrize(
    ("theme", "paper"), [("light", "rgb(253, 252, 249)"), ("dark", "rgb(20, 23, 31)")]
)
def test_home_is_themed_and_asks_no_other_host(visit, server, theme, paper):
    page = visit(theme=theme).page
    app = page.get_by_test_id("stApp")
    assert app.evaluate("app => getComputedStyle(app).backgroundColor") == paper
    fetched = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert [address for address in fetched if not address.startswith(server)] == []


@pytest.mark.parametrize("name", [name for name in ENTRIES if name != "home"])
def test_every_page_answers_a_first_request_and_fits_a_phone(visit, fresh_server, name):
    page = visit(name, {"from": "class"}, server=fresh_server, width=390).page
    assert page.locator("h1").inner_text() == ENTRIES[name].title
    assert urlsplit(page.url).path == f"/{name}"
    assert "from=class" in page.url
    assert page.get_by_test_id("stSidebarNavLink").count() == len(ENTRIES)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    assert page.evaluate(CUT_OFF) == []


def test_a_term_explains_itself_when_it_is_tapped(visit):
    term = visit(width=390).page.locator(".term").first
    explanation = "term => getComputedStyle(term, '::after').content"
    assert term.evaluate(explanation) == "none"
    term.click()
    assert glossary.meaning("language model") in term.evaluate(explanation)


def test_guess_first_follows_the_visitor_from_the_tour_to_the_rescue(visit):
    tab = visit(query={"guess": "true"})
    tab.page.get_by_role("link", name="Try it").first.click()
    reveal = tab.page.get_by_role("button", name="Reveal")
    reveal.wait_for()
    assert "moved it down" not in tab.settle().text
    assert "guess=true" in tab.page.url
    reveal.click()
    tab.page.get_by_text("The verifier moved it down").first.wait_for()


def test_a_visitor_behind_a_proxy_is_in_public_mode_and_keeps_their_own_notes(
    visit, chromium, server
):
    def arrive():
        page = chromium.new_page(extra_http_headers={"X-Forwarded-For": "192.0.2.7"})
        page.goto(f"{server}/errors?case=rate-06")
        page.get_by_text("A shared app.").wait_for()
        return page, page.get_by_role("textbox", name="Your note")

    assert "A shared app" not in visit().page.get_by_test_id("stSidebar").inner_text()
    page, note = arrive()
    note.fill("Only mine")
    note.blur()
    page.get_by_text("Noted · 1").wait_for()
    page.wait_for_function("document.cookie.includes('showwork_visitor')")
    page.reload()
    page.get_by_text("Noted · 1").wait_for()
    page.wait_for_function("box => box.value == 'Only mine'", arg=note.element_handle())
    other, others_note = arrive()
    other.get_by_role("button", name="Cases, worksheet or notes").click()
    other.get_by_text("Export notes (0)").wait_for()
    assert others_note.input_value() == ""
    page.close()
    other.close()
