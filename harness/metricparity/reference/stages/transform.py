"""Transform: from logits to the scale on which a threshold is stated."""

import math

import numpy as np
from numpy.typing import DTypeLike

from metricparity.model.conventions import Convention, Scope, Settings, Stage
from metricparity.model.definition import Definition
from metricparity.model.inputs import Array, Inputs, within_unit_interval


def _default_transform(inputs: Inputs, stated: Settings) -> str:
    return "softmax" if inputs.pred_matrix and inputs.task != "multilabel" else "sigmoid"


def _applies(scope: Scope) -> bool:
    thresholded = "decision" not in scope.settings or "threshold" in scope.effective
    return scope.inputs.prediction == "logits" and thresholded


TRANSFORM = Convention(
    name="transform",
    stage=Stage.TRANSFORM,
    summary="What turns logits into probabilities.",
    values={
        "sigmoid": "Each logit on its own, through 1 / (1 + exp(-x)).",
        "softmax": "Each row together, so that it sums to 1.",
        "none": "Nothing: logits are used as if they were probabilities.",
    },
    default=_default_transform,
    default_rule="softmax for one column per class, else sigmoid",
    applies=_applies,
    applies_to="logits that are compared with a threshold",
)

TRANSFORM_WHEN = Convention(
    name="transform_when",
    stage=Stage.TRANSFORM,
    summary="Whether scores are known to be logits, or guessed to be from their values.",
    values={
        "always": "They are always transformed.",
        "outside": "Only if one of them lies outside [0, 1]; then in their own dtype, so that "
        "large logits tie.",
        "batch_outside": "As `outside`, but guessed anew for each batch.",
    },
    default="always",
    by_batch=frozenset({"batch_outside"}),
    applies=lambda scope: scope.effective.get("transform", "none") != "none",
    applies_to="logits that are transformed",
    simplest=lambda when, scope: when if scope.inputs.batched else when.removeprefix("batch_"),
)


def logit(probability: float) -> float:
    """The logit whose sigmoid is `probability`."""
    if not 0 < probability < 1:
        return math.inf if probability >= 1 else -math.inf
    return math.log(probability / (1 - probability))


def softmax(logits: Array, dtype: DTypeLike = np.float64) -> Array:
    rows = logits.reshape(len(logits), -1).astype(dtype)
    powers = np.exp(rows - rows.max(axis=1, keepdims=True))
    # Summed in sorted order, rows with the same logits in other columns round alike, and so tie.
    return np.asarray(powers / np.sort(powers).sum(axis=1, keepdims=True)).reshape(logits.shape)


def sigmoid(logits: Array, dtype: DTypeLike = np.float64) -> Array:
    return np.asarray(1 / (1 + np.exp(-logits.astype(dtype))))


def probabilities(scores: Array, inputs: Inputs, definition: Definition) -> Array:
    """The scores after the definition's transform, if they are logits."""
    return transformed(scores, inputs, definition) if inputs.prediction == "logits" else scores


def transformed(scores: Array, inputs: Inputs, definition: Definition) -> Array:
    transform, when = definition["transform"], definition["transform_when"]
    if transform in ("none", "clip"):
        return scores if transform == "none" else np.clip(scores, 0, 1)
    if transform == "zero_highest":
        return np.where(scores == 0, scores.max() + 1, scores)
    function = sigmoid if transform == "sigmoid" else softmax
    if when == "always":
        return function(scores)
    result = scores.astype(scores.dtype if scores.dtype.kind == "f" else np.float64)
    for rows in taken_for_logits(scores, inputs, when):
        result[rows] = function(scores[rows], np.promote_types(result.dtype, np.float32))
    return result


def taken_for_logits(scores: Array, inputs: Inputs, when: str) -> list[slice]:
    """The batches that a guess from their values transforms."""
    batches = inputs.slices() if when == "batch_outside" else [slice(None)]
    return [rows for rows in batches if not within_unit_interval(scores[rows])]


def on_one_scale(scores: Array, inputs: Inputs, definition: Definition) -> tuple[Array, float]:
    """Scores and threshold, ready to compare.

    The sigmoid moves the threshold rather than the scores, which loses nothing to rounding.
    """
    exact_sigmoid = (definition["transform"], definition["transform_when"]) == ("sigmoid", "always")
    if exact_sigmoid and inputs.prediction == "logits":
        return scores, logit(definition["threshold"])
    return probabilities(scores, inputs, definition), definition["threshold"]
