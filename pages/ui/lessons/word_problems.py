"""The switches, working and score of each step of the word-problem lesson."""

from collections.abc import Mapping
from dataclasses import replace
from html import escape
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import model_names
from core.charts import palette
from core.charts.losses import learning_curves, loss_curve
from core.lessons import examples
from core.lessons import word_problems as lesson
from core.lessons.records import LessonScore
from core.lessons.story_trials import TRAINING_SIZES, StoryTrial, TieBreak, TrialModel, trials_of
from core.stories import Solution, Story, mask
from core.stories.algebra.parsing import parse
from core.stories.equations import evaluate
from core.stories.filters import Verdict
from core.stories.numbers.notation import percent, readable, written
from core.stories.numbers.reading import read_number

from .. import controls, text
from ..stories.drawing import equation_html, show_masked, show_story
from ..tables import table
from . import drawing
from .views import LessonView

HELD_OUT = "[[Accuracy]] on [[SVAMP]]'s [[held-out|held out]] stories"
TIE_BREAKS = {
    TieBreak.SIMPLEST: "The simplest",
    TieBreak.RANDOM: "A random one",
    TieBreak.ALL: "Keep all",
}
STORY_CHARACTERS = 500
MOST_MATCHES = 8


def ask_for_the_number(view: LessonView, score: DeltaGenerator) -> None:
    """One story with growing numbers, answered directly or through an equation."""
    sizes = {f"{a}-{b}": f"{a} and {b}" for a, b in examples.EGG_NUMBERS}
    with st.container(horizontal=True):
        size = controls.segments(view, "example", "The numbers", sizes)
        asks = {"number": "The number", "equation": "An equation"}
        is_direct = controls.segments(view, "ask", "Ask the model for", asks) == "number"
    reply = lesson.egg_reply(examples.EGG_NUMBERS[list(sizes).index(size)])
    text.show(reply.story.text, size=1.1)
    if is_direct:
        given = reply.number
        st.markdown(f"flan-t5-base writes **{given}**.")
    else:
        given = readable(evaluate(reply.equation, reply.story.numbers))
        filled = written(reply.equation, reply.story.numbers)
        st.markdown(f"flan-t5-small writes its equation, {filled}. Code works it out: **{given}**.")
    _verdict(given == str(reply.answer), str(reply.answer))
    found = [
        LessonScore("Ask flan-t5-base for the number", lesson.direct_accuracy(), is_direct),
        LessonScore(
            "Teach flan-t5-small to write equations",
            lesson.validation_accuracy("small"),
            not is_direct,
        ),
    ]
    about = (
        f"[[Accuracy]] on {found[0].accuracy.total} stories of [[SVAMP]]. This flan-t5-base is the "
        "public model, with no training by us. Later steps teach it to write equations too."
    )
    drawing.scores(score, found, about)


def masking(view: LessonView, score: DeltaGenerator) -> None:
    """What a model reads of a story, with and without masking."""
    typed = _story_box(view, examples.MASKED_STORY)
    is_masked = drawing.switch(view, "masking", "Masking", default=True)
    variants = {"with masking": {"is_masked": True}, "without masking": {"is_masked": False}}
    chosen = "with masking" if is_masked else "without masking"
    about = "You will meet these models soon. Without masking, TF-IDF must write the digits too."
    _trial_scores(score, variants, chosen, about)

    story = mask(typed)
    st.caption("The model reads:")
    if is_masked:
        show_masked(story)
        values = (f"n{k} = {readable(number)}" for k, number in enumerate(story.numbers))
        st.markdown(f"We keep the numbers aside: {', '.join(values)}.")
    else:
        text.show(story.text, size=1.1)
        st.caption("Our T5 cannot write digits. It reads them, and names each by its place.")
    labels = lesson.distinct_labels(StoryTrial(TrialModel.TFIDF, is_masked=is_masked))
    st.markdown(f"Written like this, the training stories have **{labels}** different equations.")


