"""Aligning a person's file: one result for each row, with the file's first side first."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ...data.files import Report, Source, load
from ...data.headers import canonical
from ...data.tables import read_table
from ...errors import InputError
from ...progress import Progress, silent
from ..alignment import Links
from ..corpus import exports
from ..corpus.files import read_corpus, without_sides_note, without_spaces_warning
from ..corpus.pairs import Corpus, Pair
from ..correcting.corrections import for_aligner
from ..models.base import RetrievalModel
from . import gold, pharaoh
from .links import LinkRule, PairAlignment, combine
from .pharaoh import Link

_WORD = re.compile(r"[^\W\d]{2,}")


@dataclass(frozen=True)
class AlignedRow:
    """A pair and its links, which count its space-separated tokens."""

    pair: Pair
    links: set[Link]
    is_too_long: bool = False


def read_in_order(
    source: Source,
    second: Source | None = None,
    *,
    header: bool | None = None,
    languages: tuple[str, str] | None = None,
) -> tuple[Corpus, Report]:
    """`read_corpus`, but the side that the file has first stays first, whatever its heading.

    `languages` names the two sides, and picks those columns of a table, in that order.
    """
    file = load(source)
    corpus, report = read_corpus(file, second, header=header, languages=languages)
    report = without_spaces_warning(report)  # the aligner reads Thai without spaces
    if languages:
        return corpus, report
    report = _with_unread_columns(without_sides_note(report), corpus)
    if second is None:
        with suppress(InputError, ValueError):  # it is no table, or has no such headings
            columns = list(read_table(file, required=()).columns)
            places = [columns.index(canonical(language)) for language in corpus.languages]
            if places[0] > places[1]:
                return corpus.swapped(), report
    return corpus, report


def _with_unread_columns(report: Report, corpus: Corpus) -> Report:
    """Say which two columns were read, if others hold sentences too and no note names them."""
    unread = [
        repr(name)
        for name, cells in corpus.further_columns.items()
        if _are_sentences(cells.values()) and not any(repr(name) in note for note in report.notes)
    ]
    if not unread:
        return report
    first, second = corpus.languages
    return report.with_note(
        f"the pairs are its columns {first} and {second}. Not read: {', '.join(unread)}."
    )


def _are_sentences(cells: Collection[str]) -> bool:
    return 2 * sum(len(_WORD.findall(cell)) > 1 and " " in cell for cell in cells) > len(cells)


def with_empty_rows(corpus: Corpus, report: Report) -> Corpus:
    """Return the corpus with an empty pair for each row that was skipped, so that no row shifts."""
    skipped = [each.line for each in report.skipped if not each.reason.endswith("the header")]
    rows = {pair.line: pair for pair in corpus.pairs}
    rows |= {line: Pair("", "", line=line) for line in skipped}
    return corpus.with_pairs(rows[line] for line in sorted(rows))


def learn_and_align(
    corpus: Corpus,
    more: Sequence[Pair] = (),
    corrected: Mapping[int, gold.GoldLinks] | None = None,
    progress: Progress = silent,
) -> Iterator[PairAlignment]:
    """Train an aligner on a corpus and on `more` pairs, and align the corpus.

    The `corrected` pairs keep their links. Their places count the corpus, and then `more`.
    """
    from .model import Aligner

    training = corpus.with_pairs([*corpus.pairs, *more]).with_letter_signs()
    aligner = Aligner.train(training, for_aligner(training, corrected or {}), progress)
    return aligner.align_training(range(len(corpus)), progress)


def not_in(corpus: Corpus, pairs: Iterable[Pair]) -> list[Pair]:
    """Return the pairs that the corpus lacks. In training, a copy would confirm its own links."""
    own = {(pair.query, pair.translation) for pair in corpus.pairs}
    return [pair for pair in pairs if (pair.query, pair.translation) not in own]


def align_with(
    model: RetrievalModel, corpus: Corpus, progress: Progress = silent
) -> Iterator[PairAlignment]:
    """Align a corpus with a stored model's aligner, which learns nothing from it.

    Its sides may be the other way round from the model's, if both name their languages.
    """
    aligner = model.scorer.word_aligner()
    if corpus.languages[::-1] == model.corpus.languages:
        return (each.swapped() for each in aligner.align(corpus.swapped().pairs, progress))
    return aligner.align(corpus.pairs, progress)


def rows_of(
    alignments: Iterable[PairAlignment], rule: LinkRule, *, as_spaced: bool = False
) -> Iterator[AlignedRow]:
    """The links that a rule chooses. With `as_spaced` each Chinese character is made a token."""
    for each in alignments:
        pair = each.pair.spaced() if as_spaced else each.pair
        yield AlignedRow(pair, each.spaced_links(rule, as_spaced=as_spaced), each.is_too_long)


def rows_by_shares(
    model: RetrievalModel,
    pairs: Sequence[Pair],
    rule: LinkRule,
    progress: Progress = silent,
    *,
    as_spaced: bool = False,
) -> Iterator[AlignedRow]:
    """`rows_of` for a model without word order, which links no punctuation."""
    if rule is LinkRule.POSTERIOR:
        raise InputError(f"{model.kind} has no {rule} links. Use --model hmm, or other --links.")
    for each in exports.aligned(model, pairs, progress):
        if rule.value in [kind.value for kind in Links]:
            links = each.spaced_links(Links(rule), as_spaced=as_spaced)
        else:
            forward = each.spaced_links(Links.FORWARD, as_spaced=as_spaced)
            links = combine(rule, forward, each.spaced_links(Links.REVERSE, as_spaced=as_spaced))
        yield AlignedRow(each.pair.spaced() if as_spaced else each.pair, links)


@dataclass(frozen=True)
class AlignedFile:
    """What is written and reported of a file's rows."""

    rows: list[tuple[str, str, str]]  # the two sentences, and the links in Pharaoh's form
    too_long: list[int]  # the lines that were left without links for their length
    scores: gold.LinkScores  # on the rows that have gold links

    @classmethod
    def of(cls, rows: Iterable[AlignedRow], answers: dict[int, gold.GoldLinks]) -> "AlignedFile":
        """Collect the rows, and score those that have `answers`."""
        written, too_long, compared = [], [], []
        for place, row in enumerate(rows):
            written.append((row.pair.query, row.pair.translation, pharaoh.write(row.links)))
            if row.is_too_long:
                too_long.append(row.pair.line)
            if place in answers:
                compared.append((row.links, answers[place].counted_in(row.pair)))
        return cls(written, too_long, gold.LinkScores.of(compared))
