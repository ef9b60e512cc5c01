"""Programs, and their two notations (Amini et al., 2019).

Linear: ``add(n0,n1)|divide(#0,const_2)``. Nested: ``divide(add(n0, n1), const_2)``. `nK` is the
text's K-th number and `#K` the value of step K, both from 0; the last step is the answer. One
parser reads both notations, and any mixture. An argument may also be a number written out.
"""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from ..errors import InputError
from .arithmetic import MAX_DIGITS, Undefined, Value, bounded, written
from .notation.characters import check_length
from .operations import OPERATIONS

MAX_STEPS = 200
MAX_CHARACTERS = 20_000
MAX_NUMBER_CHARACTERS = 1_000

_NAMED = {"const_pi": math.pi, "const_deg_to_rad": math.pi / 180}
_DIGITS = f"[0-9]{{1,{MAX_DIGITS}}}"
_REFERENCE = re.compile(r"[n#](?:0|[1-9][0-9]{0,5})")
_CONSTANT = re.compile(rf"const_({_DIGITS})(?:[._]({_DIGITS}))?")
_LITERAL = re.compile(rf"-?(?:{_DIGITS}(?:\.{_DIGITS}|/(?=0*[1-9]){_DIGITS})?|\.{_DIGITS})")
_SCIENTIFIC = re.compile(rf"-?{_DIGITS}(?:\.{_DIGITS})?e[-+]?[0-9]{{1,4}}")
_TOKEN = re.compile(r"[(),|]|[^(),|\s]+")
_BETWEEN_STEPS = re.compile(r"\||(?<=\))[^\S\n]*+\n\s*+(?=[a-z])")  # a bar, or a new line
_TIGHT_ARGUMENTS = re.compile(r",[^\s\d]|[^\d\s]\s*,\d")  # no space after the comma: n0,n1
_GROUPED_NUMBER = re.compile(r"(?<![\w#.])\d+(?:,\d+)+")


class ProgramError(InputError):
    """A program that cannot be read or run. `step` counts from 0, as `#K` does."""

    def __init__(self, step: int, what: str, reason: str) -> None:
        super().__init__(f"Step {step + 1} (#{step}), {_clip(what)}: {reason}.")
        self.step, self.reason = step, reason


class ProgramStep(NamedTuple):
    """One operation with its arguments, such as `add(n0,#1)`."""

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
        """The operations and arguments in one flat run, as a network writes them."""
        return tuple(symbol for step in self.steps for symbol in (step.operation, *step.arguments))

    @cached_property
    def live(self) -> frozenset[int]:
        """The steps that the answer depends on."""
        needed = {len(self.steps) - 1}
        for k in reversed(range(len(self.steps))):
            if k in needed:
                needed.update(_positions("#", self.steps[k].arguments))
        return frozenset(needed)

    @cached_property
    def numbers_used(self) -> frozenset[int]:
        """The numbers of the text that the answer depends on."""
        arguments = [argument for k in self.live for argument in self.steps[k].arguments]
        return frozenset(_positions("n", arguments))

    @property
    def numbers_named(self) -> list[int]:
        """The K of every nK in the program, in order, whether the answer depends on it or not."""
        return [k for step in self.steps for k in _positions("n", step.arguments)]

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
        """The same steps, with each argument in `names` replaced by its new name."""
        steps = (
            ProgramStep(operation, tuple(names.get(argument, argument) for argument in arguments))
            for operation, arguments in self.steps
        )
        return Program(tuple(steps))


def _positions(prefix: str, arguments: Iterable[str]) -> list[int]:
    """The K of each argument `nK`, or of each `#K`."""
    return [int(argument[1:]) for argument in arguments if argument[0] == prefix]


@lru_cache(maxsize=1024)
def fixed_value(argument: str) -> Value | None:
    """The value of a constant (`const_0_25`, `const_pi`) or of a number written out, else None."""
    constant = _CONSTANT.fullmatch(argument)
    if constant:
        return Fraction(f"{constant[1]}.{constant[2] or 0}")
    return Fraction(argument) if _LITERAL.fullmatch(argument) else _NAMED.get(argument)


