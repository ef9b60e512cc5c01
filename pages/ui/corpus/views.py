"""The address of the Corpus page. Decisions on pairs are stored, and are not part of it."""

from dataclasses import dataclass

from ..address import View, belongs_to


@dataclass(frozen=True)
class CorpusToolsView(View):
    """What the Corpus page shows."""

    tool: str | None = None  # "check", "mine" or "dictionary"
    upload: bool = belongs_to("tool", default=False)  # whether the form for new files is open
    # Check and Dictionary
    corpus: str | None = None
    show: str | None = belongs_to("corpus")  # a fault, or a `PairFilter`
    find: str | None = belongs_to("tool", "corpus")
    line: int | None = belongs_to("corpus", "show", "find")  # of the opened pair
    undecided: str | None = belongs_to("corpus")  # "drop" or "keep"
    side: int | None = belongs_to("corpus")  # whose words the dictionary lists: 0 or 1
    entry: int | None = belongs_to("corpus", "side", "find")  # its place in the list
    # Mine
    lists: str | None = None
    threshold: float | None = belongs_to("lists")
    rejected: bool = belongs_to("lists", default=False)
    match: int | None = belongs_to("lists", "rejected")  # its line in the first list, from 0
