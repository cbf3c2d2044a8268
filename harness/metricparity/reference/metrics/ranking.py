"""Metrics of ranked lists: those of retrieval, and those of a multilabel classifier's scores."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from metricparity.model.conventions import Convention, Scope, Setting, Stage, numbers, whole_numbers
from metricparity.model.definition import Definition, Metric
from metricparity.model.inputs import Array, Inputs
from metricparity.model.rankings import RANKINGS
from metricparity.model.values import Computed
from metricparity.reference.stages.batch import BATCHES, COUNTERS, FEW_ADDITIONS
from metricparity.reference.stages.ordering import (
    GAIN,
    LOW_SCORES,
    PADDING,
    QUERIES,
    RELEVANT,
    RELEVANT_IN_PART,
    SCORE_DTYPE,
    TRANSFORM,
    Lists,
    tie_rules,
)
from metricparity.reference.stages.queries import (
    EMPTY_QUERY,
    NO_PAIR,
    OVER_QUERIES,
    OVER_QUERIES_OR_POOLED,
    QUERY_SUMS,
    QUERY_WEIGHTS,
    Fractions,
    over_queries,
)
from metricparity.reference.stages.transform import TRANSFORM_WHEN


def _width(scope: Scope) -> int:
    flattened = scope.effective.get("queries") == "flattened"
    return scope.inputs.y_pred.size if flattened else scope.inputs.columns


def _simplest_cut(k: Setting, scope: Scope) -> Setting:
    if k == "all" or k < _width(scope):
        return k
    divides = scope.settings.get("divisor") == "k"
    exact = k == _width(scope) and scope.effective.get("padding") != "dropped"
    return k if divides and not (exact and not scope.inputs.batched) else "all"


TOP_K = Convention(
    name="top_k",
    stage=Stage.DECIDE,
    summary="How many places of each ranking count.",
    values={"all": "Every place: k is the number of the query's items."},
    open_values=whole_numbers((1, 2, 3, 5), low=1),
    default="all",
    simplest=_simplest_cut,
    customary=True,
)
_TOP_TEN = replace(TOP_K, default=10)

_DIVISORS = {
    "k": "k, even if the query has fewer items.",
    "listed": "k, or the number of the query's items if that is less.",
    "relevant": "The number of the query's relevant items.",
    "reachable": "The number of its relevant items, or k if that is less.",
    "found": "The number of relevant items among the first k, so that missing one costs nothing.",
}


def _simplest_divisor(divisor: str, scope: Scope) -> str:
    effective = scope.effective
    if divisor in ("k", "listed"):
        full = effective.get("padding") != "dropped" and not scope.inputs.batched
        k = effective["top_k"]
        return "listed" if k == "all" or (full and k <= _width(scope)) else divisor
    missing = effective["top_k"] != "all" or effective["low_scores"] == "missed"
    return divisor if missing or effective["relevant"] == "amount" else "relevant"


def _divisors(*offered: str) -> Convention:
    return Convention(
        name="divisor",
        stage=Stage.DIVIDE,
        summary="What a query's sum over the first k places is divided by.",
        values={name: _DIVISORS[name] for name in offered},
        default=offered[0],
        simplest=_simplest_divisor,
    )


LOG_BASE = Convention(
    name="log_base",
    stage=Stage.SCALE,
    summary="The base of the logarithm that discounts a place.",
    open_values=numbers("a number of at least 1.01", (2.0, 10.0), low=1.01),
    default=2.0,
)

DISCOUNTS = Convention(
    name="discounts",
    stage=Stage.COUNT,
    summary="How the discount of a place is worked out.",
    values={
        "exact": "From its logarithm.",
        "float32_sums": "As the difference of two running sums in float32, which loses digits "
        "far down a list. The value has only bounds.",
    },
    default="exact",
    applies=lambda scope: _width(scope) > FEW_ADDITIONS,
    applies_to=f"lists of more than {FEW_ADDITIONS} items",
    marginal=True,
)


def _top(by_place: Array, definition: Definition) -> Array:
    return by_place if definition["top_k"] == "all" else by_place[:, : definition["top_k"]]


def _share(above: Array, lists: Lists, definition: Definition) -> Fractions:
    k = lists.lengths if definition["top_k"] == "all" else definition["top_k"]
    divisor = definition["divisor"]
    if divisor == "found":
        below = _top(lists.by_place, definition).sum(axis=1)
    elif divisor in ("k", "listed"):
        below = np.minimum(k, lists.lengths) if divisor == "listed" else np.full(len(above), k)
    else:
        below = np.minimum(k, lists.totals) if divisor == "reachable" else lists.totals
    return Fractions(above, below, lists.empty)


def _whole(values: Array, lists: Lists) -> Fractions:
    return Fractions(values, np.ones(len(values)), lists.empty)


def _found(inputs: Inputs, definition: Definition) -> Computed:
    def of(lists: Lists) -> Fractions:
        return _share(_top(lists.by_place, definition).sum(axis=1), lists, definition)

    return over_queries(of, inputs, definition)


def precision_at_k(inputs: Inputs, definition: Definition) -> Computed:
    """mean over queries of the relevant items among the first k / k"""
    return _found(inputs, definition)


def recall_at_k(inputs: Inputs, definition: Definition) -> Computed:
    """mean over queries of the relevant items among the first k / relevant items"""
    return _found(inputs, definition)


def hit_rate(inputs: Inputs, definition: Definition) -> Computed:
    """queries with a relevant item among the first k / queries"""

    def of(lists: Lists) -> Fractions:
        return _whole(_top(lists.by_place, definition).max(axis=1), lists)

    return over_queries(of, inputs, definition)


def reciprocal_rank(inputs: Inputs, definition: Definition) -> Computed:
    """mean over queries of 1 / the place of the first relevant item"""

    def of(lists: Lists) -> Fractions:
        top = _top(lists.by_place, definition)
        return _whole(top.any(axis=1) / (top.argmax(axis=1) + 1), lists)

    return over_queries(of, inputs, definition)


def _summed_precisions(hits: Array, lists: Lists) -> Array:
    """For each query, the sum of the precisions at the places of its hits."""
    places = np.flatnonzero(hits)
    counted_at = lists.last_of_group(places) if lists.ties == "shared" else places
    query, place = np.divmod(counted_at, hits.shape[1])
    precisions = hits.cumsum(axis=1).ravel()[counted_at] / (place + 1)
    return np.bincount(query, precisions, len(hits))


def mean_average_precision(inputs: Inputs, definition: Definition) -> Computed:
    """mean over queries of the sum of the precisions at its hits / relevant items"""

    def of(lists: Lists) -> Fractions:
        sums = _summed_precisions(_top(lists.by_place, definition), lists)
        return _share(sums, lists, definition)

    varies = definition["divisor"] == "found" and definition["ties"] == "unspecified"
    return over_queries(of, inputs, definition, varies)


def _discounts(places: int, base: float = 2.0) -> Array:
    return np.asarray(np.log(base) / np.log(np.arange(places) + 2))


def dcg(inputs: Inputs, definition: Definition) -> Computed:
    """mean over queries of the sum over places of gain / log2(place + 1)"""

    def of(lists: Lists) -> Fractions:
        gains = _top(lists.by_place, definition)
        return _whole(gains @ _discounts(gains.shape[1], definition["log_base"]), lists)

    return over_queries(of, inputs, definition)


def ndcg(inputs: Inputs, definition: Definition) -> Computed:
    """mean over queries of the DCG / the DCG of the best order"""

    def of(lists: Lists) -> Fractions:
        gains = _top(lists.by_place, definition)
        discounts = _discounts(gains.shape[1])
        ideal = _top(np.sort(lists.worth, axis=1)[:, ::-1], definition) @ discounts
        slack: Array | float = 0.0
        if definition["discounts"] == "float32_sums" and len(discounts) > FEW_ADDITIONS:
            slack = np.abs(gains) @ np.spacing(discounts.cumsum().astype(np.float32))
        return Fractions(gains @ discounts, ideal, lists.empty, slack)

    return over_queries(of, inputs, definition)


def label_ranking_average_precision(inputs: Inputs, definition: Definition) -> Computed:
    """mean over rows and their true labels of the true labels at or above it / its place"""

    def of(lists: Lists) -> Fractions:
        return Fractions(_summed_precisions(lists.by_place, lists), lists.totals, lists.empty)

    return over_queries(of, inputs, definition)


def ranking_loss(inputs: Inputs, definition: Definition) -> Computed:
    """mean over rows of the share of (true, false) pairs of labels that are in the wrong order"""

    def of(lists: Lists) -> Fractions:
        true, hits = lists.totals, lists.by_place
        # A true label has as many labels above it as its place from 0; some of them are true.
        wrong = hits @ np.arange(hits.shape[1], dtype=np.float64) - true * (true - 1) / 2
        pairs = true * (lists.lengths - true)
        return Fractions(wrong, pairs, pairs == 0)

    return over_queries(of, inputs, definition)


def coverage_error(inputs: Inputs, definition: Definition) -> Computed:
    """mean over rows of the place of the last true label"""

    def of(lists: Lists) -> Fractions:
        if lists.ties == "worst":  # This needs no sort.
            lowest = np.where(lists.worth, lists.scores, np.inf).min(axis=1, keepdims=True)
            return _whole((lists.scores >= lowest).sum(axis=1), lists)
        hits = lists.by_place
        return _whole(hits.shape[1] - hits[:, ::-1].argmax(axis=1), lists)

    return over_queries(of, inputs, definition)


def _metric(function: Callable[[Inputs, Definition], Computed], *own: Convention) -> Metric:
    conventions = (QUERIES, PADDING, SCORE_DTYPE, *own, QUERY_WEIGHTS, BATCHES)
    return Metric(
        name=function.__name__, takes=RANKINGS, function=function, conventions=conventions
    )


_FIRST, _FIRST_OR_AVERAGE, _AVERAGE = (
    tie_rules("first"),
    tie_rules("first", "average"),
    tie_rules("average"),
)
_COUNTED = (RELEVANT_IN_PART, LOW_SCORES, _FIRST_OR_AVERAGE, _TOP_TEN)
_PLACED = (RELEVANT, LOW_SCORES, _FIRST, TOP_K)
_OF_LABELS = (RELEVANT, TRANSFORM, TRANSFORM_WHEN, QUERY_SUMS)
_MEAN = (EMPTY_QUERY, OVER_QUERIES)
_MEAN_OR_POOLED = (EMPTY_QUERY, OVER_QUERIES_OR_POOLED, COUNTERS)

METRICS = (
    _metric(precision_at_k, *_COUNTED, _divisors("k", "listed"), *_MEAN_OR_POOLED),
    _metric(recall_at_k, *_COUNTED, _divisors("relevant", "reachable"), *_MEAN_OR_POOLED),
    _metric(hit_rate, RELEVANT, _FIRST, _TOP_TEN, *_MEAN),
    _metric(reciprocal_rank, *_PLACED, *_MEAN),
    _metric(mean_average_precision, *_PLACED, _divisors("relevant", "reachable", "found"), *_MEAN),
    _metric(dcg, GAIN, _AVERAGE, TOP_K, LOG_BASE, *_MEAN),
    _metric(ndcg, GAIN, _AVERAGE, TOP_K, DISCOUNTS, *_MEAN),
    _metric(
        label_ranking_average_precision,
        *_OF_LABELS,
        tie_rules("shared"),
        replace(EMPTY_QUERY, default="one"),
        OVER_QUERIES,
    ),
    _metric(ranking_loss, *_OF_LABELS, tie_rules("worst", "average"), NO_PAIR, OVER_QUERIES),
    _metric(coverage_error, *_OF_LABELS, tie_rules("worst"), *_MEAN),
)
