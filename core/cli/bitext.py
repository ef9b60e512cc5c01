"""The commands for parallel text: `retrieve`, `lexicon` and `search`."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import InputError
from ..progress import Progress
from .bitext_training import load_corpus, spelling_option
from .shared import (
    INPUT_FILE,
    emit,
    emit_json,
    json_option,
    note,
    note_all,
    out_option,
    progress_bars,
    protect,
)

if TYPE_CHECKING:
    from ..bitext.lexicon.entries import LexiconEntry
    from ..bitext.models.base import RetrievalModel


def model_options(command: Callable[..., None]) -> Any:
    """Give a command the options that choose its model: --model, --train and --spelling."""
    model = click.option(
        "--model",
        "name",
        default="subword",
        show_default=True,
        help="subword, classic, minilm, hmm, or a name given to `train`.",
    )
    pairs = click.option(
        "--train",
        "pairs",
        type=INPUT_FILE,
        metavar="PAIRS",
        help="Train on these pairs (nahuatl,spanish, or any two languages) instead of Axolotl.",
    )
    return model(pairs(spelling_option(command)))


def chosen_model(
    name: str,
    pairs: Path | None,
    spelling: str | None,
    progress: Progress,
    languages: tuple[str, str] | None = None,
) -> "RetrievalModel":
    """The model that the options of `model_options` ask for."""
    from .. import bitext
    from ..bitext.datasets.elotl import axolotl
    from ..bitext.models import catalogue, kinds

    if pairs is not None:
        corpus = load_corpus([pairs], spelling, turned_to=languages)
        model = bitext.train(name, corpus, progress=progress)
        note_all(model.corpus.notes_on_signs)
        return model
    if spelling is not None:
        raise InputError("--spelling goes with --train; a stored model keeps its own spelling.")
    is_quick_to_train = name in kinds.REGISTRY and name not in kinds.FINE_TUNED.values()
    if is_quick_to_train and name not in catalogue.STORE.names():
        note(f"{name} is not shipped, so it is trained on Axolotl first. `train {name}` stores it.")
        return bitext.train(name, axolotl().training, axolotl().validation, progress)
    return bitext.load(name, progress)


@click.command()
@click.option("--queries", type=INPUT_FILE, required=True, help="nahuatl,spanish_0,spanish_1,…")
@click.option("--pool", type=INPUT_FILE, help="Candidates for all queries; both files are lists.")
@model_options
@out_option
def retrieve(
    queries: Path,
    pool: Path | None,
    name: str,
    pairs: Path | None,
    spelling: str | None,
    out: Path | None,
) -> None:
    """Print the index of each query's best translation, from 0, one a line."""
    from ..bitext import retrieval
    from ..bitext.corpus import files

    protect([queries, pool, pairs], [out])
    with progress_bars() as progress:
        if pool is None:
            table = files.read_queries(queries)
            rows, lines = table.rows, table.rows.lines
            note_all(table.report.messages())
            retrieval.check_answerable(queries.name, rows.queries, rows.candidates)
            model = chosen_model(name, pairs, spelling, progress, table.languages)
            picks = retrieval.retrieve(model, rows.queries, rows.candidates, progress)
        else:
            asked, offered = files.read_sentences(queries), files.read_sentences(pool)
            lines = tuple(range(1, len(asked.texts) + 1))
            note_all(asked.report.messages() + offered.report.messages())
            retrieval.check_answerable(queries.name, asked.texts, [offered.texts] * len(lines))
            model = chosen_model(name, pairs, spelling, progress)
            picks = retrieval.retrieve_from_pool(model, asked.texts, offered.texts, progress)
    note_all(retrieval.doubts(queries.name, lines, picks))
    emit("\n".join(str(pick.index) for pick in picks), out)


