"""The Compare and Behaviour pages: chart clicks, row clicks and files."""


def click(tab, mark):
    """Click where a mark is drawn, whatever lies on top of it."""
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    tab.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def click_second_row(tab):
    tab.page.get_by_test_id("stDataFrame").first.click(position={"x": 200, "y": 88})
    tab.page.wait_for_url("**/*case=*")


def test_from_the_four_way_table_and_a_slice_to_a_case(visit):
    tab = visit("compare", {"part": "slices"})
    click(tab, tab.page.locator('path[aria-label*="Slice: Operation: division"]'))
    tab.page.wait_for_url("**/*slice=*")
    assert tab.settle().query == {"slice": "operation:division"}
    click(tab, tab.page.locator('text[aria-label*="Only flan-t5-base right"]').first)
    tab.page.wait_for_url("**/*show=first*")
    click_second_row(tab.settle())
    assert f"Case {tab.settle().query['case']}" in tab.text and "✗ wrong" in tab.text


def test_the_template_is_filled_in_loaded_and_compared(visit):
    tab = visit("compare")
    tab.page.get_by_text("Load a run made elsewhere").click()
    with tab.settle().page.expect_download() as download:
        tab.page.get_by_role("button", name="Template with").click()
    content = download.value.path().read_bytes().replace(b"change-01,,", b"change-01,73,")
    file = {"name": "My run.csv", "mimeType": "text/csv", "buffer": content + b"stray,1,,\n"}
    tab.page.locator("input[type=file]").set_input_files(file)
    tab.page.get_by_text("stray (line 152)").wait_for()
    tab.settle().page.get_by_role("button", name="Keep and compare").click()
    tab.page.get_by_text("base is better than my-run").wait_for()
    tab.settle().page.get_by_role("button", name="Delete this run").click()
    tab.page.get_by_role("button", name="Delete it").click()
    tab.page.get_by_text("base is better than flan-t5-small").wait_for()


def test_a_bar_of_the_behaviour_chart_opens_its_stories(visit):
    tab = visit("behaviour")
    bar = 'path[aria-label*="Remove the question"][aria-label*="model: tfidf"]'
    click(tab, tab.page.locator(bar).first)
    tab.page.get_by_text("With TF-IDF, the answer survived").wait_for()
    click_second_row(tab.settle())
    query = tab.settle().query
    assert (query["change"], query["solver_model"]) == ("no-question", "tfidf")
    assert f"Story {query['case']}" in visit("behaviour", query).text
