"""How a story and an equation become tokens for flan-t5.

Each placeholder, operator and bracket is one token, so that the model spends no time on spelling.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from ...errors import ArtefactError, InputError
from ..grammar import ARITHMETIC_LANGUAGE, END, PLACEHOLDERS, EquationLanguage
from ..masking import Story

MAX_TOKENS = 256

_CONSTANT_WORDS = (
    "one two three four five six seven eight Ten twelve 16 24 25 30 52 60 100 year 1000"
)

BASIC_SYMBOLS = (
    {END: "</s>", "(": "▁(", ")": ")", "+": "▁+", "-": "-", "*": "▁*", "/": "/"}
    | {"//": "▁//", "/^": "▁up", "%": "%"}
    | {symbol: f"▁{index + 2}" for index, symbol in enumerate(PLACEHOLDERS)}
    | {
        symbol: f"▁{word}"
        for symbol, word in zip(ARITHMETIC_LANGUAGE.constants, _CONSTANT_WORDS.split(), strict=True)
    }
)
"""Each output symbol, with the pretrained token that it starts from. A placeholder is a numeral, in
the story too. These are the symbols of every model whose manifest lists none: keep their order."""

_FURTHER_SYMBOLS = {
    "^": "▁power", ",": ",", "sqrt(": "▁root", "cbrt(": "▁volume", "gcd(": "▁factor",
    "lcm(": "▁multiple", "max(": "▁maximum", "min(": "▁minimum", "pi": "▁pi",
    "0": "▁zero", "9": "▁nine", "11": "▁eleven", "14": "▁14", "20": "▁20", "31": "▁31",
    "32": "▁32", "36": "▁36", "50": "▁50", "90": "▁90", "128": "ounce", "144": "▁gross",
    "180": "▁180", "360": "▁360", "1440": "▁midnight", "1760": "▁yards", "2000": "▁2000",
    "3600": "▁seconds", "5280": "▁mile", "10000": "▁10,000", "1000000": "▁million",
    "1.609": "▁km", "2.2": "▁kg", "2.54": "▁inch",
}  # fmt: skip


def symbols_for(language: EquationLanguage) -> dict[str, str]:
    """The output symbols of a new model of `language`, each with its pretrained token."""
    written = (*language.operators, *language.functions, *language.constants)
    if all(symbol in BASIC_SYMBOLS for symbol in written):
        return dict(BASIC_SYMBOLS)
    return BASIC_SYMBOLS | _FURTHER_SYMBOLS


@dataclass(frozen=True)
class TokenisedStory:
    """A story as T5 reads it."""

    ids: list[int]  # ends with </s>
    words: list[int]  # for each token but the last, its word in the prompt


class StoryTokeniser:
    """The tokens of one model: flan-t5's own for a story, and `symbols` for an equation."""

    def __init__(self, folder: Path, symbols: Mapping[str, str]) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.token_ids: dict[str, int] = {}
        for symbol, token in symbols.items():
            token_id = self._tokenizer.token_to_id(token)
            if token_id is None:
                raise ArtefactError(f"The base model has no token {token!r} for {symbol!r}.")
            self.token_ids[symbol] = token_id
        self.symbol_ids = {symbol: index for index, symbol in enumerate(symbols)}
        self.start_id = len(symbols)  # the decoder's first input, which is no symbol

    def tokenise(self, story: Story) -> TokenisedStory:
        """The tokens of a story's prompt. Raises `InputError` if there are too many."""
        ids: list[int] = []
        words: list[int] = []
        blank = self._tokenizer.token_to_id("▁")
        for place, word in enumerate(story.prompt.replace("<", "(").split()):
            placeholder = re.match(r"n\d+", word)
            rest = word[placeholder.end() :] if placeholder else word
            pieces = self._tokenizer.encode(rest, add_special_tokens=False).ids
            if placeholder:
                pieces = [self.token_ids[placeholder[0]], *(p for p in pieces if p != blank)]
            ids += pieces
            words += [place] * len(pieces)
        if len(ids) >= MAX_TOKENS:
            raise InputError(
                f"The story is too long for the model: {len(ids) + 1} tokens, and it reads "
                f"{MAX_TOKENS} at most. Nothing was cut; shorten it."
            )
        return TokenisedStory([*ids, self.token_ids[END]], words)
