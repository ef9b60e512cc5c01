"""The command `align`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..bitext.models import kinds
from ..errors import InputError
from ..progress import Progress
from .bitext import chosen_model, model_options
from .bitext_training import header_option, note_all
from .shared import INPUT_FILE, emit, note, out_option, progress_bars

if TYPE_CHECKING:
    from ..bitext import Corpus
    from ..bitext.aligner.links import PairAlignment
    from ..bitext.aligner.rows import AlignedFile

RULES = ("posterior", "forward", "reverse", "intersection", "union", "grow-diag-final-and")


@click.command()
@click.argument("file", type=INPUT_FILE)
@click.argument("second", type=INPUT_FILE, required=False)
@model_options
@click.option(
    "--links",
    type=click.Choice(RULES),
    help="How to choose the links.  [default: posterior for hmm, otherwise intersection]",
)
@click.option(
    "--gold",
    type=INPUT_FILE,
    help="Gold links (1-2 is sure, 1?2 possible). Precision, recall and AER go to standard error.",
)
@click.option(
    "--sentences", is_flag=True, help="Print a TSV table of the sentences and their links."
)
@header_option
@out_option
def align(
    file: Path,
    second: Path | None,
    name: str,
    pairs: Path | None,
    spelling: str | None,
    links: str | None,
    gold: Path | None,
    sentences: bool,
    header: bool | None,
    out: Path | None,
) -> None:
    """Print the word alignment of each pair in FILE, in Pharaoh's i-j form.

    With SECOND, each line of FILE is paired with the same line there. A row that cannot be read
    gets an empty line, so the output never shifts.

    `--model hmm` gives the best links, for any two languages. It learns from the pairs that it
    aligns, and from those of --train too.
    """
    from ..bitext import read_corpus
    from ..bitext.aligner import rows
    from ..bitext.aligner.gold import read_gold
    from ..bitext.aligner.links import LinkRule
    from ..bitext.corpus.files import facing

    with progress_bars() as progress:
        learns_here = name in kinds.able_to(kinds.Capability.WORD_ORDER)
        model = None if learns_here else chosen_model(name, pairs, spelling, progress)
        knows_order = model is None or model.can(kinds.Capability.WORD_ORDER)
        if model is None or knows_order:
            corpus, report = rows.read_in_order(file, second, header=header)
        else:
            corpus, report = facing(
                *read_corpus(file, second, header=header), model.corpus.languages
            )
        note_all(report.messages())
        corpus = rows.with_empty_rows(corpus, report)

        answers = {}
        if gold is not None:
            counted = [pair.spaced() for pair in corpus.pairs] if sentences else corpus.pairs
            answers, gold_report = read_gold(gold, counted)
            note_all(gold_report.messages())

        rule = LinkRule(links or ("posterior" if knows_order else "intersection"))
        languages = corpus.languages
        if model is None:
            learnt = _learn_and_align(corpus, pairs, spelling, progress)
            found = rows.rows_of(learnt, rule, as_spaced=sentences)
        elif knows_order:
            found = rows.rows_of(
                rows.align_with(model, corpus, progress), rule, as_spaced=sentences
            )
        else:
            found = rows.rows_by_shares(model, corpus.pairs, rule, progress, as_spaced=sentences)
            languages = model.corpus.languages
        result = rows.AlignedFile.of(found, answers, languages if sentences else ())

    _report_too_long(result, report.name, report.unit, len(corpus))
    emit(result.text, out)
    if not sentences and any(pair.has_unspaced_words for pair in corpus.pairs):
        note(
            "Links count the words between spaces, and Chinese and Japanese have few spaces. "
            "With --sentences they count each character."
        )
    if gold is not None:
        note(f"Against {gold.name}: {result.scores}.")


def _learn_and_align(
    corpus: "Corpus", more: Path | None, spelling: str | None, progress: Progress
) -> "Iterator[PairAlignment]":
    from dataclasses import replace

    from ..bitext import Spelling
    from ..bitext.aligner import rows
    from ..bitext.corpus.files import facing

    corpus = replace(corpus, spelling=Spelling(spelling or "plain"))
    if more is None:
        return rows.learn_and_align(corpus, progress=progress)
    extra, report = facing(*rows.read_in_order(more), corpus.languages)
    note_all(report.messages())
    return rows.learn_and_align(corpus, extra.pairs, progress)


def _report_too_long(result: "AlignedFile", name: str, unit: str, rows: int) -> None:
    if not result.too_long:
        return
    from ..bitext.aligner.blocks import TOO_LONG

    if len(result.too_long) == rows:
        raise InputError(f"{name}, {unit} {result.too_long[0]}: {TOO_LONG}")
    for line in result.too_long:
        note(f"{name}, {unit} {line}: no links, as {TOO_LONG}")


COMMANDS = [align]
