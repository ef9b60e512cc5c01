"""Stories across the syllabus: choose a question, then tell facts until they decide its answer.

The equation is derived from the scene's formulas. A story is kept only if that equation gives the
value that was drawn for the unknown, and if it has one label over the numbers as they are read.
"""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count

from .....errors import InputError
from ....algebra.solutions import labels_from_steps
from ....equations import Equation, Literal, evaluate, operands, operations
from ....grammar import SYLLABUS_LANGUAGE, Grammar
from ....masking import mask
from ...public import Problem
from .composing import Clause, exercise
from .naturalness import is_natural
from .phrasing import Phrasing
from .relations import Derivation, Relations, filled, has_two_decimals_at_most
from .scene import PhraseLine, SyllabusScene, syllabus_scenes

TOPIC_PERCENTAGES = {
    "chain": 25,
    "number-puzzle": 9,
    "perimeter-area": 8,
    "units": 7,
    "shopping": 6,
    "ratio": 6,
    "percent": 5,
    "fractions": 5,
    "everyday": 4,
    "volume": 3,
    "speed": 3,
    "angles": 3,
    "signed": 3,
    "interest": 2.5,
    "mean": 2.5,
    "percent-change": 2,
    "probability": 2,
    "clock": 2,
    "factors": 2,
}
WORDINGS_TRIED = 12  # for one question
VALUES_TRIED = 40  # for one wording
TOLERANCE = 1e-9  # for roots, which are not exact


class SceneError(ValueError):
    """A scene's formulas contradict each other."""


@dataclass(frozen=True)
class _Draft:
    """A story without its values."""

    text: str
    asked: str
    told: list[str]
    derivation: Derivation


def generate_syllabus(seed: int) -> Iterator[Problem]:
    """Labelled stories without end, the same for the same seed. `Problem.kind` is the topic."""
    rng = random.Random(seed)
    scenes = syllabus_scenes()
    totals = Counter[str]()
    for scene in scenes:
        totals[scene.topic] += scene.weight
    weights = [TOPIC_PERCENTAGES[s.topic] * s.weight / totals[s.topic] for s in scenes]
    numbers = count(1)
    while True:
        scene = rng.choices(scenes, weights)[0]
        questions = scene.marked("?+")
        question = rng.choices(questions, [line.weight for line in questions])[0]
        problem = tell(scene, question, rng)
        if problem:
            yield replace(problem, id=f"syllabus-{seed}-{next(numbers)}")


def tell(scene: SyllabusScene, question: PhraseLine, rng: random.Random) -> Problem | None:
    """One story that asks one of a scene's questions. None if no draw gave a sound one."""
    for _ in range(WORDINGS_TRIED):
        phrasing = Phrasing(scene.words, rng)
        relations = Relations(scene, phrasing)
        draft = _draft(scene, question, relations, rng)
        problem = _with_values(draft, relations, rng) if draft else None
        if problem:
            return problem
    return None


def _clause(line: PhraseLine, phrasing: Phrasing, rng: random.Random) -> Clause:
    attribute = phrasing.expand(line.name) if line.mark == "+" else ""
    return Clause(phrasing.expand(rng.choice(line.alternatives)), attribute, line.mark == "^")


def _draft(
    scene: SyllabusScene, line: PhraseLine, relations: Relations, rng: random.Random
) -> _Draft | None:
    phrasing = relations.phrasing
    question, asked = _clause(line, phrasing, rng), line.name
    if question.attribute:
        question, asked = replace(question, text=""), question.names[0]
    elif not question.text:  # this story's rows offer no such question
        return None

    facts: list[Clause] = []
    if asked not in relations.decided(question.names):
        lines = [
            other for other in scene.marked(".^+~") if other.mark != "~" or other.name == asked
        ]
        offered = [_clause(other, phrasing, rng) for other in lines]
        facts = _choose_facts(offered, asked, question.names, relations, rng)
        if not facts:
            return None
    if "ordered" not in scene.flags:
        rng.shuffle(facts)
    facts.sort(key=lambda fact: not fact.is_first)

    subject = phrasing.expand("{it}") if scene.marked("+") else ""
    text = exercise(facts, question, subject, rng)
    for instruction in scene.marked(">"):
        if instruction.name in ("", asked):
            text += " " + _clause(instruction, phrasing, rng).text
    if text.startswith("{S} ") and scene.topic != "number-puzzle" and rng.random() < 0.2:
        text = phrasing.expand("{aside}") + text.removeprefix("{S}")
    elif rng.random() < 0.04:
        text = phrasing.expand("{numbering}") + " " + text
    told = Clause(text).names
    derivation = relations.derive(asked, told)
    if len(list(operations(derivation.equation))) < (2 if scene.topic == "chain" else 1):
        return None
    return _Draft(text, asked, told, derivation)


