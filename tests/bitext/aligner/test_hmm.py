"""The HMM aligner: the plain version against brute force, and the tuned one against the plain."""

import doctest
import itertools
from dataclasses import replace

import numpy as np
import pytest

from core import bitext
from core.bitext import Corpus, Pair, Side, hmm
from core.bitext.aligner import blocks, forward_backward
from core.bitext.aligner.links import LinkRule, WordRoles, attach, grow_diag_final_and
from core.bitext.aligner.model import Aligner
from core.bitext.aligner.model1 import Model1Aligner
from core.errors import InputError

# Names, numbers, signs, repeated words, two scripts, and jumps of every length.
TEXTS = [
    ("the cat sees the woman .", "die katze sieht die frau ."),
    (
        "the woman has seen the cats in paris today",
        "heute hat die frau die katzen in париж gesehen",
    ),
    ("maria has 12 cats , and she sees them", "maria hat 12 katzen und sieht sie"),
    ("the house", "das haus"),
    ("houses", "die alten häuser der stadt am fluss"),
    ("she sees the old houses of the town", "sie sieht die alten häuser der stadt"),
    ("yes yes yes", "ja"),
]


def corpus_of(texts):
    return Corpus(tuple(Pair(*pair) for pair in texts))


def keys(aligner, pair):
    return tuple([w.key for w in aligner.text.tokenisers[s].words(pair.text(s))] for s in Side)


@pytest.fixture(scope="module")
def both():
    tuned = Aligner.train(corpus_of(TEXTS))
    return hmm.train([keys(tuned, pair) for pair in tuned.corpus.pairs]), tuned


@pytest.fixture(scope="module")
def aligner(invented):
    return Aligner.train(invented)


def test_the_example_of_the_plain_version_prints_what_it_shows():
    failed, attempted = doctest.testmod(hmm)
    assert attempted and not failed


def test_forward_backward_equals_listing_every_path():
    draw = np.random.default_rng(0)
    moves, lifts, nulls = draw.random((3, 3)), draw.random((3, 4)), draw.random(4)
    total, posteriors, jumps = 0, np.zeros((3, 4)), np.zeros((3, 3))
    for path in itertools.product([None, 0, 1, 2], repeat=4):
        weight, place, taken = 1, 0, []
        for j, end in enumerate(path):
            if end is None:
                weight *= nulls[j]
            else:
                weight *= moves[place, end] * lifts[end, j]
                taken.append((place, end, j))
                place = end
        total += weight
        for start, end, j in taken:
            posteriors[end, j] += weight
            jumps[start, end] += weight
    found = hmm.forward_backward(moves, lifts, nulls)
    assert np.allclose(found[0], posteriors / total) and np.allclose(found[1], jumps / total)


def test_the_tuned_version_learns_what_the_plain_one_does(both):
    plain, tuned = both
    assert forward_backward.FARTHEST == hmm.FARTHEST
    first, second = tuned.text.sentences
    for place, expected in enumerate(plain.links):
        found = tuned.links[first.span(place), second.span(place)].toarray()
        assert np.allclose(found, expected, atol=1e-3)
    assert np.allclose(tuned.jumps[Side.CANDIDATE], plain.there.jumps, atol=1e-3)
    assert np.allclose(tuned.jumps[Side.QUERY], plain.back.jumps, atol=1e-3)


def test_the_tuned_version_aligns_a_new_pair_as_the_plain_one_does(both):
    plain, tuned = both
    pair = Pair(
        "today anna sees the old cat in the town", "anna sieht heute in der stadt den kater"
    )
    there, back = hmm.align(plain, keys(tuned, pair))
    (found,) = tuned.align([pair])
    assert np.allclose(found.posteriors[Side.CANDIDATE], there, atol=1e-3)
    assert np.allclose(found.posteriors[Side.QUERY], back, atol=1e-3)


def test_small_blocks_give_the_same_links(aligner, invented, monkeypatch):
    monkeypatch.setattr(blocks, "_SMALLEST_BLOCK", 100)
    monkeypatch.setattr(blocks, "_LARGEST_BLOCK", 100)
    again = Aligner.train(invented)
    assert len(again.text.layout.spans) > 10
    assert np.allclose(again.links.toarray(), aligner.links.toarray(), atol=1e-4)
    some = [each.links() for each in again.align_training(range(50, 90))]
    assert some == [each.links() for each in aligner.align_training()][50:90]


