"""Metric values, and the one rule for when two of them match."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from metricparity.model.inputs import Array

type Value = Any
"""Plain data: a number, or lists and string-keyed mappings of values."""


@dataclass(frozen=True)
class Bounds:
    """Stands for a value that cannot be predicted, only enclosed, number by number."""

    low: Value
    high: Value


type Computed = float | np.number[Any] | Array | Bounds | Sequence[Any] | Mapping[str, Any]
"""What a reference function returns."""


def enclosed(reduce: Callable[[Array], Array], low: Array, high: Array) -> Bounds:
    """The bounds of a reduction that rises with each of its values.

    The bounds (-inf, inf) admit NaN too, and they stay that way beside a NaN.
    """
    least, most = reduce(low), reduce(high)
    unbounded = reduce(np.where(np.isneginf(low) & np.isposinf(high), np.nan, 0.0))
    unknown = np.isnan(unbounded) | (np.isnan(least) != np.isnan(most))
    return Bounds(np.where(unknown, -np.inf, least), np.where(unknown, np.inf, most))


def plain(computed: Computed) -> Value:
    if isinstance(computed, np.ndarray | np.generic):
        return computed.tolist()
    if isinstance(computed, Bounds):
        low, high = plain(computed.low), plain(computed.high)
        return low if EXACT.matches(low, high) else Bounds(low, high)
    if isinstance(computed, Mapping):
        return {name: plain(part) for name, part in computed.items()}
    return [plain(part) for part in computed] if isinstance(computed, Sequence) else computed


class Written(float):
    """A decimal from a case file. With four or more places it matches whatever rounds to it."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number

    @property
    def slack(self) -> float:
        """Half a unit of its last place."""
        digits, _, exponent = self.text.lower().partition("e")
        places = len(digits.partition(".")[2])
        return float(f"0.{'0' * places}5e{exponent or 0}") if places >= 4 else 0.0


@dataclass(frozen=True)
class Tolerance:
    """Two numbers match within `relative` times the larger of their size and `unit`."""

    relative: float
    unit: float = 1.0

    @classmethod
    def of(cls, dtype: str, unit: float) -> Self:
        """Three quarters of the dtype's digits: 6.4e-6 for float32, 1.8e-12 for float64."""
        return cls(float(np.finfo(dtype).eps) ** 0.75, unit)

    def halved(self) -> Self:
        return type(self)(self.relative / 2, self.unit)

    def matches(self, value: Value, wanted: Value) -> bool:
        """Whether `value` has the shape and the numbers of `wanted`, or lies within its bounds."""
        if isinstance(wanted, Bounds):
            return self._between(value, wanted.low, wanted.high)
        return self._between(value, wanted, wanted)

    def _between(self, value: Value, low: Value, high: Value) -> bool:
        if isinstance(low, list):
            return (
                isinstance(value, list)
                and len(value) == len(low)
                and all(map(self._between, value, low, high, strict=True))
            )
        if isinstance(low, dict):
            return (
                isinstance(value, dict)
                and value.keys() == low.keys()
                and all(self._between(value[name], low[name], high[name]) for name in low)
            )
        if not isinstance(value, int | float):
            return False
        if math.isnan(value):
            return bool(math.isnan(low) or math.isnan(high) or (low, high) == (-math.inf, math.inf))
        return bool(low - self._margin(low) <= value <= high + self._margin(high))

    def _margin(self, number: float) -> float:
        if not math.isfinite(number):
            return 0.0
        slack = number.slack if isinstance(number, Written) else 0.0
        return self.relative * max(abs(number), self.unit) + slack


EXACT = Tolerance(0.0)


def distance(one: Value, other: Value) -> float | None:
    """The largest gap between corresponding numbers, or None if the shapes differ."""
    if isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        one, other = list(one.values()), [other[name] for name in one]
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        gaps = list(map(distance, one, other, strict=True))
        return None if None in gaps else max((gap or 0.0 for gap in gaps), default=0.0)
    if not (isinstance(one, int | float) and isinstance(other, int | float)):
        return None
    if EXACT.matches(one, other):
        return 0.0
    return math.inf if math.isnan(one - other) else abs(one - other)
