"""Regression metrics that average a loss over the rows."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from metricparity.model.conventions import Convention, Setting, Stage, numbers
from metricparity.model.definition import Definition, Meaningless, Metric
from metricparity.model.inputs import Array, Inputs
from metricparity.model.values import Bounds, Computed, enclosed
from metricparity.reference.stages.batch import BATCH
from metricparity.reference.stages.columns import (
    INPUT_DTYPE,
    REGRESSION,
    ROW_SUMS,
    Columns,
    as_columns,
)
from metricparity.reference.stages.outputs import (
    MULTIOUTPUT,
    multioutput_with,
    over_outputs,
)
from metricparity.reference.stages.rounding import ROUNDING, roundoff
from metricparity.reference.stages.scale import SHARE_SCALE

type Formula = Callable[[Array, Array], Array]

FLOAT64_EPSILON = 2.0**-52
_UNIT = 1e-30
"""A loss has the unit of the data, so it is compared by its own size until float32 underflows."""

SUMMABLE = multioutput_with({"sum": "The sum of the outputs' values."})
POOLABLE = multioutput_with(
    {"pooled": "The root is taken last, of the mean over all outputs."}, default="pooled"
)

PERCENT_SCALE = replace(
    SHARE_SCALE,
    values={"fraction": "A plain ratio, so 0.25 for a quarter.", "percent": "100 times that."},
    customary=True,
)

DENOMINATOR_FLOOR = Convention(
    name="denominator_floor",
    stage=Stage.DIVIDE,
    summary="The least that a denominator can be. It decides the value where that would be 0.",
    open_values=numbers("a number from 0 to 1", (0.0, 1e-7), 0, 1),
    default=FLOAT64_EPSILON,
    marginal=True,
)

VALUE_FLOOR = Convention(
    name="value_floor",
    stage=Stage.TRANSFORM,
    summary="What smaller values are raised to before the logarithm.",
    values={"none": "Values stay as they are: -1 gives an infinite error, and less gives NaN."},
    open_values=numbers("a number from 0 to 1", (1e-7,), 0, 1),
    default="none",
    marginal=True,
)

COSH_OVERFLOW = Convention(
    name="cosh_overflow",
    stage=Stage.COUNT,
    summary="Whether cosh is computed before its logarithm, and so can overflow.",
    values={
        "never": "The loss is finite for every error.",
        "float32": "An error above 88.72 gives infinity.",
        "float64": "An error above 709.78 gives infinity.",
    },
    default="never",
    bugs=frozenset({"float32", "float64"}),
    marginal=True,
)

POWER = Convention(
    name="power",
    stage=Stage.COUNT,
    summary="The Tweedie power: 0 gives the squared error, 1 Poisson and 2 gamma deviance.",
    open_values=numbers("a number from -10 to 10", (1.0, 2.0, 1.5, 0.0, 3.0, -1.0), -10, 10),
    default=0.0,
    customary=True,
)


def _averaged(
    columns: Columns,
    definition: Definition,
    loss: Formula,
    error: Formula | None = None,
    reduce: Callable[[Array, Setting], Array] = over_outputs,
    squared: bool = False,
) -> Array | Bounds:
    """`error` bounds what rounding adds to a cell's loss, in units of the roundoff."""

    def finish(values: Array) -> Array:
        return reduce(values, definition["multioutput"])

    values = columns.mean(loss, squared)
    if definition.get("scale") == "percent":
        values *= 100
    unit = roundoff(definition)
    if not (columns.drift or (error and unit)):
        return finish(values)
    radius = columns.drift * values + (unit * columns.mean(error) if error and unit else 0)
    radius[~np.isfinite(values)] = 0
    return enclosed(finish, values - radius, values + radius)


def absolute_error(truth: Array, predicted: Array) -> Array:
    errors = truth - predicted
    return np.asarray(np.abs(errors, out=errors))


def mae(inputs: Inputs, definition: Definition) -> Computed:
    """mean of |y_true - y_pred|"""
    return _averaged(as_columns(inputs, definition), definition, absolute_error)


def mse(inputs: Inputs, definition: Definition) -> Computed:
    """mean of (y_true - y_pred)^2"""
    return _averaged(as_columns(inputs, definition), definition, np.subtract, squared=True)


def rmse(inputs: Inputs, definition: Definition) -> Computed:
    """square root of the mean of (y_true - y_pred)^2"""
    return _averaged(
        as_columns(inputs, definition), definition, np.subtract, squared=True, reduce=_roots
    )


def _roots(squares: Array, multioutput: Setting) -> Array:
    if multioutput == "pooled":
        return np.asarray(np.sqrt(over_outputs(squares, "mean")))
    return over_outputs(np.sqrt(squares), multioutput)


def mape(inputs: Inputs, definition: Definition) -> Computed:
    """mean of |y_true - y_pred| / |y_true|"""
    floor = definition["denominator_floor"]
    return _averaged(
        as_columns(inputs, definition),
        definition,
        lambda t, p: absolute_error(t, p) / np.maximum(np.abs(t), floor),
    )


def smape(inputs: Inputs, definition: Definition) -> Computed:
    """mean of 2 |y_true - y_pred| / (|y_true| + |y_pred|)"""
    floor = definition["denominator_floor"]
    return _averaged(
        as_columns(inputs, definition),
        definition,
        lambda t, p: 2 * absolute_error(t, p) / np.maximum(np.abs(t) + np.abs(p), floor),
    )


