"""The commands `align` and `evaluate aligner`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..bitext.models import kinds
from ..errors import InputError
from ..progress import Progress
from .bitext import chosen_model, model_options
from .bitext_training import header_option, languages_option, read_pairs
from .shared import (
    INPUT_FILE,
    emit,
    note,
    note_all,
    out_option,
    progress_bars,
    protect,
    ship_option,
    write_tables,
)

if TYPE_CHECKING:
    from ..bitext import Corpus, Pair
    from ..bitext.aligner.gold import GoldLinks
    from ..bitext.aligner.links import PairAlignment
    from ..bitext.aligner.rows import AlignedFile
    from ..bitext.models.base import RetrievalModel
    from ..data.files import Report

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
    "--corrections",
    type=INPUT_FILE,
    help="For hmm: your links for some pairs, in the form of --gold. They steer the training.",
)
@click.option(
    "--sentences", is_flag=True, help="Print a TSV table of the sentences and their links."
)
@languages_option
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
    corrections: Path | None,
    sentences: bool,
    languages: tuple[str, str] | None,
    header: bool | None,
    out: Path | None,
) -> None:
    """Print the word alignment of each pair in FILE, in Pharaoh's i-j form.

    With SECOND, each line of FILE is paired with the same line there. A row that cannot be read
    gets an empty line, so the output never shifts.

    `--model hmm` gives the best links, for any two languages. It learns from the pairs that it
    aligns, and from those of --train too.
    """
    from ..bitext.aligner import rows
    from ..bitext.aligner.links import LinkRule

    protect([file, second, pairs, gold, corrections], [out])
    learns_here = name in kinds.REGISTRY and kinds.can(name, kinds.Capability.WORD_ORDER)
    if corrections and not learns_here:
        raise InputError("--corrections goes with --model hmm.")
    with progress_bars() as progress:
        model = None if learns_here else chosen_model(name, pairs, spelling, progress)
        knows_order = model is None or model.can(kinds.Capability.WORD_ORDER)
        turned_to = model.corpus.languages if model and not knows_order else None
        corpus, report = _read(file, second, header, languages, turned_to)
        answers = _read_links(gold, corpus.pairs)

        rule = LinkRule(links or ("posterior" if knows_order else "intersection"))
        if model is None:
            learnt = _learn_and_align(corpus, pairs, corrections, spelling, progress)
            found = rows.rows_of(learnt, rule, as_spaced=sentences)
        elif knows_order:
            aligned = rows.align_with(model, corpus, progress)
            found = rows.rows_of(aligned, rule, as_spaced=sentences)
        else:
            found = rows.rows_by_shares(model, corpus.pairs, rule, progress, as_spaced=sentences)
        result = rows.AlignedFile.of(found, answers)

    _report_too_long(result, report.name, report.unit, len(corpus))
    if sentences:
        headings = [*(language.lower() for language in turned_to or corpus.languages), "links"]
        write_tables({"Links": (headings, result.rows)}, out, usual=".tsv")
    else:
        emit("".join(f"{links}\n" for _, _, links in result.rows), out)
    if model is not None:
        _warn_of_other_languages(model, corpus)
    if not sentences and any(pair.has_unspaced_words for pair in corpus.pairs):
        note(
            "Links count the words between spaces, and Chinese and Japanese have few spaces. "
            "With --sentences they count each character."
        )
    if gold is not None:
        note(f"Against {gold.name}: {result.scores}.")


def _read(
    file: Path,
    second: Path | None,
    header: bool | None,
    languages: tuple[str, str] | None,
    turned_to: tuple[str, str] | None,
) -> "tuple[Corpus, Report]":
    """A pair for every row. With `turned_to`, the sides are put in the order of those languages."""
    from ..bitext import read_corpus
    from ..bitext.aligner import rows
    from ..bitext.corpus.files import facing

    if turned_to:
        corpus, report = facing(
            *read_corpus(file, second, header=header, languages=languages), turned_to
        )
    else:
        corpus, report = read_pairs(file, second, header, languages)
    note_all(report.messages())
    return rows.with_empty_rows(corpus, report), report


def _read_links(file: Path | None, pairs: "Sequence[Pair]") -> "dict[int, GoldLinks]":
    from ..bitext.aligner.gold import read_gold

    if file is None:
        return {}
    found, report = read_gold(file, pairs)
    note_all(report.messages())
    return found


def _learn_and_align(
    corpus: "Corpus",
    training: Path | None,
    corrections: Path | None,
    spelling: str | None,
    progress: Progress,
) -> "Iterator[PairAlignment]":
    from ..bitext import Spelling
    from ..bitext.aligner import rows
    from ..bitext.corpus.files import facing

    more = []
    if training is not None:
        extra, report = facing(*rows.read_in_order(training), corpus.languages)
        note_all(report.messages())
        more = rows.not_in(corpus, extra.pairs)
    corrected = _read_links(corrections, [*corpus.pairs, *more])
    # In a file of links alone, an empty line leaves its pair to the model.
    corrected = {place: links for place, links in corrected.items() if links.sure}
    corpus = replace(corpus, spelling=Spelling(spelling or "plain"))
    return rows.learn_and_align(corpus, more, corrected, progress)


def _warn_of_other_languages(model: "RetrievalModel", corpus: "Corpus") -> None:
    from ..bitext import Side
    from ..bitext.models.coverage import FEW_KNOWN, known_share

    if corpus.languages[::-1] == model.corpus.languages:
        corpus = corpus.swapped()
    share = min(known_share(model, corpus.texts(side), side) for side in Side)
    if share < FEW_KNOWN:
        note(
            f"The model was trained on {' and '.join(model.corpus.languages)}, and knows only "
            f"{share:.0%} of the words on one side. `--model hmm` learns from your own pairs, in "
            "any two languages."
        )


def _report_too_long(result: "AlignedFile", name: str, unit: str, rows: int) -> None:
    if not result.too_long:
        return
    from ..bitext.aligner.blocks import TOO_LONG

    if len(result.too_long) == rows:
        raise InputError(f"{name}, {unit} {result.too_long[0]}: {TOO_LONG}")
    for line in result.too_long:
        note(f"{name}, {unit} {line}: no links, as {TOO_LONG}")


@click.command("aligner")
@ship_option
def evaluate(ship: bool) -> None:
    """Train IBM Model 1 and the HMM on the Align page's example, and score their links.

    The gold links are model-labelled. With --ship, the page's record of the example is replaced.
    """
    from ..bitext.aligner.links import LinkRule
    from ..bitext.correcting import example

    with progress_bars() as progress:
        model1, hmm = example.train(progress)
    for title, model in (("IBM Model 1", model1), ("HMM", hmm)):
        emit(f"{title:<13}{model.scores(example.text().gold, LinkRule.POSTERIOR)}")
    if ship:
        example.ship(model1, hmm)


COMMANDS = [align]
EVALUATE = [evaluate]
