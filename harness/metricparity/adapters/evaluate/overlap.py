"""evaluate's mean_iou. It stores each row as an image, and counts with histograms."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from metricparity.adapters.evaluate.calling import evaluate_module, render
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect, Undeclared, reject_if, undeclared_if
from metricparity.apis.masks import flattening, is_masks, rows_read
from metricparity.apis.parameters import OMITTED, Argument, Finite, Parameter, Wish
from metricparity.model.conventions import Settings
from metricparity.model.inputs import Array, is_whole
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.masks import label_masks, one_image
from metricparity.recipes.source import literal
from metricparity.reference.stages.images import VOID

_COLOUR_CHANNELS = (2, 3, 4)

LABEL_MAP_RAISES = Defect(
    id="evaluate-label-map-raises",
    title="mean_iou applies label_map to the image before it is an array, and so raises",
    versions="evaluate>=0.4.6",
    apis=("mean_iou",),
    case="iou/label-map",
)

DEFECTS = (LABEL_MAP_RAISES,)


def _check_storable(array: Array) -> None:
    """What `datasets.Image` can encode. A volume passes if its last side could be colours."""
    undeclared_if(array.dtype.kind == "U", "it takes text for the paths of image files")
    reject_if(array.ndim == 1, "AttributeError", "each row must be an image")
    reject_if(array.dtype == np.float16, "ValueError", "no image has the dtype float16")
    if array.ndim > 3:
        colours = array.ndim == 4 and array.shape[-1] in _COLOUR_CHANNELS
        reject_if(not colours or array.dtype.kind not in "iu", "ValueError", "it takes 2-D images")
        undeclared_if(array.min() < 0 or array.max() > VOID, "it wraps labels around at 256")


def _declare(call: Call) -> Settings:
    inputs, ignored = call.inputs, call["ignore_index"]
    undeclared_if(inputs.text, "it takes text for the paths of image files")
    _check_storable(inputs.y_pred)
    _check_storable(inputs.y_true)
    if call["label_map"]:
        reject_if(call.suffers(LABEL_MAP_RAISES), "TypeError", "label_map cannot be applied")
        raise Undeclared("it renames the true labels")
    undeclared_if(inputs.y_true.shape != inputs.y_pred.shape, "it indexes one image by the other")
    undeclared_if(
        not is_whole(inputs.y_pred),
        "it puts scores into bins for the union, but matches them exactly for the intersection",
    )
    undeclared_if(inputs.largest_label > 2**24, "a label does not fit in an image")
    axis, reduced = flattening(inputs), call["reduce_labels"]
    rows = rows_read(inputs, axis)
    if reduced:
        usual = is_masks(inputs) and ignored == VOID and rows.indexed
        undeclared_if(not usual, "reduce_labels is meant for masks with an ignore_index of 255")
        undeclared_if(inputs.y_true.dtype == bool, "it writes 255 into a boolean mask")
    void = np.isin(rows.y_true, [0, VOID]) if reduced else rows.y_true == ignored
    undeclared_if(void.all(), "every pixel is ignored")
    return {
        "class_axis": axis,
        "class_set": tuple(range(call["num_labels"])),
        "average": "macro" if call["key"] == "mean_iou" else "none",
    }


def _ignore_index(wish: Wish) -> Argument:
    ignored = wish.settings.get("ignore_class")
    return ignored if isinstance(ignored, int) else None


def _key(wish: Wish) -> Argument:
    return "per_category_iou" if wish.settings.get("average") == "none" else OMITTED


MEAN_IOU = evaluate_module(
    name="mean_iou",
    metrics=("iou",),
    parameters=(
        Parameter(
            "num_labels",
            Annotated[int, Field(ge=2, le=100_000)],
            write=lambda wish: max(len(wish.inputs.classes), wish.inputs.largest_label + 1),
        ),
        Parameter(
            "ignore_index",
            Annotated[int, Field(ge=-(10**9), le=10**9)] | None,
            convention="ignore_class",
            write=_ignore_index,
            samples=(VOID, VOID),
        ),
        Parameter("nan_to_num", Finite | None, None, convention="nan_as"),
        Parameter("label_map", dict[int, int] | None, None, samples=({1: 0},)),
        Parameter(
            "reduce_labels",
            bool,
            False,
            convention="true_labels",
            spelling={False: "same", True: "reduced"},
        ),
        Parameter(
            "key", Literal["mean_iou", "per_category_iou"], "mean_iou", write=_key, method="get"
        ),
    ),
    conventions={"decision": "given", "zero_division": "nan", "ignored_class": "reported"},
    declare=_declare,
    declares_masks=True,
    render=lambda call, names: render(call, names, end=f"[{literal(call['key'])}]"),
    takes_weights=False,
    layouts=(AS_GIVEN, (label_masks,), (one_image,)),
)

APIS = (MEAN_IOU,)
USUAL = (Usual("iou", MEAN_IOU),)
