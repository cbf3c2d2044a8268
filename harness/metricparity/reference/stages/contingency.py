"""The contingency table of two clusterings, and the pairs and the information in it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from metricparity.model.inputs import Array, Inputs, extent
from metricparity.reference.stages.condense import tally, total_by

_TAIL_DEVIATIONS, _TAIL_TERMS = 12, 40
"""A hypergeometric count lies farther from its mean with a probability below 1e-25."""


@dataclass(frozen=True)
class Contingency:
    """Only the cells that hold a row, so that many clusters cost nothing."""

    cells: Array
    true_of_cell: Array
    """The size of each cell's true cluster. `pred_of_cell` likewise."""
    pred_of_cell: Array
    true_sizes: Array
    pred_sizes: Array

    @classmethod
    def of(cls, inputs: Inputs) -> Self:
        (true, height), (pred, width) = map(_numbered, (inputs.y_true, inputs.y_pred))
        numbers, cells = _filled_cells(true, pred, height, width)
        rows, columns = np.divmod(numbers, width)
        of_true, of_pred = total_by(rows, cells, height), total_by(columns, cells, width)
        sizes = of_true[of_true > 0], of_pred[of_pred > 0]
        return cls(cells, of_true[rows], of_pred[columns], *sizes)

    @cached_property
    def rows(self) -> int:
        return int(self.cells.sum())

    @property
    def is_one_cluster(self) -> bool:
        return len(self.cells) == 1

    @property
    def pairs(self) -> tuple[int, int, int, int]:
        """Ordered pairs of rows that both join, only the truth, only the prediction, or none."""
        sizes = (self.cells, self.true_sizes, self.pred_sizes)
        both, true, pred = (int(size @ size) - self.rows for size in sizes)
        return both, true - both, pred - both, self.rows * (self.rows - 1) - true - pred + both

    @cached_property
    def entropies(self) -> tuple[float, float]:
        true, pred = (sizes / self.rows for sizes in (self.true_sizes, self.pred_sizes))
        return abs(float(true @ np.log(true))), abs(float(pred @ np.log(pred)))

    @cached_property
    def information(self) -> float:
        lifts = self.cells * self.rows / (self.true_of_cell * self.pred_of_cell)
        return max(float(self.cells @ np.log(lifts)) / self.rows, 0.0)

    @cached_property
    def information_by_chance(self) -> tuple[float, float]:
        """The mean information over all shuffles of the rows, and the summed size of its terms."""
        true, pred = (np.unique(s, return_counts=True) for s in (self.true_sizes, self.pred_sizes))
        total = np.zeros(2)
        for a, times in zip(true[0].tolist(), true[1].tolist(), strict=True):
            for b, again in zip(pred[0].tolist(), pred[1].tolist(), strict=True):
                terms = _terms_of_cell(a, b, self.rows)
                total += times * again * np.array([terms.sum(), np.abs(terms).sum()])
        return float(total[0]), float(total[1])


def _filled_cells(true: Array, pred: Array, height: int, width: int) -> tuple[Array, Array]:
    """The number of each cell that holds a row, counted along the table's rows, and its size."""
    dtype = np.min_scalar_type(height * width)

    def keys(block: slice) -> Array:
        return np.asarray(true[block].astype(dtype) * width + pred[block].astype(dtype))

    if height * width > len(true):
        numbers, sizes = np.unique(keys(slice(None)), return_counts=True)
        return numbers.astype(np.intp), sizes
    counts = tally(keys, true, height * width)
    numbers = np.flatnonzero(counts)
    return numbers, counts[numbers]


def _numbered(labels: Array) -> tuple[Array, int]:
    """A number for each row's cluster, and one that is above them all."""
    labels = labels.reshape(-1)
    if labels.dtype.kind == "i":
        low, high = extent(labels)
        if low >= 0 and high < len(labels):
            return labels, high + 1
    clusters, numbers = np.unique(labels, return_inverse=True)
    return numbers, len(clusters)


def _terms_of_cell(a: int, b: int, rows: int) -> Array:
    """For clusters of a and b rows: each overlap's information times its probability.

    The probabilities come from the ratios of neighbours, which lose no digits to huge factorials.
    """
    mean = a * b / rows
    reach = _TAIL_DEVIATIONS * math.sqrt(mean) + _TAIL_TERMS
    first, last = max(0, a + b - rows, int(mean - reach)), min(a, b, int(mean + reach))
    overlaps = np.arange(first, last + 1, dtype=np.float64)
    k = overlaps[:-1]
    logs = np.append(0.0, np.log((a - k) * (b - k) / ((k + 1) * (rows - a - b + k + 1))).cumsum())
    odds = np.exp(logs - logs.max())
    return np.asarray(odds / odds.sum() * overlaps / rows * np.log(np.maximum(overlaps, 1) / mean))
