"""How well two clusterings agree: by pairs of rows, and by shared information."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from metricparity.model.clusters import CLUSTERS
from metricparity.model.conventions import Convention, Stage, numbers
from metricparity.model.definition import Definition, Metric
from metricparity.model.inputs import Inputs
from metricparity.model.values import Bounds, Computed
from metricparity.reference.stages.batch import BATCH
from metricparity.reference.stages.contingency import Contingency

_FEW_ROWS = 200
"""Up to this many, float64 logarithms lose nothing that shows, unless chance is subtracted."""

PAIR_PRODUCTS = Convention(
    name="pair_products",
    stage=Stage.COUNT,
    summary="How the counts of pairs are multiplied.",
    values={
        "exact": "Without a limit.",
        "int64": "In 64 bits, which wrap around from some tens of thousands of rows on.",
    },
    default="exact",
    bugs=frozenset({"int64"}),
)

LOGARITHMS = Convention(
    name="logarithms",
    stage=Stage.COUNT,
    summary="The precision of the logarithms of counts, whose differences can cancel.",
    values={
        "accurate": "Next to no digits are lost.",
        "float64": "Each is rounded to float64, so the value is known only within bounds.",
        "float32": "Each is rounded to float32, likewise.",
    },
    default="accurate",
    marginal=True,
)
_PLAIN_LOGARITHMS = replace(
    LOGARITHMS,
    simplest=lambda dtype, scope: (
        "accurate" if dtype == "float64" and scope.inputs.rows <= _FEW_ROWS else dtype
    ),
)

_MEANS: dict[str, Callable[[float, float], float]] = {
    "arithmetic": lambda a, b: (a + b) / 2,
    "geometric": lambda a, b: math.sqrt(a * b),
    "min": min,
    "max": max,
}

NORMALISER = Convention(
    name="normaliser",
    stage=Stage.DIVIDE,
    summary="What is made of the two clusterings' entropies, to divide by.",
    values={
        "arithmetic": "Their mean.",
        "geometric": "The root of their product.",
        "min": "The lesser.",
        "max": "The greater.",
    },
    default="arithmetic",
    customary=True,
)

ONE_CLUSTER = Convention(
    name="one_cluster",
    stage=Stage.DIVIDE,
    summary="The value where both sides put all rows in one cluster, which is 0/0.",
    values={1: "They agree, so it is 1.", 0: "They share no information, so it is 0."},
    default=1,
    marginal=True,
)

NO_INFORMATION = Convention(
    name="no_information",
    stage=Stage.DIVIDE,
    summary="The value where homogeneity and completeness are both 0.",
    values={
        "zero": "It is 0.",
        "zero_or_one": "It is 1 if their rounded values cancel, and otherwise next to 0.",
    },
    default="zero",
    bugs=frozenset({"zero_or_one"}),
)

BETA = Convention(
    name="beta",
    stage=Stage.DIVIDE,
    summary="How many times as much completeness counts as homogeneity.",
    open_values=numbers("a number from 0.000001 to 1,000,000", (1.0, 2.0, 0.5), 1e-6, 1e6),
    default=1.0,
)


def rand_index(inputs: Inputs, definition: Definition) -> Computed:
    """pairs of rows that both clusterings join, or both part / pairs of rows"""
    pairs = Contingency.of(inputs).pairs
    return (pairs[0] + pairs[3]) / sum(pairs) if sum(pairs) else 1.0


def adjusted_rand_index(inputs: Inputs, definition: Definition) -> Computed:
    """(Rand index - its mean by chance) / (1 - its mean by chance)"""
    tp, fn, fp, tn = Contingency.of(inputs).pairs
    if fn == fp == 0:
        return 1.0
    above, below = tp * tn - fn * fp, (tp + fn) * (fn + tn) + (tp + fp) * (fp + tn)
    if definition["pair_products"] == "int64":
        above, below = ((number + 2**63) % 2**64 - 2**63 for number in (above, below))
    return float(np.float64(2 * above) / float(below))


def fowlkes_mallows(inputs: Inputs, definition: Definition) -> Computed:
    """pairs that both clusterings join / sqrt(pairs that one joins * pairs that the other joins)"""
    tp, fn, fp, _ = Contingency.of(inputs).pairs
    return tp / math.sqrt((tp + fn) * (tp + fp)) if tp else 0.0


def _unit(definition: Definition) -> float:
    dtype = definition["logarithms"]
    return 0.0 if dtype == "accurate" else float(np.finfo(dtype).eps)


def _error(table: Contingency, definition: Definition) -> float:
    """How far rounding moves the information or an entropy. Beside one cluster, it is exactly 0."""
    return 2 * _unit(definition) * math.log(table.rows) if all(table.entropies) else 0.0


def _quotient(above: float, below: float, error: float, below_error: float) -> float | Bounds:
    if not error:
        return above / below
    if below <= below_error:
        return Bounds(-math.inf, math.inf)
    ends = [(above + i * error) / (below + j * below_error) for i in (-1, 1) for j in (-1, 1)]
    return Bounds(min(ends), max(ends))


def _share(table: Contingency, entropy: float, definition: Definition) -> float | Bounds:
    error = _error(table, definition)
    return _quotient(table.information, entropy, error, error / 2)


def _normaliser(table: Contingency, definition: Definition) -> tuple[float, float]:
    """The mean of the entropies, and how far rounding moves it."""
    mean, error = _MEANS[definition["normaliser"]], _error(table, definition) / 2
    true, pred = table.entropies
    return mean(true, pred), mean(true + error, pred + error) - mean(true, pred)


def mutual_information(inputs: Inputs, definition: Definition) -> Computed:
    """sum over pairs of clusters of p * ln(p / (p of the true one * p of the predicted one))"""
    table = Contingency.of(inputs)
    return _quotient(table.information, 1.0, _error(table, definition), 0.0)


def normalised_mutual_information(inputs: Inputs, definition: Definition) -> Computed:
    """mutual information / the mean of the two clusterings' entropies"""
    table = Contingency.of(inputs)
    if not all(table.entropies):
        return float(table.is_one_cluster and definition["one_cluster"])
    normaliser, below_error = _normaliser(table, definition)
    return _quotient(table.information, normaliser, _error(table, definition), below_error)


