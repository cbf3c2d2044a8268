"""How the metrics of `torchmetrics.segmentation` read masks."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from metricparity.adapters.torchmetrics.calling import is_function
from metricparity.apis.api import Call
from metricparity.apis.declarations import Undeclared, reject_if, undeclared_if
from metricparity.apis.masks import class_axis_of, flattening, rows_read
from metricparity.apis.parameters import OMITTED, Argument, Parameter, Wish
from metricparity.model.conventions import Settings
from metricparity.model.inputs import Array, Inputs
from metricparity.model.masks import Masks
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.masks import classes_first, label_masks


def _input_format(wish: Wish) -> Argument:
    inputs = wish.inputs
    if inputs.y_true.ndim != inputs.y_pred.ndim:
        return "mixed"
    return "index" if class_axis_of(inputs) == "none" else "one-hot"


def _include_background(wish: Wish) -> Argument:
    settings = wish.settings
    if settings.get("average") == "binary" or "positive_label" in settings:
        return False
    class_set = settings.get("class_set")
    return OMITTED if class_set is None else not isinstance(class_set, tuple) or 0 in class_set


def _num_classes(wish: Wish) -> Argument:
    inputs = wish.inputs
    by_label = class_axis_of(inputs) == "none"
    return max(len(inputs.classes), inputs.largest_label + 1 if by_label else 0)


NUM_CLASSES = Parameter("num_classes", Annotated[int, Field(ge=2, le=5_000)], write=_num_classes)
INCLUDE_BACKGROUND = Parameter("include_background", bool, True, write=_include_background)
INPUT_FORMAT = Parameter(
    "input_format", Literal["one-hot", "index", "mixed"], "one-hot", write=_input_format
)
OPTIONAL_NUM_CLASSES = replace(NUM_CLASSES, accepts=NUM_CLASSES.accepts | None, default=None)

LAYOUTS = (AS_GIVEN, (classes_first,), (label_masks,))


def has_classes_first(inputs: Inputs) -> bool:
    """Whether one array is the other with one more axis, in second place."""
    low, high = sorted((inputs.y_true.shape, inputs.y_pred.shape), key=len)
    return low == high[:1] + high[2:] and len(high) > 1


def _check_indices(labels: Array, size: int) -> None:
    reject_if(labels.dtype != np.int64, "RuntimeError", "class indices must be int64")
    outside = labels.min() < 0 or labels.max() >= size
    reject_if(outside, "RuntimeError", "a label is beyond num_classes")


def read_masks(call: Call) -> tuple[Settings, tuple[int, ...]]:
    """How the pixels are decided, and the classes that are reported."""
    inputs, size, form = call.inputs, call["num_classes"], call["input_format"]
    if not isinstance(inputs, Masks):
        raise Undeclared("it is meant for masks")
    reject_if(form == "index" and size is None, "ValueError", "class indices need num_classes")
    arrays = inputs.y_true, inputs.y_pred
    if form == "mixed":
        errors = ("RuntimeError", "ValueError")
        reject_if(not has_classes_first(inputs), errors, "one mask needs a class axis, second")
    else:
        same = arrays[0].shape == arrays[1].shape
        reject_if(not same, "RuntimeError", "y_true and y_pred must have the same shape")
    skipped = 0 if call["include_background"] else 1
    if form == "index":
        for labels in arrays:
            _check_indices(labels, size)
        return {"class_axis": flattening(inputs), "decision": "given"}, tuple(range(skipped, size))
    channels = max(arrays, key=np.ndim).shape[1]
    undeclared_if(size not in (None, channels), "num_classes is not the length of the second axis")
    undeclared_if(channels == 1, "it takes a single channel for the only class")
    if form == "mixed":
        _check_indices(min(arrays, key=np.ndim), channels)
    rows = rows_read(inputs, "first")
    undeclared_if(not rows.indexed, "it numbers channels that have names")
    true_floats, pred_floats = (array.dtype.kind == "f" for array in arrays)
    settings = {
        "class_axis": "first",
        "decision": "argmax" if pred_floats else "given",
        "truth": "argmax" if true_floats else "labels",
    }
    return settings, tuple(range(skipped, channels))


def averaging(call: Call, average: str, classes: tuple[int, ...]) -> Settings:
    squeezed = average == "none" and not is_function(call)
    if len(classes) == 1 and (squeezed or average in ("micro", "macro")):
        return {"average": "binary", "positive_label": classes[0]}
    return {"average": average, "class_set": classes}
