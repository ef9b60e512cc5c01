"""Files as their makers distribute them. The samples in `files/` are model-written."""

import bz2
import gzip
import io
import json
import pickle
import tarfile
import zipfile
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from core.data import files
from core.data.decimals import DecimalMarkError, read_numbers
from core.data.lines import read_lines
from core.data.pairs import read_pairs
from core.data.previews import preview
from core.data.tables import MissingColumnError, read_table
from core.errors import InputError
from core.storage import workspace
from core.stories.datasets.batches import read_questions

FILES = Path(__file__).with_name("files")
KILN = "A kiln holds 48 tiles. 19 are taken out. How many tiles are left?"
TRAY = "A tray holds 6 rolls. How many rolls are on 7 trays?"
CLEAN = [
    tuple(line.split("\t")) for line in (FILES / "pairs.tsv").read_text("utf-8").splitlines()[1:]
]


def upload(content, name="f"):
    return files.Upload(name, content.encode() if isinstance(content, str) else content)


def stories(source):
    return read_table(source, required=["question", "answer"], optional=["id"])


def texts(parallel):
    return [(pair.source, pair.target) for pair in parallel.pairs]


def parquet(**columns):
    pq.write_table(pa.table(columns), buffer := io.BytesIO())
    return upload(buffer.getvalue())


def zipped(*members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for member in members:
            archive.writestr(member, "<a/>")
    return buffer.getvalue()


def tarred():
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        archive.add(FILES / "pairs.tsv", "pairs.tsv")
    return buffer.getvalue()


@pytest.mark.parametrize("name", ["pairs.parquet", "pairs.tsv.gz", "memory.tmx"])
def test_other_formats_give_the_pairs_of_the_clean_file(name):
    parallel = read_pairs(FILES / name, columns=("english", "spanish"))
    assert (texts(parallel), parallel.report.skipped) == (CLEAN, ())


def test_any_format_and_aligned_files_may_be_packed_with_gzip():
    packed = gzip.compress((FILES / "memory.tmx").read_text("utf-8").encode("utf-16"))
    assert texts(read_pairs(upload(packed))) == CLEAN
    sides = (upload(gzip.compress("\n".join(side).encode())) for side in zip(*CLEAN, strict=True))
    assert texts(read_pairs(*sides)) == CLEAN


def test_tmx_puts_its_source_language_first_and_drops_formatting_codes():
    parallel = read_pairs(
        upload(
            '<tmx><header srclang="EN-US"/><body><tu><tuv lang="hch"><seg>ha</seg></tuv>'
            '<tuv lang="en-US"><seg><bpt i="1">{b}</bpt>cold<ept i="1">{/b}</ept> <hi>water</hi>'
            '</seg></tuv></tu><tu><tuv lang="en-US"><seg>fire</seg></tuv></tu></body></tmx>'
        )
    )
    assert (parallel.languages, texts(parallel)) == (("english", "hch"), [("cold water", "ha")])
    assert parallel.report.skipped == (files.Skipped(2, "its hch side is empty"),)


@pytest.mark.parametrize("name", ["mawps.json", "mgsm.tsv"])
def test_other_layouts_give_stories_with_answers(name):
    table = stories(FILES / name)
    assert table.column("question")[:2] == [KILN, TRAY]
    assert read_numbers(table, "answer")[:2] == [29, 42]


def test_parquet_cells_keep_their_values():
    assert stories(FILES / "stories.parquet").column("question")[:2] == [KILN, TRAY]
    table = stories(parquet(question=[b"a", None], answer=[Decimal("1.250"), None], x=[[1], []]))
    assert [list(row.cells.values()) for row in table.rows] == [
        ["a", "1.250", "[1]"],
        ["", "", "[]"],
    ]
    assert read_numbers(table, "answer", mark=",") == [1.25, None]


def test_xml_problems_are_records_with_their_attributes():
    first, second = stories(FILES / "asdiv.xml").rows
    assert f"{first['body']} {first['question']}" == KILN
    assert (second["id"], second["grade"], second["answer"]) == ("p-0002", "1", "42 (things)")


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        (f"{KILN},29\n{TRAY},42\n", ("question", "answer")),
        (f"Week 2\n{KILN};29\n{TRAY};42\n", ("question", "answer")),
        (f"{KILN}\t29\t\n{TRAY}\t42\t\n", ("question", "answer")),
        (f"q1\t{KILN}\nq2\t{TRAY}\n", ("id", "question")),
        (f"1,{KILN},29\n2,{TRAY},42\n", ("id", "question", "answer")),
    ],
)
def test_columns_without_a_header_are_named_by_what_they_hold(content, columns):
    table = read_table(upload(content), required=["question"])
    assert (table.columns, table.column("question")) == (columns, [KILN, TRAY])
    assert "no header" in table.report.notes[0]
    assert len(table.rows) + len(table.report.skipped) == content.count("\n")


