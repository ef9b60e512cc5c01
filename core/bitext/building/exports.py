"""What the corpus tools write: checked pairs, a clean corpus, mined pairs and a dictionary."""

from collections.abc import Iterator, Sequence

from ...data.exports import Rows
from ..corpus.pairs import Corpus, Side
from .cleaning import Cleaning
from .dictionary import Dictionary
from .findings import CheckedCorpus
from .mining import Mined

HeadedRows = tuple[Sequence[str], Rows]
"""A header and its rows, as `to_csv` and `to_xlsx` take them."""


def checked_table(checked: CheckedCorpus) -> HeadedRows:
    """Return `line,score,flags` and the two texts, with a row for each pair, in order."""
    return _checked_header(checked), _checked_rows(checked)


def decisions_table(cleaning: Cleaning) -> HeadedRows:
    """Return `checked_table` with what becomes of each pair, and who decided that."""
    rows = (
        (*row, cleaning.outcome(place), "you" if place in cleaning.decisions else "the check")
        for place, row in enumerate(_checked_rows(cleaning.checked))
    )
    return (*_checked_header(cleaning.checked), "decision", "decided_by"), rows


def clean_table(cleaning: Cleaning) -> HeadedRows:
    """Return the kept pairs, with the line that each has in the original."""
    rows = ((pair.line, pair.query, pair.translation) for pair in cleaning.kept.values())
    return ("line", *_headings(cleaning.checked.corpus.languages)), rows


def clean_lines(cleaning: Cleaning, side: Side) -> str:
    """Return one language of the kept pairs, a sentence a line."""
    return "".join(" ".join(pair.text(side).split()) + "\n" for pair in cleaning.kept.values())


def mined_table(mined: Mined, threshold: float | None = None) -> HeadedRows:
    """Return `a,b,score` and the two texts, for the accepted pairs. The score is the margin."""
    rows = []
    for match in mined.accepted(threshold):
        pair = mined.pair(match)
        rows.append((*match.lines, match.margin, pair.query, pair.translation))
    return ("a", "b", "score", *_headings(mined.languages)), rows


def dictionary_table(dictionary: Dictionary, side: Side) -> HeadedRows:
    """Return a row for each word of `side` with each of its translations."""
    return _dictionary_header(dictionary.corpus, side), _dictionary_rows(dictionary, side)


def dictionary_sheets(dictionary: Dictionary, first: Side) -> dict[str, HeadedRows]:
    """Return a `dictionary_table` for each direction, by the title of its sheet in a workbook."""
    languages, sides = dictionary.corpus.languages, (first, first.other)
    return {f"From {languages[side]}": dictionary_table(dictionary, side) for side in sides}


def _headings(languages: Sequence[str]) -> list[str]:
    return ["_".join(language.lower().split()) for language in languages]


def _checked_header(checked: CheckedCorpus) -> list[str]:
    return ["line", "score", "flags", *_headings(checked.corpus.languages)]


def _checked_rows(checked: CheckedCorpus) -> Iterator[tuple[object, ...]]:
    for pair, finding in zip(checked.corpus.pairs, checked.findings, strict=True):
        yield pair.line, finding.score, " ".join(finding.faults), pair.query, pair.translation


def _dictionary_header(corpus: Corpus, side: Side) -> list[str]:
    mine, theirs = _headings([corpus.languages[side], corpus.languages[side.other]])
    shares = [f"share_of_{mine}", f"share_of_{theirs}"]
    examples = [f"example_{mine}", f"example_{theirs}", "example_from"]
    return [mine, theirs, "count", "pairs", *shares, *examples]


def _dictionary_rows(dictionary: Dictionary, side: Side) -> Iterator[list[object]]:
    sides = side, side.other
    for entry in dictionary.listed(side):
        example = dictionary.corpus.pairs[entry.example]
        yield [
            *(entry.words[each] for each in sides),
            entry.links,
            entry.pairs,
            *(round(entry.share(each), 2) for each in sides),
            *(example.text(each) for each in sides),
            "; ".join(example.origin),
        ]
