"""What a metric is computed on."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from metricparity.model.blocks import BLOCK, by_blocks, throughout

type Array = NDArray[Any]
type Label = int | str

SEGMENTATION = "segmentation"
"""The task of masks, whose rows are images."""

SAMPLE = 4096
"""The rows that are looked at first, in the hope that they settle a question."""

_NUMERAL = re.compile(r"[-+]?([\d_.]+(e[-+]?\d+)?|nan|inf|infinity)", re.IGNORECASE)


def is_matrix(array: Array) -> bool:
    """Whether there are several columns; (N,) and (N,1) both hold one."""
    return array.ndim == 2 and array.shape[1] > 1


def extent(labels: Array) -> tuple[int, int]:
    """The lowest and the highest of some whole numbers."""
    # Read as unsigned, a negative number is the highest. So for usual labels one pass will do.
    signed = labels.dtype.kind == "i" and labels.dtype.isnative
    if signed and labels.size > SAMPLE and not labels[:SAMPLE].all():
        high = int(labels.view(f"u{labels.itemsize}").max())
        if high < 2 ** (8 * labels.itemsize - 1):
            return 0, high
    return int(labels.min()), int(labels.max())


def within_unit_interval(array: Array) -> bool:
    return throughout(_is_within_unit_interval, array)


def _is_within_unit_interval(block: Array) -> bool:
    # Read as unsigned, the numbers from 0 to 1 are the lowest, so one pass will do. -0.0 is not.
    if block.size > SAMPLE and block.dtype in (np.float64, np.float32, np.int64):
        unsigned = f"u{block.itemsize}"
        if block.view(unsigned).max() <= np.ones((), block.dtype).view(unsigned):
            return True
    return bool(block.min() >= 0 and block.max() <= 1)


def kind_of_scores(scores: Array) -> str:
    return "probabilities" if within_unit_interval(scores) else "logits"


def is_zero_or_one(array: Array) -> bool:
    if array.dtype.kind in "iub":
        return within_unit_interval(array)
    return array.dtype.kind == "f" and throughout(lambda b: ((b == 0) | (b == 1)).all(), array)


def is_one_hot(array: Array) -> bool:
    """Whether there are columns, and each row has a single 1 among zeros."""
    return array.ndim == 2 and is_zero_or_one(array) and bool((array.sum(axis=1) == 1).all())


def is_whole(array: Array) -> bool:
    return array.dtype.kind in "iub" or (
        array.dtype.kind == "f"
        and throughout(lambda block: (block == np.trunc(block)).all(), array)
    )


@dataclass(frozen=True, eq=False)
class Inputs:
    """Arrays in the shapes and dtypes that the user gave, and how they are to be read."""

    y_true: Array
    y_pred: Array
    task: str
    prediction: str
    classes: tuple[Label, ...] = ()
    sample_weight: Array | None = None
    batch_size: int | None = None
    inferred: tuple[str, ...] = ()
    """Which of `task`, `prediction` and `classes` the user left out."""
    untied: bool = False
    """Whether the scores of a row differ by construction, as ranks do."""
    soft: bool = False
    """Whether y_true holds probabilities in place of labels, as after label smoothing."""
    padded: bool = False
    """Whether y_true has a label that is not a class, which the case's definition ignores."""
    batch_ends: tuple[int, ...] = ()
    """Where each batch ends, once dropping rows has left them uneven."""

    @property
    def rows(self) -> int:
        return len(self.y_true)

    @property
    def columns(self) -> int:
        """The predictions in each row."""
        return self.y_pred.size // self.rows

    @property
    def dimensions(self) -> tuple[int, int]:
        """Those of y_true and of y_pred."""
        return self.y_true.ndim, self.y_pred.ndim

    @property
    def true_matrix(self) -> bool:
        return is_matrix(self.y_true)

    @property
    def pred_matrix(self) -> bool:
        return is_matrix(self.y_pred)

    @property
    def scores(self) -> bool:
        return self.prediction in ("probabilities", "logits")

    @property
    def text(self) -> bool:
        """Whether either array holds text."""
        return "U" in (self.y_true.dtype.kind, self.y_pred.dtype.kind)

    @cached_property
    def numerals(self) -> bool:
        """Whether some text label spells a number, which a library may parse."""
        return self.text and any(_NUMERAL.fullmatch(str(label).strip()) for label in self.classes)

    @cached_property
    def largest_label(self) -> int:
        """The size of the numeric label that is farthest from 0."""
        return max((abs(label) for label in self.classes if isinstance(label, int)), default=0)

    @property
    def float_dtypes(self) -> list[str]:
        return [array.dtype.name for array in (self.y_true, self.y_pred) if array.dtype.kind == "f"]

    @property
    def weighted(self) -> bool:
        return self.sample_weight is not None

    @property
    def batched(self) -> bool:
        return self.batch_size is not None and self.batch_size < self.rows

    @cached_property
    def indexed(self) -> bool:
        """Whether the classes are 0, 1, 2, ... in order, so that a label is its own column."""
        return self.classes == tuple(range(len(self.classes)))

    @cached_property
    def weights(self) -> Array:
        """The weight of each row: 1 where none is given."""
        return np.ones(self.rows) if self.sample_weight is None else self.sample_weight

    @cached_property
    def known_values(self) -> dict[object, Any]:
        """What the reference has worked out on these inputs."""
        return {}

    def slices(self) -> list[slice]:
        """The rows of each batch."""
        if self.batch_ends:
            return [slice(start, end) for start, end in pairwise((0, *self.batch_ends))]
        size = self.batch_size or self.rows
        return [slice(start, start + size) for start in range(0, self.rows, size)]

    def batches(self) -> Iterator[Self]:
        if not self.batched:
            yield self
            return
        for rows in self.slices():
            yield replace(self.only(rows), batch_size=None)

    def by_row(self, function: Callable[[Self], Array]) -> Array:
        """What a function that treats each row on its own gives for all of them."""
        # Such a function reads its conventions anew for each block, so wide rows get more room.
        size = min(self.columns, 8) * BLOCK
        if self.y_pred.size <= size:
            return function(self)
        return by_blocks(lambda rows: function(self.only(rows)), self.y_pred, size)

    def only(self, rows: slice | Array) -> Self:
        weight = None if self.sample_weight is None else self.sample_weight[rows]
        truth, predictions = self.y_true[rows], self.y_pred[rows]
        return replace(self, y_true=truth, y_pred=predictions, sample_weight=weight)
