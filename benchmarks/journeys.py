"""What a visitor does on each page. None of it calls a transformer, but for `type_story`."""

import re
from random import Random

from playwright.async_api import Page

from core.data.registry import DATA_SETS
from core.lessons import outline

from .visitor import Action

SPANISH = "casa tierra maíz dios hombre mujer niño comer fuego noche sol camino pueblo flor".split()  # noqa: SIM905


def open_page(title: str) -> Action:
    """Go to a page by the menu."""
    name = re.compile(rf"\b{title}$")
    return lambda page: page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()


def press(role: str, name: str) -> Action:
    """Click the first control with this role, such as "button", whose label has `name`."""

    async def act(page: Page) -> None:
        main = page.get_by_test_id("stMain")
        await main.get_by_role(role, name=re.compile(rf"\b{name}")).first.click()  # type: ignore[arg-type]

    return act


def enter(label: str, text: str) -> Action:
    """Type `text` into a box, and leave the box."""

    async def act(page: Page) -> None:
        box = page.get_by_role("textbox", name=label).first
        await box.fill(text)
        await box.blur()

    return act


def choose(label: str, place: int) -> Action:
    """Pick the option at `place`, from 0, in a list."""

    async def act(page: Page) -> None:
        await page.get_by_role("combobox", name=label).first.click()
        await page.get_by_role("option").nth(place).click()

    return act


def click_mark(label: str) -> Action:
    """Click the first bar of a chart whose description has `label`."""
    return lambda page: page.locator(f'path[aria-label*="{label}"]').first.click()


def type_story(had: int, lost: int) -> Action:
    """Type a story whose answer is `had - lost`."""
    return enter("Word problem", f"Lena had {had} marbles and lost {lost}. How many are left?")


def journeys(rng: Random) -> dict[str, list[Action]]:
    """By the page's title, from the view on which it opens."""
    first, second, third = rng.sample(SPANISH, 3)
    some = rng.randint(1, 6)
    by_page = {
        "Lessons": [
            *[press("button", "Next")] * 3,
            press("radio", "Nahuatl"),
            *[press("button", "Next")] * (len(outline.lesson("nahuatl").steps) - 1),
        ],
        "Practice": [press("button", "No file yet"), press("tab", "Set it")],
        "Solver": [choose("Or pick", some), press("radio", "small"), press("radio", "base")],
        "Weak labels": [choose("Or pick", some), press("tab", "A data"), press("tab", "One story")],
        "Behaviour": [choose("Change", 0), press("radio", "tfidf"), press("radio", "base")],
        "Programs": [press("button", "Next"), press("button", "Previous")],
        "Workbench": [press("button", "Add step"), choose("Operation", some)],
        "Retrieval": [
            choose("Query", some),
            press("radio", "reverse"),
            choose("Model", 1),
            choose("Model", 0),
            press("tab", "A or B"),
            press("tab", "Weights"),
        ],
        "Lexicon": [enter("Word", first), press("button", "corazón"), press("tab", "Watch EM")],
        "Search": [enter("Sentence", f"{first} y {second} de {third}"), enter("Sentence", second)],
        "Align": [press("button", "Next"), choose("Links", some % 4 + 1), choose("Pair", some + 1)],
        "Corpus": [
            press("button", "Next"),
            press("radio", "Mine"),
            press("radio", "Dictionary"),
            enter("That contain", first[:2]),
        ],
        "Errors": [
            click_mark("Cause: Outranked: wrong operation"),
            press("button", "Next"),
            press("radio", "Translations"),
            press("button", "Next"),
        ],
        "Compare": [
            press("radio", "Where they differ"),
            press("radio", "Confidence"),
            press("radio", "Translations"),
            press("radio", "All results"),
        ],
        "Your data": [press("radio", name) for name in ("Parallel text", "MathQA", "Saved")],
        "Home": [],
    }
    if DATA_SETS["mathqa"].available:
        by_page["Programs"] += [press("radio", "MathQA test"), choose("Problem of the set", some)]
        by_page["Errors"] += [press("radio", "MathQA"), click_mark("Slice: ")]
        by_page["Compare"].insert(-1, press("radio", "MathQA"))
    return by_page
