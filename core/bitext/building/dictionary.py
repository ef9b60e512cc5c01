"""A dictionary from a corpus: the words that the aligner links to each other again and again.

An entry must pass three tests, so that a reader can trust it.

1. Both directions of the aligner agree on each of its links.
2. It is linked in several different pairs.
3. Those links are a fair share of the occurrences of one of its two words, and not a tiny share of
   the other's. A particle is linked to many nouns now and then, and translates none of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ...errors import InputError
from ...progress import Progress, silent
from ..aligner.words import Tokeniser, tokenisers_of
from ..corpus.pairs import Corpus, Side
from ..correcting import corrections
from ..lexicon.wordlist import Wordlist
from ..models.hmm_scorer import HmmScorer
from ..spelling import Spelling, fold
from ..tokens import Word
from .faults import gist

AGREED = 0.5  # the product of the two directions' posteriors, from which a link counts
FEWEST_PAIRS = 2
LEAST_SHARE = 0.15  # for one of the two words
LEAST_OTHER_SHARE = 0.01  # for the other
_EXAMPLE_LENGTH = 80  # characters of both sides: enough to show how a word is used


@dataclass(frozen=True, slots=True)
class DictionaryEntry:
    """Two words that translate each other. Each tuple goes by `Side`."""

    words: tuple[str, str]  # as each is most often written, in lower case
    links: int  # how often they are linked
    pairs: int  # in how many different pairs
    occurrences: tuple[int, int]
    example: int  # the place of a pair in the corpus

    def share(self, side: Side) -> float:
        """How many of the occurrences of one of the two words are linked to the other."""
        return min(self.links / self.occurrences[side], 1.0)


@dataclass(frozen=True, eq=False)
class Dictionary:
    """The entries, and the corpus that their examples stand in."""

    corpus: Corpus
    entries: Sequence[DictionaryEntry]
    learnt_from: int  # pairs

    @property
    def summary(self) -> str:
        """Its size, in a sentence or two."""
        if not self.entries:
            return (
                f"No entry has enough evidence in these {self.learnt_from:,} pairs. A dictionary "
                "needs some hundreds of pairs, in which words come back."
            )
        words = [len({entry.words[side] for entry in self.entries}) for side in Side]
        first, second = (f"{words[side]:,} {self.corpus.languages[side]}" for side in Side)
        return (
            f"{len(self.entries):,} entries for {first} and {second} words, "
            f"from {self.learnt_from:,} pairs."
        )

    def listed(self, side: Side, find: str = "") -> list[DictionaryEntry]:
        """The entries whose word of `side` contains `find`, whatever its accents and capitals.

        They are in alphabetical order, with each word's commonest translation first. Words that
        begin with `find` come before the others.
        """
        wanted = fold(find.strip(), Spelling.PLAIN) if find.strip() else ""
        found = [(key, entry) for key, entry in self._in_order[side] if wanted in key]
        found.sort(key=lambda each: not each[0].startswith(wanted))
        return [entry for _, entry in found]

    def in_example(self, entry: DictionaryEntry, side: Side) -> list[Word]:
        """Where one of an entry's two words stands in its example."""
        tokeniser = self._tokenisers[side]
        keys = {word.key for word in tokeniser.words(entry.words[side])}
        text = self.corpus.pairs[entry.example].text(side)
        return [word for word in tokeniser.words(text) if word.key in keys]

    @cached_property
    def _tokenisers(self) -> list[Tokeniser]:
        return tokenisers_of(self.corpus.with_letter_signs())

    @cached_property
    def _in_order(self) -> list[list[tuple[str, DictionaryEntry]]]:
        def in_order(side: Side) -> list[tuple[str, DictionaryEntry]]:
            keyed = [(fold(entry.words[side], Spelling.PLAIN), entry) for entry in self.entries]
            return sorted(keyed, key=lambda each: (each[0], each[1].words[side], -each[1].links))

        return [in_order(side) for side in Side]


def build(
    corpus: Corpus,
    training: Corpus | None = None,
    fewest_pairs: int = FEWEST_PAIRS,
    progress: Progress = silent,
    corrected: corrections.ByText | None = None,
) -> Dictionary:
    """Return the dictionary of a corpus.

    `training` is the same corpus cleaned, with empty texts in place of the pairs that were dropped.
    The `corrected` pairs keep a person's links, and the others learn from them.
    """
    from ..aligner.model import Aligner

    training = training or corpus
    places = _places_to_learn_from(training)
    if not places:
        raise InputError(
            "No pair is left to learn from. Each one is dropped, lacks words, or has the same "
            "text on both sides."
        )
    training = training.with_pairs(training.pairs[place] for place in places).with_letter_signs()
    training.check_words()
    by_place = (
        corrections.among(corrected, corrections.places_of(training.pairs)) if corrected else {}
    )
    aligner = Aligner.train(training, corrections.for_aligner(training, by_place), progress)
    progress("Collecting the entries", 0, 1)
    sentences = aligner.text.sentences

    # One row for each link that both directions agree on.
    links = aligner.links.tocoo()
    rows, columns = links.row[links.data >= AGREED], links.col[links.data >= AGREED]
    pairs = sentences[0].owners[rows]
    lengths = np.array([len(pair.query) + len(pair.translation) for pair in training.pairs])
    was_turned = np.array(
        [p != corpus.pairs[k] for p, k in zip(training.pairs, places, strict=True)]
    )
    table = pd.DataFrame(
        {
            "first": sentences[0].ids[rows],
            "second": sentences[1].ids[columns],
            "pair": pairs,
            "turned": was_turned[pairs],
            "unfit": np.abs(np.log(lengths[pairs] / _EXAMPLE_LENGTH)),
        }
    )
    # One row for each two words, with the pair that is best as an example.
    by_words = table.sort_values(["turned", "unfit", "pair"]).groupby(["first", "second"])["pair"]
    counted = by_words.agg(["size", "nunique", "first"])
    counted = counted[counted["nunique"] >= fewest_pairs]

    words = [Wordlist(HmmScorer(aligner), training, side, sentences[side]) for side in Side]
    occurrences = [np.bincount(each.ids).tolist() for each in sentences]
    entries = []
    for (i, j), (size, in_pairs, example) in zip(
        counted.index.tolist(), counted.to_numpy().tolist(), strict=True
    ):
        written = words[0].written(words[0].types[i]), words[1].written(words[1].types[j])
        seen = occurrences[0][i], occurrences[1][j]
        entry = DictionaryEntry(written, size, in_pairs, seen, places[example])
        are_words = all(any(map(str.isalpha, word)) for word in written)
        lower, higher = sorted(entry.share(side) for side in Side)
        if are_words and higher >= LEAST_SHARE and lower >= LEAST_OTHER_SHARE:
            entries.append(entry)
    return Dictionary(corpus, entries, len(places))


def with_accents(corpus: Corpus) -> Corpus:
    """Return the corpus with accents and tone marks kept, unless it has other spelling rules."""
    if corpus.spelling is Spelling.PLAIN:
        return replace(corpus, spelling=Spelling.ACCENTS)
    return corpus


def _places_to_learn_from(corpus: Corpus) -> list[int]:
    """Those of the pairs but for repeats and copies, which would confirm their own links."""
    places: dict[tuple[str, str], int] = {}
    for place, pair in enumerate(corpus.pairs):
        first, second = gist(pair.query), gist(pair.translation)
        if first and second and first != second:
            places.setdefault((first, second), place)
    return list(places.values())
