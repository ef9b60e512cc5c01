from collections import defaultdict
from functools import partial
from math import log

import numpy as np
import pytest

from core.bitext import Corpus, Pair, Side, ibm1
from core.bitext.fast import compact_tables
from core.bitext.fast.replay import LazyTable
from core.bitext.models.classic import Classic, matrices
from core.bitext.tokens import Sentences, plain_tokens


def plain_loop(sources, targets, rounds):
    """IBM Model 1 as the textbook writes it."""
    t = defaultdict(lambda: 1.0)
    for _ in range(rounds):
        counts, totals = defaultdict(float), defaultdict(float)
        for source, target in zip(sources, targets, strict=True):
            for f in target:
                z = sum(t[e, f] for e in [None, *source])
                for e in [None, *source]:
                    counts[e, f] += t[e, f] / z
                    totals[e] += t[e, f] / z
        t = {(e, f): count / totals[e] for (e, f), count in counts.items()}
    return t


def as_dict(sources, targets, rounds):
    e, f = Sentences(sources), Sentences(targets)
    table = ibm1.fit(*matrices(e, f), rounds)[0].probabilities.tocoo()
    names = [*e.types, None]
    cells = zip(table.row, table.col, table.data, strict=True)
    return {(names[row], f.types[column]): p for row, column, p in cells}


def test_one_round_worked_on_paper():
    """`the` takes a third of each word of the first two pairs: `das` twice, of four in all."""
    sources = [["the", "house"], ["the", "book"], ["a", "book"]]
    t = as_dict(sources, [["das", "haus"], ["das", "buch"], ["ein", "buch"]], 1)
    assert [t["the", f] for f in ("das", "haus", "buch")] == pytest.approx([1 / 2, 1 / 4, 1 / 4])
    assert t[None, "das"] == pytest.approx(1 / 3)
    assert ("the", "ein") not in t


@pytest.mark.parametrize("block", [7, 1_000_000])
@pytest.mark.parametrize("room", [0, 200, 10**9])
def test_the_table_equals_a_plain_loop(block, room, invented, monkeypatch):
    monkeypatch.setattr(ibm1, "fit", partial(ibm1.fit, links_in_memory=room))
    monkeypatch.setattr(ibm1, "LINKS_PER_BLOCK", block)
    targets, sources = ([text.split() for text in invented.texts(side)[:60]] for side in Side)
    sources += [["moon", "moon", "water"], [], ["night"]]
    targets += [["in", "in", "obzanu"], ["in"], []]
    assert as_dict(sources, targets, 8) == pytest.approx(plain_loop(sources, targets, 8), rel=1e-3)


def test_classic_signals_follow_the_recipe(invented):
    pairs = [*invented.pairs[:40], Pair("in Pedro mikalu", "Pedro water")]
    scorer = Classic(Corpus(tuple(pairs)))
    queries, candidates = ([plain_tokens(p.text(side)) for p in pairs] for side in Side)

    def mean_log(t, target, source):
        means = (np.mean([t.get((e, f), 0) for e in [None, *source]]) for f in target)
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
    table, scales = ibm1.fit(*matrices(candidates, queries), 8)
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
    monkeypatch.setattr(ibm1, "LINKS_PER_BLOCK", 7)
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
