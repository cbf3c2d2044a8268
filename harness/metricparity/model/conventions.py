"""A convention is one named choice that a metric's formula leaves open."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from numbers import Real
from typing import Any

import numpy as np

from metricparity.errors import InputError, quoted, suggestion
from metricparity.model.inputs import Inputs

type Setting = Any
"""A convention's value: a word, a number, a label, or a tuple of those. NaN is the word "nan"."""

type Settings = Mapping[str, Setting]


class Stage(IntEnum):
    """The stages of a computation, in order."""

    BATCH = 1
    CAST = 2
    TRANSFORM = 3
    DECIDE = 4
    COUNT = 5
    DIVIDE = 6
    REDUCE = 7
    SCALE = 8


@dataclass(frozen=True)
class Scope:
    """What a convention may look at to tell whether it applies."""

    inputs: Inputs
    settings: Settings
    """The definition's settings, as stated."""
    effective: Settings
    """The effective settings of the conventions that the metric lists before this one."""


@dataclass(frozen=True)
class OpenValues:
    """The values of a convention that cannot be listed, such as any threshold."""

    description: str
    parse: Callable[[object, str], Setting]
    schema: Mapping[str, object]
    samples: Callable[[Inputs], Sequence[Setting]]
    """Values that are worth trying on these inputs, the plainest first."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Convention:
    name: str
    stage: Stage
    summary: str
    values: Mapping[Setting, str] = field(default_factory=dict)
    """Each named value, with a sentence on it."""
    open_values: OpenValues | None = None
    default: Setting | Callable[[Inputs, Settings], Setting]
    """A value, or a function of the inputs and the stated settings."""
    default_rule: str = ""
    """The default in words, where it is a function."""
    applies: Callable[[Scope], object] = lambda scope: True
    applies_to: str = ""
    """When it applies, in words."""
    simplest: Callable[[Setting, Scope], Setting] = lambda value, scope: value
    """Names one of the values that act alike on every input of this kind."""
    bugs: frozenset[Setting] = frozenset()
    """Values that exist only to predict a library's defect."""
    by_batch: frozenset[Setting] = frozenset()
    """Values under which a row's outcome depends on the other rows of its batch."""
    sweeps: bool = False
    """Whether a list of values is allowed, and gives one result for each."""
    customary: bool = False
    """Whether people usually state it."""
    marginal: bool = False
    """Whether it only guards an extreme, so that a recipe may differ in it where that is idle."""
    plain: Setting = None
    """If set, the only value under which labels may be decided or encoded outside a library."""

    def parse(self, given: object) -> Setting:
        if self.sweeps and isinstance(given, list | tuple) and given:
            several = tuple(self._parse_one(item) for item in given)
            return several if len(several) > 1 else several[0]
        return self._parse_one(given)

    def _parse_one(self, given: object) -> Setting:
        word = _as_word(given)
        for value in self.values:
            if value == word:
                return value
        takes_text = self.open_values and "string" in str(self.open_values.schema["type"])
        if self.open_values and (takes_text or not (self.values and isinstance(given, str))):
            return self.open_values.parse(given, self.name)
        named = [str(value) for value in self.values if value not in self.bugs]
        raise InputError(
            f"{self.name} cannot be {quoted(given)}. {suggestion(given, named)}", self.name
        )

    def default_for(self, inputs: Inputs, stated: Settings) -> Setting:
        return self.default(inputs, stated) if callable(self.default) else self.default


def _as_word(given: object) -> object:
    if given is None:
        return "none"
    if isinstance(given, float) and math.isnan(given):
        return "nan"
    if isinstance(given, str):
        return given.strip().lower()
    return given if isinstance(given, Real) else None


def numbers(
    description: str, samples: Sequence[float], low: float = -math.inf, high: float = math.inf
) -> OpenValues:
    def parse(given: object, name: str) -> float:
        value = given.item() if isinstance(given, np.generic) else given
        if (
            not isinstance(value, int | float)
            or isinstance(value, bool)
            or not max(low, -1e300) <= value <= min(high, 1e300)
        ):
            raise InputError(f"{name} must be {description}, not {quoted(given)}.", name)
        return float(value)

    return OpenValues(description, parse, {"type": "number"}, lambda inputs: samples)


def whole_numbers(samples: Sequence[int], low: int, high: int = 10**9) -> OpenValues:
    description = f"a whole number from {low} to {high:,}"

    def parse(given: object, name: str) -> int:
        number = numbers(description, samples, low, high).parse(given, name)
        if not number.is_integer():
            raise InputError(f"{name} must be {description}, not {quoted(given)}.", name)
        return int(number)

    return OpenValues(
        description, parse, {"type": "integer", "minimum": low}, lambda inputs: samples
    )


def spelled(setting: Setting) -> str:
    """A setting as it stands in a signature."""
    if isinstance(setting, tuple):
        shown = [spelled(item) for item in setting[:8]] + ["..."] * (len(setting) > 8)
        return f"[{', '.join(shown)}]"
    return repr(setting).removesuffix(".0") if isinstance(setting, float) else str(setting)
