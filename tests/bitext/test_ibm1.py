import doctest
from functools import partial
from math import log
from pathlib import Path

import numpy as np
import pytest

from core import bitext
from core.bitext import Corpus, Pair, Side, ibm1
from core.bitext.fast import blocks, compact_tables, em
from core.bitext.fast.replay import LazyTable
from core.bitext.fast.sentences import Sentences
from core.bitext.models.classic import Classic, matrices
from core.bitext.tokens import plain_tokens
from core.bitext.training.monitor import UNMONITORED


def plain_loop(sources, targets, rounds):
    return ibm1.train(list(zip(sources, targets, strict=True)), rounds)


def as_dict(sources, targets, rounds):
    e, f = Sentences(sources), Sentences(targets)
    table = em.fit(*matrices(e, f), rounds)[0].probabilities.tocoo()
    names = [*e.types, ibm1.NULL]
    cells = zip(table.row, table.col, table.data, strict=True)
    return {(names[row], f.types[column]): p for row, column, p in cells}


@pytest.mark.parametrize("train", [plain_loop, as_dict])
def test_one_round_worked_on_paper(train):
    """`the` takes a third of each word of the first two pairs: `das` twice, of four in all."""
    sources = [["the", "house"], ["the", "book"], ["a", "book"]]
    t = train(sources, [["das", "haus"], ["das", "buch"], ["ein", "buch"]], 1)
    assert [t["the", f] for f in ("das", "haus", "buch")] == pytest.approx([1 / 2, 1 / 4, 1 / 4])
    assert t[ibm1.NULL, "das"] == pytest.approx(1 / 3)
    assert ("the", "ein") not in t


def test_each_step_can_be_shown_in_numbers():
    pairs = [(["the", "house"], ["das", "haus"]), (["the"], ["das"])]
    counts = ibm1.e_step(pairs, ibm1.uniform_table(pairs))
    assert counts["the", "das"] == pytest.approx(1 / 3 + 1 / 2)
    assert sum(counts.values()) == pytest.approx(3)  # one for each target word
    assert ibm1.m_step(counts)["the", "das"] == pytest.approx(5 / 7)
    failed, attempted = doctest.testmod(ibm1)
    assert attempted and not failed


def test_the_manuals_example_prints_what_it_shows():
    text = (Path(__file__).parents[2] / "docs" / "retrieval-models.md").read_text(encoding="utf-8")
    example = doctest.DocTestParser().get_doctest(text.replace("showwork.", ""), {}, "", None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed


@pytest.mark.parametrize("block", [7, 1_000_000])
@pytest.mark.parametrize("room", [0, 200, 10**9, "compiled"])
def test_the_table_equals_a_plain_loop(block, room, invented, monkeypatch):
    if room == "compiled":
        monkeypatch.setattr(em, "MOST_LINKS", 0)
    monkeypatch.setattr(em, "fit", partial(em.fit, links_in_memory=room))
    monkeypatch.setattr(blocks, "LINKS_PER_BLOCK", block)
    targets, sources = ([text.split() for text in invented.texts(side)[:60]] for side in Side)
    sources += [["moon", "moon", "water"], [], ["night"]]
    targets += [["in", "in", "obzanu"], ["in"], []]
    assert as_dict(sources, targets, 8) == pytest.approx(plain_loop(sources, targets, 8), rel=1e-3)


@pytest.mark.parametrize("kind", ["classic", "subword"])
def test_a_corpus_with_too_many_links_gives_the_same_model(
    kind, small, invented, unseen, monkeypatch
):
    monkeypatch.setattr(em, "MOST_LINKS", 0)
    monkeypatch.setattr(em, "BlockedCells", None)  # which would keep the links
    compiled, texts = bitext.train(kind, invented), [unseen.texts(side) for side in Side]
    assert compiled.weights == small[kind].weights
    assert np.allclose(compiled.measure(*texts), small[kind].measure(*texts), atol=1e-3)


def test_classic_signals_follow_the_recipe(invented):
    pairs = [*invented.pairs[:40], Pair("in Pedro mikalu", "Pedro water")]
    scorer = Classic.train(Corpus(tuple(pairs)), UNMONITORED)
    queries, candidates = ([plain_tokens(p.text(side)) for p in pairs] for side in Side)

    def mean_log(t, target, source):
        means = (np.mean([t.get((e, f), 0) for e in [ibm1.NULL, *source]]) for f in target)
        return np.mean([log(p + 1e-7) for p in means])

    query, candidate = "in in mikalu Pedro zzz", "water water pedro of qqq"
    q, c = plain_tokens(query), plain_tokens(candidate)
    ratios = [log((len(p.translation) + 5) / (len(p.query) + 5)) for p in pairs]
    z = (log((len(candidate) + 5) / (len(query) + 5)) - np.mean(ratios)) / max(np.std(ratios), 0.1)
    expected = [
        mean_log(plain_loop(candidates, queries, 8), q, c),
        mean_log(plain_loop(queries, candidates, 8), c, q),
        1 / 5**0.5,
        -(z**2) / 2,
    ]
    found = scorer.compare(
        scorer.read([query], Side.QUERY), scorer.read([candidate], Side.CANDIDATE)
    )
    assert found[0, 0] == pytest.approx(expected, rel=1e-3)


@pytest.fixture(scope="module")
def trained(small):
    queries, candidates = small["classic"].scorer.training
    table, scales = em.fit(*matrices(candidates, queries), 8)
    return table, LazyTable(*matrices(candidates, queries), scales)


def test_a_replayed_row_is_the_trained_row_and_likelihood_rises(trained):
    table, replay = trained
    *_, last = replay.history(3)
    assert last.probabilities == pytest.approx(table.probabilities[[3]].toarray()[0], abs=1e-5)
    assert last.shares.sum() == pytest.approx(table.counts[3], rel=1e-4)
    assert replay.likelihood == pytest.approx(table.likelihood, rel=1e-5)
    assert (np.diff(table.likelihood) > 0).all()


@pytest.mark.parametrize(
    ("sources", "targets"), [([5, 0, 20], [40, 0, 3]), ([], [1]), ([2], []), ([1], range(99))]
)
def test_any_part_of_the_table_is_worked_out_again(sources, targets, trained, monkeypatch):
    monkeypatch.setattr(blocks, "LINKS_PER_BLOCK", 7)
    table, replay = trained
    sources, targets = np.array(sources, np.int32), np.array(targets, np.int32)
    expected = table.probabilities.toarray()[np.ix_(sources, targets)]
    assert np.allclose(replay.table(sources, targets).toarray(), expected, rtol=1e-5, atol=0)


def test_every_row_of_every_table_sums_to_one(small, shipped):
    found = []
    for model in (small["classic"], shipped["classic"]):
        for each in model.scorer.directions:
            found.append(each.replay.table(*map(np.arange, each.replay.shape)))
    for model in (small["subword"], shipped["subword"]):
        found += [each.table.probabilities for v in model.scorer.views for each in v.directions]
    for table in found:
        assert np.allclose(table.astype(float).sum(axis=1)[np.diff(table.indptr) > 0], 1, atol=1e-4)


def test_a_packed_table_keeps_its_cells_and_packs_again_unchanged(trained):
    table = trained[0].probabilities
    once = compact_tables.decode(compact_tables.encode(table), table.shape)
    assert np.allclose(once.toarray(), table.toarray(), rtol=0.19, atol=1e-9)
    assert (compact_tables.decode(compact_tables.encode(once), table.shape) != once).nnz == 0