def labels(view: LessonView, score: DeltaGenerator) -> None:
    """The search for the equations that reach an answer."""
    shares = {"some": "At least one match", "one": "Exactly one", "several": "Two or more"}
    found = [LessonScore(label, lesson.label_share(k), k == "some") for k, label in shares.items()]
    about = f"The share of [[SVAMP]]'s {found[0].accuracy.total} training stories."
    drawing.scores(score, found, about)

    typed = _story_box(view, examples.LABELLED_STORY)
    target = controls.text(view, "target", "Its answer", examples.LABELLED_ANSWER, width=160)
    story = mask(typed)
    matches = lesson.matches(story, read_number(target))
    show_story(story)
    if not matches:
        st.info("No equation reaches this answer, so this story would be left out of training.")
        return
    rows = [[equation_html(each), equation_html(each, story)] for each in matches]
    table(["Equation that reaches the answer", "With the numbers"], rows[:MOST_MATCHES])
    if len(rows) > MOST_MATCHES:
        st.caption(f"And {len(rows) - MOST_MATCHES:,} more.")


def spurious(view: LessonView, score: DeltaGenerator) -> None:
    """The tie-break between the labels of one story, and what it does to training."""
    tie_break = controls.segments(view, "tie_break", "Tie-break", TIE_BREAKS)
    story, answer = lesson.shell_story(examples.SHELL_NUMBERS)
    other, other_answer = lesson.shell_story(examples.OTHER_SHELL_NUMBERS)
    show_story(story)
    rows = []
    for label in lesson.shell_labels(tie_break):
        verdict = ("✓ true", palette.RIGHT) if label.is_true else ("✗ spurious", palette.WRONG)
        tested = f"{readable(label.other_value)} {text.mark(*verdict)}"
        rows.append(
            [equation_html(label.equation), "<b>yes</b>" if label.is_kept else "no", tested]
        )
    numbers = ", ".join(map(str, other.numbers))
    table([f"Equation that gives {answer}", "Train on it?", f"With {numbers}"], rows)
    st.caption(f"With the numbers {numbers} in the story, Ana has {other_answer} shells.")
    st.markdown(
        f"This tie-break keeps the true equation for **{lesson.label_share(tie_break).value:.0%}** "
        "of the training stories."
    )
    if tie_break is TieBreak.ALL:
        st.markdown(
            "It keeps every accident too. Training raises the *sum* of their probabilities, so the "
            "model is free to favour the equation that fits other stories as well."
        )
    variants = {label.lower(): {"tie_break": each} for each, label in TIE_BREAKS.items()}
    about = "TF-IDF takes one label for a story, so it cannot keep all."
    _trial_scores(score, variants, TIE_BREAKS[tie_break].lower(), about)


def template(view: LessonView, score: DeltaGenerator) -> None:
    """One template as the answer to every story."""
    templates = lesson.templates()
    names = {each: written(parse(each)) for each in templates}
    chosen = controls.segments(view, "template", "Always answer with", names)
    rows = [
        [equation_html(parse(each)), f"{found.training.right} of {found.training.total}"]
        for each, found in templates.items()
    ]
    table(["Template", "Training stories with this label"], rows)
    found = [LessonScore(names[k], each.tested, k == chosen) for k, each in templates.items()]
    drawing.scores(score, found, f"{HELD_OUT}.")


def tfidf(view: LessonView, score: DeltaGenerator) -> None:
    """The words that vote for and against the winning template."""
    found = [
        LessonScore("The most frequent template", next(iter(lesson.templates().values())).tested),
        LessonScore("TF-IDF", lesson.replayed("tfidf", is_filtered=False)[0], is_chosen=True),
    ]
    drawing.scores(score, found, f"{HELD_OUT}.")

    solution = lesson.tfidf_solution(_story_box(view, examples.COUNTED_STORY), is_filtered=False)
    if not _beam_table(solution, 3, has_verdicts=False):
        return
    winner = solution.beams[0].equation
    votes = list(lesson.term_votes(solution.story, winner).items())
    strongest = {
        "for": [(term, vote) for term, vote in votes[:5] if vote > 0],
        "against": [(term, vote) for term, vote in votes[::-1][:3] if vote < 0],
    }
    for side, colour in (("for", palette.series(0)), ("against", palette.series(1))):
        marks = [text.mark(term, colour, f"{vote:+.2f}") for term, vote in strongest[side]]
        heading = f"The strongest votes {side} {written(winner)}:"
        st.html(f'<div style="line-height:2">{heading} {" ".join(marks) or "none"}</div>')


