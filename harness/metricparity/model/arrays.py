"""Turns what users give into checked arrays, whatever the metric."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from metricparity.errors import InputError, quoted
from metricparity.model.blocks import throughout
from metricparity.model.inputs import Array, Label

MAX_DIMENSIONS = 5


@dataclass(frozen=True)
class Given:
    """Inputs as the user stated them, before a metric has read them."""

    y_true: Array
    y_pred: Array
    sample_weight: Array | None = None
    batch_size: int | None = None
    task: str | None = None
    prediction: str | None = None
    classes: int | Sequence[Label] | None = None
    stated: Mapping[str, object] = field(default_factory=dict)
    """The stated conventions. Some say what the labels mean, such as `positive_label`."""

    def __post_init__(self) -> None:
        if len(self.y_pred) != len(self.y_true):
            raise InputError(
                f"y_true has {len(self.y_true)} rows but y_pred has {len(self.y_pred)}. "
                "Give one prediction for each row.",
                "y_pred",
            )
        if self.sample_weight is not None and len(self.sample_weight) != len(self.y_true):
            raise InputError(
                f"y_true has {len(self.y_true)} rows but sample_weight has "
                f"{len(self.sample_weight)}. Give one weight for each row.",
                "sample_weight",
            )
        size = self.batch_size
        if size is not None and (not isinstance(size, int | np.integer) or size < 1):
            raise InputError("batch_size must be a whole number of at least 1.", "batch_size")

    @property
    def left_out(self) -> tuple[str, ...]:
        return tuple(key for key in ("task", "prediction", "classes") if getattr(self, key) is None)


def as_array(values: object, key: str, masks: bool = False) -> Array:
    """A rectangular, non-empty array of finite numbers or of text.

    Booleans become 0 and 1, except in a stack of images for a metric that takes `masks`.
    """
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{key} is ragged: {_raggedness(values)}.", key) from None
    if array.ndim == 0:
        raise InputError(f"{key} must be a list or an array, not {quoted(values)}.", key)
    if array.size == 0:
        raise InputError(f"{key} is empty.", key)
    if array.ndim > MAX_DIMENSIONS:
        raise InputError(f"{key} has more than {MAX_DIMENSIONS} dimensions.", key)
    # NumPy would turn the numbers in a mixed list into text without a word.
    if array.dtype.kind == "O" or (array.dtype.kind == "U" and isinstance(values, list | tuple)):
        array = _from_objects(np.asarray(values, dtype=object), key)
    if array.dtype.kind == "b":
        return array if masks and array.ndim > 2 else array.astype(np.int64)
    if array.dtype.kind not in "iufU":
        raise InputError(f"{key} must hold numbers or text, not {array.dtype}.", key)
    if array.dtype.kind == "f" and not throughout(lambda block: np.isfinite(block).all(), array):
        row = np.argwhere(~np.isfinite(array))[0][0] + 1
        raise InputError(f"{key} has a NaN or infinite value in row {row}.", key)
    return array


def as_weights(values: object) -> Array:
    weights = as_array(values, "sample_weight")
    if weights.dtype.kind == "U" or weights.size != len(weights):
        raise InputError("sample_weight must be one number for each row.", "sample_weight")
    if weights.min() < 0 or not weights.any():
        raise InputError(
            "sample_weight must have no negative weight, and one above zero.", "sample_weight"
        )
    return weights.reshape(-1).astype(np.float64, copy=False)


def _from_objects(objects: Array, key: str) -> Array:
    items = objects.reshape(-1).tolist()
    text = isinstance(items[0], str)
    kinds = (str,) if text else (int, float, np.number, np.bool_)
    for position, item in enumerate(items):
        if not isinstance(item, kinds):
            row = position // (objects.size // len(objects)) + 1
            raise InputError(
                f"{key} must be all numbers or all text, but it starts with {quoted(items[0])} "
                f"and row {row} has {'an empty value' if item is None else quoted(item)}.",
                key,
            )
    array = np.array(items).reshape(objects.shape)
    if array.dtype.kind == "O":
        raise InputError(f"{key} has a number that does not fit in 64 bits.", key)
    return array


def _raggedness(values: object) -> str:
    def length(row: object) -> str:
        return f"{len(row)} values" if isinstance(row, list | tuple | np.ndarray) else "no list"

    if isinstance(values, list | tuple):
        for number, row in enumerate(values, start=1):
            if length(row) != length(values[0]):
                return f"row 1 has {length(values[0])} but row {number} has {length(row)}"
    return "its nested lists differ in length"