def _choose_facts(
    offered: list[Clause], asked: str, given: list[str], relations: Relations, rng: random.Random
) -> list[Clause]:
    """Facts that decide `asked` together with the `given` quantities, in the scene's order."""
    candidates = [fact for fact in offered if fact.names and asked not in fact.names]
    rng.shuffle(candidates)
    if "ordered" in relations.scene.flags or rng.random() < 0.7:  # the drawn quantities first
        candidates.sort(key=lambda fact: any(name in relations.signs for name in fact.names))

    told, chosen = list(given), []
    for fact in candidates:
        decided = relations.decided(told)
        if asked not in decided and decided.isdisjoint(fact.names):
            told += fact.names
            chosen.append(fact)
    if asked not in relations.decided(told):
        return []

    needed = relations.derive(asked, told).passes
    idle = [fact for fact in chosen if needed.isdisjoint(fact.names)]
    if "idle" in relations.scene.flags and rng.random() < 0.4:
        idle = idle[1:]
    kept = [fact for fact in chosen if fact not in idle]
    return [fact for fact in offered if fact in kept or (fact.text and not fact.names)]


def _with_values(draft: _Draft, relations: Relations, rng: random.Random) -> Problem | None:
    scene, phrasing = relations.scene, relations.phrasing
    leaves = operands(draft.derivation.equation)
    constants = {leaf.value for leaf in leaves if isinstance(leaf, Literal)}
    for _ in range(VALUES_TRIED):
        values = relations.draw({*draft.told, *draft.derivation.passes}, rng)
        if values is None:
            continue
        stated = [values[name] for name in draft.told]
        if len(set(stated) - constants) < len(stated):
            continue
        answer = evaluate(draft.derivation.equation, stated)
        if answer is None or not is_natural(draft.derivation.equation, stated, scene):
            continue
        if abs(answer - values[draft.asked]) > TOLERANCE:
            raise SceneError(f"The formulas of {scene.source} disagree about {draft.asked}.")

        text = draft.text
        may_round = relations.signs.get(draft.asked) == "=~" and "nearest" not in text
        if may_round and not has_two_decimals_at_most(answer) and rng.random() < 0.7:
            text += " " + phrasing.expand("{rounding}")
        problem = _labelled(phrasing.finish(text, values), draft.derivation.equation, stated)
        if problem:
            return replace(problem, kind=scene.topic)
    return None


def _labelled(text: str, equation: Equation, stated: list[Fraction]) -> Problem | None:
    """The problem, if each stated value is read once, and its only label is the equation."""
    try:
        story = mask(text)
    except InputError:
        return None
    if any(story.numbers.count(value) != 1 for value in stated):
        return None
    literal = filled(equation, [Literal(value) for value in stated])
    labels = labels_from_steps([literal], story, Grammar.of(story, SYLLABUS_LANGUAGE))
    value = evaluate(literal, ())
    if len(labels) != 1 or value is None or evaluate(labels[0], story.numbers) != value:
        return None

    # A label can be right by chance, as when it takes the 2 of "doubles" for 1 ÷ 1/2.
    others = {number: number + 2 * place + 1 for place, number in enumerate(stated)}
    renumbered = [others.get(number, number) for number in story.numbers]
    if evaluate(labels[0], renumbered) != evaluate(equation, list(others.values())):
        return None
    answer = story.finish(labels[0], value)
    return Problem("", text, answer, literal) if answer else None
