"""Chart clicks, which only a real browser can make."""

from urllib.parse import parse_qs, urlsplit


def address(tab):
    return {name: value for name, (value,) in parse_qs(urlsplit(tab.page.url).query).items()}


def test_a_heatmap_cell_leads_to_the_lexicon_and_its_evidence(visit):
    tab = visit("retrieval", {"sentences": "Your own"})
    tab.page.locator(
        'path[aria-label*="Nahuatl: Noyollo"][aria-label*="Spanish: corazón"]'
    ).first.click()
    tab.page.get_by_role("link", name="Open corazón in the Lexicon").wait_for()
    assert address(tab.settle())["cell"] == "A_0_1" and "iolo" in tab.text
    tab.page.get_by_role("link", name="Open corazón in the Lexicon").click()
    tab.page.get_by_text("Watch classic learn it").wait_for()
    assert "The count of yollo" in tab.settle().text


def test_a_point_of_the_margin_plot_opens_its_query(visit):
    tab = visit("retrieval")
    tab.page.locator('path[aria-label*="result: Wrong"]').last.click()
    tab.page.get_by_text("The right candidate is number").wait_for()
    assert "query" in address(tab.settle())
    tab.page.get_by_text("Export alignments in Pharaoh form").click()
    tab.page.wait_for_function(  # a click during the opening animation can miss its button
        """() => [...document.querySelectorAll('details[open]')].some(details =>
            details.innerText.includes('Pharaoh') && !details.getAnimations().length
            && details.scrollHeight <= details.clientHeight + 1)"""
    )
    with tab.settle().page.expect_download() as download:
        tab.page.get_by_role("button", name="Intersection").click()
    assert download.value.path().read_text().count("\n") == 1000
