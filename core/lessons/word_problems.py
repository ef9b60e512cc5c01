"""What the steps of the word-problem lesson work out."""

import random
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from .. import model_names
from ..errors import InputError
from ..scores import Accuracy
from ..serving import memory
from ..storage import runs, store
from ..stories.algebra.equivalence import identity
from ..stories.algebra.parsing import parse
from ..stories.datasets import public
from ..stories.diagnosis.rules import StoryReplay
from ..stories.equations import Equation, compute, evaluate
from ..stories.filters import Filter
from ..stories.labels import matching_equations
from ..stories.masking import Story, mask
from ..stories.models import catalogue
from ..stories.models.recorded import recorded_solution
from ..stories.models.tfidf import TfidfModel, terms
from ..stories.solution import Solution
from ..stories.solver import solve
from . import examples
from .records import LessonScore, record, record_name, recorded_run
from .story_trials import TRAINING_SIZES, StoryTrial, TieBreak, TrialModel

HELD_OUT = "svamp-held-out"
MODELS = ("tfidf", "small", "base")
BEAMS = 10
MOST_LABELLED_NUMBERS = 5  # the search grows with the cube of this


@dataclass(frozen=True)
class EggReply:
    """What two models make of the egg story with one pair of numbers."""

    story: Story
    answer: Fraction
    number: str  # flan-t5-base's, when it is asked for the number
    equation: Equation  # the fine-tuned flan-t5-small's


@dataclass(frozen=True)
class ShellLabel:
    """An equation that reaches the shell story's answer."""

    equation: Equation
    other_value: Fraction | None  # with other numbers in the story
    is_true: bool
    is_kept: bool  # by the tie-break


@dataclass(frozen=True)
class TemplateScore:
    """How often one template is a training label, and how often it solves a held-out story."""

    training: Accuracy
    tested: Accuracy


def egg_reply(numbers: tuple[int, int]) -> EggReply:
    """The recorded replies to the egg story, for one of `examples.EGG_NUMBERS`."""
    reply = record("direct").json("results.json")["replies"][examples.EGG_NUMBERS.index(numbers)]
    story = mask(examples.EGG_STORY.format(*numbers))
    answer = Fraction(numbers[0] - numbers[1])
    return EggReply(story, answer, reply["number"], parse(reply["equation"]))


def direct_accuracy() -> Accuracy:
    """Of flan-t5-base when it is asked for the number, on the validation stories."""
    return Accuracy(*record("direct").json("results.json")["accuracy"])


def validation_accuracy(model: str) -> Accuracy:
    """A model's accuracy on the validation stories, which come first among those held out."""
    items = recorded_run("stories", HELD_OUT, model).items
    return Accuracy.of(items["correct"].head(direct_accuracy().total))


def trial_accuracy(trial: StoryTrial) -> Accuracy:
    """A trial's accuracy on the held-out stories, with the filter."""
    return Accuracy(*record(trial.name).json("results.json")["accuracy"])


def is_recorded(trial: StoryTrial) -> bool:
    """Whether a trial has been run."""
    return store.exists(record_name(trial.name))


def learning_curve(model: TrialModel) -> dict[int, float]:
    """A model's accuracy by the number of its training stories."""
    trials = [StoryTrial(model, stories=size) for size in TRAINING_SIZES]
    return {trial.stories: trial_accuracy(trial).value for trial in trials if is_recorded(trial)}


def distinct_labels(trial: StoryTrial) -> int:
    """How many different equations a trial's model had to learn."""
    return int(record(trial.name).json("results.json")["labels"])


def trial_epochs(trial: StoryTrial) -> int:
    """For how many epochs a T5 trial was trained."""
    return int(record(trial.name).manifest.settings["recipe"]["epochs"])


def label_share(name: str) -> Accuracy:
    """A share of the training stories.

    `name` is "some", "one" or "several", for those with so many matching equations. For a
    tie-break's name, it is those whose true equation the tie-break keeps.
    """
    return Accuracy(*record("labels").json("results.json")[name])


def matches(story: Story, answer: Fraction) -> list[Equation]:
    """The equations that the recipe's search finds for an answer, the simplest first."""
    if len(story.numbers) > MOST_LABELLED_NUMBERS:
        raise InputError(
            f"This step takes stories with up to {MOST_LABELLED_NUMBERS} numbers, and this one has "
            f"{len(story.numbers)}. The Weak labels page takes more."
        )
    return matching_equations(story, answer, wide=False)


