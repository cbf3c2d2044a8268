"""A caller's arrays in narrower dtypes, which change no value and are counted sooner."""

import numpy as np

from metricparity.model.blocks import BLOCK, blocks, side_by_side


def narrowed(y_true: object, y_pred: object, labels: bool) -> tuple[object, object]:
    """`labels` says that whole numbers only name classes, so that their dtype cannot matter."""
    if not labels:
        return _flags_as_bytes(y_true), _flags_as_bytes(y_pred)
    rows = min(_wide_rows(y_true), _wide_rows(y_pred))
    return side_by_side(_labels_as_bytes, y_true, y_pred, rows)


def _flags_as_bytes(values: object) -> object:
    """Widening booleans to the int64 that libraries get would take longer than counting them."""
    flags = isinstance(values, np.ndarray) and values.dtype == bool and values.ndim == 1
    return np.asarray(values).view(np.int8) if flags else values


def _wide_rows(values: object) -> int:
    wide = isinstance(values, np.ndarray) and values.ndim == 1 and values.dtype == np.int64
    return np.asarray(values).size if wide else 0


def _labels_as_bytes(values: object) -> object:
    """Many small labels are read from memory once, and every later pass has an eighth to read."""
    if _wide_rows(values) <= BLOCK:
        return _flags_as_bytes(values)
    labels = np.asarray(values)
    small = np.empty(len(labels), np.int8)
    for rows in blocks(labels, 4 * BLOCK):
        if not 0 <= np.bitwise_or.reduce(labels[rows]) <= 127:
            return values
        small[rows] = labels[rows]
    return small
