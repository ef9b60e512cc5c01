"""The Errors page by mouse: charts, the table, notes and downloads."""

import csv
from pathlib import Path

SAMPLE = Path(__file__).parents[1] / "formats" / "notes-1.json"


def click_row(tab, label):
    tab.page.locator(f'path[aria-label*="{label}"]').click()
    tab.page.wait_for_timeout(300)
    return tab.settle()


def open_downloads(tab):
    tab.page.get_by_role("button", name="Cases, worksheet or notes").click(delay=80)
    tab.page.get_by_role("dialog").wait_for()
    tab.settle()


def test_charts_narrow_the_table_and_the_address_restores_them(visit):
    tab = click_row(visit("errors", {"run": "small"}), "Cause: Outranked: wrong operation")
    tab.page.wait_for_url("**cause=wrong-operation*")
    click_row(tab, "Slice: 2 numbers").page.wait_for_url("**slice=size*")
    table = tab.page.get_by_test_id("stDataFrame")
    table.click(position={"x": 300, "y": 35 * 2.5})  # the second row's text
    tab.page.wait_for_url("**case=*")
    open_downloads(tab.settle())
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="as CSV").last.click()
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert {(row["cause"], row["size"]) for row in rows} == {("wrong-operation", "2 numbers")}
    assert tab.query["case"] == rows[1]["id"]

    again = visit("errors", tab.query)
    assert f"Case {rows[1]['id']} · 2 of {len(rows)}" in again.text
    click_row(again, "Cause: Outranked: wrong operation")
    again.page.wait_for_url(lambda url: "cause=" not in url)
    assert again.query["slice"] == "size:2 numbers"


def test_a_note_survives_a_reload_and_an_import(visit):
    tab = visit("errors", {"case": "change-10"})
    box = tab.page.get_by_role("textbox", name="Your note")
    box.fill("Mine: 2*3*4")
    box.blur()
    tab.page.get_by_text("Noted · 1").wait_for()
    tab.page.reload()
    tab.settle().page.get_by_role("button", name="Import notes").click()
    tab.page.locator("input[type=file]").set_input_files(SAMPLE)
    tab.page.get_by_text("1 merged with yours").wait_for()
    tab.settle()
    assert box.input_value().startswith("Mine: 2*3*4\n\nA model-written note.")


def test_the_filter_can_be_changed_after_a_visit_to_the_solver_which_binds_that_name(visit):
    tab = visit("errors", {"run": "tfidf"})
    tab.page.get_by_role("link", name="Open in the Solver").click()
    tab.page.wait_for_url("**/solver?*")
    tab.settle().page.get_by_role("link", name="Errors").first.click()
    tab.page.get_by_text("Try another decision rule").click()
    tab.settle().page.get_by_role("combobox", name="Filter").click()
    tab.page.get_by_role("option", name="integer").click()
    tab.page.get_by_text("Broken ·").wait_for()
    assert tab.settle().query["filter"] == "integer"


def test_a_worksheet_has_the_note_that_was_just_typed_and_the_changed_rule(visit):
    tab = visit("errors", {"case": "rate-01", "show": "all", "search": "rate-01", "beams": "1"})
    tab.page.get_by_role("textbox", name="Your note").fill("Typed last")
    open_downloads(tab)
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="as a worksheet").last.click()
    worksheet = download.value.path().read_text("utf-8")
    assert "Typed last" in worksheet and "beams=1" in worksheet
