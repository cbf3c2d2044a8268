"""Count, in finite precision: how far a library's rounding can move a sum or a variance.

Errors of a few units in the last place of the result are left to the tolerance. These bounds are
for what cancellation magnifies. They follow Higham, Accuracy and Stability of Numerical
Algorithms, sections 1.9 and 4.2.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from metricparity.model.conventions import Convention, Scope, Stage
from metricparity.model.definition import Definition
from metricparity.model.inputs import Array
from metricparity.reference.stages.columns import Columns

ROUNDING = Convention(
    name="rounding",
    stage=Stage.COUNT,
    summary="The precision of a formula that subtracts nearly equal numbers.",
    values={
        "none": "The formula is arranged so that such digits are not lost.",
        "float64": "Each operation rounds to float64: the value is known only within bounds.",
        "float32": "Each operation rounds to float32: the value is known only within bounds.",
    },
    default="none",
    marginal=True,
)


def _simplest_variance(value: str, scope: Scope) -> str:
    return "two_pass" if value == "running" and not scope.inputs.batched else value


VARIANCE = Convention(
    name="variance",
    stage=Stage.COUNT,
    summary="How a variance is computed, which decides how many digits rounding costs.",
    values={
        "two_pass": "The mean is subtracted before squaring.",
        "running": "As `two_pass` within a batch; batches are joined through a running mean.",
        "one_pass": "The squared mean is subtracted from the mean square, which cancels where the "
        "values are far from 0.",
    },
    default="two_pass",
    applies=lambda scope: scope.effective["rounding"] != "none",
    applies_to="a rounding other than none",
    simplest=_simplest_variance,
    marginal=True,
)

_ROUNDOFF = {"none": 0.0, "float64": 2.0**-53, "float32": 2.0**-24}
# A float64 product can look exact by chance, so a term must have bits to spare to count as such.
_FINEST_EXACT = 2.0**-44


def roundoff(definition: Definition) -> float:
    """The largest relative error of one operation."""
    return _ROUNDOFF[definition.get("rounding", "none")]


@dataclass(frozen=True)
class Spread:
    """The mean and the variance of each column, and what rounding can make of them."""

    origin: Array
    offset: Array
    """The mean, less `origin`. Kept apart, they give a constant no deviation at all."""
    variance: Array
    mean_error: Array | float = 0.0
    below: Array | float = 0.0
    above: Array | float = 0.0
    grain: Array | float = 0.0
    """A computed variance is either 0 or at least this far from it."""

    def deviations(self, values: Array) -> Array:
        return np.asarray(values - self.origin - self.offset)

    @property
    def low(self) -> Array:
        return self.variance - self.below

    @property
    def high(self) -> Array:
        return self.variance + self.above


def spread(
    columns: Columns, side: Callable[[Array, Array], Array], definition: Definition
) -> Spread:
    """The spread of side(truth, predicted)."""
    heaviest = 0 if columns.weight is None else columns.weight.argmax()
    origin = side(columns.truth[heaviest], columns.predicted[heaviest])

    def shifted(truth: Array, predicted: Array) -> Array:
        values = side(truth, predicted)
        # A block of the inputs is a view of them, and so is never written to.
        return np.asarray(np.subtract(values, origin, out=values if values.base is None else None))

    def deviations(truth: Array, predicted: Array) -> Array:
        values = shifted(truth, predicted)
        return np.asarray(np.subtract(values, offset, out=values))

    offset = columns.mean(shifted)
    exact = Spread(origin, offset, columns.mean(deviations, squared=True))
    if not roundoff(definition):
        return exact
    return _rounded(exact, side(columns.truth, columns.predicted), columns, definition)


def _rounded(exact: Spread, values: Array, columns: Columns, definition: Definition) -> Spread:
    unit, variance = roundoff(definition), exact.variance
    mean = np.abs(exact.origin + exact.offset)
    square = variance + mean**2
    varies = variance > 0
    mean_error = _error_of_mean(values, mean, columns, unit)
    mean_error += unit * mean * (varies | (mean_error > 0))
    # A residual, or a value of a finer dtype, is rounded before it is summed.
    blur = unit * np.sqrt(square) * (values != values.astype(definition["rounding"])).any(axis=0)
    if definition["variance"] == "running" and columns.batches > 1:
        blur += mean_error
    error = blur * (2 * np.sqrt(variance) + blur)
    if definition["variance"] != "one_pass":
        error += columns.drift * variance
        below, above = np.minimum(error, variance), error + mean_error**2
        return Spread(exact.origin, exact.offset, variance, mean_error, below, above)
    error += _error_of_mean(values**2, square, columns, unit) + mean_error * (2 * mean + mean_error)
    error += 2 * unit * square * (error > 0)
    return Spread(exact.origin, exact.offset, variance, mean_error, error, error, unit * square / 4)


def _error_of_mean(values: Array, mean: Array, columns: Columns, unit: float) -> Array:
    rows = len(values)
    # Libraries add a batch pairwise, and the batches one after another, where errors of either
    # sign grow with the root of their number.
    in_sequence = math.sqrt(columns.batches) + columns.drift / unit
    additions = min(rows - 1, math.log2(rows) + 3 + in_sequence)
    if columns.weight is None:
        return np.asarray(_error_of_sum(values, additions + 1, unit) / rows)
    weight = columns.weight[:, None]
    of_total = _error_of_sum(weight, additions + 1, unit)
    return np.asarray(
        (_error_of_sum(weight * values, additions + 3, unit) + mean * of_total) / weight.sum()
    )


def _error_of_sum(terms: Array, roundings: float, unit: float) -> Array:
    """Zero where every partial sum is exact, in whatever order the terms are added."""
    size = np.abs(terms).sum(axis=0)
    steps = terms / np.ldexp(max(unit, _FINEST_EXACT), np.frexp(size)[1])
    return np.where((steps == np.trunc(steps)).all(axis=0), 0.0, roundings * unit * size)


def extremes(candidates: Array) -> tuple[Array, Array]:
    """The least and the greatest along the first axis. Where only some are NaN, anything goes."""
    unknown = np.isnan(candidates)
    mixed = unknown.any(axis=0) & ~unknown.all(axis=0)
    return (
        np.where(mixed, -np.inf, candidates.min(axis=0)),
        np.where(mixed, np.inf, candidates.max(axis=0)),
    )
