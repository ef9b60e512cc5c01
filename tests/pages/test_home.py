from html import escape
from pathlib import Path

import pytest

from core.data.credits import credits
from core.stories import mask
from core.stories.diagnosis.other_numbers import with_other_numbers
from core.stories.filters import Filter
from core.stories.models import catalogue
from core.stories.models.recorded import recorded_solution
from pages.ui import tour
from tests.pages.driving import address, control, seen

README = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")
LINKS = [link for stop in (*tour.WAYS_IN, *tour.stops()) for link in stop.links]


def test_the_app_and_the_readme_credit_every_model_and_data_set(run_page, no_datasets):
    app = run_page("home")
    assert not app.exception
    shown = app.main.get("html")[-1].proto.body
    for credit in credits():
        assert all(escape(part) in shown for part in (credit.title, credit.by, credit.licence))
        assert f"| {credit.title} | {credit.by} | {credit.licence} |" in README


@pytest.mark.parametrize("link", LINKS, ids=lambda link: link.label)
def test_a_link_of_the_tour_works_with_nothing_downloaded(run_page, no_datasets, link):
    app = run_page(link.page, **link.query)
    assert not app.exception
    assert not app.error
    assert not [w for w in app.warning if "The link asks for" in w.value]


def test_the_live_example_follows_its_sliders_and_loads_no_model(run_page, monkeypatch):
    monkeypatch.setattr(catalogue.STORE, "load", lambda *_: pytest.fail("A model was loaded."))
    app = run_page("home")
    assert "**36 people**" in seen(app)
    control(app, "n0").set_value(50).run()
    assert "**43 people**" in seen(app) and address(app) == {"n0": "50"}
    assert "dropped: negative" in seen(control(app, "n1").set_value(99).run())


@pytest.mark.parametrize("numbers", [(1, 1, 1), (99, 60, 12), (7, 24, 50)])
def test_the_live_example_reads_the_same_to_the_model_with_any_numbers(numbers):
    solution = recorded_solution(mask(tour.story(tour.LIVE_EXAMPLE).text), "base", Filter.AUTO)
    changed = with_other_numbers(solution, numbers)
    assert changed.story.prompt == solution.story.prompt
    assert changed.answer == numbers[0] - numbers[1] + numbers[2]


def test_the_filter_rescues_the_story_of_the_tour():
    story = tour.story(tour.VERIFIER_RESCUE)
    solution = recorded_solution(mask(story.text), "base", Filter.AUTO)
    assert "comic" in story.text
    favourite = max(solution.beams, key=lambda beam: beam.model_probability)
    assert favourite.value % 1 * 3 == 2
    assert "no whole number" in solution.verifier_note
    assert (solution.rank, solution.answer) == (0, story.answer)


def test_the_gold_program_of_the_tour_misses_its_answer(run_page, no_datasets):
    app = run_page("programs", problem=tour.WRONG_GOLD)
    assert any("misses its own answer" in warning.value for warning in app.warning)
