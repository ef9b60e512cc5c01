"""What the trained models have to beat, on SVAMP."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction

from ...data import hub
from ...progress import Progress, silent
from ...scores import Accuracy
from ..datasets import public
from ..datasets.public import Problem
from ..equations import evaluate
from ..grammar import RECIPE_LANGUAGE
from ..labels import is_right
from ..solver import solve
from ..training.curriculum import BASE
from ..training.examples import TrainingExample, training_example, training_examples
from ..training.pipeline import fit_tfidf
from .tfidf import fits

FOLDS = 5


def cross_validated(
    problems: Sequence[Problem], progress: Progress = silent
) -> dict[str, Accuracy]:
    """Each fold is solved by what was learnt from the answers of the other four."""
    examples = [
        training_example(problem, RECIPE_LANGUAGE) for problem in public.answers_only(problems)
    ]
    outcomes: dict[str, list[bool]] = defaultdict(list)
    for fold in range(FOLDS):
        progress("Cross-validating", fold, FOLDS)
        taught = [example for at, example in enumerate(examples) if example and at % FOLDS != fold]
        for name, are_right in _outcomes(taught, problems[fold::FOLDS]).items():
            outcomes[name] += are_right
    return {name: Accuracy.of(are_right) for name, are_right in outcomes.items()}


def trained_on(training: Sequence[Problem], test: Sequence[Problem]) -> dict[str, Accuracy]:
    """The same baselines, taught by the answers of `training` and scored on `test`."""
    taught = training_examples(public.answers_only(training), RECIPE_LANGUAGE)
    return {name: Accuracy.of(are_right) for name, are_right in _outcomes(taught, test).items()}


def _outcomes(taught: Sequence[TrainingExample], test: Sequence[Problem]) -> dict[str, list[bool]]:
    """For each baseline, whether it gets each story of `test` right."""
    commonest = Counter(example.labels[0] for example in taught).most_common(1)[0][0]
    model = fit_tfidf("tfidf", taught)
    frequent, plain, filtered = [], [], []
    for problem in test:
        story = model.profile.mask(problem.text)
        value = evaluate(commonest, story.numbers) if fits(commonest, story) else None
        frequent.append(is_right(value, problem.answer))
        plain.append(is_right(solve(story, model, "none").answer, problem.answer))
        filtered.append(is_right(solve(story, model, "integer").answer, problem.answer))
    return {"most frequent template": frequent, "TF-IDF": plain, "TF-IDF with the filter": filtered}


def asked_directly(problems: Sequence[Problem], progress: Progress = silent) -> Accuracy:
    """The accuracy of flan-t5-base as published, when it is asked for the number."""
    answers = direct_answers([problem.text for problem in problems], progress)
    return Accuracy.of(map(is_right, answers, (problem.answer for problem in problems)))


def direct_answers(texts: Sequence[str], progress: Progress = silent) -> list[Fraction | None]:
    """For each story, the last number in flan-t5-base's reply, or None if the reply has none."""
    from transformers import AutoTokenizer, T5ForConditionalGeneration

    folder = hub.fetch(BASE, progress)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = T5ForConditionalGeneration.from_pretrained(folder)
    shortest_first = sorted(texts, key=len)  # so that a batch needs little padding
    answers = {}
    for at in range(0, len(texts), 16):
        progress("Asking flan-t5-base", at, len(texts))
        batch = shortest_first[at : at + 16]
        prompts = [f"Answer with a number only. {text}" for text in batch]
        inputs = tokenizer(prompts, padding=True, return_tensors="pt")
        replies = tokenizer.batch_decode(model.generate(**inputs, max_new_tokens=8))
        for text, reply in zip(batch, replies, strict=True):
            numbers = re.findall(r"\d+(?:\.\d+)?", reply.replace(",", ""))
            answers[text] = Fraction(numbers[-1]) if numbers else None
    return [answers[text] for text in texts]
