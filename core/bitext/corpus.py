"""Parallel text, and the project's split of the Axolotl corpus.

One language is that of the queries (Nahuatl) and the other that of the candidates (Spanish).
Nothing outside this module and `spelling` knows which languages those are.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache, cached_property

from ..store import fingerprint
from .spelling import Spelling
from .tokens import plain_tokens

CREDIT = (
    "Text from the Axolotl corpus (Gutierrez-Vasques, Sierra and Pompa, 2016), "
    "distributed in elotl under MPL-2.0."
)
UNSTATED = "Not stated"


class Side(IntEnum):
    QUERY = 0
    CANDIDATE = 1

    @property
    def other(self) -> "Side":
        return Side(1 - self)


@dataclass(frozen=True, slots=True)
class Pair:
    query: str
    translation: str
    document: str = UNSTATED
    dialect: str = UNSTATED

    def text(self, side: Side) -> str:
        return self.translation if side else self.query


@dataclass(frozen=True, eq=False)
class Corpus:
    pairs: tuple[Pair, ...]
    languages: tuple[str, str] = ("Nahuatl", "Spanish")  # by `Side`
    spelling: Spelling = Spelling.PLAIN  # of the query language

    def __len__(self) -> int:
        return len(self.pairs)

    def texts(self, side: Side) -> list[str]:
        return [pair.text(side) for pair in self.pairs]

    def with_pairs(self, pairs: Iterable[Pair]) -> "Corpus":
        return replace(self, pairs=tuple(pairs))

    @cached_property
    def dialects(self) -> list[str]:
        return sorted({pair.dialect for pair in self.pairs}, key=lambda d: (d == UNSTATED, d))

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(pair.text(side) for pair in self.pairs for side in Side)


@dataclass(frozen=True)
class Split:
    training: Corpus
    validation: Corpus
    test: Corpus
    whole: Corpus  # the three above, in that order, then the reserved pairs; only searched


@cache
def axolotl() -> Split:
    """Axolotl without repeats, in hash order: 10,000 pairs, 1,000, 1,000 and a reserved rest."""
    from elotl.corpus import load

    pairs = distinct(
        Pair(nahuatl, spanish, " ".join(document.split()) or UNSTATED, dialect or UNSTATED)
        for spanish, nahuatl, dialect, document, *_ in load("axolotl")
    )
    whole = Corpus(tuple(sorted(pairs, key=digest)), spelling=Spelling.NAHUATL)
    training, validation, test = (
        whole.with_pairs(whole.pairs[start:stop])
        for start, stop in ((0, 10_000), (10_000, 11_000), (11_000, 12_000))
    )
    return Split(training, validation, test, whole)


def distinct(pairs: Iterable[Pair]) -> list[Pair]:
    """The pairs that have words on both sides, and repeat neither side of one already kept."""
    kept, queries, translations = [], {""}, {""}
    for pair in pairs:
        query, translation = (" ".join(plain_tokens(pair.text(side))) for side in Side)
        if query not in queries and translation not in translations:
            kept.append(pair)
            queries.add(query)
            translations.add(translation)
    return kept


def digest(pair: Pair) -> str:
    """A fixed order that looks random."""
    text = f"{pair.query}\t{pair.translation}"
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
