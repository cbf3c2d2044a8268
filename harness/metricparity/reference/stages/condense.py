"""Condense: rows with the same true and predicted class become one, with their total weight."""

import numpy as np

from metricparity.model.definition import Meaningless
from metricparity.model.inputs import Array, Label, extent, is_whole
from metricparity.reference.stages.decide import Pairs

_BLOCK = 2**16
"""The rows that are handled at a time, so that they stay in the processor's cache."""
_FEW_CELLS = 9


def require_labels(values: Array) -> None:
    if values.dtype.kind == "f" and not (is_whole(values) and np.abs(values).max() < 2**53):
        raise Meaningless("these scores are not labels, so they cannot be counted.", "decision")


def positions(labels: Array, classes: tuple[Label, ...], dtype: type = np.intp) -> Array:
    """Where each label stands in `classes`; one past the end for a label that is not there."""
    require_labels(labels)
    count = len(classes)
    if count == 1:
        return np.asarray(labels != np.asarray(classes[0])).astype(dtype)
    if classes == tuple(range(count)):
        low, high = extent(labels)
        if low >= 0 and high <= count:
            return labels.astype(dtype, copy=False)
    known = np.asarray(classes)
    order = np.argsort(known)
    nearest = order[np.minimum(np.searchsorted(known[order], labels), count - 1)]
    return np.where(known[nearest] == labels, nearest, count).astype(dtype, copy=False)


def condensed(pairs: Pairs, classes: tuple[Label, ...]) -> Pairs:
    """The pairs as `positions` in `classes`, in as few rows as is worth the work."""
    rows, side = len(pairs.truth), len(classes) + 1
    if side**2 > rows:
        truth, predicted = positions(pairs.truth, classes), positions(pairs.predicted, classes)
        return Pairs(truth, predicted, classes, pairs.weight)
    cells = np.empty(rows, np.min_scalar_type(side**2))
    for start in range(0, rows, _BLOCK):
        block = slice(start, start + _BLOCK)
        np.multiply(positions(pairs.truth[block], classes, cells.dtype.type), side, cells[block])
        cells[block] += positions(pairs.predicted[block], classes, cells.dtype.type)
    weight = pairs.weight
    totals = _occurrences(cells, side**2) if weight is None else np.bincount(cells, weight, side**2)
    return Pairs(*np.divmod(np.arange(side**2), side), classes, totals)


def _occurrences(cells: Array, count: int) -> Array:
    if count <= _FEW_CELLS:
        return np.array([np.count_nonzero(cells == cell) for cell in range(count)])
    half = len(cells) // 2
    if cells.itemsize > 1 or half < _BLOCK:
        return np.bincount(cells, None, count)
    # Counting takes as long for a large number as for a small one, so two cells make one number.
    twos = np.multiply(cells[:half], count, dtype=np.uint16)
    twos += cells[half : 2 * half]
    blocks = np.split(twos, range(2 * _BLOCK, half, 2 * _BLOCK))
    table = np.asarray(sum(np.bincount(b, None, count**2) for b in blocks)).reshape(count, count)
    odd_one = np.bincount(cells[2 * half :], None, count)
    return np.asarray(table.sum(axis=0) + table.sum(axis=1) + odd_one)


def total_by(keys: Array, weight: Array | None, count: int) -> Array:
    """The weight of each key from 0 to `count` - 1. Counts stay whole numbers."""
    totals = np.bincount(keys, weight, count)
    return totals if weight is None else totals.astype(weight.dtype, copy=False)