def msle(inputs: Inputs, definition: Definition) -> Computed:
    """mean of (log(1 + y_true) - log(1 + y_pred))^2"""
    columns, floor = as_columns(inputs, definition), definition["value_floor"]
    if floor != "none":
        truth, predicted = np.maximum(columns.truth, floor), np.maximum(columns.predicted, floor)
        columns = replace(columns, truth=truth, predicted=predicted)
    in_domain = min(columns.truth.min(), columns.predicted.min()) > -1

    def gap(t: Array, p: Array) -> Array:
        if not in_domain:
            return np.asarray(np.log1p(t) - np.log1p(p))
        return np.asarray(np.log1p(absolute_error(t, p) / (1 + np.minimum(t, p))))

    def error(t: Array, p: Array) -> Array:
        # Each logarithm is good to one ulp. The library that has a floor also rounds 1 + y.
        slip = 2 * (np.abs(np.log1p(t)) + np.abs(np.log1p(p)) + (floor != "none"))
        slip *= (t != p) | (inputs.y_true.dtype != inputs.y_pred.dtype)
        return np.asarray(slip * (2 * np.abs(gap(t, p)) + slip * roundoff(definition)))

    return _averaged(columns, definition, gap, error, squared=True)


def log_cosh(inputs: Inputs, definition: Definition) -> Computed:
    """mean of log(cosh(y_true - y_pred))"""
    overflow = definition["cosh_overflow"]
    limit = math.inf if overflow == "never" else math.log(np.finfo(overflow).max)

    def loss(t: Array, p: Array) -> Array:
        size = absolute_error(t, p)
        # cosh x = 1 + 2 sinh(x/2)^2 keeps the digits of a small x. Past 40 the loss is linear.
        curved = np.minimum(size, 40)
        losses = np.log1p(2 * np.sinh(curved / 2) ** 2) + (size - curved)
        return np.asarray(np.where(size > limit, np.inf, losses))

    # Libraries reach the loss through terms near log 2 and twice the error.
    return _averaged(
        as_columns(inputs, definition), definition, loss, lambda t, p: 3 + 4 * absolute_error(t, p)
    )


def outside_tweedie_domain(truth: Array, predicted: Array, power: float) -> str:
    """What the deviance of this power needs and does not get, if anything."""
    if 0 < power < 1:
        return "no Tweedie distribution has a power between 0 and 1"
    if power and predicted.min() <= 0:
        return f"a power of {power:g} needs every y_pred above 0"
    if power >= 2 and truth.min() <= 0:
        return f"a power of {power:g} needs every y_true above 0"
    return f"a power of {power:g} needs no y_true below 0" if power >= 1 and truth.min() < 0 else ""


def tweedie_deviance(inputs: Inputs, definition: Definition) -> Computed:
    """mean of 2 * the integral of (y_true - m) / m^power, for m from y_pred to y_true"""
    columns, power = as_columns(inputs, definition), definition["power"]
    if lack := outside_tweedie_domain(columns.truth, columns.predicted, power):
        raise Meaningless(f"{lack}.", "power")
    if power == 0:
        return _averaged(columns, definition, np.subtract, squared=True)
    return _averaged(columns, definition, partial(_deviance, power), partial(_term_sizes, power))


def _deviance(power: float, t: Array, p: Array) -> Array:
    """In terms of the relative error, so that a good prediction does not cancel to noise."""
    error = t - p
    excess = error / p
    log_ratio = np.log1p(excess)
    if excess.min() < -0.99:
        log_ratio = np.where(excess < -0.99, np.log(np.maximum(t, 0) / p), log_ratio)
        log_ratio[(t == 0) & (power == 1)] = 0
    if power == 1:
        return np.asarray(2 * (t * log_ratio - error))
    if power == 2:
        return np.asarray(2 * (excess - log_ratio))
    rest = 2 - power
    return np.asarray(
        2 * p**rest * (np.expm1(rest * log_ratio) - rest * excess) / (rest * (1 - power))
    )


def _term_sizes(power: float, t: Array, p: Array) -> Array:
    """The terms that libraries add up, each times the roundings that it goes through."""
    if power == 1:
        logs = np.where(t > 0, t * np.abs(np.log(t / p)), 0)
        return np.asarray(2 * (4 * logs + 2 * t + p) * (t != p))
    if power == 2:
        return np.asarray(2 * (3 * np.abs(np.log(t / p)) + 2 * t / p + 1) * (t != p))
    rest = 2 - power
    terms = (
        np.maximum(t, 0) ** rest / (rest * (1 - power)),
        t * p ** (1 - power) / (1 - power),
        p**rest / rest,
    )
    return np.asarray(2 * 4 * np.abs(terms).sum(axis=0))


def _metric(function: Callable[[Inputs, Definition], Computed], *own: Convention) -> Metric:
    return Metric(
        name=function.__name__,
        takes=REGRESSION,
        function=function,
        conventions=(*own, INPUT_DTYPE, *BATCH),
        unit=_UNIT,
        rounds_scores=True,
    )


METRICS = (
    _metric(mae, SUMMABLE, ROW_SUMS),
    _metric(mse, SUMMABLE, ROW_SUMS),
    _metric(rmse, POOLABLE, ROW_SUMS),
    _metric(msle, MULTIOUTPUT, ROW_SUMS, VALUE_FLOOR, ROUNDING),
    _metric(mape, MULTIOUTPUT, ROW_SUMS, PERCENT_SCALE, DENOMINATOR_FLOOR),
    _metric(smape, MULTIOUTPUT, PERCENT_SCALE, DENOMINATOR_FLOOR),
    _metric(log_cosh, MULTIOUTPUT, COSH_OVERFLOW, ROUNDING),
    _metric(tweedie_deviance, POWER, MULTIOUTPUT, ROUNDING),
)
