"""A linguist's own files, with glosses beside the text, in the commands and on the pages."""

from itertools import permutations

import pytest

from core import bitext
from core.bitext import Corpus, Pair, Side
from core.bitext.building import dictionary
from core.bitext.building.faults import gist
from core.bitext.datasets import own_sets
from tests.pages.driving import button, control, seen

pytestmark = pytest.mark.usefixtures("no_datasets")

FORMS = [("align", "Align them"), ("corpus", "Check them")]


@pytest.fixture
def table(invented):
    """Return a table under these headings: a reference, a text, a gloss and a translation."""

    def with_headings(headings="Ref,Text,Gloss,Free translation"):
        rows = (
            f"t{k},{pair.query},DET {pair.translation.upper()},{pair.translation}\n"
            for k, pair in enumerate(invented.pairs[:25])
        )
        return f"{headings}\n{''.join(rows)}"

    return with_headings


@pytest.mark.parametrize(
    "command",
    [("corpus", "check"), ("corpus", "dictionary"), ("align", "--model", "hmm", "--sentences")],
)
def test_a_command_reads_the_columns_that_are_named(showwork, write, table, command):
    file = write("notes.csv", table())
    refused = showwork(*command, file)
    assert refused.code == 2 and "--languages A B" in refused.err
    result = showwork(*command, file, "--languages", "Free translation", "Text")
    header = result.out.splitlines()[0]
    assert header.index("free") < header.index("text") and "DET" not in result.out


def test_columns_that_were_guessed_are_named(showwork, write, table):
    result = showwork("corpus", "check", write("notes.csv", table("id,Zenzon,Spanish,English")))
    assert "its columns Spanish and English. Not read: 'zenzon'." in result.err


@pytest.mark.parametrize(("page", "action"), FORMS)
def test_a_page_asks_for_the_columns(run_page, table, page, action, monkeypatch):
    monkeypatch.setattr("pages.ui.your_data.jobs.start", lambda *arguments: True)
    app = run_page(page, upload="true")
    app.file_uploader[0].set_value(("notes.csv", table().encode(), "text/csv")).run()
    control(app, "First language").set_value("text").run()
    control(app, "Second language").set_value("free_translation").run()
    assert not button(app, action).click().run().exception
    corpus = own_sets.STORE.load("notes").training
    assert corpus.languages == ("Text", "Free translation") and len(corpus) == 25


@pytest.mark.parametrize(("page", "action"), FORMS)
def test_a_page_asks_for_the_names_of_the_languages(run_page, page, action, monkeypatch):
    monkeypatch.setattr("pages.ui.your_data.jobs.start", lambda *arguments: True)
    app = run_page(page, upload="true")
    app.file_uploader[0].set_value(("few.txt", b"mwana wanga ||| my child\n", "text/plain")).run()
    control(app, "Name of the first").set_value("Target").run()
    assert "different names" in seen(app)
    control(app, "Name of the first").set_value("Chewa").run()
    button(app, action).click().run()
    assert own_sets.STORE.load("few").training.languages == ("Chewa", "Target")


@pytest.mark.parametrize(
    "command",
    [("align",), ("retrieve", "--queries"), ("lexicon", "--all", "--train"), ("corpus", "check")],
)
def test_no_command_writes_over_its_input(showwork, write, command):
    file = write("pairs.txt", "atl ||| agua\n")
    result = showwork(*command, file, "--out", file)
    assert result.code == 2 and "never changed" in result.err
    assert file.read_text() == "atl ||| agua\n"


def test_align_says_when_its_model_knows_other_languages(showwork, write):
    other = showwork("align", write("a.txt", "ndi na mwana wanga ||| I have a child\n"))
    assert other.code == 0 and "`--model hmm` learns from your own pairs" in other.err
    assert not showwork("align", write("b.txt", "in atl ||| el agua\n")).err


def test_tone_letters_belong_to_their_words():
    words = {"ma˥": "mother", "ma˧˥": "hemp", "ma˨˩˦": "horse", "ma˥˩": "scold"}
    pairs = [Pair(f"{a} {b}", f"{words[a]} {words[b]}") for a, b in permutations(words, 2)]
    corpus = Corpus(pairs)
    assert dict(entry.words for entry in dictionary.build(corpus).entries) == words
    assert gist("ma˥") != gist("ma˥˩")
    bitext.save(bitext.train("subword", corpus), "tones")
    found = bitext.Lexicon(bitext.load("tones")).look_up("ma˨˩˦", Side.QUERY)
    assert found.translations[0].word == "horse"


def test_links_are_written_as_a_workbook_that_reads_back(showwork, write, tmp_path):
    command = "align", write("pairs.txt", "aa bb ||| xx yy\n"), "--model", "hmm"
    showwork(*command, "--sentences", "--out", tmp_path / "links.xlsx")
    assert (tmp_path / "links.xlsx").read_bytes().startswith(b"PK")
    assert "AER 0.0000" in showwork(*command, "--gold", tmp_path / "links.xlsx").err


@pytest.mark.parametrize(
    ("name", "header"),
    [("links.csv", "source,target,links"), ("links.txt", "source\ttarget\tlinks")],
)
def test_the_name_of_the_file_chooses_the_separator(showwork, write, tmp_path, name, header):
    command = "align", write("pairs.txt", "aa bb ||| xx yy\n"), "--model", "hmm"
    showwork(*command, "--sentences", "--out", tmp_path / name)
    assert (tmp_path / name).read_text(encoding="utf-8").splitlines()[0] == header
    assert "AER 0.0000" in showwork(*command, "--gold", tmp_path / name).err


def test_the_way_from_mining_to_a_corpus_of_ones_own(run_page):
    app = button(run_page("corpus", tool="mine", upload="true"), "Bring your own pairs").click()
    assert app.run().file_uploader[0].label.startswith("Your pairs")
