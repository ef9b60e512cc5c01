"""Tables whose columns a person has to name."""

import pytest

from core.data.files import Upload
from core.data.previews import preview, relabel
from core.errors import InputError

ROWS = "Add 3 and 4.;7\nAdd 1 and 2.;3\n"


def seen(text, **options):
    return preview(Upload("a.csv", text.encode()), ["question"], ["answer"], **options)


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("Aufgabe;Lösung\n", ("aufgabe", "lösung")),
        ("Klasse 4\n\nAufgabe;Lösung\n", ("aufgabe", "lösung")),
        ("question;Question\n", ("question", "question_again")),
    ],
)
def test_unknown_columns_are_shown_and_can_be_named(header, columns):
    found = seen(header + ROWS)
    assert (found.table.columns, found.found) == (columns, {})
    table = relabel(found.table, dict(zip(("question", "answer"), columns, strict=True)))
    assert table.column("question") == ["Add 3 and 4.", "Add 1 and 2."]
    assert table.column("answer") == ["7", "3"]


def test_columns_without_a_header_are_recognised_and_can_be_named():
    assert seen(ROWS).found == {"question": "question", "answer": "answer"}
    found = seen(ROWS, header=False)
    assert (found.table.columns, found.found) == (("column_1", "column_2"), {})
    table = relabel(found.table, {"question": "column_1", "answer": "column_2"})
    assert table.column("question") == ["Add 3 and 4.", "Add 1 and 2."]
    assert table.column("answer") == ["7", "3"]


def test_a_person_overrules_the_reader():
    found = seen("answer;question\n" + ROWS)
    assert found.found == {"question": "question", "answer": "answer"}
    swapped = relabel(found.table, {"question": "answer", "answer": "question"})
    assert swapped.column("answer") == ["7", "3"]
    assert relabel(found.table, {"question": "answer", "answer": None}).columns == ("question",)
    assert len(seen("answer;question\n" + ROWS, header=False).table.rows) == 3
    with pytest.raises(InputError, match="two purposes"):
        relabel(found.table, {"question": "answer", "answer": "answer"})


def test_a_bad_row_keeps_the_id_that_is_chosen_later():
    table = seen("Nr;Text\n1;Add 3 and 4.\n2;a;b\n3;Add 1 and 2.\n").table
    assert relabel(table, {"question": "text", "id": "nr"}).column("id") == ["1", "2", "3"]
