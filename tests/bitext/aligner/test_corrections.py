"""Corrections: how they are stored, which pairs they apply to, and how they steer training."""

import shutil

import numpy as np
import pytest

from core import bitext
from core.bitext import Corpus, Pair, Side
from core.bitext.aligner.gold import GoldLinks
from core.bitext.aligner.links import LinkRule
from core.bitext.aligner.pharaoh import Recount, between_spaces
from core.bitext.aligner.rows import read_in_order
from core.bitext.correcting import corpora, corrections, example
from core.bitext.datasets import own_sets
from core.errors import InputError
from core.storage import store

pytestmark = pytest.mark.usefixtures("cache")

PAIRS = "aa bb ||| xx yy\naa bb cc ||| xx yy zz\n"
CROSSED = GoldLinks.parse(Pair("aa bb", "xx yy"), "0-1 1-0")


def test_a_link_between_commas_does_not_link_the_words_that_they_touch():
    pair = Pair("calli, atl .", "casa y agua, sí.")
    words = ["calli", ",", "atl", "."], ["casa", "y", "agua", ",", "sí", "."]
    there = Recount(pair, words, between_spaces(pair))
    assert there.links({(0, 0), (1, 3), (2, 2), (3, 5)}) == {(0, 0), (1, 2), (2, 3)}
    assert Recount(pair, between_spaces(pair), words).links({(0, 2)}) == {(0, 2)}


def test_clicks_add_and_remove_links_and_undoing_removes_the_correction():
    pair = Pair("aa bb", "xx yy")
    for link in [(0, 1), (0, 0), (1, 0), (1, 0)]:
        corrections.toggle(pair, link, {(0, 0), (1, 1)})
    assert [each.row for each in corrections.load().current.values()] == [
        ("aa bb", "xx yy", "0-1 1-1")
    ]
    with pytest.raises(InputError, match="2-0 does not fit"):
        corrections.toggle(pair, (2, 0), ())
    corrections.remove([pair])
    assert not corrections.load().current


def test_a_correction_follows_its_pair_into_other_spacing_and_order():
    corrections.put([GoldLinks.parse(Pair("水 猫 。", "cat , water ."), "0-2 1-0 2-3")])
    corpus = Corpus((Pair("a", "b"), Pair("cat, water.", "水猫。")))
    found = corrections.for_aligner(corpus, corrections.stored_for(corpus))
    assert found == {1: {(2, 0), (0, 1), (3, 2)}}


def test_stored_corrections_steer_train_but_align_only_when_asked(showwork, write):
    corrections.put([CROSSED])
    pairs = write("pairs.txt", PAIRS)
    trained = showwork("train", "hmm", "--pairs", pairs, "--name", "mine")
    assert "corrected links, for 1 of the pairs" in trained.err
    assert showwork("lexicon", "yy", "--model", "mine").out.count("aa") == 1
    assert showwork("align", pairs, "--model", "hmm").out == "0-0 1-1\n0-0 1-1 2-2\n"
    file = write("gold.tsv", corrections.as_tsv([CROSSED], ("A", "B")))
    steered = showwork("align", pairs, "--model", "hmm", "--corrections", file)
    assert steered.out == "0-1 1-0\n0-1 1-0 2-2\n"


def test_the_export_reads_back_as_gold_whatever_signs_it_has(write):
    pair = Pair('- "a ; b"', "=x @y")
    text = corrections.as_tsv([GoldLinks.parse(pair, "0-0 1?1")], ("Nahuatl", "Spanish"))
    gold = write("gold.tsv", text)
    for file, links in ((write("p.txt", '- "a ; b" ||| =x @y\n'), gold), (gold, None)):
        own, _ = corpora.with_gold(*read_in_order(file), links, table=file)
        assert own.gold[0].row == (pair.query, pair.translation, "0-0 1?1")


def test_gold_by_line_stays_with_its_pair_past_an_empty_row(write):
    pairs, gold = write("p.txt", "a ||| x\n ||| y\nb c ||| z\n"), write("g.txt", "0-0\n\n1-0\n")
    name = own_sets.save(corpora.with_gold(*read_in_order(pairs), gold)[0], "mine")
    assert own_sets.STORE.load(name).gold[1].row == ("b c", "z", "1-0")


def test_the_recorded_example_is_what_training_gives():
    text = example.text()
    assert not any(links.outside for links in text.gold.values())
    for recorded, trained in zip(example.recorded(), example.train(), strict=True):
        assert recorded.jumps == pytest.approx(trained.jumps, abs=1e-3)
        for place in text.gold:
            assert np.allclose(recorded.at(place).strengths, trained.at(place).strengths, atol=0.02)
            assert recorded.at(place).roles == trained.at(place).roles
    model1, hmm = (each.scores(text.gold, LinkRule.POSTERIOR) for each in example.recorded())
    assert hmm.error_rate < model1.error_rate


def test_format_1_opens(cache):
    shutil.copytree(store.ROOT / "tests/formats/aligner-1", cache)
    assert list(corrections.load().in_training.values()) == [CROSSED]
    assert own_sets.STORE.load("sample").gold[1].row[2] == "0-1 1-0 2?2"
    model = bitext.load("sample-hmm")
    assert bitext.Lexicon(model).look_up("yy", Side.CANDIDATE).translations[0].word == "aa"
    links = [each.pharaoh() for each in model.scorer.word_aligner().align_training()]
    assert links == ["0-1 1-0", "0-1 1-0 2-2"]
