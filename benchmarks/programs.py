"""MathQA speed: one problem with 100 beams, and the whole test set.

    python -m benchmarks.programs [--whole]

The peer is the same network as it is trained, in torch, scoring the same 100 programs when it is
handed them: one pass, with no search. By default the test set's time is projected from a sample;
`--whole` measures it. Without MathQA, the built-in examples stand in.
"""

import argparse
import json
from collections.abc import Callable
from functools import partial
from itertools import cycle

from core.programs.datasets import sets
from core.programs.datasets.batches import answer_sheet
from core.programs.datasets.files import read_sheet
from core.programs.datasets.problems import MathQAProblem, ProblemSplit
from core.programs.solution import ProgramModel
from core.programs.solver import BEAMS, Solver

from .timing import measure, print_table


def torch_scoring(solver: Solver, problems: tuple[MathQAProblem, ...]) -> Callable[[], object]:
    """The peer: each call scores the next problem's 100 programs in torch, in one pass."""
    import torch

    from core.programs.training.networks import with_categories
    from core.programs.training.teacher_forcing import ProgramExample, summed_loss

    network = with_categories(solver.network(ProgramModel.SEQ2PROG)).eval()
    vocabulary, batches = network.vocabulary, []
    for problem in problems:
        words = tuple(vocabulary.encode(problem.reading.masked))
        found = solver.propose(problem.reading, [ProgramModel.SEQ2PROG])[ProgramModel.SEQ2PROG]
        programs = ((*(vocabulary.symbol_ids[s] for s in p.program.symbols), 0) for p in found)
        batches.append([ProgramExample(words, len(problem.reading.numbers), p) for p in programs])
    in_turn = cycle(batches)

    @torch.inference_mode()
    def score() -> object:
        batch = next(in_turn)
        memory = network.encoder(torch.tensor([batch[0].words])).expand(len(batch), -1, -1)
        return summed_loss(network, batch, memory, torch.zeros(memory.shape[:2]))

    return score


def main() -> None:
    """Time each model and the peer, and print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=int, default=300, help="the size of the sample")
    parser.add_argument("--whole", action="store_true", help="solve the whole test set")
    arguments = parser.parse_args()
    split = ProblemSplit.TEST if ProblemSplit.TEST.available else ProblemSplit.EXAMPLES
    problems, solver = sets.problems(split), Solver()
    count = len(problems) if arguments.whole else min(arguments.problems, len(problems))
    some = problems[: min(count, 40)]

    content = json.dumps(json.loads(split.path.read_bytes())[:count]).encode()
    loading = measure(partial(solver.solve, problems[0]), repeats=1, warm_up=0)
    batch = measure(
        lambda: answer_sheet(solver, read_sheet((split, content))), repeats=1, warm_up=0
    )

    def one_at_a_time(model: ProgramModel) -> Callable[[], object]:
        in_turn = cycle(some)
        return lambda: solver.solve(next(in_turn), model)

    models = [
        m for m in ProgramModel if m is not ProgramModel.NEIGHBOURS or ProblemSplit.TRAIN.available
    ]
    works = {f"{model}, one problem, {BEAMS} beams": one_at_a_time(model) for model in models}
    peer = "torch, scoring those programs only"
    works[peer] = torch_scoring(solver, some)
    timings = {name: measure(work, repeats=len(some)) for name, work in works.items()}
    rows: list[list[object]] = [
        [name, t.wall, t.cpu, t.wall / timings[peer].wall] for name, t in timings.items()
    ]
    scale = len(problems) / count
    how = "measured" if scale == 1 else f"projected from {count}"
    whole = [loading.wall + batch.wall * scale, loading.cpu + batch.cpu * scale]
    rows.append(["loading the models", loading.wall, loading.cpu, ""])
    rows.append([f"combined, all {len(problems):,} of {split}, {how}", *whole, ""])
    print_table(["Work", "Seconds", "CPU seconds", "Ratio to torch"], rows)


if __name__ == "__main__":
    main()
