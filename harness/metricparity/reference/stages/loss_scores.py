"""Transform, for losses: from scores to the probabilities whose logarithm is taken."""

from dataclasses import replace

import numpy as np

from metricparity.model.conventions import Convention, Scope, Setting, Settings, Stage, numbers
from metricparity.model.definition import Definition, Meaningless
from metricparity.model.inputs import Array, Inputs
from metricparity.reference.stages.cast import SCORE_DTYPE, cast_scores
from metricparity.reference.stages.loss_truth import is_single
from metricparity.reference.stages.picking import at_columns
from metricparity.reference.stages.transform import TRANSFORM, sigmoid, softmax

LOSS_DTYPE = replace(
    SCORE_DTYPE,
    summary="The precision in which scores enter the loss.",
    values={"given": "The scores' own dtype.", "float32": "They are rounded to float32 first."},
    marginal=True,
)


def _default_transform(inputs: Inputs, stated: Settings) -> str:
    if stated.get("truth_scale") == "logarithms":
        return "exp"
    if inputs.prediction != "logits":
        return "none"
    each = inputs.task == "multilabel" or stated.get("loss_form") == "binary"
    return "sigmoid" if each or is_single(inputs) else "softmax"


TO_PROBABILITIES = replace(
    TRANSFORM,
    summary="What turns the scores into probabilities.",
    values={
        **TRANSFORM.values,
        "exp": "The scores are the natural logarithms of probabilities.",
        "none": "Nothing: the scores are used as probabilities.",
    },
    default=_default_transform,
    default_rule="none for probabilities; for logits, softmax where the columns exclude each "
    "other, else sigmoid",
    applies=lambda scope: True,
    applies_to="",
)


def _simplest_clip(clip: Setting, scope: Scope) -> Setting:
    return _least(clip, _dtype(scope.inputs, scope.settings["score_dtype"])) or "none"


CLIP = Convention(
    name="clip",
    stage=Stage.TRANSFORM,
    summary="The least probability, which keeps the logarithm of 0 finite.",
    values={
        "none": "There is none, so a true class of probability 0 costs infinity.",
        "machine": "The machine epsilon of the scores: 1.2e-7 for float32, 2.2e-16 for float64.",
    },
    open_values=numbers("a number from 0 to 0.5", (1e-7, 1e-15, 0.01), 0, 0.5),
    default="none",
    simplest=_simplest_clip,
    customary=True,
    marginal=True,
)

CLIP_TOP = Convention(
    name="clip_top",
    stage=Stage.TRANSFORM,
    summary="The greatest probability, where there is a least one.",
    values={
        "mirrored": "1 - clip.",
        "rounded": "1 - clip, rounded to the scores' dtype: in float32, 1 - 1e-7 is 1 - 1.2e-7.",
        "one": "1.",
        "none": "There is none.",
    },
    default="mirrored",
    applies=lambda scope: scope.effective["clip"] != "none",
    applies_to="a clip other than none",
    simplest=lambda top, scope: (
        "mirrored" if top == "rounded" and scope.settings["clip"] == "machine" else top
    ),
    marginal=True,
)


def _simplest_renormalise(when: str, scope: Scope) -> str:
    if when == "no" or (when == "after_clip" and scope.effective["clip"] != "none"):
        return when
    sums_to_one = scope.effective["transform"] == "softmax" and "truth_scale" not in scope.settings
    return "no" if sums_to_one else "before_clip"


RENORMALISE = Convention(
    name="renormalise",
    stage=Stage.TRANSFORM,
    summary="Whether a row of probabilities is divided by its sum.",
    values={
        "no": "It is used as it is, even if it does not sum to 1.",
        "before_clip": "It is divided by its sum, and then clipped.",
        "after_clip": "It is clipped, and then divided by its sum.",
    },
    default="no",
    applies=lambda scope: (
        not is_single(scope.inputs) and scope.settings.get("loss_form") != "binary"
    ),
    applies_to="columns that exclude each other",
    simplest=_simplest_renormalise,
    marginal=True,
)

LIKELIHOOD = (LOSS_DTYPE, TO_PROBABILITIES, CLIP, CLIP_TOP, RENORMALISE)


def _dtype(inputs: Inputs, score_dtype: str) -> str:
    return "float32" if score_dtype == "float32" else inputs.y_pred.dtype.name


def _least(clip: Setting, dtype: str) -> float:
    if clip == "machine":
        return float(np.finfo(dtype).eps)
    return 0.0 if clip == "none" else float(clip)


def clip_limits(inputs: Inputs, definition: Definition) -> tuple[float, float] | None:
    """The least and the greatest probability, if there is a clip."""
    dtype, top = _dtype(inputs, definition["score_dtype"]), definition["clip_top"]
    least = _least(definition["clip"], dtype)
    if not least:
        return None
    if top == "rounded":
        low, high = np.array([least, 1 - least], dtype).tolist()
        return low, high
    return least, {"mirrored": 1 - least, "one": 1.0, "none": np.inf}[top]


def score_rows(inputs: Inputs, definition: Definition) -> Array:
    return cast_scores(inputs, definition).reshape(inputs.rows, -1)


def transformed(scores: Array, transform: str) -> Array:
    """Probabilities, in float64."""
    if transform == "softmax":
        if scores.shape[1] == 1:
            raise Meaningless("softmax needs one column of scores per class.", "transform")
        return softmax(scores)
    if transform == "sigmoid":
        return sigmoid(scores)
    exact = scores.astype(np.float64, copy=False)
    return np.asarray(np.exp(exact)) if transform == "exp" else exact


def tidied(probabilities: Array, inputs: Inputs, definition: Definition) -> Array:
    """Rows of probabilities, clipped and renormalised."""
    when, limits = definition["renormalise"], clip_limits(inputs, definition)
    if when == "before_clip":
        probabilities = probabilities / probabilities.sum(axis=1, keepdims=True)
    if limits:
        probabilities = np.clip(probabilities, *limits)
    if when == "after_clip":
        probabilities = probabilities / probabilities.sum(axis=1, keepdims=True)
    return probabilities


def log_probabilities(
    inputs: Inputs, definition: Definition, columns: Array | None = None
) -> Array:
    """The logarithm of each probability in a row, or of only the one in `columns`.

    Logits stay logarithms where they can, since exp(-800) is 0 even in float64.
    """

    def picked(matrix: Array) -> Array:
        return matrix if columns is None else at_columns(matrix, columns[:, None])

    scores, transform = score_rows(inputs, definition), definition["transform"]
    clipped, renormalised = clip_limits(inputs, definition), definition["renormalise"] != "no"
    if not clipped and (transform == "softmax" or (transform == "exp" and renormalised)):
        shifted = np.subtract(scores, scores.max(axis=1, keepdims=True), dtype=np.float64)
        wanted = picked(shifted).copy()
        return np.asarray(wanted - np.log(np.exp(shifted, out=shifted).sum(axis=1, keepdims=True)))
    if renormalised or transform == "softmax":
        return np.asarray(
            np.log(picked(tidied(transformed(scores, transform), inputs, definition)))
        )
    if transform == "exp" and not clipped:
        return picked(scores).astype(np.float64)
    return np.asarray(np.log(tidied(transformed(picked(scores), transform), inputs, definition)))


def times_log(amounts: Array, logarithms: Array) -> Array:
    """Their product, in which 0 * ln 0 is 0."""
    return np.where(amounts == 0, 0.0, amounts * logarithms)
