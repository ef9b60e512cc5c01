"""Charts for word problems: the search tree, attention, and the shapes of weak labels."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd

from ..stories.equations import join
from ..stories.filters import Verdict
from ..stories.grammar import END, spelling
from ..stories.models.proposals import Attention
from ..stories.numbers.notation import percent, readable, written_symbol
from ..stories.solution import Solution
from ..stories.training.ambiguity import Labelled, shape
from . import palette

Path = tuple[str, ...]
_FATES = {"allowed": palette.ACCENT, "dropped": palette.WRONG, "pruned": palette.NEUTRAL}
_TRUTH = {"the true equation": palette.RIGHT, "another equation": palette.WRONG}


def search_tree(solution: Solution, pruned_shown: int = 6) -> Any:
    """A row for each beam and for the likeliest pruned branches, read from left to right."""
    chances = {branch.symbols: branch.probability for branch in solution.branches} | {(): 1.0}
    leaves: dict[Path, tuple[str, str]] = {}
    for rank, beam in enumerate(solution.beams, 1):
        fate = "allowed" if beam.verdict is Verdict.KEPT else "dropped"
        leaves[spelling(beam.equation)] = fate, f"= {readable(beam.value)} · beam {rank}, {fate}"
    pruned = sorted((b for b in solution.branches if b.pruned), key=lambda b: -b.probability)
    for branch in pruned[:pruned_shown]:
        leaves[branch.symbols] = "pruned", f"… pruned at {percent(branch.probability)}"

    def likeliest_first(path: Path) -> list[tuple[float, str]]:
        return [(-chances[path[: depth + 1]], symbol) for depth, symbol in enumerate(path)]

    rows: dict[Path, int] = {}  # a node stands on the row of its likeliest leaf
    for row, leaf in enumerate(sorted(leaves, key=likeliest_first)):
        for depth in range(len(leaf) + 1):
            rows.setdefault(leaf[:depth], row)
    finished = [leaf for leaf, (fate, _) in leaves.items() if fate != "pruned"]
    open_ = {leaf[:depth] for leaf in finished for depth in range(len(leaf))}
    nodes = pd.DataFrame(
        {
            "depth": len(path),
            "row": row,
            "parent_row": rows[path[:-1]],
            "symbol": "■" if path[-1] == END else written_symbol(path[-1]),
            "fate": leaves[path][0] if path in leaves else "open" if path in open_ else "pruned",
            "label": leaves[path][1] if path in leaves else "",
            "chance": chances[path],
            "So far": join([written_symbol(symbol) for symbol in path]),
            "Probability": percent(chances[path]),
            "Of this symbol": percent(chances[path] / (chances[path[:-1]] or 1)),
        }
        for path, row in rows.items()
        if path
    )
    deepest = int(nodes["depth"].max())
    across = alt.Scale(domain=[0.3, deepest * 1.25 + 2], nice=False)
    x, fork = (alt.X(field, axis=None, scale=across) for field in ("depth:Q", "fork:Q"))
    down = alt.Scale(domain=[len(leaves) - 0.5, -0.5], nice=False)
    y, parent = (alt.Y(field, axis=None, scale=down) for field in ("row:Q", "parent_row:Q"))
    colours = _FATES | {"open": palette.ACCENT}
    colour = alt.Color(
        "fate:N", scale=alt.Scale(domain=[*colours], range=[*colours.values()]), legend=None
    )
    base = alt.Chart(nodes).encode(x=x, y=y)
    width = alt.StrokeWidth("chance:Q", scale=alt.Scale(domain=[0, 1], range=[1, 7]), legend=None)
    links = base.transform_calculate(fork="datum.depth - 0.5", back="max(datum.depth - 1, 0.5)")
    links = links.mark_rule(color=palette.NEUTRAL, strokeCap="round")
    return alt.layer(
        links.encode(x2="fork:Q", strokeWidth=width),
        links.encode(x=fork, y2="parent_row:Q", strokeWidth=width),
        links.encode(x=fork, x2="back:Q", y=parent, strokeWidth=width),
        base.mark_circle(size=760, opacity=1).encode(
            color=colour, tooltip=["So far", "Probability", "Of this symbol"]
        ),
        base.mark_text(color="white", fontWeight=600, fontSize=14, tooltip=False).encode(
            text="symbol:N"
        ),
        base.mark_text(align="left", dx=22, fontSize=13).encode(text="label:N", color=colour),
    ).properties(height=34 * len(leaves))


def attention_map(attention: Attention) -> Any:
    """Words across, symbols down. Keys carry their place, since words and symbols repeat."""
    signs = [written_symbol(symbol) for symbol in attention.symbols]
    cells = pd.DataFrame(
        {"x": f"{j:03} {word}", "y": f"{i:03} {sign}", "Word": word, "Symbol": sign, "Share": share}
        for i, (sign, row) in enumerate(zip(signs, attention.weights, strict=True))
        for j, (word, share) in enumerate(zip(attention.words, row, strict=True))
    )
    label = "slice(datum.label, 4)"
    across = alt.Axis(labelExpr=label, labelAngle=-55, labelOverlap=False, orient="top")
    return (
        alt.Chart(cells)
        .mark_rect()
        .encode(
            x=alt.X("x:O", title=None, axis=across),
            y=alt.Y(
                "y:O", title="Symbol written", axis=alt.Axis(labelExpr=label, labelFontSize=14)
            ),
            color=alt.Color(
                "Share:Q", scale=alt.Scale(type="sqrt"), legend=alt.Legend(format="%", tickCount=3)
            ),
            tooltip=["Symbol", "Word", alt.Tooltip("Share:Q", format=".1%")],
        )
        .properties(height=alt.Step(30))
    )


def label_shapes(labelled: Sequence[Labelled], most: int = 12) -> Any:
    """Bars for the `most` commonest shapes of label, split by whether the label is true."""
    shapes = [(shape(item.matches[0]), item) for item in labelled if item.matches]
    common = [name for name, _ in Counter(name for name, _ in shapes).most_common(most)]
    groups = [(name if name in common else "other", item) for name, item in shapes]
    return _label_bars(groups, [*common, "other"], "Shape of the simplest match")


def label_ambiguity(labelled: Sequence[Labelled]) -> Any:
    """Bars for how many equations reach a story's answer, split in the same way."""
    order = ["0", "1", "2", "3", "4", "5 or more"]
    groups = [(order[min(len(item.matches), 5)], item) for item in labelled]
    return _label_bars(groups, order, "Equations that reach the answer")


def _label_bars(groups: Sequence[tuple[str, Labelled]], order: list[str], title: str) -> Any:
    true, other = _TRUTH
    counts = Counter((group, true if item.rule_is_right else other) for group, item in groups)
    table = pd.DataFrame(
        [(*key, count) for key, count in counts.items()], columns=["group", "Label", "Stories"]
    )
    scale = alt.Scale(domain=[*_TRUTH], range=[*_TRUTH.values()])
    return (
        alt.Chart(table)
        .mark_bar()
        .encode(
            x="Stories:Q",
            y=alt.Y("group:N", sort=order, title=title).axis(labelOverlap=False),
            color=alt.Color("Label:N", scale=scale, title="The rule picks").legend(orient="bottom"),
            order=alt.Order("Label:N", sort="descending"),
            tooltip=[alt.Tooltip("group:N", title=title), "Label", "Stories"],
        )
        .properties(height=440)
    )
