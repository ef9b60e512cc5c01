"""Each notebook is run from top to bottom at a small size, and what it builds is held to `core`."""

import json
import os
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core import bitext, inspection, stories
from core.bitext.datasets import sets as sentence_sets
from core.bitext.datasets.elotl import axolotl
from core.bitext.training.weights import search_grid
from core.data.exports import to_csv
from core.data.registry import DATA_SETS
from core.data.tables import read_table
from core.inspection import predictions
from core.practice import files, submissions
from core.practice.contests import CONTESTS
from core.stories.algebra.equivalence import identity
from core.stories.algebra.parsing import parse
from core.stories.labels import matching_equations, simplicity
from core.stories.models.baselines import trained_on

pytestmark = pytest.mark.usefixtures("cache")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def code_cells(contest):
    cells = json.loads(CONTESTS[contest].task.notebook())["cells"]
    return [cell for cell in cells if cell["cell_type"] == "code"]


def run_notebook(contest, until=None, **settings):
    """Run the cells, with other `settings`, until one defines `until`. Returns all names."""
    names = {}
    for cell in code_cells(contest):
        source = "".join(cell["source"])
        if not source.startswith("%pip"):
            exec(source, names)
        if "parameters" in cell["metadata"].get("tags", ()):
            assert set(settings) <= set(names)
            names.update(settings)
        if until in names:
            break
    return names


def assert_same_table(file):
    """The notebook has written a file of the contest as the Practice page gives it."""
    ours, theirs = (read_table(s, required=()) for s in ((file.name, file.content()), file.name))
    assert [row.cells for row in theirs.rows] == [row.cells for row in ours.rows]


@pytest.mark.parametrize("contest", ["word-problems", "nahuatl"])
def test_a_notebook_stands_alone_and_holds_no_output(contest):
    for cell in code_cells(contest):
        assert not re.search(r"\b(core|showwork)\b", "".join(cell["source"]))
        assert cell["outputs"] == []


def test_the_nahuatl_notebook_makes_the_contests_files_and_gives_what_classic_gives():
    notebook = run_notebook("nahuatl", TRAINING_PAIRS=300, VALIDATION_QUERIES=100)
    for name, file in CONTESTS["nahuatl"].files().items():
        if name != files.SAMPLE:
            assert_same_table(file)
    assert notebook["toy_table"]["agua"]["atl"] > 0.8

    training = axolotl().training
    model = bitext.train("classic", training.with_pairs(training.pairs[:300]))
    validation, test = sentence_sets.task("validation"), sentence_sets.task("test")
    signals = validation.measure(model.scorer)[:100]
    in_file_order = [
        row[np.argsort([validation.sentences[place] for place in options])]
        for row, options in zip(signals, validation.options, strict=False)
    ]
    expected = pytest.approx(np.array(in_file_order), abs=2e-3, rel=1e-4)
    assert notebook["validation_signals"] == expected
    weights = search_grid(signals, validation.answers[:100])
    assert tuple(notebook["weights"]) == weights

    picks = (test.measure(model.scorer) @ np.array(weights)).argmax(axis=1)
    marked = submissions.mark(CONTESTS["nahuatl"], "submission.csv")
    assert marked.report.messages() == [] and not marked.unanswered
    assert marked.run.items["correct"].tolist() == (picks == test.answers).tolist()


def tiny_t5(folder, texts):
    """A T5 with random weights that is small enough to learn to write equations in seconds."""
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
    from transformers import PreTrainedTokenizerFast, T5Config, T5ForConditionalGeneration

    words = Tokenizer(models.WordLevel(unk_token="<unk>"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    trainer = trainers.WordLevelTrainer(special_tokens=["<pad>", "</s>", "<unk>"])
    words.train_from_iterator([*texts, "n0 n1 n2 n3 + - * / ( )"], trainer)
    words.post_processor = processors.TemplateProcessing("$A </s>", special_tokens=[("</s>", 1)])
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=words, pad_token="<pad>", eos_token="</s>")
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 1, "num_heads": 4}
    config = T5Config(vocab_size=len(tokenizer), decoder_start_token_id=0, dropout_rate=0, **sizes)
    T5ForConditionalGeneration(config).save_pretrained(folder)
    return str(folder)


def test_the_word_problem_notebook_masks_labels_and_filters_as_core_does(tmp_path):
    contest, known = CONTESTS["word-problems"], files.training_stories("practice-contest")[:250]
    rows = [(story.id, story.text, story.answer) for story in known]
    Path("train.csv").write_text(to_csv(("ID", "question", "answer"), rows), encoding="utf-8")
    Path("test_ready.csv").write_bytes(contest.files()["test_ready.csv"].content())
    model = tiny_t5(tmp_path / "t5", [story.text for story in known])
    notebook = run_notebook("word-problems", MODEL=model, EPOCHS=6, LEARNING_RATE=0.01)

    for story in notebook["training"][:40].itertuples():
        masked = stories.mask(story.question)
        assert tuple(story.numbers) == masked.numbers
        ours = matching_equations(masked, story.answer, wide=False)
        theirs = map(parse, notebook["matches"](story.numbers, story.answer))
        assert set(map(identity, theirs)) == set(map(identity, ours))
        assert simplicity(parse(story.label))[:2] == simplicity(ours[0])[:2]

    # Labels are spelt otherwise, which may move a story or two of the 50.
    ours = trained_on(known[:200], known[200:])
    titles = ["Most frequent template", "TF-IDF", "TF-IDF, with the filter"]
    theirs = [notebook["scores"][title] for title in titles]
    assert theirs == pytest.approx([score.value for score in ours.values()], abs=0.05)

    # Given the same beams, core's filter picks the answers of the submission.
    beams = [
        (id, rank, equation)
        for id, equations in zip(notebook["test"]["ID"], notebook["test_guesses"], strict=True)
        for rank, equation in enumerate(equations)
    ]
    n_best = "beams.csv", to_csv(("id", "rank", "equation"), beams).encode()
    run = predictions.import_run(
        "stories", contest.dataset, n_best, "beams", rule={"filter": "integer"}
    ).run
    picked = [round(Fraction(value or 0)) for value in run.items["prediction"]]
    assert pd.read_csv("submission.csv")["answer"].tolist() == picked

    marked = submissions.mark(contest, "submission.csv")
    assert marked.report.messages() == [] and not marked.unanswered
    assert marked.run.accuracy.value > notebook["scores"]["Most frequent template"]
    key = submissions.keep(marked)
    causes = inspection.load_cases(key.subject, key.dataset, key.model).table["cause"]
    assert "not-proposed" in set(causes)  # so its equations were read


@pytest.mark.datasets("stories/SVAMP.json")
def test_without_files_the_word_problem_notebook_makes_those_of_the_svamp_contest():
    address = run_notebook("svamp", until="SVAMP_ADDRESS")["SVAMP_ADDRESS"]
    assert [file.url for file in DATA_SETS["svamp"].files] == [address]
    copy = Path(os.environ["SHOWWORK_DATA"], "stories/SVAMP.json")
    notebook = run_notebook("svamp", until="contest", SVAMP_ADDRESS=copy)
    assert notebook["contest"] == CONTESTS["svamp"].title
    for name in ("train.csv", "test_ready.csv"):
        assert_same_table(CONTESTS["svamp"].files()[name])
