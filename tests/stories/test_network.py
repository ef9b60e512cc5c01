"""Decoding and training, on a tiny T5 with random weights."""

from dataclasses import replace
from fractions import Fraction as F

import pytest
import torch
from safetensors.torch import load, save
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import T5Config, T5ForConditionalGeneration

from core.errors import InputError, ModelUnavailableError
from core.stories import mask
from core.stories.datasets.public import Problem
from core.stories.equations import identity, parse
from core.stories.grammar import END, Grammar, spelling
from core.stories.models import int8, network
from core.stories.models.proposals import merged
from core.stories.models.t5 import T5Model
from core.stories.training import fine_tuning
from core.stories.training.examples import Recipe, lessons_from

STORY = mask("had 7 gets 3")
# The first answer is reached by both 2 + 2 and 2 * 2; the other stories settle which is meant.
PROBLEMS = [("2 gets 2", 4), ("7 gets 3", 10), ("9 loses 4", 5), ("8 each 3", 24)]


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("t5")
    words = ["▁had", "▁gets", "▁loses", "▁each"]
    tokens = dict.fromkeys(["<pad>", "</s>", "<unk>", "▁", *network._TOKENS.values(), *words])
    tokenizer = Tokenizer(models.WordLevel({t: i for i, t in enumerate(tokens)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.save(str(folder / "tokenizer.json"))
    torch.manual_seed(0)
    config = T5Config(
        vocab_size=len(tokens),
        d_model=32,
        d_kv=8,
        d_ff=64,
        num_layers=2,
        num_heads=4,
        feed_forward_proj="gated-gelu",
        tie_word_embeddings=False,
        decoder_start_token_id=0,
    )
    model = T5ForConditionalGeneration(config)
    model.lm_head.weight.data *= 0.2
    model.save_pretrained(folder)
    return Recipe(str(folder), 5e-3, epochs=80, batch_size=4, lora_rank=4)


@pytest.fixture(scope="module")
def untrained(recipe):
    return T5Model("tiny", recipe, save({}), quantise=False)


@pytest.fixture
def lessons():
    return lessons_from([Problem("", text, F(answer)) for text, answer in PROBLEMS], extended=False)


def every_equation(grammar, written=()):
    for symbol in grammar.allowed(written):
        if symbol == END:
            yield written
        else:
            yield from every_equation(grammar, (*written, symbol))


def test_our_decoder_equals_the_stock_one(recipe, untrained):
    stock = T5ForConditionalGeneration.from_pretrained(recipe.base_model)
    ours, written = untrained.network, spelling(parse("(n0 + n1) * n0"))
    encoding, longer = ours.tokenize(STORY), ours.tokenize(mask("had had 7 gets 3 each each"))
    expected = stock(
        input_ids=torch.tensor([encoding.ids]),
        decoder_input_ids=torch.tensor([[0, *(ours.token_ids[symbol] for symbol in written)]]),
        output_hidden_states=True,
    ).decoder_hidden_states[-1]
    inputs = torch.tensor([[network.START, *(network.SYMBOL_IDS[s] for s in written)]] * 2)
    logits = ours.decode(inputs, ours.encode([encoding, longer])).logits
    torch.testing.assert_close(logits[:1], expected @ ours.head.T, atol=1e-4, rtol=1e-4)


def test_a_wide_beam_equals_exhaustive_scoring(untrained):
    grammar, ours = Grammar.of(STORY, extended=False), untrained.network
    spellings = list(every_equation(grammar))
    scores = ours.log_probabilities(
        ours.encode([ours.tokenize(STORY)]),
        [(*s, END) for s in spellings],
        [grammar] * len(spellings),
    )
    chances = scores.sum(1).exp().tolist()
    assert sum(chances) == pytest.approx(1, abs=1e-4)
    expected = merged(zip((parse(" ".join(s)) for s in spellings), chances, strict=True))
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
    model = T5Model("tiny", recipe, fine_tuning.fit("tiny", recipe, lessons, device="cpu").weights)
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


@pytest.mark.skipif(not int8.supported(), reason="this platform has no int8 kernels")
def test_int8_is_close_to_float32_both_ways_despite_a_huge_token():
    torch.manual_seed(0)
    weight, inputs = torch.randn(48, 64), torch.randn(5, 64)
    inputs[0] *= 1000
    outputs = int8.Int8Linear(weight, trainable_input=True)(inputs.requires_grad_())
    outputs.backward(gradient := torch.randn(5, 48))
    assert torch.cosine_similarity(outputs, inputs @ weight.T).min() > 0.999
    assert torch.cosine_similarity(inputs.grad, gradient @ weight).min() > 0.999


def test_arm_falls_back_to_float32(recipe, untrained, monkeypatch):
    monkeypatch.setattr(int8.platform, "machine", lambda: "arm64")
    monkeypatch.setattr(int8, "supported", int8.supported.__wrapped__)
    model = T5Model("tiny", recipe, save({}))
    assert not model.quantised
    assert model.search(STORY) == untrained.search(STORY)


def test_a_failed_download_offers_tfidf(monkeypatch):
    def refuse(*_, **__):
        raise OSError("no network")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    with pytest.raises(ModelUnavailableError, match="tfidf"):
        T5Model("absent", Recipe("nobody/nothing", 0), save({}))
