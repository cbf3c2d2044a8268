"""Metrics that divide one class's counts, and then average over the classes."""

from collections.abc import Callable
from functools import wraps

import numpy as np

from metricparity.model.conventions import Convention, Scope, Stage, numbers
from metricparity.model.definition import Definition, Metric
from metricparity.model.inputs import Array, Inputs
from metricparity.reference.kinds import CLASSIFICATION
from metricparity.reference.stages.batch import BATCH, COUNTERS
from metricparity.reference.stages.count import (
    CLASS_SET_WITH_NEGATIVES,
    IGNORED_CLASS,
    OUTSIDE,
    REPORTED,
    Counts,
)
from metricparity.reference.stages.decide import DECIDE
from metricparity.reference.stages.divide import EPSILON, ZERO_DIVISION, ratio
from metricparity.reference.stages.reduce import (
    AVERAGE,
    NO_SUPPORT,
    NO_SUPPORT_WITH_NEGATIVES,
    POSITIVE_LABEL,
    averaged,
)

BETA = Convention(
    name="beta",
    stage=Stage.DIVIDE,
    summary="How many times as much recall matters as precision.",
    open_values=numbers("a number from 0 to 1e6", (1.0, 2.0, 0.5, 0.0), 0, 1e6),
    default=1.0,
    customary=True,
)


def _simplest_formula(formula: str, scope: Scope) -> str:
    settings = scope.settings
    zero_division, beta = settings["zero_division"], settings.get("beta", 1.0)
    if formula == "rates_or_undefined":
        return formula
    same = zero_division == 0 or (zero_division == 1 and beta > 0)
    return "counts" if same and scope.effective["truth"] != "amount" else formula


F_FORMULA = Convention(
    name="f_formula",
    stage=Stage.DIVIDE,
    summary="Whether the F-score comes from the counts, or from precision and recall. "
    "With an epsilon it always comes from precision and recall.",
    values={
        "counts": "From TP, FP and FN; undefined only for a class neither true nor predicted.",
        "rates": "From precision and recall, each with its own zero_division; 0 if both are 0.",
        "rates_or_undefined": "As `rates`, but precision and recall of 0 give zero_division.",
    },
    default="counts",
    applies=lambda scope: not scope.settings["epsilon"],
    applies_to="an epsilon of 0",
    simplest=_simplest_formula,
    bugs=frozenset({"rates_or_undefined"}),
)


def precision(n: Counts, definition: Definition) -> Array:
    """TP / (TP + FP)"""
    return ratio(n.tp, n.tp + n.fp + definition.get("epsilon", 0), definition["zero_division"])


def recall(n: Counts, definition: Definition) -> Array:
    """TP / (TP + FN)"""
    return ratio(n.tp, n.tp + n.fn + definition.get("epsilon", 0), definition["zero_division"])


def f1(n: Counts, definition: Definition) -> Array:
    """2 TP / (2 TP + FN + FP)"""
    return fbeta(n, definition)


def fbeta(n: Counts, definition: Definition) -> Array:
    """(1 + beta^2) TP / ((1 + beta^2) TP + beta^2 FN + FP)"""
    squared = definition.get("beta", 1.0) ** 2
    formula, epsilon = definition["f_formula"], definition["epsilon"]
    if formula == "counts" and not epsilon:
        hits = (1 + squared) * n.tp
        return ratio(hits, hits + squared * n.fn + n.fp, definition["zero_division"])
    p, r = precision(n, definition), recall(n, definition)
    score = ratio((1 + squared) * p * r, squared * p + r + epsilon, 0)
    if formula == "rates_or_undefined" and not epsilon:
        undefined = np.isclose(squared * p + r, 0) | np.isclose(2 * n.tp + n.fp + n.fn, 0)
        return np.where(undefined, float(definition["zero_division"]), score)
    return score


def miss_rate(n: Counts, definition: Definition) -> Array:
    """FN / (TP + FN)"""
    return ratio(n.fn, n.tp + n.fn, definition["zero_division"])


def specificity(n: Counts, definition: Definition) -> Array:
    """TN / (TN + FP)"""
    return ratio(n.tn, n.tn + n.fp, definition["zero_division"])


def npv(n: Counts, definition: Definition) -> Array:
    """TN / (TN + FN)"""
    return ratio(n.tn, n.tn + n.fn, definition["zero_division"])


def true_positives(n: Counts, definition: Definition) -> Array:
    """TP: the rows in which a class is true and predicted"""
    return n.tp


def false_positives(n: Counts, definition: Definition) -> Array:
    """FP: the rows in which a class is predicted but not true"""
    return n.fp


def true_negatives(n: Counts, definition: Definition) -> Array:
    """TN: the rows in which a class is neither true nor predicted"""
    return n.tn


def false_negatives(n: Counts, definition: Definition) -> Array:
    """FN: the rows in which a class is true but not predicted"""
    return n.fn


_OF_POSITIVES = (*REPORTED, OUTSIDE, ZERO_DIVISION, NO_SUPPORT)
_ALL_CLASSES = (CLASS_SET_WITH_NEGATIVES, IGNORED_CLASS, OUTSIDE)
_OF_NEGATIVES = (*_ALL_CLASSES, ZERO_DIVISION, NO_SUPPORT_WITH_NEGATIVES)


def rate_metric(
    rate: Callable[[Counts, Definition], Array],
    *own: Convention,
    averaging: tuple[Convention, ...] = _OF_POSITIVES,
) -> Metric:
    @wraps(rate)
    def function(inputs: Inputs, definition: Definition) -> Array:
        return averaged(lambda n: rate(n, definition), inputs, definition)

    return Metric(
        name=rate.__name__,
        takes=CLASSIFICATION,
        function=function,
        conventions=(*DECIDE, AVERAGE, POSITIVE_LABEL, *averaging, *own, *BATCH, COUNTERS),
    )


METRICS = (
    rate_metric(precision),
    rate_metric(recall),
    rate_metric(f1, EPSILON, F_FORMULA),
    rate_metric(fbeta, BETA, EPSILON, F_FORMULA),
    rate_metric(miss_rate),
    rate_metric(specificity, averaging=_OF_NEGATIVES),
    rate_metric(npv, averaging=_OF_NEGATIVES),
    *(
        rate_metric(count, averaging=(*_ALL_CLASSES, NO_SUPPORT_WITH_NEGATIVES))
        for count in (true_positives, false_positives, true_negatives, false_negatives)
    ),
)
