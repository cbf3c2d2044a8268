"""Picks values from the rows of a matrix."""

import numpy as np

from metricparity.model.inputs import Array


def at_columns(matrix: Array, columns: Array) -> Array:
    """From each row, the values in its own row of `columns`, which count from 0.

    It is `np.take_along_axis`, which is slower since it keeps an index for each axis.
    """
    starts = np.arange(len(matrix))[:, None] * matrix.shape[1]
    return np.asarray(matrix.reshape(-1).take(starts + columns))
