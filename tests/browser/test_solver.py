def test_a_typed_story_is_solved_and_questioned(visit, flan_t5):
    tab = visit("solver")
    page = tab.page
    story = "Lena had 23 <b>pens</b> and lost 8. How many are left?"
    page.get_by_role("textbox", name="Word problem").fill(story)
    page.get_by_role("button", name="Solve").click()
    assert "23 − 8 = 15" in tab.settle().text
    assert "<b>pens</b>" in tab.text
    assert "story=Lena" in page.url

    page.get_by_role("textbox", name="Your equation").fill("23 * 8")
    page.keyboard.press("Enter")
    assert "If your equation is right" in tab.settle().text

    for name, words in (("Search tree", "beam 1, allowed"), ("Attention", "Symbol written")):
        page.get_by_role("tab", name=name).click()
        tab.settle().page.get_by_test_id("stVegaLiteChart").get_by_text(words).first.wait_for()
