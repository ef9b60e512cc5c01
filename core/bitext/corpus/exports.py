"""The lexicon and word alignments as files."""

from collections.abc import Iterator, Sequence

from ...data.exports import to_tsv
from ...errors import InputError
from ...progress import Progress, silent
from ..alignment import Alignment, Links, align_all
from ..lexicon.lookup import Lexicon
from ..models.base import RetrievalModel
from .pairs import Pair, Side


def lexicon_tsv(lexicon: Lexicon, side: Side, progress: Progress = silent) -> str:
    """Every word of `side` with each translation whose probability is at least 0.01."""
    mine, theirs = (lexicon.corpus.languages[each].lower() for each in (side, side.other))
    rows = ((a, b, round(p, 4), round(n, 2)) for a, b, p, n in lexicon.rows(side, 0.01, progress))
    return to_tsv((mine, theirs, f"t({theirs}|{mine})", "count"), rows)


def alignment_tsv(
    model: RetrievalModel, pairs: Sequence[Pair], kind: Links, progress: Progress = silent
) -> str:
    """A table with a row for each pair: its two sentences, spaced, and the links between them."""
    rows = []
    for alignment in aligned(model, pairs, progress):
        pair = alignment.pair.spaced()
        rows.append((pair.query, pair.translation, alignment.pharaoh(kind, as_spaced=True)))
    return to_tsv((*(language.lower() for language in model.corpus.languages), "links"), rows)


def aligned(
    model: RetrievalModel, pairs: Sequence[Pair], progress: Progress
) -> Iterator[Alignment]:
    """`align_all`, which ends in an `InputError` if the model could read none of the pairs."""
    has_evidence = False
    for alignment in align_all(model, pairs, progress):
        has_evidence = has_evidence or alignment.has_evidence
        yield alignment
    if not has_evidence:
        raise InputError(
            "No pair can be aligned: none has a known word on both sides. The model was trained "
            f"on {' and '.join(model.corpus.languages)}, in that order. Train one on pairs like "
            "yours, with --train."
        )
