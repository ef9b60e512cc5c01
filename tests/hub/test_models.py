"""The pretrained models from download to answer, as tiny networks with random weights."""

import time

import pytest

from core import jobs
from core.data import hub
from core.storage import store
from core.storage.runs import load_run

pytestmark = pytest.mark.usefixtures("cache")
PAIRS = store.ROOT / "core/bitext/datasets/sample.csv"


def files_in(folder):
    return {"tokenizer_config.json": b"{}"} | {p.name: p.read_bytes() for p in folder.iterdir()}


def labelled(widgets, label):
    return next(each for each in widgets if each.label == label)


def test_a_t5_is_trained_by_a_job_from_the_page_and_then_answers(
    local_hub, tiny_t5, run_page, showwork, tmp_path, monkeypatch
):
    local_hub.files = files_in(tiny_t5)
    monkeypatch.setenv("SHOWWORK_PREPARED", str(tmp_path / "prepared"))
    app = run_page("your_data")
    app.session_state["yours.stories.kind"] = "small"
    labelled(app.run().selectbox, "Start from").select(True).run()
    labelled(app.number_input, "Epochs").set_value(2).run()
    assert not labelled(app.button, "Train").click().run().exception

    deadline = time.monotonic() + 600  # it bounds a hang, and measures nothing
    while jobs.listing()[0].active and time.monotonic() < deadline:
        time.sleep(0.2)
    (job,) = jobs.listing()
    assert job.state is jobs.JobState.DONE, job.message
    assert len(job.curve) > 1 and store.names("checkpoints") == []
    assert set(local_hub.revisions) == {hub.REVISIONS["google/flan-t5-small"]}
    assert load_run("stories", "sample", "sample-small.held-out").accuracy.total
    assert any("has learnt from" in each.proto.body for each in app.run().get("html"))
    solved = showwork("solve", "Bo had 7 hats and gets 3. How many?", "--model", "sample-small")
    assert solved.code == 0 and "Answer" in solved.out


@pytest.fixture
def tiny_minilm(local_hub, tmp_path):
    """The hub serves a tiny encoder with random weights, which reads a letter at a time."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = [start + letter for start in ("", "##") for letter in "abcdefghijklmnopqrstuvwxyz"]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters]
    BertTokenizer(vocab={token: id for id, token in enumerate(tokens)}).save_pretrained(
        tmp_path / "bert"
    )
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(tokens), num_hidden_layers=4, **sizes)
    BertModel(config).save_pretrained(tmp_path / "bert")
    local_hub.files = files_in(tmp_path / "bert")


def test_minilm_is_downloaded_calibrated_and_finds_a_sentence_by_its_copy(
    tiny_minilm, local_hub, showwork
):
    from core import bitext

    trained = showwork("train", "minilm", "--pairs", PAIRS, "--name", "mine")
    assert trained.code == 0, trained.err
    assert (
        len(set(local_hub.revisions)) == 1 and load_run("bitext", "sample", "mine").accuracy.total
    )
    sentences = ["the house is red", "a dog runs", "water"]
    picks = bitext.retrieve(bitext.load("mine"), sentences, [sentences] * 3)
    assert [pick.index for pick in picks] == [0, 1, 2]


def test_a_fine_tuned_minilm_learns_its_pairs_and_is_stored_whole(
    tiny_minilm, showwork, monkeypatch
):
    from core import bitext
    from core.bitext.training import contrastive

    monkeypatch.setattr(contrastive, "EPOCHS", 12)
    monkeypatch.setattr(contrastive, "LAYER_RATE", 0.003)
    monkeypatch.setattr(contrastive, "TOKEN_RATE", 0.01)
    for flags in (["--name", "before"], ["--name", "after", "--fine-tune"]):
        trained = showwork("train", "minilm", "--pairs", PAIRS, "--held-out", 60, *flags)
        assert trained.code == 0, trained.err

    def found_in_training(name):
        model = bitext.load(name)
        queries, translations = (model.corpus.texts(side) for side in bitext.Side)
        winners = model.score(model.measure(queries, translations)).argmax(axis=1)
        return sum(winner == place for place, winner in enumerate(winners))

    assert found_in_training("after") > found_in_training("before") + 10
    assert load_run("bitext", "sample", "after").accuracy.total == 60