def adjusted_mutual_information(inputs: Inputs, definition: Definition) -> Computed:
    """(mutual information - its mean by chance) / (the mean of the entropies - that mean)"""
    table = Contingency.of(inputs)
    if not all(table.entropies):
        return float(table.is_one_cluster and definition["one_cluster"])
    (chance, size), error = table.information_by_chance, _error(table, definition)
    # Libraries take each probability from the logarithms of factorials.
    drift = error + size * math.expm1(min(2 * _unit(definition) * math.lgamma(table.rows + 1), 99))
    normaliser, below_error = _normaliser(table, definition)
    alone = [len(sizes) == table.rows for sizes in (table.true_sizes, table.pred_sizes)]
    # Where each row is a cluster, every shuffle has the same information: it can be 0/0.
    if any(alone) and not error:
        return float(all(alone))
    return _quotient(
        table.information - chance, normaliser - chance, error + drift, below_error + drift
    )


def homogeneity(inputs: Inputs, definition: Definition) -> Computed:
    """mutual information / the entropy of the true clustering"""
    table = Contingency.of(inputs)
    return _share(table, table.entropies[0], definition) if table.entropies[0] else 1.0


def completeness(inputs: Inputs, definition: Definition) -> Computed:
    """mutual information / the entropy of the predicted clustering"""
    table = Contingency.of(inputs)
    return _share(table, table.entropies[1], definition) if table.entropies[1] else 1.0


def v_measure(inputs: Inputs, definition: Definition) -> Computed:
    """(1 + beta) * homogeneity * completeness / (beta * homogeneity + completeness)"""
    table, beta = Contingency.of(inputs), definition["beta"]
    if table.is_one_cluster:
        return 1.0
    true, pred = table.entropies
    value = _share(table, (true + beta * pred) / (1 + beta), definition)
    if definition["no_information"] == "zero_or_one" and may_share_nothing(table):
        return Bounds(value.low if isinstance(value, Bounds) else value, 1.0)
    return value


def may_share_nothing(table: Contingency) -> bool:
    """Whether float32 may round the information of two true clusterings to 0."""
    least = 2 * float(np.finfo(np.float32).eps) * math.log(table.rows)
    return all(table.entropies) and table.information <= least


def _metric(function: Callable[[Inputs, Definition], Computed], *own: Convention) -> Metric:
    conventions = (*own, *BATCH)
    return Metric(
        name=function.__name__, takes=CLUSTERS, function=function, conventions=conventions
    )


METRICS = (
    _metric(rand_index),
    _metric(adjusted_rand_index, PAIR_PRODUCTS),
    _metric(fowlkes_mallows),
    _metric(mutual_information, _PLAIN_LOGARITHMS),
    _metric(normalised_mutual_information, NORMALISER, ONE_CLUSTER, _PLAIN_LOGARITHMS),
    _metric(adjusted_mutual_information, NORMALISER, ONE_CLUSTER, LOGARITHMS),
    _metric(homogeneity, _PLAIN_LOGARITHMS),
    _metric(completeness, _PLAIN_LOGARITHMS),
    _metric(v_measure, BETA, NO_INFORMATION, _PLAIN_LOGARITHMS),
)
