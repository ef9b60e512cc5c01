"""The address of the Align page."""

from dataclasses import dataclass

from ..address import View, belongs_to


@dataclass(frozen=True)
class AlignView(View):
    """What the Align page shows."""

    corpus: str | None = None  # the name of a person's set
    upload: bool = False
    links: str | None = None  # a `LinkRule`
    order: str | None = belongs_to("corpus")  # a `PairOrder`
    find: str | None = belongs_to("corpus")
    pair: int | None = belongs_to("corpus", "order", "find")  # its place, from 0
