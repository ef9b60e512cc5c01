import pytest

from core.bitext import Corpus, Pair, tasks
from core.bitext.datasets import own_sets
from core.jobs import JobContext

COLOURS = {"merah": "red", "biru": "blue", "hijau": "green", "putih": "white", "hitam": "black"}
NOUNS = """rumah:house buku:book pintu:door meja:table kursi:chair baju:shirt topi:hat
bunga:flower burung:bird batu:stone ikan:fish gelas:glass"""
THINGS = dict(pair.split(":") for pair in NOUNS.split())


@pytest.fixture
def own_models(cache):
    """`mine-classic` and `mine-subword`, trained on a small corpus of the person's own."""
    pairs = [Pair(f"{t} {c}", f"{COLOURS[c]} {THINGS[t]}") for t in THINGS for c in COLOURS]
    own_sets.save(own_sets.divide(Corpus(pairs, ("<b>Indo", "English"))), "mine")
    for kind in ("classic", "subword"):
        tasks.train_on_set(JobContext(), dataset="mine", kind=kind, name=f"mine-{kind}")
