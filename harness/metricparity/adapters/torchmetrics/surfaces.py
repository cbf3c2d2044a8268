"""torchmetrics' HausdorffDistance."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from metricparity.adapters.torchmetrics import masks
from metricparity.adapters.torchmetrics.calling import class_and_function, is_function
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect, Rejects, reject_if, undeclared_if
from metricparity.apis.parameters import Parameter
from metricparity.model.conventions import Settings
from metricparity.model.masks import Masks
from metricparity.recipes.masks import square_images, towards_truth
from metricparity.reference.metrics.surfaces import members
from metricparity.reference.stages.decide import decide

# PyTorch spreads an indexed assignment over threads from this many elements on.
_SERIAL_PIXELS = 3_000

ASSUMES_SQUARE = Defect(
    id="torchmetrics-hausdorff-assumes-square",
    title="HausdorffDistance indexes its distances by the height in place of the width, so it is "
    "wrong on wide images and raises on tall ones",
    versions="torchmetrics>=1.9",
    apis=("HausdorffDistance", "hausdorff_distance"),
    case="hausdorff_distance/wide-image",
)

DEFECTS = (ASSUMES_SQUARE,)


def _shape_problem(call: Call, shape: tuple[int, ...]) -> Settings:
    """What follows once there are two surfaces to measure between."""
    reject_if(len(shape) != 2, "ValueError", "it takes only 2-D images")
    reject_if(len(call["spacing"] or shape) != 2, "ValueError", "spacing must have two lengths")
    height, width = shape
    if height == width or not call.suffers(ASSUMES_SQUARE):
        return {}
    if height > width:
        raise Rejects("IndexError", "the image is higher than wide")
    undeclared_if((height + 2) * (width + 2) > _SERIAL_PIXELS, "its threads overwrite distances")
    return {"surface": "misplaced"}


def _declare(call: Call) -> Settings:
    deciding, classes = masks.read_masks(call)
    assert isinstance(call.inputs, Masks)
    read = call.inputs.read_along(deciding["class_axis"])
    reject_if(len(read.image_shape) not in (2, 3), "ValueError", "it takes only 2-D images")
    decided = decide(read.pixels, call.computes(deciding).definition)
    by_class = [members(decided, label, (read.rows, -1)) for label in classes]
    present = [[np.asarray(side.any(axis=1)) for side in pair] for pair in by_class]
    # With no two surfaces to measure between, it never looks at the spacing.
    settings: Settings = {"spacing": "none"}
    for row in range(read.rows):
        for true, predicted in present:
            lacking = not (true[row] or predicted[row])
            reject_if(lacking, "RuntimeError", "an image lacks a class on both sides")
            if true[row] and predicted[row]:
                settings = _shape_problem(call, read.image_shape)
    return {
        **deciding,
        **settings,
        **masks.averaging(call, "none" if is_function(call) else "macro", classes),
        "images": "each" if is_function(call) else "mean_of_pairs",
    }


_LENGTH = Annotated[float, Field(ge=1e-6, le=1e6)]

APIS = class_and_function(
    "HausdorffDistance",
    "hausdorff_distance",
    "segmentation",
    metrics=("hausdorff_distance",),
    parameters=(
        masks.NUM_CLASSES,
        replace(masks.INCLUDE_BACKGROUND, default=False),
        Parameter(
            "distance_metric",
            Literal["euclidean", "chessboard", "taxicab"],
            "euclidean",
            convention="distance",
        ),
        Parameter(
            "spacing",
            Annotated[list[_LENGTH], Field(min_length=1)] | None,
            None,
            convention="spacing",
            samples=([2.0, 0.5],),
        ),
        Parameter(
            "directed",
            bool,
            False,
            convention="direction",
            spelling={False: "both", True: "to_truth"},
        ),
        masks.INPUT_FORMAT,
    ),
    declare=_declare,
    declares_masks=True,
    layouts=(*masks.LAYOUTS, (towards_truth,), (square_images, towards_truth)),
)

USUAL = (Usual("hausdorff_distance", APIS[0]),)
