"""The HMM aligner against eflomal's default model: error rate and time, on the same cores.

`python -m benchmarks.hmm` needs the `bench` extra and `data fetch xl-wa`. Each aligner goes from
lines of text to Pharaoh links, in both directions. eflomal's links are joined by
grow-diag-final-and. It samples at random, so its error rate varies a little.
"""

import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from core.bitext import Corpus, Pair, Side
from core.bitext.aligner import rows
from core.bitext.aligner.gold import GoldLinks, LinkScores, read_gold
from core.bitext.aligner.links import grow_diag_final_and
from core.bitext.aligner.pharaoh import Link
from core.bitext.datasets.elotl import axolotl
from core.bitext.tokens import written_tokens
from core.data.registry import locate

from .serving import ROOT
from .timing import measure, print_table

LANGUAGES = {"es": "Spanish", "hu": "Hungarian", "ru": "Russian"}


def xl_wa(language: str) -> tuple[Corpus, dict[int, GoldLinks]]:
    """The text of all of a language's pairs, and the gold links of its test pairs."""
    files = [locate(f"alignment/xl-wa-{language}-{part}.tsv") for part in ("test", "dev", "train")]
    corpus = Corpus([pair for file in files for pair in rows.read_in_order(file)[0].pairs])
    return corpus, read_gold(files[0], corpus.pairs)[0]


def tokenised_axolotl() -> Corpus:
    """The 10,000 training pairs with spaces around their signs, since eflomal cuts at spaces."""
    texts = ([" ".join(written_tokens(t)) for t in axolotl().training.texts(s)] for s in Side)
    return Corpus([Pair(*both) for both in zip(*texts, strict=True)])


def our_links(corpus: Corpus) -> list[set[Link]]:
    """Train `hmm`, and align."""
    return [alignment.spaced_links() for alignment in rows.learn_and_align(corpus)]


def our_command(corpus: Corpus, folder: Path) -> None:
    """The same as a whole command, which also starts Python and reads the files."""
    files = [folder / side.name for side in Side]
    for side in Side:
        files[side].write_text("\n".join(corpus.texts(side)), encoding="utf-8")
    command = [sys.executable, "-m", "core", "align", *map(str, files), "--model", "hmm"]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)


def eflomal_links(corpus: Corpus, folder: Path) -> list[set[Link]]:
    """Train eflomal with its defaults, and align."""
    from eflomal import Aligner

    files = folder / "forward", folder / "reverse"
    Aligner().align(*map(corpus.texts, Side), *map(str, files))
    forward, reverse = (
        [set(GoldLinks.parse(Pair("", ""), line).sure) for line in file.read_text().splitlines()]
        for file in files
    )
    return list(map(grow_diag_final_and, forward, reverse))


def error_rate(links: Sequence[set[Link]], gold: Mapping[int, GoldLinks]) -> float | str:
    """The AER, or nothing where there are no gold links."""
    return LinkScores.of((links[place], gold[place]) for place in gold).error_rate if gold else ""


def compare(title: str, corpus: Corpus, gold: Mapping[int, GoldLinks]) -> list[list[object]]:
    """Rows for the table: each aligner's error rate and time on one corpus."""
    found: list[list[set[Link]]] = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ours = measure(lambda: found.append(our_links(corpus)), repeats=1, warm_up=0)
        theirs = measure(lambda: found.append(eflomal_links(corpus, folder)), repeats=1, warm_up=0)
        whole = measure(lambda: our_command(corpus, folder), repeats=1, warm_up=0)
    results = {
        "hmm": (error_rate(found[0], gold), ours),
        "hmm, the whole command": ("", whole),
        "eflomal": (error_rate(found[1], gold), theirs),
    }
    return [
        [f"{title}, {len(corpus):,} pairs", aligner, rate, t.wall, t.cpu, theirs.wall / t.wall]
        for aligner, (rate, t) in results.items()
    ]


@click.command(help=__doc__)
def main() -> None:
    our_links(Corpus([Pair("a b", "x y")]))  # this compiles the loops, or loads them
    table = [row for code, name in LANGUAGES.items() for row in compare(name, *xl_wa(code))]
    table += compare("Nahuatl", tokenised_axolotl(), {})
    print_table(["", "Aligner", "AER", "Seconds", "CPU seconds", "Times eflomal's speed"], table)


if __name__ == "__main__":
    main()
