"""Decoding and training, on a tiny T5 with random weights."""

import math
from dataclasses import replace
from fractions import Fraction as F
from pathlib import Path

import pytest
import torch
from safetensors.torch import load, save
from transformers import T5ForConditionalGeneration
from transformers.models.t5.modeling_t5 import T5Attention

from core.errors import ArtefactError, InputError, ModelUnavailableError
from core.stories import mask, solve
from core.stories.algebra.equivalence import identity
from core.stories.algebra.parsing import parse
from core.stories.datasets.public import Problem
from core.stories.equations import evaluate
from core.stories.grammar import END, RECIPE_LANGUAGE, SYLLABUS_LANGUAGE, Grammar, spelling
from core.stories.models import vocabulary
from core.stories.models.positions import position_buckets
from core.stories.models.proposals import ModelProfile, merged
from core.stories.models.runtime import preparation
from core.stories.models.t5 import T5Model
from core.stories.training import fine_tuning, int8
from core.stories.training.examples import Recipe, training_examples
from core.stories.training.network import EquationNetwork

SYMBOLS = vocabulary.symbols_for(SYLLABUS_LANGUAGE)
TINY = ModelProfile("tiny")
STORY = mask("had 7 gets 3")
# The first answer is reached by both 2 + 2 and 2 * 2; the other stories settle which is meant.
PROBLEMS = [("2 gets 2", 4), ("7 gets 3", 10), ("9 loses 4", 5), ("8 each 5", 40)]


@pytest.fixture(scope="module")
def recipe(tiny_t5):
    return Recipe(str(tiny_t5), 5e-3, epochs=80, batch_size=4, lora_rank=4)


@pytest.fixture(scope="module")
def untrained(recipe):
    return T5Model(TINY, recipe, save({}), quantise=False)


@pytest.fixture
def lessons():
    return training_examples(
        [Problem("", text, F(answer)) for text, answer in PROBLEMS], RECIPE_LANGUAGE
    )


def every_equation(grammar, written=()):
    for symbol in grammar.allowed(written):
        if symbol == END:
            yield written
        else:
            yield from every_equation(grammar, (*written, symbol))


def test_both_of_our_networks_equal_the_stock_one(recipe, untrained):
    stock = T5ForConditionalGeneration.from_pretrained(recipe.base_model)
    equation, tokeniser = parse("(n0 + n1) * n0"), untrained.tokeniser
    written, grammar = spelling(equation), Grammar.of(STORY, RECIPE_LANGUAGE)
    states = stock(
        input_ids=torch.tensor([tokeniser.tokenise(STORY).ids]),
        decoder_input_ids=torch.tensor([[0, *(tokeniser.token_ids[s] for s in written[:-1])]]),
        output_hidden_states=True,
    ).decoder_hidden_states[-1][0]
    logits = states @ stock.lm_head.weight.T
    expected = 0.0
    for step, symbol in enumerate(written):
        allowed = grammar.allowed(written[:step])
        scores = logits[step, [tokeniser.token_ids[choice] for choice in allowed]]
        expected += scores.log_softmax(0)[allowed.index(symbol)].item()

    assert math.log(untrained.probabilities(STORY, [equation])[0]) == pytest.approx(
        expected, abs=1e-3
    )
    network = EquationNetwork(Path(recipe.base_model), vocabulary.BASIC_SYMBOLS)
    stories = [tokeniser.tokenise(mask("had had 7 gets 3 each each")), tokeniser.tokenise(STORY)]
    spellings = [spelling(parse("n0")), written]
    in_a_batch = network.log_probabilities(stories, [0, 1], spellings, [grammar] * 2)
    assert in_a_batch[1].item() == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("looks_ahead", [True, False])
def test_position_buckets_equal_the_stock_ones(looks_ahead):
    offsets = torch.arange(256)[None, :] - torch.arange(256)[:, None]
    expected = T5Attention._relative_position_bucket(offsets, bidirectional=looks_ahead)
    assert (position_buckets(256, looks_ahead=looks_ahead) == expected.numpy()).all()


def test_a_wide_beam_equals_exhaustive_scoring(untrained):
    equations = [parse(" ".join(s)) for s in every_equation(Grammar.of(STORY, RECIPE_LANGUAGE))]
    spellings = [(*s, END) for s in every_equation(Grammar.of(STORY, RECIPE_LANGUAGE))]
    network = EquationNetwork(untrained.network.pretrained, vocabulary.BASIC_SYMBOLS)
    story, grammar = untrained.tokeniser.tokenise(STORY), Grammar.of(STORY, RECIPE_LANGUAGE)
    scores = network.log_probabilities([story], [0] * len(spellings), spellings, [grammar])
    chances = scores.exp().tolist()
    assert sum(chances) == pytest.approx(1, abs=1e-4)
    expected = merged(zip(equations, chances, strict=True))
    found = untrained.search(STORY, width=1000).proposals
    assert {identity(p.equation): p.probability for p in found} == pytest.approx(
        {identity(p.equation): p.probability for p in expected}, rel=1e-3
    )


