"""A split's proposals. Its beams are kept in the writable cache, and decoded only once."""

from collections.abc import Iterator, Sequence

from ...errors import ArtefactError
from ...progress import Progress, silent
from ...storage import store
from ..datasets.problems import MathQAProblem
from ..language import from_symbols
from ..solution import ProgramModel, Proposals, ProposedProgram
from ..solver import NETWORKS, Solver
from .threads import in_parallel


def proposals_for(
    solver: Solver,
    problems: Sequence[MathQAProblem],
    models: Sequence[ProgramModel],
    beams: int,
    progress: Progress = silent,
) -> Iterator[Proposals]:
    """Each problem's proposals from `models`. A network's beams come from the cache if they can."""
    networks = [model for model in models if model in NETWORKS]
    others = [model for model in models if model not in NETWORKS]
    cached = {model: _beams(solver, problems, model, beams, progress) for model in networks}
    for i, problem in enumerate(problems):
        decoded = {model: _unpacked(cached[model][i]) for model in networks}
        yield {**decoded, **solver.propose(problem.reading, others, beams)}


def _beams(
    solver: Solver,
    problems: Sequence[MathQAProblem],
    model: ProgramModel,
    beams: int,
    progress: Progress,
) -> list[str]:
    """For each problem, lines of a score and a program's symbols."""
    import pandas as pd

    texts = [" ".join(problem.reading.masked) for problem in problems]
    name = f"beams/{model}-{store.fingerprint([solver.fingerprint(model), str(beams), *texts])}"
    try:
        return list(store.load(name, rebuild="evaluate programs").table("beams.parquet")["beams"])
    except ArtefactError:
        pass  # not decoded yet, or damaged: either way it is made again

    def decode(problem: MathQAProblem) -> str:
        found = solver.propose(problem.reading, [model], beams)[model]
        return "\n".join(f"{p.score:.9g} {' '.join(p.program.symbols)}" for p in found)

    distinct = dict(zip(texts, problems, strict=True))  # a network sees only the masked text
    packed = {}
    for text, lines in zip(distinct, in_parallel(decode, list(distinct.values())), strict=True):
        packed[text] = lines
        progress(f"Decoding with {model}", len(packed), len(distinct))
    table = pd.DataFrame({"beams": [packed[text] for text in texts]})
    content = table.to_parquet(index=False, compression="zstd")
    store.save(name, store.Manifest("evaluate programs"), {"beams.parquet": content})
    return list(table["beams"])


def _unpacked(lines: str) -> list[ProposedProgram]:
    rows = map(str.split, lines.splitlines())
    return [ProposedProgram(from_symbols(symbols), float(score)) for score, *symbols in rows]