@click.command()
@click.argument("word", required=False)
@model_options
@click.option("--reverse", is_flag=True, help="WORD is in the query language (Nahuatl).")
@click.option("--top", type=click.IntRange(1), default=10, show_default=True, help="How many.")
@click.option("--all", "everything", is_flag=True, help="Print the whole lexicon as TSV.")
@json_option
@out_option
def lexicon(
    word: str | None,
    name: str,
    pairs: Path | None,
    spelling: str | None,
    reverse: bool,
    top: int,
    everything: bool,
    as_json: bool,
    out: Path | None,
) -> None:
    """Print the translations of a WORD of the candidates' language (Spanish), best first."""
    from .. import bitext
    from ..bitext.corpus.exports import lexicon_tsv

    if everything == (word is not None) or (everything and as_json):
        raise InputError("Give a WORD, or --all for the whole lexicon as TSV.")
    protect([pairs], [out])
    side = bitext.Side.QUERY if reverse else bitext.Side.CANDIDATE
    with progress_bars() as progress:
        words = bitext.Lexicon(chosen_model(name, pairs, spelling, progress))
        if word is None:
            return emit(lexicon_tsv(words, side, progress), out)
    if words.is_commoner_in(word, side.other):
        advice = "leave out" if reverse else "add"
        note(f"If {word[:60]!r} is {words.corpus.languages[side.other]}, {advice} --reverse.")
    entry = words.look_up(word, side)
    if entry.is_root:
        note(f"{word!r} never stands alone; these are the {len(entry.keys)} words that contain it.")
    if as_json:
        return emit_json(_entry_json(entry, top), out)
    lines = [f"{entry.word}: {entry.direction}, from {entry.occurrences:,} occurrences"]
    for each in entry.translations[:top]:
        remarks = []
        if len(each.forms) > 1:
            forms = [form.word for form in each.forms]
            remarks.append(", ".join(forms if len(forms) <= 5 else [*forms[:5], "…"]))
        if each.thin:
            remarks.append("rests on one or two pairs")
        line = f"{each.probability:.4f}  {each.word:<18} count {each.count:6.1f}"
        lines.append(f"{line}  {'; '.join(remarks)}".rstrip())
    emit("\n".join(lines), out)


def _entry_json(entry: "LexiconEntry", top: int) -> dict[str, Any]:
    translations = [
        {
            "word": each.word,
            "probability": each.probability,
            "count": round(each.count, 3),
            "pairs": each.pairs,
            "forms": [form.word for form in each.forms],
        }
        for each in islice(entry.translations, top)
    ]
    return {"word": entry.word, "direction": entry.direction, "translations": translations}


@click.command()
@click.argument("text")
@model_options
@click.option("--dialect", help="Search only the pairs of this dialect.")
@click.option("--top", type=click.IntRange(1), default=5, show_default=True, help="How many.")
def search(
    text: str, name: str, pairs: Path | None, spelling: str | None, dialect: str | None, top: int
) -> None:
    """Find the pairs of the corpus that best translate TEXT, which may be in either language."""
    from .. import bitext
    from ..bitext.datasets import sets
    from ..bitext.search import SearchIndex, check_text
    from ..data.exports import safe_cell

    check_text(text)
    with progress_bars() as progress:
        model = chosen_model(name, pairs, spelling, progress)
        corpus = model.corpus if pairs else sets.whole(model.corpus)
        if dialect and dialect not in corpus.dialects:
            raise InputError(f"No dialect {dialect!r}. Choose from {', '.join(corpus.dialects)}.")
        results = SearchIndex(model, corpus).search(text, dialect=dialect, best=top)
    note(f"Read as {corpus.languages[results.side]}. {corpus.credit}".strip())
    if not results.has_evidence:
        note("No word of it is known, so only spelling and length rank these.")
    elif results.remark:
        note(results.remark)
    for match in results.matches:
        sides = (safe_cell(" ".join(match.pair.text(side).split())) for side in bitext.Side)
        emit("\t".join([f"{match.score:.2f}", *sides]))


COMMANDS = [retrieve, lexicon, search]
