"""Long arrays are worked through in blocks of rows, whose temporaries stay in the cache."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

BLOCK = 2**15
"""The numbers in one block."""
_FEWEST_ROWS = 32
"""Each block also costs some work for each column, which several rows should share."""
_WORTH_A_THREAD = 2**19
"""Fewer numbers than these are read in about the time that a thread takes to start."""


def blocks(array: NDArray[Any], size: int = BLOCK) -> list[slice]:
    if array.size <= size:
        return [slice(0, len(array))]
    step = max(size * len(array) // array.size, _FEWEST_ROWS)
    return [slice(start, start + step) for start in range(0, len(array), step)]


def in_shares[Result](
    of_blocks: Callable[[list[slice]], Result], array: NDArray[Any], size: int = BLOCK
) -> list[Result]:
    """What `of_blocks` gives for all the blocks, or for each half of very many."""
    every = blocks(array, size)
    if array.size < 2 * _WORTH_A_THREAD or len(every) == 1:
        return [of_blocks(every)]
    middle = len(every) // 2
    return list(side_by_side(of_blocks, every[:middle], every[middle:], array.size // 2))


def by_blocks(
    of_rows: Callable[[slice], NDArray[Any]], array: NDArray[Any], size: int = BLOCK
) -> NDArray[Any]:
    """What `of_rows` gives for all the rows, if it treats each on its own and keeps no state."""
    first, *others = blocks(array, size)
    start = of_rows(first)
    if not others:
        return start
    whole = np.empty((len(array), *start.shape[1:]), start.dtype)

    def fill(share: list[slice]) -> None:
        for rows in share:
            whole[rows] = start if rows == first else of_rows(rows)

    in_shares(fill, array, size)
    return whole


def throughout(holds: Callable[[NDArray[Any]], object], array: NDArray[Any]) -> bool:
    """Whether something holds of every block. It stops at the first of which it does not."""
    size = 8 * BLOCK  # A test makes little beside what it reads.
    if array.size <= size:
        return bool(holds(array))
    return all(in_shares(lambda share: all(holds(array[b]) for b in share), array, size))


def side_by_side[Part, Result](
    function: Callable[[Part], Result], one: Part, other: Part, size: int
) -> tuple[Result, Result]:
    """The function of each of two parts, which have about `size` numbers each.

    One core cannot draw all that memory delivers, and NumPy lets a second thread run meanwhile.
    """
    if size < _WORTH_A_THREAD:
        return function(one), function(other)
    with ThreadPoolExecutor(1) as pool:
        try:
            later = pool.submit(np.errstate(**np.geterr())(function), other)
        except RuntimeError:  # Python gives no new thread once the main one has ended.
            return function(one), function(other)
        return function(one), later.result()
