"""How far the surface of a predicted mask lies from that of the true one.

A class that only one of the two masks has is infinitely far. One that neither has is NaN, and
averages leave it out.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, wraps

import numpy as np

from metricparity.errors import InputError, quoted
from metricparity.model.conventions import Convention, OpenValues, Scope, Stage, numbers
from metricparity.model.definition import Definition, Meaningless, Metric
from metricparity.model.inputs import Array, Inputs, Label
from metricparity.model.masks import MASKS, Masks
from metricparity.reference.distances import bounding_box, distances_to, surface_of
from metricparity.reference.stages.batch import BATCHES, IGNORE_CLASS, WEIGHTS
from metricparity.reference.stages.count import CLASS_SET
from metricparity.reference.stages.decide import DECIDE, Decided, Pairs, decide, require_yes_or_no
from metricparity.reference.stages.images import (
    CLASS_AXIS,
    IMAGES,
    on_pixels,
    over_images,
    unweighted_for_each,
)
from metricparity.reference.stages.reduce import (
    AVERAGE,
    POSITIVE_LABEL,
    mean_of_defined,
    positive_class,
)

_Summary = Callable[[Sequence[Array], Definition], float]

DISTANCE = Convention(
    name="distance",
    stage=Stage.COUNT,
    summary="How far apart two pixels are.",
    values={
        "euclidean": "In a straight line.",
        "chessboard": "The largest of their distances along the axes.",
        "taxicab": "The sum of their distances along the axes.",
    },
    default="euclidean",
    customary=True,
)


def _as_spacing(given: object, name: str) -> tuple[float, ...]:
    if not isinstance(given, list | tuple) or len(given) not in (2, 3):
        raise InputError(f"{name} must list two or three lengths, not {quoted(given)}.", name)
    length = numbers("lengths from 1e-6 to 1e6", (), 1e-6, 1e6)
    return tuple(length.parse(each, name) for each in given)


def _some_spacings(inputs: Inputs) -> list[tuple[float, ...]]:
    return [(2.0, 0.5, 3.0)[: len(inputs.image_shape) if isinstance(inputs, Masks) else 2]]


SPACING = Convention(
    name="spacing",
    stage=Stage.COUNT,
    summary="The length of a pixel along each axis of the image.",
    values={"none": "Distances are in pixels."},
    open_values=OpenValues("a list of lengths", _as_spacing, {"type": "array"}, _some_spacings),
    default="none",
)

SURFACE = Convention(
    name="surface",
    stage=Stage.COUNT,
    summary="Which pixels are measured.",
    values={
        "faces": "Those of the class that share a face with another class, or with the border.",
        "squeezed": "As `faces`, once every axis is dropped along which both masks together are "
        "one pixel thick. A line keeps only its ends, and a single pixel nothing.",
        "misplaced": "As `faces`, but each distance is stored as if the image were square, and so "
        "is read back at another pixel.",
    },
    default="faces",
    bugs=frozenset({"squeezed", "misplaced"}),
)

DIRECTION = Convention(
    name="direction",
    stage=Stage.REDUCE,
    summary="From which surface the distances to the other are measured.",
    values={
        "both": "From each.",
        "to_truth": "From the predicted one, so a part that was missed costs nothing.",
        "to_prediction": "From the true one, so a part that was invented costs nothing.",
    },
    default="both",
    customary=True,
)

PERCENTILE = Convention(
    name="percentile",
    stage=Stage.REDUCE,
    summary="Which percentile of the distances stands in for the largest, interpolated linearly.",
    open_values=numbers("a number from 0 to 100", (100.0, 95.0, 50.0, 0.0), 0, 100),
    default=100.0,
    customary=True,
)

BOTH_DIRECTIONS = Convention(
    name="both_directions",
    stage=Stage.REDUCE,
    summary="How the distances of the two directions make one value.",
    values={
        "pooled": "They are put together, so the larger surface counts more.",
        "averaged": "Each direction gets its own mean, and the two count alike.",
    },
    default="pooled",
    applies=lambda scope: scope.effective["direction"] == "both",
    applies_to="the direction `both`",
)

BOTH_PERCENTILES = replace(
    BOTH_DIRECTIONS,
    values={
        "larger": "Each direction gets its own percentile, and the larger is reported.",
        "pooled": BOTH_DIRECTIONS.values["pooled"],
    },
    default="larger",
    applies=lambda scope: BOTH_DIRECTIONS.applies(scope) and scope.effective["percentile"] < 100,
    applies_to="the direction `both`, with a percentile below 100",
)

NO_TRUE_SURFACE = Convention(
    name="no_true_surface",
    stage=Stage.REDUCE,
    summary="The distance of a predicted surface where there is no true one.",
    values={"inf": "It is infinite.", "nan": "It is NaN, from interpolating between infinities."},
    default="inf",
    bugs=frozenset({"nan"}),
)

ROOT = Convention(
    name="square_root",
    stage=Stage.SCALE,
    summary="Whether the root of the mean squared distance is taken.",
    values={"taken": "It is.", "omitted": "It is not, so the value is in squared pixels."},
    default="taken",
    bugs=frozenset({"omitted"}),
)


def _simplest_images(images: str, scope: Scope) -> str:
    alone = scope.inputs.rows == 1 and images != "each"
    return "mean" if alone else IMAGES.simplest(images, scope)


_IMAGES = replace(
    IMAGES,
    values={name: text for name, text in IMAGES.values.items() if name != "pooled"}
    | {"last": "Only the last image counts."},
    default="mean",
    simplest=_simplest_images,
    bugs=frozenset({"last"}),
)
_AVERAGE = replace(AVERAGE, values={v: AVERAGE.values[v] for v in ("binary", "macro", "none")})
_CLASS_SET = replace(
    CLASS_SET,
    values={"declared": CLASS_SET.values["declared"]},
    default=lambda inputs, stated: inputs.classes[1:] or inputs.classes,
    default_rule="all classes but the first, which is the background",
)


def hausdorff_distance(directions: Sequence[Array], definition: Definition) -> float:
    """max over the points of either surface of their distance to the other surface"""
    if definition["both_directions"] == "pooled":
        directions = [np.concatenate(directions)]
    return max(float(np.percentile(each, definition["percentile"])) for each in directions)


def mean_surface_distance(directions: Sequence[Array], definition: Definition) -> float:
    """mean over the points of both surfaces of their distance to the other surface"""
    if definition["both_directions"] == "pooled":
        directions = [np.concatenate(directions)]
    return float(np.mean([each.mean() for each in directions]))


def rms_surface_distance(directions: Sequence[Array], definition: Definition) -> float:
    """sqrt(mean over the points of both surfaces of their squared distance to the other surface)"""
    mean = mean_surface_distance([each**2 for each in directions], definition)
    return mean if definition["square_root"] == "omitted" else float(np.sqrt(mean))


def members(decided: Decided, label: Label, shape: tuple[int, ...]) -> tuple[Array, Array]:
    """Where a class is true, and where it is predicted."""
    if isinstance(decided, Pairs):
        true, predicted = decided.truth == label, decided.predicted == label
    elif label in decided.classes:
        require_yes_or_no(decided)
        column = decided.classes.index(label)
        true, predicted = decided.truth[:, column] != 0, decided.predicted[:, column] != 0
    else:
        raise Meaningless(f"the class {quoted(label)} has no channel.", "class_set")
    return true.reshape(shape), predicted.reshape(shape)


def _between(true: Array, predicted: Array, summary: _Summary, definition: Definition) -> float:
    spacing = [1.0] * true.ndim if definition["spacing"] == "none" else definition["spacing"]
    if len(spacing) != true.ndim:
        raise Meaningless(f"spacing must list {true.ndim} lengths, one for each axis.", "spacing")
    if not (either := true | predicted).any():
        return np.nan
    reading = definition.get("surface", "faces")
    if reading == "misplaced":
        true, predicted = np.pad(true, 1), np.pad(predicted, 1)
    else:
        box = bounding_box(either)
        true, predicted = true[box], predicted[box]
    if reading == "squeezed":
        spacing = [length for length, side in zip(spacing, true.shape, strict=True) if side > 1]
        true, predicted = true.squeeze(), predicted.squeeze()
    true, predicted = surface_of(true), surface_of(predicted)
    if not (true.any() and predicted.any()):
        return float(definition.get("no_true_surface", "inf")) if predicted.any() else np.inf
    ways = {"to_truth": (predicted, true), "to_prediction": (true, predicted)}
    chosen = [way for name, way in ways.items() if definition["direction"] in (name, "both")]
    measure = _misplaced if reading == "misplaced" else distances_to
    distance = definition["distance"]
    directions = [measure(end, np.argwhere(start), distance, spacing) for start, end in chosen]
    return summary(directions, definition)


def _misplaced(surface: Array, points: Array, distance: str, spacing: Sequence[float]) -> Array:
    """Reads a map in which each pixel's distance went to row * height + column."""
    if surface.ndim != 2 or surface.shape[0] > surface.shape[1]:
        raise Meaningless("only an image that is wider than high has such a map.", "surface")
    others = np.argwhere(~surface)
    stored = np.zeros(surface.size)
    height, width = surface.shape
    stored[others[:, 0] * height + others[:, 1]] = distances_to(surface, others, distance, spacing)
    return np.asarray(stored[points[:, 0] * width + points[:, 1]])


