"""How much of a person's text a model knows, which shows if it is in the model's languages."""

from collections.abc import Sequence

from ..corpus.pairs import Side
from .base import Familiarity, RetrievalModel

FEW_KNOWN = 0.4  # text with a smaller share of known words may be in another language
TO_JUDGE_BY = 200  # sentences


def spread_sample(texts: Sequence[str]) -> Sequence[str]:
    """Return enough of the texts to judge by, taken evenly from all over."""
    return texts[:: len(texts) // TO_JUDGE_BY + 1]


def known_share(model: RetrievalModel, texts: Sequence[str], side: Side) -> float:
    """Return about what share of the texts' words training saw. With no words it is 1."""
    scorer = model.scorer
    words = [word for text in spread_sample(texts) for word in scorer.content_words(text, side)]
    if not words:
        return 1.0
    return sum(scorer.familiarity(word, side) is Familiarity.SEEN for word in words) / len(words)
