"""How well a clustering separates its points. y_true holds their features, a row for each."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from metricparity.model.blocks import blocks, by_blocks
from metricparity.model.classification import distinct
from metricparity.model.clusters import POINTS
from metricparity.model.conventions import Convention, Stage
from metricparity.model.definition import Definition, Meaningless, Metric
from metricparity.model.inputs import Array, Inputs
from metricparity.model.values import Bounds, Computed
from metricparity.reference.stages.batch import BATCH
from metricparity.reference.stages.condense import positions

_MAX_CLUSTERS = 5_000
_TAKEN_FOR_ZERO = 1e-8
"""The libraries report 0 if all spreads, or all gaps between centres, are below this."""

CENTRES = Convention(
    name="centres",
    stage=Stage.COUNT,
    summary="The precision of the clusters' centres.",
    values={
        "accurate": "Next to no digits are lost.",
        "float64": "Each is rounded to float64, so the value is known only within bounds.",
        "float32": "Each is rounded to float32, likewise.",
    },
    default="accurate",
    marginal=True,
)

SQUARES = Convention(
    name="squares",
    stage=Stage.COUNT,
    summary="How a squared distance is worked out.",
    values={
        "differences": "From the differences of the features.",
        "products": "From dot products, which cancel for close points. The value has only bounds.",
    },
    default="differences",
    marginal=True,
)


@dataclass(frozen=True)
class _Clusters:
    sizes: Array
    centres: Array
    members: Array
    """The cluster of each point."""
    squares: Array
    """Each point's squared distance from its centre."""
    reach: float
    """The length of the longest point."""
    shift: float
    """How far rounding may move a centre."""

    @classmethod
    def of(cls, inputs: Inputs, definition: Definition) -> Self:
        points, labels = inputs.y_true.astype(np.float64, copy=False), inputs.y_pred.ravel()
        clusters = tuple(distinct(labels))
        if not 1 < len(clusters) < min(inputs.rows, _MAX_CLUSTERS + 1):
            raise Meaningless(
                f"it needs from 2 to {_MAX_CLUSTERS:,} clusters, and more points than clusters.",
                "y_pred",
            )
        members, first = positions(labels, clusters), np.empty(len(clusters), np.intp)
        first[members[::-1]] = np.arange(inputs.rows)[::-1]
        sizes = np.bincount(members)
        # Measured from one of its points, a cluster of equal points has no spread at all.
        origins, means = points[first], np.zeros((points.shape[1], len(clusters)))

        def offsets(rows: slice) -> Array:
            return np.asarray(points[rows] - origins.take(members[rows], axis=0))

        def squared(rows: slice) -> Array:
            return _squared_lengths(offsets(rows) - means.T.take(members[rows], axis=0))

        for rows in blocks(points):
            means += [np.bincount(members[rows], one, len(sizes)) for one in offsets(rows).T]
        means /= sizes
        squares = by_blocks(squared, points)
        longest = max(_squared_lengths(points[rows]).max() for rows in blocks(points))
        reach, dtype = math.sqrt(longest), definition["centres"]
        unit = 0.0 if dtype == "accurate" else float(np.finfo(dtype).eps)
        shift = unit * reach * max(1, math.sqrt(inputs.rows) / 2)
        return cls(sizes, origins - points[0] + means.T, members, squares, reach, shift)


def _squared_lengths(vectors: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", vectors, vectors))


def calinski_harabasz(inputs: Inputs, definition: Definition) -> Computed:
    """variance between the clusters' centres / variance within the clusters"""
    found, rows = _Clusters.of(inputs, definition), inputs.rows
    middle = found.sizes @ found.centres / rows
    between = math.sqrt(found.sizes @ np.square(found.centres - middle).sum(axis=1))
    within, moved = float(found.squares.sum()), math.sqrt(rows) * found.shift
    if not within:
        return Bounds(0.0, math.inf) if moved else 1.0
    freedom = (rows - len(found.sizes)) / (len(found.sizes) - 1)
    low = freedom * max(between - 2 * moved, 0) ** 2 / (within + moved**2)
    return Bounds(low, freedom * (between + 2 * moved) ** 2 / within) if moved else low


def davies_bouldin(inputs: Inputs, definition: Definition) -> Computed:
    """mean over clusters of the highest (its spread + another's) / the gap between their centres"""
    found = _Clusters.of(inputs, definition)
    gaps = sum(np.square(column[:, None] - column) for column in found.centres.T)
    cancels = definition["squares"] == "products"
    noise = 4 * float(np.finfo(np.float64).eps) * found.reach**2 * cancels

    def lengths(squares: Array, side: int, centres: int) -> Array:
        rounded = np.sqrt(np.maximum(squares + side * noise, 0)) + side * centres * found.shift
        return np.asarray(np.maximum(rounded, 0))

    def index(side: int) -> float:
        spreads = np.bincount(found.members, lengths(found.squares, side, 1)) / found.sizes
        apart = lengths(np.asarray(gaps), -side, 2)
        np.fill_diagonal(apart, np.inf)
        if side > 0 and not apart.all():
            return math.inf
        if side < 0:
            nearest = lengths(np.asarray(gaps), side, 2)
            if min(spreads.max(), nearest.max()) <= _TAKEN_FOR_ZERO:
                return 0.0
            apart[nearest == 0] = np.inf
        # Two clusters with the same centre are not set against each other.
        apart[apart == 0] = np.inf
        return float(((spreads[:, None] + spreads) / apart).max(axis=1).mean())

    return Bounds(index(-1), index(1)) if found.shift or noise else index(0)


METRICS = tuple(
    Metric(name=function.__name__, takes=POINTS, function=function, conventions=(*own, *BATCH))
    for function, own in ((calinski_harabasz, (CENTRES,)), (davies_bouldin, (CENTRES, SQUARES)))
)
