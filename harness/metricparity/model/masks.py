"""Masks: a stack of images or volumes, in which each pixel is classified.

docs/case-files.md states the rule that reads them.
"""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from metricparity.errors import InputError, choose
from metricparity.model import classification
from metricparity.model.arrays import Given, as_array
from metricparity.model.definition import InputKind, Meaningless
from metricparity.model.inputs import SEGMENTATION, Array, Inputs, is_one_hot, is_zero_or_one

AXES = {"first": 1, "last": -1}


@dataclass(frozen=True, eq=False)
class Masks(Inputs):
    """A row is an image. Weights and batches go by image."""

    class_axis: str = "none"
    """Where the array of higher rank, or both if the ranks are equal, has an entry per class."""

    @property
    def true_has_axis(self) -> bool:
        return self.class_axis != "none" and self.y_true.ndim >= self.y_pred.ndim

    @property
    def pred_has_axis(self) -> bool:
        return self.class_axis != "none" and self.y_pred.ndim >= self.y_true.ndim

    @property
    def image_shape(self) -> tuple[int, ...]:
        return _without(self.y_true.shape, self.class_axis if self.true_has_axis else "none")[1:]

    @cached_property
    def pixels(self) -> Inputs:
        """The same inputs with a row for each pixel."""
        truth = _by_pixel(self.y_true, self.class_axis if self.true_has_axis else "none")
        predicted = _by_pixel(self.y_pred, self.class_axis if self.pred_has_axis else "none")
        rows = spread(self, truth, predicted)
        if rows.true_matrix and not is_one_hot(truth):
            return replace(rows, task="multilabel")
        several = rows.true_matrix or rows.pred_matrix or len(self.classes) > 2
        return replace(rows, task="multiclass") if several else rows

    def read_along(self, axis: str) -> Masks:
        """The same arrays, as a library reads them that expects the classes elsewhere."""
        if axis in ("given", self.class_axis):
            return self
        if not _fits(self.y_true.shape, self.y_pred.shape, axis):
            raise Meaningless(f"these shapes allow no class_axis `{axis}`.", "class_axis")
        if self.y_true.shape != self.y_pred.shape:
            return replace(self, class_axis=axis)
        if not is_zero_or_one(self.y_true) or not (self.scores or is_zero_or_one(self.y_pred)):
            raise Meaningless("along a class axis, labels may be only 0 and 1.", "class_axis")
        size = 2 if axis == "none" else max(self.y_true.shape[AXES[axis]], 2)
        return replace(self, class_axis=axis, classes=tuple(range(size)))


def spread(inputs: Inputs, truth: Array, predicted: Array) -> Inputs:
    """Binary inputs with several rows for each given one, which share its weight and its batch."""
    times, weight = len(truth) // inputs.rows, inputs.sample_weight
    return Inputs(
        truth,
        predicted,
        "binary",
        inputs.prediction,
        inputs.classes,
        None if weight is None else np.repeat(weight, times),
        inputs.batch_size and inputs.batch_size * times,
    )


def _by_pixel(array: Array, axis: str) -> Array:
    numbers = array.view(np.uint8) if array.dtype == bool else array
    if axis == "none":
        return numbers.reshape(-1)
    return np.moveaxis(numbers, AXES[axis], -1).reshape(-1, array.shape[AXES[axis]])


def _without(shape: tuple[int, ...], axis: str) -> tuple[int, ...]:
    return {"none": shape, "first": shape[:1] + shape[2:], "last": shape[:-1]}[axis]


def _fits(one: tuple[int, ...], other: tuple[int, ...], axis: str) -> bool:
    low, high = sorted((one, other), key=len)
    return low in (high, _without(high, axis))


def _class_axis(given: Given) -> str:
    shapes = given.y_true.shape, given.y_pred.shape
    stated = given.stated.get("class_axis", "given")
    possible = [axis for axis in ("none", *AXES) if _fits(*shapes, axis)]
    if stated != "given":
        possible = [axis for axis in possible if axis == stated]
    if not possible:
        where = "second or last" if stated == "given" else f"where class_axis `{stated}` says"
        raise InputError(
            f"y_true has shape {shapes[0]} but y_pred has {shapes[1]}. "
            f"They may differ only by a class axis, {where}.",
            "y_pred",
        )
    if possible == list(AXES):
        raise InputError(
            f"either axis of the shape {max(shapes, key=len)} could hold the classes. "
            "Set the convention `class_axis` to first or last.",
            "y_pred",
        )
    return possible[0]


def read_masks(given: Given) -> Masks:
    choose(given.task or SEGMENTATION, (SEGMENTATION,), "task for masks", "task")
    for key, array in (("y_true", given.y_true), ("y_pred", given.y_pred)):
        if array.dtype.kind == "U":
            raise InputError(f"{key} is text, but masks hold numbers.", key)
    axis = _class_axis(given)
    masks = Masks(given.y_true, given.y_pred, SEGMENTATION, "labels", class_axis=axis)
    if len(masks.image_shape) not in (2, 3):
        raise InputError(
            f"y_true has shape {given.y_true.shape}, but masks are a stack of images (N, H, W) or "
            "of volumes (N, D, H, W), besides any class axis. Put a single image in a list.",
            "y_true",
        )
    rows = masks.pixels
    read = classification.read_classification(
        replace(given, y_true=rows.y_true, y_pred=rows.y_pred, sample_weight=None, task=None)
    )
    if read.soft:
        raise InputError("y_true has fractions, but a true mask holds whole labels.", "y_true")
    return replace(
        masks,
        prediction=read.prediction,
        classes=read.classes,
        sample_weight=given.sample_weight,
        batch_size=given.batch_size,
        inferred=given.left_out,
    )


def read_labels_or_masks(given: Given) -> Inputs:
    if given.task is not None:
        given = replace(given, task=choose(given.task, LABELS_OR_MASKS.tasks, "task", "task"))
    if given.task == SEGMENTATION or max(given.y_true.ndim, given.y_pred.ndim) > 2:
        return read_masks(given)
    return classification.read_classification(given)


MASKS = InputKind(
    read_masks,
    (SEGMENTATION,),
    classification.PREDICTIONS,
    case_dtype="float32",
    usual=("iou", "dice"),
    convert=partial(as_array, masks=True),
)
LABELS_OR_MASKS = replace(
    MASKS, read=read_labels_or_masks, tasks=(*classification.TASKS, SEGMENTATION)
)
