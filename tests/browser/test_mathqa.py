import json


def test_a_click_on_a_row_opens_that_program(visit):
    tab = visit("programs", {"model": "seq2prog"})
    tab.page.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 35 * 3 + 18})
    assert "Program 3" in tab.settle().text
    assert "rank=3" in tab.page.url
    tab.page.get_by_text("Edit this program in the Workbench").click()
    assert "Your program" in tab.settle().text
    assert "steps=" in tab.page.url


def test_work_is_exported_and_imported(visit, tmp_path):
    steps = "add(n0,n2)|multiply(n1,const_0_2778)|divide(#0,#1)"
    tab = visit("workbench", {"problem": "examples-0", "steps": steps})
    tab.page.get_by_role("button", name="Submit program").click()
    tab.settle().page.get_by_text("Review and files").first.click()
    with tab.settle().page.expect_download() as download:
        tab.page.get_by_role("button", name="Export all").click()
    download.value.save_as(file := tmp_path / "work.json")
    assert json.loads(file.read_bytes())[0]["linear_formula"] == steps + "|"

    other = visit("workbench", {"mode": "review"})
    other.page.locator("input[type=file]").set_input_files(file)
    other.page.get_by_text("awaiting votes: 1").wait_for()
    assert "The sum of 45 and 225" in other.settle().text
