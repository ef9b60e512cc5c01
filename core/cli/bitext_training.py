"""`train subword|classic|minilm` and `evaluate bitext`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from .. import store
from ..errors import InputError
from .inspection import causes_and_slices
from .shared import INPUT_FILE, emit, note, progress_bars, ship_option

if TYPE_CHECKING:
    from ..bitext import Corpus

spelling_option = click.option(
    "--spelling",
    type=click.Choice(["plain", "nahuatl"]),
    help="With your own pairs: fold Nahuatl's spelling variants too.  [default: plain]",
)


def load_corpus(pairs: Path, spelling: str | None, second: Path | None = None) -> "Corpus":
    """Read a person's pairs, and tell them what was skipped."""
    from .. import bitext

    corpus, report = bitext.read_corpus(pairs, second, bitext.Spelling(spelling or "plain"))
    for message in report.messages():
        note(message)
    return corpus


def _trainer(kind: str, summary: str) -> click.Command:
    @click.command(kind, help=summary)
    @click.option(
        "--pairs",
        type=INPUT_FILE,
        multiple=True,
        help="Your own pairs instead of Axolotl. Give it twice for two line-aligned files.",
    )
    @spelling_option
    @click.option("--name", help=f"What to store it as.  [default: {kind}.local]")
    @ship_option
    def command(
        pairs: tuple[Path, ...], spelling: str | None, name: str | None, ship: bool
    ) -> None:
        from .. import bitext
        from ..bitext.storage import artefact_name

        if len(pairs) > 2 or (spelling and not pairs) or (ship and pairs):
            raise InputError("Give --pairs once or twice; --spelling needs it and --ship bars it.")
        name = name or (kind if ship else f"{kind}.local")
        store.check_writable(artefact_name(name), ship=ship)
        if pairs:
            corpus, validation = load_corpus(pairs[0], spelling, *pairs[1:]), None
        else:
            corpus, validation = bitext.axolotl().training, bitext.axolotl().validation
        with progress_bars() as progress:
            model = bitext.train(kind, corpus, validation, progress)
        flags = [f"--pairs {path.name}" for path in pairs] + [f"--spelling {spelling}"] * bool(
            spelling
        )
        made_by = " ".join(["train", kind, *flags, "--ship" if ship else f"--name {name}"])
        note(f"Stored in {bitext.save(model, name, made_by, ship=ship)}.")
        note(f"Use it with --model {name}.")
        for signal, weight in zip(model.signals, model.weights, strict=True):
            emit(f"{signal.title:<16} {weight:g}")
        emit(f"Held out, 1 of 10: {model.held_out or 'too few pairs; the weights are defaults'}")

    return command


@click.command("bitext")
@click.option("--model", "names", multiple=True, help="Which models.  [default: all three]")
@click.option(
    "--on",
    "datasets",
    multiple=True,
    help="validation or test, each also with -hard or -pool; americasnlp; leak.  [default: all]",
)
@ship_option
def evaluate(names: tuple[str, ...], datasets: tuple[str, ...], ship: bool) -> None:
    """Score the retrieval models, and each signal alone, with 95% intervals."""
    from .. import bitext, runs
    from ..bitext import evaluation, tasks
    from ..data.registry import DATA_SETS
    from ..scores import Accuracy

    if not datasets:
        datasets = tuple(tasks.TITLES)
        if not DATA_SETS["americasnlp"].available:
            note("AmericasNLP dev is left out; `data fetch americasnlp` gets it.")
            datasets = tuple(each for each in datasets if each != "americasnlp")
    benchmarks = [(dataset, tasks.built_in(dataset)) for dataset in datasets]
    for name in names or bitext.MODELS:
        with progress_bars() as progress:
            model = bitext.load(name, progress)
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
            emit(f"{name} ({model.fingerprint[:8]}) · {tasks.TITLES[dataset]}")
            emit("\n".join(f"  {label:<34}{value}" for label, value in rows.items()))
            emit(causes_and_slices(result.run))


TRAIN = [
    _trainer("subword", "IBM Model 1 between pieces of words, for retrieval."),
    _trainer("classic", "IBM Model 1 between whole words, for retrieval."),
    _trainer("minilm", "Calibrate the confidence of the pretrained retrieval baseline."),
]
EVALUATE = [evaluate]
