"""A program as a dataflow graph, and a solution's candidates as a table."""

import json
from collections.abc import Sequence

import pandas as pd

from .. import model_names
from ..programs.arithmetic import Value, show
from ..programs.executor import Trace
from ..programs.language import Program, fixed_value
from ..programs.operations import COMMUTATIVE, OPERATIONS
from ..programs.report import reached
from ..programs.solution import ProgramSolution, ProgramVerdict
from . import palette

_INK = "#20242F"  # nodes are pale on both themes, so their text is always dark
_SPACING = {"nodeSpacing": 20, "rankSpacing": 26, "padding": 8, "minNodeWidth": 24}
_LAYOUT = "%%" + f"{{init: {json.dumps({'layout': 'dagre', 'flowchart': _SPACING})}}}%%"
_SIGNS = {"add": "+", "subtract": "−", "multiply": "×", "divide": "÷"}
_LONGEST = 200  # characters. A program that reuses its results doubles in length with each step
_MARKS = {ProgramVerdict.CHOSEN: "★", ProgramVerdict.AGREES: "=", ProgramVerdict.FAILED: "✗"}


def dataflow(working: Trace, numbers: Sequence[Value], differs: int | None = None) -> str:
    """Mermaid source, from the text's numbers down to the answer. `differs` marks one step.

    Labels hold only operation names and numbers, never a person's text.
    """
    program, lines = working.program, [_LAYOUT, "flowchart TB"]
    given = {f"n{k}": k for k in range(len(numbers))}
    for name in dict.fromkeys(symbol for symbol in program.symbols if symbol in given):
        lines.append(_node(name, name, show(numbers[given[name]]), palette.series(given[name])))
    for k, step in enumerate(program.steps):
        title, colour = f"#{k} {step.operation}", palette.NEUTRAL
        if k < len(working.results):
            value = show(working.results[k].value)
        elif k == len(working.results):
            value, colour = "fails", palette.WRONG
        else:
            value = "not run"
        if k == differs:
            title, colour = f"{title} (differs)", palette.WRONG
        elif k not in program.live:
            title += " (unused)"
        elif k == len(program.steps) - 1 and not working.error:
            colour = palette.ACCENT
        lines.append(_node(f"s{k}", title, value, colour))
        roles = OPERATIONS[step.operation].arguments
        if roles == ("a", "b"):
            roles = ("1st", "2nd")
        for i, argument in enumerate(step.arguments):
            source = argument.replace("#", "s")
            if argument[0] != "#" and argument not in given:
                source, constant = f"c{k}_{i}", fixed_value(argument)
                shown = "missing" if constant is None else show(constant)
                lines.append(_node(source, argument[:20], shown, palette.NEUTRAL, dashed=True))
            role = "" if len(roles) == 1 or step.operation in COMMUTATIVE else f"|{roles[i]}|"
            lines.append(f"{source} -->{role} s{k}")
    return "\n".join([*lines, f"linkStyle default stroke:{palette.NEUTRAL}"])


def _node(name: str, title: str, value: str, colour: str, dashed: bool = False) -> str:
    """The Mermaid lines of one box, which is filled with a pale tint of `colour`."""
    pale = "".join(f"{round(255 - (255 - c) * 0.18):02X}" for c in bytes.fromhex(colour[1:]))
    look = f"fill:#{pale},stroke:{colour},stroke-width:1.6px,color:{_INK}"
    dashes = ",stroke-dasharray:4 3" if dashed else ""
    title = title.replace("#", "#35;")
    return f'{name}("{title}<br>{value}")\nstyle {name} {look}{dashes}'


def as_arithmetic(program: Program, numbers: Sequence[Value]) -> str:
    """A program as school arithmetic with its numbers, such as `(45 + 225) ÷ 15`."""
    written = {f"n{k}": show(number) for k, number in enumerate(numbers)}

    def argument(name: str) -> str:
        if name in written:
            return written[name]
        constant = fixed_value(name)
        return name if constant is None else show(constant)

    for k, step in enumerate(program.steps):
        arguments = [argument(name) for name in step.arguments]
        if step.operation in _SIGNS:
            text = f" {_SIGNS[step.operation]} ".join(arguments)
            written[f"#{k}"] = f"({text})"
        else:
            text = f"{step.operation}({', '.join(arguments)})"
            written[f"#{k}"] = text
        if len(text) > _LONGEST:
            return f"a long program of {len(program.steps)} steps"
    return text


def candidate_table(solution: ProgramSolution) -> pd.DataFrame:
    """A row for each of a solution's programs, best first."""
    table = pd.DataFrame(
        {
            "Rank": rank,
            "Probability": 100 * candidate.share,
            "Calculation": as_arithmetic(candidate.program, solution.reading.numbers),
            "Value": "" if candidate.value is None else show(candidate.value),
            "Option": reached(candidate),
            "Verdict": f"{_MARKS.get(candidate.verdict, '')} {candidate.verdict}".strip(),
            "Proposed by": ", ".join(model_names.title("programs", s) for s in candidate.sources),
        }
        for rank, candidate in enumerate(solution.candidates, start=1)
    )
    return table if solution.options else table.drop(columns="Option", errors="ignore")
