"""Metrics that set the agreement of truth and prediction against chance."""

from dataclasses import replace

import numpy as np

from metricparity.model.conventions import Convention, Scope, Setting, Stage
from metricparity.model.definition import Definition, Metric
from metricparity.model.inputs import Array, Inputs, is_whole
from metricparity.model.values import Bounds
from metricparity.reference.kinds import CLASSIFICATION
from metricparity.reference.metrics.accuracy import UNIT_BY_TASK, counts_cells
from metricparity.reference.metrics.confusion import reported_pairs, tabulate
from metricparity.reference.stages.batch import BATCH
from metricparity.reference.stages.condense import positions
from metricparity.reference.stages.count import (
    CLASS_SET,
    IGNORED_CLASS,
    OUTSIDE,
    Counts,
    count_by_class,
    reported_classes,
)
from metricparity.reference.stages.decide import (
    DECIDE,
    Pairs,
    as_cells,
    decide,
)
from metricparity.reference.stages.divide import ZERO_DIVISION, ratio
from metricparity.reference.stages.reduce import PER_CLASS, mean_of_defined, over_columns

_SUMMING = 4
"""The roundings that squaring passes on from two sums of counts, if those are not exact."""


def _simplest_class_set(class_set: Setting, scope: Scope) -> Setting:
    """Unseen classes count for nothing, unless they are a 0/0 of 0 or 1, or lie between others."""
    settings = scope.settings
    if "chance" in settings:
        unseen_count = settings["zero_division"] != "nan"
    else:
        unseen_count = settings.get("disagreement", "equal") != "equal"
    like = {**scope.effective, "average": "macro" if unseen_count else "micro"}
    return CLASS_SET.simplest(class_set, replace(scope, effective=like))


_CLASS_SET = replace(
    CLASS_SET,
    applies=lambda scope: scope.effective.get("per_class", "pooled") == "pooled",
    applies_to="classes that are counted together",
    simplest=_simplest_class_set,
)

_ABSENT_RECALL = replace(
    ZERO_DIVISION,
    summary="The recall of a class that is never true.",
    values={**ZERO_DIVISION.values, "spreads": "It is NaN, and so is the average."},
    default="nan",
)

CHANCE = Convention(
    name="chance",
    stage=Stage.SCALE,
    summary="What guessing scores.",
    values={
        "kept": "1 / classes.",
        "subtracted": "0: the value is rescaled. With two classes that is Youden's J.",
    },
    default="kept",
)

CONSTANT_SIDE = Convention(
    name="constant_side",
    stage=Stage.DIVIDE,
    summary="The correlation when the truth or the prediction is always the same class.",
    values={
        "zero": "It is 0.",
        "nan": "It is NaN.",
        "extremes": "1 if every row is right, -1 if every row is wrong, else 0.",
        "epsilon_limit": "As `extremes`, but in place of 0 it is (right - wrong) / "
        "sqrt(right * wrong * rows), which nears 1 as the rare class gets rarer.",
    },
    default="zero",
    bugs=frozenset({"epsilon_limit"}),
    marginal=True,
)


def _rounding(dtype: str) -> float:
    return float(np.finfo(dtype).eps) / 2


def _loses_digits(inputs: Inputs, dtype: str) -> bool:
    cells = max(inputs.y_true.size, inputs.y_pred.size)
    return inputs.weighted or cells**2 * _rounding(dtype) > 1


COVARIANCES = Convention(
    name="covariances",
    stage=Stage.DIVIDE,
    summary="How the covariances in the correlation are formed.",
    values={
        "products": "From products of counts, which loses nothing.",
        "float64": "As differences of squared totals, which cancel if one class has nearly all "
        "the weight. The value is then known only within bounds.",
        "float32": "As `float64`, in float32, where 4,097 rows can be too many.",
    },
    default="products",
    simplest=lambda value, scope: (
        value if value != "products" and _loses_digits(scope.inputs, value) else "products"
    ),
    marginal=True,
)

DISAGREEMENT = Convention(
    name="disagreement",
    stage=Stage.COUNT,
    summary="What it costs to predict one class for another.",
    values={
        "equal": "Always the same.",
        "linear": "The distance between their places among the classes.",
        "quadratic": "The square of that distance.",
    },
    default="equal",
    customary=True,
)

_NO_DISAGREEMENT = replace(
    ZERO_DIVISION,
    summary="The value when chance alone leaves no disagreement, as with a single class.",
    values={**ZERO_DIVISION.values, "nan": "It is NaN."},
    default="nan",
    marginal=True,
)


def balanced_accuracy(inputs: Inputs, definition: Definition) -> Array:
    """the mean over the classes of TP / (TP + FN)"""
    decided = decide(inputs, definition)
    by_cell = counts_cells(inputs, definition)
    if by_cell or isinstance(decided, Pairs):
        pairs = reported_pairs(decided, inputs, definition, by_cell)
        n = count_by_class(pairs, pairs.classes)
    else:
        n = count_by_class(decided, reported_classes(decided, inputs, definition))
    spreads = definition["zero_division"] == "spreads"
    recalls = ratio(n.tp, n.support, "nan" if spreads else definition["zero_division"])
    mean = np.asarray(recalls.mean()) if spreads else mean_of_defined(recalls)
    if definition["chance"] == "kept":
        return mean
    chance = 1 / np.float64(np.count_nonzero(~np.isnan(recalls)))
    return np.asarray((mean - chance) / (1 - chance))


def _pairs(inputs: Inputs, definition: Definition) -> Pairs:
    decided = decide(inputs, definition)
    return reported_pairs(decided, inputs, definition, counts_cells(inputs, definition))


