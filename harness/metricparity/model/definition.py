"""A definition is a metric with a value for each of its conventions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from metricparity.errors import InputError, choose
from metricparity.model.arrays import Given, as_array
from metricparity.model.conventions import Convention, Scope, Setting, Settings, spelled
from metricparity.model.inputs import Array, Inputs
from metricparity.model.values import Computed, Tolerance


class Meaningless(InputError):
    """The definition has no value on this kind of input."""


@dataclass(frozen=True)
class InputKind:
    """The inputs that a family of metrics takes."""

    read: Callable[[Given], Inputs]
    tasks: tuple[str, ...]
    predictions: tuple[str, ...]
    case_dtype: str
    """The dtype of the floats in a case file that states none."""
    usual: tuple[str, ...] = ()
    """The metrics that `compare` takes on such data when it is given none."""
    convert: Callable[[object, str], Array] = as_array
    """Makes a checked array of what a user gives under a key, for `read`."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Metric:
    name: str
    takes: InputKind
    function: Callable[[Inputs, Definition], Computed]
    """Computes one batch. Its docstring gives the formula."""
    conventions: tuple[Convention, ...]
    """Whether one applies may depend on the effective value of those before it."""
    unit: float = 1.0
    """The size below which rounding errors stop shrinking with the value: 1 for a ratio."""
    rounds_scores: bool = False
    """Whether the value is arithmetic on y_pred, and so no more precise than its dtype."""

    @property
    def formula(self) -> str:
        return (self.function.__doc__ or "").strip().splitlines()[0]

    @cached_property
    def by_name(self) -> Mapping[str, Convention]:
        return {convention.name: convention for convention in self.conventions}

    def tolerance(self, inputs: Inputs, *arithmetic: str) -> Tolerance:
        """That of the coarsest dtype that the value passes through."""
        dtypes = ["float64", *arithmetic, *(inputs.float_dtypes if self.rounds_scores else ())]
        return Tolerance.of(min(dtypes, key=lambda name: np.dtype(name).itemsize), self.unit)

    def parse(self, name: object, given: object) -> tuple[str, Setting]:
        """One of a user's conventions, checked."""
        known = choose(name, self.by_name, f"convention of {self.name}", str(name))
        return known, self.by_name[known].parse(given)

    def define(self, inputs: Inputs, stated: Settings) -> Definition:
        """The definition with the stated settings that this metric has, and defaults elsewhere."""
        settings = {
            c.name: stated[c.name] if c.name in stated else c.default_for(inputs, stated)
            for c in self.conventions
        }
        return Definition(self, settings)


@dataclass(frozen=True)
class Definition:
    metric: Metric
    settings: Settings
    _last: dict[Inputs, Settings] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )
    """The simplified effective settings on the inputs that were last asked about."""

    def __getitem__(self, name: str) -> Setting:
        return self.settings[name]

    def get(self, name: str, absent: Setting = None) -> Setting:
        return self.settings.get(name, absent)

    def but(self, **changes: Setting) -> Self:
        """This definition with the changes to those conventions that its metric has."""
        settings = self.settings
        new = {k: v for k, v in changes.items() if settings.get(k, v) is not v}
        return type(self)(self.metric, {**settings, **new}) if new else self

    def effective(self, inputs: Inputs, simplified: bool = True) -> dict[str, Setting]:
        """The settings that can affect inputs of this kind, each in its simplest form.

        Two definitions with equal effective settings agree on every input of that kind.
        """
        if simplified and (known := self._last.get(inputs)) is not None:
            return dict(known)
        effective: dict[str, Setting] = {}
        scope = Scope(inputs, self.settings, effective)
        for convention in self.metric.conventions:
            if convention.applies(scope):
                value = self.settings[convention.name]
                effective[convention.name] = (
                    convention.simplest(value, scope) if simplified else value
                )
        if simplified:
            self._last.clear()
            self._last[inputs] = dict(effective)
        return effective

    def differences(self, other: Definition, inputs: Inputs) -> list[str]:
        """The conventions in which `other` departs from this, on inputs of this kind."""
        ours, theirs = self.effective(inputs), other.effective(inputs)
        names = [name for name, value in theirs.items() if ours.get(name, value) != value]
        return names if self.metric is other.metric else ["metric", *names]

    def signature(self, inputs: Inputs) -> str:
        settings = self.effective(inputs).items()
        return f"{self.metric.name}({', '.join(f'{k}={spelled(v)}' for k, v in settings)})"
