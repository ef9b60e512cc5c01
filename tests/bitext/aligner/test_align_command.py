"""`align --model hmm`, with gold links and with files as people have them."""

import os
import re
from pathlib import Path

import pytest

from core.bitext import Pair
from core.bitext.aligner import blocks, gold
from core.bitext.aligner.links import LinkRule
from core.cli.alignment import RULES


@pytest.fixture(scope="module")
def rows(invented, roots):
    """(invented, English, the true links), each sentence with a full stop."""
    found = []
    for pair in invented.pairs[:80]:
        english = pair.translation.split()
        links = " ".join(f"{j + 1}-{j}" for j in range(len(english) + 1))
        found.append(
            (" ".join(["in", *map(roots.get, english), "."]), f"{pair.translation} .", links)
        )
    return found


@pytest.fixture
def align(showwork):
    return lambda *arguments: showwork("align", *arguments, "--model", "hmm")


def lines(rows, form):
    return "".join(form.format(*row) + "\n" for row in rows)


def test_every_form_of_file_gives_the_true_links_with_the_stops(rows, write, align):
    forms = [
        [write("bars.txt", lines(rows, "{0} ||| {1}"))],
        [write("windows.txt", "\ufeff" + lines(rows, "{0}|||  {1}\r"))],
        [write("with-gold.tsv", lines(rows, "{0}\t{1}\t{2}"))],
        [write("a.txt", lines(rows, "{0}")), write("b.txt", lines(rows, "{1}"))],
        [write("turned.csv", "spanish,nahuatl\n" + lines(rows, "{0},{1}"))],
    ]
    for files in forms:
        assert align(*files, "--links", "intersection").out == lines(rows, "{2}")


@pytest.mark.parametrize("form", ["{0} ||| {1}", "{0}\t{1}"])
def test_an_empty_row_keeps_its_line(form, rows, write, align):
    text = lines([rows[0], ("", "moon")], form) + "\n" + lines(rows[1:], form)
    result = align(write("pairs.txt", text), "--links", "intersection")
    assert result.out.split("\n")[:4] == [rows[0][2], "", "", rows[1][2]]
    assert "line 2: skipped" in result.err


def test_two_files_may_end_in_a_pair_with_one_side_empty(rows, write, align):
    last = [*rows, ("in obzanu .", "")]
    result = align(write("a.txt", lines(last, "{0}")), write("b.txt", lines(last, "{1}")))
    assert result.out.count("\n") == len(last) and result.out.endswith("\n\n")
    lost = lines([*rows[:3], *rows[4:], ("", "")], "{1}")
    assert "line 4" in align(write("a.txt", lines(rows, "{0}")), write("b.txt", lost)).err


def test_a_pair_that_is_too_long_is_reported_by_line(rows, write, align, monkeypatch):
    monkeypatch.setattr(blocks, "MOST_CELLS", 100)
    long = "mikalu " * 11, "water " * 11
    result = align(write("pairs.txt", lines([long, *rows], "{0} ||| {1}")))
    assert result.out.startswith("\n") and result.out.count("\n") == len(rows) + 1
    assert "line 1: no links, as the pair is too long" in result.err
    assert align(write("one.txt", lines([long], "{0} ||| {1}"))).code == 2


def test_it_learns_from_train_too(rows, write, align):
    pair = write("one.txt", "in mikalu burgat parvik . ||| water house .\n")
    more = write("more.txt", lines(rows, "{0} ||| {1}"))
    assert align(pair, "--train", more, "--links", "intersection").out == "1-0 3-1 4-2\n"
    assert align(pair, "--links", "intersection").out != "1-0 3-1 4-2\n"


def test_each_rule_is_offered_and_they_nest(write, align):
    assert list(RULES) == list(LinkRule)
    pairs = write("pairs.txt", "a b c ||| x\na ||| x y z\nb c ||| y z\na b ||| x y\n")
    found = {}
    for rule in RULES:
        output = align(pairs, "--links", rule).out.splitlines()
        found[rule] = {(n, link) for n, line in enumerate(output) for link in line.split()}
    assert found["intersection"] == found["forward"] & found["reverse"]
    assert found["union"] == found["forward"] | found["reverse"]
    assert found["intersection"] <= found["grow-diag-final-and"] <= found["union"]


def test_the_error_rate_counts_sure_and_possible_links():
    scores = gold.LinkScores.of(
        [({(0, 0), (1, 2), (3, 3)}, gold.GoldLinks.parse(Pair("", ""), "0-0 1-1 1?2 2p2"))]
    )
    assert (scores.precision, scores.recall) == (2 / 3, 1 / 2)
    assert scores.error_rate == pytest.approx(1 - (1 + 2) / (3 + 2))


def test_gold_is_matched_by_line_or_by_its_sentences(rows, write, align):
    asked = write("pairs.txt", lines(rows, "{0} ||| {1}")), "--links", "intersection", "--gold"
    by_line = align(*asked, write("gold.txt", lines(rows[:5], "{2}")))
    assert "precision 1.0000, recall 1.0000, AER 0.0000 on 5 pairs" in by_line.err
    by_text = align(*asked, write("gold.tsv", lines(rows[:-8:-1], "{0}\t{1}\t{2}")))
    assert "AER 0.0000 on 7 pairs" in by_text.err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0-0 1:1\n", "line 1: '1:1' is not a link"),
        ("0-0\n0-0\n0-0\n", "3 lines of links, for only 2 pairs"),
        ("1-1 2-2\n1-1 2-2\n", "from 0"),
        ("e f\tg h\t0-0\n", "No pair of gold.txt"),
    ],
)
def test_wrong_gold_is_refused_with_the_cause(text, cause, write, align):
    pairs = write("pairs.txt", "a b ||| x y\nb a ||| y x\n")
    result = align(pairs, "--gold", write("gold.txt", text))
    assert (result.code, result.out) == (2, "") and cause in result.err


@pytest.mark.datasets("alignment/xl-wa-hu-test.tsv")
@pytest.mark.parametrize(("language", "most"), [("es", 0.16), ("hu", 0.31), ("ru", 0.195)])
def test_the_error_rate_on_xl_wa(language, most, write, align):
    folder = Path(os.environ["SHOWWORK_DATA"], "alignment")
    parts = [folder / f"xl-wa-{language}-{part}.tsv" for part in ("test", "dev", "train")]
    whole = write("all.tsv", "".join(part.read_text(encoding="utf-8") for part in parts))
    result = align(whole, "--gold", parts[0])
    assert float(re.search(r"AER ([\d.]+)", result.err)[1]) <= most


def test_gold_may_be_cut_differently_turned_round_or_saved_as_csv(write):
    pairs = [Pair("¿mikalu, parvik?", "water, house?")]
    files = [
        write("cut.tsv", "¿ mikalu , parvik ?\twater , house ?\t1-0 2-3 3-2 4-1\n"),
        write("turned.txt", "water, house? ||| ¿mikalu, parvik? ||| 0-0 1-1\n"),
        write("saved.csv", 'a,b,links\n"¿mikalu, parvik?","water, house?",0-0 1-1\n'),
    ]
    for file in files:
        assert gold.read_gold(file, pairs)[0][0].counted_in(pairs[0]).sure == {(0, 0), (1, 1)}
