"""Regression metrics that compare the errors with the variance of the truth."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from metricparity.model.conventions import Convention, Scope, Stage, whole_numbers
from metricparity.model.definition import Definition, Metric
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
from metricparity.reference.stages.outputs import multioutput_with, over_outputs
from metricparity.reference.stages.rounding import (
    ROUNDING,
    VARIANCE,
    Spread,
    extremes,
    roundoff,
    spread,
)

_SMALL_SUM = 1e-4

BY_VARIANCE = multioutput_with(
    {"variance_weighted": "Each output counts as much as its y_true varies."}
)

CONSTANT_TRUTH = Convention(
    name="constant_truth",
    stage=Stage.DIVIDE,
    summary="The score of an output whose y_true does not vary.",
    values={
        "finite": "1 if nothing is left to explain, else 0.",
        "divided": "What the division gives: NaN if nothing is left to explain, else -inf.",
        "nan_or_zero": "NaN if nothing is left to explain, else 0.",
    },
    default="finite",
    bugs=frozenset({"nan_or_zero"}),
    marginal=True,
)

ALL_CONSTANT = Convention(
    name="all_constant",
    stage=Stage.REDUCE,
    summary="The mean by variance where no output's y_true varies.",
    values={"mean": "The plain mean of the outputs' scores.", "nan": "NaN."},
    default="mean",
    applies=lambda scope: scope.effective["multioutput"] == "variance_weighted",
    applies_to="multioutput=variance_weighted",
    marginal=True,
)

SMALL_SUMS = Convention(
    name="small_sums",
    stage=Stage.DIVIDE,
    summary="When a sum of squares counts as 0.",
    values={
        "kept": "Only when it is 0.",
        "zeroed": "Whenever it is at most 0.0001, whatever the unit of the data.",
    },
    default="kept",
    bugs=frozenset({"zeroed"}),
    marginal=True,
)


def _may_see_one_row(scope: Scope) -> bool:
    return scope.inputs.rows == 1 or (
        scope.inputs.batched and scope.settings["batches"] != "pooled"
    )


SINGLE_ROW = Convention(
    name="single_row",
    stage=Stage.DIVIDE,
    summary="The score of a single row.",
    values={
        "nan": "One NaN, however many outputs there are.",
        "constant": "That of any y_true that does not vary.",
    },
    default="nan",
    applies=_may_see_one_row,
    applies_to="a single row, or batches that are scored one by one",
)

REGRESSORS = Convention(
    name="regressors",
    stage=Stage.SCALE,
    summary="The k of adjusted R2, 1 - (1 - R2)(n - 1)/(n - k - 1). Unless n > k + 1, R2 stays.",
    open_values=whole_numbers((1, 2, 0), 0),
    default=0,
)

SAMPLE_COUNT = Convention(
    name="sample_count",
    stage=Stage.SCALE,
    summary="The n of adjusted R2.",
    values={
        "rows": "The rows whose weight is not 0.",
        "cells": "All rows times the number of outputs.",
    },
    default="rows",
    applies=lambda scope: (
        scope.effective["regressors"] and (scope.inputs.columns > 1 or scope.inputs.weighted)
    ),
    applies_to="adjusted R2 with weights or several outputs",
    bugs=frozenset({"cells"}),
)

DECIMALS = Convention(
    name="decimals",
    stage=Stage.SCALE,
    summary="The decimal places to which the result is rounded.",
    values={"all": "It is not rounded."},
    open_values=whole_numbers((3,), 0, 10),
    default="all",
)


def r2(inputs: Inputs, definition: Definition) -> Computed:
    """1 - mean of (y_true - y_pred)^2 / variance of y_true"""
    if inputs.rows == 1 and definition["single_row"] == "nan":
        return math.nan
    columns = as_columns(inputs, definition)
    errors = columns.mean(np.subtract, squared=True)
    drift = columns.drift * errors
    small = _SMALL_SUM / np.float64(columns.total_weight)
    score = _explained(
        Spread(errors, errors, errors, below=drift, above=drift),
        _of_truth(inputs, columns, definition),
        definition,
        small if definition["small_sums"] == "zeroed" else 0.0,
    )
    factor, places = adjustment(inputs, definition), definition["decimals"]
    if factor == 1 and places == "all":
        return score
    ends = (score.low, score.high) if isinstance(score, Bounds) else (score, score)
    low, high = (1 - (1 - end) * factor for end in ends)
    if places != "all":
        # On a tie, the last bit of a library's sums decides which way it rounds.
        doubt = 8 * roundoff(definition) * np.where(np.isfinite(low), 1 + np.abs(low), 0)
        low, high = np.round(low - doubt, places), np.round(high + doubt, places)
    return Bounds(low, high) if isinstance(score, Bounds) else low


def adjustment(inputs: Inputs, definition: Definition) -> float:
    """What adjusted R2 multiplies the unexplained share by."""
    regressors: int = definition["regressors"]
    if not regressors:
        return 1.0
    by_cell = definition["sample_count"] == "cells"
    samples = inputs.y_true.size if by_cell else int(np.count_nonzero(inputs.weights))
    return (samples - 1) / (samples - regressors - 1) if samples > regressors + 1 else 1.0


def explained_variance(inputs: Inputs, definition: Definition) -> Computed:
    """1 - variance of (y_true - y_pred) / variance of y_true"""
    columns = as_columns(inputs, definition)
    left = spread(columns, np.subtract, definition)
    return _explained(left, _of_truth(inputs, columns, definition), definition, 0.0)


def _of_truth(inputs: Inputs, columns: Columns, definition: Definition) -> Spread:
    """Beside coarser predictions, a float64 truth may keep its dtype, and so its finer noise."""
    found = spread(columns, lambda t, p: t, definition)
    mixed = inputs.y_true.dtype == np.float64 != inputs.y_pred.dtype
    if not (mixed and definition["input_dtype"] == "given" and roundoff(definition)):
        return found
    return replace(found, grain=found.grain * 2.0**-53 / roundoff(definition))


def _explained(left: Spread, whole: Spread, definition: Definition, small: float) -> Array | Bounds:
    """1 - left / whole, where anything up to `small` counts as 0."""
    if not roundoff(definition):
        scores = _scores(left.variance, whole.variance, definition, small)
        return _reduced(scores, whole.variance, definition)
    lefts, wholes = _turning_points(left, small), _turning_points(whole, small)
    lefts, wholes = np.repeat(lefts, len(wholes), axis=0), np.tile(wholes, (len(lefts), 1))
    scores = _scores(lefts, wholes, definition, small)
    if definition["multioutput"] != "variance_weighted":
        finish = partial(over_outputs, multioutput=definition["multioutput"])
        return enclosed(finish, *extremes(scores))
    may_vanish = (whole.low <= small) & (whole.high > whole.low) & (whole.high > small)
    if len(whole.variance) > 1 and may_vanish.any():
        return Bounds(-math.inf, math.inf)
    reduced = [_reduced(*pair, definition) for pair in zip(scores, wholes, strict=True)]
    return Bounds(*extremes(np.array(reduced)))


def _turning_points(of: Spread, small: float) -> Array:
    """The values that rounding can give a variance, at which a score can be extreme."""
    least = np.maximum(of.grain, np.nextafter(small, 1)) + np.zeros_like(of.variance)
    points = (of.variance, of.low, of.high, -least, 0 * least, least)
    return np.asarray(np.clip(points, of.low, of.high))


def _scores(left: Array, whole: Array, definition: Definition, small: float) -> Array:
    divided = 1 - left / whole
    nothing_left, constant = np.abs(left) <= small, np.abs(whole) <= small
    if_perfect, otherwise = {
        "finite": (1.0, 0.0),
        "nan_or_zero": (np.nan, 0.0),
        "divided": (np.nan, -np.inf),
    }[definition["constant_truth"]]
    return np.where(
        nothing_left, np.where(constant, if_perfect, 1.0), np.where(constant, otherwise, divided)
    )


def _reduced(scores: Array, variances: Array, definition: Definition) -> Array:
    if definition["multioutput"] != "variance_weighted":
        return over_outputs(scores, definition["multioutput"])
    if definition["all_constant"] == "mean" and not variances.any():
        return over_outputs(scores, "mean")
    return np.asarray((scores * variances).sum() / variances.sum())


_SHARED = (
    BY_VARIANCE,
    CONSTANT_TRUTH,
    ALL_CONSTANT,
    ROUNDING,
    VARIANCE,
    ROW_SUMS,
    INPUT_DTYPE,
    *BATCH,
)

METRICS = (
    Metric(
        name="r2",
        takes=REGRESSION,
        function=r2,
        conventions=(*_SHARED, SINGLE_ROW, SMALL_SUMS, REGRESSORS, SAMPLE_COUNT, DECIMALS),
        rounds_scores=True,
    ),
    Metric(
        name="explained_variance",
        takes=REGRESSION,
        function=explained_variance,
        conventions=_SHARED,
        rounds_scores=True,
    ),
)
