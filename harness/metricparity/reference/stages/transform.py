"""Transform: from logits to the scale on which a threshold is stated."""

import math

import numpy as np

from metricparity.model.conventions import Convention, Scope, Settings, Stage
from metricparity.model.inputs import Array, Inputs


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


def logit(probability: float) -> float:
    """The logit whose sigmoid is `probability`."""
    if not 0 < probability < 1:
        return math.inf if probability >= 1 else -math.inf
    return math.log(probability / (1 - probability))


def softmax(logits: Array) -> Array:
    rows = logits.reshape(len(logits), -1).astype(np.float64)
    powers = np.exp(rows - rows.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True)).reshape(logits.shape)


def on_one_scale(scores: Array, threshold: float, transform: str) -> tuple[Array, float]:
    """Scores and threshold, ready to compare.

    The sigmoid moves the threshold rather than the scores, which loses nothing to rounding.
    """
    if transform == "sigmoid":
        return scores, logit(threshold)
    return (softmax(scores) if transform == "softmax" else scores), threshold
