"""The corpora that come with the `elotl` package, and the project's split of Axolotl."""

import csv
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from ..corpus.pairs import CREDIT, UNSTATED, Corpus, Pair, digest, distinct
from ..spelling import Spelling

OTHERS = {"otomi": ("Otomí", "Tsunkua"), "mixtec": ("Mixtec", "Kolo")}
"""The language and the title of each corpus beside Axolotl."""

_reading = threading.Lock()  # `is_axolotl` needs every thread to get the same objects


@dataclass(frozen=True)
class AxolotlSplit:
    """The parts of the Axolotl corpus."""

    training: Corpus
    validation: Corpus
    test: Corpus
    whole: Corpus  # the three above, in that order, then the reserved pairs; only searched


def axolotl() -> AxolotlSplit:
    """Axolotl without repeats, in hash order: 10,000 pairs, 1,000, 1,000 and a reserved rest."""
    with _reading:
        return _split()


def is_axolotl(corpus: Corpus) -> bool:
    """Whether these are the built-in training pairs."""
    return corpus.credit == CREDIT and corpus is axolotl().training


def other(name: str, spelling: Spelling = Spelling.PLAIN) -> Corpus:
    """One of `OTHERS`, with Spanish as the candidates' language."""
    language, title = OTHERS[name]
    credit = f"Text from the {title} corpus (Comunidad Elotl), distributed in elotl under MPL-2.0."
    pairs = (p for p in _pairs(title.lower()) if p.query.strip() and p.translation.strip())
    return Corpus(tuple(pairs), (language, "Spanish"), spelling, credit)


@cache
def _split() -> AxolotlSplit:
    pairs = tuple(sorted(distinct(_pairs("axolotl")), key=digest))
    whole = Corpus(pairs, ("Nahuatl", "Spanish"), Spelling.NAHUATL, CREDIT)
    training, validation, test = (
        whole.with_pairs(pairs[start:stop])
        for start, stop in ((0, 10_000), (10_000, 11_000), (11_000, 12_000))
    )
    return AxolotlSplit(training, validation, test, whole)


def _pairs(name: str) -> Iterator[Pair]:
    """The rows of `elotl.corpus.load(name)`, which holds several copies of the file at once."""
    tidy = cache(lambda label: " ".join(label.split()) or UNSTATED)
    with (files("elotl.corpora") / f"{name}.csv").open(encoding="utf-8") as file:
        for spanish, query, dialect, document, *_ in csv.reader(file):
            yield Pair(query, spanish, tidy(document), tidy(dialect))
