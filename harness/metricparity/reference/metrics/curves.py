"""The ROC curve and the precision-recall curve, as named lists."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from metricparity.model.conventions import Convention, Scope, Stage
from metricparity.model.definition import Definition, Meaningless, Metric
from metricparity.model.inputs import Array, Inputs
from metricparity.model.values import Bounds, Computed
from metricparity.reference.stages import contrast
from metricparity.reference.stages.batch import BATCH, IGNORE_CLASS
from metricparity.reference.stages.contrast import (
    ONE_CLASS,
    POSITIVE_LABEL,
    SCORE_LAYOUT,
    SCORES,
    Table,
    tabulate,
    undefined,
)
from metricparity.reference.stages.sweep import COMPARISON, GRID_ROUNDING, THRESHOLDS, Points

type Curve = Mapping[str, Array]

_AVERAGES = ("binary", "micro", "none")
_ROUNDING_OF_SUMS = 1e-13

AVERAGE = replace(
    contrast.EACH_CLASS,
    summary="Which curves are reported.",
    values={name: contrast.AVERAGE.values[name] for name in _AVERAGES}
    | {"none": "Each name holds one list for each class. On a grid, they share `thresholds`."},
)

TRANSFORM = replace(
    contrast.TRANSFORM,
    default=lambda inputs, stated: (
        contrast.TRANSFORM.default_for(inputs, stated)
        if stated.get("thresholds", "exact") != "exact"
        else "none"
    ),
    default_rule="on a grid, softmax or sigmoid for logits; else none",
)


def _is_exact(scope: Scope) -> bool:
    return bool(scope.settings["thresholds"] == "exact")


POINTS = Convention(
    name="points",
    stage=Stage.REDUCE,
    summary="Which points of an exact curve are reported.",
    values={
        "all": "One for each distinct score.",
        "thinned": "Those of the highest and the lowest score, and of the others: on a ROC curve "
        "those between two unequal steps, on a precision-recall curve those beside a change in "
        "recall.",
    },
    default="all",
    applies=_is_exact,
    applies_to="exact thresholds",
)

FIRST_THRESHOLD = Convention(
    name="first_threshold",
    stage=Stage.SCALE,
    summary="The threshold that is reported for the point (0, 0), where no row passes.",
    values={
        "infinity": "Infinity.",
        "max_plus_one": "The highest score plus 1.",
        "one": "1, even if a score is as high.",
    },
    default="infinity",
    applies=_is_exact,
    applies_to="exact thresholds",
)

UNDEFINED_RATE = replace(ONE_CLASS, values={"nan": "That rate is NaN.", 0: "That rate is 0."})

UNDEFINED_RECALL = replace(
    ONE_CLASS,
    values={
        "nan": "That rate is NaN.",
        "full_recall": "Recall counts as 1 at every threshold.",
        "always_full_recall": "Recall is 1 at every threshold, even for a class with positives.",
    },
    bugs=frozenset({"always_full_recall"}),
)


def roc_curve(inputs: Inputs, definition: Definition) -> Computed:
    """fpr = FP / (FP + TN) and tpr = TP / (TP + FN), at falling thresholds"""
    return _curves(_roc, inputs, definition)


def _roc(points: Points, definition: Definition) -> Curve:
    if definition["thresholds"] == "exact" and definition["points"] == "thinned":
        tp_bends, fp_bends = (
            np.abs(np.diff(counts[1:], 2)) > _ROUNDING_OF_SUMS * counts[-1]
            for counts in (points.tp, points.fp)
        )
        points = _thinned(points, tp_bends | fp_bends)
    thresholds, first = points.thresholds, definition["first_threshold"]
    if definition["thresholds"] == "exact" and first != "infinity":
        thresholds[:1] = 1 if first == "one" else thresholds[1:2] + 1
    return {
        "fpr": _share(points.fp, points.negatives, undefined(definition)),
        "tpr": _share(points.tp, points.positives, undefined(definition)),
        "thresholds": thresholds,
    }


def pr_curve(inputs: Inputs, definition: Definition) -> Computed:
    """precision = TP / (TP + FP) and recall = TP / (TP + FN), at rising thresholds; then 1 and 0"""
    return _curves(_precision_recall, inputs, definition)


def _precision_recall(points: Points, definition: Definition) -> Curve:
    exact, one_class = definition["thresholds"] == "exact", definition["one_class"]
    if exact and definition["points"] == "thinned":
        points = _thinned(points, points.tp[1:-2] != points.tp[3:])
    rising = slice(None, 0 if exact else None, -1)
    tp, fp = points.tp[rising], points.fp[rising]
    precision, recall = np.ones(len(tp) + 1), np.zeros(len(tp) + 1)
    predicted = np.add(tp, fp, out=precision[:-1])
    np.divide(tp, predicted, out=predicted)
    if one_class == "always_full_recall":
        recall[:-1] = 1
    else:
        _share(tp, points.positives, 1 if one_class == "full_recall" else np.nan, recall[:-1])
    return {"precision": precision, "recall": recall, "thresholds": points.thresholds[rising]}


def _share(counts: Array, total: Array, absent: float, out: Array | None = None) -> Array:
    shares = np.empty(len(counts)) if out is None else out
    if total:
        return np.asarray(np.divide(counts, total, out=shares))
    shares[:] = absent
    return shares


def _thinned(points: Points, inner: Array) -> Points:
    """Keeps the start, the points of the highest and the lowest score, and the `inner` ones."""
    kept = np.ones(len(points.tp), bool)
    kept[2:-1] = inner
    tp, fp, thresholds = points.tp[kept], points.fp[kept], points.thresholds[kept]
    return replace(points, tp=tp, fp=fp, thresholds=thresholds)


def _curves(
    draw: Callable[[Points, Definition], Curve], inputs: Inputs, definition: Definition
) -> Computed:
    table = tabulate(inputs, definition)
    if table.weight is not None and not table.weight.any():
        raise Meaningless("no row has any weight, so there is no curve.", "weights")
    if table.span is None:
        return _drawn(draw, table, definition, 0)
    worst, best = (_drawn(draw, table, definition, lean) for lean in (-1, 1))
    ends = {name: _between(np.array(worst[name]), np.array(best[name])) for name in worst}
    if all(np.array_equal(low, high, equal_nan=True) for low, high in ends.values()):
        return best
    return Bounds(*({name: both[end] for name, both in ends.items()} for end in (0, 1)))


def _between(one: Array, other: Array) -> tuple[Array, Array]:
    """A precision of 0/0 at one end only may be anything."""
    unknown = np.isnan(one) != np.isnan(other)
    low, high = np.minimum(one, other), np.maximum(one, other)
    return np.where(unknown, -np.inf, low), np.where(unknown, np.inf, high)


def _drawn(
    draw: Callable[[Points, Definition], Curve], table: Table, definition: Definition, lean: int
) -> Mapping[str, Any]:
    if table.scores.ndim == 1 or definition["average"] == "micro":
        return draw(table.whole(lean).points(definition), definition)
    curves = [draw(each.points(definition), definition) for each in table.by_class(lean)]
    lists: dict[str, Any] = {name: [curve[name] for curve in curves] for name in curves[0]}
    if definition["thresholds"] != "exact":
        lists["thresholds"] = curves[0]["thresholds"]
    return lists


_SHARED = (
    *(AVERAGE, POSITIVE_LABEL, THRESHOLDS, COMPARISON, GRID_ROUNDING, POINTS),
    *(TRANSFORM if each.name == "transform" else each for each in contrast.READING),
    IGNORE_CLASS,
)

METRICS = (
    Metric(
        name="roc_curve",
        takes=SCORES,
        function=roc_curve,
        conventions=(*_SHARED, FIRST_THRESHOLD, SCORE_LAYOUT, UNDEFINED_RATE, *BATCH),
    ),
    Metric(
        name="pr_curve",
        takes=SCORES,
        function=pr_curve,
        conventions=(*_SHARED, UNDEFINED_RECALL, *BATCH),
    ),
)
