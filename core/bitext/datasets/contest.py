"""A retrieval contest's files, as they are: training pairs, and queries with their candidates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...data.files import Report, Skipped, Source, Upload, load
from ...data.tables import Table, read_table
from ...errors import InputError
from ..corpus.files import QueryFile, facing, read_corpus, read_queries
from ..corpus.pairs import Corpus, Pair, Side, wording
from ..spelling import Spelling
from ..tokens import has_letters
from .benchmarks import Benchmark
from .own_sets import PairSet, divide

FILES = {
    "training": "training_set.csv",
    "validation": "validation_set.csv",
    "test": "test_set.csv",
    "validation answers": "ground_truth_validation.csv",
    "test answers": "ground_truth_test.csv",
}
_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".json", ".jsonl")
_ANSWER = "correct_position"


@dataclass(frozen=True)
class Contest:
    """A contest's files as a set, with the report on reading each of them."""

    own: PairSet
    reports: tuple[Report, ...]


def read_contest(sources: Sequence[Source], spelling: Spelling = Spelling.PLAIN) -> Contest:
    """The files in any order, told apart by their names. Only the training pairs must be there.

    The benchmark is the test queries. Without their answers it is the validation queries, which
    then fit no weights; without those either, it is held out from the training pairs.
    """
    files = _by_role([load(source) for source in sources])
    asked = {part: read_queries(files[part]) for part in ("validation", "test") if part in files}
    corpus, report = read_corpus(files["training"], spelling=spelling)
    if asked:
        corpus, report = facing(corpus, report, next(iter(asked.values())).languages)
    reports = [report, *(each.report for each in asked.values())]
    scored: list[Benchmark] = []
    for part, queries in asked.items():
        truth = files.get(f"{part} answers")
        if truth:
            task, report = _task(corpus, queries, read_table(truth, required=(_ANSWER,)))
            report = _with_overlap(report, task, [corpus, *(each.corpus for each in scored)])
            scored.append(task)
            reports.append(report)
    if len(scored) == 2:
        own = PairSet(corpus, benchmark=scored[1], validation=scored[0])
    elif scored:
        own = PairSet(corpus, benchmark=scored[0])
    else:
        own = divide(corpus)
    submission = asked["test"].rows if "test" in asked else None
    return Contest(replace(own, submission=submission), tuple(reports))


def files_in(folder: Path) -> list[Path]:
    """The files in it that are named as a contest's are, and not such as a submission."""
    files = sorted(
        path for path in folder.iterdir() if path.is_file() and _role(path.name) in FILES
    )
    return [path for path in files if path.suffix.lower() in _SUFFIXES and path.name[0] != "."]


def _role(file: str) -> str:
    name = file.lower()
    parts = {"training": "train", "validation": "val|dev", "test": "test", "other": "submi"}
    found = [part for part, start in parts.items() if re.search(f"(?<![a-z])(?:{start})", name)]
    if re.search("truth|answer|label", name):
        found.append("answers")
    return " ".join(found)


def _by_role(files: Sequence[Upload]) -> dict[str, Upload]:
    roles: dict[str, Upload] = {}
    expected = f"A contest's files are named like {', '.join(FILES.values())}."
    for file in files:
        role = _role(file.name)
        if role not in FILES:
            raise InputError(f"Cannot tell what {file.name} holds. {expected}")
        if roles.setdefault(role, file) is not file:
            raise InputError(f"{roles[role].name} and {file.name} both seem to be {FILES[role]}.")
    needed = ["training", *(role.removesuffix(" answers") for role in roles)]
    missing = [FILES[role] for role in needed if role not in roles]
    if missing:
        raise InputError(f"{missing[0]} is missing. {expected}")
    return roles


def _task(corpus: Corpus, asked: QueryFile, truth: Table) -> tuple[Benchmark, Report]:
    """The queries that can be scored, and the answers' report with those that cannot."""
    rows, answers = asked.rows, truth.rows
    name, width = asked.report.name, len(rows.candidates[0])
    if len(answers) != len(rows.queries):
        raise InputError(
            f"{truth.report.name} has {len(answers):,} answers, and {name} has "
            f"{len(rows.queries):,} queries. Each query needs its answer."
        )
    if asked.id_column in truth.columns:
        by_id = {row[asked.id_column]: row for row in answers}
        if len(by_id) < len(answers) or set(asked.ids) != set(by_id):
            raise InputError(f"{truth.report.name} and {name} do not have the same distinct ids.")
        answers = tuple(by_id[each] for each in asked.ids)
    places = [re.sub(r"[.,]0+$", "", row[_ANSWER]) for row in answers]
    valid = {str(place): place for place in range(width)}
    if str(width) in places and "0" not in places:
        raise InputError(f"{truth.report.name} seems to count from 1; positions count from 0.")

    pairs, offered, skipped = [], [], {each.line: each for each in truth.report.skipped}
    for line, query, texts, row, place in zip(
        rows.lines, rows.queries, rows.candidates, answers, places, strict=True
    ):
        if place not in valid:
            reason = f"{place[:20]!r} is not a position from 0 to {width - 1}"
        elif not has_letters(query) or not has_letters(texts[valid[place]]):
            reason = "its query or its right candidate has no words"
        else:
            pairs.append(Pair(query, texts[valid[place]], name, line=line))
            offered.append((texts, valid[place]))
            continue
        skipped.setdefault(row.line, Skipped(row.line, f"{reason} ({name}, line {line})"))
    if not pairs:
        raise InputError(f"No query of {name} has a usable answer in {truth.report.name}.")
    report = replace(truth.report, skipped=tuple(sorted(skipped.values())))
    return _with_candidates(corpus.with_pairs(pairs), offered), report


def _with_overlap(report: Report, task: Benchmark, learnt: Sequence[Corpus]) -> Report:
    """The files are taken as they are, so a pair that a model has seen is reported, not dropped."""
    seen = {wording(pair) for corpus in learnt for pair in corpus.pairs}
    count = sum(wording(pair) in seen for pair in task.corpus.pairs)
    if count == 0:
        return report
    where = "training or validation" if len(learnt) > 1 else "training"
    note = (
        f"{count:,} of its {len(task.corpus):,} right pairs are also in the {where} file, "
        "which flatters any score on them."
    )
    return replace(report, notes=(*report.notes, note))


def _with_candidates(corpus: Corpus, offered: Sequence[tuple[Sequence[str], int]]) -> Benchmark:
    sentences, options = corpus.texts(Side.CANDIDATE), []
    for query, (texts, right) in enumerate(offered):
        wrong = list(range(len(sentences), len(sentences) + len(texts) - 1))
        options.append([*wrong[:right], query, *wrong[right:]])
        sentences += [*texts[:right], *texts[right + 1 :]]
    return Benchmark(corpus, tuple(sentences), np.array(options))
