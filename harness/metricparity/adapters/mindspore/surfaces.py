"""MindSpore's distances between surfaces. Each update takes one image and one label."""

from collections.abc import Callable
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from metricparity.adapters.mindspore.calling import mindspore_metric
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import Defect, reject_if, undeclared_if
from metricparity.apis.masks import class_axis_of
from metricparity.apis.parameters import OMITTED, Argument, Parameter, Wish
from metricparity.model.conventions import Setting, Settings
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.masks import towards_truth
from metricparity.recipes.source import Names, calling, literal, under

_HAUSDORFF, _MEAN, _RMS = "HausdorffDistance", "MeanSurfaceDistance", "RootMeanSquareDistance"
_NEARLY_ZERO = 1e-30


def _defect(name: str, title: str, case: str, *apis: str) -> Defect:
    return Defect(f"mindspore-{name}", title, "mindspore>=2.0", apis, case)


LAST_IMAGE_ONLY = _defect(
    "surface-of-last-update",
    "The surface distances forget all updates but the last",
    "hausdorff_distance/two-images",
    *(_HAUSDORFF, _MEAN, _RMS),
)
CROP_SQUEEZES = _defect(
    "hausdorff-crop-squeezes",
    "HausdorffDistance's cropping drops axes that are one pixel thick, so a line has only its "
    "ends for a surface, and a single pixel has none",
    "hausdorff_distance/one-pixel",
    _HAUSDORFF,
)
PERCENTILE_ZERO = _defect(
    "hausdorff-percentile-zero",
    "HausdorffDistance takes percentile=0.0 for no percentile, and gives the largest distance",
    "hausdorff_distance/percentile-zero",
    _HAUSDORFF,
)
PERCENTILE_OF_INFINITY = _defect(
    "hausdorff-percentile-of-infinity",
    "With a percentile, HausdorffDistance is NaN for an empty truth but infinite for an empty "
    "prediction",
    "hausdorff_distance/empty-truth-percentile",
    _HAUSDORFF,
)
MEAN_OF_MEANS = _defect(
    "symmetric-distance-averages-means",
    "The symmetric distances average the two directions' means, where the documented formula "
    "pools their points",
    "mean_surface_distance/unequal-surfaces",
    *(_MEAN, _RMS),
)
NO_ROOT = _defect(
    "directed-rms-without-root",
    "RootMeanSquareDistance omits the root unless it is symmetric",
    "rms_surface_distance/directed",
    _RMS,
)

DEFECTS = (
    LAST_IMAGE_ONLY,
    CROP_SQUEEZES,
    PERCENTILE_ZERO,
    PERCENTILE_OF_INFINITY,
    MEAN_OF_MEANS,
    NO_ROOT,
)


def _render(call: Call, names: Names) -> list[str]:
    if call.inputs.rows == 1:
        head, images = [], f"{names.pred}[0], {names.true}[0]"
    else:
        head, images = [f"for p, t in zip({names.pred}, {names.true}):"], "p, t"
    return [
        calling(f"metric = {call.api.name}", named=call.passed_to()),
        *under(head, f"metric.update({images}, {literal(call['label_idx'])})"),
        "result = metric.eval()",
    ]


def _updated(call: Call) -> Settings:
    inputs, label = call.inputs, call["label_idx"]
    same_shape = inputs.y_true.shape == inputs.y_pred.shape
    reject_if(not same_shape, "ValueError", "y_true and y_pred must have the same shape")
    found = ((inputs.y_true == label) | (inputs.y_pred == label)).reshape(inputs.rows, -1)
    reject_if(not found.any(axis=1).all(), "ValueError", "an image lacks the label on both sides")
    undeclared_if(class_axis_of(inputs) != "none", "it takes the class axis for one of space")
    booleans = [array.dtype == bool for array in (inputs.y_true, inputs.y_pred)]
    ignores_label = any(booleans) and call.api.name != _HAUSDORFF
    undeclared_if(ignores_label and label != 1, "it ignores the label for a boolean mask")
    last = inputs.rows > 1 and call.suffers(LAST_IMAGE_ONLY)
    return {"images": "last" if last else "mean"}


def _hausdorff(call: Call) -> Settings:
    percentile = call["percentile"]
    reject_if(isinstance(percentile, int), "TypeError", "percentile must be a float")
    settings: dict[str, Setting] = {**_updated(call)}
    if call["crop"] and call.suffers(CROP_SQUEEZES):
        settings["surface"] = "squeezed"
    if percentile == 0 and call.suffers(PERCENTILE_ZERO):
        settings["percentile"] = 100.0
    elif percentile:
        settings["percentile"] = percentile if percentile > _NEARLY_ZERO else 0.0
        no_truth = not np.any(call.inputs.y_true[-1] == call["label_idx"])
        if no_truth and call.suffers(PERCENTILE_OF_INFINITY):
            settings["no_true_surface"] = "nan"
    return settings


def _mean(call: Call) -> Settings:
    settings: dict[str, Setting] = {**_updated(call)}
    if call["symmetric"] and call.suffers(MEAN_OF_MEANS):
        settings["both_directions"] = "averaged"
    if call.api.name == _RMS and not call["symmetric"] and call.suffers(NO_ROOT):
        settings["square_root"] = "omitted"
    return settings


def _label_idx(wish: Wish) -> Argument:
    label = wish.definition["positive_label"]
    return label if label is not None else wish.inputs.classes[-1]


def _percentile(wish: Wish) -> Argument:
    percentile = wish.settings.get("percentile", 100)
    if percentile == 0 and wish.aligned:
        return _NEARLY_ZERO
    return OMITTED if percentile == 100 else percentile


_LABEL_IDX = Parameter(
    "label_idx",
    Annotated[int, Field(ge=-(10**9), le=10**9)],
    convention="positive_label",
    write=_label_idx,
    method="update",
)
_DISTANCE_METRIC = Parameter(
    "distance_metric",
    Literal["euclidean", "chessboard", "taxicab"],
    "euclidean",
    convention="distance",
)
_SYMMETRIC = Parameter(
    "symmetric", bool, False, convention="direction", spelling={True: "both", False: "to_truth"}
)


def _surface(name: str, metric: str, declare: Callable[[Call], Settings], *own: Parameter) -> Api:
    return mindspore_metric(
        name=name,
        metrics=(metric,),
        parameters=(*own, _DISTANCE_METRIC, _LABEL_IDX),
        conventions={"decision": "given", "average": "binary"},
        declare=declare,
        declares_masks=True,
        render=_render,
        layouts=(AS_GIVEN, (towards_truth,)),
    )


APIS = (
    _surface(
        _HAUSDORFF,
        "hausdorff_distance",
        _hausdorff,
        Parameter(
            "percentile",
            Annotated[float, Field(ge=0, le=100)] | None,
            None,
            convention="percentile",
            write=_percentile,
            samples=(95.0, 50.0, 100.0),
        ),
        Parameter(
            "directed",
            bool,
            False,
            convention="direction",
            spelling={False: "both", True: "to_truth"},
        ),
        Parameter("crop", bool, True, write=lambda wish: wish.settings.get("surface") != "faces"),
    ),
    _surface(_MEAN, "mean_surface_distance", _mean, _SYMMETRIC),
    _surface(_RMS, "rms_surface_distance", _mean, _SYMMETRIC),
)

USUAL = tuple(Usual(api.metrics[0], api) for api in APIS)
