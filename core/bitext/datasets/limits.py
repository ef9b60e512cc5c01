"""How much memory work on parallel text may take, and what a shared app's visitor may train on."""

from typing import TYPE_CHECKING

from ...errors import InputError
from ...serving import memory
from ...storage import workspace

if TYPE_CHECKING:
    from ..corpus.pairs import Corpus

DENSE_CELLS = 500_000  # in any one array of scores on the way
VISITOR_PAIRS = 5_000
VISITOR_QUERIES = 1_000
VISITOR_CHARACTERS = 700_000
VISITOR_MEETINGS = 3_000_000  # a word of one side with a word of the other, in the same pair
VISITOR_TYPED_WORDS = 2_500
_VISITOR_TABLE_BYTES, _TABLE_BYTES = 8_000_000, 2_000_000_000


def for_visitor() -> bool:
    return workspace.own_folder() != workspace.writable_cache()


def links_in_memory() -> int:
    """How many links EM may keep from round to round: a third of the memory, at 14 bytes each."""
    return 0 if for_visitor() else memory.installed_bytes() // 3 // 14


def check(corpus: "Corpus") -> None:
    """Refuse a visitor more text than can be trained on in about 100 MB."""
    if for_visitor():
        _check(len(corpus), VISITOR_PAIRS, "pairs")
        characters = sum(len(pair.query) + len(pair.translation) for pair in corpus.pairs)
        _check(characters, VISITOR_CHARACTERS, "characters")
        _check(corpus.meetings, VISITOR_MEETINGS, "pairs of words (long sentences have the most)")


def check_queries(count: int) -> None:
    _check(count, VISITOR_QUERIES, "queries in a benchmark")


def check_typed(words: int) -> None:
    _check(words, VISITOR_TYPED_WORDS, "typed words")


def check_alignment(meetings: int) -> None:
    _check(meetings, VISITOR_MEETINGS, "pairs of words in an alignment")


def check_table(size: int) -> None:
    """Refuse a stored table that would unpack to more than any training here makes."""
    _check(size, _VISITOR_TABLE_BYTES, "bytes in a table")
    if size > _TABLE_BYTES:
        raise ValueError(f"a table would unpack to {size:,} bytes")


def _check(count: int, limit: int, what: str) -> None:
    if count > limit and for_visitor():
        raise InputError(
            f"A shared app takes up to {limit:,} {what}, and this has {count:,}. "
            "Bring less, or run the app on your own machine."
        )
