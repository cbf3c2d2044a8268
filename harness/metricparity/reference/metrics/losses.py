"""Losses on probabilities."""

from dataclasses import replace

import numpy as np

from metricparity.model.conventions import Convention, Scope, Settings, Stage, numbers
from metricparity.model.definition import Definition, Meaningless, Metric
from metricparity.model.inputs import Array, Inputs
from metricparity.model.losses import DISTRIBUTIONS, SCORED, TOKENS
from metricparity.model.values import Bounds
from metricparity.reference.stages.batch import BATCH, IGNORE_CLASS
from metricparity.reference.stages.loss_mean import (
    LOSS_ROUNDING,
    REDUCTION,
    ROW_REDUCTION,
    mean_loss,
    reduced,
    rounding_error,
)
from metricparity.reference.stages.loss_scores import (
    LIKELIHOOD,
    LOSS_DTYPE,
    TO_PROBABILITIES,
    clip_limits,
    log_probabilities,
    score_rows,
    tidied,
    times_log,
    transformed,
)
from metricparity.reference.stages.loss_truth import (
    COLUMN_LABELS,
    LABEL_READING,
    LOSS_TRUTH,
    has_labels,
    is_single,
    true_amounts,
    true_columns,
)

LOSS_FORM = Convention(
    name="loss_form",
    stage=Stage.COUNT,
    summary="How the columns of a row make one loss.",
    values={
        "categorical": "They exclude each other, and only the true classes' probabilities count.",
        "binary": "Each is a yes or no of its own, and their losses are averaged.",
    },
    default=lambda inputs, stated: "binary" if inputs.task == "multilabel" else "categorical",
    default_rule="binary for a multilabel task, else categorical",
    applies=lambda scope: not is_single(scope.inputs),
    applies_to="one column of scores per class",
)

LABEL_SMOOTHING = Convention(
    name="label_smoothing",
    stage=Stage.CAST,
    summary="The share of the truth that is spread evenly over the classes.",
    open_values=numbers("a number from 0 to 1", (0.0, 0.1), 0, 1),
    default=0.0,
)

LOG_OFFSET = Convention(
    name="log_offset",
    stage=Stage.COUNT,
    summary="A small number added to p and to 1 - p, after the clip and before the logarithm.",
    open_values=numbers("a number from 0 to 1", (0.0, 1e-7), 0, 1),
    default=0.0,
    applies=lambda scope: scope.effective.get("loss_form", "binary") == "binary",
    applies_to="the binary form",
    marginal=True,
)

FREE_CLASS = replace(
    IGNORE_CLASS,
    name="free_class",
    stage=Stage.REDUCE,
    summary="A true label whose rows cost nothing, yet count in the mean and so lower it.",
    values={"none": "Every row has its loss."},
    plain="none",
)


def is_binary_form(inputs: Inputs, definition: Definition) -> bool:
    return is_single(inputs) or definition.get("loss_form") == "binary"


def log_loss(inputs: Inputs, definition: Definition) -> float | Array | Bounds:
    """mean over rows of -sum over classes of y * ln(p)"""
    free = definition["free_class"]
    if free == "none" or not has_labels(inputs):
        return reduced(_cross_entropies(inputs, definition), inputs, definition)
    losses = np.zeros(inputs.rows)
    if (costly := inputs.y_true.reshape(-1) != free).any():
        losses[costly] = _cross_entropies(inputs.only(costly), definition)
    return reduced(losses, inputs, definition)


def _cross_entropies(inputs: Inputs, definition: Definition) -> Array:
    return inputs.by_row(lambda some: _cross_entropies_of(some, definition))


def _cross_entropies_of(inputs: Inputs, definition: Definition) -> Array:
    smoothing, binary = definition.get("label_smoothing", 0), is_binary_form(inputs, definition)
    if has_labels(inputs) and not smoothing and not binary:
        return -log_probabilities(inputs, definition, true_columns(inputs, definition))[:, 0]
    truth = true_amounts(inputs, definition)
    if smoothing:
        truth = (1 - smoothing) * truth.astype(float) + smoothing / (
            2 if binary else inputs.columns
        )
    if not binary:
        return np.asarray(-times_log(truth, log_probabilities(inputs, definition)).sum(axis=1))
    if truth.dtype == bool:
        cells = _log_likelihoods(truth, inputs, definition)
    else:
        truth = truth.astype(float, copy=False)
        cells = times_log(truth, _log_likelihoods(True, inputs, definition))
        cells += times_log(1 - truth, _log_likelihoods(False, inputs, definition))
    return np.asarray(-cells.mean(axis=1))


def _log_likelihoods(yes: Array | bool, inputs: Inputs, definition: Definition) -> Array:
    """ln(p) where the answer is yes, and ln(1 - p) where it is no."""
    scores, limits = score_rows(inputs, definition), clip_limits(inputs, definition)
    if definition["transform"] == "sigmoid":
        towards = np.where(yes, scores, -scores).astype(float)
        if not limits and not definition["log_offset"]:
            return np.asarray(-np.logaddexp(0, -towards))
        likelihoods = transformed(towards, "sigmoid")
    else:
        probabilities = transformed(scores, definition["transform"])
        likelihoods = np.where(yes, probabilities, 1 - probabilities)
    if limits and definition["clip_top"] == "mirrored":
        likelihoods = np.clip(likelihoods, *limits)
    elif limits:
        low, high = limits
        likelihoods = np.clip(
            likelihoods, np.where(yes, low, 1 - high), np.where(yes, high, 1 - low)
        )
    return np.asarray(np.log(likelihoods + definition["log_offset"]))


