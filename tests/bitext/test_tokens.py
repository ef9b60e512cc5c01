import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.bitext.spelling import Spelling, fold, locate
from core.bitext.tokens import folded_sentences, folded_words, plain_tokens, plain_words


def keys(text, spelling=Spelling.PLAIN):
    return [word.key for word in folded_words(text, spelling)]


def test_classic_keeps_its_own_rule():
    assert plain_tokens("¿Corazón, ÑU? a’mo ta\u0304tl") == ["corazon", "nu", "a", "mo", "tatl"]


@pytest.mark.parametrize("spelling", Spelling)
@pytest.mark.parametrize(
    "variants", [("ātl", "a\u0304tl", "ĀTL"), ("a’mo", "aʼmo", "a'mo"), ("tla’", "tlaʼ")]
)
def test_one_word_typed_in_two_ways_is_one_token(variants, spelling):
    assert len({tuple(keys(each, spelling)) for each in variants}) == 1
    assert len(keys(variants[0], spelling)) == 1


@pytest.mark.parametrize(
    "variants",
    [
        ("qualli", "cualli", "kuali", "kwali"),
        ("çan", "zan", "san", "c\u0327an"),
        ("ihuan", "yuan", "iwan"),
        ("tzin", "tsin"),
        ("ahmo", "ajmo", "a’mo", "amo"),
        ("chihua", "čiwa"),
    ],
)
def test_nahuatl_variants_fold_together_only_when_asked(variants):
    assert len({fold(each, Spelling.NAHUATL) for each in variants}) == 1
    assert len({fold(each, Spelling.PLAIN) for each in variants}) > 1


def test_folding_keeps_numbers_and_other_scripts():
    assert fold("1100", Spelling.NAHUATL) == "1100"
    assert keys("पानी पीना") == ["पानी", "पीना"]
    assert keys("我喝水。") == ["我", "喝", "水", "。"]


def test_classic_reads_other_scripts_as_words():
    assert plain_tokens("पानी पीना। 我喝水。Вода") == ["पानी", "पीना", "我", "喝", "水", "вода"]


def test_tone_marks_and_vowel_points_are_folded_unless_they_are_to_be_kept():
    assert keys("mà má ma\u0301") == ["ma"] * 3 and keys("مَاء") == keys("ماء")
    assert keys("mà Má ma\u0301", Spelling.ACCENTS) == ["mà", "má", "má"]


@pytest.mark.parametrize(
    ("root", "word", "written"),
    [
        ("iolo", "noyollotzin", "yollo"),
        ("iolo", "iyollo", "yollo"),
        ("kal", "ical", "cal"),
        ("sioa", "icihuauh", "cihua"),
    ],
)
def test_a_root_is_found_in_the_written_word(root, word, written):
    assert word[slice(*locate(root, word, Spelling.NAHUATL))] == written


@given(st.text(), st.sampled_from(Spelling))
def test_words_with_places_are_the_tokens_that_are_scored(text, spelling):
    assert [word.key for word in plain_words(text)] == plain_tokens(text)
    sentences = folded_sentences([text], spelling)
    assert [sentences.types[i] for i in sentences.ids] == keys(text, spelling)
    for word in (*plain_words(text), *folded_words(text, spelling)):
        assert word.key and word.text == text[word.start : word.end]
