"""The Retrieval, Lexicon and Search pages."""

import json
from html import escape

import pytest

from core import bitext
from core.bitext import Corpus, Pair
from core.charts.em_animation import em_animation
from pages.ui.text import literal
from tests.pages.driving import address, button, seen

AWKWARD = "Pay $5 or $x$ coins; 2*3*4 <b>now</b> [a](b)"


@pytest.fixture
def page(run_page):
    def run(name, **query):
        app = run_page(name, **query)
        assert not app.exception
        return app

    return run


def html(app):
    return "".join(element.proto.body for element in app.get("html"))


def test_retrieval_opens_on_a_worked_query(page):
    app = page("retrieval")
    assert "Right" in app.success[0].value and "more than the best wrong" in app.success[0].value
    assert len(app.get("vega_lite_chart")) == 1 and not app.get("plotly_chart")  # the heatmap
    assert "you take off the peel" in html(app) and "model-written" in html(app)
    assert html(app).count("<div><i>") == 1 + 10  # the winner and every candidate are glossed


def test_a_link_opens_the_tab_that_shows_what_it_asks_for(page):
    rivals = page("retrieval", cell="B_0_1")
    assert len(rivals.get("vega_lite_chart")) == 4  # two heatmaps and two waterfalls
    assert "The model links" in seen(rivals)
    weighed = page("retrieval", model="classic", weights="1,0,0,0")
    button(weighed, "Back to the learnt").click().run()
    assert address(weighed) == {"model": "classic", "look": "Weights and margins"}


def test_the_margin_plot_has_every_query_under_its_number(page):
    app = page("retrieval", look="Weights and margins", query="7")
    right, wrong, opened = json.loads(app.get("plotly_chart")[0].proto.spec)["data"]
    assert sorted(right["customdata"] + wrong["customdata"]) == list(range(1000))
    assert max(wrong["y"]) <= 0 <= min(right["y"])
    assert opened["y"][0] == pytest.approx(right["y"][right["customdata"].index(7)], abs=0.01)


def test_the_em_animation_has_a_frame_for_each_round_and_keeps_words_as_text():
    figure = em_animation({"<b>": [0.5, 0.2, 0.1], "7": [0.5, 0.8, 0.9]}, "t", opening_round=2)
    assert [frame.data[0].x for frame in figure.frames] == [(0.5, 0.5), (0.8, 0.2), (0.9, 0.1)]
    assert (figure.data[0].x, figure.data[0].y) == ((0.9, 0.1), ("7", "&lt;b&gt;"))


def test_a_wrong_query_and_a_slider_that_moves_the_accuracy(page):
    app = page("retrieval", model="classic", wrong="true", words="5–15", look="Weights and margins")
    assert "Wrong" in app.error[0].value and "✗ picked" in html(app)
    fitted = float(app.metric[0].value)
    assert float(app.slider("weight.forward").set_value(0.0).run().metric[0].value) < fitted - 0.03
    assert float(app.button[-1].click().run().metric[0].value) == fitted


def test_the_leak_is_labelled_and_its_filter_is_off_at_first(page):
    app = page("retrieval", model="classic", benchmark="leak")
    assert "not a real result" in app.warning[0].value and float(app.metric[0].value) < 0.97
    assert app.toggle("leak_filter").set_value(True).run().metric[0].value == "1.000"
    assert not app.exception


def test_a_cell_in_the_address_opens_its_pieces_and_evidence(page):
    text = html(page("retrieval", sentences="own", cell="A_0_1"))
    assert "<code>iolo</code>" in text and "Dialect:" in text


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"sentence": "qqqq xqxq"}, "No evidence"),
        ({"candidates": "agua\nagua"}, "A tie"),
        ({"sentence": "?"}, "no words"),
        ({"candidates": "agua", "a": "9", "cell": "A_99_x"}, "One candidate"),
    ],
)
def test_typed_input_that_settles_nothing_says_so(page, query, message):
    app = page("retrieval", sentences="own", **query)
    assert any(message in each.value for each in (*app.warning, *app.error, *app.info))


def test_typed_text_is_shown_as_typed(page):
    text = html(page("retrieval", sentences="own", sentence=AWKWARD, candidates=AWKWARD))
    assert escape(AWKWARD) in text and "<b>now" not in text


def test_the_other_text_boxes_keep_text_as_typed(page):
    assert literal(repr(AWKWARD)) in page("lexicon", word=AWKWARD).info[0].value
    app = page("search", text=AWKWARD, model="classic")
    assert app.text_input("text").value == AWKWARD and "<b>now" not in html(app)


def test_a_long_sentence_is_shown_a_readable_part_at_a_time(page):
    long = {"sentence": "in atl " * 50, "candidates": "el agua " * 70}
    app = page("retrieval", sentences="own", a_down="31", **long)
    assert "40 of 100 words" in app.slider[0].label
    assert app.slider[1].value == 51


def test_lexicon_opens_on_agua_and_explains_corazon(page):
    app = page("lexicon")
    assert "0.9416" in html(app) and not app.info
    assert [each.value for each in app.subheader] == [
        "IBM Model 1 (words)",
        "IBM Model 1 (subwords)",
    ]
    assert "water</span>" in html(app) and "model-written" in seen(app)
    first_round = page("lexicon", rounds="1")
    assert "0.0338" in html(first_round) and first_round.get("plotly_chart")
    app.button("example.corazón").click().run()
    assert "The root *yollo* is written in" in app.info[0].value