def test_a_first_story_without_its_answer_is_no_title():
    assert stories(upload(f"{KILN}\t\n{TRAY}\t42\n{KILN}\t29\n")).column("answer") == [
        "",
        "42",
        "29",
    ]


def test_other_columns_without_a_header_are_not_guessed():
    with pytest.raises(MissingColumnError):
        stories(upload(f"{KILN}\t29\t30\n{TRAY}\t42\t41\n"))
    story = f"1,250 people live here. {TRAY}"
    with pytest.raises(MissingColumnError):
        read_table(upload(story, "f.csv"), required=["question"])


def test_mgsm_has_thousands_commas_unless_a_person_or_the_file_says_otherwise():
    table = stories(FILES / "mgsm.tsv")
    assert read_numbers(table, "answer") == [29, 42, 2125]
    assert "'2,125' was read as 2125" in table.report.notes[-1]
    assert read_numbers(table, "answer", mark=",")[-1] == 2.125
    assert read_numbers(stories(upload(f"{KILN}\t2,125\n{TRAY}\t0,5\n")), "answer") == [2.125, 0.5]
    with pytest.raises(DecimalMarkError):
        read_numbers(stories(upload(f"{KILN};2,125\n{TRAY};42\n")), "answer")


@pytest.mark.parametrize(
    ("content", "name", "called"),
    [
        ((FILES / "strings.po").read_bytes(), "f.txt", r"gettext catalogue \(\.po\)"),
        (b"%PDF-1.7\n%\xe2\xe3", "f", "a PDF"),
        (zipped("[Content_Types].xml", "word/document.xml"), "f", "a Word document"),
        (zipped("pairs.csv"), "f", "a zip archive"),
        (tarred(), "f.tar.gz", "a tar archive"),
        (bz2.compress(b"a,b\n"), "f", "bzip2"),
        (pickle.dumps([KILN], protocol=4), "f", "pickle"),
        (b"\x89PNG\r\n\x1a\n" + bytes(20), "f", "image/png"),
        ("<!DOCTYPE html>\n<html><p>a, b</p></html>", "f", "HTML"),
        ("1\n00:00:01,000 --> 00:00:02,000\nHello\n", "f", "subtitle"),
        (f"- question: {KILN}\n", "f.yaml", "YAML"),
        ('<?xml version="1.0"?>\n<xliff>\n<unit>a, b</unit>\n</xliff>', "f", "is XML"),
        (f"<quiz>\n<question><text>{KILN}</text></question>\n</quiz>", "f", "is XML"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "f", "is XML"),
        ((FILES / "memory.tmx").read_bytes()[:400], "f", "XML"),
        ((FILES / "pairs.tsv.gz").read_bytes()[:90], "f", "gzip file that is damaged"),
        ((FILES / "pairs.parquet").read_bytes()[:900], "f", "Parquet file"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_format_that_cannot_be_read_is_refused_by_its_name(content, name, called):
    readers = (
        stories,
        read_pairs,
        read_lines,
        lambda f: preview(f, ["question"], encoding="cp1252"),
    )
    for read in readers:
        with pytest.raises(InputError, match=called) as refusal:
            read(upload(content, name))
        assert "column called" not in str(refusal.value)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: upload(gzip.compress(b"a" * 200_000)), "100,000 bytes when unpacked"),
        (lambda: parquet(question=["a" * 1000] * 200), "100,000 bytes when unpacked"),
        (lambda: parquet(question=["a"] * 50_001), "50,000 rows"),
        (lambda: upload(f"<set>{'<a/>' * 300_000}</set>"), "300,000 XML elements"),
    ],
)
def test_limits_hold_after_unpacking(make, cause, monkeypatch):
    monkeypatch.setitem(files.SHARED_LIMITS, "bytes when unpacked", 100_000)
    with workspace.using(workspace.of_visitor("ann")), pytest.raises(InputError, match=cause):
        stories(make())