def read_number(text: str) -> Value:
    """A number for a program to run on: `12`, `-0.5`, `3/4`, `1,250` or `1e9`."""
    check_length(text, MAX_NUMBER_CHARACTERS, "number")
    plain = re.sub(r"(?<=\d),(?=\d{3}\b)|,$|^\+", "", text.strip().lower().replace("−", "-"))
    if not _LITERAL.fullmatch(plain) and not _SCIENTIFIC.fullmatch(plain):
        raise InputError(f"{_clip(text)!r} is not a number such as 12, -0.5, 3/4 or 1e9.")
    try:
        return bounded(Fraction(plain))
    except Undefined:
        raise InputError(
            f"{_clip(text)} is outside the range 1e-{MAX_DIGITS} to 1e{MAX_DIGITS}."
        ) from None


def parse(text: str) -> Program:
    """Read a linear or nested program. A nested one computes a repeated part only once."""
    check_length(text, MAX_CHARACTERS, "program")
    steps: list[ProgramStep] = []
    for part in _BETWEEN_STEPS.split(text.lower()):
        if part.strip():
            _read_call(part.strip(), steps)
    if not steps:
        raise InputError("The program is empty. Write one such as add(n0,n1)|divide(#0,const_2).")
    return Program(tuple(steps))


def from_symbols(symbols: Iterable[str]) -> Program:
    """The program of a run of symbols that the decoder's grammar has already checked."""
    remaining, steps = iter(symbols), []
    for operation in remaining:
        arguments = islice(remaining, len(OPERATIONS[operation].arguments))
        steps.append(ProgramStep(operation, tuple(arguments)))
    return Program(tuple(steps))


def _read_call(text: str, steps: list[ProgramStep]) -> None:
    """Append the steps of one call to `steps`, innermost first."""
    if ", " in text and not _TIGHT_ARGUMENTS.search(text):
        # `annotated_formula` has a space after each argument, and keeps the commas inside the
        # text's numbers: multiply(500, 1,000). Try that reading first.
        ungrouped = _GROUPED_NUMBER.sub(lambda number: number[0].replace(",", ""), text)
        with suppress(ProgramError):
            steps[:] = _read_tokens(text, _TOKEN.findall(ungrouped), steps)
            return
    steps[:] = _read_tokens(text, _TOKEN.findall(text), steps)


def _read_tokens(text: str, tokens: list[str], earlier: list[ProgramStep]) -> list[ProgramStep]:
    """The `earlier` steps, followed by those of the call `text`, which is split into `tokens`."""
    steps = earlier.copy()
    open_calls: list[tuple[str, list[str]]] = []  # each with its arguments so far
    wants_value = True  # and not a comma or a closing bracket
    pairs = pairwise([*tokens, ""])
    for token, following in pairs:
        is_word = token not in ("(", ")", ",")
        if wants_value and is_word and following == "(":  # an operation opens a call
            open_calls.append((token, []))
            next(pairs)  # skip its bracket
        elif wants_value and is_word and open_calls:  # an argument
            open_calls[-1][1].append(_canonical(token))
            wants_value = False
        elif token == "," and open_calls and not wants_value:
            wants_value = True
        elif token == ")" and open_calls and (not wants_value or not open_calls[-1][1]):
            operation, arguments = open_calls.pop()
            step = ProgramStep(operation, tuple(arguments))
            wants_value = False
            if not open_calls or step not in steps:  # an inner call may reuse an earlier step
                _check(step, len(steps))
                steps.append(step)
            if open_calls:
                open_calls[-1][1].append(f"#{steps.index(step)}")
        else:
            reason = f"{_clip(token)!r} is out of place; write operation(argument,argument)"
            raise ProgramError(len(steps), text, reason)
    if open_calls:
        raise ProgramError(len(steps), text, "a bracket is not closed")
    return steps


def _canonical(argument: str) -> str:
    """`const_2.0` is `const_2`, and `const_0.25` is `const_0_25`."""
    constant = _CONSTANT.fullmatch(argument)
    if not constant:
        return argument
    decimals = (constant[2] or "").rstrip("0")
    return f"const_{constant[1]}_{decimals}" if decimals else f"const_{constant[1]}"


def _check(step: ProgramStep, position: int) -> None:
    """Raise `ProgramError` unless `step` is well formed as step `position` of a program."""

    def refuse(reason: str) -> ProgramError:
        return ProgramError(position, str(step), reason)

    if position >= MAX_STEPS:
        raise refuse(f"a program may have {MAX_STEPS} steps at most")
    operation = OPERATIONS.get(step.operation)
    if operation is None:
        close = get_close_matches(step.operation[:40], OPERATIONS, n=1)
        raise refuse("there is no such operation" + (f" (is it {close[0]}?)" if close else ""))
    arity = len(operation.arguments)
    if len(step.arguments) != arity:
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
