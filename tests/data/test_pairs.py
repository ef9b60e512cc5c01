import json

import pytest

from core.data.lines import read_lines
from core.data.pairs import read_pairs
from core.errors import InputError

PAIRS = [
    ("in atl", "el agua"),
    ("nan", "aquí"),
    (
        "niquitta in huey calli ipan tepetl ihuan miec cuahuitl",
        "veo la casa grande en el cerro, y muchos árboles",
    ),
    ("amo", "no"),
    ("in cihuatl quichihua tlaxcalli", "la mujer hace tortillas de maíz"),
    ("quema", "sí"),
]
LEFT, RIGHT = (list(side) for side in zip(*PAIRS, strict=True))


def file(lines, name="f.txt"):
    return name, ("\n".join(lines) + "\n").encode()


FORMS = {
    "table": ["nahuatl,spanish", *(f'{a},"{b}"' for a, b in PAIRS)],
    "unquoted table": ["nahuatl,spanish", *(f"{a},{b}" for a, b in PAIRS)],
    "turned table": ["id;Español;Náhuatl;note", *(f"1;{b};{a};x" for a, b in PAIRS)],
    "other names": ["otomi\tfrench", *(f"{a}\t{b}" for a, b in PAIRS)],
    "one known name": [";spanish;otomi", *(f"{i};{b};{a}" for i, (a, b) in enumerate(PAIRS))],
    "source and target": ["Target\tSource", *(f"{b}\t{a}" for a, b in PAIRS)],
    "no header": [f"{a}\t{b}" for a, b in PAIRS],
    "no header, commas": [f'{a},"{b}"' for a, b in PAIRS],
    "no header, a gap": ["\t".join(PAIRS[0]), "", *(f"{a}\t{b}" for a, b in PAIRS[1:])],
    "bars": [f"{a} ||| {b}" for a, b in PAIRS],
    "tight bars": [f"{a}||| {b}" for a, b in PAIRS],
    "bars with a header": ["spanish ||| nahuatl", *(f"{b}|||{a}" for a, b in PAIRS)],
    "translations": [json.dumps({"translation": {"es": b, "nah": a}}) for a, b in PAIRS],
    "json lists": [json.dumps(PAIRS)],
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_pairs(form):
    pairs = read_pairs(file(FORMS[form]))
    assert (pairs.sources, pairs.targets) == (LEFT, RIGHT)


def test_a_table_keeps_its_own_language_names_and_says_how_it_was_read():
    pairs = read_pairs(file(FORMS["other names"]))
    assert pairs.languages == ("otomi", "french")
    assert "'otomi'" in pairs.report.messages()[0]


def test_three_columns_of_text_need_names():
    table = file(["a,b,c", "one,two,three"])
    with pytest.raises(InputError, match="no column called 'nahuatl' or 'spanish'"):
        read_pairs(table)
    assert read_pairs(table, columns=("C", "a")).sources == ["three"]


def test_incomplete_pairs_are_reported_by_line():
    pairs = read_pairs(file(["a ||| b", "c |||", "no bars", "d ||| e ||| f", "", "g ||| h"]))
    assert [(p.line, p.source) for p in pairs.pairs] == [(1, "a"), (6, "g")]
    assert [each.line for each in pairs.report.skipped] == [2, 3, 4, 5]
    assert pairs.report.messages(1) == [
        "f.txt, line 2: skipped, its spanish side is empty.",
        "f.txt: 3 more skipped.",
    ]


def test_aligned_files_skip_a_pair_with_one_empty_side():
    pairs = read_pairs(file(LEFT), file([*RIGHT[:2], "", *RIGHT[3:], "", ""], "es.txt"))
    assert list(zip(pairs.sources, pairs.targets, strict=True)) == PAIRS[:2] + PAIRS[3:]
    assert [(s.line, s.reason) for s in pairs.report.skipped] == [(3, "in es.txt it is empty")]


@pytest.mark.parametrize(
    ("left", "right", "message"),
    [
        (LEFT, [*RIGHT[:2], "", *RIGHT[2:]], "has 6 lines and es has 7.*line 3"),
        (LEFT, RIGHT[:2] + RIGHT[3:], "has 6 lines and es has 5.*line 3"),
        (LEFT, RIGHT[:5], "has 6 lines and es has 5.*line 6"),
        (["", *LEFT], [*RIGHT[:5], "", *RIGHT[5:]], "has 7 lines and es has 7.*line 1"),
    ],
)
def test_files_out_of_step_are_refused_with_the_place(left, right, message):
    with pytest.raises(InputError, match=message):
        read_pairs(file(left), file(right, "es"))


def test_lines_keep_their_index():
    lines = read_lines(("f", "\ufeff\r\na\rb\r\n \r\nc\u2028d \r\n\r\n".encode()))
    assert lines.texts == ("", "a\rb", "", "c\u2028d")
    assert [each.line for each in lines.report.skipped] == [1, 3]


def test_a_stray_bar_is_removed_and_noted():
    read = read_pairs(("p.txt", b"in atl ||| el agua\nin calli |||| la casa\na | b ||| c |\n"))
    assert (read.sources[2], read.targets) == ("a | b", ["el agua", "la casa", "c"])
    assert "first on line 2; 2 in all" in read.report.notes[0]


def test_files_without_a_whole_pair_are_refused_with_the_cause():
    with pytest.raises(InputError, match=r"Line 1 was skipped: .*over the limit"):
        read_pairs(file(["atl " * 30_000], "a.txt"), file(["agua"], "b.txt"))
