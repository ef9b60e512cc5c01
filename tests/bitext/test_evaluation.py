"""The split, the benchmarks, the stored models and their recorded runs."""

import numpy as np
import pytest

from core import bitext
from core.bitext import Side, evaluation
from core.bitext.datasets import benchmarks, sets
from core.bitext.datasets.elotl import axolotl
from core.bitext.models.minilm import REPOSITORY, MiniLM
from core.data import hub
from core.errors import ArtefactError, InputError, ModelUnavailableError
from core.storage import runs


def test_the_split_has_the_stated_sizes_and_no_shared_sentence():
    split = axolotl()
    parts = split.training, split.validation, split.test
    assert [len(part) for part in (*parts, split.whole)] == [10_000, 1_000, 1_000, 14_599]
    for side in Side:
        assert len({text for part in parts for text in part.texts(side)}) == 12_000


@pytest.mark.parametrize("name", ["validation", "validation-hard", "leak"])
def test_each_query_has_ten_candidates_with_its_own_among_them(name):
    task = sets.task(name)
    assert all(len(set(row)) == 10 and i in row for i, row in enumerate(task.options.tolist()))
    assert np.bincount(task.answers).min() > 60


def test_hard_distractors_come_from_the_same_document():
    task = sets.task("validation-hard")
    documents = np.array([pair.document for pair in task.corpus.pairs])
    enough = np.array([np.count_nonzero(documents == each) >= 10 for each in documents])
    assert (documents[task.options] == documents[:, None])[enough].all()


def test_the_leak_filter_helps_only_where_there_is_a_leak(shipped):
    model = shipped["classic"]
    assert not evaluation.known_distractors(sets.task("validation"), model.corpus)
    run = evaluation.recorded(model, "classic", "leak")
    known = evaluation.known_distractors(sets.task("leak"), model.corpus)
    assert evaluation.rejudge(run, model.weights, known)["correct"].all()
    assert not evaluation.rejudge(run, model.weights)["correct"].all()


def test_a_run_can_be_judged_again_under_other_weights(model, unseen):
    (result,) = evaluation.evaluate(model, "mine", [("unseen", benchmarks.one_of_ten(unseen))])
    same = evaluation.rejudge(result.run, model.weights)
    assert np.allclose(same["margin"], result.run.items["margin"], atol=0.02)
    first = evaluation.rejudge(result.run, np.eye(len(model.weights))[0])
    assert first["correct"].sum() == result.alone[model.signals[0].title].right
    assert not evaluation.rejudge(result.run, [0] * len(model.weights))["correct"].any()


def check_sample(model, dataset, queries):
    run, task = runs.load_run("bitext", dataset, model.kind), sets.task(dataset)
    assert run.manifest.data == {"model": model.fingerprint, "pairs": task.corpus.fingerprint}
    for query in queries:
        rows = run.candidates[run.candidates["id"] == str(query)]
        assert set(rows["label"].astype(int)) <= set(task.options[query])
        texts = [task.sentences[int(label)] for label in rows["label"]]
        scores = model.score(model.measure([task.corpus.pairs[query].query], texts))[0]
        assert scores == pytest.approx(rows["score"].to_numpy(), abs=2e-3)


@pytest.mark.parametrize("name", ["subword", "classic"])
@pytest.mark.parametrize(
    "dataset",
    [
        pytest.param(each, marks=[pytest.mark.datasets("nahuatl")] * (each == "americasnlp"))
        for each in benchmarks.TITLES
    ],
)
def test_a_sample_of_each_shipped_run_is_what_the_model_gives(name, dataset, shipped):
    check_sample(shipped[name], dataset, range(0, 600, 150))


def test_minilm_repeats_its_run_shreds_words_and_reads_long_texts_whole(shipped):
    if not hub.local_folder(REPOSITORY):
        pytest.skip(f"needs {REPOSITORY} in the Hugging Face cache")
    model = shipped["minilm"]
    check_sample(model, "validation", [0])
    nahuatl, spanish = model.scorer.encoder_tokens("noyollotzin corazón")
    assert "".join(nahuatl) == "noyollotzin" and len(nahuatl) > 2 and spanish == ["corazón"]
    one, other = model.scorer.read(["la casa " * 70 + end for end in ("agua", "fuego")], Side.QUERY)
    assert not np.allclose(one, other, atol=1e-4)


def test_a_missing_encoder_is_a_plain_error(monkeypatch):
    def refuse(*_, **__):
        raise OSError

    monkeypatch.setattr(hub, "local_folder", lambda _: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    with pytest.raises(ModelUnavailableError, match="subword needs no download"):
        MiniLM().read(["atl"], Side.QUERY)


@pytest.mark.parametrize(
    ("name", "dataset", "floor"),
    [
        ("classic", "test", 0.925),
        ("subword", "test", 0.985),
        ("subword", "test-hard", 0.965),
        ("subword", "test-pool", 0.92),
        ("subword", "americasnlp", 0.89),
    ],
)
def test_shipped_accuracy(name, dataset, floor):
    assert runs.load_run("bitext", dataset, name).accuracy.value >= floor


def test_a_stored_model_scores_as_the_trained_one(model, unseen, cache):
    bitext.save(model, "mine", "train")
    loaded, texts = bitext.load("mine"), [unseen.texts(side) for side in Side]
    assert np.allclose(loaded.measure(*texts), model.measure(*texts), atol=1e-5)
    assert (loaded.weights, loaded.corpus.pairs) == (model.weights, model.corpus.pairs)


@pytest.mark.parametrize(
    "content", [b"PK", b"version https://git-lfs.github.com/spec/v1\noid\nsize\n"]
)
def test_a_damaged_table_is_named_with_its_remedy(content, small, cache):
    bitext.save(small["subword"], "mine")
    (file,) = cache.rglob("pieces-forward*")
    file.write_bytes(content)
    with pytest.raises(ArtefactError, match=rf"{file.name}.*train subword"):
        bitext.load("mine")
    with pytest.raises(InputError, match="Choose from subword, classic, minilm, mine"):
        bitext.load("other")
