"""`corpus mine`, and its margins and thresholds."""

import csv
import io

import numpy as np
import pytest

from core import bitext
from core.bitext.building import examples, margins, mining, thresholds
from core.bitext.building.mining import SentenceList
from core.bitext.datasets.elotl import axolotl
from core.errors import InputError


def planted_scores(size, translated, seed):
    scores = np.random.default_rng(seed).gumbel(size=(size, size)).astype(np.float32)
    scores[range(translated), range(translated)] += 11
    return scores


@pytest.fixture(scope="module")
def long_pairs(unseen):
    return [pair for pair in unseen.pairs if len(pair.translation.split()) > 3]


def test_a_margin_is_the_lead_over_the_nearest_rivals():
    scores = planted_scores(30, 1, seed=0)
    found = margins.match(*margins.neighbours_in(scores), margins.UsualRivals(0, 0.01))
    nearest = (np.sort(scores[0])[-4:].mean() + np.sort(scores[:, 0])[-4:].mean()) / 2
    assert (found.first[0], found.second[0]) == (0, 0)
    assert found.margins[0] * found.spread == pytest.approx(scores[0, 0] - nearest, rel=1e-4)
    assert len(set(found.second)) == len(found.second)


def test_a_sentence_that_suits_everything_does_not_take_a_translation():
    scores = planted_scores(30, 20, seed=0)
    scores[:, 29] = 14
    found = margins.match(*margins.neighbours_in(scores), margins.UsualRivals(0, 0.01))
    assert found.second[:20].tolist() == list(range(20))


@pytest.mark.parametrize(("translated", "most_wrong"), [(200, 20), (15, 8), (0, 1)])
def test_the_threshold_rises_when_few_sentences_have_a_translation(translated, most_wrong):
    scale = thresholds.fit(planted_scores(400, 400, seed=1), (400, 400))
    neighbours = margins.neighbours_in(planted_scores(400, translated, seed=2))
    found = margins.match(*neighbours, scale.rivals)
    passes = found.margins >= scale.threshold_for(found.margins)
    right = np.count_nonzero(passes & (found.first == found.second) & (found.first < translated))
    assert right >= 0.8 * translated and passes.sum() - right <= most_wrong


@pytest.mark.parametrize("sizes", [(1, 1), (1, 5_000), (5_000, 3), (900, 900)])
def test_a_threshold_is_fitted_for_lists_of_any_size(sizes):
    assert 0 < thresholds.fit(planted_scores(20, 20, seed=1), sizes).threshold < 10


def test_tiles_and_the_order_of_the_lists_change_nothing(small, unseen, monkeypatch):
    (first, second), _ = examples.deal(list(unseen.pairs), 25, 12)
    whole = mining.mine(small["subword"], first, second)
    monkeypatch.setattr(mining, "_TILE", 7)
    turned = mining.mine(small["subword"], second, first)
    assert turned.is_turned and turned.languages == ("English", "Invented")
    expected = {each.lines: pytest.approx(each.margin, abs=0.01) for each in whole.matches}
    assert {each.lines[::-1]: each.margin for each in turned.matches} == expected


def test_the_shipped_model_finds_the_pairs_of_two_lists(shipped):
    lists, truth = examples.deal(list(axolotl().test.pairs), 200, 100)
    assert mining.mine(shipped["subword"], *lists).scores(truth)[2] >= 0.88


def test_the_command_counts_every_line_from_0(showwork, write, small, long_pairs):
    bitext.save(small["subword"], "mine")
    one, two, three = long_pairs[:3]
    first = write("a.txt", f"\n{one.query}\n\n\n{two.query}\n{one.query}\nin both\n")
    second = write(
        "b.txt", f"in both\r\n{three.translation}\r\n\r\n{two.translation}\r\n{one.translation}"
    )
    done = showwork("corpus", "mine", first, second, "--model", "mine")
    header, *rows = csv.reader(io.StringIO(done.out))
    assert header == ["a", "b", "score", "invented", "english"]
    assert [row[:2] + row[3:] for row in rows] == [
        ["1", "4", one.query, one.translation],
        ["4", "3", two.query, two.translation],
    ]
    assert "repeat an earlier one" in done.err and "in both lists" in done.err
    strict = showwork("corpus", "mine", first, second, "--model", "mine", "--threshold", "1e6")
    assert (strict.code, strict.out) == (0, "a,b,score,invented,english\n")


def test_a_tiny_model_and_lists_of_one_sentence(invented, long_pairs):
    model = bitext.train("subword", invented.with_pairs(invented.pairs[:60]))
    lists = SentenceList("a", [long_pairs[0].query]), SentenceList("b", [long_pairs[0].translation])
    mined = mining.mine(model, *lists)
    assert [each.lines for each in mined.accepted()] == [(0, 0)]
    assert any("default" in note for note in mined.notes)


def test_another_language_is_warned_of_and_an_empty_list_refused(model):
    german = SentenceList("de.txt", ["Das Wetter bleibt schön", "Wir gehen morgen"])
    assert "de.txt was read as" in mining.mine(model, german, german).notes[0]
    with pytest.raises(InputError, match="dots has no words"):
        mining.mine(model, german, SentenceList("dots", ["", "..."]))
