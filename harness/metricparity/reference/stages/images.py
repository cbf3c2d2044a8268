"""Images: masks become a row for each pixel, and the images' values become one."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from metricparity.model.conventions import Convention, Scope, Setting, Settings, Stage
from metricparity.model.definition import Definition, Meaningless
from metricparity.model.inputs import Array, Inputs
from metricparity.model.masks import Masks, spread
from metricparity.reference.stages.divide import ratio

VOID = 255
"""The label that data sets give to pixels of no class."""


def _simplest_class_axis(axis: str, scope: Scope) -> str:
    inputs = scope.inputs
    if isinstance(inputs, Masks):
        return "given" if axis == inputs.class_axis else axis
    return axis if axis == "none" else "given"


CLASS_AXIS = Convention(
    name="class_axis",
    stage=Stage.CAST,
    summary="Which axis has an entry for each class. State it for one-hot masks, since they have "
    "the shape of volumes.",
    values={
        "given": "The columns of a matrix, or the axis that only one of two masks has.",
        "first": "The one after the images', as in (N, C, H, W).",
        "last": "The last one, as in (N, H, W, C).",
        "none": "None: every entry is a label of its own, so one-hot rows are 0s and 1s.",
    },
    default="given",
    applies=lambda scope: (
        isinstance(scope.inputs, Masks) or (scope.inputs.true_matrix and scope.inputs.pred_matrix)
    ),
    applies_to="masks, or two matrices",
    simplest=_simplest_class_axis,
    plain="given",
)


def _simplest_images(images: str, scope: Scope) -> str:
    if images == "mean_of_pairs" and scope.effective.get("average") != "macro":
        return "mean"
    return images


IMAGES = Convention(
    name="images",
    stage=Stage.REDUCE,
    summary="How several images make one value.",
    values={
        "pooled": "The pixels of all images are counted together.",
        "mean": "Each image gets its own value, and those that are not NaN are averaged.",
        "mean_of_pairs": "As `mean`, but a macro average is one mean over all pairs of an image "
        "and a class, so an image with more classes counts more.",
        "each": "One value for each image.",
    },
    default="pooled",
    applies=lambda scope: isinstance(scope.inputs, Masks),
    applies_to="masks",
    simplest=_simplest_images,
    customary=True,
)


def as_rows(inputs: Inputs, class_axis: str) -> Inputs:
    """Classification inputs, with a row for each thing that is classified."""
    if isinstance(inputs, Masks):
        return inputs.read_along(class_axis).pixels
    if class_axis != "none" or not (inputs.true_matrix and inputs.pred_matrix):
        return inputs
    cells = spread(inputs, inputs.y_true.reshape(-1), inputs.y_pred.reshape(-1))
    return replace(cells, classes=(0, 1), soft=inputs.soft)


def _rows_under(inputs: Inputs, settings: Settings) -> Inputs:
    try:
        return as_rows(inputs, settings.get("class_axis", "given"))
    except Meaningless:
        return as_rows(inputs, "given")


def on_pixels(convention: Convention) -> Convention:
    """A convention of classification, which then looks at pixels where it is given masks."""

    def narrowed(scope: Scope) -> Scope:
        rows = _rows_under(scope.inputs, scope.settings)
        return scope if rows is scope.inputs else Scope(rows, scope.settings, scope.effective)

    def default(inputs: Inputs, stated: Settings) -> Setting:
        return convention.default_for(_rows_under(inputs, stated), stated)

    return replace(
        convention,
        default=default if callable(convention.default) else convention.default,
        applies=lambda scope: convention.applies(narrowed(scope)),
        simplest=lambda value, scope: convention.simplest(value, narrowed(scope)),
    )


def unweighted_for_each(weights: Convention) -> Convention:
    """The convention on weights, for a metric that may give one value for each image."""

    def simplest(value: str, scope: Scope) -> str:
        return "ignored" if scope.effective.get("images") == "each" else value

    return replace(weights, simplest=simplest)


def over_images(
    of_image: Callable[[Inputs, Definition], Array],
    masks: Inputs,
    rows: Inputs,
    definition: Definition,
) -> Array:
    """Computes each image's value from its own part of `rows`, and combines them."""
    by_pair = definition["images"] == "mean_of_pairs" and definition["average"] == "macro"
    asked = definition.but(average="none") if by_pair else definition
    images = replace(rows, sample_weight=None, batch_size=rows.rows // masks.rows).batches()
    values = np.array(np.broadcast_arrays(*(of_image(image, asked) for image in images)))
    if definition["images"] == "each":
        return values
    weight = masks.weights.reshape(-1, *[1] * (values.ndim - 1)) * ~np.isnan(values)
    axis = None if by_pair else 0
    return ratio(np.nansum(weight * values, axis), weight.sum(axis), "nan")
