"""The problem's text, and its options."""

import math
from fractions import Fraction

import pytest

from core.errors import InputError
from core.programs.datasets.answer_keys import with_answer
from core.programs.datasets.problems import MathQAProblem, containing
from core.programs.language import parse, read_number
from core.programs.notation.option_values import option_value
from core.programs.options import nearest, read_options
from core.programs.text import read


@pytest.mark.parametrize(
    ("typed", "tokenised"),
    [
        (
            "Mia's kite costs Rs.1,250 (after 12.5% off).",
            "mia ' s kite costs rs . 1,250 ( after 12.5 % off ) .",
        ),
        (
            "It runs 45km/hr on the 3rd day; it doesn't stop.",
            "it runs 45 km / hr on the 3 rd day ; it does n ' t stop .",
        ),
        ("Add 3/4 and 2¼, then 5².", "add 3 / 4 and 2 1 / 4 , then 5 ^ 2 ."),
        ("A tart costs $.80 and covers 6 m².", "a tart costs $ 0.80 and covers 6 m ² ."),
        ("The numbers were 4,8,15.", "the numbers were 4 , 8 , 15 ."),
        ("The bottle holds 1,5 litres.", "the bottle holds 1.5 litres ."),
        ("The point (2,3) moves.", "the point ( 2 , 3 ) moves ."),
        ("Ｔｏｍ has １２ of 250\u202f000 pears.", "tom has 12 of 250000 pears ."),
        ("Twenty-one hens share two hundred and ten worms.", "21 hens share 210 worms ."),
        ("Two pipes fill 40 tanks.", "two pipes fill 40 tanks ."),
        (
            "Ann&#39;s jug holds $\\frac{3}{4}$ of 1{,}000 ml.",
            "ann ' s jug holds 3 / 4 of 1,000 ml .",
        ),
        ("Pay $5 or $6.", "pay $ 5 or $ 6 ."),
        ("Seat n1 is free.", "seat n 1 is free ."),
    ],
)
def test_ordinary_english_is_tokenised_like_the_data(typed, tokenised):
    assert read(typed).text == tokenised
    assert read(tokenised).text == tokenised


def test_numbers_are_counted_as_the_gold_programs_count_them():
    reading = read("owls eat 18 , 6,12 mice at – 2.5 %")
    assert reading.numbers == (18, 612, Fraction(5, 2))
    assert " ".join(reading.masked) == "owls eat n0 , n1 mice at - n2 %"
    assert [reading.text[a:b] for a, b in reading.spans] == ["18", "6,12", "2.5"]


