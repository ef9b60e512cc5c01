"""A made-up language with prefixes and endings: it trains in a moment, and its truth is known."""

import random

import pytest

from core import bitext
from core.bitext import Corpus, Pair
from core.bitext.models.catalogue import MODELS

ROOTS = {
    "water": "mikalu", "heart": "tosenda", "house": "parvik", "earth": "dolumi", "flower": "xenopa",
    "stone": "burgat", "river": "lefosi", "bread": "wanzer", "night": "gujema", "child": "rixtob",
    "horse": "zapeni", "cloud": "fyrdal", "field": "nobeku", "smoke": "hastiv", "tooth": "kwelmo",
    "snake": "jurisa", "knife": "vompel", "honey": "sidrax", "grass": "etmoru", "moon": "obzanu",
}  # fmt: skip


def invented_pairs(count, seed):
    draw, pairs = random.Random(seed), []
    for _ in range(count):
        words = draw.sample(sorted(ROOTS), draw.randint(2, 5))
        forms = [
            draw.choice(["", "no", "mo", "ti", "an", "ke"])
            + ROOTS[w]
            + draw.choice(["", "n", "s", "t"])
            for w in words
        ]
        dialect = draw.choice(["North", "South"])
        pairs.append(Pair(" ".join(["in", *forms]), " ".join(words), "Invented", dialect))
    return tuple(pairs)


@pytest.fixture
def write(tmp_path):
    def file(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return file


@pytest.fixture(scope="session")
def roots():
    return ROOTS


@pytest.fixture(scope="session")
def invented():
    return Corpus(invented_pairs(200, seed=1), ("Invented", "English"))


@pytest.fixture(scope="session")
def unseen():
    return Corpus(invented_pairs(40, seed=2), ("Invented", "English"))


@pytest.fixture(scope="session")
def small(invented):
    return {kind: bitext.train(kind, invented) for kind in ("classic", "subword")}


@pytest.fixture(params=["classic", "subword"])
def model(request, small):
    return small[request.param]


@pytest.fixture(scope="session")
def shipped():
    return {name: bitext.load(name) for name in MODELS}
