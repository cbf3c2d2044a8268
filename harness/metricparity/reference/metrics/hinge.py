"""Losses on margins."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from metricparity.model.conventions import Convention, Stage
from metricparity.model.definition import Definition, Meaningless, Metric
from metricparity.model.inputs import Array, Inputs
from metricparity.model.losses import MARGINS
from metricparity.reference.stages.batch import BATCH, IGNORE_CLASS
from metricparity.reference.stages.loss_mean import mean_loss
from metricparity.reference.stages.loss_scores import LOSS_DTYPE, score_rows
from metricparity.reference.stages.loss_truth import (
    LABEL_READING,
    has_labels,
    is_single,
    true_amounts,
)
from metricparity.reference.stages.transform import TRANSFORM, TRANSFORM_WHEN, probabilities

MARGIN_TRANSFORM = replace(
    TRANSFORM,
    summary="What is done to scores before their margins are taken.",
    values={**TRANSFORM.values, "none": "Nothing: the margins are those of the raw scores."},
    default="none",
    default_rule="",
    applies=lambda scope: scope.inputs.prediction == "logits",
    applies_to="logits",
)

MARGIN = Convention(
    name="margin",
    stage=Stage.COUNT,
    summary="The margins of a row that has one score per class.",
    values={
        "crammer_singer": "One: the true class's score less that of its best rival.",
        "floored_rival": "As `crammer_singer`, but a rival's score counts as at least 0.",
        "one_vs_all": "Each score, negated if its class is not true. Their losses are averaged.",
        "per_class": "As `one_vs_all`, with one value for each class.",
    },
    default=lambda inputs, stated: (
        "one_vs_all" if inputs.task == "multilabel" else "crammer_singer"
    ),
    default_rule="one_vs_all for a multilabel task, else crammer_singer",
    applies=lambda scope: not is_single(scope.inputs),
    applies_to="one column of scores per class",
    simplest=lambda margin, scope: (
        "crammer_singer"
        if margin == "floored_rival"
        and scope.inputs.task != "multilabel"
        and scope.inputs.prediction == "probabilities"
        else margin
    ),
)

SIGNS = Convention(
    name="signs",
    stage=Stage.COUNT,
    summary="Which sign, +1 for the positive class and -1 for the other, a single score gets.",
    values={
        "own": "That of its own row.",
        "negative": "Always -1.",
        "crossed": "That of every row of its batch in turn.",
        "wrapped": "That of its own row, but -1 wraps around in the labels' unsigned dtype.",
    },
    default="own",
    applies=lambda scope: is_single(scope.inputs),
    applies_to="a single column of scores",
    bugs=frozenset({"negative", "crossed", "wrapped"}),
    by_batch=frozenset({"crossed"}),
    plain="own",
)


def hinge(inputs: Inputs, definition: Definition) -> Array:
    """mean over rows of max(0, 1 - margin)"""
    return _mean(lambda margins: np.maximum(1 - margins, 0), inputs, definition)


def squared_hinge(inputs: Inputs, definition: Definition) -> Array:
    """mean over rows of max(0, 1 - margin)^2"""
    return _mean(lambda margins: np.maximum(1 - margins, 0) ** 2, inputs, definition)


def _mean(penalty: Callable[[Array], Array], inputs: Inputs, definition: Definition) -> Array:
    if is_single(inputs) and definition["transform"] == "softmax":
        raise Meaningless("softmax needs one column of scores per class.", "transform")
    scores = probabilities(score_rows(inputs, definition), inputs, definition)
    scored, losses = (
        replace(inputs, y_pred=scores.reshape(inputs.y_pred.shape)),
        partial(_losses, penalty, definition),
    )
    by_batch = definition["signs"] in SIGNS.by_batch
    return mean_loss(losses(scored) if by_batch else scored.by_row(losses), inputs.sample_weight)


def _losses(penalty: Callable[[Array], Array], definition: Definition, inputs: Inputs) -> Array:
    scores = inputs.y_pred.reshape(inputs.rows, -1).astype(np.float64)
    truth, margin = true_amounts(inputs, definition), definition["margin"]
    if is_single(inputs):
        as_given = has_labels(inputs) and definition["truth"] == "number"
        signs = truth[:, 0] if as_given else 2.0 * truth[:, 0] - 1
        return _signed(penalty, signs, scores[:, 0], inputs, definition["signs"])
    if margin in ("one_vs_all", "per_class"):
        cells = penalty(np.where(truth, scores, -scores))
        return cells if margin == "per_class" else np.asarray(cells.mean(axis=1))
    own = np.einsum("ij,ij->i", scores, truth)
    np.putmask(scores, truth, 0 if margin == "floored_rival" else -np.inf)
    return penalty(own - scores.max(axis=1))


def _signed(
    penalty: Callable[[Array], Array], signs: Array, scores: Array, inputs: Inputs, which: str
) -> Array:
    if which == "wrapped":
        return penalty(np.where(signs < 0, 256.0**inputs.y_true.itemsize - 1, signs) * scores)
    if which != "crossed":
        return penalty(signs * scores if which == "own" else -scores)
    losses = np.zeros(inputs.rows)
    for rows in inputs.slices():
        for sign in np.unique(signs[rows]):
            costs, has_sign = penalty(sign * scores[rows]), signs[rows] == sign
            # Broadcasting keeps the rows of whichever side is the column.
            by_truth = inputs.y_true.ndim == 2
            losses[rows] += costs.mean() * has_sign if by_truth else costs * has_sign.mean()
    return losses


METRICS = tuple(
    Metric(
        name=function.__name__,
        takes=MARGINS,
        function=function,
        conventions=(
            *LABEL_READING,
            LOSS_DTYPE,
            MARGIN_TRANSFORM,
            TRANSFORM_WHEN,
            MARGIN,
            SIGNS,
            IGNORE_CLASS,
            *BATCH,
        ),
        rounds_scores=True,
    )
    for function in (hinge, squared_hinge)
)
