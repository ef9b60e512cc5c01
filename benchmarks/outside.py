"""Importing an outside model's ten best equations a story, and opening the run, at two sizes.

The peer is pandas reading the same file. The stories and the equations are made up from a seed.
"""

import argparse
import io
import os
import random
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from core import inspection
from core.data.exports import to_csv
from core.stories.datasets import sets
from core.stories.datasets.batches import read_questions

from .timing import measure, print_table

BEAMS = 10
STORY = "Ana has {} pears and {} plums. She eats {} pears. How many pears are left?"


def numbers(count: int) -> Iterator[tuple[int, int, int]]:
    """The three numbers of each story."""
    rng = random.Random(0)
    for _ in range(count):
        yield rng.randint(50, 999), rng.randint(2, 999), rng.randint(2, 49)


def predictions(count: int, *, with_numbers: bool) -> bytes:
    """An n-best list in which about half of the stories have a right equation somewhere."""
    rng, rows = random.Random(1), []
    for id, values in enumerate(numbers(count)):
        names = list(map(str, values)) if with_numbers else ["n0", "n1", "n2"]
        for rank in range(BEAMS):
            first, *rest = rng.sample(names, rng.choice((2, 2, 3)))
            equation = first + "".join(f" {rng.choice('+--*/')} {name}" for name in rest)
            rows.append((id, rank, equation, round(-rank - rng.random(), 3)))
    return to_csv(("id", "rank", "equation", "score"), rows).encode()


def cpu_seconds(count: int, *, with_numbers: bool) -> tuple[float, float, float]:
    """For importing the run, for opening it, and for the peer."""
    name = f"pears-{count}"
    rows = [(STORY.format(*each), each[0] - each[2]) for each in numbers(count)]
    file = "set.csv", to_csv(("question", "answer"), rows).encode()
    sets.STORE.save(name, read_questions(file, answers=True).rows)
    content = predictions(count, with_numbers=with_numbers)
    steps = (
        partial(inspection.import_run, "stories", name, ("p.csv", content), "x", replace=True),
        partial(inspection.load_cases, "stories", name, "x"),
        lambda: pd.read_csv(io.BytesIO(content)),
    )
    imported, opened, peer = (measure(step, repeats=1, warm_up=0).cpu for step in steps)
    return imported, opened, peer


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--numbers", action="store_true", help="Write numbers, not placeholders.")
    arguments = parser.parse_args()
    rows: list[Sequence[object]] = []
    totals = []
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SHOWWORK_CACHE"] = folder
        for count in arguments.items:
            imported, opened, peer = cpu_seconds(count, with_numbers=arguments.numbers)
            totals.append(imported + opened)
            growth = totals[-1] / totals[0]
            rows.append((f"{count:,}", imported, opened, totals[-1], growth, totals[-1] / peer))
    header = ["Items", "Import, CPU s", "Open, CPU s", "Both", "Times the first", "Times the peer"]
    print_table(header, rows)


if __name__ == "__main__":
    main()