def _over_masks(summary: _Summary, inputs: Inputs, definition: Definition) -> Array:
    assert isinstance(inputs, Masks)
    masks = inputs.read_along(definition["class_axis"])
    if len(masks.image_shape) > 3:
        raise Meaningless("without a class axis, these masks have four axes.", "class_axis")
    if definition["images"] == "last":
        masks = replace(masks.only(slice(-1, None)), sample_weight=None)

    def of_image(image: Inputs, definition: Definition) -> Array:
        decided, average = decide(image, definition), definition["average"]
        if len(decided.truth) != image.rows:
            raise Meaningless("the cells of a class axis make no image.", "truth")
        labels = (
            decided.classes if definition["class_set"] == "declared" else definition["class_set"]
        )
        labels = [positive_class(decided, definition)] if average == "binary" else labels
        pairs = (members(decided, label, masks.image_shape) for label in labels)
        values = np.array([_between(*pair, summary, definition) for pair in pairs])
        return values if average == "none" else mean_of_defined(values)

    return over_images(of_image, masks, masks.pixels, definition)


def _surface_metric(summary: _Summary, *own: Convention) -> Metric:
    deciding = [convention for convention in DECIDE if convention is not IGNORE_CLASS]
    on_rows = map(on_pixels, (*deciding, _AVERAGE, POSITIVE_LABEL, _CLASS_SET))
    measuring = (_IMAGES, DISTANCE, SPACING, DIRECTION, *own)
    return Metric(
        name=summary.__name__,
        takes=MASKS,
        function=wraps(summary)(partial(_over_masks, summary)),
        conventions=(CLASS_AXIS, *on_rows, *measuring, unweighted_for_each(WEIGHTS), BATCHES),
        unit=1e-6,
    )


METRICS = (
    _surface_metric(hausdorff_distance, PERCENTILE, BOTH_PERCENTILES, SURFACE, NO_TRUE_SURFACE),
    _surface_metric(mean_surface_distance, BOTH_DIRECTIONS),
    _surface_metric(rms_surface_distance, BOTH_DIRECTIONS, ROOT),
)
