"""With "Guess first" on, no page or tab gives an answer away before it is revealed."""

import pytest

from core.programs.datasets import sets
from core.programs.operations import Category
from core.programs.workbench import storage
from core.programs.workbench.drafts import Draft
from pages.ui.navigation import ENTRIES
from tests.pages.driving import button, seen

pytestmark = pytest.mark.usefixtures("no_datasets")

LENA = {"story": "Lena had 23 marbles and lost 8. How many are left?", "solver_model": "tfidf"}
# A page, its address, and words that would give an answer away.
VIEWS = [
    ("home", {}, ["*atl*", "→ atl", "two thirds", "only the particle", "36 people"]),
    ("your_data", {"subject": "programs"}, ["Answerb"]),
    ("lessons", {"lesson": "nahuatl", "step": "leak"}, ["The score", "Remember", "Your turn"]),
    ("solver", LENA, ["15", "chosen"]),
    ("solver", {**LENA, "equation": "23 - 8"}, ["15", "Yours"]),
    ("solver", {**LENA, "look": "Search tree"}, ["15"]),
    ("solver", {**LENA, "look": "Attention"}, ["15"]),
    ("weak_labels", {}, ["Picked by", "the rule", "the model"]),
    ("weak_labels", {"scope": "A data set"}, ["True equation", "The rule's label"]),
    ("behaviour", {"show": "faults"}, ["Changed, and should not", "Open in the Solver"]),
    ("behaviour", {"view": "story"}, ["As expected", "Changed, and should not", "confidence"]),
    ("programs", {}, ["correct", "Confidence", "Gold program", "The sum of"]),
    ("workbench", {}, ["correct answer, 18", "seccorrect"]),
    ("workbench", {"mode": "practise", "problem": "examples-0"}, ["seccorrect", "Accepted"]),
    ("workbench", {"mode": "review"}, ["seccorrect", "divide", "correct answer"]),
    ("retrieval", {"model": "classic"}, ["✓", "Right."]),
    ("retrieval", {"model": "classic", "look": "A or B?"}, ["Why A", "Candidate B"]),
    ("retrieval", {"model": "classic", "look": "Weights and margins"}, ["are right"]),
    ("retrieval", {"model": "classic", "look": "Export"}, ["Pharaoh"]),
    (
        "retrieval",
        {"model": "classic", "sentences": "own", "cell": "A_0_1"},
        ["picked", "The model links"],
    ),
    ("lexicon", {}, ["0.9416", "taught the model"]),
    ("lexicon", {"rounds": "1"}, ["0.0338"]),
    ("search", {"model": "classic"}, ["#1", "Signal"]),
    ("align", {}, ["missed", "AER"]),
    ("corpus", {}, ["score -", "We spoiled it", "The clean corpus"]),
    ("corpus", {"tool": "mine"}, ["✓ right", "makes a margin"]),
    ("corpus", {"tool": "dictionary", "find": "atl"}, ["agua"]),
    ("errors", {"case": "change-10", "beams": "1", "show": "all"}, ["1625", "Outranked."]),
    ("errors", {"subject": "bitext"}, ["The answer", "✓"]),
    ("compare", {"case": "change-10", "show": "all"}, ["1625", "✓"]),
]


def test_every_page_is_tried():
    never_shows_an_answer = {"practice"}
    assert {page for page, _, _ in VIEWS} | never_shows_an_answer == set(ENTRIES)


@pytest.mark.parametrize(("page", "query", "answers"), VIEWS, ids=lambda each: str(each)[-30:])
def test_an_answer_is_hidden_until_it_is_revealed(run_page, page, query, answers):
    if "mode" in query:
        problem = sets.problems("examples")[0]
        with storage.changing() as work:
            work.practise(Draft(problem, problem.program))
            work.submit(Draft(problem, problem.program), "first", Category.PHYSICS)
    app = run_page(page, guess="true", **query)
    assert [answer for answer in answers if answer in seen(app)] == []
    if page in ("home", "your_data"):  # they have no question to reveal the answer to
        app.sidebar.toggle[0].set_value(False).run()
    else:
        button(app, "Reveal").click().run()
    assert [answer for answer in answers if answer in seen(app)]


def test_a_link_to_the_faults_lists_every_story(run_page):
    def listed(**query):
        return list(run_page("behaviour", **query).dataframe[0].value["id"])

    assert listed(show="faults", guess="true") == listed(show="all") != listed(show="faults")