@pytest.mark.parametrize(
    ("name", "note"),
    [("tatoeba-attribution.txt", "'column_3' was left aside"), ("anki-export.txt", "markup was")],
)
def test_credits_and_markup_are_left_out_with_a_note(name, note):
    parallel = read_pairs(FILES / name)
    assert (texts(parallel), parallel.report.skipped) == (CLEAN, ())
    assert note in parallel.report.notes[-1]


@pytest.mark.parametrize(
    "layout",
    [
        "{}\t{}\tCC-BY 2.0 (France) Attribution: tatoeba.org #{k}\tchecked by user {k}",
        "eng\tspa\t{}\t{}",
        "{k}\t{}\t9{k}\t{}",
    ],
)
def test_each_layout_of_tatoeba_gives_its_pairs(layout):
    lines = [layout.format(*pair, k=k) for k, pair in enumerate(CLEAN)]
    assert texts(read_pairs(upload("\n".join(lines), "spa.txt"))) == CLEAN


def test_three_columns_of_sentences_without_a_header_are_refused_as_that():
    lines = [f"{source}\t{target}\tSatz Nummer {k}." for k, (source, target) in enumerate(CLEAN)]
    with pytest.raises(MissingColumnError, match="3 columns of text and no header"):
        read_pairs(upload("\n".join(lines)))


@pytest.mark.parametrize(
    "record",
    [
        {"original_text": KILN, "ans": 29},
        {"question": KILN, "final_ans": r"29 \text{ tiles}"},
        {"question": KILN, "answer": "29  (tiles)"},
        {"problem": KILN, "solution": r"It is $\boxed{29}$."},
        {"question": KILN, "answer": None, "answer_number": 29},
        {"context": KILN[:40], "question": KILN[41:], "answer": 29},
        {"context": "clay", "question": KILN, "answer": 29},
        {
            "question": KILN.replace("48", "N_0").replace("19", "NUM_1"),
            "numbers": ["48", "19"],
            "answer": 29,
        },
    ],
)
def test_the_records_of_well_known_sets_give_their_story(record):
    [row] = read_questions(upload(json.dumps([record])), answers=True).rows
    assert (row.text, row.answer) == (KILN, 29)


@pytest.mark.parametrize("title", ["Year 4 homework: word problems", "Maths", "Do all 3 of them."])
def test_a_numbered_worksheet_gives_its_questions_whole(title):
    text = (
        f"{title}\nName: ____  Date: ____\n\n1. {KILN}\nAnswer: ____\n"
        "2. A tray holds 6 rolls.\n   How many rolls are\n   on 7 trays?\n\n"
        "3) Add 2, 3 and 4.\nPart B\n\nWhat is 5 and 6?\n"
    )
    table = read_table(upload(text, "sheet.txt"), required=["question"])
    questions = [f"1. {KILN}", f"2. {TRAY}", "3) Add 2, 3 and 4.", "What is 5 and 6?"]
    assert table.column("question") == questions
    assert [each.line for each in table.report.skipped if "no part" in each.reason] == [1, 2, 5, 11]
    assert "several lines (first on line 6" in table.report.notes[-1]


def test_the_decks_and_tags_of_anki_are_no_languages():
    content = "#separator:tab\n#deck column:1\n#tags column:4\nVerbs\t{{c1::to go}}\tir\teasy\n"
    (pair,) = read_pairs(upload(content)).pairs
    assert (pair.line, pair.source, pair.target) == (4, "to go", "ir")


