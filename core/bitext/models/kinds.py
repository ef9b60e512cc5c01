"""The kinds of retrieval model. To add one, write a `Scorer` and give it a line in `REGISTRY`.

It then gets a `train` command, saving and loading, evaluation, and a place on the pages that its
capabilities allow. `tests/bitext/toy_model.py` is a whole example.
"""

from enum import StrEnum
from importlib import import_module
from typing import TYPE_CHECKING

from ...errors import InputError

if TYPE_CHECKING:
    from .base import Scorer

# For each kind: its module, its class, and the help of its `train` command. A kind's name is stored
# with its models, so it never changes. Its module is imported only when the kind is asked for.
REGISTRY = {
    "subword": (".subword", "Subword", "IBM Model 1 between pieces of words, for retrieval."),
    "classic": (".classic", "Classic", "IBM Model 1 between whole words, for retrieval."),
    "minilm": (".minilm", "MiniLM", "Calibrate the confidence of the pretrained baseline."),
    "hmm": (".hmm_scorer", "HmmScorer", "The HMM word aligner, for links and a lexicon."),
    "minilm-tuned": (".minilm_tuned", "TunedMiniLM", "The same as `train minilm --fine-tune`."),
}

FINE_TUNED = {"minilm": "minilm-tuned"}
"""For a pretrained kind, the kind that its `train` command makes with `--fine-tune`."""


class Capability(StrEnum):
    """What a model may be able to do beside ranking. Each is one method of `Scorer`."""

    ALIGN = "word alignment"  # `shares`
    WORD_ORDER = "model of word order"  # `word_aligner`
    LEXICON = "lexicon"  # `lexicon`
    EM_HISTORY = "EM rounds to replay"  # `history`, of what `lexicon` returns
    PIECE_LINKS = "links between pieces of words"  # `piece_links`
    ENCODER_TOKENS = "encoder"  # `encoder_tokens`


def get(kind: str) -> "type[Scorer]":
    """The class behind a kind's name. Raises `InputError` if there is no such kind."""
    if kind not in REGISTRY:
        raise InputError(f"There is no model {kind!r}. Choose from {', '.join(REGISTRY)}.")
    module, name, _ = REGISTRY[kind]
    scorer: type[Scorer] = getattr(import_module(module, __package__), name)
    return scorer


def can(kind: str, capability: Capability) -> bool:
    """Whether models of this kind have the capability."""
    return capability in get(kind).capabilities


def able_to(capability: Capability) -> list[str]:
    """The names of the kinds that have the capability."""
    return [kind for kind in REGISTRY if can(kind, capability)]


def require(kind: str, capability: Capability) -> None:
    """Raise `InputError`, and name the kinds to use instead, unless this one has the capability."""
    if not can(kind, capability):
        *others, last = able_to(capability)
        able = f"{', '.join(others)} or {last}" if others else last
        raise InputError(f"{kind} has no {capability}. Use {able}.")