UNDERFLOW = Convention(
    name="underflow",
    stage=Stage.TRANSFORM,
    summary="What becomes of a probability that is too small for the scores' dtype.",
    values={
        "avoided": "Its logarithm is found without it.",
        "to_zero": "It is rounded to that dtype, and so in the end to 0.",
    },
    default="avoided",
    bugs=frozenset({"to_zero"}),
    plain="avoided",
)

IGNORE_TOKEN = replace(IGNORE_CLASS, applies=lambda scope: True, applies_to="")


def token_losses(inputs: Inputs, definition: Definition) -> tuple[Array, Array | None]:
    """The loss of each token that is not ignored, and its weight: that of its sequence."""
    labels, weight = inputs.y_true.reshape(-1), inputs.sample_weight
    tokens = replace(
        inputs,
        y_true=labels,
        y_pred=inputs.y_pred.reshape(len(labels), -1),
        sample_weight=None if weight is None else np.repeat(weight, len(labels) // inputs.rows),
    )
    if definition["ignore_class"] != "none":
        tokens = tokens.only(labels != definition["ignore_class"])
    if not tokens.rows:
        raise Meaningless("every token is ignored.", "ignore_class")
    losses = _cross_entropies(tokens, definition)
    if definition["underflow"] == "to_zero":
        losses = -np.log(np.exp(-losses).astype(inputs.y_pred.dtype), dtype=float)
    return losses, tokens.sample_weight


def perplexity(inputs: Inputs, definition: Definition) -> float | Bounds:
    """exp(mean over tokens of -ln(p of the true token))"""
    mean = float(mean_loss(*token_losses(inputs, definition)))
    if error := rounding_error(mean, inputs, definition):
        return Bounds(float(np.exp(mean - error)), float(np.exp(mean + error)))
    return float(np.exp(mean))


TRUTH_SCALE = Convention(
    name="truth_scale",
    stage=Stage.CAST,
    summary="What y_true holds.",
    values={
        "probabilities": "Probabilities.",
        "logarithms": "The natural logarithms of probabilities.",
    },
    default="probabilities",
)


def kl_divergence(inputs: Inputs, definition: Definition) -> float | Array | Bounds:
    """mean over rows of sum over classes of y * ln(y / p)"""
    reading = "exp" if definition["truth_scale"] == "logarithms" else "none"

    def divergences(some: Inputs) -> Array:
        truth = tidied(transformed(some.y_true, reading), some, definition)
        terms = times_log(truth, np.log(truth) - log_probabilities(some, definition))
        return np.asarray(terms.sum(axis=1))

    return reduced(inputs.by_row(divergences), inputs, definition)


def _default_brier_scale(inputs: Inputs, stated: Settings) -> str:
    return "mean" if is_single(inputs) or inputs.task != "multiclass" else "sum"


def _simplest_brier_scale(scale: str, scope: Scope) -> str:
    return "mean" if scale == "half" and len(scope.inputs.classes) == 2 else scale


BRIER_SCALE = Convention(
    name="scale",
    stage=Stage.SCALE,
    summary="How the classes' squared errors make that of a row. One score stands for two classes.",
    values={
        "sum": "Their sum, from 0 to 2.",
        "half": "Half their sum, from 0 to 1.",
        "mean": "Their mean: for two classes, the squared error of either.",
    },
    default=_default_brier_scale,
    default_rule="sum for the columns of a multiclass task, else mean",
    simplest=_simplest_brier_scale,
)


def brier_factor(scale: str, inputs: Inputs) -> float:
    """What the sum over the classes is multiplied by."""
    return {"sum": 1.0, "half": 0.5, "mean": 1 / len(inputs.classes)}[scale]


def brier(inputs: Inputs, definition: Definition) -> float:
    """mean over rows of sum over classes of (y - p)^2"""

    def squares(some: Inputs) -> Array:
        probabilities = transformed(score_rows(some, definition), definition["transform"])
        errors = probabilities - true_amounts(some, definition)
        return np.asarray(np.einsum("ij,ij->i", errors, errors))

    mean = float(mean_loss(inputs.by_row(squares), inputs.sample_weight))
    return mean * (2 if is_single(inputs) else 1) * brier_factor(definition["scale"], inputs)


# A logarithm errs by the relative error of its argument, so the unit of these losses is 1.
METRICS = (
    Metric(
        name="log_loss",
        takes=SCORED,
        function=log_loss,
        conventions=(
            *LABEL_READING,
            LOSS_FORM,
            LABEL_SMOOTHING,
            *LIKELIHOOD,
            LOG_OFFSET,
            REDUCTION,
            LOSS_ROUNDING,
            IGNORE_CLASS,
            FREE_CLASS,
            *BATCH,
        ),
        rounds_scores=True,
    ),
    Metric(
        name="perplexity",
        takes=TOKENS,
        function=perplexity,
        conventions=(
            LOSS_TRUTH,
            COLUMN_LABELS,
            *LIKELIHOOD,
            UNDERFLOW,
            LOSS_ROUNDING,
            IGNORE_TOKEN,
            *BATCH,
        ),
        rounds_scores=True,
    ),
    Metric(
        name="kl_divergence",
        takes=DISTRIBUTIONS,
        function=kl_divergence,
        conventions=(TRUTH_SCALE, *LIKELIHOOD, ROW_REDUCTION, LOSS_ROUNDING, *BATCH),
        rounds_scores=True,
    ),
    Metric(
        name="brier",
        takes=SCORED,
        function=brier,
        conventions=(
            *LABEL_READING,
            LOSS_DTYPE,
            TO_PROBABILITIES,
            BRIER_SCALE,
            IGNORE_CLASS,
            *BATCH,
        ),
        # Rounding 1 - p moves an error d by half an epsilon, and its square by d epsilons.
        unit=1e-3,
        rounds_scores=True,
    ),
)
