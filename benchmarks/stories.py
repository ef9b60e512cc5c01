"""One story with ten beams: `base` against stock `generate` with the original recipe.

The recipe has the prompt "Write the equation: ", pads to 96 tokens and writes up to 16, the length
of a bracketed equation of three operands. The peer is flan-t5-base as published, held to those 16.
"""

import argparse
from collections.abc import Callable
from functools import partial

from transformers import AutoTokenizer, T5ForConditionalGeneration

from core.data import hub
from core.stories import mask, solve
from core.stories.datasets import public
from core.stories.models import catalogue
from core.stories.training.curriculum import BASE

from .timing import measure, print_table


def main() -> None:
    """Time the peer and both forms of `base`, and print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stories", type=int, default=10)
    count = parser.parse_args().stories
    texts = [problem.text for problem in public.examples()[:: 150 // count]][:count]
    folder = hub.fetch(BASE)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    stock = T5ForConditionalGeneration.from_pretrained(folder)

    def generate(text: str) -> object:
        prompt = f"Write the equation: {mask(text).masked}"
        inputs = tokenizer(prompt, padding="max_length", max_length=96, return_tensors="pt")
        return stock.generate(
            **inputs, num_beams=10, num_return_sequences=10, min_new_tokens=16, max_new_tokens=16
        )

    def seconds(work: Callable[[str], object]) -> float:
        work(texts[0])
        return measure(lambda: list(map(work, texts)), repeats=1, warm_up=0).wall / len(texts)

    times = {"stock generate": seconds(generate)}
    for label, quantise in (("base, float32", False), ("base, as shipped", True)):
        times[label] = seconds(partial(solve, model=catalogue.build("base", quantise=quantise)))
    rows = [(label, time, times["stock generate"] / time) for label, time in times.items()]
    print_table(("", "seconds a story", "times as fast"), rows)


if __name__ == "__main__":
    main()
