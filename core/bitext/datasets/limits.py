"""The workspace's limits on parallel text. Pages, training and loading call these checks."""

from collections.abc import Iterable, Sequence

from ...serving import memory
from ...serving.limits import require_within
from ...storage import workspace
from ..corpus.pairs import Corpus, Pair
from ..tokens import written_tokens

_BYTES_PER_LINK = 14


def links_in_memory() -> int:
    """How many links EM may keep from one round to the next."""
    share = workspace.current().limits.training_memory_share
    return int(memory.installed_bytes() * share) // _BYTES_PER_LINK


def check_corpus(corpus: Corpus) -> None:
    """Refuse a visitor more text than they may train on."""
    current = workspace.current()
    if not current.is_shared:  # there is no limit, and counting takes a while
        return
    allowed = current.limits
    characters = sum(len(pair.query) + len(pair.translation) for pair in corpus.pairs)
    require_within(len(corpus), allowed.pairs, "pairs")
    require_within(characters, allowed.characters, "characters")
    require_within(
        corpus.word_pairs, allowed.word_pairs, "pairs of words (long sentences have the most)"
    )


def check_queries(count: int) -> None:
    """Refuse a benchmark that has too many queries."""
    require_within(count, workspace.current().limits.benchmark_queries, "queries in a benchmark")


def check_list(texts: Sequence[str]) -> None:
    """Refuse a visitor a list of sentences that is too long to mine."""
    allowed = workspace.current().limits
    require_within(sum(map(bool, texts)), allowed.benchmark_queries, "sentences in a list")
    require_within(sum(map(len, texts)), allowed.characters // 2, "characters in a list")


def check_typed(text: str) -> None:
    """Refuse a typed text that has too many words."""
    require_within(len(written_tokens(text)), workspace.current().limits.typed_words, "typed words")


def check_alignments(pairs: Iterable[Pair]) -> None:
    """Refuse to align these pairs if one of them is too long."""
    most = workspace.current().limits.word_pairs
    for pair in pairs:
        require_within(pair.word_pairs, most, "pairs of words in an alignment")
