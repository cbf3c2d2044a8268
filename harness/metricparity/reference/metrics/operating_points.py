"""The best value of one rate, among the thresholds at which another reaches a minimum."""

from functools import partial

import numpy as np

from metricparity.model.conventions import Convention, Stage, numbers
from metricparity.model.definition import Definition, Metric
from metricparity.model.inputs import Array, Inputs
from metricparity.model.values import Bounds
from metricparity.reference.metrics.areas import WITHOUT_POSITIVES
from metricparity.reference.stages.batch import BATCH, IGNORE_CLASS
from metricparity.reference.stages.contrast import (
    EACH_CLASS,
    ONE_CLASS,
    POSITIVE_LABEL,
    READING,
    SCORES,
    measured,
    undefined,
)
from metricparity.reference.stages.divide import ratio
from metricparity.reference.stages.sweep import (
    COMPARISON,
    COUNT_DTYPE,
    GRID_ENDS,
    GRID_ROUNDING,
    THRESHOLDS,
    Contrast,
    Points,
    sums_exactly,
)

_ROUNDINGS = 8
"""How many of its dtype's epsilons a rate of rounded sums can be off."""

MINIMUM = Convention(
    name="minimum",
    stage=Stage.DECIDE,
    summary="What the rate after `at` in the metric's name must reach.",
    open_values=numbers("a number from 0 to 1", (0.5, 0.6, 0.8, 1.0, 0.0, 0.25), 0, 1),
    default=0.5,
    customary=True,
)

OPERATING_POINT = Convention(
    name="operating_point",
    stage=Stage.DECIDE,
    summary="Which threshold is chosen.",
    values={
        "best": "The best of those that reach the minimum. The value is 0 if none does.",
        "nearest": "The lowest of those that come nearest to the minimum, even from below.",
    },
    default="best",
)

SPECIFICITY_FORMULA = Convention(
    name="specificity_formula",
    stage=Stage.DIVIDE,
    summary="How specificity is computed.",
    values={
        "counts": "TN / (TN + FP).",
        "complement": "1 - FPR, so it is 1 where an FPR of 0/0 counts as 0.",
        "rounded_complement": "As `complement`, from the rounded FPR: in float32, 1 - 3/5 falls "
        "short of 0.4.",
    },
    default="counts",
    bugs=frozenset({"rounded_complement"}),
    marginal=True,
)


def _rate(name: str, points: Points, definition: Definition, dtype: str) -> Array:
    def share(part: Array, whole: Array) -> Array:
        return ratio(part, whole, 0).astype(dtype)

    if name == "precision":
        return share(points.tp, points.tp + points.fp)
    if name != "specificity":
        full = definition["one_class"] == "full_recall"
        return np.asarray(share(points.tp, points.positives) + (full & (points.positives == 0)))
    formula = definition["specificity_formula"]
    if formula == "rounded_complement":
        return 1 - share(points.fp, points.negatives)
    from_counts = share(points.negatives - points.fp, points.negatives)
    return np.asarray(from_counts + ((formula == "complement") & (points.negatives == 0)))


def _at(reported: str, fixed: str, contrast: Contrast, definition: Definition, lean: int) -> Array:
    points, dtype = contrast.points(definition), definition["count_dtype"]
    values = _rate(reported, points, definition, "float64")
    surplus = _rate(fixed, points, definition, dtype) - np.array(definition["minimum"], dtype)
    exact = contrast.weight is None or sums_exactly(contrast.weight, dtype)
    slack = 0.0 if exact else _ROUNDINGS * float(np.finfo(dtype).eps)
    # In float64, rounding must not lose a rate that is on the minimum.
    lean = lean if dtype == "float32" and not exact else 0
    if definition.get("operating_point", "best") == "best":
        # True negatives are found by subtraction, so only specificity can fall below 0.
        can_miss = definition["minimum"] or fixed == "specificity"
        reaches = surplus >= (slack if lean < 0 and can_miss else -slack)
        value = np.where(reaches, values, 0).max(axis=-1, keepdims=True)
    else:
        value = _nearest(values, np.abs(surplus), 2 * slack, lean)
    lacking = points.positives == 0
    if "specificity" in (reported, fixed):
        lacking |= points.negatives == 0
    return np.where(lacking & np.isnan(undefined(definition)), np.nan, value)


def _nearest(values: Array, distance: Array, slack: float, lean: int) -> Array:
    near = distance <= distance.min(axis=-1, keepdims=True) + slack
    if lean:
        return np.asarray(lean * np.where(near, lean * values, -1).max(axis=-1, keepdims=True))
    return np.take_along_axis(values[..., ::-1], near[..., ::-1].argmax(-1)[..., None], -1)


def _metric(reported: str, fixed: str, *own: Convention) -> Metric:
    def function(inputs: Inputs, definition: Definition) -> Array | Bounds:
        return measured(partial(_at, reported, fixed), inputs, definition)

    function.__doc__ = f"The highest {reported} among the thresholds with {fixed} >= minimum"
    grid = (THRESHOLDS, COMPARISON, GRID_ENDS, GRID_ROUNDING, COUNT_DTYPE)
    averaging = (EACH_CLASS, POSITIVE_LABEL)
    return Metric(
        name=f"{reported}_at_{fixed}",
        takes=SCORES,
        function=function,
        conventions=(MINIMUM, *averaging, *grid, *READING, IGNORE_CLASS, *own, *BATCH),
    )


_ON_ROC = (OPERATING_POINT, SPECIFICITY_FORMULA, ONE_CLASS)

METRICS = (
    _metric("sensitivity", "specificity", *_ON_ROC),
    _metric("specificity", "sensitivity", *_ON_ROC),
    _metric("precision", "recall", WITHOUT_POSITIVES),
    _metric("recall", "precision", WITHOUT_POSITIVES),
)
