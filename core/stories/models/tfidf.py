"""The baseline without a neural network: TF-IDF of words and word pairs, then logistic regression.

Its classes are the equations that labelled its training stories, so it can propose no other.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ...storage import store
from ..algebra.parsing import parse
from ..equations import Equation, placeholders
from ..masking import Story
from .proposals import WIDTH, ModelProfile, Search, merged


def terms(story: Story) -> list[str]:
    """The words of a masked story, and its pairs of neighbouring words."""
    words = re.findall(r"\w+", story.prompt.lower())
    return words + [f"{first} {second}" for first, second in pairwise(words)]


@dataclass(eq=False)
class TfidfModel:
    """A classifier from a story's words to an equation's template."""

    profile: ModelProfile
    vocabulary: dict[str, int]
    templates: list[Equation]
    idf: NDArray[np.float32]  # (terms,)
    weights: NDArray[np.float32]  # (terms, templates)
    bias: NDArray[np.float32]  # (templates,)

    @classmethod
    def unpack(cls, profile: ModelProfile, artefact: store.Artefact) -> "TfidfModel":
        """The model that `pack` stored."""
        labels, arrays = artefact.json("labels.json"), artefact.arrays("weights.npz")
        return cls(
            profile,
            {term: index for index, term in enumerate(labels["terms"])},
            [parse(template) for template in labels["templates"]],
            arrays["idf"],
            arrays["weights"].astype(np.float32),
            arrays["bias"].astype(np.float32),
        )

    def pack(self) -> dict[str, bytes]:
        """The files that store the model."""
        labels = {"terms": list(self.vocabulary), "templates": list(map(str, self.templates))}
        halves = self.weights.astype(np.float16)
        arrays = store.pack_arrays({"idf": self.idf, "weights": halves, "bias": self.bias})
        return {"labels.json": store.pack_json(labels), "weights.npz": arrays}

    def search(self, story: Story, width: int = WIDTH) -> Search:
        """The likeliest templates that fit the story's numbers."""
        return Search(tuple(merged(self._distribution(story).items())[:width]))

    def probabilities(self, story: Story, equations: Sequence[Equation]) -> list[float]:
        """The probability of each equation; 0 for one that is no template."""
        distribution = self._distribution(story)
        return [distribution.get(equation, 0.0) for equation in equations]

    def attention(self, story: Story, equation: Equation) -> None:
        """This model has none."""
        return None

    def _distribution(self, story: Story) -> dict[Equation, float]:
        """Over the templates whose numbers the story has."""
        counts = Counter(self.vocabulary[term] for term in terms(story) if term in self.vocabulary)
        rows = list(counts)
        vector = np.array(list(counts.values())) * self.idf[rows]
        logits = vector / (np.linalg.norm(vector) or 1) @ self.weights[rows] + self.bias
        odds = {
            template: float(np.exp(logit - logits.max()))
            for template, logit in zip(self.templates, logits, strict=True)
            if fits(template, story)
        }
        total = sum(odds.values())
        return {template: value / total for template, value in odds.items()}


def fits(template: Equation, story: Story) -> bool:
    """Whether a story has all the numbers that a template uses."""
    return all(index < len(story.quantities) for index in placeholders(template))
