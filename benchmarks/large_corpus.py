"""Time and memory of whole commands on 10,000 pairs and on 100,000. Linux and macOS only.

`python -m benchmarks.large_corpus` takes some minutes. Axolotl has too few pairs, so it is copied
ten times, each under its own cipher. That makes ten times the vocabulary too, which is more than
real text would.
"""

import os
import random
import string
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

from core.bitext.datasets.elotl import axolotl
from core.data.exports import to_tsv

from .serving import ROOT
from .subword import Cost
from .timing import print_table

COMMANDS = {
    "align": "align PAIRS --model hmm",
    "check": "corpus check PAIRS",
    "hmm": "train hmm --pairs PAIRS",
    "subword": "train subword --pairs PAIRS",
}


def write_pairs(file: Path, count: int) -> None:
    """Write Axolotl's training pairs, and after those as many enciphered copies as it takes."""
    pairs, letters = axolotl().training.pairs, string.ascii_lowercase
    rows = [(pair.query, pair.translation) for pair in pairs]
    for copy in range(1, count // len(pairs)):
        cipher = str.maketrans(letters, "".join(random.Random(copy).sample(letters, len(letters))))
        rows += [(p.query.translate(cipher), p.translation.translate(cipher)) for p in pairs]
    file.write_text(to_tsv(("source", "target"), rows[:count]), encoding="utf-8")


def command_cost(command: str, pairs: Path) -> Cost:
    """Run a command of the project on the file `pairs`, with a cache of its own."""
    arguments = [str(pairs) if word == "PAIRS" else word for word in command.split()]
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "core", *arguments],
            cwd=ROOT,
            env={**os.environ, "SHOWWORK_CACHE": cache},
            stdout=subprocess.DEVNULL,
            stderr=output,
        )
        _, status, used = os.wait4(process.pid, 0)
        if status != 0:
            output.seek(0)
            raise click.ClickException(f"{command} failed: {output.read().decode()[-500:]}")
    unit = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    return Cost(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / unit)


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(COMMANDS)))
def main(names: tuple[str, ...]) -> None:
    table: list[list[object]] = []
    with tempfile.TemporaryDirectory() as folder:
        files = {count: Path(folder, f"{count}.tsv") for count in (100, 10_000, 100_000)}
        for count, file in files.items():
            write_pairs(file, count)
        command_cost(COMMANDS["align"], files[100])  # so that compiling is not counted
        for name in names or COMMANDS:
            few, many = (command_cost(COMMANDS[name], files[n]) for n in (10_000, 100_000))
            growth = many.wall / few.wall, many.cpu / few.cpu
            table.append(
                [COMMANDS[name], few.wall, many.wall, *growth, few.megabytes, many.megabytes]
            )
    seconds, peaks = ["Seconds, 10,000", "Seconds, 100,000"], ["MB, 10,000", "MB, 100,000"]
    print_table(["Command", *seconds, "Growth", "Growth of CPU time", *peaks], table)


if __name__ == "__main__":
    main()
