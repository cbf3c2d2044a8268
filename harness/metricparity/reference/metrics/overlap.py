"""How much the true and the predicted members of a class overlap, among rows or pixels."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, wraps

import numpy as np

from metricparity.model.conventions import (
    Convention,
    Scope,
    Setting,
    Settings,
    Stage,
    numbers,
    whole_numbers,
)
from metricparity.model.definition import Definition, Meaningless, Metric
from metricparity.model.inputs import Array, Inputs
from metricparity.model.masks import LABELS_OR_MASKS, Masks
from metricparity.reference.metrics.rates import rate_metric
from metricparity.reference.stages.batch import ignored_label, over_batches
from metricparity.reference.stages.count import Counts, reported_classes
from metricparity.reference.stages.decide import Pairs, decide
from metricparity.reference.stages.divide import EPSILON, ratio
from metricparity.reference.stages.images import (
    CLASS_AXIS,
    IMAGES,
    VOID,
    as_rows,
    on_pixels,
    over_images,
    unweighted_for_each,
)
from metricparity.reference.stages.reduce import averaged

_Rate = Callable[[Counts, Definition], Array]

DICE_FORM = Convention(
    name="dice_form",
    stage=Stage.COUNT,
    summary="Whether classes are decided and counted, or the two arrays are multiplied.",
    values={
        "counts": "From each class's TP, FP and FN.",
        "squared": "2 sum(t p) / (sum(t^2) + sum(p^2)) over all entries as they are, so scores "
        "stay soft and the label 2 weighs four times the label 1.",
        "squared_in_dtype": "As `squared`, but summed in the arrays' own dtype: uint8 wraps "
        "around at 256, and bool stops at 1.",
    },
    default="counts",
    bugs=frozenset({"squared_in_dtype"}),
    plain="counts",
)

BATCH_SCORES = Convention(
    name="batch_scores",
    stage=Stage.BATCH,
    summary="Whether the value depends on the number of rows in a batch.",
    values={
        "whole": "It does not.",
        "divided_by_rows": "Each batch gives one value, and their sum is divided by the number of "
        "rows.",
    },
    default="whole",
    bugs=frozenset({"divided_by_rows"}),
    by_batch=frozenset({"divided_by_rows"}),
    plain="whole",
)

TRUE_LABELS = Convention(
    name="true_labels",
    stage=Stage.CAST,
    summary="Whether the true masks number their classes as the predictions do.",
    values={
        "same": "They do.",
        "reduced": "They count from 1: each label drops by 1, and 0 becomes the ignored 255.",
    },
    default="same",
    applies=lambda scope: (
        isinstance(scope.inputs, Masks) and scope.effective.get("ignore_class") == VOID
    ),
    applies_to="masks with an ignore_class of 255",
    plain="same",
)

LABEL_LIMIT = Convention(
    name="label_limit",
    stage=Stage.COUNT,
    summary="A row is left out unless its true and its predicted label are from 0 to below this.",
    values={"none": "Every row counts, so predicting an unknown label is a miss."},
    open_values=whole_numbers((2,), low=1),
    default="none",
    plain="none",
)

NAN_AS = Convention(
    name="nan_as",
    stage=Stage.SCALE,
    summary="What is reported in place of NaN, after any average.",
    values={"nan": "NaN itself."},
    open_values=numbers("a number", (0.0, -1.0)),
    default="nan",
    applies=lambda scope: scope.effective.get("zero_division") == "nan",
    applies_to="a zero_division of nan",
    marginal=True,
    plain="nan",
)


def iou(n: Counts, definition: Definition) -> Array:
    """TP / (TP + FP + FN)"""
    return _share(n.tp, n.tp + n.fp + n.fn, definition)


def dice(n: Counts, definition: Definition) -> Array:
    """2 TP / (2 TP + FP + FN)"""
    return _share(2 * n.tp, 2 * n.tp + n.fp + n.fn, definition)


def _share(common: Array, total: Array, definition: Definition) -> Array:
    """An epsilon does not make 0/0 defined."""
    guarded = np.where((total == 0) & (common == 0), 0, total + definition["epsilon"])
    return ratio(common, guarded, definition["zero_division"])


def _overlap(rate: _Rate, inputs: Inputs, definition: Definition) -> Array:
    if definition.get("batch_scores") == "divided_by_rows":
        whole = definition.but(batch_scores="whole")
        values = [_overlap(rate, batch, whole) for batch in inputs.batches()]
        if len({value.shape for value in values}) > 1:
            raise Meaningless("the batches' values differ in shape.", "batch_scores")
        return np.asarray(np.sum(values, axis=0) / inputs.rows)
    if definition.get("dice_form", "counts") != "counts":
        value = _multiplied(inputs, definition)
    else:
        value = _counted(rate, inputs, definition.but(weights="used", batches="pooled"))
    if definition["nan_as"] == "nan" or definition["zero_division"] != "nan":
        return value
    return np.where(np.isnan(value), definition["nan_as"], value)


def _counted(rate: _Rate, inputs: Inputs, definition: Definition) -> Array:
    def of_rows(rows: Inputs, definition: Definition) -> Array:
        averaging = definition.but(epsilon=0.0)
        return averaged(lambda n: rate(n, definition), _within_limit(rows, definition), averaging)

    def of_image(image: Inputs, definition: Definition) -> Array:
        if (ignored := ignored_label(image, definition)) is not None and np.all(
            image.y_true == ignored
        ):
            return np.asarray(np.nan)
        return np.asarray(over_batches(of_rows, image, definition))

    rows = as_rows(inputs, definition["class_axis"])
    if rows is inputs:
        return of_rows(rows, definition)
    if isinstance(inputs, Masks):
        if definition["average"] in ("samples", "per_sample"):
            raise Meaningless("masks are averaged by image with `images`, not by row.", "average")
        rows = _renumbered(rows, definition)
    if definition["images"] == "pooled" or not isinstance(inputs, Masks):
        return np.asarray(over_batches(of_rows, rows, definition))
    if (ignored := ignored_label(rows, definition)) is not None and np.all(rows.y_true == ignored):
        raise Meaningless("every pixel is ignored.", "ignore_class")
    if definition["average"] != "binary":
        definition = definition.but(class_set=over_batches(_classes, rows, definition))
    return over_images(of_image, inputs, rows, definition)


def _classes(rows: Inputs, definition: Definition) -> tuple[object, ...]:
    """Every image reports the same classes, whichever occur in it."""
    return reported_classes(decide(rows, definition), rows, definition)


def _renumbered(rows: Inputs, definition: Definition) -> Inputs:
    if definition["true_labels"] == "same" or ignored_label(rows, definition) != VOID:
        return rows
    if not rows.indexed:
        raise Meaningless("labels can be reduced only if the classes count from 0.", "true_labels")
    void = (rows.y_true == 0) | (rows.y_true == VOID)
    return replace(rows, y_true=np.where(void, VOID, rows.y_true.astype(np.int64) - 1))


def _within_limit(rows: Inputs, definition: Definition) -> Inputs:
    limit = definition.get("label_limit", "none")
    if limit == "none":
        return rows
    pairs = decide(rows, definition)
    one_per_row = isinstance(pairs, Pairs) and len(pairs.truth) == rows.rows
    if not one_per_row or "U" in (pairs.truth.dtype.kind, pairs.predicted.dtype.kind):
        raise Meaningless("a limit needs one numeric label for each row.", "label_limit")
    sides = pairs.truth, pairs.predicted
    inside = (np.minimum(*sides) >= 0) & (np.maximum(*sides) < limit)
    return replace(rows, sample_weight=rows.weights * inside)


def _multiplied(inputs: Inputs, definition: Definition) -> Array:
    if inputs.text or inputs.y_true.shape != inputs.y_pred.shape:
        raise Meaningless("only numbers of the same shape can be multiplied.", "dice_form")

    def of_rows(rows: Inputs, definition: Definition) -> Array:
        t, p = rows.y_true.reshape(-1), rows.y_pred.reshape(-1)
        if definition["dice_form"] == "squared":
            t, p = t.astype(np.float64, copy=False), p.astype(np.float64, copy=False)
        if rows.weighted:
            root = np.repeat(np.sqrt(rows.weights), rows.columns)
            t, p = root * t, root * p
        return _share(np.asarray(2 * float(t @ p)), np.asarray(float(t @ t + p @ p)), definition)

    if definition["images"] == "pooled" or not isinstance(inputs, Masks):
        return of_rows(inputs, definition)
    return over_images(of_rows, inputs, inputs, definition.but(average="micro"))


def _unless_multiplied(convention: Convention) -> Convention:
    def applies(scope: Scope) -> object:
        drops_rows = convention.name == "ignore_class" and not isinstance(scope.inputs, Masks)
        counted = scope.settings["dice_form"] == "counts"
        return (counted or drops_rows) and convention.applies(scope)

    return replace(convention, applies=applies)


def _unless_divided(batches: Convention) -> Convention:
    def applies(scope: Scope) -> object:
        return scope.settings.get("batch_scores", "whole") == "whole" and batches.applies(scope)

    return replace(batches, applies=applies)


def _default_zero_division(inputs: Inputs, stated: Settings) -> Setting:
    counted = stated.get("dice_form", "counts") == "counts"
    return "nan" if counted and isinstance(inputs, Masks) else 0


def _overlap_metric(rate: _Rate, *own: Convention) -> Metric:
    on_rows = dict(rate_metric(rate).by_name)
    zero_division = replace(
        on_rows.pop("zero_division"),
        default=_default_zero_division,
        default_rule="nan where the pixels of masks are counted, so that an absent class is left "
        "out; else 0",
    )
    batching = unweighted_for_each(on_rows.pop("weights")), _unless_divided(on_rows.pop("batches"))
    counting = (CLASS_AXIS, *map(on_pixels, on_rows.values()), TRUE_LABELS)
    if DICE_FORM in own:
        counting = tuple(map(_unless_multiplied, counting))
    return Metric(
        name=rate.__name__,
        takes=LABELS_OR_MASKS,
        function=wraps(rate)(partial(_overlap, rate)),
        conventions=(*own, *counting, IMAGES, zero_division, NAN_AS, EPSILON, *batching),
    )


IOU = _overlap_metric(iou, LABEL_LIMIT)
DICE = _overlap_metric(dice, DICE_FORM, BATCH_SCORES)

METRICS = (IOU, DICE)
