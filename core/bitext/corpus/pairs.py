"""Parallel text, and holding some of it out.

One language is that of the queries (such as Nahuatl) and the other that of the candidates (such as
Spanish). No model knows which languages those are.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from itertools import islice

from ...errors import InputError
from ...storage.store import fingerprint
from ..spelling import Spelling
from ..tokens import TONE_LETTERS, has_letters, letter_signs, plain_tokens, spaced, written_tokens

CREDIT = (
    "Text from the Axolotl corpus (Gutierrez-Vasques, Sierra and Pompa, 2016), "
    "distributed in elotl under MPL-2.0."
)
UNSTATED = "Not stated"
UNNAMED = ("Source", "Target")


class Side(IntEnum):
    """One of the two languages. Tuples that hold something for each are indexed by it."""

    QUERY = 0
    CANDIDATE = 1

    @property
    def other(self) -> "Side":
        """The other language."""
        return Side(1 - self)


@dataclass(frozen=True, slots=True)
class Pair:
    """A sentence and its translation."""

    query: str
    translation: str
    document: str = UNSTATED
    dialect: str = UNSTATED
    line: int = 0  # in the document, if that is a person's file

    @property
    def origin(self) -> list[str]:
        """What is known of where it comes from."""
        known = []
        if self.document != UNSTATED:
            known.append(f"{self.document}, line {self.line}" if self.line else self.document)
        if self.dialect != UNSTATED:
            known.append(f"Dialect: {self.dialect}")
        return known

    @property
    def word_pairs(self) -> int:
        """The words of one side times those of the other: what aligning them costs."""
        return len(written_tokens(self.query)) * len(written_tokens(self.translation))

    def text(self, side: Side) -> str:
        """The sentence in one of the two languages."""
        return self.query if side is Side.QUERY else self.translation

    @property
    def has_unspaced_words(self) -> bool:
        """Whether `spaced` would part any of its words."""
        return any(spaced(text).split() != text.split() for text in (self.query, self.translation))

    def spaced(self) -> "Pair":
        """The pair with spaces between all its words, so that word numbers can refer to them."""
        return replace(self, query=spaced(self.query), translation=spaced(self.translation))


@dataclass(frozen=True, eq=False)
class Corpus:
    """Sentence pairs in two languages."""

    pairs: Sequence[Pair]
    languages: tuple[str, str] = UNNAMED  # by `Side`
    spelling: Spelling = Spelling.PLAIN
    credit: str = ""  # to be shown wherever its text is
    signs: tuple[str, str] = ("", "")  # by `Side`, those that its model reads as letters
    further_columns: Mapping[str, Mapping[int, str]] = field(default_factory=dict)
    """The other columns of a person's file, such as `genre`, each with its cells by line."""

    def __len__(self) -> int:
        return len(self.pairs)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} {'–'.join(self.languages)} pairs>"

    def texts(self, side: Side) -> list[str]:
        """The sentences of one language, in order."""
        return [pair.text(side) for pair in self.pairs]

    def with_pairs(self, pairs: Iterable[Pair]) -> "Corpus":
        """A corpus of the same languages, with these pairs instead."""
        return replace(self, pairs=tuple(pairs))

    def swapped(self) -> "Corpus":
        """The same corpus with its two languages exchanged."""
        pairs = (replace(p, query=p.translation, translation=p.query) for p in self.pairs)
        return replace(
            self.with_pairs(pairs), languages=self.languages[::-1], signs=self.signs[::-1]
        )

    def facing(self, languages: tuple[str, str]) -> "Corpus":
        """Swapped if it names these languages the other way round, and named if it names none."""
        if self.languages == UNNAMED and len(set(languages)) == 2:
            return replace(self, languages=languages)
        return self.swapped() if self.languages[::-1] == languages else self

    def with_letter_signs(self) -> "Corpus":
        """The corpus with the `signs` that its texts use as letters."""
        signs = letter_signs(self.texts(Side.QUERY)), letter_signs(self.texts(Side.CANDIDATE))
        return self if signs == self.signs else replace(self, signs=signs)

    @property
    def notes_on_signs(self) -> list[str]:
        """A sentence for each sign that is read as a letter, but for the tone letters."""
        return [
            f"{sign!r} mostly stands inside {self.languages[side]} words, so it is a letter there."
            for side in Side
            for sign in self.signs[side]
            if sign not in TONE_LETTERS
        ]

    @property
    def token_fingerprint(self) -> str:
        """`fingerprint`, which also changes with the `signs`."""
        return fingerprint([self.fingerprint, *self.signs]) if any(self.signs) else self.fingerprint

    def short_pairs(self, count: int) -> list[Pair]:
        """Some of the first pairs that are long enough to show, and no longer."""
        worded = (p for p in self.pairs if has_letters(p.query) and has_letters(p.translation))
        first = dict.fromkeys(islice(worded, 200)) or self.pairs
        return sorted(first, key=lambda pair: abs(len(pair.query) - 35))[:count]

    def sample(self, most: int) -> list[Pair]:
        """Distinct pairs in a fixed order that looks random."""
        return list(islice(distinct(sorted(self.pairs, key=digest)), most))

    def without(self, pairs: Sequence[Pair]) -> "Corpus":
        """The pairs that share neither side with any of those."""
        taken = [{_wording(pair, side) for pair in pairs} for side in Side]
        return self.with_pairs(
            pair for pair in self.pairs if not any(_wording(pair, s) in taken[s] for s in Side)
        )

    def check_words(self) -> None:
        """Raise `InputError` unless both languages have some words."""
        for side in Side:
            if not any(plain_tokens(pair.text(side)) for pair in self.pairs):
                raise InputError(f"The training pairs have no {self.languages[side]} words.")

    @cached_property
    def word_pairs(self) -> int:
        """What aligning all the pairs costs."""
        return sum(pair.word_pairs for pair in self.pairs)

    @cached_property
    def word_counts(self) -> list[Counter[str]]:
        """For each side, how often each of its `plain_tokens` occurs."""
        return [
            Counter(word for text in self.texts(side) for word in plain_tokens(text))
            for side in Side
        ]

    @cached_property
    def dialects(self) -> list[str]:
        """The dialects that the pairs name, in alphabetical order, then the unstated one."""
        return sorted({pair.dialect for pair in self.pairs}, key=lambda d: (d == UNSTATED, d))

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the sentences, which changes with any of them or with their order."""
        return fingerprint(pair.text(side) for pair in self.pairs for side in Side)


def distinct(pairs: Iterable[Pair]) -> Iterator[Pair]:
    """The pairs that have words on both sides, and repeat neither side of one already kept."""
    no_words = fingerprint([])
    queries, translations = {no_words}, {no_words}
    for pair in pairs:
        query, translation = wording(pair)
        if query not in queries and translation not in translations:
            queries.add(query)
            translations.add(translation)
            yield pair


def digest(pair: Pair) -> str:
    """A key by which pairs sort into a fixed order that looks random."""
    text = f"{pair.query}\t{pair.translation}"
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def wording(pair: Pair) -> tuple[str, ...]:
    """The same for two pairs that differ only in case, accents and punctuation."""
    return tuple(_wording(pair, side) for side in Side)


def _wording(pair: Pair, side: Side) -> str:
    """The same for two sentences that differ only in case, accents and punctuation."""
    words = " ".join(plain_tokens(pair.text(side)))
    return fingerprint([words] if words else [])
