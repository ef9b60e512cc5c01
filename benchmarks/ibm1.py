"""IBM Model 1 training against NLTK's and eflomal's: one direction, from the same token lists.

`python -m benchmarks.ibm1` needs the `bench` extra. NLTK takes minutes, so by default it runs one
round and the rest are counted at that round's time; `--full` runs them all.
"""

import tempfile
from pathlib import Path

import click

from core.bitext import Side
from core.bitext.datasets.elotl import axolotl
from core.bitext.fast import em
from core.bitext.fast.sentences import Sentences
from core.bitext.models.classic import ROUNDS, matrices
from core.bitext.tokens import plain_tokens

from .timing import Timing, measure, print_table

Tokens = list[list[str]]


def nltk_timing(sources: Tokens, targets: Tokens, rounds: int) -> Timing:
    """NLTK's time for all the rounds, estimated from `rounds` of them."""
    from nltk.translate import AlignedSent, IBMModel1

    pairs = [AlignedSent(*pair) for pair in zip(targets, sources, strict=True)]
    model = IBMModel1(pairs[:1], 0)

    def start() -> None:  # what its constructor does before the first round
        model.init_vocab(pairs)
        model.set_uniform_probabilities(pairs)

    setup = measure(start, repeats=1, warm_up=0)
    each = measure(lambda: model.train(pairs), repeats=rounds, warm_up=0)
    return Timing(setup.wall + ROUNDS * each.wall, setup.cpu + ROUNDS * each.cpu)


def eflomal_timing(sources: Tokens, targets: Tokens) -> Timing:
    """eflomal's time for its Model 1 alone."""
    from eflomal import Aligner

    aligner = Aligner(model=1, n_iterations=(ROUNDS, 0, 0), n_samplers=1)
    lines = [[" ".join(tokens) for tokens in side] for side in (sources, targets)]
    with tempfile.TemporaryDirectory() as folder:
        links = str(Path(folder, "links"))
        return measure(lambda: aligner.align(*lines, links_filename_fwd=links), repeats=3)


@click.command(help=__doc__)
@click.option("--pairs", default=10_000, type=click.IntRange(2, 10_000), show_default=True)
@click.option("--full", is_flag=True, help="Run all of NLTK's rounds.")
def main(pairs: int, full: bool) -> None:
    """Time the three trainings, and print the table."""
    targets, sources = (
        [plain_tokens(t) for t in axolotl().training.texts(s)[:pairs]] for s in Side
    )
    ours = measure(
        lambda: em.fit(*matrices(Sentences(sources), Sentences(targets)), ROUNDS), repeats=3
    )
    timings = {"Show Your Work": ours, "eflomal, Model 1": eflomal_timing(sources, targets)}
    label = "NLTK" if full else f"NLTK (one round, times {ROUNDS})"
    timings[label] = nltk_timing(sources, targets, ROUNDS if full else 1)
    print_table(
        [f"{pairs:,} pairs, {ROUNDS} rounds", "Seconds", "CPU seconds", "Times ours"],
        [[name, each.wall, each.cpu, each.wall / ours.wall] for name, each in timings.items()],
    )


if __name__ == "__main__":
    main()
