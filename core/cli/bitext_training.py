"""`train` for each kind of retrieval model, `evaluate bitext` and `evaluate languages`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..bitext.models import kinds
from ..errors import InputError
from .artefacts import claim_model, replace_model_option
from .inspection import causes_and_slices
from .shared import (
    INPUT_FILE,
    emit,
    note,
    note_all,
    out_option,
    progress_bars,
    protect,
    ship_option,
)

if TYPE_CHECKING:
    from ..bitext import Corpus
    from ..bitext.datasets.own_sets import PairSet
    from ..data.files import Report

spelling_option = click.option(
    "--spelling",
    type=click.Choice(["plain", "accents", "nahuatl"]),
    help="For subword on your own pairs: `accents` keeps accents and tone marks, and `nahuatl` "
    "folds Nahuatl's spelling variants.  [default: plain]",
)
header_option = click.option(
    "--header/--no-header",
    default=None,
    help="Whether a table's first row holds headings.  [default: that row decides]",
)

languages_option = click.option(
    "--languages",
    nargs=2,
    metavar="A B",
    help="Name the two languages. In a wider table, read the columns with these headings.",
)


def read_pairs(
    file: Path, second: Path | None, header: bool | None, languages: tuple[str, str] | None
) -> "tuple[Corpus, Report]":
    """Read pairs as `read_in_order` does, for a command that has the option --languages."""
    from ..bitext.aligner.rows import read_in_order
    from ..data.tables import MissingColumnError

    try:
        return read_in_order(file, second, header=header, languages=languages)
    except MissingColumnError as error:
        if languages:
            raise
        advice = "Among several columns, `--languages A B` picks the two with those headings."
        raise InputError(f"{error} {advice}") from error


def load_corpus(
    files: Sequence[Path],
    spelling: str | None,
    *,
    languages: tuple[str, str] | None = None,
    header: bool | None = None,
    turned_to: tuple[str, str] | None = None,
) -> "Corpus":
    """Read a person's pairs as `read_corpus` does, and tell them what was skipped or assumed.

    If the file names the languages `turned_to` the other way round, its sides are exchanged.
    """
    from ..bitext import Spelling, read_corpus
    from ..bitext.corpus.files import facing
    from ..data.tables import MissingColumnError

    if len(files) > 2:
        raise InputError("Give --pairs once, or twice for two line-aligned files.")
    try:
        rules = Spelling(spelling or "plain")
        corpus, report = read_corpus(*files, languages=languages, spelling=rules, header=header)
    except MissingColumnError as error:
        if languages:
            raise
        advice = "Among several columns, `train --languages A B` picks the two languages."
        raise InputError(f"{error} {advice}") from error
    if turned_to:
        corpus, report = facing(corpus, report, turned_to)
    note_all(report.messages())
    return corpus


@dataclass(frozen=True)
class _Data:
    """What the options say to train on. With none of them it is Axolotl."""

    pairs: tuple[Path, ...]
    contest: Path | None
    corpus: str | None
    dataset: str | None
    spelling: str | None
    languages: tuple[str, str] | None
    held_out: int | None
    header: bool | None

    def __post_init__(self) -> None:
        given = [option for option in (self.pairs, self.contest, self.corpus) if option]
        if len(given) > 1:
            raise InputError("Give one of --pairs, --contest and --corpus.")
        if self.spelling and not self.is_new:
            raise InputError("--spelling goes with --pairs, --contest or --corpus.")
        if self.languages and not self.pairs:
            raise InputError("--languages goes with --pairs.")
        if self.header is not None and not self.pairs:
            raise InputError("--header and --no-header go with --pairs.")
        if self.held_out is not None and not (self.pairs or self.corpus):
            raise InputError("--held-out goes with --pairs or --corpus.")

    @property
    def is_new(self) -> bool:
        """Whether the options bring data that has yet to be stored as a set."""
        return bool(self.pairs or self.contest or self.corpus)

    def files(self) -> list[Path]:
        """The files that will be read."""
        from ..bitext.datasets import contest

        return contest.files_in(self.contest) if self.contest else list(self.pairs)

    def read(self) -> "tuple[PairSet, str]":
        """The set and its name. New data is read and divided, and not yet stored."""
        from ..bitext import Spelling
        from ..bitext.datasets import contest, elotl, own_sets

        if not self.is_new:
            return own_sets.STORE.load(str(self.dataset)), str(self.dataset)
        spelling = Spelling(self.spelling or "plain")
        if self.contest:
            read = contest.read_contest(contest.files_in(self.contest), spelling)
            for report in read.reports:
                note_all(report.messages())
            own, label = read.own, self.contest.resolve().name
        elif self.corpus:
            own = own_sets.divide(elotl.other(self.corpus, spelling), self.held_out)
            label = self.corpus
            note(own.training.credit)
        else:
            corpus = load_corpus(
                self.pairs, self.spelling, languages=self.languages, header=self.header
            )
            own, label = own_sets.divide(corpus, self.held_out), self.pairs[0].stem
        return own, own_sets.free_name(own, self.dataset or own_sets.STORE.suggest_name(label))


def train_command(kind: str) -> click.Command:
    """The command `train KIND`, for a kind in the registry."""
    _, _, summary = kinds.REGISTRY[kind]

    @click.command(kind, help=summary)
    @click.option(
        "--pairs",
        type=INPUT_FILE,
        multiple=True,
        help="Your own pairs instead of Axolotl. Give it twice for two line-aligned files.",
    )
    @click.option(
        "--contest",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="A folder with a contest's files. Its submission is the output.",
    )
    @click.option("--corpus", type=click.Choice(["otomi", "mixtec"]), help="One of elotl's.")
    @click.option("--set", "dataset", help="What to call the data; alone, a set stored earlier.")
    @click.option("--languages", nargs=2, help="The query language, then the candidates'.")
    @click.option(
        "--held-out",
        type=click.IntRange(0),
        help="How many pairs make the benchmark.  [default: a tenth, at most 1,000]",
    )
    @spelling_option
    @header_option
    @click.option("--name", help=f"The model's name.  [default: SET-{kind}, or {kind}.local]")
    @replace_model_option
    @out_option
    @ship_option
    def command(
        name: str | None,
        replace: bool,
        out: Path | None,
        ship: bool,
        fine_tune: bool = False,
        **options: Any,
    ) -> None:
        data = _Data(**options)
        protect(data.files(), [out])
        trained_kind = kinds.FINE_TUNED[kind] if fine_tune else kind
        if not data.is_new and not data.dataset:
            return _train_on_axolotl(trained_kind, name, replace, ship, out)
        if ship:
            raise InputError("--ship is for models trained on Axolotl.")
        _train_on_own(trained_kind, name, replace, data, out)

    if kind in kinds.FINE_TUNED:
        meaning = (
            "Train the encoder on the pairs, with in-batch negatives. The model is then called "
            f"{kinds.FINE_TUNED[kind]}."
        )
        command.params.append(click.Option(["--fine-tune"], is_flag=True, help=meaning))
    return command


def _train_on_axolotl(
    kind: str, name: str | None, replace: bool, ship: bool, out: Path | None
) -> None:
    from ..bitext import train
    from ..bitext.datasets import elotl
    from ..bitext.models import catalogue

    can_ship = kinds.get(kind).can_ship
    if ship and not can_ship:
        raise InputError(
            f"{kind} is too large to ship. Train it without --ship, then ship its runs with "
            f"`evaluate bitext --model {kind} --ship`."
        )
    default = f"{kind}.local" if can_ship and not ship else kind
    name = name or default
    catalogue.STORE.check_writable(name, ship=ship)
    if name != default:
        catalogue.STORE.check_name(name)
    made_by = f"train {kind} --ship" if ship else f"train {kind} --name {name}"
    claim_model(catalogue.STORE, name, replace or ship, made_by)
    with progress_bars() as progress:
        model = train(kind, elotl.axolotl().training, elotl.axolotl().validation, progress)
    note_all(model.scorer.training_notes)
    note(
        f"Stored in {catalogue.save(model, name, made_by, ship=ship)}. Use it with --model {name}."
    )
    lines = [f"{s.title:<16} {w:g}" for s, w in zip(model.signals, model.weights, strict=True)]
    emit("\n".join([*lines, f"Validation, 1 of 10: {model.held_out}"]), out)


def _train_on_own(
    kind: str, name: str | None, replace: bool, data: _Data, out: Path | None
) -> None:
    from ..bitext import tasks
    from ..bitext.datasets import own_sets
    from ..bitext.models import catalogue
    from ..jobs import JobContext

    if name:
        catalogue.STORE.check_name(name)
    own, dataset = data.read()
    name = name or tasks.model_name(dataset, kind, own.training)
    repeated = catalogue.repeated(name, tasks.command_for(dataset, kind, name), own.training)
    claim_model(catalogue.STORE, name, replace, repeated)
    if data.is_new:
        own_sets.STORE.save(dataset, own)
    del own  # the job reads the stored set
    with progress_bars() as progress:
        work = JobContext(progress)
        outcome = tasks.train_on_set(work, dataset=dataset, kind=kind, name=name, replace=replace)
    note_all([*outcome.notes, outcome.summary])
    note(f"Use it with --model {name}; its data is the set {dataset}.")
    scores = "\n".join(f"{label}: {score}" for label, score in outcome.scores.items())
    submission = outcome.files.get(tasks.SUBMISSION)
    if submission:
        note(scores)
        emit(submission.decode(), out)
    else:
        emit(scores, out)


@click.command("bitext")
@click.option("--model", "names", multiple=True, help="[default: subword, classic, minilm]")
@click.option(
    "--on",
    "datasets",
    multiple=True,
    help="validation or test, each also with -hard or -pool; americasnlp; leak; or a set of yours. "
    " [default: all that were held out from the model]",
)
@ship_option
def evaluate(names: tuple[str, ...], datasets: tuple[str, ...], ship: bool) -> None:
    """Score the retrieval models, and each signal alone, with 95% intervals."""
    from .. import bitext
    from ..bitext import evaluation
    from ..bitext.datasets import sets
    from ..bitext.models import catalogue
    from ..data.registry import DATA_SETS
    from ..scores import Accuracy
    from ..storage import runs

    asked = [(dataset, sets.task(dataset)) for dataset in datasets]
    for name in names or catalogue.MODELS:
        with progress_bars() as progress:
            model = bitext.load(name, progress)
            held_out = [] if asked else sets.held_out_from(model.corpus, name)
            if "americasnlp" in held_out and not DATA_SETS["americasnlp"].available:
                note("AmericasNLP dev is left out; `data fetch americasnlp` gets it.")
                held_out.remove("americasnlp")
            benchmarks = asked or [(each, sets.task(each)) for each in held_out]
            if not benchmarks:
                raise InputError(f"No benchmark was held out from {name}. Name one with --on.")
            results = list(evaluation.evaluate(model, name, benchmarks, progress))
        for (dataset, task), result in zip(benchmarks, results, strict=True):
            runs.save_run(result.run, ship=ship)
            rows: dict[str, object] = {"all signals": result.run.accuracy}
            if dataset == "leak":
                known = evaluation.known_distractors(task, model.corpus)
                filtered = evaluation.rejudge(result.run, model.weights, known)
                rows["with the known-distractor filter"] = Accuracy.of(filtered["correct"])
            else:
                rows["one-word queries"] = result.one_word
                rows["mean confidence"] = f"{result.mean_confidence:.3f}"
                if len(result.alone) > 1:
                    rows |= {f"{title}: alone": score for title, score in result.alone.items()}
            emit(f"{name} ({model.fingerprint[:8]}) · {sets.STORE.title(dataset)}")
            emit("\n".join(f"  {label:<34}{value}" for label, value in rows.items()))
            emit(causes_and_slices(result.run))


@click.command()
@spelling_option
def languages(spelling: str | None) -> None:
    """Train subword and classic, as they are, on elotl's Otomí and Mixtec, and score them.

    Each corpus is divided as `train --corpus` divides it. Nothing is stored.
    """
    from ..bitext import Spelling, evaluation, train
    from ..bitext.datasets import elotl, own_sets

    for name in elotl.OTHERS:
        own = own_sets.divide(elotl.other(name, Spelling(spelling or "plain")))
        emit(f"{' to '.join(own.training.languages)}: {own.summary}")
        for kind in ("subword", "classic"):
            with progress_bars() as progress:
                model = train(kind, own.training, progress=progress)
            benchmarks = [(name, own.benchmark)] if own.benchmark else []
            for result in evaluation.evaluate(model, kind, benchmarks):
                emit(f"  {kind}, 1 of 10: {result.run.accuracy}")


TRAIN = [train_command(kind) for kind in kinds.REGISTRY]
EVALUATE = [evaluate, languages]
