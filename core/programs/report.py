"""Traces and solutions as plain text and as JSON."""

from fractions import Fraction
from typing import Any

from ..text_tables import aligned
from .arithmetic import Value, show
from .executor import Trace
from .solution import ProgramCandidate, ProgramSolution

_NO_TRACE: dict[str, Any] = {"program": None, "steps": [], "value": None, "working": []}


def json_number(value: Value | None) -> int | float | None:
    """A value for JSON: an int if it is an exact whole number, and else a float."""
    if isinstance(value, Fraction) and value.denominator == 1:
        return value.numerator
    return None if value is None else float(value)


def trace_json(trace: Trace) -> dict[str, Any]:
    """A program and the value of each step, as `program run --json` prints them."""
    return {
        "program": str(trace.program),
        "steps": [json_number(result.value) for result in trace.results],
        "value": json_number(trace.value),
        "working": [
            {"step": str(r.step), "in_words": r.in_words, "value": json_number(r.value)}
            for r in trace.results
        ],
    }


def trace_text(trace: Trace) -> str:
    """A line for each step: the step, its value, and what it does in words."""
    return aligned(
        [
            [f"#{k}", str(r.step), f"= {show(r.value)}", r.in_words]
            for k, r in enumerate(trace.results)
        ]
    )


def reached(candidate: ProgramCandidate) -> str:
    """The option that a candidate reaches, such as `b`, `b (0.4% off)` or `nearest b`."""
    match = candidate.match
    if match is None:
        return ""
    if not match.close:
        return f"nearest {match.option.letter}"
    off = f" ({match.error:.1%} off)" if match.error >= 0.0005 else ""
    return match.option.letter + off


def solution_json(solution: ProgramSolution) -> dict[str, Any]:
    """A solution with all its candidates, as `program solve --json` prints it."""
    chosen, found = solution.chosen, solution.categorisation
    return {
        "model": solution.model,
        "text": solution.reading.text,
        "numbers": [json_number(number) for number in solution.reading.numbers],
        "category": found.category,
        "ngrams": found.hits,
        "options": [
            {"letter": o.letter, "text": o.text, "value": json_number(o.value)}
            for o in solution.options
        ],
        "option": solution.option.letter if solution.option else None,
        **(trace_json(solution.working(chosen)) if chosen else _NO_TRACE),
        "guess": solution.guess,
        "confidence": solution.confidence,
        "notes": solution.notes,
        "candidates": [
            {
                "program": str(c.program),
                "value": json_number(c.value),
                "option": c.match.option.letter if c.match and c.match.close else None,
                "score": c.score,
                "share": c.share,
                "sources": c.sources,
                "verdict": c.verdict,
                "error": c.error,
            }
            for c in solution.candidates
        ],
    }


def solution_text(solution: ProgramSolution, top: int) -> str:
    """A solution for the terminal, with its `top` best programs and the chosen one."""
    found, chosen = solution.categorisation, solution.chosen
    numbers = ", ".join(f"n{k} = {show(n)}" for k, n in enumerate(solution.reading.numbers))
    hits = ", ".join(f"“{ngram}”" for ngram in found.hits.get(found.category, ()))
    ranked = [["rank", "share", "value", "option", "verdict", "program"]] + [
        [
            str(rank),
            f"{c.share:.1%}",
            "" if c.value is None else show(c.value),
            reached(c),
            c.verdict,
            str(c.program),
        ]
        for rank, c in enumerate(solution.candidates, start=1)
        if rank <= top or c is chosen
    ]
    parts = [
        f"Read as:  {solution.reading.text}\nNumbers:  {numbers or 'none'}\n"
        f"Category: {found.category} ({hits or 'no n-gram of any category'})",
        aligned(ranked),
        trace_text(solution.working(chosen)) if chosen else "",
        f"Answer: {solution.answer}" + (" (a guess)" if solution.guess else ""),
    ]
    return "\n\n".join(filter(None, parts))
