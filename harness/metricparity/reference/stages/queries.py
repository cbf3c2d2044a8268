"""Queries: how the values of single queries make one."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from metricparity.model.conventions import Convention, Scope, Stage
from metricparity.model.definition import Definition
from metricparity.model.inputs import Array, Inputs
from metricparity.model.rankings import rankings_of
from metricparity.model.values import Bounds
from metricparity.reference.stages.batch import FEW_ADDITIONS, WEIGHTS
from metricparity.reference.stages.columns import ROW_SUMS, float32_drift
from metricparity.reference.stages.divide import ratio
from metricparity.reference.stages.ordering import Lists, lists_of

EMPTY_QUERY = Convention(
    name="empty_query",
    stage=Stage.DIVIDE,
    summary="The value of a query that has no relevant item.",
    values={
        "zero": "It counts as 0.",
        "one": "It counts as 1.",
        "skipped": "It is left out. If no query is left, the result is 0.",
    },
    default="zero",
    applies=lambda scope: not rankings_of(scope.inputs).answered,
    applies_to="queries that may have no relevant item",
)

NO_PAIR = replace(
    EMPTY_QUERY,
    summary="The value of a query whose items are all relevant, or none.",
    values={
        **EMPTY_QUERY.values,
        "batch_as_one": "It counts as 0, but a batch of only such queries counts as a single one.",
    },
    bugs=frozenset({"batch_as_one"}),
    by_batch=frozenset({"batch_as_one"}),
)


def _simplest_summary(summary: str, scope: Scope) -> str:
    effective = scope.effective
    if effective.get("queries", "flattened") == "flattened":
        return "mean"
    divisor = effective.get("divisor")
    alike = divisor == "k" or (divisor == "listed" and effective.get("padding") != "dropped")
    return "mean" if summary == "pooled" and alike else summary


OVER_QUERIES = Convention(
    name="over_queries",
    stage=Stage.REDUCE,
    summary="How the queries' values make one.",
    values={
        "mean": "Their mean.",
        "median": "Their median; of two middle values, the lower.",
        "min": "The lowest.",
        "max": "The highest.",
    },
    default="mean",
    simplest=_simplest_summary,
)

OVER_QUERIES_OR_POOLED = replace(
    OVER_QUERIES,
    values={
        **OVER_QUERIES.values,
        "pooled": "All queries' hits over all their divisors, so that a query with more relevant "
        "items weighs more.",
    },
)


QUERY_WEIGHTS = replace(
    WEIGHTS,
    simplest=lambda use, scope: use if scope.effective.get("queries") == "rows" else "ignored",
)

QUERY_SUMS = replace(
    ROW_SUMS,
    summary="How the queries' values are added up.",
    applies=lambda scope: scope.inputs.rows > FEW_ADDITIONS,
    applies_to=f"more than {FEW_ADDITIONS} queries",
)


@dataclass(frozen=True)
class Fractions:
    """Each query's value, as a fraction."""

    above: Array
    below: Array
    empty: Array
    """The queries whose value `empty_query` gives."""
    slack: Array | float = 0.0
    """How far rounding may have moved `above`."""


def over_queries(
    of_lists: Callable[[Lists], Fractions],
    inputs: Inputs,
    definition: Definition,
    divisor_varies: bool = False,
) -> float | Bounds:
    """`divisor_varies` says that the order of ties can move a divisor, and so either way."""
    ways = [
        _joined(list(map(of_lists, lists.in_blocks()))) for lists in lists_of(inputs, definition)
    ]
    one, other = ways[0], ways[-1]
    weights = _weights(one.empty, inputs, definition)
    fill = float(definition["empty_query"] == "one")
    sides = (-1, 1) if any(np.count_nonzero(way.slack) for way in ways) else (0,)
    ends = [(way.above + way.slack * side, way.below) for way in ways for side in sides]
    if divisor_varies:
        fewest = np.maximum(one.below, 1)
        ends = [(one.above, other.below), (np.minimum(other.above, fewest), fewest)]
    if not np.count_nonzero(weights):
        return 0.0
    if definition["over_queries"] == "pooled":
        hits = np.array([np.where(one.empty, fill * below, above) for above, below in ends])
        pooled = ratio(hits @ weights, one.below @ weights, fill)
        low, high = float(pooled.min()), float(pooled.max())
    else:
        values = [np.where(one.empty, fill, ratio(above, below, 0)) for above, below in ends]
        extremes = [np.min(values, axis=0), np.max(values, axis=0)] if len(ends) > 1 else values
        summaries = [_summary(end, weights, definition["over_queries"]) for end in extremes]
        low, high = summaries[0], summaries[-1]
    if definition.get("row_sums") == "float32" and inputs.rows > FEW_ADDITIONS:
        low, high = low * (1 - float32_drift(inputs.rows)), high * (1 + float32_drift(inputs.rows))
    return low if low == high else Bounds(low, high)


def _joined(parts: list[Fractions]) -> Fractions:
    if len(parts) == 1:
        return parts[0]
    fields = (np.broadcast_arrays(p.above, p.below, p.empty, p.slack) for p in parts)
    return Fractions(*map(np.concatenate, zip(*fields, strict=True)))


def _weights(empty: Array, inputs: Inputs, definition: Definition) -> Array:
    if len(empty) == 1:
        return np.asarray(np.where(empty & (definition["empty_query"] == "skipped"), 0.0, 1.0))
    if definition["empty_query"] == "skipped":
        return np.where(empty, 0.0, inputs.weights)
    weights = inputs.weights.astype(np.float64)
    if definition["empty_query"] == "batch_as_one":
        for rows in inputs.slices():
            if empty[rows].all():
                weights[rows] /= len(weights[rows])
    return weights


def _summary(values: Array, weights: Array, summary: str) -> float:
    counted = weights > 0
    values, weights = values[counted], weights[counted]
    if summary == "mean":
        return float((values * weights).sum() / weights.sum())
    if summary != "median":
        return float(values.min() if summary == "min" else values.max())
    order = values.argsort()
    reached = weights[order].cumsum()
    return float(values[order[reached.searchsorted(reached[-1] / 2)]])
