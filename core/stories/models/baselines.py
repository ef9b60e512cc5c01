"""What the trained models have to beat, on SVAMP."""

import re
from collections import Counter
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
from ..training.examples import training_example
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
    frequent, plain, filtered = [], [], []
    for fold in range(FOLDS):
        progress("Cross-validating", fold, FOLDS)
        taught = [example for at, example in enumerate(examples) if example and at % FOLDS != fold]
        commonest = Counter(example.labels[0] for example in taught).most_common(1)[0][0]
        model = fit_tfidf("tfidf", taught)
        for problem in problems[fold::FOLDS]:
            story = model.profile.mask(problem.text)
            value = evaluate(commonest, story.numbers) if fits(commonest, story) else None
            frequent.append(is_right(value, problem.answer))
            plain.append(is_right(solve(story, model, "none").answer, problem.answer))
            filtered.append(is_right(solve(story, model, "integer").answer, problem.answer))
    return {
        "most frequent template": Accuracy.of(frequent),
        "TF-IDF": Accuracy.of(plain),
        "TF-IDF with the filter": Accuracy.of(filtered),
    }


def asked_directly(problems: Sequence[Problem], progress: Progress = silent) -> Accuracy:
    """flan-t5-base as published, asked for the number. Its last number counts as its answer."""
    from transformers import AutoTokenizer, T5ForConditionalGeneration

    folder = hub.fetch(BASE, progress)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = T5ForConditionalGeneration.from_pretrained(folder)
    problems = sorted(problems, key=lambda problem: len(problem.text))
    outcomes = []
    for at in range(0, len(problems), 16):
        progress("Asking flan-t5-base", at, len(problems))
        batch = problems[at : at + 16]
        prompts = [f"Answer with a number only. {problem.text}" for problem in batch]
        inputs = tokenizer(prompts, padding=True, return_tensors="pt")
        replies = tokenizer.batch_decode(model.generate(**inputs, max_new_tokens=8))
        for problem, reply in zip(batch, replies, strict=True):
            numbers = re.findall(r"\d+(?:\.\d+)?", reply.replace(",", ""))
            outcomes.append(bool(numbers) and is_right(Fraction(numbers[-1]), problem.answer))
    return Accuracy.of(outcomes)
