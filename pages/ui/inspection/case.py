"""One case of a recorded run, with its full working."""

from html import escape

import streamlit as st

from core import subjects
from core.charts import palette
from core.inspection.cases import Cases
from core.inspection.working import CandidateRow, Working

from .. import navigation, text
from ..tables import table

_WASH = palette.tint(palette.NEUTRAL, 0.1)


def question(cases: Cases, id: str, *, with_options: bool = False) -> None:
    """What was asked, with no hint of the answer. Sentences to choose from only `with_options`."""
    working = cases.working(id)
    spans = (
        text.Span(m.start, m.end, palette.series(k), m.name) for k, m in enumerate(working.marks)
    )
    text.highlight(working.question, spans)
    if working.options and not _has_sentences(cases):
        text.show("     ".join(option.replace(" ", "\u00a0") for option in working.options))
    elif with_options:
        text.show("\n".join(working.options))


def working(cases: Cases, id: str, *, narrow: bool = False) -> None:
    """The answers, the cause, the steps and the candidates. `narrow` is for half a page."""
    found, cause = cases.working(id), cases.cause(id)
    verdict = ("✗ wrong", palette.WRONG) if cause else ("✓ right", palette.RIGHT)
    lines = [("The model", f"{text.mark(*verdict)} {escape(found.prediction)}")]
    if cause:
        lines.append(("The answer", escape(found.answer)))
        why = f"<b>{escape(cause.title)}.</b> {escape(cause.meaning)} {escape(found.detail)}"
        lines.append(("The cause", why))
    cells = "".join(f'<div style="opacity:.7">{a}</div><div dir="auto">{b}</div>' for a, b in lines)
    style = "display:grid;grid-template-columns:auto 1fr;gap:.45em 1.2em;overflow-wrap:break-word"
    st.html(f'<div style="{style}">{cells}</div>')
    _derivations(found)
    if not found.rows:
        return
    telling = found.telling_rows(3 if narrow else 5)
    draw = _stacked if narrow else _candidates
    draw(found, telling)
    st.caption(text.literal(found.legend))
    if len(telling) < len(found.rows):
        with st.expander(f"All {len(found.rows)} recorded candidates"):
            draw(found, found.rows)


def link(cases: Cases, id: str) -> None:
    """A link to the case on its subject's page, where the model itself can be questioned."""
    target = subjects.get(cases.run.subject).case_link(cases, id)
    if target:
        navigation.link(target.page, target.label, **target.query)


def widths(cases: Cases) -> tuple[int, int]:
    """In a table of cases, the pixels for the text and for an answer."""
    return (240, 160) if _has_sentences(cases) else (380, 80)


def _has_sentences(cases: Cases) -> bool:
    return subjects.get(cases.run.subject).answers_are_sentences


def _derivations(found: Working) -> None:
    box = f"flex:1 1 14em;padding:.6em .9em;border-radius:.5em;background:{_WASH}"
    blocks = "".join(
        f'<div style="{box}"><div style="font-size:.8em;font-weight:600;opacity:.75">'
        f"{escape(each.title)}</div>{'<br>'.join(map(escape, each.steps))}</div>"
        for each in found.derivations
    )
    if blocks:
        st.html(f'<div style="display:flex;flex-wrap:wrap;gap:.7em;line-height:1.7">{blocks}</div>')


def _candidates(found: Working, rows: tuple[CandidateRow, ...]) -> None:
    def cells(row: CandidateRow) -> list[str]:
        first, *rest = map(escape, row.cells)
        unbroken = (cell.replace(" ", "\u00a0") for cell in rest)
        wide = f'<div style="min-width:{min(len(first) * 0.55, 16):.0f}em">{first}</div>'
        return [str(row.rank + 1), _marks(row), wide, *unbroken]

    header = ["Rank", "", *map(escape, found.header)]
    table(header, map(cells, rows), text=range(1, len(header)), stacked=True)


def _stacked(found: Working, rows: tuple[CandidateRow, ...]) -> None:
    """For half a page: each candidate with its other cells beneath it, where they can wrap."""

    def cells(row: CandidateRow) -> list[str]:
        facts = " ".join(
            f'<span style="display:inline-block;margin-right:.7em"><span style="opacity:.65">'
            f"{escape(name)}</span> {escape(cell)}</span>"
            for name, cell in zip(found.header[1:], row.cells[1:], strict=True)
            if cell
        )
        first = f'<div dir="auto">{escape(row.cells[0])} {_marks(row)}</div>'
        rest = f'<div style="font-size:.85em;margin-top:.2em">{facts}</div>'
        return [str(row.rank + 1), f'<div style="overflow-wrap:anywhere">{first}{rest}</div>']

    table(["Rank", escape(found.header[0])], map(cells, rows), text={1})


def _marks(row: CandidateRow) -> str:
    marks = []
    if row.chosen:
        marks.append(text.mark("chosen", palette.RIGHT if row.right else palette.WRONG))
    if row.right:
        marks.append(text.mark("✓\u00a0right", palette.RIGHT))
    return " ".join(marks)
