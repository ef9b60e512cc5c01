"""The settings of a decision rule, as a subject declares them.

Pages and commands know only the two kinds of setting here. So they can draw the controls, read an
address and name a rule for any subject.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..errors import InputError

DecisionRule = Mapping[str, Any]
"""A value for each setting, by its key: text for a choice, and a tuple of numbers for weights."""

BEAMS = "beams"  # the key of the setting that several subjects share
ALL_BEAMS = "all"
MAX_WEIGHT = 1000.0


@dataclass(frozen=True)
class ChoiceSetting:
    """A setting that takes one of a few values."""

    key: str  # in addresses and commands
    title: str
    choices: Mapping[str, str]  # each value, with the words that people see
    default: str  # the value under which the run was made
    is_scale: bool = False  # the values go from least to most, so a slider suits them

    def read(self, text: str) -> str:
        """The value that `text` names. Raises `InputError` if it names none."""
        if text not in self.choices:
            known = ", ".join(self.choices)
            raise InputError(f"{self.key} cannot be {text[:40]!r}. Choose from {known}.")
        return text

    def write(self, value: str) -> str:
        """The reverse of `read`."""
        return value


@dataclass(frozen=True)
class SignalWeight:
    """One of the weights of a `WeightsSetting`."""

    key: str
    title: str
    meaning: str
    default: float


@dataclass(frozen=True)
class WeightsSetting:
    """A setting that takes a weight for each of several signals."""

    key: str
    title: str
    weights: tuple[SignalWeight, ...]

    @property
    def default(self) -> tuple[float, ...]:
        """The weights under which the run was made."""
        return tuple(weight.default for weight in self.weights)

    def read(self, text: str) -> tuple[float, ...]:
        """The weights in a text such as `1,0.3,0`. Raises `InputError` if they do not fit."""
        try:
            values = tuple(float(part) for part in text.split(","))
        except ValueError:
            values = ()
        count = len(self.weights)
        if len(values) != count or not all(0 <= value <= MAX_WEIGHT for value in values):
            raise InputError(f"This run takes {count} weights from 0 to {MAX_WEIGHT:g}.")
        return values

    def write(self, value: Sequence[float]) -> str:
        """The reverse of `read`."""
        return ",".join(f"{weight:g}" for weight in value)


RuleSetting = ChoiceSetting | WeightsSetting


def beams_setting(ks: Sequence[str]) -> ChoiceSetting:
    """The setting for how many candidates may win. The last of `ks` stands for all of them."""
    title = "Beams: how many candidates are considered"
    return ChoiceSetting(BEAMS, title, {k: k for k in ks}, ks[-1], is_scale=True)


def read_rule(settings: Sequence[RuleSetting], written: Mapping[str, str]) -> DecisionRule:
    """The rule that has the `written` values, and the default for every other setting.

    Raises `InputError` for a key or a value that the settings do not have.
    """
    by_key = {setting.key: setting for setting in settings}
    rule: dict[str, Any] = {setting.key: setting.default for setting in settings}
    for key, text in written.items():
        if key not in by_key:
            known = ", ".join(by_key) or "none"
            raise InputError(f"There is no setting {key[:40]!r} here. The settings are: {known}.")
        rule[key] = by_key[key].read(text)
    return rule


def write_rule(settings: Sequence[RuleSetting], rule: DecisionRule) -> dict[str, str]:
    """The reverse of `read_rule`: the values that differ from their defaults, as text."""
    return {
        setting.key: setting.write(rule[setting.key])
        for setting in settings
        if rule[setting.key] != setting.default
    }
