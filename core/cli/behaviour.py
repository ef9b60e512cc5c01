"""Commands for the behaviour tests of word problems."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .shared import emit, emit_json, json_option, note, out_option, progress_bars, ship_option
from .stories import model_option

if TYPE_CHECKING:
    from ..stories.behaviour.checks import Attempt, BehaviourCheck
    from ..stories.behaviour.recordings import Recording


@click.command()
@click.argument("text", required=False)
@model_option
@json_option
@out_option
def behaviour(text: str | None, model: str, as_json: bool, out: Path | None) -> None:
    """Change a word problem in five ways, and show what each does to the answer.

    Without TEXT, print the recorded counts for the built-in examples.
    """
    from ..stories import load_model, mask
    from ..stories.behaviour import recordings
    from ..stories.behaviour.checks import check_story

    if text is None:
        recording = recordings.load("examples", model)
        if as_json:
            emit_json(_counts_json(recording), out)
        else:
            emit(recording.summary(), out)
        return
    mask(text)  # a story that cannot be read is refused before a model is loaded
    with progress_bars() as progress:
        checks = check_story(text, load_model(model, progress))
    if as_json:
        original = _attempt_json(checks[0].before)
        emit_json({"model": model, **original, "changes": list(map(_check_json, checks))}, out)
    else:
        emit("\n\n".join([f"As typed: {_sum(checks[0].before)}", *map(_report, checks)]), out)


@click.command("behaviour")
@model_option
@click.option("--set", "dataset", default="examples", show_default=True, help="A set of stories.")
@ship_option
def evaluate_behaviour(model: str, dataset: str, ship: bool) -> None:
    """Put every word problem of a set through the behaviour tests, and record the results."""
    from ..stories.behaviour import recordings

    if ship and dataset != "examples":
        raise click.UsageError("A recording holds its stories' text, so only examples is shipped.")
    with progress_bars() as progress:
        recording = recordings.record(model, dataset, progress)
    for story, why in recording.manifest.settings["unread"].items():
        note(f"{story} is left out: {why}")
    note(f"Recorded in {recordings.save(recording, ship=ship)}")
    emit(recording.summary())


def _sum(attempt: "Attempt") -> str:
    from ..stories.numbers.notation import percent, readable, written

    if attempt.equation is None:
        return "no answer"
    equation = written(attempt.equation, attempt.story.numbers)
    return f"{equation} = {readable(attempt.answer)}  (confidence {percent(attempt.confidence)})"


def _report(check: "BehaviourCheck") -> str:
    if check.after is None:
        return f"{check.change.label}: does not apply, since {check.reason}"
    return f"{check.change.label}: {check.outcome}\n  {check.after.text}\n  {_sum(check.after)}"


def _attempt_json(attempt: "Attempt") -> dict[str, Any]:
    from ..stories.numbers.notation import json_number

    return {
        "text": attempt.text,
        "equation": str(attempt.equation) if attempt.equation else None,
        "answer": json_number(attempt.answer),
        "confidence": attempt.confidence,
    }


def _check_json(check: "BehaviourCheck") -> dict[str, Any]:
    from ..stories.numbers.notation import json_number

    head = {"change": check.change.value, "outcome": check.outcome.value}
    if check.after is None:
        return head | {"reason": check.reason}
    return head | _attempt_json(check.after) | {"expected": json_number(check.expected)}


def _counts_json(recording: "Recording") -> dict[str, Any]:
    from ..stories.behaviour.changes import Change

    tallies = {change: recording.tally(change) for change in Change}
    changes = [
        {
            "change": change.value,
            "tested": tally.faults.total,
            "faults": tally.faults.right,
            "broke": tally.broke,
            "mended": tally.mended,
            "not_applicable": tally.not_applicable,
        }
        for change, tally in tallies.items()
    ]
    return {"model": recording.model, "set": recording.dataset, "changes": changes}


COMMANDS = [behaviour]
EVALUATE = [evaluate_behaviour]
