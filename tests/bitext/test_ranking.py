import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import exp, log, sqrt

import numpy as np
import pytest

from core import bitext
from core.bitext import Corpus, Pair, Side, retrieval
from core.bitext.alignment import Links
from core.bitext.models import pieces
from core.bitext.models.base import Familiarity
from core.bitext.ranking import RankingOutcome
from core.bitext.search import SearchIndex
from core.bitext.training import weights
from core.errors import InputError

QUERY = "in nomikalu, parvikn Pedro"
CANDIDATES = ["stone night", "water, house Pedro", "water moon", "child"]


def test_the_translation_wins_and_the_probabilities_sum_to_one(model):
    ranking = bitext.rank(model, QUERY, CANDIDATES)
    assert (ranking.winner.index, ranking.outcome) == (1, RankingOutcome.PICKED)
    assert ranking.margin(1) == -ranking.margin(ranking.candidates[1].index) > 0
    assert sum(each.probability for each in ranking.candidates) == pytest.approx(1)
    assert ranking.familiarity[-1] is Familiarity.UNSEEN


@pytest.mark.parametrize("other", [0, 2, 3])
def test_a_gap_splits_exactly_by_signal_and_by_word(model, other):
    ranking = bitext.rank(model, QUERY, CANDIDATES)
    gap = bitext.gap(model, ranking, 1, other)
    assert gap.total == ranking.candidate(1).score - ranking.candidate(other).score
    for steps in (gap.by_signal, gap.by_word):
        assert sum(step.value for step in steps) == pytest.approx(gap.total, abs=1e-4)
    assert [s.label for s in gap.by_word if s.is_word] == [word.text for word in ranking.words]


def test_the_piece_signal_equals_a_plain_loop(small):
    scorer = small["subword"].scorer
    direction, (mine, theirs) = scorer.pieces.directions[0], scorer.pieces.vocabularies
    t, query, candidate = (
        direction.table.probabilities.toarray(),
        ["nomikalu", "zzz", "parvik"],
        ["house", "of", "water"],
    )

    def places(words):
        widths = [len(word) + 1 for word in words]
        return [(sum(widths[:i]) + w / 2) / sum(widths) for i, w in enumerate(widths)]

    def lift(f, word):
        chance = direction.frequencies[f] / direction.frequencies.sum()
        trusts = [(direction.trust[e], t[e, f]) for e in theirs.numbers(word)]
        return np.mean([trust * p / chance + 1 - trust for trust, p in trusts])

    total = 0
    for word, place in zip(query, places(query), strict=True):
        centre = (int(place * pieces.BINS) + 0.5) / pieces.BINS
        prior = [
            sqrt(len(theirs.numbers(other)))
            * (pieces.FAR + exp(-pieces.TENSION * sqrt(3) * abs(at - centre)))
            for other, at in zip(candidate, places(candidate), strict=True)
        ]
        for f in filter(None, mine.numbers(word)):
            mean = np.average([lift(f, other) for other in candidate], weights=prior)
            total += log(0.8 * mean + 0.2) / sqrt(len(mine.numbers(word)))
    found = small["subword"].measure([" ".join(query)], [" ".join(candidate)])[0, 0, 0]
    assert found == pytest.approx(total / sqrt(3), rel=1e-4)


def test_subword_reads_a_form_that_classic_never_saw(small):
    candidates = ["stone", "heart", "water"]
    assert (
        bitext.rank(small["classic"], "ixtosendalo", candidates).outcome
        is RankingOutcome.NO_EVIDENCE
    )
    ranking = bitext.rank(small["subword"], "notosendalo", candidates)
    assert (ranking.winner.text, ranking.outcome) == ("heart", RankingOutcome.PICKED)


def test_no_known_word_and_equal_candidates_are_never_a_confident_pick(model):
    unknown = bitext.rank(model, "qqqq wwww.", CANDIDATES)
    assert (unknown.outcome, unknown.winner.probability) == (RankingOutcome.NO_EVIDENCE, 0.25)
    equal = bitext.rank(model, QUERY, ["water"] * 10)
    assert (equal.outcome, equal.winner.index) == (RankingOutcome.TIE, 0)
    assert equal.winner.probability == pytest.approx(0.1)


def test_empty_texts_are_refused_or_dropped(model):
    with pytest.raises(InputError, match="no words"):
        bitext.rank(model, " ?! ", CANDIDATES)
    with pytest.raises(InputError, match="no candidate"):
        bitext.rank(model, QUERY, ["", "…"])
    assert bitext.rank(model, QUERY, ["", "moon"]).winner.index == 1
    assert bitext.rank(model, QUERY, CANDIDATES, dropped={1}).candidates[-1].index == 1
    picks = bitext.retrieve(model, ["", QUERY], [["moon", "water"], ["", ""]])
    assert [pick.outcome for pick in picks] == [RankingOutcome.NO_EVIDENCE] * 2


def test_batches_and_pools_pick_as_one_query_does(model, unseen, monkeypatch):
    monkeypatch.setattr(retrieval, "_BATCH", 7)
    queries, pool = unseen.texts(Side.QUERY)[:10], unseen.texts(Side.CANDIDATE)[:16]
    alone = [bitext.rank(model, query, pool).winner.index for query in queries]
    assert [pick.index for pick in retrieval.retrieve_from_pool(model, queries, pool)] == alone
    assert [pick.index for pick in bitext.retrieve(model, queries, [pool] * 10)] == alone


