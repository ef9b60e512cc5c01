"""MathQA's stages under `train` and `evaluate`."""

from pathlib import Path

import click

from ..errors import InputError
from ..text_tables import aligned
from .artefacts import claim_model, replace_option, save_set
from .inspection import causes_and_slices
from .programs import MODELS, load_model, local_option, model_choice, read_file
from .shared import INPUT_FILE, emit, note, out_option, progress_bars, protect, ship_option


def _announce_replacing(part: str, replace: bool, ship: bool) -> None:
    """Say what --replace will delete. Without it, the stage checks the part's name itself."""
    from ..programs.models import catalogue

    if replace and not ship:
        claim_model(catalogue.STORE, part + catalogue.LOCAL, replace)


@click.command("categories")
@replace_option
@ship_option
def train_categories(replace: bool, ship: bool) -> None:
    """MathQA: choose each category's n-grams."""
    from ..programs.training import stages

    _announce_replacing("categories", replace, ship)
    note(f"Saved {stages.train_categories(ship, replace)}")


def _network_command(model: str, epochs: int, summary: str) -> click.Command:
    @click.command(model, help=summary)
    @click.option("--epochs", type=click.IntRange(1), default=epochs, show_default=True)
    @click.option("--seed", type=click.IntRange(0, 2**32), default=0, show_default=True)
    @click.option("--restart", is_flag=True, help="Ignore the checkpoint of a stopped run.")
    @replace_option
    @ship_option
    def train(epochs: int, seed: int, restart: bool, replace: bool, ship: bool) -> None:
        from ..programs.solution import ProgramModel
        from ..programs.training import stages

        _announce_replacing(model, replace, ship)
        with progress_bars() as progress:
            saved = stages.train_network(
                ProgramModel(model), epochs, seed, ship, restart, replace, progress
            )
        note(f"Saved {saved}")

    return train


@click.command("ranker")
@replace_option
@ship_option
def train_ranker(replace: bool, ship: bool) -> None:
    """MathQA: fit the weights of `combined` on dev."""
    from ..programs.training import stages

    _announce_replacing("ranker", replace, ship)
    with progress_bars() as progress:
        saved = stages.train_ranker(ship, replace, progress)
    note(f"Saved {saved}")


@click.command("programs")
@click.option(
    "--set",
    "--split",
    "name",
    metavar="NAME",
    help="test (the default), dev, challenge, aqua-test, aqua-dev, examples, or a set of yours.",
)
@click.option("--file", type=INPUT_FILE, help="Problems with answers, to keep as a set.")
@click.option("--model", "models", type=model_choice, multiple=True, help="[default: all]")
@click.option(
    "--limit", type=click.IntRange(1), help="Score the first problems only; record nothing."
)
@replace_option
@local_option
@ship_option
@out_option
def evaluate_programs(
    name: str | None,
    file: Path | None,
    models: tuple[str, ...],
    limit: int | None,
    replace: bool,
    local: bool,
    ship: bool,
    out: Path | None,
) -> None:
    """MathQA: score the models on a set, and record their runs."""
    from ..programs import evaluation
    from ..programs.datasets import sets
    from ..programs.datasets.problems import ProblemSplit
    from ..programs.solution import ProgramModel
    from ..programs.solver import SHIPPED_ONLY
    from ..storage import runs, store
    from ..storage.names import model_of

    protect([file], [out])
    name = name or (sets.STORE.suggest_name(file.stem) if file else ProblemSplit.TEST)
    chosen = list(dict.fromkeys(load_model(model, local) for model in models or MODELS))
    solvers = list(dict.fromkeys(solver for solver, _ in chosen))
    if ship and (
        any(solver.local for solver in solvers) or limit or name not in list(ProblemSplit)
    ):
        raise InputError("--ship records whole runs of the shipped models on a built-in set.")
    store.check_writable("runs/programs", ship=ship)
    if file:
        save_set(sets.STORE, name, read_file(file), file, replace)
    if not models and not ProblemSplit.TRAIN.available:
        chosen = [pair for pair in chosen if pair[1] is not ProgramModel.NEIGHBOURS]
        note(SHIPPED_ONLY)
    made = []
    with progress_bars() as progress:
        for solver in solvers:
            its_models = [model for each, model in chosen if each == solver]
            made += evaluation.evaluate(solver, name, its_models, limit, progress)
    rows = []
    for recorded in made:
        model = model_of(recorded.model) if local else recorded.model
        rows += [[model, part, str(s)] for part, s in evaluation.summary(recorded.items).items()]
        published = evaluation.PUBLISHED.get((name, model))
        if published:
            rows.append([model, "published (Amini et al., 2019)", f"{published:.3f}"])
        if limit is not None:
            continue
        if not ship and evaluation.would_replace_own_run(recorded):
            note(f"{model} is not recorded again: that would replace your run {model}.local.")
        else:
            note(f"Recorded {runs.save_run(recorded, ship=ship)}")
    inspected = [f"{run.model}: {causes_and_slices(run)}" for run in made]
    emit("\n\n".join([aligned(rows), *inspected]), out)


@click.command("gold")
@click.option(
    "--split",
    type=click.Choice(("train", "dev", "test", "challenge")),
    default="dev",
    show_default=True,
)
@out_option
def evaluate_gold(split: str, out: Path | None) -> None:
    """MathQA: check the executor, the readers and the categories against the gold labels."""
    from ..programs import evaluation
    from ..programs.datasets.problems import ProblemSplit
    from ..programs.solver import Solver

    scores = evaluation.check_language(Solver(), ProblemSplit(split))
    emit(aligned([[name, str(score)] for name, score in scores.items()]), out)


TRAIN = [
    train_categories,
    _network_command("seq2prog", 24, "MathQA: train the network from scratch."),
    _network_command("seq2prog-cat", 14, "MathQA: train a decoder for each category."),
    train_ranker,
]
EVALUATE = [evaluate_programs, evaluate_gold]
