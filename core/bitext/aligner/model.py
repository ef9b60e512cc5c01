"""Training the tuned HMM aligner, and aligning and scoring pairs with it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from ...errors import InputError
from ...progress import Progress, silent
from .. import hmm
from ..corpus.pairs import Corpus, Pair, Side
from ..fast.arrays import Floats, Scores
from ..fast.compiling import in_parallel
from .blocks import Block, BlockLayout, Expectation
from .links import PairAlignment
from .pharaoh import Link
from .roles import Roles
from .tables import Tables
from .words import NumberedText, Vocabulary, tokenisers_of

CORRECTION_WEIGHT = 5  # a link that a person made counts as so many of the model's own
ROUNDS_BEFORE_CORRECTIONS = 1
"""At the very start, one correction would outweigh the whole corpus, which has no links yet. Much
later, the other pairs would have settled on their own links, and would not follow it."""

Corrections = Mapping[int, Collection[Link]]
"""A person's links for some pairs, by each pair's place in the corpus. They are all of that pair's
links, and they count `PairAlignment.words`."""


class TrainingText:
    """A corpus that is cut into words and numbered, with a person's corrections to its links."""

    def __init__(self, corpus: Corpus, corrections: Corrections) -> None:
        self.corpus = corpus
        self.tokenisers = tokenisers_of(corpus)
        self.sentences = [self.tokenisers[side].sentences(corpus.texts(side)) for side in Side]
        for side in Side:
            if not self.sentences[side].types:
                raise InputError(f"The training pairs have no {corpus.languages[side]} words.")
        self.vocabularies = [Vocabulary(sentences) for sentences in self.sentences]
        self.layout = BlockLayout([vocabulary.training for vocabulary in self.vocabularies])
        self.shape = len(self.sentences[0].ids), len(self.sentences[1].ids)
        self.corrections = {place: frozenset(links) for place, links in corrections.items()}
        for place, links in self.corrections.items():
            self._check(place, links)

    def number(self, texts: Sequence[str], side: Side) -> NumberedText:
        """Cut new texts of one language as the corpus was cut, and look their words up."""
        return self.vocabularies[side].number(self.tokenisers[side].sentences(texts))

    def corrected(self, links: sparse.csr_array) -> sparse.csr_array:
        """The corpus's links, with those of each corrected pair replaced by the person's."""
        if not self.corrections:
            return links
        first, second = self.sentences
        is_kept, rows, columns = np.ones(self.shape[0], np.float32), [], []
        for place, given in self.corrections.items():
            is_kept[first.span(place)] = 0
            rows += [first.bounds[place] + i for i, _ in given]
            columns += [second.bounds[place] + j for _, j in given]
        places = np.array(rows, np.int32), np.array(columns, np.int32)
        counts = np.full(len(rows), CORRECTION_WEIGHT, np.float32)
        fixed = sparse.csr_array((counts, places), shape=self.shape)
        return sparse.diags_array(is_kept).tocsr() @ links + fixed

    def _check(self, place: int, links: Collection[Link]) -> None:
        if not 0 <= place < len(self.corpus):
            raise InputError(f"A correction is for pair {place}, which the corpus does not have.")
        if self.layout.too_long[place]:
            raise InputError(f"A correction is for pair {place}, which is too long to align.")
        height, width = (int(each.lengths[place]) for each in self.sentences)
        for i, j in links:
            if not (0 <= i < height and 0 <= j < width):
                raise InputError(
                    f"The corrected link {i}-{j} does not fit pair {place}, which has {height} "
                    f"and {width} words."
                )


