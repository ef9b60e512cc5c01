"""One pair's word links, drawn as arcs and as a matrix.

Both are markup, in which every word is escaped. `pages/ui/bitext/links.py` shows them, and its
style sheet gives them the theme's colours.
"""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from enum import Enum
from html import escape
from itertools import accumulate
from typing import Any

import numpy as np

from ..bitext.aligner.gold import GoldLinks
from ..bitext.aligner.links import LinkRule, PairAlignment
from ..bitext.aligner.pharaoh import Link, PairTokens
from ..bitext.fast.arrays import Floats
from . import palette

MOST_MATRIX_WORDS = 80  # on each side

_LONGEST_LABEL = 28  # characters
_GAP = 12  # pixels between two words
_TOP, _BOTTOM, _HEIGHT = 26, 96, 122  # where the arcs begin and end, and the whole drawing


class LinkKind(Enum):
    """What a link is, with the mark and the colour that say so."""

    PLAIN = ("link", "●", palette.ACCENT)
    RIGHT = ("right", "✓", palette.RIGHT)
    EXTRA = ("extra: not in the gold links", "✗", palette.WRONG)
    MISSED = ("missed: only in the gold links", "○", palette.SERIES[1])
    ADDED = ("added by you", "+", palette.SERIES[2])
    REMOVED = ("removed by you", "−", palette.NEUTRAL)

    def __init__(self, meaning: str, mark: str, colour: str) -> None:
        self.meaning, self.mark, self.colour = meaning, mark, colour

    @property
    def is_absent(self) -> bool:
        """Whether the alignment lacks this link, which is then drawn as a dashed line."""
        return self in (LinkKind.MISSED, LinkKind.REMOVED)


@dataclass(frozen=True, eq=False)
class LinkPicture:
    """What there is to draw of one pair."""

    words: PairTokens
    links: Mapping[Link, LinkKind]
    strengths: Floats | None = None  # (first side's words, second side's words), from 0 to 1

    @classmethod
    def of(
        cls,
        alignment: PairAlignment,
        rule: LinkRule = LinkRule.POSTERIOR,
        tokens: PairTokens | None = None,
    ) -> "LinkPicture":
        """The picture of an alignment: between the aligner's own words, or between `tokens`."""
        tokens = tokens or alignment.tokens
        links = dict.fromkeys(alignment.links_between(tokens, rule), LinkKind.PLAIN)
        if max(map(len, tokens)) > MOST_MATRIX_WORDS:
            return cls(tokens, links)
        return cls(tokens, links, alignment.strengths_between(tokens))

    @property
    def present(self) -> set[Link]:
        """The links that the alignment has."""
        return {link for link, kind in self.links.items() if not kind.is_absent}

    def corrected_to(self, links: Set[Link]) -> "LinkPicture":
        """The picture of a person's `links`, which shows what they added and removed."""
        kinds = dict.fromkeys(self.present, LinkKind.REMOVED) | dict.fromkeys(links, LinkKind.ADDED)
        return replace(self, links=kinds | dict.fromkeys(self.present & links, LinkKind.PLAIN))

    def against(self, gold: GoldLinks) -> "LinkPicture":
        """The picture with each link marked as right, extra or missed. A possible link is right."""
        height, width = map(len, self.words)
        kinds = {(i, j): LinkKind.MISSED for i, j in gold.sure if i < height and j < width}
        for link in self.present:
            kinds[link] = LinkKind.RIGHT if link in gold.possible else LinkKind.EXTRA
        return replace(self, links=kinds)


def arcs(picture: LinkPicture) -> str:
    """Return an SVG with the first sentence above the second, and a curve for each link."""
    widths = [[_width(_label(word)) + _GAP for word in words] for words in picture.words]
    total = max(*map(sum, widths), 1)
    middles = [_middles(*row, total) for row in zip(picture.words, widths, strict=True)]

    parts = []
    for (i, j), kind in sorted(picture.links.items()):
        start, end, halfway = middles[0][i], middles[1][j], (_TOP + _BOTTOM) // 2
        path = f'd="M{start} {_TOP}C{start} {halfway} {end} {halfway} {end} {_BOTTOM}"'
        classes = "arc absent" if kind.is_absent else "arc"
        parts.append(
            f'<g class="{classes}" data-link="{i}-{j}" style="color:{kind.colour}">'
            f'<title>{_about(picture, (i, j))}</title><path class="reach" {path}/><path {path}/>'
        )
        if kind not in (LinkKind.PLAIN, LinkKind.RIGHT):
            parts.append(f'<text x="{(start + end) // 2}" y="{halfway + 5}">{kind.mark}</text>')
        parts.append("</g>")
    for side, top in enumerate((_TOP - 24, _BOTTOM + 2)):
        for place, word in enumerate(picture.words[side]):
            middle, width = middles[side][place], widths[side][place] - 2
            parts.append(
                f'<g class="word" data-side="{side}" data-place="{place}">'
                f"<title>{place}: {escape(word)}</title>"
                f'<rect x="{middle - width // 2}" y="{top}" width="{width}" height="22" rx="5"/>'
                f'<text x="{middle}" y="{top + 16}">{escape(_label(word))}</text></g>'
            )
    size = f"width:100%;max-width:{total}px;min-width:{round(0.75 * total)}px"
    return f'<svg viewBox="0 0 {total} {_HEIGHT}" style="{size}">{"".join(parts)}</svg>'


