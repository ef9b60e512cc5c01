"""A newcomer enters a practice contest."""


def test_a_downloaded_sample_is_handed_in_and_leads_to_its_errors(visit, tmp_path):
    tab = visit("practice", {"contest": "nahuatl"})
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="sample_submission.csv").click()
    download.value.save_as(tmp_path / "first try.csv")
    tab.page.locator("input[type=file]").set_input_files(tmp_path / "first try.csv")
    tab.page.get_by_role("button", name="Keep it, and see its errors").click()
    tab.page.wait_for_url("**/errors?*")
    assert tab.settle().query == {"subject": "bitext", "set": "test", "run": "first-try"}
