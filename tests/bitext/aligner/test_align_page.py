"""The Align page without a browser, and its drawings."""

import pytest

from core.bitext import Pair, tasks
from core.bitext.aligner.gold import GoldLinks
from core.bitext.aligner.rows import read_in_order
from core.bitext.correcting import corpora, corrections
from core.bitext.datasets import own_sets
from core.charts import links
from core.charts.links import LinkKind, LinkPicture
from core.jobs import JobContext
from core.serving import memory
from tests.pages.driving import button, control, seen

pytestmark = pytest.mark.usefixtures("no_datasets")


@pytest.fixture
def mine(write):
    """The HMM gets the first pair right, and two links of the second one wrong."""
    file = write("mine.tsv", "aa bb\txx yy\t0-0 1-1\naa bb cc\txx yy zz\t0-1 1-0 2-2\n")
    return own_sets.save(corpora.with_gold(*read_in_order(file), table=file)[0], "mine")


def test_it_opens_on_a_pair_that_needs_word_order(run_page):
    text = seen(run_page("align"))
    assert "**IBM Model 1** · :green[3 right]" in text and "**HMM** · :green[9 right]" in text


def test_the_worst_pair_is_first_and_a_correction_steers_it_after_a_restart(run_page, mine):
    app = run_page("align", corpus=mine)
    assert [label[:12] for label in control(app, "Pair (").options] == [
        "2 · AER 0.67",
        "1 · AER 0.00",
    ]
    assert "**HMM** · :green[1 right], :orange[2 missed], :red[2 extra]" in seen(app)

    app = run_page("align", corpus=mine, pair="0")
    app.text_input[1].set_value("0-1 1-0")
    button(app, "Save").click().run()
    button(app, "Train again").click().run()
    memory.clear()
    text = seen(run_page("align", corpus=mine, order="changed"))
    assert "changed the links of 1 other pair" in text
    assert "**HMM** · :green[3 right], :orange[0 missed]" in text


def test_links_are_accepted_and_undone_and_wrong_ones_are_refused(run_page, mine):
    app = run_page("align", corpus=mine, pair="0")
    app.text_input[1].set_value("0-7")
    assert "does not fit" in button(app, "Save").click().run().error[0].value
    button(app.run(), "These links are right").click().run()
    assert [each.row[2] for each in corrections.load().current.values()] == ["0-0 1-1"]
    button(app, "Undo").click().run()
    assert not corrections.load().current


@pytest.mark.parametrize(
    ("query", "words"),
    [({"pair": "100"}, "not here"), ({"corpus": "x"}, "not here"), ({"find": "qqq"}, "No pair")],
)
def test_an_address_that_leads_nowhere_says_so(run_page, query, words):
    assert words in seen(run_page("align", **query))


def test_a_picture_marks_each_kind_of_link():
    picture = LinkPicture((["a", "b"], ["x", "y"]), dict.fromkeys([(0, 0), (0, 1)], LinkKind.PLAIN))
    corrected = picture.corrected_to({(0, 0), (1, 1)})
    assert corrected.links == {
        (0, 0): LinkKind.PLAIN,
        (0, 1): LinkKind.REMOVED,
        (1, 1): LinkKind.ADDED,
    }
    assert corrected.against(GoldLinks.parse(Pair("a b", "x y"), "0?0 1-0 0?1")).links == {
        (0, 0): LinkKind.RIGHT,
        (1, 0): LinkKind.MISSED,
        (1, 1): LinkKind.EXTRA,
    }


@pytest.mark.parametrize("draw", [links.arcs, links.matrix])
def test_words_stay_text_in_a_drawing(draw):
    markup = draw(LinkPicture((['"><img>'], ["<i>&amp;"]), {(0, 0): LinkKind.PLAIN}))
    assert "<img" not in markup and "<i>" not in markup and "&lt;i&gt;&amp;amp;" in markup


def test_a_stored_hmm_serves_the_other_pages_and_can_be_passed_on(
    run_page, showwork, invented, tmp_path
):
    own_sets.save(own_sets.divide(invented), "mine")
    tasks.train_on_set(JobContext(), dataset="mine", kind="hmm", name="mine-hmm")
    assert "mikalu" in seen(run_page("lexicon", model="mine-hmm", word="water"))
    assert "mikalu" in seen(run_page("search", model="mine-hmm", text="water", cell="M_1_0"))
    assert "Shared letters" in seen(run_page("retrieval", model="mine-hmm", cell="A_1_0"))
    file = tmp_path / "model.showwork"
    assert showwork("model", "export", "mine-hmm", "--out", file).code == 0
    assert showwork("model", "import", file, "--name", "copy").code == 0
