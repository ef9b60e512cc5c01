"""Telling function words from content words, and which way each leans, in any language."""

import numpy as np

from ..fast.arrays import Ints, Scores
from .links import WordRoles
from .words import NumberedText, Vocabulary

FUNCTION_WORD = 0.003  # the share of a corpus's words from which a word is a function word
STANDS_ALONE = 0.9  # a word that is linked so often has a translation of its own, or none at all


class Roles:
    """The role of each training word. Each array has a last entry for unseen words."""

    def __init__(self, vocabulary: Vocabulary, links: Scores) -> None:
        text, occurrences = vocabulary.training, vocabulary.occurrences[0]
        self._is_function_word = occurrences > FUNCTION_WORD * vocabulary.words

        # `the` begins phrases, so it follows a break in the text more often than it comes before
        # one. A Japanese particle ends them, and does the opposite.
        ids, bounds = text.sentences.ids, text.sentences.bounds
        is_filled = text.sentences.lengths > 0
        is_sign = ~text.is_word[ids]
        follows_break, precedes_break = np.roll(is_sign, 1), np.roll(is_sign, -1)
        follows_break[bounds[:-1][is_filled]] = True
        precedes_break[bounds[1:][is_filled] - 1] = True
        begins = np.bincount(ids[follows_break], minlength=len(occurrences))
        ends = np.bincount(ids[precedes_break], minlength=len(occurrences))
        self._leans = np.where(begins >= ends, 1, -1)
        self._leans[~self._is_function_word | (links >= STANDS_ALONE * occurrences)] = 0

    def of(self, text: NumberedText, types: Ints) -> WordRoles:
        """The roles of some words, which are given by their types in `text`."""
        numbers, is_word = text.forms[0][types], text.is_word[types]
        return WordRoles(
            is_word.tolist(),
            (is_word & ~self._is_function_word[numbers]).tolist(),
            self._leans[numbers].tolist(),
            text.lengths[types].tolist(),
        )
