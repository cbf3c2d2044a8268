"""Metrics that count the rows, or cells, that are right."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from metricparity.model.blocks import by_blocks
from metricparity.model.conventions import Convention, Scope, Stage
from metricparity.model.definition import Definition, Meaningless, Metric
from metricparity.model.inputs import Array, Inputs
from metricparity.model.values import Bounds
from metricparity.reference.kinds import CLASSIFICATION
from metricparity.reference.stages.batch import BATCH, COUNTERS, IGNORE_CLASS
from metricparity.reference.stages.cast import SCORE_DTYPE, TRUTH, cast_scores, cast_truth
from metricparity.reference.stages.condense import positions
from metricparity.reference.stages.decide import (
    DECIDE,
    TIES,
    TOP_K,
    Pairs,
    as_cells,
    decide,
)
from metricparity.reference.stages.picking import at_columns
from metricparity.reference.stages.reduce import PER_CLASS, over_columns
from metricparity.reference.stages.scale import SHARE_SCALE, share


def _has_columns(scope: Scope) -> bool:
    return scope.inputs.true_matrix or scope.inputs.pred_matrix


UNIT = Convention(
    name="unit",
    stage=Stage.COUNT,
    summary="What is counted as right or wrong.",
    values={
        "row": "A row, which is right only if all its labels are.",
        "cell": "Each class of each row, on its own.",
    },
    default="row",
    applies=_has_columns,
    applies_to="inputs with one column per class",
)

UNIT_BY_TASK = replace(
    UNIT,
    default=lambda inputs, stated: "cell" if inputs.task == "multilabel" else "row",
    default_rule="cell for a multilabel task, else row",
)

# Every column has as many cells as the next, so their mean is the pooled value.
_PER_CLASS = replace(
    PER_CLASS, simplest=lambda value, scope: "pooled" if value == "mean" else value
)

RANK_TIES = replace(
    TIES,
    values={
        **TIES.values,
        "favour_truth": "The true class, so constant scores are always right.",
        "unspecified": "Any of them: the value is known only within bounds.",
    },
    applies=lambda scope: scope.inputs.pred_matrix and not scope.inputs.untied,
    applies_to="one column of scores per class",
)


def counts_cells(inputs: Inputs, definition: Definition) -> bool:
    return definition["unit"] == "cell" and (inputs.true_matrix or inputs.pred_matrix)


def accuracy(inputs: Inputs, definition: Definition) -> float | Array:
    """rows that are right / rows"""
    return _share_that_is(True, inputs, definition)


def hamming_loss(inputs: Inputs, definition: Definition) -> float | Array:
    """labels that are wrong / labels"""
    return _share_that_is(False, inputs, definition)


def _share_that_is(right: bool, inputs: Inputs, definition: Definition) -> float | Array:
    decided, scale = decide(inputs, definition), definition["scale"]
    weight, by_cell = decided.weight, counts_cells(inputs, definition)
    if isinstance(decided, Pairs) and not by_cell:
        equal = decided.truth == decided.predicted
        return share(equal if right else ~equal, weight, scale)
    cells = as_cells(decided)
    equal = cells.truth == cells.predicted
    if not by_cell:
        return share(equal.all(axis=1) == right, weight, scale)
    hits = equal if right else ~equal
    if definition["per_class"] in ("pooled", "mean"):
        return share(hits.mean(axis=1), weight, scale)
    shares = np.array([share(column, weight, scale) for column in hits.T])
    support = cells.truth.sum(axis=0) if weight is None else weight @ cells.truth
    return over_columns(shares, support, definition["per_class"])


def top_k_accuracy(inputs: Inputs, definition: Definition) -> float | Bounds:
    """rows whose true class is among the top_k highest scores / rows"""
    if definition["ties"] == "unspecified":
        worst, best = (
            _top_k_share(inputs, definition, ties) for ties in ("against_truth", "favour_truth")
        )
        return Bounds(worst, best)
    return _top_k_share(inputs, definition, definition["ties"])


_WINS_TIE: dict[str, Callable[[Array, Array], Array | bool]] = {
    "first": lambda other, own: other < own,
    "last": lambda other, own: other > own,
    "against_truth": lambda other, own: other != own,
    "favour_truth": lambda other, own: False,
}


def _top_k_share(inputs: Inputs, definition: Definition, ties: str) -> float:
    if not inputs.pred_matrix:
        raise Meaningless("top_k_accuracy needs one column of scores per class.", "y_pred")
    truth, classes = cast_truth(inputs, definition)
    if truth.ndim == 2 and inputs.task == "multilabel":
        raise Meaningless("top_k_accuracy needs one true class per row.", "y_true")
    column = (truth.argmax(axis=1) if truth.ndim == 2 else positions(truth, classes))[:, None]
    scores = cast_scores(inputs, definition)
    others = np.arange(len(classes))

    def among_highest(rows: slice) -> Array:
        some, true = scores[rows], column[rows]
        own = at_columns(some, np.minimum(true, len(classes) - 1))
        ahead = (some > own) | ((some == own) & _WINS_TIE[ties](others, true))
        return np.asarray((ahead.sum(axis=1) < definition["top_k"]) & (true[:, 0] < len(classes)))

    hits = by_blocks(among_highest, scores)
    return share(hits, inputs.sample_weight, definition["scale"])


METRICS = (
    Metric(
        name="hamming_loss",
        takes=CLASSIFICATION,
        function=hamming_loss,
        conventions=(*DECIDE, UNIT_BY_TASK, _PER_CLASS, SHARE_SCALE, *BATCH, COUNTERS),
    ),
    Metric(
        name="accuracy",
        takes=CLASSIFICATION,
        function=accuracy,
        conventions=(*DECIDE, UNIT, _PER_CLASS, SHARE_SCALE, *BATCH, COUNTERS),
    ),
    Metric(
        name="top_k_accuracy",
        takes=CLASSIFICATION,
        function=top_k_accuracy,
        conventions=(
            replace(TOP_K, default=5, customary=True, applies=lambda scope: True, applies_to=""),
            RANK_TIES,
            SCORE_DTYPE,
            TRUTH,
            IGNORE_CLASS,
            SHARE_SCALE,
            *BATCH,
            COUNTERS,
        ),
    ),
)
