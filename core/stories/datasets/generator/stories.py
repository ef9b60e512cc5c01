"""Stories from scenes: tell some quantities, ask for another, and leave in a few that are idle.

Any quantity may be the unknown, so one scene gives "how many are left", "how many at first" and
"how many did she lose", and only the wording tells them apart.
"""

import random
from collections.abc import Iterator
from fractions import Fraction

from ...equations import Equation, Literal, operands, placeholders
from ..public import Problem
from .scene import Scene, scenes
from .wording import Wording, compose
from .world import World, substitute

WEIGHT_BY_OPERANDS = {1: 0.04, 2: 1.0, 3: 1.1, 4: 0.35, 5: 0.08}


def generate(seed: int) -> Iterator[Problem]:
    """Stories without end, the same for the same seed. Some come with a second question."""
    rng = random.Random(seed)
    weights = [scene.weight for scene in scenes()]
    count = 0
    while True:
        scene = rng.choices(scenes(), weights)[0]
        for _ in range(30):
            told = list(_tell(scene, rng))
            if told:
                break
        for text, answer, equation in told:
            count += 1
            yield Problem(f"generated-{seed}-{count}", text, answer, equation, scene.kind)


def _tell(scene: Scene, rng: random.Random) -> Iterator[tuple[str, Fraction, Equation]]:
    wording = Wording(scene.words, rng, past="past" in scene.flags)
    world = World.draw(scene, wording, rng)
    sensible = _sensible(scene, world)
    told, swapped = _choose_told(scene, world, sensible, rng)
    solutions = world.solutions(told)
    asked = _choose_asked(scene, sensible - told, solutions, swapped, rng)
    if not asked or any(world.values[p] <= 0 for p in _story_line(scene, world)):
        return
    needed = set().union(*(placeholders(solutions[place]) for place in asked))
    idle = sorted(told - needed)
    joined = any(p.endswith("&") for fact in scene.facts for p in fact.phrases["."])
    kept = rng.sample(idle, min(len(idle), rng.choice((0, 1, 1, 2))))
    kept = [place for place in (idle if joined else kept) if scene.facts[place].phrases["."]]
    shown = needed | set(kept)
    facts, tail = _clauses(scene, world, wording, shown, needed, set(asked), rng)
    extra = Fraction(rng.randint(2, 60))
    if not kept and not joined and rng.random() < 0.12:
        facts.insert(rng.randint(1, max(1, len(facts))), wording.say("{aside}", extra))
    elif not joined and rng.random() < 0.08:
        facts.insert(0, wording.say("{opener}"))
    stated = [extra, *(world.values[place] for place in shown)]
    literals: dict[int, Equation] = {p: Literal(value) for p, value in world.values.items()}
    for place in asked:
        constants = {o.value for o in operands(solutions[place]) if isinstance(o, Literal)}
        equation = substitute(solutions[place], literals)
        if equation and len({*stated, *constants}) == len(stated) + len(constants):
            question = wording.say(rng.choice(scene.facts[place].phrases["?"]))
            yield (
                compose(facts, f"{question} {tail}".strip(), rng),
                world.values[place],
                equation,
            )


def _story_line(scene: Scene, world: World) -> list[int]:
    """The running totals, which must stay above zero even when nobody asks for them."""
    if "signed" in scene.flags:
        return []
    return [place for place in world.definitions if scene.facts[place].optional]


def _sensible(scene: Scene, world: World) -> set[int]:
    """The quantities whose values a person could state or ask for."""
    any_size = "free" in scene.flags or scene.kind == "fraction"
    return {
        place
        for place, value in world.values.items()
        if place not in world.definitions
        or ((value > 0 or "signed" in scene.flags) and (any_size or value.denominator == 1))
    }


def _choose_told(
    scene: Scene, world: World, sensible: set[int], rng: random.Random
) -> tuple[set[int], set[int]]:
    """Begin from the drawn quantities, then trade up to two of them for ones that follow."""

    def can(place: int, marks: str) -> bool:
        return any(scene.facts[place].phrases[mark] for mark in marks)

    drawn = set(world.values) - set(world.definitions)
    told = {place for place in drawn if can(place, ".!")}
    swapped: set[int] = set()
    for _ in range(max(len(drawn - told), rng.choices((0, 1, 2), (40, 45, 15))[0])):
        decided = world.solutions(told)
        untold = [p for p in sorted(sensible - drawn - told) if can(p, ".")]
        if not untold:
            break
        place = rng.choice(untold)
        if place in decided:
            sources = [p for p in sorted(placeholders(decided[place]) & drawn) if can(p, "?")]
            if not sources or len(operands(decided[place])) < 2:
                continue
            told.remove(rng.choice(sources))
        told.add(place)
        swapped.add(place)
    return told, swapped


def _choose_asked(
    scene: Scene,
    untold: set[int],
    solutions: dict[int, Equation],
    swapped: set[int],
    rng: random.Random,
) -> list[int]:
    askable = [p for p in sorted(untold & solutions.keys()) if scene.facts[p].phrases["?"]]
    weights = [
        WEIGHT_BY_OPERANDS.get(len(operands(solutions[place])), 0)
        * (1 if swapped <= placeholders(solutions[place]) else 0.15)
        for place in askable
    ]
    if rng.random() >= max(weights, default=0):
        return []
    several = rng.random() < 0.25 and not any(fact.phrases["!"] for fact in scene.facts)
    return sorted(set(rng.choices(askable, weights, k=2 if several else 1)))


def _clauses(
    scene: Scene,
    world: World,
    wording: Wording,
    shown: set[int],
    needed: set[int],
    asked: set[int],
    rng: random.Random,
) -> tuple[list[str], str]:
    """The clauses of the story in order, and the words that end its question."""
    chosen: list[tuple[str, int]] = []
    ending: list[tuple[str, int]] = []
    for place in sorted(world.values):
        phrases = scene.facts[place].phrases
        if place not in shown:
            if phrases["~"] and (place in asked or "shuffle" not in scene.flags):
                chosen.append((rng.choice(phrases["~"]), place))
            continue
        closes = place in needed and not asked & (world.values.keys() - world.definitions.keys())
        if phrases["!"] and (not phrases["."] or (closes and rng.random() < 0.65)):
            ending.append((rng.choice(phrases["!"]), place))
        else:
            chosen.append((rng.choice(phrases["."]), place))
    if "shuffle" in scene.flags:
        rng.shuffle(chosen)
    chosen.sort(key=lambda entry: not entry[0].startswith("^"))
    facts = [wording.say(phrase.lstrip("^"), world.values[place]) for phrase, place in chosen]
    tail = " ".join(wording.say(phrase, world.values[place]) for phrase, place in ending)
    return [fact for fact in facts if fact], tail
