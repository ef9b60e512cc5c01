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


def test_the_graph_is_saved_as_an_image(visit):
    tab = visit("workbench")
    tab.page.get_by_test_id("stMermaidChart").locator("img").hover()
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="Download as PNG").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")


def test_an_uploaded_file_is_solved_inspected_and_stepped_through(visit):
    kiln = "A potter buys a kiln for $840 and later sells it for $966. What is her gain percent?"
    entries = [{"question": kiln, "options": ["A)10", "B)15"], "correct": k} for k in "BA"]
    content = "\n".join([json.dumps(entries[0]), "{cut short", json.dumps(entries[1])]).encode()
    tab = visit("your_data", {"subject": "programs"})
    file = {"name": "quiz.jsonl", "mimeType": "application/json", "buffer": content}
    tab.page.locator("input[type=file]").set_input_files(file)
    tab.page.get_by_text("1 line skipped").wait_for()
    tab.settle().page.get_by_role("button", name="Solve them all").click()
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="answers.txt").click()
    assert download.value.path().read_text() == "b\n\nb\n"
    tab.page.get_by_role("link", name="Inspect the errors").click()
    tab.page.get_by_role("link", name="Open in Programs").click()
    tab.page.wait_for_url("**/programs?*problem=quiz-2*")
    assert "✗ wrong" in tab.settle().text
