import pytest

from core.charts import palette
from core.errors import ModelUnavailableError
from core.serving import memory
from core.stories.datasets import public

STORY = "Lena had 23 marbles and lost 8 of them. How many does she have now?"


def html(app):
    assert not app.exception
    return " ".join(element.proto.body for element in app.get("html"))


@pytest.fixture
def no_hub(monkeypatch):
    def refuse(*_, **__):
        raise ModelUnavailableError("It could not be downloaded.")

    memory.clear()
    monkeypatch.setattr("core.data.hub.fetch", refuse)


def test_the_solver_opens_on_a_solved_example_with_no_download(run_page, no_hub):
    app = run_page("solver")
    (example,) = (p for p in public.examples() if p.text == app.text_area[0].value)
    assert app.metric[0].value.split()[0].lstrip("$") == str(example.answer)
    assert html(app).count("<tr style") == 1 + 10


def test_the_solver_never_paints_a_beam_in_the_colour_of_a_right_answer(run_page, no_hub):
    shown = html(run_page("solver"))
    assert "<b>chosen</b>" in shown and "✓" not in shown
    assert palette.tint(palette.RIGHT).rpartition(",")[0] not in shown


def test_without_the_hub_the_solver_offers_tfidf(run_page, no_hub):
    app = run_page("solver", story=STORY)
    assert "could not be downloaded" in app.error[0].value
    next(button for button in app.button if button.label == "Use TF-IDF").click().run()
    assert "<b>chosen</b>" in html(app)


@pytest.mark.parametrize(
    ("story", "cause"),
    [(" ", "empty"), ("How many?", "no numbers"), ("3 cats. " * 400, "too long")],
)
def test_a_story_that_cannot_be_solved_gets_a_message(run_page, story, cause):
    assert cause in run_page("solver", story=story).error[0].value


def test_typed_text_stays_text(run_page):
    app = run_page("solver", story="Pay $5 or $x$ coins; <b>now</b> [a](b)", solver_model="tfidf")
    assert "or $x$ coins; &lt;b&gt;now&lt;/b&gt; [a](b)" in html(app)


def test_a_number_is_corrected_or_ignored(run_page):
    app = run_page("solver", story=STORY, solver_model="tfidf", n0="230", skip1="true")
    assert "n0 = 230" in html(app)
    assert "n1" not in html(app)
    app.text_input(key="n0").set_value("lots").run()
    assert "not a number" in app.error[0].value


def test_two_models_side_by_side(run_page, no_hub):
    labels = [metric.label for metric in run_page("solver", versus="small").metric]
    assert labels[::2] == ["Answer (flan-t5-base)", "Best guess (flan-t5-small)"]


def test_my_equation(run_page):
    app = run_page("solver", story=STORY, solver_model="tfidf", equation="23 + 99")
    assert "122" in html(app)
    assert "cannot write" in app.info[-1].value


def test_weak_labels_of_a_story(run_page):
    app = run_page(
        "weak_labels", solver_model="tfidf", labelled="It is 100, 31 and 7.", answer="62"
    )
    assert app.header[0].value == "3 equations reach 62"
    assert "the rule" in html(app)
    assert "no label" in app.text_input(key="answer").set_value("987654.5").run().warning[0].value


def test_weak_labels_of_a_set(run_page, no_datasets):
    assert run_page("weak_labels", scope="A data set").metric[0].value == "150"
    app = run_page("weak_labels", scope="A data set", stories="SVAMP training")
    assert app.button[0].label == "Download SVAMP"


def test_weak_labels_opens_on_a_spurious_label_with_no_download(run_page, no_hub):
    rows = html(run_page("weak_labels")).split("<tr")
    assert "the rule" in rows[2]
    assert "the model" in rows[3]


@pytest.mark.parametrize(("page", "answer"), [("solver", "allowed"), ("weak_labels", "the model")])
def test_guess_first_hides_the_answer_until_it_is_revealed(run_page, no_hub, page, answer):
    app = run_page(page, guess="true")
    assert answer not in html(app)
    assert not app.metric
    next(button for button in app.button if button.label == "Reveal").click().run()
    assert answer in html(app)


def test_a_tight_host_picks_small(run_page, no_hub, monkeypatch):
    monkeypatch.setenv("SHOWWORK_MODEL", "small")
    assert run_page("solver").button_group[0].value == "small"
    monkeypatch.setenv("SHOWWORK_MODEL", "tiny")
    assert "must be one of" in run_page("solver").error[0].value


def test_a_link_to_a_model_that_is_not_here_says_so(run_page, no_hub):
    assert "not here" in run_page("solver", solver_model="theirs").warning[0].value


def test_a_visitor_cannot_load_a_larger_model_on_a_tight_host(run_page, monkeypatch):
    monkeypatch.setenv("SHOWWORK_MODEL", "small")
    monkeypatch.setenv("SHOWWORK_PUBLIC", "1")
    assert not run_page("solver", solver_model="base").error
    app = run_page("solver", solver_model="base", story=STORY)
    assert "nothing larger than small" in app.error[0].value
    assert "Use flan-t5-small" in [button.label for button in app.button]


def test_hundreds_of_weak_labels_are_counted_and_the_simplest_shown(run_page):
    story = "It is " + " and ".join(["1"] * 7)
    app = run_page("weak_labels", solver_model="tfidf", labelled=story, answer="1")
    assert int(app.header[0].value.split()[0].replace(",", "")) > 100
    assert html(app).count("<tr style") == 1 + 100


def test_weak_labels_takes_an_answer_with_its_unit(run_page):
    story = "A rope of 12 m is cut in 4. How long is a piece?"
    app = run_page("weak_labels", solver_model="tfidf", labelled=story, answer="3 m")
    assert app.header[0].value.endswith(" 3")


def captions(app):
    return " ".join(caption.value for caption in app.caption)


def test_each_compared_model_marks_its_chosen_beam(run_page, no_hub):
    assert html(run_page("solver", versus="small")).count("<b>chosen</b>") == 2


def test_weak_labels_names_a_time_of_day_as_it_was_typed(run_page, no_hub):
    story = "A film starts at 6:45 pm and lasts 95 minutes. When does it end?"
    app = run_page("weak_labels", labelled=story, answer="8:20 pm", guess="true")
    assert app.header[0].value.endswith("20 pm")


def test_weak_labels_says_what_the_search_and_the_model_cannot_write(run_page):
    story = "It lasts 6 weeks. How many days is that?"
    app = run_page("weak_labels", solver_model="tfidf", labelled=story, answer="42")
    assert "cannot write all" in captions(app)
    assert "does not try π" in captions(app.text_input(key="answer").set_value("18.85").run())


def test_weak_labels_of_a_set_explains_its_signs(run_page):
    assert "rounded down" in captions(run_page("weak_labels", scope="A data set"))


def test_behaviour_says_when_the_solver_declines_a_story(run_page):
    story = "Mina scored 12, 15 and 9. Who scored more?"
    app = run_page("behaviour", view="story", story=story, solver_model="tfidf")
    assert "cannot answer this" in app.warning[0].value


def test_the_lesson_says_why_a_dropped_beam_is_chosen(run_page):
    assert "No equation passes" in captions(run_page("lessons", step="beams"))
    assert "No equation passes" not in captions(run_page("lessons", step="beams", beams="10"))


def test_the_equations_of_compared_models_may_wrap(run_page, no_hub):
    tables = [
        part.partition(">")[0]
        for part in html(run_page("solver", versus="small")).split("<table")[1:]
    ]
    assert len(tables) == 2 and not any("nowrap" in table for table in tables)
