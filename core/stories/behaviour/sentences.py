"""Changes that work on whole sentences: add an idle one, and move or remove the question."""

import random
import re
from dataclasses import dataclass
from fractions import Fraction

from ..numbers.constants import implied_constants
from ..numbers.reading import read_quantities
from .changes import NotApplicableError

_ASIDES = (
    "A lighthouse on the coast has # steps.",
    "A museum in another city owns # paintings.",
    "The radio mentioned a parade with # floats.",
    "An old castle abroad has # chimneys.",
    "A distant harbour shelters # yachts.",
    "A famous orchestra employs # violinists.",
    "An astronomer once named # comets.",
    "A faraway island has # volcanoes.",
)
_BREAK = re.compile(
    r"(?<!\bMr\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bSt\.)(?<!\bMt\.)(?<!\bMrs\.)(?<!\b[ap]\.m\.)"
    r"(?<!\b[A-Z]\.(?= [A-Z]\.))(?:(?<=[.?!])|(?<=[.?!][\"”]))\s+"
    r"|(?<=[a-z\d,])\s+(?=How (?:many|much)\b)"
)
_ASKS = r"(?:how|what|which|who|find|calculate|work out|determine|compute)\b"
_CONDITION = re.compile(rf"(.*?\S)\s*,\s*(?:then\s+)?({_ASKS}.*)", re.IGNORECASE | re.DOTALL)
_POINTS_BACK = r"\b(?:(?:is|was|be|for|of) (?:that|this)|those|these|the same|then)\b"


@dataclass(frozen=True)
class _Parts:
    """A story's sentences, around its question."""

    before: list[str]
    question: str  # the whole sentence that asks
    after: list[str]

    @property
    def condition(self) -> tuple[str, str]:
        """The two halves of "If Ana ate 3, how many are left?". The first may be empty."""
        halves = not re.match(_ASKS, self.question, re.I) and _CONDITION.fullmatch(self.question)
        return (halves[1], halves[2]) if halves else ("", self.question)


def add_aside(text: str, rng: random.Random) -> str:
    """A sentence with a number of its own, about something that the story never mentions.

    It goes just before the question, or first of all where it would part the question from what
    that refers to.
    """
    stems = {word[:5] for word in re.findall(r"[a-z]{4,}", text.lower())}
    fitting = [
        aside
        for aside in _ASIDES
        if not stems & {word[:5] for word in re.findall(r"[a-z]{5,}", aside.lower())}
        and implied_constants(f"{text} {aside}") == implied_constants(text)
    ]
    if not fitting:
        raise NotApplicableError("every spare sentence has a word in common with it")
    taken = {quantity.value for quantity in read_quantities(text)}
    number = rng.choice([n for n in range(11, 60) if Fraction(n) not in taken])
    aside = rng.choice(fitting).replace("#", str(number))
    try:
        parts = _parts(text)
    except NotApplicableError:
        return f"{aside} {text.strip()}"
    refers = re.search(rf"\b(?:it|its|they|them|their|s?he)\b|{_POINTS_BACK}", parts.question, re.I)
    if refers or not parts.before or re.match(r"if\b|.*,$", parts.before[-1], re.I):
        return f"{aside} {text.strip()}"
    return " ".join([*map(_closed, parts.before), aside, parts.question, *parts.after])


def question_first(text: str) -> str:
    """The story with its question at the front. Raises `NotApplicableError` if that spoils it."""
    parts = _parts(text)
    condition, asked = parts.condition
    if re.search(_POINTS_BACK, asked if condition.lower().startswith("if ") else parts.question):
        raise NotApplicableError("its question points back at what was just said")
    if parts.before:
        facts = [*parts.before[:-1], _as_fact(parts.before[-1]), *parts.after]
        return " ".join([_capital(_closed(parts.question, "?")), *facts])
    if condition.lower().startswith("if "):
        return " ".join([f"{_capital(asked).rstrip('?. ')}, i{condition[1:]}?", *parts.after])
    raise NotApplicableError("its question comes first already")


def without_question(text: str) -> str:
    """The story without its question. Raises `NotApplicableError` if a number would go too."""
    parts = _parts(text)
    condition, asked = parts.condition
    if read_quantities(asked):
        raise NotApplicableError("its question holds a number, which would be lost with it")
    facts = [*parts.before, *([condition] if read_quantities(condition) else []), *parts.after]
    if not facts:
        raise NotApplicableError("it is nothing but a question")
    return " ".join([*facts[:-1], _as_fact(facts[-1])])


def _parts(text: str) -> _Parts:
    sentences = [sentence for sentence in _BREAK.split(text.strip()) if sentence]
    asking = [place for place, sentence in enumerate(sentences) if "?" in sentence] or [
        place
        for place, sentence in enumerate(sentences)
        if re.search(rf"^{_ASKS}|, *(?:how|what|find)\b", sentence, re.I)
    ]
    if not asking:
        raise NotApplicableError("no question was found in it")
    if len(asking) > 1:
        raise NotApplicableError("it asks more than one question")
    return _Parts(sentences[: asking[0]], sentences[asking[0]], sentences[asking[0] + 1 :])


def _as_fact(sentence: str) -> str:
    """A condition that has lost its question, "If Ana ate 3,", becomes "Ana ate 3."."""
    dangling = re.match(r"if\s+(?!.*,\s+\D)", sentence, re.IGNORECASE)
    return _closed(_capital(sentence[dangling.end() :]) if dangling else sentence)


def _closed(sentence: str, mark: str = ".") -> str:
    return sentence if re.search(r"[.?!][\"”]?$", sentence) else sentence.rstrip(",;: ") + mark


def _capital(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]
