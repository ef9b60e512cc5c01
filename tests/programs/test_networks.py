import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
import torch

from core.programs import parse
from core.programs.datasets import sets
from core.programs.datasets.problems import MathQAProblem, ProblemSplit
from core.programs.models.beam_search import beam_search
from core.programs.models.vocabulary import ProgramVocabulary
from core.programs.text import read
from core.programs.training import networks, teacher_forcing
from core.programs.training.network import Seq2ProgNetwork
from core.programs.training.teacher_forcing import ProgramExample

READING = read("Add 3 to 4.")


@pytest.fixture(scope="module")
def tiny():
    torch.manual_seed(1)
    return Seq2ProgNetwork(
        ProgramVocabulary(("<unk>", "add", "to"), {"add": 2, "negate": 1}, ()), 2
    ).eval()


def torch_score(network, program, decoder):
    vocabulary = network.vocabulary
    words = tuple(vocabulary.encode(READING.masked))
    symbols = tuple(vocabulary.symbol_ids[s] for s in (*program.symbols, "<end>"))
    with torch.no_grad():
        memory = network.encoder(torch.tensor([words]))
        batch = [ProgramExample(words, 2, symbols, decoder)]
        return -teacher_forcing.summed_loss(
            network, batch, memory, torch.zeros(1, len(words))
        ).item()


def test_numpy_decoding_scores_as_torch_training_does(tiny):
    for found in beam_search(tiny.export(), READING, 12, decoder=1):
        assert found.score == pytest.approx(torch_score(tiny, found.program, 1), abs=1e-3)


def test_beam_search_finds_what_exhaustive_scoring_finds(tiny):
    def steps(arguments):
        sums = (f"add({a},{b})" for a, b in itertools.product(arguments, repeat=2))
        return [*sums, *(f"negate({a})" for a in arguments)]

    first = steps(["n0", "n1"])
    texts = [*first, *map("|".join, itertools.product(first, steps(["n0", "n1", "#0"])))]
    exhaustive = sorted(texts, key=lambda text: -torch_score(tiny, parse(text), 0))
    beams = beam_search(tiny.export(), READING, 100)
    assert [str(found.program) for found in beams[:10]] == exhaustive[:10]
    assert sum(math.exp(found.score) for found in beams) <= 1


@pytest.mark.parametrize("text", ["No number here.", "Just 1.", "Sum " + "7 " * 40])
def test_every_beam_is_well_formed_even_untrained(text):
    reading = read(text)
    model = networks.fresh_network(sets.problems(ProblemSplit.EXAMPLES)).export()
    beams = beam_search(model, reading, 30)
    assert len({found.program for found in beams}) == 30
    for found in beams:
        assert parse(str(found.program)) == found.program
        named = [int(s[1:]) for s in found.program.symbols if s[0] == "n" and s[1].isdigit()]
        assert all(k < len(reading.numbers) for k in named)


PROBLEMS = [
    MathQAProblem(f"{verb} 3 {word} 4.", formula=f"{operation}(n1,n0)")
    for verb, operation in (("Join", "add"), ("Take", "subtract"))
    for word in ("and", "with")
]


def test_training_learns_and_each_category_gets_its_own_decoder(cache):
    network = networks.fresh_network(PROBLEMS)
    examples = networks.make_examples(PROBLEMS, network.vocabulary)
    networks.fit_network(network, examples, epochs=40)
    model = network.export()
    assert [beam_search(model, p.reading, 2)[0].program for p in PROBLEMS] == [
        p.program for p in PROBLEMS
    ]

    switched = networks.with_categories(model)
    networks.fit_network(switched, [replace(examples[0], decoder=2)], epochs=2)
    weights = switched.export().weights
    changed = [
        not np.array_equal(
            weights[f"decoders.{k}.mix.weight"], model.weights["decoders.0.mix.weight"]
        )
        for k in range(6)
    ]
    assert changed == [False, False, True, False, False, False]


def test_a_stopped_run_resumes_to_the_same_weights(cache, monkeypatch):
    def train(progress, restart=False):
        network = networks.fresh_network(PROBLEMS)
        examples = networks.make_examples(PROBLEMS, network.vocabulary)
        networks.fit_network(network, examples, 4, restart=restart, progress=progress)
        return network.export().weights

    def stop(task, done, total):
        if done == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(teacher_forcing, "CHECKPOINT_SECONDS", -1)
    with pytest.raises(KeyboardInterrupt):
        train(stop)
    seen = []
    resumed = train(lambda task, done, total: seen.append(done))
    assert seen == [3, 4]
    whole = train(lambda *_: None, restart=True)
    assert all(np.array_equal(resumed[name], whole[name]) for name in whole)