@pytest.mark.parametrize("kind", ["classic", "subword"])
def test_a_sentence_of_1100_words_is_learned_from(kind, invented):
    long = Pair("in mikalu " * 549 + "in quetzal", "water moon " * 549 + "the feather")
    model = bitext.train(kind, Corpus((*invented.pairs[:20], long)))
    alignment = bitext.align(model, long.query, long.translation)
    assert alignment.shares[0].shape == (1100, 1101)
    assert alignment.familiarity[0][-1] is Familiarity.SEEN
    assert np.isfinite(model.measure([long.query], [long.translation])).all()


@pytest.mark.parametrize("kind", ["classic", "subword"])
def test_three_pairs_are_enough_to_train_on(kind):
    rows = [
        ("das haus", "the house"),
        ("das buch", "the book"),
        ("ein buch", "a book"),
        ("¿?", "…"),
    ]
    model = bitext.train(kind, Corpus(tuple(Pair(*row) for row in rows)))
    assert bitext.rank(model, "buch", ["house", "book"]).winner.text == "book"
    assert bitext.Lexicon(model).look_up("book").translations[0].word == "buch"


def test_alignments_count_words_by_spaces(model):
    alignment = bitext.align(model, "¡mikalu, — parvik!", "house, (water)")
    assert alignment.pharaoh(Links.INTERSECTION) == "0-1 2-0"
    for shares in alignment.shares:
        assert np.allclose(shares.sum(axis=1), 1)
    assert bitext.align(model, "", "").pharaoh(Links.FORWARD) == ""


def test_a_cell_opens_into_pieces_that_make_it_up(small):
    scorer = small["subword"].scorer
    (target,), (source,) = (
        scorer.words("nomikalu", Side.QUERY),
        scorer.words("water", Side.CANDIDATE),
    )
    links = scorer.piece_links(target, source, Side.QUERY)
    assert sum(link.share for link in links) == pytest.approx(1)
    assert links[0].target in "<nomikalu>" and links[0].source in "<water>"


def test_the_grid_takes_the_smallest_weights_that_do_best():
    signals = np.array([[[0, 1, 0], [0.25, 0, 0]], [[1, 0, 0], [0, 1, 0]]], np.float32)
    assert weights.search_grid(signals, np.array([0, 0])) == (1.0, 0.3, 0.0)


def test_softmax_finds_the_signal_that_matters_and_sharpness_calibrates():
    draw = np.random.default_rng(0)
    signals = draw.normal(size=(2000, 10, 2)).astype(np.float32)
    answers = (2 * signals[..., 0] + draw.gumbel(size=(2000, 10))).argmax(axis=1)
    assert weights.fit_softmax(signals, answers, (1, 1)) == pytest.approx((2, 0), abs=0.15)
    assert weights.fit_sharpness(signals[..., 0] * 4, answers) == pytest.approx(0.5, abs=0.04)


def test_search_works_in_both_languages_and_by_dialect(small, invented):
    index, pair = SearchIndex(small["subword"], invented), invented.pairs[5]
    for side in Side:
        results = index.search(pair.text(side))
        best = results.matches[0]
        assert (results.side, best.pair.translation) == (side, pair.translation)
        ranking = bitext.rank(small["subword"], best.compared.query, [best.compared.translation])
        assert best.score == pytest.approx(ranking.winner.score, abs=1e-4)
    assert {m.pair.dialect for m in index.search("water", dialect="North").matches} == {"North"}
    assert not index.search("qqqq").has_evidence


def test_visitors_at_the_same_moment_each_get_their_own_result(model, invented, roots):
    def ask(index, lexicon, word):
        return index.search(word).matches[0].index, lexicon.look_up(word).translations[0].word

    def fresh():
        return partial(ask, SearchIndex(model, invented), bitext.Lexicon(model))

    with ThreadPoolExecutor(8) as visitors:
        assert list(visitors.map(fresh(), roots)) == list(map(fresh(), roots))


def test_a_very_long_pair_is_aligned_a_few_rows_at_a_time(model, roots):
    words = list(roots) * 150
    pair = Pair(" ".join(roots[word] for word in words), " ".join(words))
    tracemalloc.start()
    alignment = bitext.align(model, pair.query, pair.translation)
    links = alignment.links(Links.FORWARD)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4 * len(words) ** 2  # which one whole matrix of shares would take
    best = alignment.shares[Side.QUERY].argmax(axis=1)
    assert links == {(word, column - 1) for word, column in enumerate(best) if column > 0}


def test_shares_are_the_same_however_they_are_worked_out(model, monkeypatch):
    whole = bitext.align(model, QUERY, CANDIDATES[1]).shares
    monkeypatch.setattr(pieces, "DENSE_CELLS", 0)
    alignment = bitext.align(model, QUERY, CANDIDATES[1])
    for side in Side:
        for (word, column), share in np.ndenumerate(whole[side]):
            assert alignment.share(side, word, column - 1) == pytest.approx(share)


@pytest.mark.parametrize("name", ["subword", "classic", "minilm"])
def test_a_word_that_both_sides_have_is_read_in_the_language_where_it_is_common(name, shipped):
    index = SearchIndex(shipped[name], shipped[name].corpus)
    assert {index.language(text) for text in ("agua", "casa", "Mi corazón")} == {Side.CANDIDATE}
    assert {index.language(text) for text in ("atl", "calli", "in noyollo")} == {Side.QUERY}


@pytest.mark.parametrize("text", ["water " * 201, "水" * 201, "a" * 2_001])
def test_a_long_search_is_refused_before_the_corpus_is_read(text, small, invented):
    with pytest.raises(InputError, match="up to 200 words and signs, and 2,000 characters"):
        SearchIndex(small["subword"], corpus=None).search(text)
    assert SearchIndex(small["subword"], invented).search("water " * 200).matches
