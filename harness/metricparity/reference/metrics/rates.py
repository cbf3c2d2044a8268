"""Metrics that divide one class's counts, and then average over the classes."""

from collections.abc import Callable
from functools import wraps

import numpy as np

from metricparity.model.conventions import Convention, Scope, Stage, numbers
from metricparity.model.definition import Definition, Metric
from metricparity.model.inputs import Array, Inputs
from metricparity.reference.kinds import CLASSIFICATION
from metricparity.reference.stages.batch import BATCH
from metricparity.reference.stages.count import REPORTED, Counts
from metricparity.reference.stages.decide import DECIDE
from metricparity.reference.stages.divide import EPSILON, ZERO_DIVISION, ratio
from metricparity.reference.stages.reduce import AVERAGE, NO_SUPPORT, POSITIVE_LABEL, averaged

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


def rate_metric(rate: Callable[[Counts, Definition], Array], *own: Convention) -> Metric:
    @wraps(rate)
    def function(inputs: Inputs, definition: Definition) -> Array:
        return averaged(lambda n: rate(n, definition), inputs, definition)

    averaging = (AVERAGE, POSITIVE_LABEL, *REPORTED, ZERO_DIVISION, NO_SUPPORT)
    return Metric(
        name=rate.__name__,
        takes=CLASSIFICATION,
        function=function,
        conventions=(*DECIDE, *averaging, *own, *BATCH),
    )


METRICS = (
    rate_metric(precision),
    rate_metric(recall),
    rate_metric(f1, EPSILON, F_FORMULA),
    rate_metric(fbeta, BETA, EPSILON, F_FORMULA),
)
