"""Programs, and their two notations (Amini et al., 2019).

Linear: ``add(n0,n1)|divide(#0,const_2)``. Nested: ``divide(add(n0, n1), const_2)``. `nK` is the
text's K-th number and `#K` the value of step K, both from 0; the last step is the answer. One
parser reads both notations, and any mixture. An argument may also be a number written out.
"""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

from ..errors import InputError
from .arithmetic import MAX_DIGITS, Undefined, Value, bounded, written
from .operations import OPERATIONS

MAX_STEPS = 200
MAX_CHARACTERS = 20_000

_NAMED = {"const_pi": math.pi, "const_deg_to_rad": math.pi / 180}
_DIGITS = f"[0-9]{{1,{MAX_DIGITS}}}"
_REFERENCE = re.compile(r"[n#](?:0|[1-9][0-9]{0,5})")
_CONSTANT = re.compile(rf"const_({_DIGITS})(?:[._]({_DIGITS}))?")
_LITERAL = re.compile(rf"-?(?:{_DIGITS}(?:\.{_DIGITS}|/(?=0*[1-9]){_DIGITS})?|\.{_DIGITS})")
_TOKEN = re.compile(r"[(),|]|[^(),|\s]+")


class ProgramError(InputError):
    """A program that cannot be read or run. `step` counts from 0, as `#K` does."""

    def __init__(self, step: int, what: str, reason: str) -> None:
        super().__init__(f"Step {step + 1} (#{step}), {_clip(what)}: {reason}.")
        self.step, self.reason = step, reason


class ProgramStep(NamedTuple):
    operation: str
    arguments: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.operation}({','.join(self.arguments)})"


@dataclass(frozen=True)
class Program:
    """Well-formed steps. Make one with `parse`, which checks that they are."""

    steps: tuple[ProgramStep, ...]

    def __str__(self) -> str:
        return "|".join(map(str, self.steps))

    @property
    def symbols(self) -> tuple[str, ...]:
        return tuple(s for step in self.steps for s in (step.operation, *step.arguments))

    @cached_property
    def live(self) -> frozenset[int]:
        """The steps that the answer depends on."""
        needed = {len(self.steps) - 1}
        for k in reversed(range(len(self.steps))):
            if k in needed:
                needed.update(int(a[1:]) for a in self.steps[k].arguments if a[0] == "#")
        return frozenset(needed)

    @cached_property
    def numbers_used(self) -> frozenset[int]:
        """The numbers of the text that the answer depends on."""
        arguments = (a for k in self.live for a in self.steps[k].arguments)
        return frozenset(int(a[1:]) for a in arguments if a[0] == "n")

    def nested(self, numbers: Sequence[Value] = ()) -> str:
        """The nested notation; with `numbers`, as MathQA's `annotated_formula` writes it."""
        texts = {f"n{k}": written(number) for k, number in enumerate(numbers)}
        for k in sorted(self.live):
            step = self.steps[k]
            text = f"{step.operation}({', '.join(texts.get(a, a) for a in step.arguments)})"
            if len(text) > MAX_CHARACTERS:
                raise ProgramError(k, str(step), "it is too long to write in the nested notation")
            texts[f"#{k}"] = text
        return text

    def in_numbers(self, numbers: Sequence[Value]) -> str:
        """The nested notation with the numbers put in; the linear one if that is too long."""
        try:
            return self.nested(numbers)
        except ProgramError:
            return str(self)

    def renumbered(self, names: dict[str, str]) -> "Program":
        return Program(
            tuple(ProgramStep(op, tuple(names.get(a, a) for a in args)) for op, args in self.steps)
        )


@lru_cache(maxsize=1024)
def fixed_value(argument: str) -> Value | None:
    """The value of a constant (`const_0_25`, `const_pi`) or of a number written out."""
    if constant := _CONSTANT.fullmatch(argument):
        return Fraction(f"{constant[1]}.{constant[2] or 0}")
    return Fraction(argument) if _LITERAL.fullmatch(argument) else _NAMED.get(argument)


def read_number(text: str) -> Value:
    """A number for a program to run on: `12`, `-0.5`, `3/4`, `1,250` or `1e9`."""
    plain = re.sub(r"(?<=\d),(?=\d{3}\b)|,$|^\+", "", text.strip().lower().replace("−", "-"))
    if not re.fullmatch(
        rf"{_LITERAL.pattern}|-?{_DIGITS}(?:\.{_DIGITS})?e[-+]?[0-9]{{1,4}}", plain
    ):
        raise InputError(f"{_clip(text)!r} is not a number such as 12, -0.5, 3/4 or 1e9.")
    try:
        return bounded(Fraction(plain))
    except Undefined:
        raise InputError(
            f"{_clip(text)} is outside the range 1e-{MAX_DIGITS} to 1e{MAX_DIGITS}."
        ) from None