def test_it_finds_the_true_links_of_new_pairs(aligner, unseen):
    for each in aligner.align(unseen.pairs):
        words = len(each.words[Side.CANDIDATE])
        assert each.links(LinkRule.INTERSECTION) == {(j + 1, j) for j in range(words)}


def test_a_translation_scores_above_another_sentence(aligner, unseen):
    pairs = unseen.pairs
    wrong = [replace(a, translation=b.translation) for a, b in itertools.pairwise(pairs)]
    scores = [[each.score for each in aligner.align(some)] for some in (pairs[:-1], wrong)]
    assert all(true > false for true, false in zip(*scores, strict=True))


def test_word_order_tells_repeated_words_apart_where_model_1_cannot(aligner):
    pair = Pair("in mikalu parvik mikalu", "water house water")
    assert next(aligner.align([pair])).links(LinkRule.INTERSECTION) == {(1, 0), (2, 1), (3, 2)}
    shares = next(Model1Aligner(aligner.text).align([pair])).posteriors[Side.CANDIDATE]
    assert shares[1, 0] == shares[3, 0] == shares[1, 2] > 0.3


def test_a_correction_is_kept_and_steers_the_other_pairs():
    others = [(f"aa bb {a}", f"xx yy {b}") for a, b in [("cc", "zz"), ("dd", "ww"), ("ee", "vv")]]
    corpus = corpus_of([("aa bb", "xx yy"), *others])
    straight = Aligner.train(corpus).align_training()
    assert [each.pharaoh() for each in straight] == ["0-0 1-1", *["0-0 1-1 2-2"] * 3]
    steered = Aligner.train(corpus, {0: [(0, 1), (1, 0)]}).align_training()
    assert [each.pharaoh() for each in steered] == ["0-1 1-0", *["0-1 1-0 2-2"] * 3]
    with pytest.raises(InputError, match="does not fit"):
        Aligner.train(corpus, {0: [(2, 0)]})


def test_empty_and_long_pairs_give_no_nan(aligner, roots):
    english = list(roots) * 55
    long = Pair(" ".join(roots[word] for word in english), " ".join(english))
    empty, signs, found = aligner.align([Pair("", "water"), Pair("…", "?"), long])
    assert empty.links() == set() and empty.score == -np.inf and np.isfinite(signs.score)
    assert np.isfinite(found.score) and found.links() == {(k, k) for k in range(1100)}


def test_a_long_pair_that_is_no_translation_spoils_no_other(invented, aligner):
    wrong = Pair("mikalu parvik " * 150, "moon snake knife " * 100)
    trained = Aligner.train(invented.with_pairs([*invented.pairs, wrong]))
    assert np.isfinite(trained.links.data).all() and np.isfinite(trained.jumps).all()
    (found,) = aligner.align([wrong])
    assert np.isfinite(found.strengths).all() and found.score < 0


def test_growing_adds_neighbours_and_then_lone_links():
    forward, reverse = {(0, 0), (1, 0), (4, 4), (3, 0)}, {(0, 0), (4, 5)}
    assert grow_diag_final_and(forward, reverse) == {(0, 0), (1, 0), (4, 4)}


def test_an_article_with_no_translation_joins_its_noun():
    the_house = WordRoles([True, True], [False, True], [1, 0], [3, 5])
    dom = WordRoles([True], [True], [0], [3])
    assert attach({(1, 0)}, the_house, dom) == {(0, 0), (1, 0)}


def test_a_stored_model_aligns_ranks_and_has_a_lexicon(invented, unseen, roots, cache):
    model = bitext.train("hmm", invented)
    bitext.save(model, "mine")
    loaded = bitext.load("mine")
    before, after = (each.scorer.word_aligner().align(unseen.pairs) for each in (model, loaded))
    assert [each.score for each in after] == pytest.approx([each.score for each in before])
    assert bitext.rank(loaded, "in timikalun", ["house", "water"]).winner.index == 1
    found = bitext.Lexicon(loaded).look_up("water", Side.CANDIDATE).translations
    assert roots["water"] in found[0].word
    assert sum(each.probability for each in found) == pytest.approx(1)
