"""Reading an equation from text, by recursive descent: one method for each level of precedence."""

import re
from fractions import Fraction

from ...errors import InputError
from ..equations import PI, Call, Equation, Function, Literal, Operation, Operator, Placeholder

MAX_SYMBOLS = 200

_SIGNS = str.maketrans({"×": "*", "·": "*", "÷": "/", ":": "/", "−": "-", "–": "-", "$": ""})
_OTHER_SPELLINGS = {
    "/↓": "//",
    "/↑": "/^",
    "**": "^",
    "mod": "%",
    "²": "^2",
    "³": "^3",
    "π": "pi",
    "√": "sqrt",
    "∛": "cbrt",
    "gcf": "gcd",
    "hcf": "gcd",
}
_NUMBER = re.compile(r"[0-9]{1,30}(?:\.[0-9]{1,30})?|\.[0-9]{1,30}")
_TOKEN = re.compile(rf"n[0-9]{{1,3}}|{_NUMBER.pattern}|{'|'.join(Function)}|pi|//|/\^|\S")


def parse(text: str) -> Equation:
    """Read an equation over placeholders and numbers, such as `20 - (n0 × 3)`.

    Raises `InputError`, with what was expected, if the text is no equation.
    """
    parser = _EquationParser(_tokens(text))
    equation = parser.chain(precedence=1)
    if parser.peek():
        raise InputError(f"The equation has {parser.peek()!r} where an operator should be.")
    return equation


def parse_or_none(text: str) -> Equation | None:
    """As `parse`, but None for a text that is no equation."""
    try:
        return parse(text)
    except InputError:
        return None


def parse_prefix(text: str) -> Equation:
    """Read an equation whose operators come before their operands, such as `- 20 * n0 3`."""
    tokens = text.split()
    if len(tokens) > MAX_SYMBOLS:
        raise InputError(f"The equation has more than {MAX_SYMBOLS} symbols.")
    stack: list[Equation] = []
    for token in reversed(tokens):
        if token not in list(Operator):
            stack.append(parse(token))
        elif len(stack) < 2:
            raise InputError(f"The equation has too few numbers after {token!r}.")
        else:
            stack.append(Operation(Operator(token), stack.pop(), stack.pop()))
    if len(stack) != 1:
        raise InputError("The equation needs one operator fewer than it has numbers.")
    return stack[0]


def _tokens(text: str) -> list[str]:
    plain = text.lower().translate(_SIGNS)
    for spelling, symbol in _OTHER_SPELLINGS.items():
        plain = plain.replace(spelling, symbol)
    if not re.search("gcd|lcm|max|min", plain):  # there, a comma parts the arguments
        plain = re.sub(r"(?<=\d),(?=\d{3}\b)", "", plain)
    tokens = ["*" if token == "x" else token for token in _TOKEN.findall(plain)]
    if len(tokens) > MAX_SYMBOLS:
        raise InputError(f"The equation has more than {MAX_SYMBOLS} symbols.")
    return tokens


class _EquationParser:
    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens
        self.position = 0

    def peek(self) -> str:
        """The next token, or an empty text at the end."""
        return self.tokens[self.position] if self.position < len(self.tokens) else ""

    def take(self) -> str:
        token = self.peek()
        self.position += 1
        return token

    def chain(self, precedence: int) -> Equation:
        """A sum (precedence 1) or a product (precedence 2), read from left to right."""
        operators = [operator for operator in Operator if operator.precedence == precedence]
        equation = self.chain(2) if precedence == 1 else self.power()
        while self.peek() in operators:
            operator = Operator(self.take())
            right = self.chain(2) if precedence == 1 else self.power()
            equation = Operation(operator, equation, right)
        return equation

    def power(self) -> Equation:
        if self.peek() == "-":
            self.take()
            negated = self.power()
            if isinstance(negated, Literal) and negated != PI:
                return Literal(-negated.value)
            return Operation(Operator.SUBTRACT, Literal(Fraction(0)), negated)
        base = self.operand()
        if self.peek() != Operator.POWER:
            return base
        self.take()
        return Operation(Operator.POWER, base, self.power())

    def operand(self) -> Equation:
        token = self.take()
        if not token:
            raise InputError("The equation ends where a number should follow.")
        if token == "(":
            inner = self.chain(1)
            self.close_bracket()
            return inner
        if token in list(Function):
            return self.call(Function(token))
        if token == "pi":
            return PI
        if _NUMBER.fullmatch(token):
            return Literal(Fraction(token))
        if re.fullmatch("n[0-9]+", token):
            return Placeholder(int(token[1:]))
        raise InputError(f"The equation has {token!r} where a number or n0, n1, … should be.")

    def call(self, function: Function) -> Call:
        if function.is_root:
            return Call(function, (self.operand(),))
        arguments = []
        separator = "("
        while self.peek() == separator:
            self.take()
            arguments.append(self.chain(1))
            separator = ","
        if len(arguments) < 2:
            raise InputError(f"{function} takes two numbers or more, as in {function}(12, 18).")
        self.close_bracket()
        return Call(function, tuple(arguments))

    def close_bracket(self) -> None:
        if self.take() != ")":
            raise InputError("The equation has a bracket that is not closed.")
