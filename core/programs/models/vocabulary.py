"""What the networks read and write, and which symbol may come next.

A program is written as a flat run of symbols, ``add n0 n2 divide #0 n1 <end>``. Operations and
arguments are separate vocabularies (Amini et al., 2019): the position decides which one is open.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

UNKNOWN = "<unk>"
END = "<end>"  # symbol 0; it also starts the decoder off
MAX_STEPS = 24  # the longest program that a network writes
MAX_NUMBERS = 24  # a network can name n0 to n23


@dataclass(frozen=True)
class ProgramVocabulary:
    """Words for the encoder; operations, with their arities, and constants for the decoder."""

    words: tuple[str, ...]
    operations: dict[str, int]
    constants: tuple[str, ...]

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        numbers = (f"n{k}" for k in range(MAX_NUMBERS))
        results = (f"#{k}" for k in range(MAX_STEPS))
        return (END, *self.operations, *self.constants, *numbers, *results)

    @cached_property
    def symbol_ids(self) -> dict[str, int]:
        return {symbol: i for i, symbol in enumerate(self.symbols)}

    @cached_property
    def word_ids(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.words)}

    @cached_property
    def arities(self) -> NDArray[np.int64]:
        """How many arguments each symbol calls for."""
        return np.array([self.operations.get(symbol, 0) for symbol in self.symbols])

    @cached_property
    def allowed(self) -> NDArray[np.bool_]:
        """The grammar: (numbers in the text, steps finished, argument wanted?, symbol)."""
        table = np.zeros((MAX_NUMBERS + 1, MAX_STEPS + 1, 2, len(self.symbols)), dtype=bool)
        constant, number = 1 + len(self.operations), self.symbol_ids["n0"]
        result = self.symbol_ids["#0"]
        table[:, 1:, 0, 0] = True
        table[:, :MAX_STEPS, 0, 1:constant] = True
        table[:, :, 1, constant:number] = True
        for count in range(MAX_NUMBERS + 1):
            table[count, :, 1, number : number + count] = True
        for finished in range(MAX_STEPS + 1):
            table[:, finished, 1, result : result + finished] = True
        return table

    def encode(self, words: Sequence[str]) -> list[int]:
        return [self.word_ids.get(word, 0) for word in words] or [0]


def frequent_words(texts: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    """The words of at least two distinct texts, the commonest first."""
    counts = Counter(word for text in set(texts) for word in set(text))
    kept = sorted((word for word in counts if counts[word] > 1), key=lambda w: (-counts[w], w))
    return (UNKNOWN, *kept)
