"""The shipped models and their recorded runs."""

import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction as F

import pytest

from core.storage import store
from core.storage.runs import load_run
from core.stories import load_model, mask, solve
from core.stories.datasets import public, sets
from core.stories.filters import Filter
from core.stories.grammar import RECIPE_LANGUAGE
from core.stories.models import catalogue
from core.stories.models.recorded import recorded_solution
from core.stories.models.tfidf import terms
from core.stories.training import pipeline
from core.stories.training.examples import training_examples

RUNS = [name.split("/")[2:] for name in store.names("runs/stories") if "local" not in name]


@pytest.mark.parametrize(("dataset", "model"), RUNS)
def test_a_run_is_of_the_shipped_model(dataset, model):
    run = load_run("stories", dataset, model)
    assert (
        run.manifest.data["model"] == catalogue.STORE.artefact(model.partition(".")[0]).fingerprint
    )


@pytest.mark.parametrize("name", catalogue.SHIPPED)
@pytest.mark.parametrize(
    "dataset",
    ["examples", pytest.param("svamp-held-out", marks=pytest.mark.datasets("stories/SVAMP.json"))],
)
def test_a_sample_of_a_run_is_recomputed(name, dataset, flan_t5):
    run = load_run("stories", dataset, name)
    for problem in sets.problems(dataset)[::25][:6]:
        recorded = run.candidates[run.candidates["id"] == problem.id].iloc[0]
        beams = solve(problem.text, name, sets.usual_filter(dataset)).beams
        fresh = {str(beam.equation): beam.probability for beam in beams}
        assert fresh[recorded["label"]] == pytest.approx(recorded["score"], abs=0.15)


def test_recorded_solutions_give_the_recorded_answers():
    run = load_run("stories", "examples", "base")
    for problem, item in zip(public.examples(), run.items.itertuples(), strict=True):
        solution = recorded_solution(mask(problem.text), "base", Filter.AUTO)
        assert (str(solution.answer), solution.confidence) == (
            item.prediction,
            pytest.approx(item.confidence),
        )
    assert recorded_solution(mask(problem.text, {0: F(987)}), "base", Filter.AUTO) is None


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Lena had 23 marbles and lost 8 of them. How many does she have now?", 15),
        ("A juice costs $4.75 and a roll costs $1.50. How much do they cost together?", F("6.25")),
        ("130 pupils go on a trip. Each bus holds 40. How many buses are needed?", 4),
        ("Ravi runs three km every day. How far does he run in 2 weeks?", 42),
    ],
)
def test_base_solves_typed_stories(text, answer, flan_t5):
    assert solve(text).answer == answer


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Mina scored 12, 15, 9 and 16 in four quizzes. What is her mean score?", "13"),
        (
            "A flag is a triangle with a base of 30 cm and a height of 14 cm. What is its area?",
            "210 cm²",
        ),
        ("Two numbers add up to 50 and differ by 8. What is the larger number?", "29"),
        (
            "Share 3 pizzas equally among 4 friends. How many pizzas does each friend get?",
            "3/4 of a pizza",
        ),
        ("A film starts at 6:45 pm and lasts 95 minutes. When does it end?", "8:20 pm"),
    ],
)
def test_base_is_sure_of_plain_stories_of_the_syllabus(text, answer, flan_t5):
    solution = solve(text)
    assert (solution.answer_text, solution.warnings) == (answer, [])


def test_visitors_at_once_get_their_own_answers(flan_t5):
    texts = [
        f"Lena had {20 + n} marbles and lost {n + 2} of {n + 1} bags. How many?" for n in range(4)
    ]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda text: solve(text, "small"), texts))
    assert together == [solve(text, "small") for text in texts]


def test_a_model_is_loaded_once(monkeypatch):
    built = []

    def build(name, progress):
        time.sleep(0.05)
        built.append(object())
        return built[-1]

    monkeypatch.setattr(catalogue.STORE, "identity", lambda name: "a key of this test")
    monkeypatch.setattr(catalogue, "build", build)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(load_model, ["base"] * 4)) == built * 4


def test_tfidf_equals_scikit_learn():
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    texts = {"gets more": 12, "loses some": 6, "times each each": 27, "gets some": 12}
    problems = [public.Problem("", f"9 {text} 3", F(answer)) for text, answer in texts.items()]
    lessons, story = training_examples(problems, RECIPE_LANGUAGE), mask("9 gets each each new 3")
    peer = make_pipeline(TfidfVectorizer(analyzer=terms), LogisticRegression(C=10, max_iter=1000))
    peer.fit([lesson.story for lesson in lessons], [str(lesson.labels[0]) for lesson in lessons])
    model = pipeline.fit_tfidf("tfidf", lessons)
    assert model.probabilities(story, model.templates) == pytest.approx(
        list(peer.predict_proba([story])[0]), abs=1e-3
    )
