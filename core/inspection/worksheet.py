"""Cases as one HTML file for a class, answers folded away. It has no script and loads nothing."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from html import escape

from .. import subjects
from ..storage.notes import Note
from . import catalogue
from .cases import Cases
from .views import CaseView
from .working import CandidateRow, Working

_FIRST_CANDIDATES = 3
_STYLE = """
:root { color-scheme: light dark }
body { font: 1.05rem/1.55 system-ui, sans-serif }
body { max-width: 50rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-family: Georgia, serif }
p, li, td { overflow-wrap: anywhere }
.typed { white-space: pre-wrap }
.case { border-top: 1px solid #8886; padding: .4rem 0 1rem; break-inside: avoid }
.options { list-style: none; padding: 0 }
.blank { border-bottom: 1px dotted #888; padding-top: .8rem }
details { margin-top: .6rem; padding: .4rem .8rem; border-radius: .5rem; background: #8881 }
summary { cursor: pointer; font-weight: 600 }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-size: .9rem }
th, td { text-align: left; vertical-align: top; padding: .2rem .5rem }
tr { border-bottom: 1px solid #8884 }
td:not(:nth-child(3)) { white-space: nowrap }
td:nth-child(3) { min-width: 10rem }
small, footer { opacity: .75 }
@media print { details:not([open]) { display: none } }
"""


@dataclass(frozen=True)
class WorksheetHeading:
    """Made apart from the sheet, which a page writes in a thread that knows no visitor's sets."""

    title: str
    credit: str

    @classmethod
    def of(cls, cases: Cases) -> "WorksheetHeading":
        """The heading for a worksheet of these cases."""
        run = cases.run
        topic = subjects.get(run.subject).worksheet_topic(cases)
        source = f"The set is “{catalogue.set_title(run.subject, run.dataset)}”."
        return cls(f"Worksheet: {topic}", f"{source} {catalogue.credit(run.subject, run.dataset)}")


def worksheet(view: CaseView, ids: Iterable[str], heading: WorksheetHeading) -> str:
    """The HTML of a worksheet with the cases `ids`, under the view's rule and with its notes."""
    body = "\n".join(_case(view, id) for id in ids)
    rule = ""
    if view.changed_rule:
        rule = f" Its decision rule was changed to <b>{escape(view.changed_rule)}</b>."
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(heading.title)}</title>
<style>{_STYLE}</style>
</head>
<body>
<h1>{escape(heading.title)}</h1>
<p>Work out each answer, and guess how a model might go wrong. Then unfold the answer to see what
the model <b>{escape(view.cases.run.model)}</b> did.{rule} Folded answers are not printed.</p>
<ol>
{body}
</ol>
<footer>Made with Show Your Work. {escape(heading.credit)}</footer>
</body>
</html>
"""


def _case(view: CaseView, id: str) -> str:
    working, cause = view.cases.working(id), view.cases.cause(id)
    note = view.notes.get(id, Note())
    facts, who = {"The answer": working.answer}, "The model"
    if view.judgement:
        place = view.table.index.get_loc(id)
        verdict = "right" if view.judgement.correct[place] else "wrong"
        facts[f"The model ({verdict})"] = view.table.at[id, "new_prediction"]
        who = "Before the rule was changed"
        chosen = None if view.judgement.chosen is None else view.judgement.chosen[place]
        working = _under_changed_rule(working, chosen)
    facts[f"{who} ({'wrong' if cause else 'right'})"] = working.prediction
    if cause:
        title = "The cause of that" if view.judgement else "The cause"
        facts[title] = f"{cause.title}. {cause.meaning} {working.detail}".strip()
    for derivation in working.derivations:
        facts[derivation.title] = "\n" + "\n".join(derivation.steps)
    facts |= {"Tags": ", ".join(note.tags), "Note": note.text}

    question = f'<p class="typed" dir="auto">{escape(working.question)}</p>'
    if working.options:
        options = "".join(f'<li dir="auto">{escape(option)}</li>' for option in working.options)
        question += f'<ul class="options">{options}</ul>'
    lines = "".join(
        f'<p class="typed"><b>{escape(label)}:</b> {escape(fact)}</p>'
        for label, fact in facts.items()
        if fact
    )
    return (
        f'<li class="case">{question}<p class="blank">Your answer:</p>'
        "<details><summary>Answer and working</summary>"
        f"{lines}{_candidates(working)}<small>Case {escape(id)}</small></details></li>"
    )


def _under_changed_rule(working: Working, chosen: int | None) -> Working:
    """Mark the candidate that the changed rule chooses, and say what is still as recorded."""
    if chosen is None:
        legend = f"{working.legend} This table is from before the rule was changed."
        return replace(working, legend=legend)
    rows = tuple(replace(row, chosen=row.rank == chosen) for row in working.rows)
    legend = f"{working.legend} “Chosen” follows the changed rule; the rest is from before."
    return replace(working, rows=rows, legend=legend)


def _candidates(working: Working) -> str:
    rows = working.telling_rows(_FIRST_CANDIDATES)
    if not rows:
        return ""
    head = _table_row("th", ("Rank", "", *working.header))
    body = "".join(_table_row("td", (str(row.rank + 1), _marks(row), *row.cells)) for row in rows)
    return f'<div class="scroll"><table>{head}{body}</table></div><p>{escape(working.legend)}</p>'


def _marks(row: CandidateRow) -> str:
    marks = {"chosen": row.chosen, "right": row.right}
    return ", ".join(word for word, applies in marks.items() if applies)


def _table_row(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"
