"""The Corpus page, and what it stores."""

import shutil
from pathlib import Path

import pytest

from core import bitext, jobs
from core.bitext import Pair
from core.bitext.aligner.gold import GoldLinks
from core.bitext.building import catalogue, checking, examples
from core.bitext.building.catalogue import EXAMPLE
from core.bitext.building.cleaning import PairDecision
from core.bitext.building.faults import Fault
from core.bitext.building.mining import SentenceList
from core.bitext.correcting import corrections
from core.bitext.datasets import own_sets
from core.errors import InputError
from core.jobs import JobContext
from core.storage import artefacts, store, workspace
from tests.pages.driving import address, button, control, seen

pytestmark = pytest.mark.usefixtures("no_datasets")

FORMAT_1 = Path(__file__).parents[2] / "formats" / "corpus-1"
AWKWARD = "Pay $5 or $x$ coins; 2*3*4 <b>now</b> [a](b)"


@pytest.fixture
def jobs_at_once(monkeypatch):
    def submit(function, arguments, title):
        function(JobContext(), **arguments)
        return type("Done", (), {"id": title})

    monkeypatch.setattr(jobs, "submit", submit)
    monkeypatch.setattr(checking, "fold_count", lambda pairs: 2)


def test_the_examples_are_current_and_good():
    checked, (_, planted) = catalogue.load_check(EXAMPLE), examples.spoiled_corpus()
    assert all(checked.count(fault) for fault in Fault)
    assert sum(bool(checked.findings[place].faults) for place in planted) > 0.6 * len(planted)
    assert catalogue.load_matches(EXAMPLE).scores(examples.loose_lists()[1])[2] > 0.85
    water = catalogue.load_dictionary(EXAMPLE).listed(bitext.Side.CANDIDATE, "agua")[0]
    assert water.words == ("atl", "agua")


def test_a_decision_moves_on_and_is_there_in_a_new_session(run_page):
    checked = catalogue.load_check(EXAMPLE)
    first, second = checked.ranking[:2]
    app = button(run_page("corpus"), "Keep").click().run()
    assert address(app) == {"line": str(second + 1)}
    button(app, "Drop").click().run()
    assert catalogue.load_decisions(EXAMPLE) == {first: "keep", second: "drop"}

    again = run_page("corpus")
    kept = len(checked.corpus) - checked.count() + 1
    assert "You decided: ✓ Keep" in seen(again) and f"It keeps **{kept:,} of" in seen(again)
    button(again, "Undo").click().run()
    assert catalogue.load_decisions(EXAMPLE) == {second: "drop"}


def test_a_kind_of_fault_is_decided_at_once(run_page):
    app = button(run_page("corpus", show="swapped"), "Turn them all").click().run()
    decisions = catalogue.load_decisions(EXAMPLE)
    assert list(decisions.values()) == [PairDecision.TURN] * len(app.dataframe[0].value)


def test_the_threshold_trades_precision_for_recall(run_page):
    def figures(app):
        assert not app.exception
        return [int(metric.value.strip("%")) for metric in app.metric]

    app = run_page("corpus", tool="mine")
    assert "makes a margin of" in seen(app) and "Shared letters" in seen(app)
    accepted, precision, recall = figures(app)
    low = figures(control(app, "Threshold").set_value(0.0).run())
    assert low[0] > accepted and low[1] < precision and low[2] >= recall


@pytest.mark.parametrize(
    "query",
    [
        {"line": "99999"},
        {"corpus": "nobody's"},
        {"tool": "mine", "threshold": "nan"},
        {"tool": "dictionary", "entry": "-1"},
    ],
)
def test_a_wrong_address_is_named(run_page, query):
    assert "which is not here" in seen(run_page("corpus", **query))


