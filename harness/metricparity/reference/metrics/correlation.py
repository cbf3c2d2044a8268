"""Regression metrics of how closely the predictions move with the truth."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from metricparity.model.conventions import Convention, Stage
from metricparity.model.definition import Definition, Metric
from metricparity.model.inputs import Array, Inputs
from metricparity.model.values import Computed, enclosed
from metricparity.reference.metrics.residuals import DENOMINATOR_FLOOR
from metricparity.reference.stages.batch import BATCH
from metricparity.reference.stages.columns import (
    INPUT_DTYPE,
    REGRESSION,
    ROW_SUMS,
    Columns,
    as_columns,
)
from metricparity.reference.stages.divide import EPSILON
from metricparity.reference.stages.outputs import MULTIOUTPUT, over_outputs
from metricparity.reference.stages.picking import at_columns
from metricparity.reference.stages.rounding import (
    ROUNDING,
    VARIANCE,
    Spread,
    extremes,
    roundoff,
    spread,
)

ROWS_TO_OVERFLOW_RANKS = 65_536
"""The fewest ranks whose sum passes 2**31."""
ROWS_TO_DWARF_VARIANCE = 2_897
"""The fewest rows whose variance can be so far below their largest squared deviation."""
_DWARFED = 2.0**-11.5

ALONG = Convention(
    name="along",
    stage=Stage.COUNT,
    summary="Which numbers form the two vectors that are compared.",
    values={
        "column": "All rows of one output.",
        "row": "The outputs of one row, even if there is only one.",
    },
    default="column",
)

OVER_ROWS = Convention(
    name="over_rows",
    stage=Stage.REDUCE,
    summary="How the values of the rows make one.",
    values={
        "mean": "Their weighted mean.",
        "sum": "Their weighted sum, which grows with the number of rows.",
        "none": "A list with the value of each row.",
    },
    default="mean",
    applies=lambda scope: scope.effective["along"] == "row",
    applies_to="along=row",
)

OVER_COLUMNS = replace(
    MULTIOUTPUT,
    applies=lambda scope: scope.effective["along"] == "column",
    applies_to="along=column",
)

VARIANCE_DIVISOR = Convention(
    name="variance_divisor",
    stage=Stage.DIVIDE,
    summary="What the sums of squares and of products are divided by.",
    values={"n": "The number of values, as Lin defined it.", "n-1": "One less than that."},
    default="n",
)

NO_VARIANCE = Convention(
    name="no_variance",
    stage=Stage.DIVIDE,
    summary="The concordance where y_true or y_pred does not vary.",
    values={"divided": "What the division gives: 0, or NaN for 0/0.", "nan": "NaN."},
    default="divided",
    marginal=True,
)

OUTLIERS = Convention(
    name="outliers",
    stage=Stage.DIVIDE,
    summary="What one value far from all others does.",
    values={
        "counted": "It counts like any other.",
        "nan": "A value more than 53.8 standard deviations from the mean makes the result NaN.",
    },
    default="counted",
    applies=lambda scope: max(scope.inputs.y_true.shape) >= ROWS_TO_DWARF_VARIANCE,
    applies_to=f"vectors of at least {ROWS_TO_DWARF_VARIANCE:,} values",
    bugs=frozenset({"nan"}),
    marginal=True,
)

RANK_SUMS = Convention(
    name="rank_sums",
    stage=Stage.TRANSFORM,
    summary="How the ranks of tied values are added up for their mean.",
    values={"exact": "Without a limit.", "int32": "In 32 bits, so a large sum wraps around."},
    default="exact",
    applies=lambda scope: max(scope.inputs.y_true.shape) >= ROWS_TO_OVERFLOW_RANKS,
    applies_to=f"vectors of at least {ROWS_TO_OVERFLOW_RANKS:,} values",
    bugs=frozenset({"int32"}),
    marginal=True,
)


def _vectors(inputs: Inputs, definition: Definition) -> Columns:
    columns = as_columns(inputs, definition)
    return columns.transposed() if definition["along"] == "row" else columns


def _reduced(inputs: Inputs, definition: Definition, values: Array) -> Array:
    if definition["along"] == "column":
        return over_outputs(values, definition["multioutput"])
    if definition["over_rows"] == "none":
        return values
    total = (values * inputs.weights).sum()
    return np.asarray(total if definition["over_rows"] == "sum" else total / inputs.weights.sum())


def _moments(vectors: Columns, definition: Definition) -> tuple[Spread, Spread, Array]:
    """The spread of the truth, that of the predictions, and their covariance."""
    true = spread(vectors, lambda t, p: t, definition)
    predicted = spread(vectors, lambda t, p: p, definition)
    covariance = vectors.mean(lambda t, p: true.deviations(t) * predicted.deviations(p))
    rows = len(vectors.truth)
    if definition.get("outliers") == "nan" and rows >= ROWS_TO_DWARF_VARIANCE:
        for side, values in ((true, vectors.truth), (predicted, vectors.predicted)):
            farthest = np.square(side.deviations(values)).max(axis=0)
            covariance[side.variance * rows / (rows - 1) < _DWARFED * farthest] = np.nan
    return true, predicted, covariance


def _covariance_error(true: Spread, predicted: Spread) -> Array:
    """By Cauchy-Schwarz, from how far rounding can move the deviations of each side."""
    size_t, size_p = np.sqrt(true.variance), np.sqrt(predicted.variance)
    # What can lower a variance moves single deviations. The rest shifts them all alike.
    blur_t, blur_p = size_t - np.sqrt(np.abs(true.low)), size_p - np.sqrt(np.abs(predicted.low))
    shifts = np.sqrt(true.above - true.below) * np.sqrt(predicted.above - predicted.below)
    return np.asarray(np.abs(blur_t) * size_p + np.abs(blur_p) * size_t + shifts)


def _over_corners(
    inputs: Inputs,
    definition: Definition,
    formula: Callable[..., Array],
    *terms: tuple[Array, Array, Array],
) -> Computed:
    """The formula, or its bounds. Each term is its exact, its lowest and its highest value."""
    finish = partial(_reduced, inputs, definition)
    if not roundoff(definition):
        return finish(formula(*(term[0] for term in terms)))
    corners = [[term[0] for term in terms], *product(*(term[1:] for term in terms))]
    return enclosed(finish, *extremes(np.array([formula(*corner) for corner in corners])))


def _around(value: Array, error: Array) -> tuple[Array, Array, Array]:
    return value, value - error, value + error


def _variances(*sides: Spread) -> list[tuple[Array, Array, Array]]:
    return [(side.variance, side.low, side.high) for side in sides]


def _correlation(covariance: Array, true: Array, predicted: Array, epsilon: float = 0.0) -> Array:
    # A side that does not vary, be it through rounding, has no covariance either.
    covariance = np.where((true == 0) | (predicted == 0), 0 * covariance, covariance)
    return np.asarray(np.clip(covariance / (np.sqrt(true) * np.sqrt(predicted) + epsilon), -1, 1))


def pearson(inputs: Inputs, definition: Definition) -> Computed:
    """covariance / (standard deviation of y_true * standard deviation of y_pred)"""
    true, predicted, covariance = _moments(_vectors(inputs, definition), definition)
    covariances = _around(covariance, _covariance_error(true, predicted))
    return _over_corners(
        inputs, definition, _correlation, covariances, *_variances(true, predicted)
    )


def concordance(inputs: Inputs, definition: Definition) -> Computed:
    """2 covariance / (variance of y_true + variance of y_pred + (difference of their means)^2)"""
    vectors = _vectors(inputs, definition)
    true, predicted, covariance = _moments(vectors, definition)
    count = np.float64(vectors.total_weight)
    factor = count / max(count - 1, 0) if definition["variance_divisor"] == "n-1" else 1

    def formula(covariance: Array, of_true: Array, of_predicted: Array, bias: Array) -> Array:
        whole = factor * (of_true + of_predicted) + bias**2 + definition["epsilon"]
        constant = (definition["no_variance"] == "nan") & ((of_true == 0) | (of_predicted == 0))
        return np.asarray(np.where(constant, np.nan, 2 * factor * covariance / whole))

    bias = np.abs(true.origin - predicted.origin + (true.offset - predicted.offset))
    doubt = true.mean_error + predicted.mean_error
    # Keras takes the truth's deviations from the mean of the predictions.
    error = _covariance_error(true, predicted) + (bias + doubt) * predicted.mean_error
    return _over_corners(
        inputs,
        definition,
        formula,
        _around(covariance, error),
        *_variances(true, predicted),
        (bias, np.maximum(bias - doubt, 0), bias + doubt),
    )


def spearman(inputs: Inputs, definition: Definition) -> Computed:
    """Pearson correlation of the ranks, where tied values share the mean of theirs"""
    vectors = _vectors(inputs, definition)
    wraps = definition["rank_sums"] == "int32" and len(vectors.truth) >= ROWS_TO_OVERFLOW_RANKS
    ranks = replace(
        vectors,
        truth=_ranks(vectors.truth, vectors.weight, wraps),
        predicted=_ranks(vectors.predicted, vectors.weight, wraps),
    )
    true, predicted, covariance = _moments(ranks, definition)
    values = _correlation(covariance, true.variance, predicted.variance, definition["epsilon"])
    return _reduced(inputs, definition, values)


def _ranks(values: Array, weight: Array | None, wraps: bool) -> Array:
    """The mean rank of each value in its column. A row takes as many places as it weighs."""
    vectors = np.ascontiguousarray(values.T)
    order = vectors.argsort(axis=1)
    ordered = at_columns(vectors, order)
    starts = np.ones(vectors.shape, bool)
    starts[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    firsts = np.flatnonzero(starts)
    places = np.ones(vectors.shape) if weight is None else weight[order]
    taken = np.add.reduceat(places.ravel(), firsts)
    lengths = np.diff(firsts, append=starts.size)
    shared = places.cumsum(axis=1).ravel()[firsts + lengths - 1] - (taken - 1) / 2
    if wraps:
        shared = ((shared * taken + 2**31) % 2**32 - 2**31) / taken
    ranks = np.empty(vectors.shape)
    np.put_along_axis(ranks, order, np.repeat(shared, lengths).reshape(vectors.shape), axis=1)
    return ranks.T


def cosine_similarity(inputs: Inputs, definition: Definition) -> Computed:
    """dot product of y_true and y_pred / (length of y_true * length of y_pred)

    MindSpore's CosineSimilarity and scikit-learn's cosine_similarity are another metric: a matrix
    that compares every row with every other row.
    """
    vectors = _vectors(inputs, definition)
    count, floor = vectors.total_weight, definition["denominator_floor"]
    squares = vectors.mean(lambda t, p: t * t), vectors.mean(lambda t, p: p * p)
    lengths = [np.sqrt(count * mean) for mean in squares]
    true, predicted = (np.maximum(length, floor) for length in lengths)
    cosines, error = count * vectors.mean(np.multiply) / true / predicted, 2 * vectors.drift
    finish = partial(_reduced, inputs, definition)
    return enclosed(finish, cosines - error, cosines + error) if error else finish(cosines)


def _metric(
    function: Callable[[Inputs, Definition], Computed], along: Convention, *own: Convention
) -> Metric:
    return Metric(
        name=function.__name__,
        takes=REGRESSION,
        function=function,
        conventions=(along, OVER_COLUMNS, OVER_ROWS, *own, INPUT_DTYPE, *BATCH),
        rounds_scores=True,
    )


_TO_DENOMINATOR = replace(EPSILON, summary="A small number added to the denominator.")

METRICS = (
    _metric(pearson, ALONG, OUTLIERS, ROUNDING, VARIANCE, ROW_SUMS),
    _metric(spearman, ALONG, RANK_SUMS, _TO_DENOMINATOR),
    _metric(
        concordance,
        ALONG,
        VARIANCE_DIVISOR,
        NO_VARIANCE,
        _TO_DENOMINATOR,
        OUTLIERS,
        ROUNDING,
        VARIANCE,
        ROW_SUMS,
    ),
    _metric(
        cosine_similarity,
        replace(
            ALONG,
            default=lambda inputs, stated: "row" if inputs.columns > 1 else "column",
            default_rule="row where there are several outputs, else column",
        ),
        replace(
            DENOMINATOR_FLOOR,
            summary="The least that each vector's length can be. At 0, a zero vector gives NaN.",
            default=0.0,
        ),
        ROW_SUMS,
    ),
)
