"""Condense: rows with the same true and predicted class become one, with their total weight."""

from collections.abc import Callable
from functools import partial, reduce

import numpy as np

from metricparity.model.blocks import in_shares
from metricparity.model.definition import Meaningless
from metricparity.model.inputs import Array, Label, extent, is_whole
from metricparity.reference.stages.decide import Pairs

_BLOCK, _BYTE, _FEW_CELLS = 2**19, 256, 9


def require_labels(values: Array) -> None:
    if values.dtype.kind == "f" and not (is_whole(values) and np.abs(values).max() < 2**53):
        raise Meaningless("these scores are not labels, so they cannot be counted.", "decision")


def positions(labels: Array, classes: tuple[Label, ...], dtype: type = np.intp) -> Array:
    """Where each label stands in `classes`; one past the end for a label that is not there."""
    require_labels(labels)
    count = len(classes)
    if count == 1:
        # A Python number takes the labels' dtype: fast for integers, but floats would round it.
        only = classes[0] if labels.dtype.kind in "iu" else np.asarray(classes[0])
        return np.asarray(labels != only).astype(dtype)
    if classes == tuple(range(count)):
        low, high = extent(labels)
        if low >= 0 and high <= count:
            bytewise = labels.dtype == np.int8 and dtype is np.uint8
            return labels.view(dtype) if bytewise else labels.astype(dtype, copy=False)
    known = np.asarray(classes)
    order = np.argsort(known)
    places = np.searchsorted(known[order], labels)
    nearest = order[np.minimum(places, count - 1)]
    return np.where(known[nearest] == labels, nearest, count).astype(dtype, copy=False)


def condensed(pairs: Pairs, classes: tuple[Label, ...]) -> Pairs:
    """The pairs as `positions` in `classes`, in as few rows as is worth the work."""
    rows, side = len(pairs.truth), len(classes) + 1
    if side**2 > rows:
        truth, predicted = positions(pairs.truth, classes), positions(pairs.predicted, classes)
        return Pairs(truth, predicted, classes, pairs.weight)
    dtype = np.min_scalar_type(side**2).type

    def cells(block: slice) -> Array:
        numbers = np.multiply(positions(pairs.truth[block], classes, dtype), side)
        return np.add(numbers, positions(pairs.predicted[block], classes, dtype), out=numbers)

    totals = tally(cells, pairs.truth, side**2, pairs.weight)
    truth, predicted = np.divmod(np.arange(side**2), side)
    return Pairs(truth, predicted, classes, totals)


def tally(
    keys_of: Callable[[slice], Array], rows: Array, count: int, weight: Array | None = None
) -> Array:
    """As `total_by`, for keys that are made from one block of the rows at a time."""
    if len(rows) <= _BLOCK:
        return total_by(keys_of(slice(None)), weight, count)
    return reduce(np.add, in_shares(partial(_tallied, keys_of, count, weight), rows, _BLOCK))


def _tallied(
    keys_of: Callable[[slice], Array], count: int, weight: Array | None, share: list[slice]
) -> Array:
    totals = np.zeros(count, np.intp if weight is None else np.float64)
    twos = np.zeros((count if count <= _BYTE else 0, _BYTE), np.intp)
    for block in share:
        keys = keys_of(block)
        if weight is None and count <= _FEW_CELLS:
            totals += [np.count_nonzero(keys == key) for key in range(count)]
        elif weight is None and keys.dtype == np.uint8 and len(keys) % 2 == 0:
            # Counting takes as long for a large number as for a small one, so two keys make one.
            twos += np.bincount(keys.view(np.uint16), minlength=twos.size).reshape(twos.shape)
        else:
            np.add.at(
                totals, keys.astype(np.intp, copy=False), 1 if weight is None else weight[block]
            )
    return totals + twos.sum(axis=1) + twos.sum(axis=0)[:count] if twos.size else totals


def total_by(keys: Array, weight: Array | None, count: int) -> Array:
    """The weight of each key from 0 to `count` - 1. Counts stay whole numbers."""
    totals = np.bincount(keys, weight, count)
    return totals if weight is None else totals.astype(weight.dtype, copy=False)
