"""EM in numbers, against sums that were worked by hand."""

import pytest

from core.errors import InputError
from core.lessons import examples, toy_corpus

PAIRS = toy_corpus.read_pairs(examples.EM_PAIRS)


def test_the_first_round_shares_each_word_equally():
    worked = toy_corpus.worked_round(PAIRS, 1)
    assert worked.before["la", "in"] == 1 / 4
    thirds = toy_corpus.shares_of(PAIRS, worked.before, "la")
    assert thirds == {"in": [1 / 3, 1 / 3], "calli": [1 / 3], "xochitl": [1 / 3]}
    assert toy_corpus.translations(worked.after, "la") == pytest.approx(
        {"in": 1 / 2, "calli": 1 / 4, "xochitl": 1 / 4}
    )


def test_the_second_round_gives_calli_to_casa():
    worked = toy_corpus.worked_round(PAIRS, 2)
    # t(calli | ·) is 1/6 for NULL, 1/4 for la and 1/2 for casa.
    assert toy_corpus.shares(PAIRS[0], worked.before)[1] == pytest.approx([2 / 11, 3 / 11, 6 / 11])
    assert worked.after["casa", "calli"] == pytest.approx((6 / 11) / (6 / 11 + 3 / 8))


def test_the_shares_that_are_shown_add_up_to_the_counts():
    pairs = toy_corpus.read_pairs(examples.ORDER_PAIRS)  # its last pair repeats a word
    worked = toy_corpus.worked_round(pairs, 3)
    for target, shares in toy_corpus.shares_of(pairs, worked.before, "la").items():
        assert sum(shares) == pytest.approx(worked.counts["la", target])


def test_only_the_hmm_tells_a_repeated_word_apart():
    pairs = toy_corpus.read_pairs(examples.ORDER_PAIRS)
    without, with_order = (toy_corpus.last_links(pairs, 8, with_order=k) for k in (False, True))
    assert without[0][0] == without[0][3]
    assert [row.index(max(row)) for row in with_order] == [0, 1, 2, 3, 4]


def test_pairs_are_read_as_people_type_them():
    typed = "\r\n In  Noyollo.=¡Mi corazón!\r\n\r\nin atl\tel agua\n"
    assert toy_corpus.read_pairs(typed) == [
        (["mi", "corazón"], ["in", "noyollo"]),
        (["el", "agua"], ["in", "atl"]),
    ]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "There are 0"),
        ("a = b\n" * 7, "There are 7"),
        ("a = b\nc d", "Line 2 needs"),
        ("a = b = c", "Line 1 needs"),
        ("a = ?", "Line 1 needs"),
        ("a b c d e f g = h", "Line 1 is too long"),
    ],
)
def test_bad_pairs_are_refused_with_the_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        toy_corpus.read_pairs(typed)
