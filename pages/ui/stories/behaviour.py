"""The Behaviour page's two views: the recorded tests, and the tests of one typed story."""

from collections.abc import Callable, Mapping, Sequence
from html import escape

import pandas as pd
import streamlit as st

from core import model_names
from core.charts import behaviour as charts
from core.charts import palette
from core.stories.behaviour import recordings
from core.stories.behaviour.changes import Change, edits
from core.stories.behaviour.checks import Attempt, BehaviourCheck, CheckOutcome, check_story
from core.stories.datasets import sets
from core.stories.models import catalogue
from core.stories.models.proposals import Model
from core.stories.numbers.notation import percent, readable
from core.stories.scope import outside_scope
from core.stories.wording.figures import value_text

from .. import clicks, controls, datasets, glossary, guessing, navigation, text
from ..address import Changes
from . import drawing, inputs
from .views import BehaviourView

_GROUPS: Mapping[str, tuple[str, Callable[[CheckOutcome], bool]]] = {
    "faults": ("Faults", lambda outcome: outcome.is_fault),
    "expected": ("As expected", lambda outcome: outcome is CheckOutcome.AS_EXPECTED),
    "skipped": ("Does not apply", lambda outcome: outcome is CheckOutcome.NOT_APPLICABLE),
    "all": ("All stories", lambda outcome: True),
}


def recorded(view: BehaviourView, model: str) -> None:
    """The recorded tests of a set: the faults of all models, and one model's stories."""
    found = recordings.recorded()
    if len(found) > 1:
        dataset = controls.select(view, "set", "Stories", list(found), width=300)
    else:
        dataset = view.pick("set", list(found))
    _chart(view, [recordings.load(dataset, name) for name in found[dataset]], model)
    if model not in found[dataset]:
        command = f"showwork evaluate behaviour --model {model} --set {dataset}"
        st.info(f"This model has no saved tests here. Test it on one story, or run `{command}`.")
        return

    recording = recordings.load(dataset, model)
    checks = recording.checks(view.change)
    left, right = st.columns(2)
    with left:
        controls.select(view, "change", "Change", {change: change.label for change in Change})
    with right:
        listed = _group_choice(view, checks)
    tally = recording.sentence(view.change, model_names.title("stories", model))
    st.markdown(f"{view.change.expectation} {text.literal(tally)}", width=820)
    if not listed:
        st.info("No story is in this group.")
        return
    case = view.pick("case", checks, next(iter(listed)))
    _table(view, listed, case)
    st.caption("Click a row to open its story below.")
    st.subheader(text.literal(f"Story {case}"), anchor=False)
    _pair(checks[case], model, recording.manifest.settings["filter"])
    if dataset in sets.SETS:
        datasets.credit_set("stories", dataset)


def _group_choice(
    view: BehaviourView, checks: Mapping[str, BehaviourCheck]
) -> Mapping[str, BehaviourCheck]:
    """The checks to list. A list of faults would say of each story that its answer changes."""
    if guessing.is_on():
        st.caption("With **Guess first** on, all stories are listed, whatever their outcome.")
        return checks
    groups, titles = {}, {}
    for key, (title, belongs) in _GROUPS.items():
        groups[key] = {id: check for id, check in checks.items() if belongs(check.outcome)}
        titles[key] = f"{title} ({len(groups[key])})"
    usual = "faults" if groups["faults"] else "all"
    return groups[controls.select(view, "show", "Show", titles, usual)]


def typed(view: BehaviourView, model: str) -> None:
    """One story and its five changes, each with the model's answer."""
    left, right = st.columns([3, 2], gap="large")
    opening = recordings.load("examples", catalogue.DEFAULT).showcase()[0].before.text
    with left:
        story = inputs.story_box(view, "story", opening)
        controls.button(view, "Test it", type="primary", icon=":material/science:")
    with right:
        inputs.example_picker(view, "story")
    checks = recordings.recorded_checks(story, model)
    if not checks:
        catalogue.profile(model).mask(story)  # an unreadable story is refused before a model loads
        checks = _checks(story, catalogue.STORE.identity(model), inputs.model(view, model))
    reason = outside_scope(checks[0].before.story)
    if reason:
        st.warning(
            f"**The solver cannot answer this.** {text.literal(reason)} The tests only show "
            "whether its guess changes.",
            icon=":material/block:",
        )
    hidden = guessing.hides(
        (story, model), "What is the answer, and which changes will confuse the model?"
    )
    if not hidden:
        st.subheader("As typed", anchor=False)
        _answer(checks[0].before)
    for check in checks:
        with st.container(border=True):
            verdict = "" if hidden and check.after else _badge(check.outcome)
            st.markdown(f"**{check.change.label}** &nbsp; {verdict}")
            if check.after is None:
                st.caption(f"This story is not changed, because {check.reason}.")
                continue
            _story(check.after, check.before)
            if not hidden:
                _answer(check.after)
                st.caption(_expectation(check))


