"""Long arrays are worked through in blocks of rows, whose temporaries stay in the cache."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

BLOCK = 2**15
"""The numbers in one block."""
_FEWEST_ROWS = 32
"""Each block also costs some work for each column, which several rows should share."""


def blocks(array: NDArray[Any], size: int = BLOCK) -> list[slice]:
    step = max(size * len(array) // max(array.size, 1), _FEWEST_ROWS)
    return [slice(start, start + step) for start in range(0, len(array) or 1, step)]


def by_blocks(of_rows: Callable[[slice], NDArray[Any]], array: NDArray[Any]) -> NDArray[Any]:
    """What `of_rows` gives for all the rows of the array, if it treats each on its own."""
    first, *others = blocks(array)
    start = of_rows(first)
    if not others:
        return start
    whole = np.empty((len(array), *start.shape[1:]), start.dtype)
    whole[first] = start
    for rows in others:
        whole[rows] = of_rows(rows)
    return whole


def throughout(holds: Callable[[NDArray[Any]], object], array: NDArray[Any]) -> bool:
    """Whether something holds of every block. It stops at the first of which it does not."""
    if array.size <= 2 * BLOCK:
        return bool(holds(array))
    return all(holds(array[rows]) for rows in blocks(array, 2 * BLOCK))
