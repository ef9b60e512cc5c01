"""The frame around every page: first requests, themes, and text that stays text."""

from urllib.parse import urlsplit

import pytest


def test_a_link_to_a_page_works_as_the_first_request(visit, fresh_server):
    tab = visit("lexicon", {"from": "class"}, server=fresh_server)
    assert tab.page.locator("h1").inner_text() == "Lexicon"
    assert "Nahuatl" in tab.page.get_by_test_id("stSidebarNav").inner_text()
    assert urlsplit(tab.page.url).path == "/lexicon"
    assert "from=class" in tab.page.url


@pytest.mark.parametrize(
    ("theme", "paper"), [("light", "rgb(253, 252, 249)"), ("dark", "rgb(20, 23, 31)")]
)
def test_home_is_themed_and_asks_no_other_host(visit, server, theme, paper):
    page = visit(theme=theme).page
    app = page.get_by_test_id("stApp")
    assert app.evaluate("app => getComputedStyle(app).backgroundColor") == paper
    fetched = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert [address for address in fetched if not address.startswith(server)] == []
