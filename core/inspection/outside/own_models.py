"""Evaluating a model that is a Python object. This is for a person's own process, never the app."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from ... import subjects
from ...data.files import Report
from ...data.headers import canonical
from ...data.rows import TableRow
from ...data.tables import Table
from ...errors import InputError
from ...progress import Progress, silent
from .. import predictions
from ..catalogue import RunKey


@dataclass(frozen=True)
class Prompt:
    """One item of a set, as a model is asked it."""

    id: str
    text: str
    options: Sequence[str] = ()  # what to choose among, where the subject offers a choice


@dataclass(frozen=True)
class Reply:
    """What a model says to a `Prompt`. The fields are the columns of a file of predictions."""

    answer: object = None
    candidates: Sequence[object] = ()  # best first
    scores: Sequence[float] = ()  # one for each candidate, or none
    output: str = ""  # prose
    confidence: float | None = None
    columns: Mapping[str, object] = field(default_factory=dict)  # each becomes a slice


class OutsideModel(Protocol):
    """Any object with this one method."""

    def predict(self, prompt: Prompt) -> Reply:
        """Answer one item."""


def evaluate_model(
    model: OutsideModel,
    subject: str,
    dataset: str,
    name: str,
    *,
    limit: int | None = None,
    rule: Mapping[str, str] | None = None,
    replace: bool = False,
    progress: Progress = silent,
) -> predictions.ImportedRun:
    """Ask a model every item of a set, or the first `limit`, and keep its run as `name`.

    `rule` and `replace` are as in `import_run`.
    """
    key = RunKey(subject, dataset, name)
    questions = subjects.get(subject).answer_key(dataset).questions
    reader = subjects.get(subject).candidate_reader(dataset)
    predictions.check_name(key, replace=replace)  # before the model's hours of work
    predictions.read_import_rule(reader, rule or {})
    ids = list(questions)[:limit]
    rows: list[TableRow] = []
    for number, id in enumerate(ids, 1):
        prompt = Prompt(id, questions[id][0], reader.options(id) if reader else ())
        rows += [TableRow(number, cells) for cells in _rows_of(id, ask(model, prompt))]
        progress(f"Asking {name}", number, len(ids))
    used = tuple(dict.fromkeys(column for row in rows for column in row.cells))
    whole = tuple(TableRow(row.line, dict.fromkeys(used, "") | dict(row.cells)) for row in rows)
    report = Report(type(model).__name__, unit="reply")
    if not {"prediction", "candidate", "output"} & set(used):
        raise InputError(f"No reply of {report.name} has an answer, a candidate or an output.")
    table = Table(used, whole, report, decimal_mark=".")
    imported = predictions.mark(table, key, only_listed=True, rule=rule)
    predictions.keep(imported.run, replace=replace)
    return imported


def ask(model: OutsideModel, prompt: Prompt) -> Reply:
    """A model's reply to a prompt. Raises `InputError` if the model breaks the protocol."""
    reply = model.predict(prompt)
    if not isinstance(reply, Reply):
        raise InputError(
            f"predict must return a Reply, such as Reply(answer=12), not a {type(reply).__name__}."
        )
    if isinstance(reply.candidates, str):
        raise InputError("A Reply's candidates must be a list, even if there is only one.")
    if len(reply.scores) not in (0, len(reply.candidates)):
        raise InputError(f"The reply to {prompt.id!r} needs a score for each candidate, or none.")
    return reply


def _rows_of(id: str, reply: Reply) -> list[dict[str, str]]:
    """A reply as rows of a file, without their empty cells."""
    shared = {canonical(column): value for column, value in reply.columns.items()}
    shared |= {"id": id, "prediction": reply.answer, "confidence": reply.confidence}
    shared["output"] = reply.output or None
    scores: list[float | None] = list(reply.scores)
    if not scores:
        scores = [None for _ in reply.candidates]
    rows = [
        shared | {"rank": rank, "candidate": candidate, "score": score}
        for rank, (candidate, score) in enumerate(zip(reply.candidates, scores, strict=True))
    ]
    return [
        {column: str(value).strip() for column, value in row.items() if value is not None}
        for row in rows or [shared]
    ]
