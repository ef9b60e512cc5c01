"""How well `corpus check` and `corpus mine` work, and the memory that mining takes.

`python -m benchmarks.corpus` measures on Axolotl's reserved pairs, on which no model was trained
and no setting was chosen. `large` mines 20,000 by 20,000 sentences, which takes some minutes.
`large_corpus.py` measures the time and memory of `corpus check`.
"""

import tempfile
from pathlib import Path

import click

from core import bitext
from core.bitext import Pair, Side
from core.bitext.building import checking, examples, mining, spoiling
from core.bitext.building.faults import Fault
from core.bitext.datasets.elotl import axolotl

from ..large_corpus import command_cost
from ..timing import print_table

SPOILED = {Fault.UNRELATED: 140, Fault.COPY: 30, Fault.CUT_SHORT: 30}
LIST_SIZE = 1_000
LARGE = 20_000


def reserved() -> list[Pair]:
    """The pairs of Axolotl that are in none of its three parts."""
    split = axolotl()
    return list(split.whole.pairs[len(split.training) + len(split.validation) + len(split.test) :])


def check() -> None:
    """Spoil 200 pairs, and count how many of them get the 200 lowest scores."""
    pairs, planted = spoiling.spoil(reserved(), SPOILED)
    checked = checking.check(bitext.Corpus(pairs))  # as from a file, with no spelling rules
    lowest = set(checked.ranking[: len(planted)])
    groups = {
        **{str(fault): [k for k in planted if planted[k] is fault] for fault in SPOILED},
        "All spoiled": list(planted),
        "Not spoiled": [place for place in range(len(pairs)) if place not in planted],
    }
    rows = []
    for name, places in groups.items():
        flagged = sum(bool(checked.findings[place].faults) for place in places)
        rows.append([name, len(places), len(lowest.intersection(places)), flagged])
    print_table(["", "Pairs", f"Among the {len(planted)} lowest", "Flagged"], rows)


def mine() -> None:
    """Mine two lists of 1,000 sentences, of which half, few or none have a translation."""
    model, rows = bitext.load(), []
    for translated in (500, 50, 0):
        lists, truth = examples.deal(reserved(), LIST_SIZE, translated)
        mined = mining.mine(model, *lists)
        rows.append([translated, mined.threshold, len(mined.accepted()), *mined.scores(truth)])
    print_table(["True pairs", "Threshold", "Accepted", "Precision", "Recall", "F1"], rows)


def large() -> None:
    """Mine two long lists. Axolotl has too few sentences, so some come again in reverse order."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{side.name}.txt") for side in Side]
        for side, file in zip(Side, files, strict=True):
            sentences = [text.split() for text in axolotl().whole.texts(side)]
            sentences += [words[::-1] for words in sentences if len(words) > 1]
            file.write_text("\n".join(map(" ".join, sentences[:LARGE])), encoding="utf-8")
        cost = command_cost(f"corpus mine {files[0]} PAIRS", files[1])
    row = [f"corpus mine, {LARGE:,} by {LARGE:,}", cost.wall, cost.cpu, cost.megabytes]
    print_table(["", "Seconds", "CPU seconds", "Peak MB"], [row])


PARTS = {"check": check, "mine": mine, "large": large}


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(PARTS)))
def main(names: tuple[str, ...]) -> None:
    for name in names or ("check", "mine"):
        PARTS[name]()


if __name__ == "__main__":
    main()
