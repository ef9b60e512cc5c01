"""Cases as one HTML file for a class, answers folded away. It has no script and loads nothing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape

from .. import subjects
from ..storage.notes import Note
from . import catalogue
from .cases import Cases
from .working import Working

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
        run = cases.run
        topic = subjects.get(run.subject).worksheet_topic(cases)
        source = f"The set is “{catalogue.set_title(run.subject, run.dataset)}”."
        return cls(f"Worksheet: {topic}", f"{source} {catalogue.credit(run.subject, run.dataset)}")


def worksheet(
    cases: Cases, ids: Iterable[str], notes: Mapping[str, Note], heading: WorksheetHeading
) -> str:
    body = "\n".join(_case(cases, id, notes.get(id, Note())) for id in ids)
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
the model <b>{escape(cases.run.model)}</b> did. Folded answers are not printed.</p>
<ol>
{body}
</ol>
<footer>Made with Show Your Work. {escape(heading.credit)}</footer>
</body>
</html>
"""


def _case(cases: Cases, id: str, note: Note) -> str:
    working, cause = cases.working(id), cases.cause(id)
    facts = {
        "The answer": working.answer,
        f"The model ({'wrong' if cause else 'right'})": working.prediction,
        "The cause": f"{cause.title}. {cause.meaning} {working.detail}".strip() if cause else "",
        **{each.title: "\n" + "\n".join(each.steps) for each in working.derivations},
        "Tags": ", ".join(note.tags),
        "Note": note.text,
    }
    options = "".join(f'<li dir="auto">{escape(option)}</li>' for option in working.options)
    lines = "".join(
        f'<p class="typed"><b>{escape(label)}:</b> {escape(fact)}</p>'
        for label, fact in facts.items()
        if fact
    )
    return (
        f'<li class="case"><p class="typed" dir="auto">{escape(working.question)}</p>'
        + (f'<ul class="options">{options}</ul>' if options else "")
        + '<p class="blank">Your answer:</p><details><summary>Answer and working</summary>'
        + f"{lines}{_candidates(working)}<small>Case {escape(id)}</small></details></li>"
    )


def _candidates(working: Working) -> str:
    def line(tag: str, cells: Iterable[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    rows = "".join(
        line(
            "td",
            (str(r.rank + 1), ", ".join(["chosen"] * r.chosen + ["right"] * r.right), *r.cells),
        )
        for r in working.telling_rows(3)
    )
    head, legend = line("th", ("Rank", "", *working.header)), escape(working.legend)
    return f'<div class="scroll"><table>{head}{rows}</table></div><p>{legend}</p>' if rows else ""
