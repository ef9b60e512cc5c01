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
END = "<end>"  # it also starts the decoder off
END_ID = 0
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
        """All that a decoder can write, in the order of its outputs."""
        numbers = (f"n{k}" for k in range(MAX_NUMBERS))
        results = (f"#{k}" for k in range(MAX_STEPS))
        return (END, *self.operations, *self.constants, *numbers, *results)

    @cached_property
    def symbol_ids(self) -> dict[str, int]:
        """Each symbol's place in `symbols`."""
        return {symbol: i for i, symbol in enumerate(self.symbols)}

    @cached_property
    def word_ids(self) -> dict[str, int]:
        """Each word's place in `words`."""
        return {word: i for i, word in enumerate(self.words)}

    @cached_property
    def arities(self) -> NDArray[np.int64]:
        """How many arguments each symbol calls for."""
        return np.array([self.operations.get(symbol, 0) for symbol in self.symbols])

    @cached_property
    def allowed(self) -> NDArray[np.bool_]:
        """The grammar: (numbers in the text, steps finished, argument wanted?, symbol)."""
        table = np.zeros((MAX_NUMBERS + 1, MAX_STEPS + 1, 2, len(self.symbols)), dtype=bool)
        # The symbols lie in this order: the end, operations, constants, numbers, results.
        first_constant = 1 + len(self.operations)
        first_number, first_result = self.symbol_ids["n0"], self.symbol_ids["#0"]
        between_steps, in_step = table[:, :, 0], table[:, :, 1]
        between_steps[:, 1:, END_ID] = True  # a program may end once it has a step
        between_steps[:, :MAX_STEPS, 1:first_constant] = True  # or begin another step
        in_step[:, :, first_constant:first_number] = True  # an argument is a constant,
        for count in range(MAX_NUMBERS + 1):  # or a number that the text has,
            in_step[count, :, first_number : first_number + count] = True
        for finished in range(MAX_STEPS + 1):  # or the result of a finished step
            in_step[:, finished, first_result : first_result + finished] = True
        return table

    def encode(self, words: Sequence[str]) -> list[int]:
        """The ids of a text's words. An unknown word is 0."""
        return [self.word_ids.get(word, 0) for word in words] or [0]


def frequent_words(texts: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    """The words of at least two distinct texts, the commonest first."""
    counts = Counter(word for text in set(texts) for word in set(text))
    kept = sorted((word for word in counts if counts[word] > 1), key=lambda w: (-counts[w], w))
    return (UNKNOWN, *kept)