def matrix(picture: LinkPicture) -> str:
    """Return an HTML table: the first sentence down, the second across, and a mark for each link.

    A cell is darker where the model believes more in its link.
    """
    down, across = picture.words
    if max(len(down), len(across)) > MOST_MATRIX_WORDS:
        return f"<p>A matrix shows up to {MOST_MATRIX_WORDS} words on each side.</p>"
    strengths = picture.strengths
    if strengths is None:
        strengths = np.zeros((len(down), len(across)), np.float32)

    headings = "".join(f'<th scope="col"><bdi>{escape(_label(w))}</bdi></th>' for w in across)
    rows = [f"<tr><th></th>{headings}</tr>"]
    for i, word in enumerate(down):
        cells = [f'<th scope="row"><bdi>{escape(_label(word))}</bdi></th>']
        for j in range(len(across)):
            kind = picture.links.get((i, j))
            shade = palette.tint(palette.ACCENT, round(0.5 * float(strengths[i, j]), 2))
            cells.append(
                f'<td data-link="{i}-{j}" title="{_about(picture, (i, j))}" '
                f'style="background:{shade}">{_badge(kind) if kind else ""}</td>'
            )
        rows.append(f"<tr>{''.join(cells)}</tr>")
    return f"<table>{''.join(rows)}</table>"


def legend(pictures: Iterable[LinkPicture]) -> str:
    """Return HTML that explains the kinds of link in these pictures."""
    used = {kind for picture in pictures for kind in picture.links.values()}
    keys = (f"<span>{_badge(kind)} {kind.meaning}</span>" for kind in LinkKind if kind in used)
    return f'<div class="legend">{"".join(keys)}</div>'


def jumps(shares: Sequence[float]) -> dict[str, Any]:
    """Return a Vega-Lite chart of an HMM's jumps, given their shares, the farthest back first."""
    farthest = len(shares) // 2
    labels = [
        f"{jump:+}".replace("-", "−") if jump else "0" for jump in range(-farthest, farthest + 1)
    ]
    labels[0], labels[-1] = f"≤{labels[0]}", f"≥{labels[-1]}"
    jump = {"field": "jump", "type": "ordinal", "title": "Jump, in words"}
    share = {"field": "share", "type": "quantitative", "title": "Share of the jumps"}
    return {
        "data": {"values": [{"jump": j, "share": s} for j, s in zip(labels, shares, strict=True)]},
        "height": 220,
        "mark": {"type": "bar", "color": palette.ACCENT, "cornerRadius": 2},
        "encoding": {
            "x": jump | {"sort": labels, "axis": {"labelAngle": 0}},
            "y": share | {"axis": {"format": "%"}},
            "tooltip": [jump, share | {"format": ".1%"}],
        },
    }


def _badge(kind: LinkKind) -> str:
    classes = "badge absent" if kind.is_absent else "badge"
    mark = "" if kind in (LinkKind.PLAIN, LinkKind.MISSED) else kind.mark  # the disc is their mark
    return f'<b class="{classes}" style="--colour:{kind.colour}">{mark}</b>'


def _about(picture: LinkPicture, link: Link) -> str:
    """The text that is shown when a link is pointed at."""
    i, j = link
    text = f"{_label(picture.words[0][i])} – {_label(picture.words[1][j])} ({i}-{j})"
    if picture.strengths is not None:
        text += f", {picture.strengths[i, j]:.0%}"
    if link in picture.links:
        text += f", {picture.links[link].meaning}"
    return escape(text)


def _label(word: str) -> str:
    return word if len(word) <= _LONGEST_LABEL else f"{word[: _LONGEST_LABEL - 1]}…"


def _width(word: str) -> int:
    """About how many pixels a word takes."""
    pixels = 0.0
    for letter in word:
        if unicodedata.east_asian_width(letter) in "WF":
            pixels += 15
        elif not unicodedata.combining(letter):
            pixels += 10 if letter.isupper() or letter in "mwжмшщю" else 7.6
    return round(pixels)


def _middles(words: Sequence[str], widths: Sequence[int], total: int) -> list[int]:
    """Where each word's middle lies, when the words are spread over `total` pixels."""
    spare = (total - sum(widths)) / max(len(widths), 1)
    ends = accumulate(width + spare for width in widths)
    middles = [round(end - (width + spare) / 2) for end, width in zip(ends, widths, strict=True)]
    directions = [unicodedata.bidirectional(letter) for letter in "".join(words)]
    if directions.count("R") + directions.count("AL") > directions.count("L"):  # as in Arabic
        return [total - middle for middle in middles]
    return middles