def parse(text: str) -> Program:
    """Read a linear or nested program. A nested one computes a repeated part only once."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The program has {len(text):,} characters; {MAX_CHARACTERS:,} fit.")
    steps: list[ProgramStep] = []
    for part in re.split(r"\||(?<=\))[^\S\n]*+\n\s*+(?=[a-z])", text.lower()):
        if part.strip():
            _read_call(part.strip(), steps)
    if not steps:
        raise InputError("The program is empty. Write one such as add(n0,n1)|divide(#0,const_2).")
    return Program(tuple(steps))


def from_symbols(symbols: Iterable[str]) -> Program:
    """The program of a run of symbols that the decoder's grammar has already checked."""
    run = iter(symbols)
    return Program(
        tuple(ProgramStep(op, tuple([next(run) for _ in OPERATIONS[op].arguments])) for op in run)
    )


def _read_call(text: str, steps: list[ProgramStep]) -> None:
    """Append the steps of one call, innermost first."""
    if ", " in text and not re.search(r",[^\s\d]|[^\d\s]\s*,\d", text):
        grouped = _TOKEN.findall(re.sub(r"(?<![\w#.])\d+(?:,\d+)+", _ungroup, text))
        trial = steps.copy()
        try:  # `annotated_formula` keeps the text's separators: multiply(500, 1,000)
            _read_tokens(text, grouped, trial)
        except ProgramError:
            pass
        else:
            steps[:] = trial
            return
    _read_tokens(text, _TOKEN.findall(text), steps)


def _ungroup(number: re.Match[str]) -> str:
    return number[0].replace(",", "")


def _read_tokens(text: str, tokens: list[str], steps: list[ProgramStep]) -> None:
    calls: list[tuple[str, list[str]]] = []  # those that are open
    wants_value, i = True, 0
    while i < len(tokens):
        token = tokens[i]
        if wants_value and token not in "()," and tokens[i + 1 : i + 2] == ["("]:
            calls.append((token, []))
            i += 1
        elif wants_value and token not in "()," and calls:
            calls[-1][1].append(_canonical(token))
            wants_value = False
        elif token == "," and calls and not wants_value:
            wants_value = True
        elif token == ")" and calls and (not wants_value or not calls[-1][1]):
            operation, arguments = calls.pop()
            step, wants_value = ProgramStep(operation, tuple(arguments)), False
            if not calls or step not in steps:
                _check(step, len(steps))
                steps.append(step)
            if calls:
                calls[-1][1].append(f"#{steps.index(step)}")
        else:
            reason = f"{_clip(token)!r} is out of place; write operation(argument,argument)"
            raise ProgramError(len(steps), text, reason)
        i += 1
    if calls:
        raise ProgramError(len(steps), text, "a bracket is not closed")


def _canonical(argument: str) -> str:
    """`const_2.0` is `const_2`, and `const_0.25` is `const_0_25`."""
    if constant := _CONSTANT.fullmatch(argument):
        return f"const_{constant[1]}_{(constant[2] or '').rstrip('0')}".rstrip("_")
    return argument


def _check(step: ProgramStep, position: int) -> None:
    def refuse(reason: str) -> ProgramError:
        return ProgramError(position, str(step), reason)

    if position >= MAX_STEPS:
        raise refuse(f"a program may have {MAX_STEPS} steps at most")
    if (operation := OPERATIONS.get(step.operation)) is None:
        close = get_close_matches(step.operation[:40], OPERATIONS, n=1)
        raise refuse("there is no such operation" + (f" (is it {close[0]}?)" if close else ""))
    if len(step.arguments) != (arity := len(operation.arguments)):
        wanted = "1 argument" if arity == 1 else f"{arity} arguments"
        raise refuse(f"{operation.signature} takes {wanted}, not {len(step.arguments)}")
    for argument in step.arguments:
        if not _REFERENCE.fullmatch(argument) and fixed_value(argument) is None:
            raise refuse(f"{_clip(argument)!r} is not a number, nK, #K or a constant")
        if argument[0] == "#" and int(argument[1:]) >= position:
            raise refuse(f"{argument} is not the result of an earlier step")


def _clip(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 60 else text[:59] + "…"