def test_an_unknown_word_offers_near_ones(page):
    app = page("lexicon", word="corasón")
    assert "never saw" in app.info[0].value
    assert app.button("subword.corazón").click().run().text_input[0].value == "corazón"


def test_a_word_of_the_other_language_is_one_click_away(page):
    app = page("lexicon", word="noyollo")
    next(each for each in app.button if "as Nahuatl" in each.label).click().run()
    assert "<b>corazón</b>" in html(app) and not any("Look it up" in b.label for b in app.button)


def test_every_match_of_the_opening_search_is_glossed(page):
    app = page("search")
    assert html(app).count("<div><i>") == 1 + 10 and "English are model-written" in seen(app)


def test_search_names_the_words_that_training_never_saw(page):
    assert page("search", text="Hello, world. Hello agua!").info[0].value.endswith("Hello, world")
    assert not page("search").info


def test_search_finds_either_language_and_narrows_to_a_dialect(page):
    app = page("search", text="noyollo")
    assert "Read as Nahuatl" in app.caption[0].value and "corazón" in html(app)
    app = page("search", text="agua", dialect="Morelos Nahuatl")
    sources = [each.value for each in app.caption if "score" in each.value and "#" in each.value]
    assert len(sources) == 10 and all("Morelos" in each for each in sources)


def everything(app):
    kinds = ("markdown", "caption", "info", "warning", "success", "error", "subheader")
    widgets = ("selectbox", "text_input", "text_area", "button", "button_group", "vega_lite_chart")
    return html(app) + "".join(str(e.proto) for kind in (*kinds, *widgets) for e in app.get(kind))


@pytest.mark.parametrize("kind", ["classic", "subword"])
def test_each_page_works_on_an_own_corpus_under_its_own_names(page, own_models, kind):
    views = [
        ("retrieval", {"cell": "A_0_1"}),
        ("retrieval", {"sentences": "own"}),
        ("retrieval", {"look": "Weights and margins"}),
        ("lexicon", {}),
        ("lexicon", {"rounds": "1"}),
        ("search", {"cell": "M_0_1"}),
    ]
    for name, query in views:
        app = page(name, model=f"mine-{kind}", **query)
        shown = everything(app).replace("Nahuatl\\342\\200\\223Spanish \\302\\267 Axolotl", "")
        shown = shown.replace("Nahuatl–Spanish · Axolotl", "")  # the way back, among the corpora
        assert not app.error and "The link asks" not in shown and "English" in shown
        assert not any(stray in shown for stray in ("Nahuatl", "Spanish", "agua", "Axolotl"))
        assert "<b>Indo" not in html(app)
    app.query_params.clear()  # as the menu does
    assert app.switch_page("pages/lexicon.py").run().selectbox("corpus").value == "mine-subword"
    assert app.selectbox("corpus").set_value("subword").run().query_params["model"] in (
        "subword",
        ["subword"],
    )


def test_a_model_that_is_replaced_leaves_nothing_stale(page, cache):
    for house in ("rumah", "griya"):
        pairs = Corpus((Pair(house, "house"), Pair("buku", "book")), ("Query", "English"))
        bitext.save(bitext.train("classic", pairs), "mine")
        assert f"<b>{house}</b>" in html(page("lexicon", model="mine", word="house"))
        assert house in html(page("search", model="mine", text="house"))


def test_guess_first_hides_the_answer_until_it_is_revealed(page):
    app = page("retrieval", guess="true")
    assert not app.success and "✓" not in everything(app) and "in no order" in html(app)
    assert next(b for b in app.button if b.label == "Reveal").click().run().success
    app = page("lexicon", guess="true")
    assert "0.9416" not in html(app) and "agua</mark>" in html(app).lower()
    assert "0.9416" in html(next(b for b in app.button if b.label == "Reveal").click().run())


@pytest.mark.parametrize(
    ("name", "query"),
    [
        ("retrieval", {"model": "../x"}),
        ("retrieval", {"query": "1000"}),
        ("retrieval", {"weights": "1,nan"}),
        ("lexicon", {"language": "Otomí"}),
        ("search", {"match": "11"}),
    ],
)
def test_a_link_to_what_is_not_there_says_so(page, name, query):
    assert "link" in page(name, **query).warning[0].value


def test_a_query_of_the_pool_opens_among_its_best_candidates(page):
    app = page(
        "retrieval", benchmark="test-pool", query="7", model="classic", look="Weights and margins"
    )
    assert "✓ right" in html(app) and app.metric[0].value == "0.776"


def test_the_tab_opens_on_a_sample_and_offers_other_languages_with_credit(page, cache):
    app = page("your_data", subject="bitext")
    assert [box.value for box in app.text_input[:2]] == ["Turkish", "English"]
    assert "held out as a benchmark" in html(app)
    assert "Kolo corpus" in everything(page("your_data", subject="bitext", **{"from": "mixtec"}))


def test_the_encoder_is_off_on_a_shared_app(run_page, monkeypatch):
    monkeypatch.setenv("SHOWWORK_PUBLIC", "1")
    assert "off on a shared app" in run_page("retrieval", model="minilm").error[0].value
