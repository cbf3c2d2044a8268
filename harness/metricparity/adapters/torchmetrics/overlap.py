"""torchmetrics' JaccardIndex, which pools all pixels, and its MeanIoU and DiceScore, by image."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from metricparity.adapters.torchmetrics import inputs as tensors
from metricparity.adapters.torchmetrics import masks
from metricparity.adapters.torchmetrics.calling import (
    AVERAGE,
    IGNORE_INDEX,
    NUM_CLASSES,
    NUM_LABELS,
    by_task,
    class_and_function,
    is_function,
)
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import reject_if, undeclared_if
from metricparity.apis.masks import flattening, is_masks, rows_read
from metricparity.apis.parameters import Argument, Parameter, Wish
from metricparity.model.conventions import Settings
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.labels import encoded, indicators, label_truth, label_vectors


def _on_rows(call: Call, class_axis: str) -> Call:
    """The call as it is once the library has flattened the tensors."""
    ignored, dtype = call["ignore_index"], call.inputs.y_true.dtype
    wraps = dtype.itemsize == 1 and ignored is not None and not 0 <= ignored <= 255
    undeclared_if(wraps, "ignore_index wraps around in the dtype of y_true")
    return replace(call, inputs=rows_read(call.inputs, class_axis))


def _binary(call: Call) -> Settings:
    tensors.check_arguments(call)
    tensors.check_same_shape(call)
    axis = flattening(call.inputs)
    deciding = tensors.binary(_on_rows(call, axis), ignores_first=True)
    return {**deciding, "class_axis": axis, "average": "binary", "positive_label": 1}


def _multiclass(call: Call) -> Settings:
    tensors.check_arguments(call)
    inputs = call.inputs
    if tensors.has_class_scores(call):
        axis = "first"
        reject_if(not masks.has_classes_first(inputs), "ValueError", "the classes must come second")
    else:
        axis = flattening(inputs)
        same = inputs.y_true.shape == inputs.y_pred.shape
        reject_if(not same, "ValueError", "y_true and y_pred must have the same shape")
    flat = _on_rows(call, axis)
    deciding, counting = tensors.multiclass(flat), tensors.binned(flat)
    spills = counting["outside"] == "spills" and call["ignore_index"] in range(call["num_classes"])
    undeclared_if(spills and call["average"] == "micro", "a row may spill into the ignored class")
    settings = {**deciding, **counting, "class_axis": axis}
    if call["average"] == "macro":
        settings["zero_division"] = "nan"
    if call["average"] in ("micro", "macro"):
        settings["ignored_class"] = "unreported"
    return settings


def _multilabel(call: Call) -> Settings:
    tensors.check_arguments(call)
    tensors.check_label_columns(call)
    if is_masks(call.inputs):
        valid = np.isin(call.inputs.y_true, [0, 1, call["ignore_index"]]).all()
        reject_if(not valid, "RuntimeError", "y_true may hold only 0, 1 and ignore_index")
    flat = _on_rows(call, "first")
    deciding, ignored = tensors.multilabel(flat), call["ignore_index"]
    reject_if(call.inputs.y_true.dtype.kind == "f", "RuntimeError", "y_true must hold integers")
    narrow = min(call.inputs.y_true.itemsize, call.inputs.y_pred.itemsize) == 1
    undeclared_if(narrow and ignored is not None, "it marks ignored cells by a negative number")
    undeclared_if(
        is_function(call) and ignored in range(call["num_labels"]),
        "it takes ignore_index for a column too",
    )
    return {**deciding, "class_axis": "first", "no_support": "nan"}


_ZERO_DIVISION = Parameter(
    "zero_division", Annotated[int, Field(ge=0, le=1)], 0, convention="zero_division"
)
_SHARED = (IGNORE_INDEX, _ZERO_DIVISION)

_JACCARD = by_task(
    "JaccardIndex",
    "jaccard_index",
    {
        "binary": {
            "parameters": (tensors.THRESHOLD, *_SHARED),
            "declare": _binary,
            "layouts": (AS_GIVEN, (label_vectors, encoded)),
        },
        "multiclass": {
            "parameters": (NUM_CLASSES, AVERAGE, *_SHARED),
            "declare": _multiclass,
            "layouts": (AS_GIVEN, (label_truth,), (label_vectors, encoded)),
        },
        "multilabel": {
            "parameters": (NUM_LABELS, tensors.THRESHOLD, AVERAGE, *_SHARED),
            "declare": _multilabel,
            "layouts": (AS_GIVEN, (indicators,)),
        },
    },
    metrics=("iou",),
    declares_masks=True,
)


def _mean_iou(call: Call) -> Settings:
    deciding, classes = masks.read_masks(call)
    per_class = call["per_class"]
    return {
        **deciding,
        **masks.averaging(call, "none" if per_class else "macro", classes),
        "images": "each" if is_function(call) else "mean_of_pairs",
        "nan_as": -1.0 if per_class else "nan",
    }


def _dice_score(call: Call) -> Settings:
    deciding, classes = masks.read_masks(call)
    by_image = "each" if is_function(call) else "mean"
    return {
        **deciding,
        **masks.averaging(call, call["average"] or "none", classes),
        "images": "pooled" if call["aggregation_level"] == "global" else by_image,
    }


def _aggregation_level(wish: Wish) -> Argument:
    return "global" if wish.settings.get("images") == "pooled" else "samplewise"


def _dice_result(call: Call) -> list[str]:
    """The function returns a pooled value as that of a single image."""
    pooled = is_function(call) and call["aggregation_level"] == "global"
    return [f"result = value{'[0]' * pooled}.numpy()"]


def _segmentation(name: str, function: str, **record: Argument) -> tuple[Api, Api]:
    return class_and_function(
        name,
        function,
        "segmentation",
        conventions={"zero_division": "nan"},
        declares_masks=True,
        layouts=masks.LAYOUTS,
        **record,
    )


_MEAN_IOU = _segmentation(
    "MeanIoU",
    "mean_iou",
    metrics=("iou",),
    parameters=(
        masks.OPTIONAL_NUM_CLASSES,
        masks.INCLUDE_BACKGROUND,
        Parameter("per_class", bool, False, write=lambda w: w.settings.get("average") == "none"),
        masks.INPUT_FORMAT,
    ),
    declare=_mean_iou,
)

_DICE_SCORE = _segmentation(
    "DiceScore",
    "dice_score",
    metrics=("dice",),
    parameters=(
        masks.NUM_CLASSES,
        masks.INCLUDE_BACKGROUND,
        AVERAGE,
        Parameter(
            "aggregation_level",
            Literal["samplewise", "global"],
            "samplewise",
            write=_aggregation_level,
        ),
        masks.INPUT_FORMAT,
    ),
    declare=_dice_score,
    finish=_dice_result,
)

APIS = (*_JACCARD, *_MEAN_IOU, *_DICE_SCORE)

USUAL = (
    Usual("iou", _MEAN_IOU[0], is_masks),
    Usual("iou", _JACCARD[0]),
    Usual("dice", _DICE_SCORE[0], is_masks),
)
