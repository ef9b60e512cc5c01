"""Gathering the forms of a word under the root that they share. No word is special-cased."""

from collections.abc import Iterator, Mapping

import regex

from ..tokens import POSSIBLE_LETTERS

SHORTEST_ROOT = 3
_LETTERS = regex.compile(rf"[\p{{L}}\p{{M}}{POSSIBLE_LETTERS}]{{1,40}}")
_INNER = 0.5  # for a run that begins none of the words, and so is likelier to be an ending


def families(counts: Mapping[str, float]) -> Iterator[tuple[str, list[str]]]:
    """Each root with its forms, from the counts of the words that translate one word.

    The heaviest form that is left starts a family. Its root is the run of its letters that best
    trades covering many counts against being long, and every form with that run joins. A part
    of an earlier root, as `yol` is of `yollo`, counts as being as long as that root.
    """
    if len(counts) == 1:  # as for most rare words
        yield next(iter(counts)), list(counts)
        return
    left = dict(sorted(counts.items(), key=lambda item: -item[1]))
    holders: dict[str, list[str]] = {}
    for word in left:
        for run in _runs(word):
            holders.setdefault(run, []).append(word)
    roots: list[str] = []

    def merit(run: str) -> float:
        covered = sum(left.get(word, 0) for word in holders[run])
        begins = any(word.startswith(run) for word in holders[run])
        length = max([len(run), *(len(root) for root in roots if run in root)])
        # Four letters beat three if they cover 77% as much. Further letters are worth less.
        return float(covered * min(length, 4) ** 0.6 * length**0.3 * (1 if begins else _INNER))

    while left:
        root = max(_runs(next(iter(left))), key=merit)
        roots.append(root)
        forms = [word for word in holders[root] if word in left]
        for word in forms:
            del left[word]
        yield root, forms


def _runs(word: str) -> list[str]:
    """The word, and its runs of letters that could be a root, longest first."""
    if not _LETTERS.fullmatch(word):
        return [word]
    sizes = range(len(word) - 1, SHORTEST_ROOT - 1, -1)
    runs = (word[i : i + size] for size in sizes for i in range(len(word) - size + 1))
    return list(dict.fromkeys([word, *runs]))
