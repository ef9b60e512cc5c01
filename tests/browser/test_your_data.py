"""From an upload to a submission, and a model out of the app and into it again."""

import re

import pytest

from core.storage import store

WORKSHEET = (
    "Aufgabe;Lösung\nBo has 9 hats and loses 2. How many are left?;7\n<b>x</b> 2*3*4;viele\n"
)


def upload(tab, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    tab.page.locator("input[type=file]").first.set_input_files(file)


def choose(tab, label, option):
    box = tab.page.get_by_role("combobox", name=label, exact=True)
    box.scroll_into_view_if_needed()  # scrolling closes an open list
    tab.settle()
    box.click()
    tab.page.get_by_role("option", name=option, exact=True).click()
    tab.settle()


def press(tab, label):
    tab.page.get_by_role("button").filter(has_text=re.compile(f"{label}$")).first.click()


def download(tab, label):
    with tab.page.expect_download() as waiting:
        press(tab, label)
    return waiting.value.path().read_bytes()


@pytest.fixture
def own_server(cache, request):
    return request.getfixturevalue("fresh_server")


def test_a_worksheet_is_solved_across_a_reload(visit, own_server):
    tab = visit("your_data", server=own_server)
    upload(tab, "blatt.csv", WORKSHEET.encode("cp1252"))
    tab.page.get_by_text("Say which column is the").wait_for()
    choose(tab, "Question", "aufgabe")
    choose(tab, "Answer", "lösung")
    assert "<b>x</b> 2*3*4" in tab.text
    assert "3,\"its answer 'viele' is not" in download(tab, "Download the report").decode()
    choose(tab, "Model", "TF-IDF · tfidf")
    press(tab, "Solve")
    tab.page.get_by_text("Solve blatt with tfidf").first.wait_for()
    tab.page.reload()
    assert download(tab, "submission.csv").startswith(b"ID,answer\n0,7\n1,")
    tab.page.get_by_role("link", name="Inspect the errors").click()
    tab.page.wait_for_url("**/errors?*set=blatt*")
    assert "not here" not in tab.settle().text


@pytest.fixture
def public(monkeypatch):
    monkeypatch.setenv("SHOWWORK_PUBLIC", "1")


def test_a_visitor_trains_and_passes_the_model_to_another(public, visit, own_server):
    ann = visit("your_data", server=own_server)
    assert "is 2,000 stories" in ann.text
    press(ann, "Train")
    ann.page.get_by_text("sample-tfidf has learnt").wait_for()
    ann.page.get_by_text("flan-t5-small").click()
    assert "Fine-tuning a T5 is off" in ann.settle().text
    ann.page.get_by_test_id("stButtonGroup").get_by_text("Saved").click()
    model = download(ann.settle(), "Download")

    bo = visit("your_data", {"subject": "saved"}, server=own_server)
    assert "Nothing is saved yet" in bo.text
    upload(bo, "m.showwork", model)
    press(bo, "Load it")
    bo.page.get_by_text("Loaded sample-tfidf").wait_for()
    press(ann, "Delete")
    press(ann, "Delete it")
    ann.page.get_by_role("heading", name="Recorded runs").wait_for(state="detached")
    bo.page.goto(f"{own_server}/solver?solver_model=sample-tfidf")
    assert "sample-tfidf" in bo.settle().text
    assert not store.exists("stories/sample-tfidf")


def test_on_a_phone_a_saved_models_buttons_stay_together(visit, own_server):
    tab = visit("your_data", server=own_server, width=390)
    press(tab, "Train")
    tab.page.get_by_text("sample-tfidf has learnt").wait_for()
    tab.page.get_by_test_id("stButtonGroup").get_by_text("Saved").click()
    tab.settle().page.set_viewport_size({"width": 430, "height": 900})  # room for one beside it
    row = tab.settle().page.locator("[class*=st-key-own-]").first
    saving = row.get_by_role("button", name="Download").bounding_box()
    deleting = row.get_by_role("button", name="Delete").bounding_box()
    assert saving["y"] == deleting["y"]