def test_a_doubtful_reading_is_reported():
    assert read("It holds 1,5 litres.").notes == ("1,5 was read as the decimal 1.5.",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" ", "empty"), ("a " * 501, "501 words"), ("9" * 400, "300 digits")],
    ids=range(3),
)
def test_a_text_that_cannot_be_read_says_why(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


# fmt: off
VALUES = {
    "3 / 8": 3 / 8, "7 ⁄ 9": 7 / 9, "33 1 / 3 %": 100 / 3, "14 ( 2 / 7 ) %": 100 / 7,
    "2 ½ days": 2.5, "¾": 0.75, "5 : 4": 1.25, "12.5 %": 12.5, "rs . 1,250": 1250, "s . 486": 486,
    "Rs.40.50": 40.5, "$ 1 , 250,000": 1_250_000, "₹1,00,000": 100_000, "$.80": 0.8, ". 25": 0.25,
    "rs . 75 / -": 75, "- 7": -7, "− 2 / 3": -2 / 3, "– 4.5": -4.5, "$ - 5": -5, "-$5": -5,
    "3 √ 2": 3 * 2**0.5, "( √ 3 ) / 2": 3**0.5 / 2, "sqrt(2)": 2**0.5, "2 ( √ 9 - 1 )": 4,
    "16 π cm": 16 * math.pi, "4*pi": 4 * math.pi, "2 ^ 10": 1024, "5 !": 120, "1.5 e - 3": 0.0015,
    "3 x 10^4": 30_000, "48 cm 2": 48, "48 cm ²": 48, "60 km / hr": 60, "x = 9": 9, "c ) 17": 17,
    "2 hours 15 min": 2.25, "10 : 30 am": 10.5, "four": 4, "loss of 4 %": 4, "12 .": 12,
    "2 3 / 4 hours ( approx )": 2.75, "( 3 / 4 ) ^ 2": 9 / 16,
}
# fmt: on


def test_options_are_read_as_the_data_writes_them():
    assert {text: option_value(text) for text in VALUES} == pytest.approx(VALUES)


@pytest.mark.parametrize(
    "text",
    [
        "none of these",
        "data inadequate",
        "1 : 2 : 3",
        "2 < v < 5",
        "z / 3",
        "1 / 0",
        "9 ^ 9 ^ 9",
        "",
    ],
)
def test_some_options_are_no_number(text):
    assert option_value(text) is None


@pytest.mark.parametrize(
    "written",
    [
        "a ) 1,200 , b ) 3 / 4 , c ) none of these",
        "['a ) 1,200', 'b ) 3 / 4', 'c ) none of these']",
        ["A)1,200", "B)3/4", "C)None of these"],
        "A) 1,200 B) 3/4 C) None of these",
        "(a) 1,200\n(b) 3/4\n(c) none of the above",
        "a. 1,200, b. 3/4, c. none",
        "1,200; 3/4; none of these",
        "(1) 1,200, (2) 3/4, (3) none of these",
        "(1)1,200,(2)3/4,(3)none of these",
        "1. 1,200; 2. 3/4; 3. none of these",
        "1. 1,200\r\n2. 3/4\r\n3. none of these",
        "1) 1,200 2) 3/4 3) none of these",
        "1 ) 1,200 , 2 ) 3 / 4 , 3 ) none of these",
        "[1] $1,200 | [2] 3/4 | [3] none of these",
        "(i) 1,200 (ii) 3/4 (iii) none of these",
        "['1. 1,200', '2. 3/4', '3. none of these']",
        ["(1) 1,200", "(2) 3/4", "(3) none of these"],
        "1,200, 3/4, none of these",
    ],
)
def test_every_way_of_listing_options(written):
    options = read_options(written)
    assert [(o.letter, o.value) for o in options] == [("a", 1200), ("b", 0.75), ("c", None)]
    assert [o.is_none_of_these for o in options] == [False, False, True]


def test_a_label_written_twice_does_not_shift_the_options():
    options = read_options("a ) a ) 4 , b ) b ) 5 , c ) c ) 6 , d ) d ) 7 , e ) e ) 8")
    assert [option.value for option in options] == [4, 5, 6, 7, 8]


def test_the_nearest_option():
    options = read_options("100; 100.5; 200; none")
    assert (nearest(100.4, options).option.letter, nearest(100.4, options).matches) == ("b", 2)
    assert not nearest(170.0, options).close
    assert nearest(1.0, read_options("north; south")) is None


@pytest.mark.parametrize(
    ("written", "values"),
    [
        ("1.63; 2.70", [1.63, 2.7]),
        ("1 . 5; 2 . 5", [1.5, 2.5]),
        ("1: 2; 2: 5", [0.5, 0.4]),
        ("(1)/(2); (2)/(5)", [0.5, 0.4]),
        ("(1); (2)", [1, 2]),
        ("1) 2 2) 1 3) 3", [2, 1, 3]),
        ("1) (3 + 2) m 2) -7 m", [5, -7]),
        ("1. 2.5; 2. 3.5", [2.5, 3.5]),
    ],
)
def test_a_number_is_a_label_only_where_it_counts_the_options(written, values):
    assert [option.value for option in read_options(written)] == pytest.approx(values)


@pytest.mark.parametrize(
    ("reader", "limit"),
    [
        (read, "5,000"),
        (read_options, "2,000"),
        (parse, "20,000"),
        (read_number, "1,000"),
        (lambda text: containing([], text), "200"),
        (lambda text: with_answer(MathQAProblem("Add 1 and 2."), text), "2,000"),
    ],
)
def test_every_text_has_a_limit_that_its_refusal_states(reader, limit):
    with pytest.raises(InputError, match=f" {limit} (fit|characters)"):
        reader("1 " * 1_000_000)


# fmt: off
LATEX = {
    r"$\frac{3}{4}$": 0.75, r"\(\dfrac34\)": 0.75, "$2$": 2, r"$-\frac{1}{2}$": -0.5,
    r"$-2\frac{1}{2}$": -2.5, r"$2 \tfrac{1}{2}$ cups": 2.5, r"$\frac{1.5}{2}$": 0.75,
    r"$\frac{\sqrt{3}}{2}$": 3**0.5 / 2, r"$2\frac{\pi}{3}$": 2 * math.pi / 3,
    r"\frac\pi2": math.pi / 2, r"$x = \frac{1}{2}$": 0.5,
    r"$\frac{1+\frac{1}{2}}{3}$": 0.5, r"$1 \div \frac{1}{2}$": 2, r"$3\sqrt2$": 3 * 2**0.5,
    r"$\sqrt[3]{27}$": 3, "$2^{10}$": 1024, r"$3\times10^{-2}$": 0.03, r"$2 \cdot 3$": 6,
    r"$\left(\frac{2}{3}\right)^2$": 4 / 9, r"$25\%$": 25, r"\$1{,}250": 1250, r"$1\,250$": 1250,
    r"$30^\circ$": 30, r"$5\text{ cm}^2$": 5, r"\boxed{\frac{3}{4}}": 0.75,
    "&frac12;": 0.5, "&minus;7": -7, "&#36;5": 5, r"60 km\hr": 60, r"3 \ 4": 0.75, "(4) 17": 17,
    r"$\frac{2x}{3}$": None, r"$\log 8$": None, r"$\binom{5}{2}$": None, r"$3 \pm 1$": None,
    r"$x \le 5$": None, r"\frac{1}{0}": None, r"\frac{1}{": None,
}
# fmt: on


def test_latex_in_an_option_is_computed_or_has_no_value():
    assert {text: option_value(text) for text in LATEX} == pytest.approx(LATEX)


def test_markup_does_not_split_a_list_of_options():
    options = read_options(r"&frac12;; $5\;\text{m}$; $\text{none of these}$")
    assert [(o.value, o.is_none_of_these) for o in options] == [
        (0.5, False),
        (5, False),
        (None, True),
    ]


# fmt: off
SCALED = {
    "1.2 million": 1_200_000, "$1.2 Billion": 12 * 10**8, "1 1/2 million": 1_500_000,
    "rs . 3.5 lakhs": 350_000, "2 crore": 2 * 10**7, "2 lakh 50 thousand": 250_000, "$50k": 50_000,
    "£1.2m": 1_200_000, "3bn": 3 * 10**9, "5 hundred thousand": 500_000, "two million": 2 * 10**6,
    "twenty-five": 25, "1 million : 2 million": 0.5, "-2 thousand trees": -2000,
    "5m": 5, "5 k": 5, "3 millionths": Fraction(3, 10**6), "7 hundredths": Fraction(7, 100),
}
# fmt: on


def test_a_scale_word_multiplies():
    assert {text: option_value(text) for text in SCALED} == SCALED


def test_a_scale_word_is_a_unit_where_the_problem_counts_in_it():
    problem = MathQAProblem("Sales were 4 million. What is 30% of that?", "1.2 million; 2 thousand")
    assert [option.value for option in problem.options] == [Fraction("1.2"), 2000]
    assert with_answer(problem, "1.20 mn").correct == "a"
