"""The commands that build a corpus: `corpus check`, `corpus mine` and `corpus dictionary`."""

import math
from pathlib import Path

import click

from ...errors import InputError
from ..bitext import chosen_model, model_options
from ..bitext_training import header_option, languages_option, spelling_option
from ..shared import INPUT_FILE, note, note_all, out_option, progress_bars, protect, write_tables
from . import files


@click.group()
def corpus() -> None:
    """Clean a corpus, find translations for one, or make its dictionary."""


@corpus.command()
@click.argument("file", type=INPUT_FILE)
@click.argument("second", type=INPUT_FILE, required=False)
@click.option(
    "--train",
    "more",
    type=INPUT_FILE,
    metavar="PAIRS",
    help="Learn from these pairs too. It helps a small corpus.",
)
@click.option(
    "--clean",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the pairs that have no flag to this file: CSV, .tsv or .xlsx.",
)
@spelling_option
@languages_option
@header_option
@out_option
def check(
    file: Path,
    second: Path | None,
    more: Path | None,
    clean: Path | None,
    spelling: str | None,
    languages: tuple[str, str] | None,
    header: bool | None,
    out: Path | None,
) -> None:
    """Score each pair of FILE, in any two languages. A lower score is more suspect.

    With SECOND, each line of FILE is paired with the same line there. Prints CSV: the pair's line,
    its score, its flags and its two texts. A pair has flags if its score is below 0.
    """
    from ...bitext.aligner.rows import read_in_order
    from ...bitext.building import checking, exports
    from ...bitext.building.cleaning import Cleaning
    from ...bitext.building.faults import Fault
    from ...bitext.corpus.files import facing

    protect([file, second, more], [out, clean])
    if out and clean and out.resolve() == clean.resolve():
        raise InputError("--out and --clean name the same file. Give each its own.")
    pairs = files.read_corpus(file, second, header, languages, spelling or "plain")
    extra = pairs.with_pairs(())
    if more is not None:
        extra, report = facing(*read_in_order(more), pairs.languages)
        note_all(report.messages())
    with progress_bars() as progress:
        checked = checking.check(pairs, extra.pairs, progress)
    write_tables({"Checked pairs": exports.checked_table(checked)}, out)
    if clean is not None:
        write_tables({"Clean pairs": exports.clean_table(Cleaning(checked))}, clean)
    note_all(checked.notes)
    counts = [f"{fault} {checked.count(fault):,}" for fault in Fault if checked.count(fault)]
    kinds = f" ({', '.join(counts)})" if counts else ""
    note(f"Flagged: {checked.count():,} of {len(pairs):,}{kinds}.")


@corpus.command()
@click.argument("first", metavar="A", type=INPUT_FILE)
@click.argument("second", metavar="B", type=INPUT_FILE)
@model_options
@click.option(
    "--threshold",
    type=float,
    help="Accept the pairs whose score is at least this.  [default: fitted on held-out pairs]",
)
@out_option
def mine(
    first: Path,
    second: Path,
    name: str,
    pairs: Path | None,
    spelling: str | None,
    threshold: float | None,
    out: Path | None,
) -> None:
    """Find the translations between the lists A and B, which have one sentence a line.

    Prints CSV: a line of A and a line of B, both counted from 0, their score and the two texts.
    The model must know both languages. For others than Nahuatl and Spanish, give --train.
    """
    from ...bitext.building import exports, mining

    if threshold is not None and not math.isfinite(threshold):
        raise InputError("--threshold takes a number, such as 1.5.")
    protect([first, second, pairs], [out])
    lists = []
    for file in (first, second):
        sentences, report = mining.read_list(file)
        note_all(report.messages())
        lists.append(sentences)
    with progress_bars() as progress:
        model = chosen_model(name, pairs, spelling, progress)
        mined = mining.mine(model, lists[0], lists[1], progress)
    write_tables({"Mined pairs": exports.mined_table(mined, threshold)}, out)
    note_all(mined.notes)
    if threshold is None:
        threshold = mined.threshold
        note_all(mined.notes_on_threshold)
    note(
        f"Read {first.name} as {mined.languages[0]} and {second.name} as {mined.languages[1]}. "
        f"Pairs with a score of at least {threshold:.2f}: {len(mined.accepted(threshold)):,}."
    )


@corpus.command()
@click.argument("file", type=INPUT_FILE, required=False)
@click.argument("second", type=INPUT_FILE, required=False)
@click.option("--reverse", is_flag=True, help="List the words of the second language.")
@click.option(
    "--min-pairs",
    type=click.IntRange(1),
    default=2,
    show_default=True,
    help="Leave out an entry that fewer pairs support.",
)
@click.option(
    "--spelling",
    type=click.Choice(["plain", "accents", "nahuatl"]),
    help="`plain` ignores accents and tone marks, and `nahuatl` also folds Nahuatl's spelling "
    "variants.  [default: accents]",
)
@languages_option
@header_option
@out_option
def dictionary(
    file: Path | None,
    second: Path | None,
    reverse: bool,
    min_pairs: int,
    spelling: str | None,
    languages: tuple[str, str] | None,
    header: bool | None,
    out: Path | None,
) -> None:
    """Print the dictionary of the pairs in FILE as CSV, or else that of Axolotl.

    With SECOND, each line of FILE is paired with the same line there. `--out NAME.xlsx` writes a
    workbook, with a sheet for each direction.
    """
    from ...bitext import Side
    from ...bitext.building import exports
    from ...bitext.building.dictionary import build
    from ...bitext.datasets.elotl import axolotl

    protect([file, second], [out])
    if file is not None:
        pairs = files.read_corpus(file, second, header, languages, spelling or "accents")
    elif spelling is not None or header is not None or languages:
        raise InputError("--spelling, --languages and --header go with a FILE.")
    else:
        pairs = axolotl().training
        note(pairs.credit)
    with progress_bars() as progress:
        made = build(pairs, fewest_pairs=min_pairs, progress=progress)
    side = Side.CANDIDATE if reverse else Side.QUERY
    write_tables(exports.dictionary_sheets(made, side), out)
    note(made.summary)


@corpus.command()
def examples() -> None:
    """Rebuild the Corpus page's worked examples in cache/ (in a checkout)."""
    from ...bitext.building import catalogue

    with progress_bars() as progress:
        catalogue.make_examples(progress)
