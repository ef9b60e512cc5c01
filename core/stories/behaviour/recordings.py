"""The checks of a whole set of stories: made by `evaluate behaviour`, stored, and counted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import pandas as pd

from ...errors import InputError
from ...progress import Progress, silent
from ...scores import Accuracy
from ...serving import memory
from ...storage import store
from ..algebra.parsing import parse
from ..datasets import sets
from ..models import catalogue
from .changes import Change
from .checks import Attempt, BehaviourCheck, check_story

_ORIGINAL = "original"
_COLUMNS = ("id", "change", "reason", "text", "equation", "answer", "confidence", "truth")


@dataclass(frozen=True)
class Tally:
    """One change over a set. Stories that it does not apply to are in no count but their own."""

    faults: Accuracy  # `right` counts the faults
    not_applicable: int
    broke: int
    mended: int


@dataclass(frozen=True)
class Recording:
    """The behaviour tests of one model on one set."""

    dataset: str
    model: str
    manifest: store.Manifest
    stories: Mapping[str, Sequence[BehaviourCheck]]
    """By each story's id, a check for every change, in the order of `Change`."""

    def checks(self, change: Change) -> dict[str, BehaviourCheck]:
        """The check of one change, for each story by its id."""
        place = list(Change).index(change)
        return {id: checks[place] for id, checks in self.stories.items()}

    def showcase(self) -> Sequence[BehaviourCheck]:
        """A story that every change applies to, solved at first and then upset the most."""
        return max(
            self.stories.values(),
            key=lambda checks: (
                all(check.after for check in checks),
                any(check.broke for check in checks),
                sum(check.outcome.is_fault for check in checks),
            ),
        )

    def tally(self, change: Change) -> Tally:
        """The counts of one change."""
        made = [check for check in self.checks(change).values() if check.after]
        return Tally(
            Accuracy.of(check.outcome.is_fault for check in made),
            len(self.stories) - len(made),
            sum(check.broke for check in made),
            sum(check.mended for check in made),
        )

    def summary(self) -> str:
        """The counts of every change, as a table of plain text."""
        lines = [
            f"{self.model} on {self.dataset}",
            f"  {'':32}{'share of faults':30}{'broke':>6}{'mended':>8}{'does not apply':>16}",
        ]
        for change in Change:
            tally = self.tally(change)
            broke, mended = (
                ("", "") if change is Change.NO_QUESTION else (tally.broke, tally.mended)
            )
            counts = f"{broke:>6}{mended:>8}{tally.not_applicable:>16}"
            lines.append(f"  {change.label:32}{tally.faults!s:30}{counts}")
        return "\n".join(lines)

    def sentence(self, change: Change, model_title: str | None = None) -> str:
        """The tally in plain words. The model goes by its key, unless a title is given."""
        tally = self.tally(change)
        fault = {Change.NUMBERS: "did not follow", Change.NO_QUESTION: "survived"}
        said = (
            f"With {model_title or self.model}, the answer {fault.get(change, 'changed')} in "
            f"{tally.faults.right} of {tally.faults.total} stories."
        )
        if tally.broke or tally.mended:
            said += f" From right to wrong: {tally.broke}. From wrong to right: {tally.mended}."
        if tally.not_applicable:
            said += f" Not counted, since the change does not apply: {tally.not_applicable}."
        return said


def record(name: str, dataset: str, progress: Progress = silent) -> Recording:
    """Test the model `name` on every story of a set. The recording is returned, and not stored."""
    problems, filter = sets.problems(dataset), sets.usual_filter(dataset).value
    model = catalogue.load_model(name, progress)
    stories, unread = {}, {}
    for done, problem in enumerate(problems, 1):
        try:
            stories[problem.id] = check_story(
                problem.text, model, filter, answer=problem.answer, equation=problem.equation
            )
        except InputError as error:
            unread[problem.id] = str(error)
        progress(f"Testing {name} on {dataset}", done, len(problems))
    manifest = store.Manifest(
        f"evaluate behaviour --model {name} --set {dataset}",
        {
            "filter": filter,
            "unread": unread,
            "for_syllabus": model.profile.language.covers_syllabus,
        },
        data={
            "model": catalogue.STORE.artefact(name).fingerprint,
            dataset: store.fingerprint(problem.text for problem in problems),
        },
    )
    return Recording(dataset, name, manifest, stories)


