"""Solving a story: mask its numbers, let a model propose equations, and decide among them."""

from collections.abc import Iterable, Iterator

from ..errors import InputError
from .filters import Filter
from .masking import Story, mask
from .models.catalogue import DEFAULT, load_model
from .models.proposals import Model
from .solution import Solution, decide


def solve(story: str | Story, model: str | Model = DEFAULT, filter: str = "auto") -> Solution:
    """Solve a word problem, and return the answer with all its working.

    `story` is a text or a masked `Story`, and `model` a name or a loaded model. `filter` is "auto",
    "integer", "count", "amount" or "none".
    """
    if filter not in list(Filter):
        raise InputError(f"There is no filter {filter!r}. Choose from {', '.join(Filter)}.")
    if isinstance(story, str):
        story = mask(story)  # before the model is loaded, so that a bad story is refused at once
    if isinstance(model, str):
        model = load_model(model)
    story = story.read_again(for_syllabus=model.profile.language.covers_syllabus)
    return decide(story, model.search(story), Filter(filter), model.profile)


def solve_each(texts: Iterable[str], model: Model, filter: str) -> Iterator[Solution | InputError]:
    """A result for every text, in order; one that cannot be solved gives its error instead."""
    for text in texts:
        try:
            yield solve(model.profile.mask(text), model, filter)
        except InputError as error:
            yield error
