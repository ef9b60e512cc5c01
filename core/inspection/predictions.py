"""Making a run from an outside model's predictions, which are marked against the set's answers.

A case with no usable prediction counts as wrong, so that leaving out hard cases gains nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from .. import subjects
from ..data.exports import to_csv
from ..data.files import Source
from ..data.headers import canonical
from ..data.tables import Table
from ..errors import InputError
from ..progress import Progress, silent
from ..scores import Accuracy
from ..storage import store
from ..storage.names import ArtefactGroup
from ..storage.runs import Run, save_run
from .catalogue import RunKey
from .catalogue import is_imported as is_imported
from .columns import slice_columns
from .marking import AnswerKey
from .outside import other_sets
from .outside.building import RunBuilder
from .outside.entries import FileEntries, Trouble, TroubleReport
from .outside.examining import SLICE_PREFIX
from .outside.layout import read_predictions as read_predictions
from .outside.lists import one_row_each
from .outside.readers import CandidateReader
from .settings import DecisionRule, read_rule


@dataclass(frozen=True)
class ImportedRun:
    """A run that was made from predictions, and the report on them."""

    run: Run
    messages: tuple[str, ...]  # all that was missing, unknown, repeated or unreadable

    @property
    def accuracy(self) -> Accuracy:
        """The share of the cases that the model gets right."""
        return self.run.accuracy


def template(subject: str, dataset: str) -> str:
    """CSV with each case's id and question, and two columns to fill in."""
    key = subjects.get(subject).answer_key(dataset)
    rows = ((id, "", "", *question) for id, question in key.questions.items())
    return to_csv(("id", "prediction", "confidence", *key.header), rows)


def import_run(
    subject: str,
    dataset: str,
    file: Source,
    name: str,
    *,
    rule: Mapping[str, str] | None = None,
    columns: Mapping[str, str] | None = None,
    only_listed: bool = False,
    replace: bool = False,
    progress: Progress = silent,
) -> ImportedRun:
    """Read a file of predictions on a set, and keep it as the run `name`.

    `columns` gives the file's own heading for a column, as in `{"equation": "pred"}`. `rule` and
    `only_listed` are as in `mark`. Without `replace`, a name that is taken is refused.
    """
    key = RunKey(subject, dataset, name)
    check_name(key, replace=replace)
    table = read_predictions(file, columns)
    imported = mark(table, key, only_listed=only_listed, rule=rule, progress=progress)
    keep(imported.run, replace=replace)
    return imported


def check_name(key: RunKey, *, replace: bool = False) -> None:
    """Refuse a name for an outside run that is unsafe, a model's, or taken without `replace`."""
    subject = subjects.get(key.subject)
    runs = ArtefactGroup(f"runs/{key.subject}/{key.dataset}")
    runs.check_name(key.model)
    if key.model in (*subject.models.names(), *subject.first_models):
        raise InputError(f"{key.model!r} is the name of a model here. Call the run something else.")
    if runs.exists(key.model) and not replace:
        raise InputError(
            f"You have a run {key.model!r} on {key.dataset!r} already. Choose another name, or "
            "add --replace."
        )


def keep(run: Run, *, replace: bool = False) -> None:
    """Store an outside run, where the pages and the commands find it."""
    check_name(RunKey(run.subject, run.dataset, run.model), replace=replace)
    save_run(run)


def read_import_rule(reader: CandidateReader | None, written: Mapping[str, str]) -> DecisionRule:
    """The settings of an import. Raises `InputError` for one that the subject does not have."""
    return read_rule(reader.settings if reader else (), written)


def mark(
    table: Table,
    key: RunKey,
    *,
    only_listed: bool = False,
    rule: Mapping[str, str] | None = None,
    progress: Progress = silent,
) -> ImportedRun:
    """Make a run of a table of predictions, without storing it.

    With `only_listed`, cases that the table lacks are left out, and not counted wrong. `rule` has
    values for the settings of the subject's `CandidateReader`; the table's first row may too.
    """
    subject = subjects.get(key.subject)
    answer_key, reader = subject.answer_key(key.dataset), subject.candidate_reader(key.dataset)
    if not answer_key.questions:
        raise InputError(f"The set {key.dataset!r} has no answers to mark predictions against.")
    if reader:
        table = one_row_each(table)
    report = TroubleReport(table.report.unit, subject.prediction_format)
    in_table = _settings_in(table, reader)
    in_force = read_import_rule(reader, in_table | dict(rule or {}))
    entries = FileEntries(table, answer_key, reader, in_force, report)
    if not entries.places.keys() & answer_key.questions.keys():
        raise InputError(
            f"No id in {table.report.name} is in the set {key.dataset!r}: it has "
            f"{table.rows[0]['id'][:40]!r}, and the set's ids are like "
            f"{next(iter(answer_key.questions))!r}. Start from the template."
        )
    builder = RunBuilder(entries, reader, in_force)
    for done, id in enumerate(answer_key.questions, start=1):
        if id not in entries.places:
            report.add(Trouble.LEFT_OUT if only_listed else Trouble.MISSING, id)
        if id in entries.places or not only_listed:
            builder.add(entries.entry(id), report)
        progress("Marking", done, len(answer_key.questions))
    builder.check_usable(table.report.name, subject.prediction_format)

    items = builder.item_table(report)
    others = [name for name in _other_columns(table, entries, answer_key) if name not in in_table]
    if reader and entries.columns.candidate:
        others = [name for name in others if not reader.reads_column(name)]
    slices, unused = slice_columns({name: builder.column(name) for name in others})
    items = items.assign(**{SLICE_PREFIX + name: values for name, values in slices.items()})
    messages = other_sets.warnings(table, key.subject, key.dataset, answer_key)
    messages += [*table.report.messages(), *report.messages(), *builder.remarks(), *unused]
    settings = {
        "imported": table.report.name,
        "messages": messages,
        "rule": builder.rule,
        "candidates": len(builder.candidates),
    }
    scores = {"accuracy": str(Accuracy.of(items["correct"]))}
    manifest = store.Manifest("run import", settings, scores=scores)
    run = Run(key.subject, key.dataset, key.model, manifest, items, builder.candidate_table())
    return ImportedRun(run, tuple(messages))


def _settings_in(table: Table, reader: CandidateReader | None) -> dict[str, str]:
    """The settings that the table gives, each in a column of its name with only one value."""
    found = {}
    for setting in reader.settings if reader else ():
        values = set(table.column(setting.key)) - {""} if setting.key in table.columns else set()
        if len(values) == 1 and values <= setting.choices.keys():
            found[setting.key] = values.pop()
    return found


def _other_columns(table: Table, entries: FileEntries, answer_key: AnswerKey) -> list[str]:
    """The columns that are neither the model's words nor a copy of the set's."""
    of_the_set = set(map(canonical, answer_key.header))
    return [name for name in entries.columns.others(table) if name not in of_the_set]
