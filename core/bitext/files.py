"""A person's own files as corpora and queries, and the lexicon and alignments as files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..data.exports import to_tsv
from ..data.files import Report, Source
from ..data.pairs import read_pairs
from ..data.tables import MissingColumnError, read_table
from ..progress import Progress, silent
from .alignment import Links, align_all
from .corpus import Corpus, Pair, Side
from .lexicon import Lexicon
from .model import Model
from .spelling import Spelling

_NUMBERED = re.compile(r"(?!unnamed_|column_)(.+?)_?(\d+)")
_NOT_A_QUERY = re.compile(r"id|index|.*_id|unnamed_\d+|correct_position")


@dataclass(frozen=True)
class Queries:
    """A row for each row of the file. One that could not be read has empty texts."""

    lines: tuple[int, ...]
    queries: tuple[str, ...]
    candidates: tuple[tuple[str, ...], ...]
    report: Report


def read_corpus(
    source: Source, second: Source | None = None, spelling: Spelling = Spelling.PLAIN
) -> tuple[Corpus, Report]:
    """Pairs with the query language first, in any form that `read_pairs` takes."""
    read = read_pairs(source, second)
    pairs = tuple(
        Pair(p.source, p.target, f"{read.report.name}, line {p.line}") for p in read.pairs
    )
    first, other = (name.replace("_", " ").capitalize() for name in read.languages)
    return Corpus(pairs, (first, other), spelling), read.report


def read_queries(source: Source) -> Queries:
    """A table of `nahuatl,spanish_0,spanish_1,…`, or the same under other languages' names."""
    try:
        table = read_table(source, required=("nahuatl", "spanish_0"))
    except MissingColumnError:
        table = read_table(source, required=())
    groups: dict[str, dict[int, str]] = {}
    for column in table.columns:
        if match := _NUMBERED.fullmatch(column):
            groups.setdefault(match[1], {})[int(match[2])] = column
    numbered = groups.get("spanish") or max(groups.values(), key=len, default={})
    rest = [
        c for c in table.columns if c not in numbered.values() and not _NOT_A_QUERY.fullmatch(c)
    ]
    if "nahuatl" in rest:
        rest = ["nahuatl"]
    if len(rest) != 1 or not numbered or sorted(numbered) != list(range(len(numbered))):
        raise MissingColumnError(
            f"{table.report.name} needs one query column and candidate columns numbered from 0, "
            f"such as nahuatl,spanish_0,spanish_1; it has {', '.join(table.columns[:14])}. "
            "For a plain list of queries, give the candidates with --pool."
        )
    return Queries(
        tuple(row.line for row in table.rows),
        tuple(table.column(rest[0])),
        tuple(tuple(row[numbered[k]] for k in range(len(numbered))) for row in table.rows),
        table.report,
    )


def lexicon_tsv(lexicon: Lexicon, side: Side, progress: Progress = silent) -> str:
    """Every word of `side` with each translation whose probability is at least 0.01."""
    mine, theirs = (lexicon.corpus.languages[each].lower() for each in (side, side.other))
    rows = ((a, b, round(p, 4), round(n, 2)) for a, b, p, n in lexicon.rows(side, 0.01, progress))
    return to_tsv((mine, theirs, f"t({theirs}|{mine})", "count"), rows)


def pharaoh_lines(
    model: Model, pairs: Sequence[Pair], kind: Links, progress: Progress = silent
) -> str:
    """One line of `i-j` links for each pair; it is empty for a pair with none."""
    return "".join(each.pharaoh(kind) + "\n" for each in align_all(model, pairs, progress))
