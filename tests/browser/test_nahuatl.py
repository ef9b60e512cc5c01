"""Chart clicks, which only a real browser can make."""

import re
from urllib.parse import parse_qs, urlsplit


def address(tab):
    return {name: value for name, (value,) in parse_qs(urlsplit(tab.page.url).query).items()}


def test_a_heatmap_cell_leads_to_the_lexicon_and_its_evidence(visit):
    tab = visit("retrieval", {"sentences": "own"})
    tab.page.locator(
        'path[aria-label*="Nahuatl: Noyollo"][aria-label*="Spanish: corazón"]'
    ).first.click()
    tab.page.get_by_role("link", name="Open corazón in the Lexicon").wait_for()
    assert address(tab.settle())["cell"] == "A_0_1" and "iolo" in tab.text
    tab.page.get_by_role("link", name="Open corazón in the Lexicon").click()
    tab.page.get_by_text("Watch EM learn it").wait_for()
    assert "The root yollo is written" in tab.settle().text
    tab.page.get_by_role("tab", name="Watch EM learn it").click()
    tab.page.get_by_text("▶ Play").wait_for()
    tab.page.locator(".updatemenu-button").click()
    tab.page.get_by_text(re.compile("EM round [0-7]")).wait_for()
    tab.page.get_by_text("EM round 8").wait_for()


def test_a_point_of_the_margin_plot_opens_its_query(visit):
    tab = visit("retrieval")
    heatmap = tab.page.get_by_test_id("stVegaLiteChart").bounding_box()
    assert heatmap["y"] + heatmap["height"] < tab.page.viewport_size["height"]
    tab.page.get_by_role("tab", name="Weights and margins").click()
    wrong = tab.page.locator(".scatterlayer .trace").nth(1).locator("path.point").last
    wrong.hover(force=True)  # Plotly listens on a layer above the points
    tab.page.locator(".hovertext").wait_for()
    wrong.click(force=True)
    tab.page.get_by_text("The right candidate is number").wait_for()
    assert "query" in address(tab.settle())
    tab.page.get_by_role("tab", name="Export").click()
    with tab.settle().page.expect_download() as download:
        tab.page.get_by_role("button", name="Intersection").click()
    header, *rows = download.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert header == "nahuatl\tspanish\tlinks" and len(rows) == 1000


def test_uploaded_pairs_are_trained_on_and_looked_up(visit):
    words = dict(
        zip(
            ["дом", "вода", "река", "хлеб", "ночь", "конь", "поле", "луна"],
            ["house", "water", "river", "bread", "night", "horse", "field", "moon"],
            strict=True,
        )
    )
    rows = [f"{a} и {b} ||| {words[a]} and {words[b]}\n" for a in words for b in words if a != b]
    tab = visit("your_data", {"subject": "bitext"})
    file = {"name": "russian.txt", "mimeType": "text/plain", "buffer": "".join(rows).encode()}
    tab.page.locator("input[type=file]").set_input_files(file)
    tab.page.get_by_text("Pairs: 56.").wait_for()
    tab.settle().page.get_by_role("textbox", name="Query language").fill("Russian")
    tab.page.keyboard.press("Enter")
    tab.settle().page.get_by_role("button", name="Train").click()
    links = tab.page.get_by_test_id("stMain").get_by_role("link", name="Lexicon")
    links.nth(1).wait_for()
    tab.settle()
    links.first.click()
    tab.page.get_by_text("Watch EM learn it").wait_for()
    assert address(tab.settle())["model"].startswith("russian-")
    assert "t(Russian | Target)" in tab.text and "Axolotl" not in tab.text


def test_a_click_on_a_cell_or_on_two_words_corrects_a_link(visit):
    tab = visit("align")
    tab.page.locator('.editable td[data-link="0-0"]').click()
    tab.page.get_by_text("8 right").wait_for()
    for side in (1, 0):
        tab.settle().page.locator(f'.editable .word[data-side="{side}"][data-place="1"]').click()
    tab.page.get_by_text("7 right").wait_for()
    with tab.settle().page.expect_download() as download:
        tab.page.get_by_role("button", name="Corrections as gold").click()
    _, row = download.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert row.split("\t")[2].startswith("2-2 3-3 ")
    tab.page.get_by_role("button", name="Undo my correction").click()
    tab.page.get_by_text("9 right").wait_for()