def the_filter(view: LessonView, score: DeltaGenerator) -> None:
    """TF-IDF's ten equations for a story, with and without the filter."""
    typed = _story_box(view, examples.FILTERED_STORY)
    is_filtered = _filter_switch(view, default=False)
    found = []
    for model in lesson.MODELS[:2]:
        for filters, words in ((False, "without"), (True, "with")):
            accuracy, _ = lesson.replayed(model, is_filtered=filters)
            label = f"{model_names.title('stories', model)}, {words} the filter"
            found.append(LessonScore(label, accuracy, filters == is_filtered))
    drawing.scores(score, found, f"{HELD_OUT}. flan-t5-small is the model of the next step.")

    solution = lesson.tfidf_solution(typed, is_filtered=is_filtered)
    if _beam_table(solution, max(5, (solution.rank or 0) + 1), has_verdicts=is_filtered):
        st.markdown(f"TF-IDF answers **{text.literal(readable(solution.answer))}**.")


def fine_tuning(view: LessonView, score: DeltaGenerator) -> None:
    """The recorded equations of TF-IDF and of two fine-tuned models, for one story."""
    story, answer = _recorded_story(view)
    model = controls.model_segments(view, "model", "stories", lesson.MODELS, "small")
    solution = lesson.example_solution(story.text, model)
    show_story(story)
    _beam_table(solution, max(3, (solution.rank or 0) + 1))
    _verdict(readable(solution.answer) == answer, answer)
    found = [
        LessonScore(model_names.title("stories", each), lesson.replayed(each)[0], each == model)
        for each in lesson.MODELS
    ]
    about = f"{HELD_OUT}, with the filter. flan-t5-base is larger, and had more training stories."
    drawing.scores(score, found, about)
    score.markdown("**The loss of flan-t5-small in training**")
    score.vega_lite_chart(loss_curve(lesson.training_losses("small")), width="stretch")


def more_data(view: LessonView, score: DeltaGenerator) -> None:
    """A learning curve."""
    size = drawing.size_choice(view, "Training stories", TRAINING_SIZES)
    trial = StoryTrial(TrialModel.TFIDF, stories=size)
    st.markdown(
        f"These {size:,} stories have **{lesson.distinct_labels(trial)}** different templates. "
        "TF-IDF can never propose any other. T5 can, because it writes symbol by symbol."
    )
    curves = {_name(model): lesson.learning_curve(model) for model in TrialModel}
    st.vega_lite_chart(learning_curves(curves, size), width="stretch")
    variants = {f"{each:,} stories": {"stories": each} for each in TRAINING_SIZES}
    _trial_scores(score, variants, f"{size:,} stories", "Each model is trained anew.")


def beams(view: LessonView, score: DeltaGenerator) -> None:
    """The first few recorded beams of flan-t5-small."""
    story, answer = _recorded_story(view, "sharing-07")
    width = controls.slider(view, "beams", "Beams", range(1, lesson.BEAMS + 1))
    is_filtered = _filter_switch(view, default=True)
    solution = lesson.example_solution(story.text, "small", is_filtered=is_filtered)
    solution = replace(solution, beams=solution.beams[:width])
    show_story(story)
    _beam_table(solution, width, has_verdicts=is_filtered)
    _verdict(readable(solution.answer) == answer, answer)
    first, _ = lesson.replayed("small", is_filtered=is_filtered, beams=1)
    accuracy, reachable = lesson.replayed("small", is_filtered=is_filtered, beams=width)
    found = [
        LessonScore("The first beam alone", first),
        LessonScore(f"With {text.counted(width, 'beam')}", accuracy, is_chosen=True),
        LessonScore("If we could always pick the right beam", reachable),
    ]
    about = f"{HELD_OUT}, of flan-t5-small. We take the first beams of a search with ten."
    drawing.scores(score, found, about)