@st.cache_resource(max_entries=24, show_spinner="Solving the story and its changes")
def _checks(story: str, model_key: str, _model: Model) -> Sequence[BehaviourCheck]:
    return check_story(story, _model)


def _chart(view: BehaviourView, recorded: Sequence[recordings.Recording], model: str) -> None:
    def changes(point: Mapping[str, str]) -> Changes:
        bar = {"change": point["change"], "solver_model": point["model"]}
        return {**bar, "show": None, "case": None}

    clicks.chart(view, charts.faults(recorded, view.change, model), changes, key="faults")
    glossary.caption(
        "A *fault* is a story in which the answer did not behave as it should, so a shorter bar is "
        "better. A thin line is a 95% [[confidence interval]]. Click a bar to see its stories."
    )


def _table(view: BehaviourView, listed: Mapping[str, BehaviourCheck], opened: str) -> None:
    rows = [
        {
            "id": id,
            "before": readable(check.before.answer),
            "after": readable(check.after.answer) if check.after else "",
            "outcome": check.outcome.value if check.after else check.reason,
            "text": (check.after or check.before).text,
        }
        for id, check in listed.items()
    ]
    told = () if guessing.is_on() else ("before", "after", "outcome")
    columns = {"id": ("ID", None), **{name: (name.title(), None) for name in told}}
    clicks.cases(view, pd.DataFrame(rows), {**columns, "text": ("Story", 700)}, opened)


def _pair(check: BehaviourCheck, model: str, filter: str) -> None:
    columns = st.columns(2, border=True)
    sides = [
        ("As written", check.before, check.after),
        (check.change.label, check.after, check.before),
    ]
    for column, (title, attempt, other) in zip(columns, sides, strict=True):
        with column:
            st.markdown(f"**{title}**")
            if attempt is None:
                st.markdown(f"This change does not apply, because {check.reason}.")
            else:
                _story(attempt, other)
    if guessing.hides((check.before.text, check.change, model), "Will the answer change?"):
        return
    for column, (_, attempt, _) in zip(columns, sides, strict=True):
        with column:
            if attempt is not None:
                _answer(attempt)
                navigation.link(
                    "solver",
                    "Open in the Solver",
                    story=attempt.text,
                    solver_model=model,
                    filter=filter,
                )
    if check.after:
        st.markdown(f"{_badge(check.outcome)} {_expectation(check)}")


def _story(attempt: Attempt, other: Attempt | None) -> None:
    spans = edits(attempt.text, other.text) if other else []
    text.highlight(attempt.text, (text.Span(*span, palette.NEUTRAL) for span in spans), size=1.0)


def _answer(attempt: Attempt) -> None:
    working = "no equation"
    if attempt.equation is not None:
        equation = drawing.equation_html(attempt.equation, attempt.story)
        value = value_text(attempt.story, attempt.equation, attempt.answer)
        sign = "" if value.startswith("≈") else "="
        working = f"{equation} {sign} <b>{escape(value)}</b>"
    notes = [f"confidence {percent(attempt.confidence)}"]
    if attempt.is_right is not None:
        notes.append("✓ right" if attempt.is_right else f"✗ wrong, it is {readable(attempt.truth)}")
    st.html(
        f'<span style="font-size:1.15rem;margin-right:.8em">{working}</span> '
        f'<span style="font-size:.88rem;opacity:.75">{escape(" · ".join(notes))}</span>'
    )


def _badge(outcome: CheckOutcome) -> str:
    colour, icon = ("red", "close") if outcome.is_fault else ("green", "check")
    if outcome is CheckOutcome.NOT_APPLICABLE:
        colour, icon = "gray", "remove"
    return f":{colour}-badge[:material/{icon}: {outcome.capitalize()}]"


def _expectation(check: BehaviourCheck) -> str:
    if check.change is Change.NO_QUESTION:
        return check.change.expectation
    if check.outcome is CheckOutcome.STAYED:
        return "The numbers that matter have changed, so the answer should have too."
    story = (
        check.after.story if check.after and check.change is Change.NUMBERS else check.before.story
    )
    expected = text.literal(value_text(story, check.before.equation, check.expected))
    if check.change is Change.NUMBERS:
        return f"The first equation, on the new numbers, gives {expected}."
    return f"The answer should stay at {expected}."
