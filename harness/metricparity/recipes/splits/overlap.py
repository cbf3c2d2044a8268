"""Splits for IoU and Dice: from masks to rows, and from one measure of overlap to another."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metricparity.model.definition import Metric
from metricparity.recipes.goal import Goal, Layer, Parts, Split, after, need
from metricparity.recipes.images import chained, image_by_image
from metricparity.recipes.labels import decided, encoded, indicators, label_vectors
from metricparity.recipes.masks import as_read, pixels
from metricparity.recipes.source import literal
from metricparity.recipes.splits import averaging
from metricparity.reference.metrics import METRICS


def _on_rows(goal: Goal) -> Sequence[Goal]:
    """Plain goals on rows of labels: one, or one for each image."""
    goal = goal.then(_nan_replaced)
    if goal.effective.get("images", "pooled") == "pooled":
        return [goal.then(pixels, _within_limit)]
    images = goal.then(as_read).split(image_by_image)
    return [image.asking(images="pooled").then(_heeded, pixels, _within_limit) for image in images]


def _heeded(image: Goal) -> Goal:
    """Some pixel must be left to count."""
    ignored = image.effective.get("ignore_class", "none")
    need(ignored == "none" or np.any(image.inputs.y_true != ignored))
    return image


def _nan_replaced(goal: Goal) -> Goal:
    stand_in = goal.effective.get("nan_as", "nan")
    if stand_in != "nan":
        need(not goal.inputs.batched)
        line = f"result = np.nan_to_num(result, nan={literal(stand_in)})"
        goal = goal.wrapped(Layer("replace NaN", after=(line,)))
    return goal.asking(nan_as="nan")


def _within_limit(goal: Goal) -> Goal:
    limit = goal.effective.get("label_limit", "none")
    if limit == "none":
        return goal
    need(goal.inputs.indexed and not goal.inputs.batched)
    need(goal.effective.get("class_set") not in ("observed", "in_truth", "range"))
    need(goal.effective["average"] not in ("samples", "per_sample"))
    goal = goal.asking(label_limit="none").then(label_vectors)
    names, inputs = goal.names, goal.inputs
    need((inputs.weights * (np.maximum(inputs.y_true, inputs.y_pred) < limit)).any())
    inside = f"np.maximum({names.true}, {names.pred}) < {limit}"
    weight = f"{names.weight} * ({inside})" if inputs.weighted else f"1.0 * ({inside})"
    return goal.preparing("leave out high labels", weight=weight).asking(weights="used")


def _absent_classes_otherwise(goal: Goal) -> Goal:
    """A macro average leaves out absent classes, whether they are NaN or were never listed."""
    need(goal.effective.get("average") == "macro" and goal.inputs.weights.all())
    need(goal.inputs.task != "multilabel" and goal.effective.get("ignore_class", "none") == "none")
    goal = goal.then(decided)
    need(not goal.inputs.pred_matrix)
    if goal.effective["class_set"] == "observed":
        return goal.asking(class_set="declared", zero_division="nan")
    need((goal.effective["class_set"], goal.effective["zero_division"]) == ("declared", "nan"))
    return goal.asking(class_set="observed", zero_division=0)


def _one_class_filled(goal: Goal) -> Goal:
    """Puts the definition's zero_division where neither side has the positive class."""
    need(goal.effective.get("average") == "binary" and goal.effective["zero_division"] != 0)
    need(goal.inputs.weights.all() and not goal.inputs.batched)
    goal = goal.then(label_vectors, encoded)
    names, label = goal.names, literal(goal.effective["positive_label"])
    fill = "np.nan" if goal.effective["zero_division"] == "nan" else "1.0"
    layer = Layer(
        "fill in 0/0",
        (f"occurs = {label} in {names.true} or {label} in {names.pred}",),
        (f"result = result if occurs else {fill}",),
    )
    return goal.wrapped(layer).asking(zero_division=0)


def _as(other: Metric, formulas: dict[str, str]) -> Parts:
    """Asks for another metric. `formulas` turn its value into that of each metric named."""

    def parts(goal: Goal) -> Sequence[Goal]:
        formula = formulas.get(goal.definition.metric.name)
        need(formula is not None and goal.is_plain and not goal.effective["epsilon"])
        if formula:
            need(not goal.inputs.batched and not isinstance(goal.effective.get("threshold"), tuple))
            if goal.effective["average"] not in ("binary", "micro", "none", "per_sample"):
                (goal,) = goal.split(averaging.by_class)
            title = f"{goal.definition.metric.name} from {other.name}"
            goal = goal.wrapped(Layer(title, after=(f"result = {formula}",)))
        return [replace(goal, definition=other.define(goal.inputs, goal.definition.settings))]

    return parts


def _as_recall(goal: Goal) -> Goal:
    """IoU is the share of the union that the intersection finds."""
    need(goal.is_plain and not goal.effective["epsilon"] and not goal.inputs.batched)
    need(goal.effective.get("outside") != "spills")
    if (
        goal.effective["average"] in ("binary", "weighted")
        or goal.effective["class_set"] != "declared"
    ):
        (goal,) = goal.split(averaging.by_class)
    goal = goal.then(indicators)
    true, pred = goal.names.true, goal.names.pred
    line = f"union, common = {true} | {pred}, {true} & {pred}"
    scope = goal.run([line])
    goal = goal.wrapped(Layer("union and intersection", (line,)))
    goal = goal.reading(y_true=scope["union"], y_pred=scope["common"])
    recall = METRICS["recall"].define(goal.inputs, goal.definition.settings)
    return replace(goal, definition=recall, names=replace(goal.names, true="union", pred="common"))


_WHOLE = Split(0, lambda goal: [goal])
_AS_F1 = _as(METRICS["f1"], {"dice": "", "iou": "result / (2 - result)"})
_AS_IOU = _as(METRICS["iou"], {"dice": "2 * result / (1 + result)"})
_CONVERSIONS = (
    _WHOLE,
    Split(0, after(_absent_classes_otherwise)),
    Split(1, _AS_F1, {"dice": "f1"}),
    Split(4, _AS_IOU, {"dice": "iou"}),
    Split(12, _AS_F1, {"iou": "f1"}),
    Split(24, after(_as_recall), {"iou": "recall"}),
    Split(24, chained(_AS_IOU, after(_as_recall)), {"dice": "recall"}),
)


def _only(metrics: Sequence[str]) -> Parts:
    def parts(goal: Goal) -> Sequence[Goal]:
        need(goal.definition.metric.name in metrics)
        return [goal]

    return parts


SPLITS = (
    *(
        Split(
            1 + conversion.cost + split.cost,
            chained(
                _only(tuple(conversion.asks_for) or ("iou", "dice")),
                _on_rows,
                conversion.parts,
                split.parts,
            ),
            conversion.asks_for,
        )
        for conversion in _CONVERSIONS
        for split in (_WHOLE, *averaging.SPLITS)
    ),
    Split(
        2,
        chained(_only(("dice",)), _on_rows, after(_absent_classes_otherwise), _AS_F1),
        {"dice": "f1"},
    ),
    Split(3, chained(_only(("iou", "dice")), _on_rows, after(_one_class_filled))),
)
