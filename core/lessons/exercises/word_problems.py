"""The exercises of the word-problem lesson."""

import re
from fractions import Fraction

from ...errors import InputError
from ...stories.algebra.equivalence import identity
from ...stories.algebra.parsing import parse
from ...stories.decision import best_beam
from ...stories.equations import compute, evaluate, placeholders
from ...stories.filters import Filter, FilterRule, Verdict
from ...stories.masking import mask
from ...stories.numbers.notation import readable, written
from .. import word_problems as lesson
from .kinds import Feedback, LessonExercise, multiple_choice, numeric, predict_the_winner


def why_an_equation() -> LessonExercise:
    """Why a model is better at equations than at answers."""
    right = "The model only has to understand the story. Exact code does the arithmetic."
    return multiple_choice(
        "Why does asking for an equation work better than asking for the number?",
        {
            "An equation is shorter than a number.": "It is usually longer.",
            right: "",
            "The model that writes equations is larger.": "It is the smaller of the two.",
        },
        right,
        hint="When the model writes an equation, who does the subtraction?",
        solution="A word problem is two jobs: choosing the calculation, and doing it. A language "
        "model can learn the first, and is poor at the second. A calculator never gets the second "
        "wrong. So we give each job to the one that is good at it.",
    )


def mask_a_story() -> LessonExercise:
    """The student types a story with placeholders for its numbers."""
    story = mask("Ben has 9 cats and two dogs. He gives away 2 cats.")

    def words(text: str) -> list[str]:
        return re.findall(r"\w+", text.lower())

    def check(typed: str) -> Feedback:
        given, wanted = words(typed), words(story.masked)
        names = [word for word in given if re.fullmatch(r"n\d+", word)]
        if given == wanted:
            return Feedback(True)
        if "two" in given or any(word.isdigit() for word in given):
            return Feedback(False, "A number is still there. Numbers in words are masked too.")
        if names and names[0] != "n0":
            return Feedback(False, "The first number is n0: we count from zero.")
        if len(set(names)) < len(names):
            return Feedback(False, "Each number gets its own name, even if two are equal.")
        return Feedback(False, "Type the whole story, and change only its numbers.")

    return LessonExercise(
        f"**Mask this story**, and type the result: *{story.text}*",
        "There are three numbers. One of them is written as a word.",
        f"Go from left to right. 9 is n0, *two* is n1, and 2 is n2: *{story.masked}*",
        story.masked,
        check,
    )


def find_a_label() -> LessonExercise:
    """The student finds an equation that reaches a known answer."""
    story = mask("A van carries 5 boxes of 8 melons. 3 melons fall off. How many are left?")
    true = parse("n0 * n1 - n2")
    answer = compute(true, story.numbers)

    def check(typed: str) -> Feedback:
        equation = parse(typed.lower())
        used = placeholders(equation)
        if not used or max(used) >= len(story.numbers):
            raise InputError("Write the equation with the names n0, n1 and n2 for the numbers.")
        value = evaluate(equation, story.numbers)
        if value != answer:
            return Feedback(False, f"Its value is {readable(value)}, and not {answer}.")
        if identity(equation) != identity(true):
            return Feedback(False, f"It gives {answer}, but it would fail with other numbers.")
        return Feedback(True)

    return LessonExercise(
        f"*{story.text}* The answer is {answer}. Write its label: an equation with n0, n1 and n2. "
        r"Use + - \* / for the four operations.",
        "n0 is 5, n1 is 8 and n2 is 3. How many melons were there at first?",
        f"There were 5 × 8 melons, and 3 fell off: {written(true, story.numbers)} = {answer}. "
        f"With placeholders, that is `{true}`.",
        str(true),
        check,
    )


def pick_the_spurious() -> LessonExercise:
    """Three equations reach an answer, and one of them by accident."""
    text = "Ivo has {} red pens and {} blue pens. He loses {} pens. How many pens has he now?"
    story, other = mask(text.format(6, 8, 2)), mask(text.format(7, 5, 3))
    equations = [parse(each) for each in ("n0 + n1 - n2", "n0 * n2", "n1 - n2 + n0")]
    answer, other_answer = (compute(equations[0], each.numbers) for each in (story, other))
    remarks = {
        written(each): f"With the numbers 7, 5 and 3 it gives {compute(each, other.numbers)}, and "
        f"Ivo has {other_answer} pens."
        for each in equations
    }
    spurious = next(each for each in equations if compute(each, other.numbers) != other_answer)
    return multiple_choice(
        f"**Pick the spurious equation.** *{story.text}* All three give {answer}.",
        remarks,
        written(spurious),
        hint="Put other numbers in the story, such as 7, 5 and 3. Which equation goes wrong?",
        solution=f"{written(spurious)} multiplies the red pens by the lost ones, which means "
        f"nothing. {remarks[written(spurious)]} The other two are the same sum in another order. "
        "The spurious one is also the shortest, so “the simplest” would choose it.",
    )


def apply_a_template() -> LessonExercise:
    """The student answers as the most frequent template does."""
    story = mask("Zoe has 20 cards. She wins 6 more. How many cards has she now?")
    template = parse(next(iter(lesson.templates())))
    value = compute(template, story.numbers)
    return numeric(
        f"A baseline always uses the template {written(template)}. What does it answer here? "
        f"*{story.text}*",
        float(value),
        hint="The baseline does not read the words. n0 is 20, and n1 is 6.",
        solution=f"{written(template, story.numbers)} = {value}. Zoe really has 26 cards, but the "
        "baseline never sees the word *wins*.",
        slips=[(26, "That is the true answer. The baseline does not read the story.")],
    )