class Aligner:
    """A trained model. All that it learnt is the `links` of its training pairs, and its `jumps`.

    It is never changed, so several threads may use it at once.
    """

    def __init__(
        self, text: TrainingText, links: sparse.csr_array, jumps: Sequence[Scores]
    ) -> None:
        self.text, self.jumps = text, jumps
        self.links = links  # (the corpus's first-side words, its second-side words)
        self.tables = Tables(text.vocabularies, links, jumps)

    @classmethod
    def train(
        cls,
        corpus: Corpus,
        corrections: Corrections | None = None,
        progress: Progress = silent,
        rounds: int = hmm.ROUNDS,
    ) -> "Aligner":
        """Learn from a corpus, as `hmm.train` does. The same input always gives the same model.

        A corrected pair keeps exactly the person's links, and the other pairs are aligned with
        those counts. Raises `InputError` if a correction does not fit its pair.
        """
        progress("Training the aligner", 0, rounds * len(corpus))
        text = TrainingText(corpus, corrections or {})
        links = sparse.csr_array(text.shape, dtype=np.float32)
        jumps = [hmm.starting_jumps() for _ in Side]
        for done in range(rounds):
            parts, jump_counts = [], np.zeros((len(Side), *jumps[0].shape))
            for pairs, agreed, counts in cls(text, links, jumps)._e_steps():
                parts.append(agreed)
                jump_counts += counts
                progress(
                    "Training the aligner", done * len(corpus) + pairs.stop, rounds * len(corpus)
                )
            del links  # so that three rounds' links are never in memory together
            links = sparse.vstack(parts, format="csr")
            if done >= ROUNDS_BEFORE_CORRECTIONS:
                links = text.corrected(links)
            if done >= hmm.ROUNDS_BEFORE_JUMPS:
                jumps = [hmm.smoothed_jumps(counts) for counts in jump_counts]
        return cls(text, links, jumps)

    @property
    def corpus(self) -> Corpus:
        """What it was trained on."""
        return self.text.corpus

    def align(self, pairs: Sequence[Pair], progress: Progress = silent) -> Iterator[PairAlignment]:
        """Align and score pairs that training did not see, in order.

        A training pair would be believed too much here. Use `align_training` for those.
        """
        layout = BlockLayout(
            [self.text.number([p.text(side) for p in pairs], side) for side in Side]
        )
        return self._alignments(pairs, layout, layout.spans, None, progress)

    def align_training(
        self, places: range | None = None, progress: Progress = silent
    ) -> Iterator[PairAlignment]:
        """Align and score the training pairs at these places, or all of them, in order.

        Each is aligned with the counts of the other pairs. A corrected pair has the person's links.
        """
        layout = self.text.layout
        if places is None:
            places = range(len(self.corpus))
        spans = [range(max(s.start, places.start), min(s.stop, places.stop)) for s in layout.spans]
        spans = [span for span in spans if len(span) > 0]
        return self._alignments(self.corpus.pairs, layout, spans, self.links, progress)

    def _e_steps(self) -> Iterator[tuple[range, sparse.csr_array, Scores]]:
        """For each block of the corpus: its pairs, its rows of the new links, and its jumps."""

        def e_step(pairs: range) -> tuple[range, sparse.csr_array, Scores]:
            block = Block(self.text.layout, pairs, self.tables, self.links)
            found = block.e_step(block.own)
            links, left = found.links, self.text.sentences[1].bounds[pairs.start]
            shape = links.shape[0], self.text.shape[1]
            rows = sparse.csr_array((links.data, links.indices + left, links.indptr), shape=shape)
            return pairs, rows, np.array(found.jump_counts)

        return in_parallel(e_step, self.text.layout.spans)

    def _alignments(
        self,
        pairs: Sequence[Pair],
        layout: BlockLayout,
        spans: Sequence[range],
        trained_links: sparse.csr_array | None,
        progress: Progress,
    ) -> Iterator[PairAlignment]:
        def two_passes(span: range) -> tuple[Block, Expectation, tuple[Scores, ...]]:
            block = Block(layout, span, self.tables, trained_links)
            first = block.e_step(block.no_links())  # without fertility, so its scores are pure
            return block, block.e_step(first.links), first.log_lifts

        corrections = {} if trained_links is None else self.text.corrections
        for block, found, log_lifts in in_parallel(two_passes, spans):
            for k, place in enumerate(block.pairs):
                types = [block.types[s][block.bounds[s][k] : block.bounds[s][k + 1]] for s in Side]
                is_too_long = bool(layout.too_long[place])
                shape = (0, 0) if is_too_long else (len(types[0]), len(types[1]))
                cells = slice(block.cell_bounds[k], block.cell_bounds[k + 1])
                # Copies, so that keeping one alignment does not keep its whole block.
                forward, reverse = (each[cells].reshape(shape).copy() for each in found.posteriors)
                if place in corrections:
                    forward, reverse = _as_posteriors(corrections[place], shape)
                first, second = (self._roles[s].of(layout.texts[s], types[s]) for s in Side)
                yield PairAlignment(
                    pairs[place],
                    self.text.tokenisers,
                    (forward, reverse),
                    (float(log_lifts[0][k]), float(log_lifts[1][k])),
                    (first, second),
                    corrections.get(place),
                    is_too_long,
                )
            progress("Aligning words", block.pairs.stop - spans[0].start, sum(map(len, spans)))

    @cached_property
    def _roles(self) -> list[Roles]:
        return [Roles(self.text.vocabularies[side], self.tables.links[side][0]) for side in Side]


def _as_posteriors(links: Collection[Link], shape: tuple[int, int]) -> tuple[Floats, Floats]:
    """Posteriors in which each word is shared equally among its links."""
    linked = np.zeros(shape, np.float32)
    for link in links:
        linked[link] = 1
    forward = linked / np.maximum(linked.sum(axis=1, keepdims=True), 1)
    return forward, linked / np.maximum(linked.sum(axis=0, keepdims=True), 1)