def shell_story(numbers: tuple[int, ...]) -> tuple[Story, Fraction]:
    """The shell story with these numbers, and its answer."""
    story = mask(examples.SHELL_STORY.format(*numbers))
    return story, compute(parse(examples.SHELL_EQUATION), story.numbers)


def shell_labels(tie_break: TieBreak) -> list[ShellLabel]:
    """Every equation that reaches the shell story's answer, put to the test of other numbers."""
    found = matches(*shell_story(examples.SHELL_NUMBERS))
    other, _ = shell_story(examples.OTHER_SHELL_NUMBERS)
    kept, true = tie_break.choose(found, random.Random(0)), identity(parse(examples.SHELL_EQUATION))
    return [
        ShellLabel(each, evaluate(each, other.numbers), identity(each) == true, each in kept)
        for each in found
    ]


def templates() -> dict[str, TemplateScore]:
    """The most frequent labels of the training stories, the commonest first."""
    return {
        template: TemplateScore(Accuracy(*found["training"]), Accuracy(*found["tested"]))
        for template, found in record("templates").json("results.json").items()
    }


def tfidf_solution(text: str, *, is_filtered: bool) -> Solution:
    """What the TF-IDF model makes of a story."""
    return solve(text, "tfidf", _filter(is_filtered))


def term_votes(story: Story, template: Equation) -> dict[str, float]:
    """What each known word and word pair of a story adds to a template's score, the most first."""
    model = catalogue.load_model("tfidf")
    assert isinstance(model, TfidfModel)
    counts = Counter(term for term in terms(story) if term in model.vocabulary)
    rows = [model.vocabulary[term] for term in counts]
    vector = np.array(list(counts.values())) * model.idf[rows]
    weights = model.weights[rows, model.templates.index(template)]
    votes = vector / (np.linalg.norm(vector) or 1) * weights
    return dict(sorted(zip(counts, votes.tolist(), strict=True), key=lambda vote: -vote[1]))


def recorded_stories() -> dict[str, public.Problem]:
    """The built-in examples that the lesson offers, by their ids."""
    by_id = {problem.id: problem for problem in public.examples()}
    return {name: by_id[name] for name in examples.RECORDED_STORIES}


def example_solution(text: str, model: str, *, is_filtered: bool = True) -> Solution:
    """A shipped model's recorded solution of one of the `recorded_stories`."""
    solution = recorded_solution(mask(text), model, _filter(is_filtered))
    assert solution is not None
    return solution


def training_losses(model: str) -> list[tuple[int, float]]:
    """(step, loss) of a shipped T5's last stage of training: the mean loss of each epoch."""
    artefact = catalogue.STORE.artefact(model)
    epochs = catalogue.last_recipe(artefact.manifest.settings).epochs
    by_epoch = np.array_split(artefact.json("losses.json")[-1], epochs)
    steps = np.cumsum([len(losses) for losses in by_epoch]).tolist()
    return [
        (step, round(float(losses.mean()), 2)) for step, losses in zip(steps, by_epoch, strict=True)
    ]


def replayed(
    model: str, *, is_filtered: bool = True, beams: int = BEAMS, dataset: str = HELD_OUT
) -> tuple[Accuracy, Accuracy]:
    """A model's accuracy from its first `beams` beams, and how often one of those is right."""
    run = recorded_run("stories", dataset, model)
    key = "lessons", "replay", store.identity(runs.run_name("stories", dataset, model))
    replay = memory.keep(key, lambda: StoryReplay(run, [None] * len(run.items)), megabytes=1)
    judgement = replay.judge({"filter": _filter(is_filtered).value, "beams": str(beams)})
    return judgement.scores(np.ones(len(run.items), bool))


def by_operands(model: str, operands: int) -> Accuracy:
    """A model's accuracy on the held-out stories whose equation uses so many numbers."""
    items = recorded_run("stories", HELD_OUT, model).items
    return Accuracy.of(items["correct"][items["operands"] == operands])


def ladder(*, is_filtered: bool) -> list[LessonScore]:
    """Every method of the lesson, from the first baseline to the final score."""
    commonest = next(iter(templates().values()))
    scores = [
        LessonScore("Ask for the number (validation stories only)", direct_accuracy()),
        LessonScore("The most frequent template", commonest.tested),
    ]
    for model in MODELS:
        accuracy, _ = replayed(model, is_filtered=is_filtered)
        scores.append(LessonScore(model_names.title("stories", model), accuracy, model == "base"))
    return scores


def _filter(is_filtered: bool) -> Filter:
    return Filter.INTEGER if is_filtered else Filter.NONE
