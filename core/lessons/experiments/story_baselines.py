"""The word-problem experiments that train nothing: asking for the number, labels and templates."""

from collections import Counter

from ...progress import Progress
from ...scores import Accuracy
from ...stories.datasets import public
from ...stories.equations import evaluate
from ...stories.grammar import RECIPE_LANGUAGE
from ...stories.labels import is_right
from ...stories.masking import mask
from ...stories.models.baselines import direct_answers
from ...stories.models.tfidf import fits
from ...stories.solver import solve
from ...stories.training.ambiguity import Labelled
from ...stories.training.examples import training_example
from ..examples import EGG_NUMBERS, EGG_STORY
from ..records import counts
from ..story_trials import StoryTrial, TieBreak, TrialModel
from .outcome import ExperimentOutcome
from .story_training import trial_examples

TEMPLATES = 8  # the most frequent ones are measured


def ask_for_the_number(progress: Progress) -> ExperimentOutcome:
    """flan-t5-base's own answers: to the validation stories, and to one whose numbers grow."""
    problems = public.svamp("validation")
    stories = [EGG_STORY.format(*numbers) for numbers in EGG_NUMBERS]
    answers = direct_answers([*stories, *(problem.text for problem in problems)], progress)
    marks = map(is_right, answers[len(stories) :], (problem.answer for problem in problems))
    accuracy = Accuracy.of(marks)
    replies = [
        {
            "number": "no number" if answer is None else str(answer),
            "equation": str(solve(story, "small", "integer").beams[0].equation),
        }
        for story, answer in zip(stories, answers[: len(stories)], strict=True)
    ]
    results = {"accuracy": counts(accuracy), "replies": replies}
    return ExperimentOutcome({"flan-t5-base asked for the number": accuracy}, results)


def count_labels(progress: Progress) -> ExperimentOutcome:
    """How many equations reach each answer, and how often each tie-break keeps the true one."""
    problems = public.svamp("train")
    labelled = []
    for done, problem in enumerate(problems, 1):
        example = training_example(public.answers_only([problem])[0], RECIPE_LANGUAGE)
        story = mask(problem.text, for_syllabus=False)
        labelled.append(Labelled(problem, story, example.labels if example else ()))
        progress("Searching for equations", done, len(problems))
    scores = {
        "some": Accuracy.of(len(item.matches) >= 1 for item in labelled),
        "one": Accuracy.of(len(item.matches) == 1 for item in labelled),
        "several": Accuracy.of(len(item.matches) > 1 for item in labelled),
    }
    matched = [item for item in labelled if item.matches]
    for tie_break in TieBreak:
        examples = trial_examples(StoryTrial(TrialModel.T5, tie_break=tie_break), problems)
        scores[tie_break] = Accuracy.of(
            any(map(item.is_true, example.labels))
            for item, example in zip(matched, examples, strict=True)
        )
    return ExperimentOutcome(scores, {name: counts(score) for name, score in scores.items()})


def try_templates(progress: Progress) -> ExperimentOutcome:
    """The most frequent training labels, each used as the answer to every held-out story."""
    examples = trial_examples(StoryTrial(TrialModel.TFIDF), public.svamp("train"))
    frequent = Counter(example.labels[0] for example in examples).most_common(TEMPLATES)
    tested = [(mask(p.text, for_syllabus=False), p.answer) for p in public.svamp("held-out")]
    scores, results = {}, {}
    for template, stories in frequent:
        accuracy = Accuracy.of(
            fits(template, story) and is_right(evaluate(template, story.numbers), answer)
            for story, answer in tested
        )
        scores[str(template)] = accuracy
        results[str(template)] = {"training": (stories, len(examples)), "tested": counts(accuracy)}
    return ExperimentOutcome(scores, results)
