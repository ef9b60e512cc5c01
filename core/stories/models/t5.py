"""A fine-tuned T5, ready to answer. It keeps nothing of one story for the next."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...data import hub
from ...progress import Progress, silent
from ...serving.model_queue import in_turn
from ..beam_search import beam_search
from ..equations import Equation
from ..grammar import Grammar, spelling
from ..masking import Story
from ..training.examples import Recipe
from .proposals import WIDTH, Attention, ModelProfile, Search
from .runtime.decoding import Prefix, PrefixTree, PreparedNetwork
from .runtime.preparation import prepared_folder
from .runtime.weights import Floats
from .vocabulary import StoryTokeniser, symbols_for

EQUATIONS_AT_ONCE = 32


class T5Model:
    """The tokeniser and the prepared network, under beam search."""

    def __init__(
        self,
        profile: ModelProfile,
        recipe: Recipe,
        weights: bytes,
        *,
        symbols: Mapping[str, str] | None = None,
        quantise: bool = True,
        progress: Progress = silent,
    ) -> None:
        """`weights` is what training stored, and `symbols` what the model's manifest lists."""
        self.profile = profile
        pretrained = hub.fetch(recipe.base_model, progress, instead="tfidf")
        self.tokeniser = StoryTokeniser(pretrained, symbols or symbols_for(recipe.language))
        token_ids = list(self.tokeniser.token_ids.values())
        prepared = prepared_folder(
            pretrained, weights, recipe.lora_scale, token_ids, quantise=quantise, progress=progress
        )
        progress(f"Loading {profile.name}", 0, 1)
        self.network = PreparedNetwork(prepared, pretrained)
        progress(f"Loading {profile.name}", 1, 1)

    @in_turn
    def search(self, story: Story, width: int = WIDTH) -> Search:
        """The `width` likeliest distinct equations that beam search finds."""
        grammar, tree = Grammar.of(story, self.profile.language), self._tree(self._encode(story))
        known: dict[tuple[str, ...], dict[str, float]] = {}  # a second, wider search reuses these

        def step(beam: Sequence[tuple[str, ...]]) -> list[dict[str, float]]:
            new = [written for written in beam if written not in known]
            if new:
                known.update(self._next_symbols(tree, new, grammar))
            return [known[written] for written in beam]

        return beam_search(step, width)

    @in_turn
    def probabilities(self, story: Story, equations: Sequence[Equation]) -> list[float]:
        """The probability of each equation as it is spelled; 0 if the model cannot write it."""
        grammar, encoded = Grammar.of(story, self.profile.language), self._encode(story)
        writable = [equation for equation in equations if grammar.accepts(equation)]
        found: dict[Equation, float] = {}
        for start in range(0, len(writable), EQUATIONS_AT_ONCE):
            spellings = {e: spelling(e) for e in writable[start : start + EQUATIONS_AT_ONCE]}
            prefixes = {
                spelled[:at] for spelled in spellings.values() for at in range(len(spelled))
            }
            choices = self._next_symbols(self._tree(encoded), sorted(prefixes), grammar)
            for equation, spelled in spellings.items():
                steps = [choices[spelled[:at]][symbol] for at, symbol in enumerate(spelled)]
                found[equation] = float(np.prod(steps))
        return [found.get(equation, 0.0) for equation in equations]

    @in_turn
    def attention(self, story: Story, equation: Equation) -> Attention:
        """Where the decoder looked as it wrote each symbol. The end-of-text token, on which
        idle heads rest, is left out."""
        written, words = spelling(equation), tuple(story.prompt.split())
        prefixes = [self._inputs(written[:at]) for at in range(len(written))]
        _, by_token = self._tree(self._encode(story)).extend(prefixes)
        by_word = np.zeros((len(written), len(words)))
        for token, word in enumerate(self.tokeniser.tokenise(story).words):
            by_word[:, word] += by_token[:, token]
        weights = by_word / by_word.sum(axis=1, keepdims=True)
        return Attention(words, written, tuple(map(tuple, weights.tolist())))

    def _encode(self, story: Story) -> list[Floats]:
        return self.network.encode(self.tokeniser.tokenise(story).ids)

    def _tree(self, encoded: list[Floats]) -> PrefixTree:
        return PrefixTree(self.network, encoded)

    def _inputs(self, written: Sequence[str]) -> Prefix:
        return (self.tokeniser.start_id, *(self.tokeniser.symbol_ids[symbol] for symbol in written))

    def _next_symbols(
        self, tree: PrefixTree, prefixes: Sequence[tuple[str, ...]], grammar: Grammar
    ) -> dict[tuple[str, ...], dict[str, float]]:
        """For each prefix, the softmax over the symbols that the grammar allows after it."""
        logits, _ = tree.extend([self._inputs(written) for written in prefixes])
        choices = {}
        for written, row in zip(prefixes, logits.astype(np.float64), strict=True):
            allowed = grammar.allowed(written)
            scores = row[[self.tokeniser.symbol_ids[symbol] for symbol in allowed]]
            odds = np.exp(scores - scores.max())
            choices[written] = dict(zip(allowed, (odds / odds.sum()).tolist(), strict=True))
        return choices
