"""A person's corrections to word links, which are stored and steer later training.

A correction holds all the links of one pair, with its sentences. So it applies to every corpus
that has that pair, whichever side comes first and wherever the spaces are.
"""

import threading
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...data.exports import to_tsv
from ...errors import InputError
from ...storage import store
from ..aligner.gold import GoldLinks
from ..aligner.pharaoh import Link, Recount, between_spaces, without_spaces
from ..aligner.words import tokenisers_of, tokens_of
from ..corpus.pairs import Corpus, Pair

MOST_PAIRS = 10_000

PairKey = tuple[str, str]  # what `without_spaces` returns
ByText = Mapping[PairKey, GoldLinks]

_ARTEFACT, _FILE = "corrections/bitext", "corrections.json"
_writing = threading.Lock()


@dataclass(frozen=True)
class StoredCorrections:
    """All of one person's corrections."""

    current: ByText = field(default_factory=dict)
    in_training: ByText = field(default_factory=dict)  # as they were at the last `use_in_training`


def load() -> StoredCorrections:
    """Return the person's corrections."""
    if not store.exists(_ARTEFACT):
        return StoredCorrections()
    record = store.load(_ARTEFACT).json(_FILE)
    current, in_training = (map(GoldLinks.from_row, record[k]) for k in ("current", "in_training"))
    return StoredCorrections(_by_text(current), _by_text(in_training))


def put(corrections: Iterable[GoldLinks]) -> None:
    """Store corrections, each in place of any earlier one for its pair.

    Raises `InputError`, and stores none, if a link points past the end of its sentence.
    """
    new = _by_text(corrections)
    for each in new.values():
        if each.outside:
            (i, j), (height, width) = each.outside[0], map(len, between_spaces(each.pair))
            raise InputError(
                f"The link {i}-{j} does not fit the pair {each.pair.query[:40]!r}. Its sentences "
                f"have {height} and {width} words, counted from 0."
            )
    with _writing:
        stored = load()
        current = _without(stored.current, new) | new
        if len(current) > MOST_PAIRS:
            raise InputError(f"Not saved: you can keep corrections for {MOST_PAIRS:,} pairs.")
        _save(replace(stored, current=current))


def toggle(pair: Pair, link: Link, uncorrected: Iterable[Link]) -> None:
    """Add a link to a pair, or remove it. A pair with no correction yet has `uncorrected`."""
    earlier = among(load().current, places_of([pair])).get(0)
    links = frozenset(earlier.counted_in(pair).sure if earlier else uncorrected) ^ {link}
    put([GoldLinks(pair, links, links)])


def remove(pairs: Iterable[Pair]) -> None:
    """Delete the corrections of these pairs."""
    with _writing:
        stored = load()
        _save(replace(stored, current=_without(stored.current, map(without_spaces, pairs))))


def use_in_training() -> None:
    """Make the current corrections those that the Align page's models are trained with."""
    with _writing:
        current = load().current
        _save(StoredCorrections(current, current))


def places_of(pairs: Sequence[Pair]) -> dict[PairKey, list[int]]:
    """Return where each text stands among `pairs`. `among` takes this."""
    places = defaultdict(list)
    for place, pair in enumerate(pairs):
        places[without_spaces(pair)].append(place)
    return dict(places)


def among(corrections: ByText, places: Mapping[PairKey, Sequence[int]]) -> dict[int, GoldLinks]:
    """Return the corrections that apply to some pairs, by their places and in order."""
    found = {}
    for key, correction in corrections.items():
        for place in places.get(key[::-1], ()):
            found[place] = correction.swapped()
        for place in places.get(key, ()):
            found[place] = correction
    return dict(sorted(found.items()))


def stored_for(corpus: Corpus) -> dict[int, GoldLinks]:
    """Return the person's current corrections to the pairs of a corpus, by their places."""
    current = load().current
    return among(current, places_of(corpus.pairs)) if current else {}


def for_aligner(corpus: Corpus, corrections: Mapping[int, GoldLinks]) -> dict[int, set[Link]]:
    """Return the sure links as `Aligner.train` takes them: between the aligner's own words."""
    tokenisers = tokenisers_of(corpus)
    found = {}
    for place, each in corrections.items():
        words = tokens_of(corpus.pairs[place], tokenisers)
        found[place] = Recount(each.pair, between_spaces(each.pair), words).links(each.sure)
    return found


def as_tsv(links: Iterable[GoldLinks], languages: Sequence[str]) -> str:
    """Return a gold file: a row for each pair, with its two sentences and its links."""
    header = (*(language.lower() for language in languages), "links")
    return to_tsv(header, (each.row for each in links))


def _by_text(corrections: Iterable[GoldLinks]) -> dict[PairKey, GoldLinks]:
    return {without_spaces(each.pair): each for each in corrections}


def _without(corrections: ByText, keys: Iterable[PairKey]) -> dict[PairKey, GoldLinks]:
    unwanted = {either_way for key in keys for either_way in (key, key[::-1])}
    return {key: each for key, each in corrections.items() if key not in unwanted}


def _save(stored: StoredCorrections) -> None:
    record = {name: [each.row for each in part.values()] for name, part in vars(stored).items()}
    store.save(_ARTEFACT, store.Manifest("app"), {_FILE: store.pack_json(record)})