def summary(view: LessonView, score: DeltaGenerator) -> None:
    """All the methods in one chart."""
    is_filtered = _filter_switch(view, default=True)
    is_harder = controls.toggle(view, "harder", "The harder test: no SVAMP story in training")
    st.markdown(
        "| Step | What it gave us |\n|---|---|\n"
        "| Write an equation | Exact arithmetic |\n"
        "| Mask the numbers | One example teaches many stories |\n"
        "| Search for labels | Training without anyone writing equations |\n"
        "| Fine-tune | A model that understands English |\n"
        "| Beams and the filter | A second chance after a mistake |"
    )
    found, about = lesson.ladder(is_filtered=is_filtered), f"{HELD_OUT}."
    if is_harder:
        accuracy, _ = lesson.replayed("base-standard", is_filtered=is_filtered, dataset="svamp-all")
        found = [replace(each, is_chosen=False) for each in found]
        found.append(LessonScore(model_names.title("stories", "base-standard"), accuracy, True))
        about += f" The last bar is on all its {accuracy.total:,} stories."
    drawing.scores(score, found, about)


STEPS = {
    "number": ask_for_the_number,
    "masking": masking,
    "labels": labels,
    "spurious": spurious,
    "template": template,
    "tfidf": tfidf,
    "filter": the_filter,
    "t5": fine_tuning,
    "data": more_data,
    "beams": beams,
    "summary": summary,
}


def _story_box(view: LessonView, default: str) -> str:
    typed = controls.text(view, "text", "Story", default, limit=STORY_CHARACTERS, height=80)
    controls.button(view, "Use this story")
    return typed


def _recorded_story(view: LessonView, default: str | None = None) -> tuple[Story, str]:
    """The choice of an example. Returns it with its answer."""
    problems = lesson.recorded_stories()
    titles = {name: text.shorten(problem.text, 70) for name, problem in problems.items()}
    problem = problems[controls.select(view, "example", "Story", titles, default)]
    return mask(problem.text), readable(problem.answer)


def _filter_switch(view: LessonView, *, default: bool) -> bool:
    return drawing.switch(
        view, "filter", "Filter: keep only whole numbers above zero", default=default
    )


def _beam_table(solution: Solution, count: int, *, has_verdicts: bool = True) -> bool:
    """The first `count` equations of a solution. Returns whether it has any."""
    rows = []
    for rank, beam in enumerate(solution.beams[:count]):
        verdict = "passes" if beam.verdict is Verdict.KEPT else f"dropped: {beam.verdict}"
        if rank == solution.rank:
            verdict = "<b>chosen</b>"
        elif not has_verdicts:
            verdict = ""
        filled = equation_html(beam.equation, solution.story)
        rows.append([escape(percent(beam.probability)), filled, readable(beam.value), verdict])
    if rows:
        table(["Probability", "Equation", "Value", ""], rows)
        if has_verdicts and solution.chosen and solution.chosen.verdict is not Verdict.KEPT:
            st.caption("No equation passes the filter, so the likeliest one is chosen anyway.")
    else:
        st.info("The model has no template for this story. Give it two or three numbers.")
    return bool(rows)


def _verdict(is_right: bool, answer: str) -> None:
    drawing.verdict(is_right, f"The answer is {answer}.")


def _name(model: TrialModel) -> str:
    return model_names.title("stories", "tfidf" if model is TrialModel.TFIDF else "small")


def _trial_scores(
    score: DeltaGenerator, variants: Mapping[str, Mapping[str, Any]], chosen: str, about: str
) -> None:
    """Each model's score in each variant of the recipe. `variants` has their changes, by label."""
    found, epochs = [], None
    for model in TrialModel:
        for label, changes in variants.items():
            trial = StoryTrial(model, **changes)
            if lesson.is_recorded(trial):
                accuracy = lesson.trial_accuracy(trial)
                found.append(LessonScore(f"{_name(model)}: {label}", accuracy, label == chosen))
                if model is TrialModel.T5:
                    epochs = lesson.trial_epochs(trial)
            elif label == chosen and trial in trials_of(model):
                about += f" We have no score for {_name(model)} with this choice."
    if epochs:
        about += (
            f" Each T5 here was trained once, for only {epochs} [[epochs|epoch]], so it scores "
            "less than the finished flan-t5-small."
        )
    drawing.scores(score, found, f"{HELD_OUT}, with the [[filter]]. {about}")
