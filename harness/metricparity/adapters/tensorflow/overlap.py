"""Keras's IoU metrics. All of them flatten their inputs into one confusion matrix."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, Field

from metricparity.adapters.tensorflow.calling import (
    ERRORS_OF_SHAPE,
    eagerly,
    keras_metric,
    render_metric,
    require_numbers,
)
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import Defect, Rejects, reject_if, undeclared_if
from metricparity.apis.masks import class_axis_of, flattening, is_masks, rows_read
from metricparity.apis.parameters import OMITTED, Argument, Finite, Parameter, Wish, distinct_items
from metricparity.model.conventions import Setting, Settings
from metricparity.model.inputs import Array, Inputs
from metricparity.model.masks import AXES
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.labels import encoded, label_truth, label_vectors
from metricparity.recipes.source import Names
from metricparity.reference.metrics.confusion import MAX_MATRIX_CLASSES
from metricparity.reference.stages.images import as_rows

_NAMES = ("MeanIoU", "IoU", "BinaryIoU", "OneHotIoU", "OneHotMeanIoU")
_SINCE_IOU = "tensorflow>=2.8"
_SINCE_SPARSE = "tensorflow>=2.10"
_LARGEST_FLOAT32_COUNT = 2**24
_SMALLEST_UNION = 1e-9

WEIGHTS_TRUNCATED = Defect(
    id="tensorflow-iou-weights-truncated",
    title="The IoU metrics count in integers unless dtype is set, so sample weights lose their "
    "fractions, even those of the documented example",
    versions="keras>=3.8",
    apis=_NAMES,
    case="iou/fractional-weights",
)

UNKNOWN_LABELS_DROPPED = Defect(
    id="tensorflow-iou-unknown-labels-dropped",
    title="The IoU metrics leave out a row with a label beyond num_classes, where the "
    "documentation promises an error, so a wrong prediction costs nothing",
    versions="keras>=3.15",
    apis=_NAMES,
    case="iou/prediction-beyond-num-classes",
)

DEFECTS = (WEIGHTS_TRUNCATED, UNKNOWN_LABELS_DROPPED)


def _option(call: Call, name: str, fixed: Argument) -> Argument:
    """An argument, or what stands for it in a class that lacks it."""
    return call[name] if name in call.api.by_name else fixed


def _dense_sides(call: Call) -> tuple[bool, bool]:
    """Whether y_true, and whether y_pred, goes through an argmax."""
    one_hot = call.api.name.startswith("OneHot")
    return not _option(call, "sparse_y_true", not one_hot), not _option(call, "sparse_y_pred", True)


def _labels_per_row(call: Call) -> tuple[int, int]:
    """How many labels each row of y_true, and of y_pred, flattens to."""
    inputs, axis = call.inputs, _option(call, "axis", -1)
    true, pred = (
        array[0].size // (array.shape[axis] if dense and array.ndim > 1 else 1)
        for array, dense in zip((inputs.y_true, inputs.y_pred), _dense_sides(call), strict=True)
    )
    return true, pred


def _render(call: Call, names: Names) -> list[str]:
    """Keras wants a weight for each label, where we have one for each row."""
    times = _labels_per_row(call)[0]
    weight = f"np.repeat({names.weight}[:, None], {times}, axis=1)" if times > 1 else names.weight
    # TensorFlow 1 takes the weights only as a tensor, which needs eager execution first.
    if call.installed.has("tensorflow<2"):
        weight = f"tf.constant({weight})"
    start = len(eagerly(call))
    if not call.weighted or weight == names.weight:
        return render_metric(call, names)
    lines = render_metric(call, replace(names, weight="by_label"))
    return [*lines[:start], f"by_label = {weight}", *lines[start:]]


def _reading(call: Call) -> tuple[str, Inputs]:
    """The class axis as the call takes it, and the rows that it then sees."""
    inputs, dense = call.inputs, _dense_sides(call)
    ranks = inputs.y_true.ndim, inputs.y_pred.ndim
    across_rows = any(side and rank == 1 for side, rank in zip(dense, ranks, strict=True))
    undeclared_if(across_rows, "it takes the argmax across the rows")
    sizes = _labels_per_row(call)
    if sizes[0] != sizes[1]:
        lone = min(sizes) == 1 and any(batch.rows == 1 for batch in inputs.batches())
        undeclared_if(lone, "a single label is broadcast against all on the other side")
        raise Rejects(ERRORS_OF_SHAPE, "y_true and y_pred flatten to different lengths")
    if not any(dense):
        axis = flattening(inputs)
    elif is_masks(inputs):
        axis = "first" if call["axis"] == 1 else "last"
    else:
        axis = "given"
    rows = rows_read(inputs, axis)
    for array, is_dense in zip((rows.y_true, rows.y_pred), dense, strict=True):
        fits = array.ndim == 2 if is_dense else array.size == len(array)
        undeclared_if(not fits, "it takes the argmax along an axis that has no classes")
    undeclared_if(dense[0] and not rows.true_matrix, "a single true column is always class 0")
    undeclared_if(rows.true_matrix and not rows.indexed, "it numbers columns that have names")
    return axis, rows


def _decided(call: Call, rows: Inputs, in_float32: bool) -> tuple[Settings, Array]:
    """How predictions become labels, and those labels before they lose their fractions."""
    truth = "argmax" if rows.true_matrix else "number"
    if _dense_sides(call)[1]:
        return {"decision": "argmax", "truth": truth}, rows.y_pred.argmax(axis=1)
    scores = rows.y_pred.reshape(-1)
    if call.api.name == "BinaryIoU":
        rounded = call["dtype"] != "float64" or call.installed.has("keras>=3")
        settings = {"decision": "threshold", "comparison": "at_least", "transform": "none"}
        precision = "float32" if rounded else "given"
        return {**settings, "truth": truth, "score_dtype": precision}, np.zeros(len(scores))
    settings = {"decision": "truncate", "truth": "argmax" if rows.true_matrix else "labels"}
    if in_float32:
        return {**settings, "score_dtype": "float32"}, scores.astype(np.float32)
    return settings, scores


def _limit(call: Call, rows: Inputs, predicted: Array, size: int) -> Setting:
    truth = rows.y_true.argmax(axis=1) if rows.true_matrix else rows.y_true.reshape(-1)
    ignored = _option(call, "ignore_class", None)
    kept = truth != ignored
    undeclared_if(not kept.any(), "every row is ignored")
    undeclared_if(rows.true_matrix and not kept.all(), "it ignores a class of one-hot rows")
    labels = np.append(truth[kept], predicted[kept])
    outside = np.trunc(labels.min()) < 0 or labels.max() >= size
    possible = not set(rows.classes) <= set(range(size))
    if (outside or possible) and call.suffers(UNKNOWN_LABELS_DROPPED):
        limit: Setting = size
    else:
        reject_if(outside, "InvalidArgumentError", "a label is beyond num_classes")
        limit = "none"
    just_below = ((labels > -1) & (labels < 0)).any()
    masks_floats = call["dtype"] is not None and call.installed.has(UNKNOWN_LABELS_DROPPED.versions)
    undeclared_if(just_below and masks_floats, "it drops a score just below 0 before truncating")
    return limit


def _declare(call: Call) -> Settings:
    size, keras_3 = _option(call, "num_classes", 2), call.installed.has("keras>=3")
    targets = tuple(_option(call, "target_class_ids", range(size)))
    reject_if(max(targets) >= size, "ValueError", "a target class is beyond num_classes")
    require_numbers(call)
    axis, rows = _reading(call)
    in_integers = call["dtype"] is None and call.installed.has(WEIGHTS_TRUNCATED.versions)
    in_float32 = not in_integers and call["dtype"] != "float64"
    undeclared_if(in_float32 and rows.rows > _LARGEST_FLOAT32_COUNT, "float32 counts stop at 2**24")
    deciding, predicted = _decided(call, rows, in_float32)
    limit = _limit(call, rows, predicted, size)
    truncated = call.weighted and in_integers and call.suffers(WEIGHTS_TRUNCATED)
    if keras_3 and call.weighted and not truncated:
        tiny = (rows.weights > 0) & (rows.weights <= _SMALLEST_UNION)
        undeclared_if(tiny.any(), "a class that weighs under 1e-9 counts as absent")
    settings = {
        **deciding,
        "class_axis": axis,
        "label_limit": limit,
        "weights": "truncated" if truncated else "used",
        "epsilon": 1e-7 if keras_3 else 0.0,
    }
    if len(targets) == 1:
        return {**settings, "average": "binary", "positive_label": targets[0], "zero_division": 0}
    some_class_counts = len(targets) == size and limit == "none" and not call.weighted
    return {
        **settings,
        "average": "macro",
        "class_set": targets,
        "zero_division": "nan",
        "nan_as": "nan" if some_class_counts else 0.0,
    }


def _rows(wish: Wish) -> Inputs:
    return as_rows(wish.inputs, "given")


def _num_classes(wish: Wish) -> Argument:
    rows = _rows(wish)
    by_label = not (rows.text or rows.true_matrix or rows.pred_matrix)
    return max(len(rows.classes), rows.largest_label + 1 if by_label else 0)


def _target_class_ids(wish: Wish) -> Argument:
    settings = wish.settings
    if settings.get("average") == "binary" or "positive_label" in settings:
        return [wish.definition["positive_label"]]
    class_set = settings.get("class_set")
    return list(class_set) if isinstance(class_set, tuple) else OMITTED


def _dtype(wish: Wish) -> Argument:
    return "float32" if wish.aligned and wish.inputs.weighted else OMITTED


_LABEL = Annotated[int, Field(ge=0, le=MAX_MATRIX_CLASSES)]
_NUM_CLASSES = Parameter(
    "num_classes", Annotated[int, Field(ge=1, le=MAX_MATRIX_CLASSES)], write=_num_classes
)
_TARGETS = Parameter(
    "target_class_ids",
    Annotated[list[_LABEL], AfterValidator(distinct_items)],
    convention="positive_label",
    read=lambda ids, inputs: {},
    write=_target_class_ids,
    samples=([0], [1], [0, 1]),
)
_DTYPE = Parameter("dtype", Literal["float32", "float64"] | None, None, write=_dtype)
_IGNORE_CLASS = Parameter(
    "ignore_class",
    Annotated[int, Field(ge=-(2**24), le=2**24)] | None,
    None,
    convention="ignore_class",
    versions=_SINCE_SPARSE,
    samples=(255,),
)
_SPARSE_Y_TRUE = Parameter(
    "sparse_y_true",
    bool,
    True,
    write=lambda wish: not _rows(wish).true_matrix,
    versions=_SINCE_SPARSE,
)
_SPARSE_Y_PRED = Parameter(
    "sparse_y_pred",
    bool,
    True,
    write=lambda wish: not _rows(wish).pred_matrix,
    versions=_SINCE_SPARSE,
)
_AXIS = Parameter(
    "axis",
    Annotated[int, Field(ge=-1, le=-1)] | Annotated[int, Field(ge=1, le=1)],
    -1,
    write=lambda wish: AXES.get(class_axis_of(wish.inputs), -1),
    versions=_SINCE_SPARSE,
)
_LABELS = (_DTYPE, _IGNORE_CLASS, _SPARSE_Y_TRUE, _SPARSE_Y_PRED, _AXIS)
_ONE_HOT = (_DTYPE, _IGNORE_CLASS, replace(_SPARSE_Y_PRED, default=False), _AXIS)
_LAYOUTS = (AS_GIVEN, (label_truth,), (label_vectors,), (label_vectors, encoded))


def _iou(name: str, *parameters: Parameter, versions: str = _SINCE_IOU) -> Api:
    return keras_metric(
        name=name,
        metrics=("iou",),
        parameters=parameters,
        conventions={"ignored_class": "reported"},
        declare=_declare,
        declares_masks=True,
        render=_render,
        layouts=() if name.startswith("OneHot") else _LAYOUTS,
        versions=versions,
    )


MEAN_IOU = _iou("MeanIoU", _NUM_CLASSES, *_LABELS, versions="")
BINARY_IOU = _iou(
    "BinaryIoU",
    replace(_TARGETS, default=[0, 1]),
    Parameter("threshold", Finite, 0.5, convention="threshold"),
    _DTYPE,
)
ONE_HOT_MEAN_IOU = _iou("OneHotMeanIoU", _NUM_CLASSES, *_ONE_HOT)

APIS = (
    MEAN_IOU,
    _iou("IoU", _NUM_CLASSES, _TARGETS, *_LABELS),
    BINARY_IOU,
    ONE_HOT_MEAN_IOU,
    _iou("OneHotIoU", _NUM_CLASSES, _TARGETS, *_ONE_HOT),
)


def _is_thresholded(inputs: Inputs) -> bool:
    rows = as_rows(inputs, "given")
    return rows.task == "multilabel" or (rows.scores and not rows.pred_matrix)


USUAL = (
    Usual("iou", BINARY_IOU, _is_thresholded),
    Usual("iou", ONE_HOT_MEAN_IOU, lambda inputs: as_rows(inputs, "given").true_matrix),
    Usual("iou", MEAN_IOU),
)