def test_a_persons_corpus_is_checked_and_gets_a_dictionary(run_page, invented, jobs_at_once):
    pairs = [Pair(AWKWARD, AWKWARD), *invented.pairs]
    own_sets.save(own_sets.PairSet(invented.with_pairs(pairs)), "mine")
    app = button(run_page("corpus", corpus="mine"), "Check it").click().run()
    assert AWKWARD in seen(app) and "never translated" in seen(app) and "Axolotl" not in seen(app)

    app = button(run_page("corpus", corpus="mine", tool="dictionary"), "Make it").click().run()
    assert "bread" in seen(app) and "have changed since" not in seen(app)
    catalogue.decide("mine", {catalogue.load_check("mine").ranking[-1]: PairDecision.DROP})
    assert "have changed since" in seen(app.run())
    assert "check.corpus on mine" in seen(run_page("your_data", subject="saved"))

    artefacts.remove(artefacts.find(artefacts.ArtefactKind.DATA_SET, "bitext", "mine"))
    assert store.names("corpora") == []


def test_the_dictionary_opens_on_a_common_word(run_page):
    assert "**xochitl** and **flores** are linked" in seen(run_page("corpus", tool="dictionary"))


def test_corrected_links_reach_the_dictionary(run_page, jobs_at_once):
    pairs = [Pair("aa bb", "xx yy"), Pair("aa bb cc", "xx yy zz")]
    own_sets.save(own_sets.PairSet(bitext.Corpus(pairs)), "mine")
    app = button(run_page("corpus", corpus="mine", tool="dictionary"), "Make it").click().run()
    assert "**aa** and **xx**" in seen(app)
    corrections.put([GoldLinks.parse(pairs[0], "0-1 1-0")])
    button(app.run(), "Make it again").click().run()
    assert "**aa** and **yy**" in seen(app) and "have changed since" not in seen(app)


def test_a_tiny_corpus_is_not_said_to_be_judged_by_models(run_page, invented, jobs_at_once):
    own_sets.save(own_sets.PairSet(invented.with_pairs(invented.pairs[:5])), "few")
    text = seen(button(run_page("corpus", corpus="few"), "Check it").click().run())
    assert "only copies, duplicates and lengths" in text and "judged by models" not in text


def test_lists_are_mined_by_learning_from_a_persons_corpus(
    run_page, invented, unseen, jobs_at_once
):
    own_sets.save(own_sets.PairSet(invented), "mine")
    catalogue.save_lists(examples.deal(list(unseen.pairs), 25, 12)[0], "a")
    app = run_page("corpus", tool="mine", lists="a", corpus="mine")
    assert "25 Invented sentences" in seen(button(app, "Mine them").click().run())
    choice = control(app, "A model")
    assert choice.value == "mine-subword" and not any("learn" in each for each in choice.options)


def test_a_persons_lists_are_mined_and_deleted(run_page, small, unseen, jobs_at_once):
    bitext.save(small["subword"], "invented")
    lists, _ = examples.deal(list(unseen.pairs), 25, 12)
    assert catalogue.save_lists(lists, "a") == catalogue.save_lists(lists, "a") == "a"
    app = run_page("corpus", tool="mine", lists="a")
    control(app, "A model").set_value("invented").run()
    assert "25 Invented sentences" in seen(button(app, "Mine them").click().run())
    assert control(run_page("corpus", tool="mine", lists="a"), "A model").value == "invented"
    assert catalogue.save_lists(lists[::-1], "a") == "a-2"
    button(app, "Delete them").click().run()
    assert store.names("mining") == ["mining/lists/a-2"]


def test_a_visitors_lists_are_limited():
    long = SentenceList("long", ["a sentence"] * 1_001)
    with workspace.using(workspace.of_visitor("secret")), pytest.raises(InputError, match="1,000"):
        catalogue.save_lists((long, long), "long")


def test_format_1_opens(cache):
    shutil.copytree(FORMAT_1, cache, dirs_exist_ok=True)
    assert catalogue.load_check("sample").findings[-1].faults == (Fault.COPY,)
    assert catalogue.load_decisions("sample") == {0: PairDecision.DROP}
    assert (
        catalogue.load_dictionary("sample").listed(bitext.Side.QUERY, "küçük")[0].words[1]
        == "small"
    )
    mined = catalogue.load_matches("sample")
    assert mined.pair(mined.accepted()[0]).query == "Okulumuz büyük."
