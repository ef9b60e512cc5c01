"""IBM Model 1 (Brown et al., 1993), as a textbook writes it.

The model learns t(target word | source word) from translated sentences, with no dictionary. It
supposes that each target word translates one source word of its pair, and that word order does not
matter. We are not told which source word that is, so we use EM (expectation maximisation): guess,
count, and guess better.

>>> pairs = [("the house", "das haus"), ("the book", "das buch"), ("a book", "ein buch")]
>>> pairs = [(source.split(), target.split()) for source, target in pairs]
>>> round(train(pairs, rounds=1)["book", "buch"], 2)
0.5
>>> round(train(pairs, rounds=10)["book", "buch"], 2)
0.98

This file is for reading, and for small examples. The models are trained by `fast/em.py`, which
gives the same table much sooner.
"""

from collections import defaultdict
from collections.abc import Sequence

NULL = "<NULL>"
"""An extra source word in every pair. It explains the target words that translate nothing."""

SentencePair = tuple[Sequence[str], Sequence[str]]  # the source words, and the target words
WordPairs = dict[tuple[str, str], float]  # a number for each (source word, target word)


def train(pairs: Sequence[SentencePair], rounds: int) -> WordPairs:
    """Return the table t after some rounds of EM: t[source, target] is t(target | source)."""
    # Start by knowing nothing.
    t = uniform_table(pairs)
    for _ in range(rounds):
        # E step: use the table to guess how often each word translates each other word.
        counts = e_step(pairs, t)
        # M step: use those counts to make a better table.
        t = m_step(counts)
    return t


def uniform_table(pairs: Sequence[SentencePair]) -> WordPairs:
    """Return a table in which all target words are equally likely.

    Two words that never appear in the same pair can get no count, so they are left out.
    """
    target_words = {word for _, targets in pairs for word in targets}
    t = {}
    for sources, targets in pairs:
        for source in [NULL, *sources]:
            for target in targets:
                t[source, target] = 1 / len(target_words)
    return t


def e_step(pairs: Sequence[SentencePair], t: WordPairs) -> WordPairs:
    """Return the expected counts: how often each source word gave each target word, by `t`."""
    counts: WordPairs = defaultdict(float)
    for sources, targets in pairs:
        for target in targets:
            # Any source word of this pair may have given this target word.
            total = sum(t[source, target] for source in [NULL, *sources])
            # So they share one count. A likelier source word gets a larger share.
            for source in [NULL, *sources]:
                counts[source, target] += t[source, target] / total
    return dict(counts)


def m_step(counts: WordPairs) -> WordPairs:
    """Return the table that fits these counts best."""
    # Add up all that each source word gave.
    totals: dict[str, float] = defaultdict(float)
    for (source, _), count in counts.items():
        totals[source] += count
    # Divide by that, so each source word's probabilities sum to 1.
    return {(source, target): count / totals[source] for (source, target), count in counts.items()}