def test_the_separator_that_anki_names_is_used():
    content = "#separator:tab\na&nbsp;b\tc\nd&nbsp;e\tf\ng&nbsp;h\n"
    assert texts(read_pairs(upload(content))) == [("a b", "c"), ("d e", "f")]


def test_moses_escapes_are_decoded_and_no_token_moves():
    parallel = read_pairs(FILES / "moses-escaped.txt")
    assert parallel.sources[2:] == ['il dit " oui " .', "l' eau de l' école ."]
    assert "first on line 1; 4 in all" in parallel.report.notes[0]
    assert texts(read_pairs(upload("a @-@ b &#124; ||| &lt;b&gt;"))) == [("a - b |", "<b>")]


@pytest.mark.parametrize("text", ["s<um>ulat", "<a> and <i>", "3 < 4 > 2", "R&D; AT&T", "a&copy"])
def test_text_that_only_looks_like_markup_stays(text):
    parallel = read_pairs(upload(f"{text} ||| b"))
    assert (parallel.sources, parallel.report.notes) == ([text], ())


def test_a_range_of_verses_is_joined():
    parallel = read_pairs(FILES / "verses.en", FILES / "verses.es")
    joined = tuple(" ".join(side) for side in zip(*CLEAN[:2], strict=True))
    assert texts(parallel) == [joined, CLEAN[2], *CLEAN[4:]]
    assert [each.line for each in parallel.report.skipped] == [2, 4]
    assert "joined to line 1" in parallel.report.skipped[0].reason


def test_verses_join_no_pair_across_a_gap_and_a_bible_may_end_early():
    left, right = "a\n<range>\n<range>\nd\n<range>\nf\n\n", "1\n2\n<range>\n\n5\n6\n7\n"
    parallel = read_pairs(upload(left), upload(right))
    assert texts(parallel) == [("a", "1 2"), ("f", "6")]
    assert [each.line for each in parallel.report.skipped] == [2, 3, 4, 5, 7]


def test_speech_in_the_first_row_merges_no_rows():
    parallel = read_pairs(FILES / "speech-first-row.tsv")
    assert parallel.sources[:2] == ['"The oven is hot.', 'Do not touch it."']
    assert texts(parallel)[2:] == CLEAN[:4]


def test_a_short_first_row_is_a_pair_unless_a_person_says_otherwise():
    parallel = read_pairs(FILES / "short-first-row.tsv")
    assert (len(parallel.pairs), parallel.targets[0]) == (3, "Hola")
    assert "(Hello, Hola) was read as a pair" in parallel.report.notes[-1]
    assert read_pairs(FILES / "short-first-row.tsv", header=True).languages == ("hello", "hola")
    assert len(read_pairs(FILES / "pairs.tsv", header=False).pairs) == 7


@pytest.mark.parametrize(
    ("first", "is_header"),
    [
        *(
            (first, True)
            for first in (
                "Swiss German,Canadian French",
                "SWISS GERMAN,CANADIAN FRENCH",
                "Tetelcingo Nahuatl,Andean Spanish",
                "Ikoots,Español",
                "hch,es",
                "lang1,lang2",
            )
        ),
        *((first, False) for first in ("Good morning,Buenos días", "I speak French,Hablo francés")),
    ],
)
def test_a_first_row_that_names_languages_is_a_header(first, is_header):
    parallel = read_pairs(upload(f"{first}\n{','.join(CLEAN[0])}\n"))
    assert len(parallel.pairs) == (1 if is_header else 2)


@pytest.mark.parametrize(
    ("name", "read", "called"),
    [("memory.tmx", stories, "is a TMX"), ("asdiv.xml", read_pairs, "is XML with word problems")],
)
def test_xml_of_the_other_subject_is_refused_by_its_name(name, read, called):
    with pytest.raises(InputError, match=called) as refusal:
        read(FILES / name)
    assert "column" not in str(refusal.value)
