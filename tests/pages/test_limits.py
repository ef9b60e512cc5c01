"""Every text box states its limit, refuses more, and cuts nothing."""

import gzip
import re

import pytest

from core.data.files import Upload
from core.storage import notes
from tests.pages.driving import control

pytestmark = pytest.mark.usefixtures("no_datasets")

BOXES = [
    ("solver", {"solver_model": "tfidf"}, ["Word problem", "Read “", "Your equation"]),
    ("lessons", {"step": "labels"}, ["Story", "Its answer", "Your answer"]),
    ("weak_labels", {}, ["Word problem", "Its answer"]),
    ("behaviour", {"view": "story"}, ["Word problem"]),
    ("programs", {}, ["Search by words"]),
    ("workbench", {"problem": "typed"}, ["Your problem", "Options", "Correct", "Your name"]),
    ("retrieval", {"sentences": "own", "model": "classic"}, ["Nahuatl", "Spanish"]),
    ("lexicon", {}, ["Word"]),
    ("search", {"model": "classic"}, ["Sentence"]),
    ("errors", {}, ["Search", "Your note"]),
    ("compare", {}, ["Search"]),
    ("your_data", {}, ["Name of this set", "Name of the new model"]),
    ("your_data", {"subject": "bitext"}, ["Query language", "Other language", "Name of this"]),
]


def boxes(app, label=""):
    return [box for box in (*app.text_input, *app.text_area) if box.label.startswith(label)]


@pytest.mark.parametrize(("page", "query", "labels"), BOXES, ids=[page for page, _, _ in BOXES])
def test_a_text_that_is_too_long_is_refused_and_stays_in_its_box(run_page, page, query, labels):
    app = run_page(page, **query)
    assert all(box.label.startswith(tuple(labels)) for box in boxes(app))
    for label in labels:
        box = boxes(app, label)[0]
        usual, limit = box.value, re.search(r"Up to ([\d,]+) characters", box.help)[1]
        too_long = "a" * (int(limit.replace(",", "")) + 1)
        box.set_value(too_long).run()
        assert not app.exception and limit in app.error[0].value
        assert boxes(app.run(), label)[0].value == too_long
        assert not boxes(app, label)[0].set_value(usual).run().error


def test_a_note_that_is_too_long_leaves_the_saved_one(run_page):
    app = control(run_page("errors"), "Your note").set_value("short").run()
    control(app, "Your note").set_value("a" * 20_001).run()
    assert [note.text for note in notes.load().values()] == ["short"]


def test_compressed_uploads_weigh_more_than_their_size_in_plain_text():
    packed = gzip.compress(b"question\n" + b"Add 1 and 2.\n" * 100)
    plain = Upload("a.csv", b"a" * len(packed)).megabytes_when_read
    for content in (packed, b"PAR1".ljust(len(packed)), b"PK\x03\x04".ljust(len(packed))):
        assert Upload("a.csv", content).megabytes_when_read == pytest.approx(5 * plain)
