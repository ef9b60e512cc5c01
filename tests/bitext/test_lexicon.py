import pytest

from core import bitext
from core.bitext import Corpus, Lexicon, Pair, Side
from core.bitext.corpus.exports import lexicon_tsv
from core.bitext.lexicon import links
from core.bitext.lexicon.entries import WordError
from core.errors import InputError


@pytest.fixture(scope="module")
def axolotl(shipped):
    return {name: Lexicon(shipped[name]) for name in ("classic", "subword")}


def test_subword_finds_the_roots_of_an_invented_language(small, roots):
    lexicon = Lexicon(small["subword"])
    for word, root in roots.items():
        family = lexicon.look_up(word).translations[0]
        assert family.word == root
        assert {form.word[slice(*form.root)] for form in family.forms} == {root}


def test_an_entry_sums_to_one_and_its_evidence_to_its_count(model):
    lexicon = Lexicon(model)
    entry = lexicon.look_up("Wáter")
    assert entry.direction == "t(Invented | English)"
    assert sum(each.probability for each in entry.translations) == pytest.approx(1)
    best = entry.translations[0]
    evidence = list(lexicon.evidence(entry, best))
    assert sum(each.count for each in evidence) == pytest.approx(best.count)
    assert all(
        [w.text for w in each.marked[1]] == ["water"] and each.marked[0] for each in evidence
    )
    north = list(lexicon.evidence(entry, best, "North"))
    assert north == [each for each in evidence if each.pair.dialect == "North"]


def test_the_reverse_direction_and_a_word_from_one_pair(model, invented):
    assert Lexicon(model).look_up("mikalu", Side.QUERY).translations[0].word == "water"
    corpus = Corpus((*invented.pairs[:50], Pair("quetzal", "feather")))
    best = Lexicon(bitext.train(model.kind, corpus)).look_up("feather").translations[0]
    assert (best.word, best.pairs, best.thin) == ("quetzal", 1, True)


def test_an_unknown_word_gets_near_ones(model):
    with pytest.raises(WordError, match="never saw the English word") as error:
        Lexicon(model).look_up("watre")
    assert error.value.suggestions[0] == "water"
    with pytest.raises(InputError, match="one English word"):
        Lexicon(model).look_up("water house")


def test_the_export_agrees_with_the_entries(model, roots):
    lexicon = Lexicon(model)
    header, *rows = (r.split("\t") for r in lexicon_tsv(lexicon, Side.CANDIDATE).splitlines())
    assert header == ["english", "invented", "t(invented|english)", "count"]
    assert len({row[0] for row in rows}) == len(roots) > 5
    for word in roots:
        shown = [each for each in lexicon.look_up(word).translations if each.probability >= 0.01]
        exported = [row[1:] for row in rows if row[0] == word]
        assert sorted(row[0] for row in exported) == sorted(each.word for each in shown)
        for (_, probability, count), each in zip(exported, shown, strict=True):
            assert float(probability) == pytest.approx(each.probability, abs=1e-4)
            assert float(count) == pytest.approx(each.count, abs=0.01)


def test_classic_gives_the_reference_probabilities(axolotl):
    firsts = [axolotl["classic"].look_up(word).translations[0] for word in ("agua", "corazon")]
    assert [(t.word, round(t.probability, 4)) for t in firsts] == [("atl", 0.9416), ("in", 0.426)]


def test_atl_wins_agua_from_in_over_the_rounds(axolotl):
    history = axolotl["classic"].history(axolotl["classic"].look_up("agua"))
    atl, particle = history.probabilities["atl"], history.probabilities["in"]
    assert atl[0] == particle[0] and atl[1] < particle[1] and atl[8] > 50 * particle[8]
    assert len(history.likelihood) == len(atl)


def test_subword_cures_corazon_and_the_data_explains_the_failure(axolotl):
    classic, subword = axolotl["classic"], axolotl["subword"]
    family = subword.look_up("corazón").translations[0]
    assert family.word == "yollo"
    assert {"noyollo", "moyollo", "iyollo"} <= {form.word for form in family.forms}
    scatter = classic.scatter(classic.look_up("corazón"), family, subword)
    assert scatter.forms > 24 and (scatter.best.word, scatter.winner.word) == ("noyollo", "in")
    water = subword.look_up("agua").translations[0]
    assert (water.word, subword.look_up("tierra").translations[0].word) == ("atl", "tlal")
    assert classic.scatter(classic.look_up("agua"), water, subword) is None


@pytest.mark.parametrize(
    ("keys", "side"),
    [({"tierra"}, Side.CANDIDATE), ({"por", "luna"}, Side.CANDIDATE), ({"atl"}, Side.QUERY)],
)
def test_the_bound_on_a_share_loses_no_link_of_the_full_alignment(axolotl, keys, side):
    lexicon = axolotl["subword"]
    sources = lexicon.words[side]
    given = lexicon.scorer.pieces.directions[side.other], lexicon.words[side.other], sources
    quick, full = (
        links.of_words(*given, keys),
        links.in_pairs(*given, sources.pairs_with(keys), keys),
    )
    assert quick.keys() == keys
    for key in keys:
        assert [link[:2] for link in quick[key]] == [link[:2] for link in full[key]]
        shares = [link[2] for link in full[key]]
        assert [link[2] for link in quick[key]] == pytest.approx(shares, abs=1e-5)


@pytest.mark.parametrize("kind", ["classic", "subword"])
def test_translations_read_as_a_sequence_and_are_found_by_their_forms(axolotl, kind):
    ranked = axolotl[kind].look_up("corazón").translations
    whole = list(ranked)
    assert len(whole) == len(ranked) and (whole[-1], tuple(whole[1:3])) == (ranked[-1], ranked[1:3])
    assert [each.count for each in whole] == sorted((each.count for each in whole), reverse=True)
    assert ranked.place_of(whole[2].forms[-1].key) == 2 and ranked.place_of("?") is None
