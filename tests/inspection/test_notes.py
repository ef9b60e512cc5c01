import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as some

from core.errors import InputError
from core.storage import notes, workspace
from core.storage.notes import CaseKey, Note, NotesImport

SAMPLE = Path(__file__).parents[1] / "formats" / "notes-1.json"
HERE, THERE = CaseKey("stories", "examples", "change-10"), CaseKey("bitext", "test", "7")
NOTES = some.builds(Note.tidy, some.lists(some.text("ab ")), some.text("ab \n"))


def test_a_file_of_format_1_opens():
    found = notes.read(SAMPLE.read_bytes(), SAMPLE.name)
    text = "A model-written note.\n“Late” is read as taking away."
    assert found == {HERE: Note(("for class", "añadir"), text)}
    assert json.loads(notes.write(found)) == json.loads(SAMPLE.read_bytes())


def test_notes_are_kept_for_their_owner_until_they_are_emptied(cache, tmp_path):
    notes.put(HERE, Note(("a",), "mine"))
    with workspace.using(workspace.of_visitor("another")):
        assert notes.load() == {}
    assert notes.load() == {HERE: Note(("a",), "mine")}
    notes.put(HERE, Note())
    assert notes.load() == {}


def test_an_import_merges(cache):
    notes.put(HERE, Note(("a",), "mine"))
    incoming = {HERE: Note(("b", "a"), "theirs"), THERE: Note((), "new")}
    assert notes.merge(incoming) == NotesImport(added=1, merged=1, unchanged=0)
    assert notes.merge(incoming) == NotesImport(added=0, merged=0, unchanged=2)
    assert notes.load() == {HERE: Note(("a", "b"), "mine\n\ntheirs"), THERE: Note((), "new")}


@given(NOTES, NOTES)
def test_merging_loses_nothing_and_repeats_nothing(mine, theirs):
    both = mine.merged(theirs)
    assert mine.text in both.text and theirs.text in both.text
    assert set(both.tags) == {*mine.tags, *theirs.tags}
    assert both.merged(theirs) == both.merged(mine) == both


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:50], "cut short"),
        (lambda text: "[" * 100_000, "not JSON"),
        (lambda text: "[]", "not a notes file"),
        (lambda text: text.replace('version": 1', 'version": 2'), "has format 2"),
        (lambda text: text.replace('"change-10"', "10"), "Note 1 of"),
        (lambda text: text + " " * notes.MAX_BYTES, "larger than 5 MB"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(change, message):
    with pytest.raises(InputError, match=message):
        notes.read(change(SAMPLE.read_text("utf-8")).encode(), "notes.json")


def test_notes_that_could_not_be_imported_again_are_not_saved(cache):
    notes.put(HERE, Note((), "mine"))
    with pytest.raises(InputError, match="Not saved"):
        notes.put(THERE, Note((), "a" * notes.MAX_BYTES))
    assert notes.load() == {HERE: Note((), "mine")}
