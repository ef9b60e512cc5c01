"""The Retrieval, Lexicon and Search pages."""

from html import escape

import pytest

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
    assert "Right" in app.success[0].value and "margin" in app.success[0].value
    assert len(app.get("vega_lite_chart")) == 5  # two waterfalls, two heatmaps, the margins


def test_a_wrong_query_and_a_slider_that_moves_the_accuracy(page):
    app = page("retrieval", retriever="classic", wrong="true", words="5–15")
    assert "Wrong" in app.error[0].value and "✗ picked" in html(app)
    fitted = float(app.metric[0].value)
    assert float(app.slider("classic_forward").set_value(0.0).run().metric[0].value) < fitted - 0.03
    assert float(app.button[-1].click().run().metric[0].value) == fitted


def test_the_leak_is_labelled_and_its_filter_is_off_at_first(page):
    app = page("retrieval", retriever="classic", benchmark="The leak (an artefact)")
    assert "artefact" in app.warning[0].value and float(app.metric[0].value) < 0.97
    assert app.toggle("leak_filter").set_value(True).run().metric[0].value == "1.000"
    assert not app.exception


def test_a_cell_in_the_address_opens_its_pieces_and_evidence(page):
    text = html(page("retrieval", sentences="Your own", cell="A_0_1"))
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
    app = page("retrieval", sentences="Your own", **query)
    assert any(message in each.value for each in (*app.warning, *app.error, *app.info))


def test_typed_text_is_shown_as_typed(page):
    text = html(page("retrieval", sentences="Your own", sentence=AWKWARD, candidates=AWKWARD))
    assert escape(AWKWARD) in text and "<b>now" not in text


def test_lexicon_opens_on_agua_and_explains_corazon(page):
    app = page("lexicon")
    assert "0.9416" in html(app) and not app.info
    assert "0.0338" in html(app.slider("rounds").set_value(1).run())
    app.button("example.corazón").click().run()
    assert "*yollo* is shared among" in app.info[0].value


def test_an_unknown_word_offers_near_ones(page):
    app = page("lexicon", word="corasón")
    assert "never saw" in app.info[0].value
    assert app.button("subword.corazón").click().run().text_input("word").value == "corazón"


def test_search_finds_either_language_and_narrows_to_a_dialect(page):
    app = page("search", text="noyollo")
    assert "Read as Nahuatl" in app.caption[0].value and "corazón" in html(app)
    app = page("search", text="agua", dialect="Morelos Nahuatl")
    sources = [each.value for each in app.caption if "score" in each.value and "#" in each.value]
    assert len(sources) == 10 and all("Morelos" in each for each in sources)
