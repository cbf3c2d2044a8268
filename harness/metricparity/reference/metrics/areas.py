"""The areas under the ROC curve and under the precision-recall curve."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from metricparity.model.conventions import Convention, Stage, numbers
from metricparity.model.definition import Definition, Metric
from metricparity.model.inputs import Array, Inputs
from metricparity.model.values import Bounds
from metricparity.reference.stages.batch import BATCH, IGNORE_CLASS
from metricparity.reference.stages.contrast import (
    AVERAGE,
    MULTI_CLASS,
    ONE_CLASS,
    POSITIVE_LABEL,
    READING,
    SCORE_LAYOUT,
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
    Rises,
    sums_exactly,
)

ROC_INTERPOLATION = Convention(
    name="interpolation",
    stage=Stage.DIVIDE,
    summary="How the curve runs between two points.",
    values={
        "trapezoid": "In a straight line, so a tied pair counts half.",
        "minoring": "At the lower of the two heights, so a tied pair counts as wrong.",
        "majoring": "At the higher of the two heights, so a tied pair counts as right.",
    },
    default="trapezoid",
)

PR_INTERPOLATION = replace(
    ROC_INTERPOLATION,
    values={
        "step": "Each gain in recall, counted from 0, has the precision at its end. This is "
        "average precision.",
        "trapezoid": "In a straight line. Precision is 1 where no row passes.",
        "davis_goadrich": "True and false positives grow in proportion, and precision follows.",
        "minoring": "At the lower of the two precisions. It is 0 where no row passes.",
        "majoring": "At the higher of the two precisions. It is 0 where no row passes.",
    },
    default="step",
)

MAX_FPR = Convention(
    name="max_fpr",
    stage=Stage.DIVIDE,
    summary="The false positive rate at which the area ends. A partial area is rescaled, so that "
    "chance gives 0.5 and a perfect ranking 1 (McClish).",
    open_values=numbers("a number from 1e-9 to 1", (1.0, 0.5, 0.3, 0.1), 1e-9, 1),
    default=1.0,
)

WITHOUT_POSITIVES = replace(
    ONE_CLASS,
    values={**ONE_CLASS.values, "full_recall": "Recall counts as 1 at every threshold."},
)


def roc_auc(inputs: Inputs, definition: Definition) -> Array | Bounds:
    """Area under TPR over FPR: the share of (positive, negative) pairs that are ranked right"""
    return measured(_roc_area, inputs, definition)


def _roc_area(contrast: Contrast, definition: Definition, lean: int) -> Array:
    strips, positives, negatives = contrast.area(partial(_strips, definition), definition)
    pairs, limit = 1.0 * positives * negatives, definition["max_fpr"]
    area = strips / pairs
    if limit < 1:
        chance = limit**2 / 2
        area = (1 + (area - chance) / (limit - chance)) / 2
    return np.asarray(np.where(pairs == 0, undefined(definition), area))


def _strips(definition: Definition, curve: Rises) -> Array:
    """Adds horizontal strips: each gain in true positives, times the negatives still to come."""
    limit = definition["max_fpr"]
    end = curve.fp_last if limit == 1 else np.minimum(curve.fp_last, limit * curve.negatives)

    def to_come(fp: Array) -> Array:
        left: Array = end - fp
        return left if limit == 1 else np.maximum(left, 0)

    if definition["interpolation"] == "trapezoid":
        most, least = to_come(curve.fp_before), to_come(curve.fp_after)
        gain = curve.gain
        if limit < 1:
            # Only part of a sloping segment may lie before the end.
            inside = np.minimum(curve.fp_after, end) - np.minimum(curve.fp_before, end)
            gain = gain * ratio(inside, curve.fp_after - curve.fp_before, 1)
        strips = _dot(gain, most + least) / 2
    else:
        lower = definition["interpolation"] == "minoring"
        strips = _dot(curve.gain, to_come(curve.fp_after if lower else curve.fp_before))
    return np.asarray(curve.tp_first * to_come(curve.fp_first) + strips)


def pr_auc(inputs: Inputs, definition: Definition) -> Array | Bounds:
    """Area under precision over recall: the sum of each gain in recall times its precision"""
    return measured(_pr_area, inputs, definition)


def _pr_area(contrast: Contrast, definition: Definition, lean: int) -> Array:
    interpolation = definition["interpolation"]
    if interpolation == "davis_goadrich":
        rounds = definition["count_dtype"] == "float32"
        under = partial(_davis_goadrich, contrast.weight, lean * rounds)
    else:
        under = partial(_gains_times_precision, interpolation)
    area, positives, _ = contrast.area(under, definition)
    # Full recall is a line from (0, 1) to (1, 0), which only a trapezoid gives an area.
    sloping = (definition["one_class"], interpolation) == ("full_recall", "trapezoid")
    return np.where(positives == 0, 0.5 if sloping else undefined(definition), area / positives)


def _gains_times_precision(interpolation: str, curve: Rises) -> Array:
    empty = float(interpolation == "trapezoid")
    height = _precision(curve.tp_after, curve.fp_after, empty)
    if interpolation == "step":
        first = curve.tp_first * _precision(curve.tp_first, curve.fp_first, empty)
        return np.asarray(first + _dot(curve.gain, height))
    before = _precision(curve.tp_before, curve.fp_before, empty)
    return _dot(curve.gain, _BETWEEN[interpolation](before, height))


_BETWEEN: dict[str, Callable[[Array, Array], Array]] = {
    "trapezoid": lambda before, after: (before + after) / 2,
    "minoring": np.minimum,
    "majoring": np.maximum,
}


def _precision(tp: Array, fp: Array, empty: float) -> Array:
    precision = np.asarray(tp / (tp + fp))
    precision[np.isnan(precision)] = empty
    return precision


def _davis_goadrich(weight: Array | None, lean: int, curve: Rises) -> Array:
    """The integral of TP / passing over TP, where TP = slope * passing + intercept."""
    gain, passing = curve.gain, curve.tp_before + curve.fp_before
    added = gain + (curve.fp_after - curve.fp_before)
    slope = ratio(gain, added, 0)
    intercept = curve.tp_before - slope * passing
    growth = np.log1p(ratio(added, passing, 0))
    area = _dot(slope, gain + intercept * growth)
    if not lean:
        return area
    # In float32 the logarithm of a ratio near 1 is off by one rounding, which the intercept
    # magnifies. Rounded counts add to each term's error.
    exact = weight is None or sums_exactly(weight, "float32")
    error = np.abs(intercept) * (1 + 3 * growth) + 2 * slope * passing * growth + 3 * gain
    error = error if exact else 4 * (error + curve.tp_after)
    return np.asarray(area + lean * 2.0**-24 * _dot(slope, error))


def _dot(one: Array, other: Array) -> Array:
    return np.asarray((one * other).sum(axis=-1, keepdims=True), np.float64)


_SHARED = (THRESHOLDS, COMPARISON, GRID_ENDS, GRID_ROUNDING, *READING, IGNORE_CLASS)
_MAGNIFIED = replace(
    COUNT_DTYPE,
    applies=lambda scope: scope.effective["interpolation"] == "davis_goadrich",
    applies_to="the davis_goadrich interpolation",
)

METRICS = (
    Metric(
        name="roc_auc",
        takes=SCORES,
        function=roc_auc,
        conventions=(
            *(AVERAGE, POSITIVE_LABEL, MULTI_CLASS, ROC_INTERPOLATION, MAX_FPR),
            *(*_SHARED, SCORE_LAYOUT, ONE_CLASS, *BATCH),
        ),
    ),
    Metric(
        name="pr_auc",
        takes=SCORES,
        function=pr_auc,
        conventions=(
            *(AVERAGE, POSITIVE_LABEL, PR_INTERPOLATION),
            *(*_SHARED, _MAGNIFIED, WITHOUT_POSITIVES, *BATCH),
        ),
    ),
)
