"""The dictionary, and its two kinds of file."""

import csv
import io

import openpyxl
import pytest

from core.bitext import Corpus, Pair, Side
from core.bitext.building import dictionary, exports
from core.data.exports import to_xlsx
from core.errors import InputError


@pytest.fixture(scope="module")
def made(invented):
    return dictionary.build(invented)


def test_every_entry_is_true_and_has_its_example(made, roots):
    assert {entry.words[1] for entry in made.entries} == set(roots)
    for entry in made.entries:
        form, english = entry.words
        assert roots[english] in form and 2 <= entry.pairs <= entry.links <= min(entry.occurrences)
        assert [made.in_example(entry, side)[0].text for side in Side] == [form, english]


def test_counts_are_those_of_the_corpus(made, invented):
    best = made.listed(Side.CANDIDATE, "WATER")[0]
    having = [pair for pair in invented.pairs if best.words[0] in pair.query.split()]
    assert best.words[1] == "water" and best.pairs == len(having) and best.share(Side.QUERY) == 1


def test_repeats_and_copies_are_no_evidence(invented):
    odd = [Pair("zuzu", "unicorn")] * 5 + [Pair(f"london {k}", f"london {k}") for k in range(5)]
    made = dictionary.build(invented.with_pairs([*odd, *invented.pairs]))
    assert made.listed(Side.CANDIDATE, "unicorn") == made.listed(Side.QUERY, "london") == []


def test_a_corpus_with_too_little_evidence_says_so():
    made = dictionary.build(Corpus([Pair("uno", "one")]))
    assert "No entry" in made.summary and not list(exports.dictionary_table(made, Side.QUERY)[1])


def test_the_command_writes_csv_and_a_workbook(showwork, write, invented, tmp_path):
    file = write(
        "pairs.txt", "\n" + "".join(f"{p.query} ||| {p.translation}\n" for p in invented.pairs)
    )
    header, *rows = csv.reader(io.StringIO(showwork("corpus", "dictionary", file, "--reverse").out))
    assert header[:4] == ["target", "source", "count", "pairs"] and rows[0][0] == "bread"
    line = int(rows[0][-1].removeprefix("pairs.txt, line "))
    assert file.read_text().split("\n")[line - 1] == f"{rows[0][7]} ||| {rows[0][6]}"

    showwork("corpus", "dictionary", file, "--out", tmp_path / "words.xlsx")
    book = openpyxl.load_workbook(tmp_path / "words.xlsx")
    assert book.sheetnames == ["From Source", "From Target"]
    first = [cell.value for cell in book["From Target"][2]]
    assert first[:3] == [*rows[0][:2], int(rows[0][2])]


def test_text_stays_text_in_a_workbook():
    content = to_xlsx({"a/b [c]": (["word", "count"], [["=1+1", 2], ["bell\x07", 0.5]])})
    (sheet,) = openpyxl.load_workbook(io.BytesIO(content))
    assert [(cell.value, cell.data_type) for cell in sheet[2]] == [("=1+1", "s"), (2, "n")]
    assert sheet["A3"].value.strip() == "bell"


def test_a_corpus_of_copies_is_refused_for_that_reason():
    with pytest.raises(InputError, match="same text on both sides"):
        dictionary.build(Corpus([Pair("uno dos", "UNO DOS")]))