def cohen_kappa(inputs: Inputs, definition: Definition) -> Array:
    """1 - observed disagreement / disagreement expected from both sides' class shares"""
    pairs = _pairs(inputs, definition)
    matrix = tabulate(pairs, pairs.classes).astype(np.float64)
    places = np.arange(len(matrix))
    distance = np.abs(places[:, None] - places)
    power = {"linear": 1, "quadratic": 2}.get(definition["disagreement"])
    cost = distance**power if power else distance > 0
    expected = matrix.sum(axis=1) @ cost @ matrix.sum(axis=0)
    observed = (cost * matrix).sum() * matrix.sum()
    return ratio(expected - observed, expected, definition["zero_division"])


def mcc(inputs: Inputs, definition: Definition) -> Array | Bounds:
    """sum(TP TN - FP FN) / sqrt(sum((TP + FN)(TN + FP)) sum((TP + FP)(TN + FN))), over classes"""
    per_class = definition["per_class"] if counts_cells(inputs, definition) else "pooled"
    if per_class == "pooled":
        n = _count_within_classes(_pairs(inputs, definition))
    else:
        cells = as_cells(decide(inputs, definition))
        own = count_by_class(cells, cells.classes)
        # Each column is a task of two classes, whose counts mirror each other.
        sides = ((own.tp, own.tn), (own.fp, own.fn), (own.fn, own.fp), (own.tn, own.tp))
        n = Counts(*map(np.stack, sides))
    ends = _correlation(n, inputs, definition)
    if per_class != "pooled":
        ends = [over_columns(end, own.support, per_class) for end in ends]
    return ends[0] if len(ends) == 1 else Bounds(*ends)


def _count_within_classes(pairs: Pairs) -> Counts:
    size = len(pairs.classes)
    truth, predicted = (positions(side, pairs.classes) for side in (pairs.truth, pairs.predicted))
    weight = pairs.weight
    if size in (truth.max(), predicted.max()):
        weight = ((truth < size) & (predicted < size)) * (1.0 if weight is None else weight)
    places = tuple(range(size))
    return count_by_class(Pairs(truth, predicted, places, weight), places)


def _correlation(n: Counts, inputs: Inputs, definition: Definition) -> list[Array]:
    """The value, or its two bounds. The classes lie along the first axis."""
    tp, fp, fn, tn = (count.astype(np.float64) for count in (n.tp, n.fp, n.fn, n.tn))
    covariance = (tp * tn - fp * fn).sum(axis=0)
    of_truth = ((tp + fn) * (tn + fp)).sum(axis=0)
    of_prediction = ((tp + fp) * (tn + fn)).sum(axis=0)
    right, wrong = tp.sum(axis=0), fn.sum(axis=0)
    constant = (of_truth == 0) | (of_prediction == 0)
    fallback = _on_constant_side(right, wrong, definition["constant_side"])

    def value(top: Array, error: Array | float) -> Array:
        spread = np.sqrt(of_truth + error) * np.sqrt(of_prediction + error)
        return np.where(constant, fallback, top / spread)

    error = _cancellation(n, inputs, definition["covariances"])
    if not error.any():
        return [value(covariance, 0.0)]
    corners = [value(covariance + a * error, b * error) for a in (-1, 1) for b in (-1, 1)]
    lost = ~constant & (np.minimum(of_truth, of_prediction) <= error)
    low, high = np.min(corners, axis=0), np.max(corners, axis=0)
    return [np.where(lost, -np.inf, low), np.where(lost, np.inf, high)]


def _cancellation(n: Counts, inputs: Inputs, dtype: str) -> Array:
    """How far total^2 - sum(class total^2) can be off: each product and addition rounds once."""
    true, predicted = 1.0 * n.support, 1.0 * (n.tp + n.fp)
    total = true.sum(axis=0)
    if dtype == "products":
        return np.zeros(total.shape)
    rounding = _rounding(dtype)
    whole = inputs.sample_weight is None or is_whole(inputs.sample_weight)
    squares = np.maximum((true**2).sum(axis=0), (predicted**2).sum(axis=0))
    terms = np.count_nonzero(true + predicted, axis=0)
    summing = np.where(whole & (total * rounding <= 1), 0, _SUMMING)
    error = rounding * ((1 + summing) * total**2 + terms * squares)
    return np.asarray(np.where(whole & (total**2 * rounding <= 1), 0.0, error))


def _on_constant_side(right: Array, wrong: Array, convention: str) -> Array | float:
    if convention in ("zero", "nan"):
        return 0.0 if convention == "zero" else np.nan
    limit = (right - wrong) / np.sqrt(right * wrong * (right + wrong))
    between = limit if convention == "epsilon_limit" else 0.0
    return np.asarray(np.where(right * wrong == 0, np.sign(right - wrong), between))


METRICS = (
    Metric(
        name="balanced_accuracy",
        takes=CLASSIFICATION,
        function=balanced_accuracy,
        conventions=(
            *(*DECIDE, UNIT_BY_TASK, _CLASS_SET, IGNORED_CLASS, OUTSIDE),
            *(_ABSENT_RECALL, CHANCE, *BATCH),
        ),
    ),
    Metric(
        name="mcc",
        takes=CLASSIFICATION,
        function=mcc,
        conventions=(
            *(*DECIDE, UNIT_BY_TASK, PER_CLASS, _CLASS_SET, OUTSIDE),
            *(CONSTANT_SIDE, COVARIANCES, *BATCH),
        ),
    ),
    Metric(
        name="cohen_kappa",
        takes=CLASSIFICATION,
        function=cohen_kappa,
        conventions=(
            *(*DECIDE, UNIT_BY_TASK, DISAGREEMENT, _CLASS_SET, OUTSIDE),
            *(_NO_DISAGREEMENT, *BATCH),
        ),
    ),
)