def what_tfidf_misses() -> LessonExercise:
    """Two stories with the same words need different equations."""
    right = "They have almost the same words, but need different equations."
    return multiple_choice(
        "*Ann has 9 pens. Ann has 4 more than Bo. How many has Bo?* And: *Ann has 9 pens. Bo has 4 "
        "more than Ann. How many has Bo?* Why is this pair hard for TF-IDF?",
        {
            "It has never seen the names Ann and Bo.": "Unknown words simply get no vote.",
            "The numbers are too small.": "The numbers are masked, so it never sees them.",
            right: "",
        },
        right,
        hint="Count the words of each story. What is different?",
        solution="The first is 9 − 4, and the second is 9 + 4. Only the order of the words tells "
        "who has more. TF-IDF counts words and word pairs, so it sees nearly the same input twice.",
    )


def apply_the_filter() -> LessonExercise:
    """The student applies the decision rule to four candidates."""
    numbers = Fraction(6), Fraction(24)
    equations = [parse(each) for each in ("n0 - n1", "n0 / n1", "n1 / n0", "n0 + n1")]
    values = [compute(each, numbers) for each in equations]
    rule = FilterRule(Filter.INTEGER)
    verdicts = [rule.judge(*each) for each in zip(equations, values, strict=True)]
    rank = best_beam([verdict is Verdict.KEPT for verdict in verdicts], [True] * len(values))
    assert rank is not None
    lines = [
        f"1. {written(equation, numbers)} = {readable(value)}, which {verdict.predicate}."
        for equation, value, verdict in zip(equations, values, verdicts, strict=True)
    ]
    return numeric(
        f"n0 is 6 and n1 is 24. A model proposes {', then '.join(map(written, equations))}. "
        "What is its answer with the filter on?",
        float(values[rank]),
        hint="Work out each value in turn. Stop at the first whole number above zero.",
        solution="\n".join(lines[: rank + 1]) + f"\n\nSo the answer is {values[rank]}.",
        slips=[
            (float(values[0]), "That is the answer without the filter."),
            (float(values[1]), "The filter drops a value that is not a whole number."),
            (float(values[3]), "The filter keeps that too, but an earlier one is kept first."),
        ],
    )


def longer_equations() -> LessonExercise:
    """Which stories the fine-tuned model finds easier."""
    return predict_the_winner(
        "On which stories does flan-t5-small score more?",
        {
            "Stories whose equation uses three numbers": lesson.by_operands("small", 3),
            "Stories whose equation uses two numbers": lesson.by_operands("small", 2),
        },
        hint="How many different equations can you make from two numbers? And from three?",
        why="There are many more equations with three numbers, and fewer training stories for "
        "each. One wrong symbol spoils the whole equation.",
    )


def a_fair_test() -> LessonExercise:
    """Why a model is tested on stories that it never trained on."""
    right = "Nothing yet. It may have learnt those stories by heart."
    return multiple_choice(
        "A friend trains a model on 100 stories, and it solves 99 of those same stories. What do "
        "you know about its score on new stories?",
        {
            right: "",
            "It will be about 99%.": "A model that only remembers would also solve 99 of them.",
            "It will be 0%.": "It may have learnt something general too. We cannot tell.",
        },
        right,
        hint="Could a model get 99 right without understanding any story?",
        solution="A large model can remember a few examples without learning the rule. This is "
        "[[overfitting]]. That is why every score here is on [[held-out|held out]] stories.",
    )


def score_a_beam() -> LessonExercise:
    """A beam's probability is the product of its symbols' probabilities."""
    greedy, other = 0.6 * 0.5 * 0.9, 0.4 * 0.9 * 1.0
    return numeric(
        "A model gives n0 a probability of 0.6, then − gets 0.5, then n1 gets 0.9. Or it could "
        "begin with n1 (0.4), then ÷ (0.9), then n0 (1.0). What is the probability of the likelier "
        "of these two equations?",
        max(greedy, other),
        hint="Multiply the probabilities of an equation's three symbols. Do so for both equations.",
        solution=f"n0 − n1 has 0.6 × 0.5 × 0.9 = {greedy:.2f}. n1 ÷ n0 has 0.4 × 0.9 × 1.0 = "
        f"{other:.2f}, which is more. With one beam we would take n0 first, and never find it.",
        slips=[(greedy, "That is n0 − n1. It begins better, but how does the other one end?")],
    )


def choose_settings() -> LessonExercise:
    """Which part of the data may be used for choosing settings."""
    right = "The validation set"
    return multiple_choice(
        "In a contest you try ten learning rates, and keep the best. On which stories should you "
        "compare them?",
        {
            "The training set": "That would reward the model that remembers most.",
            right: "",
            "The test set": "Then the test helps to make the model, and its score is too high.",
        },
        right,
        hint="The stories must be new to the model. And you still need a fair final score.",
        solution="Learn from the [[training set]], choose settings on the [[validation set]], and "
        "use the [[test set]] once, at the end.",
    )


EXERCISES = {
    "number": why_an_equation,
    "masking": mask_a_story,
    "labels": find_a_label,
    "spurious": pick_the_spurious,
    "template": apply_a_template,
    "tfidf": what_tfidf_misses,
    "filter": apply_the_filter,
    "t5": longer_equations,
    "data": a_fair_test,
    "beams": score_a_beam,
    "summary": choose_settings,
}
