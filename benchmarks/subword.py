"""What `subword` costs: the first result, training, ten times the pairs, and a search.

`python -m benchmarks.subword`. Each training and first result is measured in a fresh process.
`large_corpus.py` goes on to 100,000 pairs.
"""

import multiprocessing
import os
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click
import numpy as np

from .timing import measure, print_table

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Cost:
    """What one piece of work took."""

    wall: float
    cpu: float
    megabytes: float  # the peak of the whole process


def cost(work: Callable[[], object]) -> Cost:
    """Do the work once, and measure it."""
    timing = measure(work, repeats=1, warm_up=0)
    unit = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    return Cost(timing.wall, timing.cpu, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit)


def in_fresh_process(work: Callable[[], Cost]) -> Cost:
    """Run a measurement where nothing is loaded yet, so that the peak memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(work).result()


def first_result(page: str) -> Cost:
    """Opening a page, up to its worked example."""

    def run() -> None:
        from streamlit.testing.v1 import AppTest

        os.environ["SHOWWORK_PUBLIC"] = "0"  # a session without a browser would be a visitor
        app = AppTest.from_file(ROOT / "app.py", default_timeout=600)
        if app.switch_page(f"pages/{page}.py").run().exception:
            raise RuntimeError(app.exception[0].message)

    return cost(run)


def training(kind: str, pairs: int) -> Cost:
    """Training a model on some of Axolotl, with its weights."""
    from core.bitext import train
    from core.bitext.datasets.elotl import axolotl

    corpus = axolotl().training
    return cost(lambda: train(kind, corpus.with_pairs(corpus.pairs[:pairs]), axolotl().validation))


def tables(pairs: int) -> Cost:
    """Training `subword`'s tables alone."""
    from core.bitext.datasets.elotl import axolotl
    from core.bitext.models.subword import Subword
    from core.bitext.training.monitor import UNMONITORED

    corpus = axolotl().training
    return cost(lambda: Subword.train(corpus.with_pairs(corpus.pairs[:pairs]), UNMONITORED))


def searches(count: int) -> list[list[object]]:
    """Rows for the table: the times of `count` searches in each language."""
    from core.bitext import Side, load
    from core.bitext.datasets.elotl import axolotl
    from core.bitext.search import SearchIndex

    index, rows = SearchIndex(load(), axolotl().whole), list[list[object]]()
    for side in Side:
        texts = axolotl().validation.texts(side)[:count]
        index.search(texts[0], side)
        times = []
        for text in texts:
            wall, cpu = time.perf_counter(), time.process_time()
            index.search(text, side)
            times.append((time.perf_counter() - wall, time.process_time() - cpu))
        for label, share in (("median", 50), ("95th percentile", 95)):
            seconds = np.percentile(times, share, axis=0).tolist()
            rows.append([f"Search in {index.corpus.languages[side]}, {label}", *seconds, ""])
    return rows


@click.command(help=__doc__)
@click.option("--pairs", default=10_000, type=click.IntRange(100, 10_000), show_default=True)
@click.option("--searches", "count", default=60, type=click.IntRange(1), show_default=True)
def main(pairs: int, count: int) -> None:
    """Measure each cost, and print the table."""
    sizes = pairs // 10, pairs
    jobs = {f"First result, {p} page": partial(first_result, p) for p in ("retrieval", "lexicon")}
    for kind in ("classic", "subword"):
        jobs[f"Train {kind} with weights, {pairs:,} pairs"] = partial(training, kind, pairs)
    jobs |= {f"subword's tables, {size:,} pairs": partial(tables, size) for size in sizes}
    costs = {name: in_fresh_process(job) for name, job in jobs.items()}
    rows: list[list[object]] = [[name, c.wall, c.cpu, c.megabytes] for name, c in costs.items()]
    few, many = list(costs.values())[-2:]
    growth = many.wall / few.wall, many.cpu / few.cpu, many.megabytes / few.megabytes
    rows.append(["Growth at ten times the pairs", *(f"{each:.1f}×" for each in growth)])
    print_table(["", "Seconds", "CPU seconds", "Peak MB"], rows + searches(count))


if __name__ == "__main__":
    main()