def test_ten_distinct_beams_and_their_pruned_branches(untrained):
    search = untrained.search(STORY)
    reached = {branch.symbols: branch for branch in search.branches}
    assert len({identity(proposal.equation) for proposal in search.proposals}) == 10
    assert any(branch.pruned for branch in search.branches)
    assert not any(reached[symbols[:-1]].pruned for symbols in reached if symbols[1:])
    best = search.proposals[0].equation
    assert untrained.probabilities(STORY, [best, parse("n0 + 99")]) == pytest.approx(
        [reached[spelling(best)].probability, 0], rel=1e-4
    )


def test_attention_is_shared_out_over_the_words(untrained):
    attention = untrained.attention(STORY, parse("n0 + n1"))
    assert attention.words == ("had", "n0", "gets", "n1")
    assert [sum(row) for row in attention.weights] == pytest.approx([1] * 4)


def test_too_many_tokens_are_refused(untrained):
    with pytest.raises(InputError, match="too long for the model"):
        untrained.search(mask("3 " + "had " * 300))


@pytest.mark.parametrize("rank", [4, 0], ids=["lora", "full"])
def test_training_learns_from_answers_alone(recipe, lessons, cache, rank):
    recipe = replace(recipe, lora_rank=rank)
    model = T5Model(TINY, recipe, fine_tuning.fit("tiny", recipe, lessons, device="cpu").weights)
    assert len(lessons[0].labels) > 1
    learnt = [str(model.search(lesson.story).proposals[0].equation) for lesson in lessons]
    assert learnt == ["n0 + n1", "n0 + n1", "n0 - n1", "n0 * n1"]


def test_an_interrupted_run_ends_as_an_unbroken_one(recipe, lessons, cache, monkeypatch):
    recipe = replace(recipe, epochs=8, dropout=0.1)
    unbroken = fine_tuning.fit("unbroken", recipe, lessons, device="cpu")
    monkeypatch.setattr(fine_tuning, "CHECKPOINT_SECONDS", -1)
    steps = []

    def interrupt(task, done, total):
        steps.append(done)
        if steps == [1, 2, 3]:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fine_tuning.fit("broken", recipe, lessons, device="cpu", progress=interrupt)
    resumed = fine_tuning.fit("broken", recipe, lessons, device="cpu", progress=interrupt)
    assert steps == list(range(1, 9))
    torch.testing.assert_close(load(resumed.weights), load(unbroken.weights))


def test_int8_is_close_to_float32_both_ways_despite_a_huge_token():
    torch.manual_seed(0)
    weight, inputs = torch.randn(48, 64), torch.randn(5, 64)
    inputs[0] *= 1000
    outputs = int8.linear(inputs.requires_grad_(), *int8.prepare(weight))
    outputs.backward(gradient := torch.randn(5, 48))
    assert torch.cosine_similarity(outputs, inputs @ weight.T).min() > 0.999
    assert torch.cosine_similarity(inputs.grad, gradient @ weight).min() > 0.999


def test_the_int8_runtime_is_close_to_float32(recipe, untrained):
    exact = untrained.search(STORY).proposals
    equations = [proposal.equation for proposal in exact]
    rounded = T5Model(TINY, recipe, save({})).probabilities(STORY, equations)
    assert rounded == pytest.approx(untrained.probabilities(STORY, equations), rel=0.2)


def test_a_model_of_the_syllabus_learns_functions_and_constants(recipe, cache):
    labelled = {"9 gets 4": "sqrt(9) * pi + 4", "8 each 12": "gcd(8, 12)"}
    problems = [Problem("", text, evaluate(parse(e), ()), parse(e)) for text, e in labelled.items()]
    recipe = replace(recipe, language=SYLLABUS_LANGUAGE, epochs=120)
    examples = training_examples(problems, SYLLABUS_LANGUAGE)
    weights = fine_tuning.fit("tiny", recipe, examples, device="cpu").weights
    model = T5Model(ModelProfile("tiny", SYLLABUS_LANGUAGE), recipe, weights)
    assert [solve(text, model).answer for text in labelled] == [p.answer for p in problems]


def test_a_model_is_prepared_once_and_again_if_a_file_is_cut_short(recipe, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOWWORK_PREPARED", str(tmp_path))
    written, write = [], preparation._write
    monkeypatch.setattr(preparation, "_write", lambda *given: written.append(write(*given)))
    first = T5Model(TINY, recipe, save({})).search(STORY)
    assert T5Model(TINY, recipe, save({})).search(STORY) == first
    assert len(written) == 1
    next(tmp_path.glob("*/decoder.data")).write_bytes(b"cut")
    assert T5Model(TINY, recipe, save({})).search(STORY) == first
    assert len(written) == 2


def test_weights_of_another_model_are_refused(recipe):
    with pytest.raises(ArtefactError, match="do not fit"):
        T5Model(TINY, recipe, save({"encoder.block.99.weight": torch.zeros(2)}))


def test_a_failed_download_offers_tfidf(monkeypatch):
    def refuse(*_, **__):
        raise OSError("no network")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    with pytest.raises(ModelUnavailableError, match="tfidf"):
        T5Model(TINY, Recipe("nobody/nothing", 0), save({}))