def artefact_name(dataset: str, model: str) -> str:
    """A recording's full name in the store."""
    return f"behaviour/{dataset}/{model}"


def save(recording: Recording, *, ship: bool = False) -> Path:
    """Store a recording, and return its folder.

    Without `ship`, one with the name of a shipped or imported recording is kept as `MODEL.local`.
    """

    def row(attempt: Attempt | None) -> tuple[object, ...]:
        if attempt is None:
            return "", "", "", 0.0, ""
        equation, answer, truth = (
            "" if part is None else str(part)
            for part in (attempt.equation, attempt.answer, attempt.truth)
        )
        return attempt.text, equation, answer, attempt.confidence, truth

    rows = []
    for story, checks in recording.stories.items():
        rows.append((story, _ORIGINAL, "", *row(checks[0].before)))
        rows += [(story, check.change.value, check.reason, *row(check.after)) for check in checks]
    name = artefact_name(recording.dataset, recording.model)
    earlier = store.describe_if_readable(name)
    hides_an_import = earlier and earlier.is_imported and not recording.manifest.is_imported
    if not ship and (hides_an_import or (store.SHIPPED / name / store.MANIFEST).is_file()):
        name += ".local"
    table = store.pack_table(pd.DataFrame(rows, columns=_COLUMNS))
    return store.save(name, recording.manifest, {"checks.parquet": table}, ship=ship)


def recorded() -> dict[str, list[str]]:
    """The models that have a recording, by set. The examples and the shipped models come first."""
    stored = {tuple(name.split("/")[1:]) for name in store.names("behaviour")}
    found: dict[str, list[str]] = {"examples": []}
    for dataset, model in sorted(stored):
        if not model.endswith(".local"):
            found.setdefault(dataset, []).append(model)
    return {
        dataset: sorted(names, key=lambda name: name not in catalogue.SHIPPED)
        for dataset, names in found.items()
    }


def recorded_checks(text: str, model: str) -> Sequence[BehaviourCheck] | None:
    """The checks of a built-in example under a shipped model, which need no model loaded."""
    if model not in catalogue.SHIPPED:
        return None
    stories = load("examples", model).stories.values()
    return next((checks for checks in stories if checks[0].before.text == text), None)


def load(dataset: str, model: str) -> Recording:
    """A stored recording. It is read once and then shared, so never change it."""
    key = store.identity(artefact_name(dataset, model))
    return memory.keep(key, lambda: _read(dataset, model), megabytes=2)


def _read(dataset: str, model: str) -> Recording:
    command = f"evaluate behaviour --model {model} --set {dataset}"
    artefact = store.load(artefact_name(dataset, model), rebuild=command)
    for_syllabus = artefact.manifest.settings.get("for_syllabus", False)
    originals: dict[str, Attempt] = {}
    stories: dict[str, list[BehaviourCheck]] = {}
    for row in artefact.table("checks.parquet").to_dict("records"):
        answer, truth = (Fraction(row[part]) if row[part] else None for part in ("answer", "truth"))
        equation = parse(row["equation"]) if row["equation"] else None
        attempt = Attempt(row["text"], equation, answer, row["confidence"], truth, for_syllabus)
        if row["change"] == _ORIGINAL:
            originals[row["id"]] = attempt
            continue
        after = None if row["reason"] else attempt
        check = BehaviourCheck(Change(row["change"]), originals[row["id"]], after, row["reason"])
        stories.setdefault(row["id"], []).append(check)
    return Recording(dataset, model, artefact.manifest, stories)
