"""Parallel text as people distribute it. The files are model-written."""

from pathlib import Path

import pytest

from core import bitext
from core.bitext import Corpus, Side
from core.bitext.corpus.files import table_corpus
from core.bitext.datasets import elotl
from core.bitext.tokens import letter_signs
from core.data.files import Upload
from core.data.tables import read_table

FILES = Path(__file__).parent / "files"
SHARED = Path(__file__).parents[1] / "data" / "files"
TRAINED = "--train", SHARED / "pairs.tsv"


def test_a_script_without_spaces_gets_a_warning_and_the_same_with_spaces_does_not(write):
    _, report = bitext.read_corpus(FILES / "thai-unspaced.csv")
    assert "the Thai side is written without spaces" in report.notes[-1]
    for text in (
        "แมว กิน ต้นไม้ เล็ก ||| cat eats tree small",
        "我喝水也吃饭然后回家去睡觉 ||| I drink",
    ):
        assert bitext.read_corpus(write("pairs.txt", text))[1].notes == ()


def test_sides_that_are_exchanged_are_said_to_be(showwork, write):
    clean = write("clean.tsv", "english\tspanish\nThe green gate.\tLa puerta es verde.\n")
    swapped = showwork("align", FILES / "swapped.tsv", *TRAINED)
    assert swapped.out == showwork("align", clean, *TRAINED).out != "\n"
    (said,) = [line for line in swapped.err.splitlines() if line.startswith("swapped.tsv")]
    assert "exchanged, so that English comes first" in said


@pytest.mark.parametrize(("flags", "lines"), [([], 3), (["--no-header"], 3), (["--header"], 2)])
def test_a_flag_settles_whether_the_first_row_is_a_pair(flags, lines, showwork):
    aligned = showwork("align", SHARED / "short-first-row.tsv", *TRAINED, *flags)
    assert aligned.out.count("\n") == lines and ("not as headings" in aligned.err) == (not flags)


def test_columns_chosen_by_hand_are_read_as_any_pairs_are():
    text = b"source,target,dialect\n<b>atl</b>,water &amp; ice,North\ncalli,,South\ntetl,stone,\n"
    file = Upload("notes.csv", text)
    corpus, report = table_corpus(read_table(file, required=()), file)
    read = [(pair.query, pair.translation, pair.dialect) for pair in corpus.pairs]
    assert read == [("atl", "water & ice", "North"), ("tetl", "stone", "Not stated")]
    assert [each.line for each in report.skipped] == [3] and "markup" in report.notes[-1]


@pytest.mark.parametrize(
    ("command", "text", "cause"),
    [
        (["retrieve", "--queries"], "nahuatl,spanish_0,spanish_1\n,a,b\n?,c,d\n", "has any words"),
        (
            ["retrieve", "--queries"],
            "nahuatl,spanish_0,spanish_1\natl,,\n,c,d\n",
            "a candidate with",
        ),
        (["align"], "вода ||| 水\nдом ||| 家\n", "none has a known word"),
    ],
)
def test_a_command_with_no_result_in_any_row_exits_with_the_cause(
    command, text, cause, showwork, write
):
    result = showwork(*command, write("rows.csv", text), *TRAINED)
    assert (result.code, result.out) == (2, "") and cause in result.err.splitlines()[-1]


@pytest.mark.parametrize("kind", ["classic", "subword"])
def test_a_sign_that_a_corpus_uses_as_a_letter_is_one(kind, showwork, cache):
    trained = showwork("train", kind, "--pairs", FILES / "plus-vowel.txt", "--name", "mine")
    assert "'+' mostly stands inside Source words" in trained.err
    model = bitext.load("mine")
    assert bitext.Lexicon(model).look_up("tree").translations[0].word == "k+ye"
    ranking = bitext.rank(model, "T+ri pa", ["tree+big", "child big"])
    assert [word.text for word in ranking.words] == ["T+ri", "pa"] and ranking.winner.index == 1
    gap = bitext.gap(model, ranking, 1, 0)
    assert sum(part.value for part in gap.by_word) == pytest.approx(gap.total, abs=1e-4)
    assert len(model.scorer.content_words("tree+big", Side.CANDIDATE)) == 2


@pytest.mark.parametrize("kind", ["classic", "subword"])
def test_a_model_that_was_stored_without_signs_keeps_its_tokens(kind, cache, monkeypatch):
    with monkeypatch.context() as patch:  # as the first release trained it
        patch.setattr(Corpus, "with_letter_signs", lambda corpus: corpus)
        bitext.save(bitext.train(kind, bitext.read_corpus(FILES / "plus-vowel.txt")[0]), "old")
    words = bitext.load("old").scorer.content_words("k+ye", Side.QUERY)
    assert [word.text for word in words] == ["k", "ye"]


@pytest.mark.parametrize(
    ("texts", "signs"),
    [
        (["a:tl ka:n", "to:ka: in", "tetl"], ":"),
        (["2+2 is 4", "a + b", "C++ code"], ""),
        (["well-known e.g. and/or"] * 3, ""),
        (["Who?Me", "Why?No", "So?", "Yes?", "Now?"], ""),
        (["你好!我是", "再见!朋友"], ""),
        (["ann@example.org", "bo@example.org", *["no address"] * 60], ""),
    ],
)
def test_punctuation_and_arithmetic_are_not_taken_for_letters(texts, signs):
    assert letter_signs(texts) == signs


def test_the_corpora_that_come_with_the_project_have_no_such_sign():
    for corpus in (elotl.axolotl().training, *map(elotl.other, elotl.OTHERS)):
        assert corpus.with_letter_signs() is corpus
